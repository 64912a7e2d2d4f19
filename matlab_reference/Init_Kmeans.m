function [W, M, V] = Init_Kmeans(X, k)
%INIT_KMEANS Start from one run of k-means.
%   W (1-by-k) holds the clusters' shares, M (d-by-k) their centres, and
%   V (d-by-d-by-k) their sample covariances, with divisor size - 1.

load_statistics();
[labels, centres] = kmeans(X, k);
[n, d] = size(X);
W = accumarray(labels(:), 1, [k, 1])' / n;
M = centres';
V = zeros(d, d, k);
for j = 1:k
    if sum(labels == j) <= d
        error('gmm:collapse', 'Cluster %d has too few rows for a covariance. Lower k.', j);
    end
    V(:, :, j) = cov(X(labels == j, :));
end
end
