"""A mixture beside k-means on stretched clusters: the three species of iris."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import gmm_matlab_port as gmm

iris = load_iris(as_frame=True)
X, columns = iris.data, ["sepal length (cm)", "petal length (cm)"]
gm = gmm.fitgmauto(X, 3)
labels = {"k-means": gmm.kmeans(X, 3, Replicates=10), "mixture": gmm.cluster(gm, X)}

figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), sharex=True, sharey=True, layout="constrained")
gmm.gscatter(
    X[columns[0]], X[columns[1]], labels["k-means"], xnam=columns[0], ynam=columns[1], ax=axes[0]
)
gmm.plotclusters(gm, X, columns, ax=axes[1])
for ax, (name, found) in zip(axes, labels.items(), strict=True):
    ax.set_title(f"{name}: adjusted Rand index {adjusted_rand_score(iris.target, found):.2f}")
    print(ax.get_title())
figure.savefig("iris.png")
print("Wrote iris.png")
