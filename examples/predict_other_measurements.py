"""A joint model of two kinds of measurement: predict an iris's petals from its sepals."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression

import gmm_matlab_port as gmm

flowers = load_iris(as_frame=True).data
sepals, petals = list(flowers)[:2], list(flowers)[2:]
known, new = flowers[::2], flowers[1::2]

gm = gmm.fitgmauto(known)
filled, sd = gmm.impute(gm, new[sepals])  # The columns that are absent are predicted.
linear = LinearRegression().fit(known[sepals], known[petals]).predict(new[sepals])
errors = {
    name: ((new[petals] - predicted) ** 2).to_numpy().mean() ** 0.5
    for name, predicted in (("mixture", filled[petals]), ("linear regression", linear))
}
for name, error in errors.items():
    print(f"{name:20}root mean square error {error:.2f} cm")

figure, axes = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
for ax, column in zip(axes, petals, strict=True):
    ax.errorbar(new[column], filled[column], 2 * sd[column], fmt="o", elinewidth=0.5, alpha=0.7)
    ax.axline((1, 1), slope=1, color="black", linewidth=1)
    ax.set(title=column, xlabel="measured", ylabel="predicted, with 2 standard deviations")
figure.savefig("petals.png")
print("Wrote petals.png")
