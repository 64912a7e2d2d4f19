"""A classifier: one mixture for each class, and the class with the highest density wins."""

import numpy as np

from gmm_matlab_port import confusionmat, fitgmdist, pdf, rand, randn, randperm, rng, statset

rng(7)
names = ["ring", "core"]
angle = 2 * np.pi * rand(150, 1)
X = np.vstack([3 * np.hstack([np.cos(angle), np.sin(angle)]) + 0.4 * randn(150, 2), randn(100, 2)])
y = np.repeat([1, 2], [150, 100])

order = randperm(250)
Xtrain = X[order[:180] - 1]
ytrain = y[order[:180] - 1]
Xtest = X[order[180:] - 1]
ytest = y[order[180:] - 1]

sizes = [4, 1]
density = np.zeros((len(ytest), 2))
classes = []
for c in range(2):
    rows = Xtrain[ytrain == c + 1]
    model = fitgmdist(rows, sizes[c], RegularizationValue=1e-3, Options=statset(MaxIter=1000))
    classes.append({"name": names[c], "prior": np.mean(ytrain == c + 1), "model": model})
    density[:, c] = classes[c]["prior"] * pdf(model, Xtest)
predicted = density.argmax(axis=1) + 1
correct = predicted == ytest
accuracy = correct.mean()
confusion = confusionmat(ytest, predicted)
print(confusion)
