"""Read a table with gaps, add each row's cluster to it, plot the clusters and write a workbook."""

import matplotlib.pyplot as plt

from gmm_matlab_port import cluster, fitgmdist, gscatter, readtable, rng, writetable

rng(5)
T = readtable("river_samples.csv")
complete = T.dropna().copy()
print(f"{len(complete)} of {len(T)} samples are complete.")

measured = complete[["nitrate", "oxygen"]]
X = ((measured - measured.mean()) / measured.std()).to_numpy()
gm = fitgmdist(X, 2, Replicates=3)
complete["cluster"], _, P = cluster(gm, X, nargout=3)
complete["certainty"] = P.max(axis=1)
complete = complete.sort_values("certainty", kind="stable")
print(complete.head(3))

gscatter(complete["nitrate"], complete["oxygen"], complete["cluster"])
plt.xlabel("nitrate")
plt.ylabel("oxygen")
writetable(complete, "clusters.xlsx")
plt.show()
