"""An analysis for a paper: the two kinds of wait between eruptions of Old Faithful."""

import matplotlib.pyplot as plt

import gmm_matlab_port as gmm

waits = gmm.readtable(gmm.example_file())[["waiting"]]
for k in (1, 2):
    p, statistic = gmm.gmlrtest(waits, k, CovarianceModel="EII")
    print(f"{k} against {k + 1} components: likelihood ratio {statistic:.1f}, p = {p:.3f}")

gm = gmm.fitgmauto(waits, 2, CovarianceModel="EII")
table = gmm.paramci(gm, waits)
print(table.round(2).to_string(index=False))
[border] = gmm.cutpoints(gm)

figure, ax = plt.subplots(layout="constrained")
gmm.plothistogram(gm, waits, ax=ax)
for mean in table.query("Parameter == 'mu'").itertuples():
    ax.axvspan(mean.Lower, mean.Upper, color="red", alpha=0.25, linewidth=0)
ax.axvline(border, color="black", linestyle=":")
ax.set_title(f"Long waits begin at {border:.1f} minutes\nRed bands: 95% intervals of the means")
figure.savefig("waits.png")
print("Wrote waits.png")
