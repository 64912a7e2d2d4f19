"""The conversation with Octave. Either side may call the other, also in the middle of a call."""

import io
import itertools
import os
import re
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import GMMError
from ...files.mat.values import FunctionText, is_sparse
from ...toolbox.random.rng import global_stream
from ..adapt import served
from ..adapt.served import UnsupportedError
from ..adapt.stand_ins import OTHER_GENERATORS, RANDOM_NAMES
from . import wire
from .channel import HARNESS, Channel
from .wire import Reference

UNSUPPORTED, OTHER_STREAM = "gmm_port:unsupported", "gmm_port:stream"
# These draw only to start an iteration, and MATLAB's own leave the global stream alone.
_PRIVATE_DRAWERS = ("eigs", "svds", "normest", "normest1", "condest")


class OctaveError(GMMError):
    """Code that ran under Octave failed. `identifier` is the error's own, and `place` its line."""

    def __init__(self, message: str, identifier: str | None = None, place: str = "") -> None:
        super().__init__(f"{place}: {message}" if place else message, identifier)
        self.reason, self.place = message, place


class OctaveFunction:
    """A function handle that stays in Octave."""

    def __init__(self, bridge: "Bridge", reference: Reference) -> None:
        self._bridge, self.reference = bridge, reference

    def __call__(self, *arguments: Any) -> Any:
        """Call it for one output."""
        return self._bridge.call("feval", 1, self, *map(served.as_result, arguments))[0]

    def text(self) -> FunctionText:
        """Return its code."""
        return FunctionText(self._bridge.call("func2str", 1, self)[0])


class _Printed(io.TextIOBase):
    """Collects text among the other events of a call."""

    def __init__(self, events: list[tuple[str, str, str]], form: str) -> None:
        self._events, self._form = events, form

    def write(self, text: str) -> int:
        self._events.append(("text", "", self._form.format(text)))
        return len(text)


class Bridge:
    """Calls Octave's functions, and serves the port's to it.

    Attributes
    ----------
    services : dict
        What the harness may ask for besides the table in `served`. Each returns its outputs.
    original : callable
        Returns the user's file for one that Octave names.
    request : tuple
        The name and the call stack of the call that is being served.
    text_form : str
        What a served function prints goes into the {} of this text.
    """

    def __init__(self, channel: Channel, folder: Path, original: Callable[[str], Path]) -> None:
        self._channel, self.original = channel, original
        self._objects: dict[int, Any] = {}
        self._numbers, self._folder = itertools.count(1), folder
        self._kinds: dict[str, str] = {}
        self.request, self.text_form = ("", ""), "{}"
        self.services: dict[str, Callable[..., Any]] = {
            "get_property": lambda *given: [served.get_property(*given)],
            "properties": lambda instance: [served.properties(instance)],
            "set_property": served.set_property,
            "isequal": lambda *given: [served.same_objects(*given)],
            "preview": lambda count: [global_stream().preview(int(count.item()))],
            "catch_up": self._catch_up,
        }
        libraries, everything = self._wait()
        self.libraries = {Path(entry) for entry in libraries.split(os.pathsep)} - {Path()}
        self.first_path = set(everything.split(os.pathsep))

    def call(self, name: str, count: int, *arguments: Any) -> list[Any]:
        """Call a function for `count` outputs. Values have MATLAB's shapes both ways."""
        self._send("call", name, count, *arguments)
        return self._wait()

    def place(self, stack: str | None = None) -> str:
        """Return the innermost file and line of the user's, by default of the present request."""
        for line, file, kind in self._frames(self.request[1] if stack is None else stack):
            if kind == "user":
                return f"{self.original(file).name}, line {line}"
        return ""

    def current_call(self) -> tuple[object, str, str]:
        """Return the identity, the function and the place of the present request."""
        return self.request, self.request[0].rpartition(".")[2], self.place()

    def _frames(self, stack: str) -> list[tuple[str, str, str]]:
        """Return the line, the file and its owner for each frame that is not the harness's."""
        frames = []
        for line, file in re.findall(r"^(\d+) (.+)", stack, re.MULTILINE):
            if file not in self._kinds:
                folders = Path(file).parents
                is_made = self._folder in folders and self.original(file) == Path(file)
                kind = "user" if self.libraries.isdisjoint(folders[:2]) else "library"
                self._kinds[file] = "own" if is_made or HARNESS in folders else kind
            if self._kinds[file] != "own":
                frames.append((line, file, self._kinds[file]))
        return frames

    def _catch_up(self, calls: str, dropped: Any) -> None:
        """Repeat the draws that Octave took from a preview, and free what it no longer holds."""
        stream = global_stream()
        for name, count, stack in re.findall(r"\f(\w+) (\d+)\n([^\f]*)", calls):
            self.request = (name, stack)
            (stream.uniforms if name == "rand" else stream.normals)(int(count))
        for number in dropped.flat:
            del self._objects[int(number)]

    def _send(self, kind: str, *values: Any) -> None:
        with self._channel.sending(kind) as file:
            wire.write_message(file, values, self._crossing)

    def _crossing(self, value: Any) -> Any:
        if isinstance(value, np.ndarray | str | dict | Reference) or is_sparse(value):
            return value
        if isinstance(value, int | float):
            return np.array([[value]], bool if isinstance(value, bool) else float)
        if isinstance(value, list | tuple):
            return wire.row_of(value)
        if isinstance(value, OctaveFunction):
            return value.reference
        if served.is_object(value):
            self._objects[number := next(self._numbers)] = value
            return Reference(type(value).__name__, number)
        return served.as_result(value)

    def _resolve(self, reference: Reference) -> Any:
        if reference.class_name == "function_handle":
            return OctaveFunction(self, reference)
        if reference.class_name in served.METHODS:  # gmdistribution() only reserves a place.
            return self._objects.get(reference.number, np.empty((0, 0)))
        return reference

    def _wait(self) -> list[Any]:
        """Serve Octave's calls until it has a result."""
        while True:
            with self._channel.receiving() as file:
                heading, values = wire.read_message(file, self._resolve)
            if heading == "result":
                return values
            if heading == "error":
                identifier, message, stack = values
                raise OctaveError(message, identifier or None, self.place(stack))
            call, _, stack = heading.partition("\n")
            _, count, name = call.split()
            self._send(*self._serve(name, int(count), stack, values))

    def _serve(self, name: str, count: int, stack: str, values: list[Any]) -> list[Any]:
        """Return the reply: the outputs, after any text, warnings and error in their order."""
        events: list[tuple[str, str, str]] = []
        outputs: list[Any] = []
        self.request = (name, stack)

        def pass_on(warning: Warning | str, *_: Any) -> None:
            events.append(("warning", _identifier(warning, "gmm_port:warning"), str(warning)))

        try:
            if name in self.services:
                outputs = self.services[name](*values) or []
            elif name in RANDOM_NAMES and self._is_private_draw(name, stack):
                events.append(("builtin", "", ""))
            else:
                printed = _Printed(events, self.text_form)
                with warnings.catch_warnings(action="always"), redirect_stdout(printed):
                    warnings.showwarning = pass_on  # type: ignore[assignment]
                    outputs = served.serve(name, count, values)
        except (GMMError, MemoryError, OSError) as error:
            default = UNSUPPORTED if isinstance(error, UnsupportedError) else "gmm_port:error"
            events.append(("error", _identifier(error, default), str(error)))
        except (TypeError, ValueError, AttributeError, IndexError) as error:
            events.append(
                ("error", UNSUPPORTED, f"The port cannot do this call of {name}: {error}.")
            )
        return ["events", events, *outputs] if events else ["result", *outputs]

    def _is_private_draw(self, name: str, stack: str) -> bool:
        """Return whether Octave may draw by itself. Refuse what would not be MATLAB's numbers."""
        callers = []
        for _, file, kind in self._frames(stack):
            if kind == "user":
                break
            callers.append(Path(file).stem)
        if callers and callers[0] in _PRIVATE_DRAWERS:
            return True
        if callers or name in OTHER_GENERATORS:
            raise UnsupportedError(
                f"{[name, *callers][-1]} draws random numbers, and the port does not have it. "
                "Octave's would not give MATLAB's numbers, here or in any later draw.",
                OTHER_STREAM,
            )
        return False


def _identifier(problem: object, default: str) -> str:
    return getattr(problem, "identifier", None) or default
