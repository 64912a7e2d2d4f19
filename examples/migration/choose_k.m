% Fit a mixture for each k, keep those that succeed, and choose by BIC.
rng default
raw = [mvnrnd([1 20], [1 2; 2 30], 120); mvnrnd([5 45], [0.5 0; 0 20], 80)];
centre = mean(raw);
scale = std(raw);
Z = (raw - centre) ./ scale;

candidates = [1 2 3 4 250];  % The last is more than there are rows.
models = cell(1, numel(candidates));
BIC = inf(1, numel(candidates));
options = statset('MaxIter', 500);
for j = 1:numel(candidates)
    try
        models{j} = fitgmdist(Z, candidates(j), 'Options', options, 'Replicates', 2);
        BIC(j) = models{j}.BIC;
    catch failure
        reason = failure.identifier;
        fprintf('k = %d failed: %s\n', candidates(j), reason);
    end
end
[least, best] = min(BIC);
gm = models{best}
summary.k = gm.NumComponents;
summary.means = gm.mu .* scale + centre;

subplot(1, 2, 1); bar(BIC); xlabel('candidate'); ylabel('BIC');
subplot(1, 2, 2); scatter(Z(:, 1), Z(:, 2), 10, '.'); hold on
ezcontour(@(x, y) pdf(gm, [x y]), [-3 3], [-3 3]);
