"""Score new eruptions of Old Faithful with a model that was saved earlier."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from gmm_matlab_port import cluster, load, mahal, random, rng

gm = load(Path(__file__).with_name("eruption_model.mat"))["gm"]
rng(2)
rows = np.vstack([random(gm, 40), [1, 95], [6, 45]])

component, _, P, logpdf = cluster(gm, rows, nargout=4)
distances = mahal(gm, rows)
nearest = distances.min(axis=1)
grade = np.minimum(np.floor(nearest), 9)
ranking = np.argsort(-grade, kind="stable") + 1
unusual = np.flatnonzero(nearest > 13.8) + 1
for row in unusual:
    print(f"Row {row} is unusual.")

plt.hist(logpdf, 20)
plt.axvline(-10, linestyle="--", linewidth=2)
plt.show()
