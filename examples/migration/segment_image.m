% Segment a noisy picture of a disc and a bar by the colours of its pixels.
rng(1);
height = 40;
width = 60;
[x, y] = meshgrid(1:width, 1:height);
disc = (x - 18) .^ 2 + (y - 20) .^ 2 < 130;
stripe = x > 40 & x < 52;
picture = uint8(60 + 120 * cat(3, disc, stripe, ~disc & ~stripe) + 15 * randn(height, width, 3));

pixels = double(reshape(picture, [], 3));
gm = fitgmdist(pixels, 3, 'RegularizationValue', 0.01, 'Replicates', 3);
labels = cluster(gm, pixels);
segments = reshape(labels, height, width);
areas = accumarray(labels, 1);
painted = uint8(reshape(gm.mu(labels, :), height, width, 3));
disp(areas');

tiledlayout(1, 2);
nexttile; imshow(picture); title('The picture');
nexttile; imshow(painted); title('The segments');
