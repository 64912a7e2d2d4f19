import pytest

from gmm_matlab_port.octave.compare.differences import Gap
from gmm_matlab_port.octave.compare.printed import lines_in, printed_findings
from gmm_matlab_port.octave.compare.tolerance import DOUBLE


@pytest.mark.parametrize(
    ("reference", "python", "verdict"),
    [
        ("Log-likelihood = 0.93, n = 40", "loglikelihood: np.float64(0.9312) N 40", "agree"),
        ("1.2346e3 NaN -Inf 1 -0.00", "[1234.567 nan -inf]\n True 0.", "agree"),
        ("Cluster 1: 5", "Starting\nCluster1 5\nDone in 3 s", "agree"),
        ("Means:\n1 2\n3 4", "Means: array([[1., 2.],\n [3., 4.]])", "agree"),
        ("1 2\n3 4", "A heading\n[[1 2]\n [3 4]]", "agree"),
        ("==> k = 1", "k = 0.9999999999999", "agree"),
        ("0.93", "0.94", "differ"),
        ("0.5312", "0.53", "differ"),
        ("-2.5", "2.5", "differ"),
        ("k = 1", "k = 0.9", "differ"),
        ("x Inf", "x 1e300", "differ"),
        ("x NaN", "x 0", "differ"),
        ("sizes 100 100", "sizes 100 100 100", "differ"),
        ("x1 = 3", "x2 = 3", "differ"),
        ("recall 0.6\nprecision 0.8", "Precision: 0.8\nRecall: 0.6", "differ"),
        ("row 1\nrow 2", "row 1", "differ"),
        ("1 2\n3 4", "[[1 3]\n [2 4]]", "differ"),
        ("accuracy 0.9", "acc 0.9", "not proved"),
        ("p < 0.05", "p > 0.05", "not proved"),
        ("The groups differ", "No difference", "not proved"),
        ("Means:\n1 2\n3 4", "Means:", "not proved"),
        ("64", "", "not proved"),
    ],
)
def test_the_verdict_on_two_texts(reference, python, verdict):
    kinds = set(map(type, printed_findings(lines_in(reference), lines_in(python), (), DOUBLE)))
    assert verdict == ("differ" if kinds - {Gap} else "not proved" if kinds else "agree")
