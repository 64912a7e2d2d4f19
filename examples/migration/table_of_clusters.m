% Read a table with gaps, add each row's cluster to it, plot the clusters and write a workbook.
% The samples are generated, and not measured.
rng(5);
T = readtable('river_samples.csv');
complete = rmmissing(T);
fprintf('%d of %d samples are complete.\n', height(complete), height(T));

X = normalize(complete{:, ["nitrate", "oxygen"]});
gm = fitgmdist(X, 2, 'Replicates', 3);
[complete.cluster, ~, P] = cluster(gm, X);
complete.certainty = max(P, [], 2);
complete = sortrows(complete, 'certainty');
disp(head(complete, 3));

gscatter(complete.nitrate, complete.oxygen, complete.cluster);
xlabel('nitrate'); ylabel('oxygen');
writetable(complete, 'clusters.xlsx');
