% Score new eruptions of Old Faithful with a model that was saved earlier.
load eruption_model  % It holds gm.
rng(2);
rows = [random(gm, 40); 1 95; 6 45];

[component, ~, P, logpdf] = cluster(gm, rows);
distances = mahal(gm, rows);
nearest = min(distances, [], 2);
grade = min(floor(nearest), 9);
[~, ranking] = sort(grade, 'descend');
unusual = find(nearest > 13.8);
fprintf('Row %d is unusual.\n', unusual);

histogram(logpdf, 20);
limit = xline(-10, '--');
limit.LineWidth = 2;
