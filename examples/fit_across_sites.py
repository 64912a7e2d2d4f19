"""One model from three sites, which exchange sums and never rows."""

import matplotlib.pyplot as plt
import numpy as np

import gmm_matlab_port as gmm

X = gmm.readmatrix(gmm.example_file())
sites = np.split(X, [40, 150])
gm = start = gmm.fitgmauto(sites[0], 2, CovarianceModel="VVV")  # From the first site's own rows.

losses = [np.inf]
for _ in range(100):
    for number, rows in enumerate(sites):  # This runs at each site.
        gmm.save(f"site{number}.mat", stats=gmm.gmstats(gm, rows))
    stats = sum(gmm.load(f"site{number}.mat")["stats"] for number in range(len(sites)))
    gm = gmm.gmupdate(gm, stats)
    losses.append(stats.NegativeLogLikelihood)
    if losses[-2] - losses[-1] < 1e-8:
        break

rounds, pooled = len(losses) - 1, start
for _ in range(rounds):
    pooled = gmm.gmupdate(pooled, gmm.gmstats(pooled, X))
difference = max(np.abs(gm.mu - pooled.mu).max(), np.abs(gm.Sigma - pooled.Sigma).max())
print(f"After {rounds} rounds, the fit differs from that to the pooled rows by {difference:.0e}")

figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), sharex=True, sharey=True, layout="constrained")
gmm.plotclusters(start, sites[0], ax=axes[0]).set_title("The first site alone")
gmm.plotclusters(gm, X, ax=axes[1]).set_title("Three sites, from their sums")
figure.savefig("sites.png")
print("Wrote sites.png")
