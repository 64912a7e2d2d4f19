"""Class balancing before a classifier, with its measured effect on a rare class."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score

import gmm_matlab_port as gmm

data = load_breast_cancer()
X, malignant = (
    gmm.pca(np.log1p(data.data / data.data.mean(axis=0)), NumComponents=5, nargout=2)[1],
    data.target == 0,
)

results: dict[str, list[list[float]]] = {"as it is": [], "augment": [], "class weights": []}
for seed in range(20):
    # Train on 160 benign and 20 malignant cases, and test on all the others.
    order = np.random.default_rng(seed).permutation(len(X))
    train = np.r_[order[~malignant[order]][:160], order[malignant[order]][:20]]
    test = np.setdiff1d(order, train)
    rows, labels, _ = gmm.augment(X[train], malignant[train], MaxRatio=7, Seed=seed)
    classifiers = {
        "as it is": LogisticRegression().fit(X[train], malignant[train]),
        "augment": LogisticRegression().fit(rows, labels),
        "class weights": LogisticRegression(class_weight="balanced").fit(
            X[train], malignant[train]
        ),
    }
    for name, classifier in classifiers.items():
        truth, guess = malignant[test], classifier.predict(X[test])
        area = roc_auc_score(truth, classifier.decision_function(X[test]))
        results[name].append(
            [recall_score(truth, guess), balanced_accuracy_score(truth, guess), area]
        )

print(f"{'Mean of 20 splits':18}{'recall':>8}{'balanced accuracy':>19}{'AUC':>7}")
for name, scores in results.items():
    recall, accuracy, area = np.mean(scores, axis=0)
    print(f"{name:18}{recall:8.3f}{accuracy:19.3f}{area:7.3f}")
