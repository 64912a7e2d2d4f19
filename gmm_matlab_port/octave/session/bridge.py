"""The conversation with Octave. Either side may call the other, also in the middle of a call."""

import io
import itertools
import os
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import GMMError, Option, spelled
from ...files.mat.values import FunctionText, cell_of, is_sparse
from ...toolbox.random.rng import global_stream
from ..adapt import served, tables
from ..adapt.served import OTHER_STREAM, Reference, UnsupportedError
from ..adapt.stand_ins import OTHER_GENERATORS, RANDOM_NAMES
from .channel import HARNESS, OUTPUT_LOCK, Channel

# These draw only to start an iteration, and MATLAB's own leave the global stream alone.
_PRIVATE_DRAWERS = ("eigs", "svds", "normest", "normest1", "condest")
_FRAME = re.compile(r"^(\d+) (.+)", re.MULTILINE)  # A line of `port_stack.m`.


class OctaveError(GMMError):
    """Code that ran under Octave failed. `identifier` is the error's own, and `place` its line."""

    def __init__(self, message: str, identifier: str | None = None, place: str = "") -> None:
        super().__init__(f"{place}: {message}" if place else message, identifier)
        self.reason = message
        self.place = place


def _as_pair(option: Option) -> str:
    """Spell an option as a script gives it."""
    value = {"True": "true", "False": "false"}.get(option.value, option.value)
    return f"'{option.name}', {value}" if value else option.name


class OctaveFunction:
    """A function handle that stays in Octave."""

    def __init__(self, bridge: "Bridge", reference: Reference) -> None:
        self._bridge = bridge
        self.reference = reference

    def __call__(self, *arguments: Any) -> Any:
        """Call it for one output."""
        return self._bridge.call("feval", 1, self, *map(served.as_result, arguments))[0]

    def text(self) -> FunctionText:
        """Return its code."""
        return FunctionText(self._bridge.call("func2str", 1, self)[0])


class _Printed(io.TextIOBase):
    """Collects text among the other events of a call."""

    def __init__(self, events: list[tuple[str, str, str]], form: str) -> None:
        self._events = events
        self._form = form

    def write(self, text: str) -> int:
        self._events.append(("text", "", self._form.format(text)))
        return len(text)


class Bridge:
    """Calls Octave's functions, and serves the port's. `original` gives a copy's own file.

    Attributes
    ----------
    services : dict
        What the harness may ask for besides the table in `served`. Several outputs are a list.
    text_form : str
        What a served function prints goes into the {} of this text.
    """

    def __init__(self, channel: Channel, folder: Path, original: Callable[[str], Path]) -> None:
        self.channel = channel
        self._original = original
        self._objects: dict[int, Any] = {}
        self._numbers = itertools.count(1)
        self._folder = folder
        self._owner = cache(self._owner_of)
        self._request = ("", "")  # The name and the call stack of the call that is being served.
        self.text_form = "{}"
        self.services: dict[str, Callable[..., Any]] = {
            "get_property": served.get_property,
            "properties": served.properties,
            "set_property": served.set_property,
            "row_order": tables.row_order,
            "moment": served.standardized_moment,
            "student": served.student,
            "whitening": served.whitening,
            "isequal": served.same_objects,
            "preview": lambda count: global_stream().preview(int(count.item())),
            "catch_up": self._catch_up,
        }
        libraries, everything, package_files = self._wait()
        self.libraries = {Path(entry) for entry in libraries.split(os.pathsep)} - {Path()}
        self.package_files = package_files.split("/")
        self.first_path = set(everything.split(os.pathsep))

    def call(self, name: str, count: int, *arguments: Any) -> list[Any]:
        """Call a function for `count` outputs. Values have MATLAB's shapes both ways."""
        self.channel.send("call", (name, count, *arguments), self._crossing)
        return self._wait()

    def place(self, stack: str | None = None) -> str:
        """Return the innermost file and line of the user's, by default of the present request."""
        for line, file in _FRAME.findall(self._request[1] if stack is None else stack):
            if self._owner(file) == "user":
                return f"{self._original(file).name}, line {line}"
        return ""

    def current_call(self) -> tuple[object, str, str]:
        """Return the identity, the function and the place of the present request."""
        return self._request, self._request[0].rpartition(".")[2], self.place()

    def _owner_of(self, file: str) -> str:
        """Return 'user', 'library' for one of Octave's files, or 'own' for the harness's."""
        folders = Path(file).parents
        if HARNESS in folders or (self._folder in folders and self._original(file) == Path(file)):
            return "own"
        return "user" if self.libraries.isdisjoint(folders[:2]) else "library"

    def _catch_up(self, calls: str, dropped: Any) -> None:
        """Repeat the draws that Octave took from a preview, and free what it no longer holds."""
        stream = global_stream()
        for name, count, stack in re.findall(r"\f(\w+) (\d+)\n([^\f]*)", calls):
            self._request = (name, stack)
            (stream.uniforms if name == "rand" else stream.normals)(int(count))
        for number in dropped.flat:
            del self._objects[int(number)]

    def _crossing(self, value: Any) -> Any:
        match value:
            case np.ndarray(ndim=1):
                return served.as_result(value)
            case np.ndarray() | Reference():
                return value
            case list() | tuple():
                return cell_of(value, (1, len(value)))
            case OctaveFunction():
                return value.reference
        if served.is_object(value):
            self._objects[number := next(self._numbers)] = value
            return Reference(type(value).__name__, number)
        return value if is_sparse(value) else served.as_result(value)

    def _resolve(self, reference: Reference) -> Any:
        if reference.class_name == "function_handle":
            return OctaveFunction(self, reference)
        if reference.class_name in served.METHODS:  # gmdistribution() only reserves a place.
            return self._objects.get(reference.number, np.empty((0, 0)))
        return reference

    def _wait(self) -> list[Any]:
        """Serve Octave's calls until it has a result."""
        while True:
            match self.channel.receive(self._resolve):
                case "result", values:
                    return values
                case "error", [identifier, message, stack]:
                    raise OctaveError(message, identifier or None, self.place(stack))
                case heading, values:
                    call, _, stack = heading.partition("\n")
                    _, count, name = call.split()
                    self._request = (name, stack)
                    self.channel.send(*self._serve(name, int(count), values), self._crossing)

    def _serve(self, name: str, count: int, values: list[Any]) -> tuple[str, list[Any]]:
        """Return the reply: the outputs, after any text, warnings and error in their order."""
        events: list[tuple[str, str, str]] = []
        outputs: list[Any] = []

        def report(kind: str, problem: object, *_: Any) -> None:
            identifier = getattr(problem, "identifier", None) or f"gmm_port:{kind}"
            text = spelled(getattr(problem, "template", str(problem)), _as_pair)
            events.append((kind, identifier, text))

        try:
            if name in self.services:
                result = self.services[name](*values)
                outputs = result if count > 1 else [result][:count]
            elif name in RANDOM_NAMES and self._is_private_draw():
                events.append(("builtin", "", ""))
            else:
                printed = _Printed(events, self.text_form)
                with (
                    OUTPUT_LOCK,
                    warnings.catch_warnings(action="always"),
                    redirect_stdout(printed),
                ):
                    warnings.showwarning = partial(report, "warning")
                    outputs = served.serve(name, count, values)
        except (GMMError, MemoryError, OSError) as error:
            report("error", error)
        except Exception as error:
            report("error", UnsupportedError(f"The port cannot do this call of {name}: {error}."))
        return ("events", [events, *outputs]) if events else ("result", outputs)

    def _is_private_draw(self) -> bool:
        """Return whether Octave may draw by itself. Refuse what would not be MATLAB's numbers."""
        name, stack = self._request
        files = (file for _, file in _FRAME.findall(stack) if self._owner(file) != "own")
        inner = itertools.takewhile(lambda file: self._owner(file) == "library", files)
        callers = [Path(file).stem for file in inner]
        if callers and callers[0] in _PRIVATE_DRAWERS:
            return True
        if callers or name in OTHER_GENERATORS:
            raise UnsupportedError(
                f"{[name, *callers][-1]} draws random numbers, and the port does not have it. "
                "Octave's would not give MATLAB's numbers, here or in any later draw.",
                OTHER_STREAM,
            )
        return False
