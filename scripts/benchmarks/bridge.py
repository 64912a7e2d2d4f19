"""The cost of a call between Python and Octave, beside oct2py's."""

import tempfile

import numpy as np

from gmm_matlab_port.octave import Octave
from gmm_matlab_port.octave.session.channel import find_octave

from .timing import header, race, require_agreement, row

_CALLS_IN_A_LOOP = 500


def bridge() -> None:
    """Print the time of a scalar call each way, and of a large matrix there and back."""
    find_octave()
    import oct2py

    X = np.random.default_rng(0).standard_normal((1_000_000, 3))
    loop = f"for i = 1:{_CALLS_IN_A_LOOP}, rand(); end"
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
        ("`rand`, from Octave to Python", served[0] / _CALLS_IN_A_LOOP, theirs[0]),
        ("1,000,000-by-3, there and back", our_matrix[0], their_matrix[0]),
    ):
        row(
            what,
            f"{1e3 * seconds:.3g}",
            f"{1e3 * peer_seconds:.3g}",
            f"{peer_seconds / seconds:.1f}",
        )
