"""The calls of the user's own functions, and the first one that explains a difference."""

import pickle
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...toolbox.random.rng import global_stream
from .differences import Comparer, Difference
from .values import comparable, plain_name

_MOST_CALLS = 200
"""Of each function."""
_MOST_BYTES = 200_000_000


@dataclass
class FunctionCall:
    """One call. Its values are copies, which keeps them from later changes."""

    name: str
    number: int
    place: str
    inputs: Any
    stream: bytes
    """The random stream before the call, or nothing if the call did not draw."""
    outputs: Any = None


class FaultyCall(NamedTuple):
    """A call whose inputs agree, and whose outputs do not."""

    function: str
    number: int
    output: str
    difference: Difference
    reference: str
    python: str

    def __str__(self) -> str:
        return (
            f"{self.function}, call {self.number}: {self.output} differs, although the inputs "
            f"agree.\n  reference: {self.reference}\n  Python:    {self.python}\n{self.difference}"
        )


class CallLog:
    """The first calls of each function, in the order in which they ended."""

    def __init__(self) -> None:
        self.calls: list[FunctionCall] = []
        self._counts: Counter[str] = Counter()
        self._bytes = 0

    def begin(self, name: str, place: str, inputs: dict[str, Any]) -> FunctionCall | None:
        """Return a new call, unless there is no more room."""
        self._counts[name] += 1
        if self._counts[name] > _MOST_CALLS or self._bytes > _MOST_BYTES:
            return None
        stream = global_stream().State.tobytes()
        return FunctionCall(name, self._counts[name], place, self._frozen(inputs), stream)

    def end(self, call: FunctionCall, outputs: Any) -> None:
        """Keep a call, with what it returned."""
        call.outputs = self._frozen(outputs)
        if call.stream == global_stream().State.tobytes():
            call.stream = b""
        self.calls.append(call)

    def _frozen(self, values: Any) -> Any:
        data = pickle.dumps(comparable(values))
        self._bytes += len(data)
        return pickle.loads(data)


def first_faulty_call(
    theirs: list[FunctionCall], ours: list[FunctionCall], comparer: Comparer
) -> FaultyCall | None:
    """Pair the calls by name and order. An inner call ends first, and so is the one named."""
    partners = {(plain_name(call.name), call.number): call for call in ours}
    for call in theirs:
        other = partners.get((plain_name(call.name), call.number))
        if other is None or (call.stream and other.stream and call.stream != other.stream):
            continue
        if _first_difference(call.inputs, other.inputs, comparer):
            continue
        returned = other.outputs
        if len(call.outputs) == 1 or not isinstance(returned, list | dict):
            returned = [returned]
        comparer.remember_sizes(call.inputs)
        if found := _first_difference(call.outputs, returned, comparer):
            return FaultyCall(call.name, call.number, *found, call.place, other.place)
    return None


def _first_difference(
    theirs: dict[str, Any], ours: dict[str, Any] | list[Any], comparer: Comparer
) -> tuple[str, Difference] | None:
    """Compare values by name if Python has all the names, and else by their order."""
    if isinstance(ours, dict):
        by_name = {plain_name(name): value for name, value in ours.items()}
        names = list(map(plain_name, theirs))
        ours = [by_name[name] for name in names] if by_name.keys() >= {*names} else [*ours.values()]
    for (name, value), other in zip(theirs.items(), ours, strict=False):
        value = comparer.pruned(name, value, value, {})
        for finding in comparer.findings(name, value, other):
            match finding:
                case Difference(convention=""):
                    return name, finding
    return None
