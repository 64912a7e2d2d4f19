"""Segment a noisy picture of a disc and a bar by the colours of its pixels."""

import matplotlib.pyplot as plt
import numpy as np

from gmm_matlab_port import cluster, fitgmdist, randn, rng


def uint8(values: np.ndarray) -> np.ndarray:
    """Round and saturate, as MATLAB does. NumPy's astype would truncate and wrap around."""
    return np.clip(np.floor(values + 0.5), 0, 255).astype(np.uint8)


rng(1)
height = 40
width = 60
x, y = np.meshgrid(np.arange(1, width + 1), np.arange(1, height + 1))
disc = (x - 18) ** 2 + (y - 20) ** 2 < 130
stripe = (x > 40) & (x < 52)
picture = uint8(
    60 + 120 * np.dstack([disc, stripe, ~disc & ~stripe]) + 15 * randn(height, width, 3)
)

pixels = picture.reshape(-1, 3, order="F").astype(float)
gm = fitgmdist(pixels, 3, RegularizationValue=0.01, Replicates=3)
labels = cluster(gm, pixels)
segments = labels.reshape(height, width, order="F")
areas = np.bincount(labels)[1:]
painted = uint8(gm.mu[labels - 1].reshape(height, width, 3, order="F"))
print(areas)

_, (left, right) = plt.subplots(1, 2)
left.imshow(picture)
left.set_title("The picture")
right.imshow(painted)
right.set_title("The segments")
plt.show()
