% A classifier: one mixture for each class, and the class with the highest density wins.
rng(7);
names = {'ring', 'core'};
angle = 2 * pi * rand(150, 1);
X = [3 * [cos(angle) sin(angle)] + 0.4 * randn(150, 2); randn(100, 2)];
y = [ones(150, 1); 2 * ones(100, 1)];

order = randperm(250);
Xtrain = X(order(1:180), :);
ytrain = y(order(1:180));
Xtest = X(order(181:end), :);
ytest = y(order(181:end));

sizes = [4 1];
density = zeros(numel(ytest), 2);
for c = 1:2
    classes(c).name = names{c};
    classes(c).prior = mean(ytrain == c);
    classes(c).model = fitgmdist(Xtrain(ytrain == c, :), sizes(c), 'RegularizationValue', 1e-3, ...
        'Options', statset('MaxIter', 1000));
    density(:, c) = classes(c).prior * pdf(classes(c).model, Xtest);
end
[~, predicted] = max(density, [], 2);
correct = predicted == ytest;
accuracy = mean(correct);
confusion = confusionmat(ytest, predicted)
