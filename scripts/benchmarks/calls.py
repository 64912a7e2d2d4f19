"""Every public call beside its peer, with the worst ratio first."""

from collections.abc import Iterator
from typing import NamedTuple

from . import file_calls, search_calls, task_calls, toolbox_calls
from .cases import Case
from .timing import header, race, require_agreement, row

_SECONDS = 0.15


class _Result(NamedTuple):
    margin: float
    """The ratio over the one that is required."""
    cells: tuple[str, ...]


def _cases() -> Iterator[Case]:
    for module in (toolbox_calls, search_calls, task_calls, file_calls):
        yield from module.cases()


def _measure(case: Case) -> _Result:
    tenth = case.tenth
    # Ten short runs back to back, because the best short run would escape noise that a long cannot.
    growth = [lambda: [tenth() for _ in range(10)]] if tenth else []
    (seconds, ours), (peer_seconds, theirs), *tenths = race(
        case.ours, case.theirs, *growth, rounds=2, seconds=_SECONDS
    )
    if case.tolerance is not None:
        require_agreement(f"{case.call} ({case.size})", ours, theirs, case.tolerance)
    ratio = peer_seconds / seconds
    cells = (
        f"`{case.call}`",
        case.size,
        case.peer,
        f"{1e3 * seconds:.3g}",
        f"{ratio:.2f}",
        "" if case.required is None else f"{case.required:g}",
        f"{10 * seconds / tenths[0][0]:.1f}" if tenths else "",
    )
    return _Result(ratio / case.required if case.required else 1e9 + ratio, cells)


def calls(only: str) -> None:
    """Print the table, for the calls whose names hold `only`. Mere baselines come last."""
    results = sorted(_measure(case) for case in _cases() if only in case.call)
    header("Call", "Input", "Peer", "ms", "Its time over ours", "Required", "Ten times the rows")
    for result in results:
        row(*result.cells)
    print(f"\n{sum(r.margin < 1 for r in results)} of {len(results)} are below what is required.")
