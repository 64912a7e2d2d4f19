% EM written by hand, on a sample that is drawn row by row, from a start by k-means.
clear all; close all; clc
rng(3);

shares = [0.5 0.3 0.2];
centres = [0 0; 5 1; 2 6];
spreads = cat(3, [1 0.4; 0.4 1], [0.8 0; 0 1.5], [1.2 -0.5; -0.5 0.9]);
n = 300;
k = 3;
X = zeros(n, 2);
for i = 1:n
    c = randsample(k, 1, true, shares);
    X(i, :) = mvnrnd(centres(c, :), spreads(:, :, c));
end

[groups, seeds] = kmeans(X, k, 'Replicates', 4);
mu = seeds;
Sigma = repmat(cov(X), [1 1 k]);
p = ones(1, k) / k;
history = [];
for step = 1:200
    [R, history(end + 1)] = e_step(X, mu, Sigma, p);
    if step > 1 && history(end) - history(end - 1) < 1e-6
        break
    end
    N = sum(R);
    p = N / n;
    mu = (R' * X) ./ N';
    for c = 1:k
        Y = X - mu(c, :);
        Sigma(:, :, c) = (Y .* R(:, c))' * Y / N(c);
    end
end
[~, labels] = max(R, [], 2);
fprintf('%d steps, log-likelihood %.4f\n', numel(history), history(end));

figure; hold on
h = gscatter(X(:, 1), X(:, 2), labels);
h(1).MarkerSize = 4;
plot(mu(:, 1), mu(:, 2), 'kx', 'LineWidth', 2);
title('EM by hand');

function [R, loglik] = e_step(X, mu, Sigma, p)
R = zeros(size(X, 1), numel(p));
for c = 1:numel(p)
    R(:, c) = p(c) * mvnpdf(X, mu(c, :), Sigma(:, :, c));
end
loglik = sum(log(sum(R, 2)));
R = R ./ sum(R, 2);
end
