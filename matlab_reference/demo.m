function [L, count] = demo()
%DEMO Draw 1000 points from three Gaussians, and fit them by EM.
%   L holds each pass's log-likelihood, and count is the number of passes plus one.

k = 3;
threshold = 1e-6;
most_passes = 10000;
X = Generate_Sample([4, 5; 10, 15; 15, 10], cat(3, 9 * eye(2), 6 * eye(2), 4 * eye(2)), ...
    1000, [0.3, 0.5, 0.2]);

% Alternatives: Init_Kmeans(X, k) and Init_Random().
[W, M, V] = Init_Random2();

L = [];
converged = false;
started = tic;
while ~converged && numel(L) < most_passes
    [E, L(end + 1)] = Exception(X, k, W, M, V); %#ok<AGROW>
    [W, M, V] = Maximization(X, k, E);
    converged = numel(L) > 1 && abs(L(end) - L(end - 1)) < threshold;
end
count = numel(L) + 1;
fprintf('count = %d, time = %.3f s\n', count, toc(started));
if ~converged
    warning('gmm:limit', 'No convergence in %d passes.', most_passes);
end

if open_figure(2)
    [~, labels] = max(E, [], 2);
    plot_groups(X, labels);
    title('The clusters that EM found');
end
if open_figure(3)
    plot(1:count - 1, L, '--r*');
    xlabel('step');
    ylabel('log-likelihood');
end
end
