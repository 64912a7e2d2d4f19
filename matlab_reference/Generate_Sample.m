function X = Generate_Sample(mean, covariance, n, partion)
%GENERATE_SAMPLE Draw n rows from k Gaussians, one block after another.
%   mean is k-by-d, covariance is d-by-d-by-k and partion holds k shares.
%   X is n-by-d. Figure 1 shows each block with its own marker.

[k, d] = size(mean);
if numel(partion) ~= k || size(covariance, 3) ~= k || any(partion < 0)
    error('gmm:sizes', 'mean has %d rows, so give %d covariances and %d shares >= 0.', k, k, k);
end

% Largest remainders, so that the sizes sum to n.
quota = n * partion(:) / sum(partion);
sizes = floor(quota);
[~, neediest] = sort(sizes - quota);
extra = neediest(1:n - sum(sizes));
sizes(extra) = sizes(extra) + 1;

load_statistics();
blocks = cell(k, 1);
for j = 1:k
    blocks{j} = zeros(0, d);
    if sizes(j) > 0
        blocks{j} = mvnrnd(mean(j, :), covariance(:, :, j), sizes(j));
    end
end
X = vertcat(blocks{:});

if open_figure(1)
    plot_groups(X, repelem(1:k, sizes'));
    title('The sample');
end
end
