function [E, L] = Exception(X, k, W, M, V)
%EXCEPTION The E step (the name is the original's).
%   With q(i,j) = W(j) N(x_i; M(:,j), V(:,:,j)):
%       E(i,j) = q(i,j) / sum_j q(i,j)        L = sum_i ln sum_j q(i,j)
%   X is n-by-d, M is d-by-k, V is d-by-d-by-k and E is n-by-k.

[n, d] = size(X);
if ~isequal(size(M), [d, k]) || numel(W) ~= k || numel(V) ~= d * d * k
    error('gmm:sizes', 'W needs %d entries, M must be %d-by-%d and V %d-by-%d-by-%d.', ...
        k, d, k, d, d, k);
end

% Logarithms throughout: q itself underflows for a far point.
logq = zeros(n, k);
for j = 1:k
    [R, failed] = chol(V(:, :, j));
    if failed
        error('gmm:collapse', 'Covariance %d is not positive definite.', j);
    end
    Z = (X - M(:, j)') / R;
    logq(:, j) = log(W(j)) - sum(log(diag(R))) - (d * log(2 * pi) + sum(Z .^ 2, 2)) / 2;
end
top = max(logq, [], 2);
logp = top + log(sum(exp(logq - top), 2));
E = exp(logq - logp);
L = sum(logp);
end
