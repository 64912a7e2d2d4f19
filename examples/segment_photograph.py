"""Colour segmentation: paint each pixel of a photograph with the mean of its component."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_sample_image

import gmm_matlab_port as gmm

# "china.jpg" is by danielbuechele on Flickr, under CC BY 2.0, and ships with scikit-learn.
photograph = load_sample_image("china.jpg")
pixels = photograph.reshape(-1, 3)
gm = gmm.fitgmauto(pixels, 6)
painted = gm.mu[gmm.cluster(gm, pixels) - 1].reshape(photograph.shape) / 255
print(gm)

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.7), layout="constrained")
left.imshow(photograph)
right.imshow(painted)
left.set(title="The photograph", xticks=[], yticks=[])
right.set(title="Six components", xticks=[], yticks=[])
figure.savefig("segmentation.png")
print("Wrote segmentation.png")
