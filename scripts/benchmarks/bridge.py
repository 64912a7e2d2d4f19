"""The cost of a call between Python and Octave, beside oct2py's."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from gmm_matlab_port.octave import Octave
from gmm_matlab_port.octave.session.draws import Record
from gmm_matlab_port.octave.session.installation import find_octave

from .timing import header, race, require_agreement, row

_CALLS_IN_A_LOOP = 500
_POINTS = 5000
_DENSITIES = f"""
X = reshape(sin(1:{2 * _POINTS}), [], 2); p = zeros({_POINTS}, 1);
for i = 1:{_POINTS}, p(i) = mvnpdf(X(i, :), [0.5 0], [2 1; 1 3]); end
"""
_MIXTURE = f"""
X = reshape(sin(1:{2 * _POINTS}), [], 2); p = zeros({_POINTS}, 1);
gm = gmdistribution([0.5 0; 0.5 0], [2 1; 1 3]);
for i = 1:{_POINTS}, p(i) = pdf(gm, X(i, :)); end
"""
_DRAWS = f"""
x = zeros({_POINTS}, 1);
for i = 1:{_POINTS}, x(i) = rand{{0}}; x(i) = x(i) + randn{{0}}; end
"""


def bridge() -> None:
    """Print the time of a scalar call each way, and of a large matrix there and back."""
    find_octave()
    import oct2py

    X = np.random.default_rng(0).standard_normal((1_000_000, 3))
    loop = f"for i = 1:{_CALLS_IN_A_LOOP}, randi(9); end"
    with tempfile.TemporaryDirectory() as folder, Octave(folder) as octave, oct2py.octave as peer:
        theirs, ours, served, their_matrix, our_matrix = race(
            lambda: peer.feval("abs", -2.0),
            lambda: octave.call("abs", -2.0),
            lambda: octave.call("eval", loop, nargout=0),
            lambda: peer.feval("uminus", X),
            lambda: octave.call("uminus", X),
        )
    require_agreement("The scalar", ours[1], theirs[1], 0)
    require_agreement("The matrix", our_matrix[1], their_matrix[1], 0)
    header("Call", "Bridge (ms)", "oct2py (ms)", "oct2py / bridge")
    for what, seconds, peer_seconds in (
        ("a scalar, from Python to Octave", ours[0], theirs[0]),
        ("`randi`, from Octave to Python", served[0] / _CALLS_IN_A_LOOP, theirs[0]),
        ("1,000,000-by-3, there and back", our_matrix[0], their_matrix[0]),
    ):
        row(
            what,
            f"{1e3 * seconds:.3g}",
            f"{1e3 * peer_seconds:.3g}",
            f"{peer_seconds / seconds:.1f}",
        )
    _loops()


def _loops() -> None:
    """Print the time of scripts that call once for each point, under `run` and `compare`."""
    import oct2py

    # A size that is given as a vector goes to Python each time, and a call without one does not.
    texts = {"densities": _DENSITIES, "draws": _DRAWS.format(""), "slow": _DRAWS.format("([1 1])")}
    texts["mixture"] = _MIXTURE
    with tempfile.TemporaryDirectory() as folder, Octave(folder) as octave, oct2py.Oct2Py() as peer:
        for name, text in texts.items():
            Path(folder, f"{name}.m").write_text(text)
        peer.eval("warning('off', 'all'); pkg load statistics")

        def run(name: str, is_recorded: bool = False) -> Callable[[], Any]:
            path = Path(folder, f"{name}.m")
            return lambda: octave.run(path, seed=0, draws=Record() if is_recorded else None)

        plain, densities, mixture, slow, draws, slow_recorded, recorded = race(
            lambda: peer.eval(_DENSITIES),
            run("densities"),
            run("mixture"),
            run("slow"),
            run("draws"),
            run("slow", True),
            run("draws", True),
            rounds=2,
        )
        require_agreement("The density", densities[1]["p"], peer.pull("p"), 1e-15)
    require_agreement("The mixture", mixture[1]["p"], densities[1]["p"], 1e-14)
    require_agreement("A draw", draws[1]["x"], slow[1]["x"], 0)
    print()
    header("For each point", "Ours (ms a call)", "Peer", "Peer / ours")
    for what, calls, ours, peer_name, theirs in (
        ("`mvnpdf`", 1, densities, "plain Octave", plain),
        ("`pdf` of a model", 1, mixture, "our `mvnpdf`", densities),
        ("`rand` and `randn`, under `run`", 2, draws, "an exchange for each call", slow),
        ("the same, with the record of `compare`", 2, recorded, "the same", slow_recorded),
    ):
        milliseconds = 1e3 * ours[0] / (calls * _POINTS)
        row(what, f"{milliseconds:.3g}", peer_name, f"{theirs[0] / ours[0]:.1f}")
