import warnings

from sklearn.utils.estimator_checks import check_estimator

from gmm_matlab_port.estimator import GaussianMixtureClassifier


def test_it_passes_the_checks_of_scikit_learn():
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(GaussianMixtureClassifier(), on_fail=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
