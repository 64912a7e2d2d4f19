function [W, M, V] = Maximization(X, k, E)
%MAXIMIZATION The M step.
%   With N(j) = sum_i E(i,j):
%       W(j) = N(j) / n                M(:,j) = sum_i E(i,j) x_i / N(j)
%       V(:,:,j) = sum_i E(i,j) (x_i - M(:,j)) (x_i - M(:,j))' / N(j)
%   X is n-by-d and E is n-by-k.

[n, d] = size(X);
if ~isequal(size(E), [n, k])
    error('gmm:sizes', 'E must be %d-by-%d.', n, k);
end
N = sum(E, 1);
if any(N == 0)
    error('gmm:collapse', 'Component %d is empty. Try another start.', find(N == 0, 1));
end

W = N / n;
M = (X' * E) ./ N;
V = zeros(d, d, k);
for j = 1:k
    Y = (X - M(:, j)') .* sqrt(E(:, j));
    V(:, :, j) = (Y' * Y) / N(j);
end
end
