% A Gibbs sampler for a mixture of two normals, scored on rows that it has not seen.
rng(4);
X = [mvnrnd([0 0], [1 0.5; 0.5 1], 50); mvnrnd([4 2], eye(2), 30)];
split = cvpartition(80, 'HoldOut', 0.25);
Xtrain = X(training(split), :);
Xtest = X(test(split), :);

K = 2;
sweeps = 12;
burnin = 4;
n = size(Xtrain, 1);
z = randi(K, n, 1);
mu = zeros(K, 2);
Sigma = zeros(2, 2, K);
predictive = zeros(size(Xtest, 1), 1);
for sweep = 1:sweeps
    counts = sum(z == 1:K);
    weights = gamrnd(counts + 1, 1);
    weights = weights / sum(weights);
    density = zeros(n, K);
    for c = 1:K
        % The prior is normal-inverse-Wishart: one imagined row at 0, and 4 degrees of freedom.
        members = Xtrain(z == c, :);
        centre = sum(members, 1) / (counts(c) + 1);
        spread = eye(2) + members' * members - (counts(c) + 1) * (centre' * centre);
        Sigma(:, :, c) = iwishrnd(spread, 4 + counts(c));
        mu(c, :) = mvnrnd(centre, Sigma(:, :, c) / (counts(c) + 1));
        density(:, c) = weights(c) * mvnpdf(Xtrain, mu(c, :), Sigma(:, :, c));
    end
    for i = 1:n
        z(i) = find(rand < cumsum(density(i, :)) / sum(density(i, :)), 1);
    end
    if sweep > burnin
        predictive = predictive + pdf(gmdistribution(mu, Sigma, weights), Xtest) / (sweeps - burnin);
    end
end
score = mean(log(predictive));
fprintf('Held-out log-likelihood for each row: %.4f\n', score);
