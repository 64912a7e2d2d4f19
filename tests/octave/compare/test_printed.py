import pytest

from gmm_matlab_port.octave.compare.printed import missing, numbers_in


@pytest.mark.parametrize(
    ("reference", "python", "absent"),
    [
        ("accuracy 0.93, n = 40", "n: 40\nacc: np.float64(0.9312)", []),
        ("1.2346e3 NaN -Inf 1 -0.00", "x [1234.567 nan -inf] True 0.", []),
        ("0.93", "0.94", ["0.93"]),
        ("0.5312", "0.53", ["0.5312"]),
        ("-2.5", "2.5", ["-2.5"]),
        ("k = 1", "k = 0.9", ["1"]),
        ("sizes 100 100", "100 99", ["100"]),
        ("x1 = 3", "x2 = 3", []),
        ("64", "float64", ["64"]),
        ("recall 0.6\nprecision 0.8", "Recall: 0.8\nPrecision: 0.6", ["0.6", "0.8"]),
        ("n =\n\n  9\n\ntotal =\n\n  25", "n = 25 total = 9", ["9", "25"]),
        ("n =\n\n  9\n\ntotal =\n\n  25", "total: 25, n: 9", []),
        ("1 2\n3 4", "[[1 3]\n [2 4]]", ["2", "3"]),
        ("a 0.5 0.52", "b 0.52 0.54", []),
    ],
)
def test_which_numbers_are_missing(reference, python, absent):
    found = missing(numbers_in(reference), numbers_in(python), set())
    assert [number.text for number in found] == absent
