"""The figures that a script would draw, from the record of its plotting calls."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ...adapt.stand_ins import DATA_PLOTS
from .marks import Plot
from .matlab_plots import PlotCall, plot_call, plot_of

_ALWAYS_ADD = ("line", "patch", "rectangle", "xline", "yline", "refline", "lsline")
_PLACED = ("subplot", "nexttile")
_SAVE = ("saveas", "savefig", "print", "exportgraphics")
_DATA_PROPERTIES = ("xdata", "ydata", "zdata", "cdata")


@dataclass(eq=False)
class _Axes:
    figure: "_Figure"
    position: tuple[float, ...]
    """From the top, and then from the left."""
    holds: bool = False
    calls: list[PlotCall] = field(default_factory=list)


@dataclass(eq=False)
class _Figure:
    axes: dict[Any, _Axes] = field(default_factory=dict)
    """By position."""
    current: _Axes | None = None
    shown: dict[tuple[PlotCall, ...], int] = field(default_factory=dict)
    """The calls in each pair of axes, when it was saved and at the end, and its number."""

    def axes_at(self, position: tuple[float, ...]) -> _Axes:
        self.current = self.axes.setdefault(position, _Axes(self, position))
        return self.current

    def keep_shown(self) -> None:
        in_order = [axes for _, axes in sorted(self.axes.items()) if axes.calls]
        self.shown |= {tuple(axes.calls): number for number, axes in enumerate(in_order, 1)}


class Figures:
    """Follows the calls that `port_plotted.m` kept. `saved` has the paths of the saved figures."""

    def __init__(self, record: Iterable[Any]) -> None:
        self.saved: list[Path] = []
        self._all: list[_Figure] = []
        self._open: dict[float, _Figure] = {}  # By number. The last is the current one.
        self._objects: dict[float, Any] = {}
        for handle, call in enumerate(record, 1):
            name, folder, *arguments = call.flat
            self._objects[-handle] = self._follow(name, Path(folder), arguments)

    def plots(self) -> list[Plot]:
        """Return each pair of axes with data in it, in order."""
        plots = []
        for number, figure in enumerate(self._all, 1):
            figure.keep_shown()
            for calls, axes in figure.shown.items():
                plots.append(plot_of(calls, f"axes {axes} of figure {number}"))
        return plots

    def _figure(self, wanted: Any = None) -> _Figure:
        """Make a figure the current one. It is given by itself or its number, or else is new."""
        numbers = {figure: number for number, figure in self._open.items()}
        unused = next(number for number in count(1) if number not in self._open)
        number = wanted.item() if isinstance(wanted, np.ndarray) else numbers.get(wanted, unused)
        figure = self._open.pop(number, _Figure())
        self._open[number] = figure
        if figure not in self._all:
            self._all.append(figure)
        return figure

    def _resolved(self, value: Any) -> Any:
        match value:
            case {"handle": numbers}:
                return self._objects.get(next(numbers.flat, 0))
        return value

    def _follow(self, name: str, folder: Path, arguments: list[Any]) -> Any:
        """Do what a call does, and return the object that it gives."""
        arguments = list(map(self._resolved, arguments))
        target = None
        if arguments and isinstance(arguments[0], _Axes | _Figure | PlotCall | None):
            target = arguments.pop(0)
        call = plot_call(name, arguments)
        target = call.options.get("parent", target)
        words = [word for word in arguments if isinstance(word, str)]
        current = next(reversed(self._open.values()), None)
        match name:
            case "figure":
                return self._figure(target or next(iter(call.arrays), None))
            case "close":
                closed = self._all if "all" in words else [target or current]
                self._open = {n: shown for n, shown in self._open.items() if shown not in closed}
                return None
            case "set" | "delete":
                self._change(target, call)
                return None
        figure = getattr(target, "figure", target)
        if not isinstance(figure, _Figure):
            figure = current or self._figure()
        if name in _SAVE:
            figure.keep_shown()
            self.saved += [folder / word for word in words if not word.startswith("-")][:1]
        elif name in ("clf", "tiledlayout"):
            figure.axes.clear()
            figure.current = None
        elif name != "gcf":
            return self._in_axes(figure, target, call, words)
        return figure

    def _in_axes(self, figure: _Figure, target: Any, call: PlotCall, words: list[str]) -> Any:
        numbers = [int(array.min()) for array in call.arrays] if call.name in _PLACED else []
        if isinstance(target, _Axes):
            axes = target
            if call.name in ("axes", "subplot"):
                self._figure(figure).current = axes
        elif call.name == "subplot" and numbers:
            rows, columns, place = numbers if numbers[1:] else map(int, str(numbers[0]))
            row, column = divmod(place - 1, columns)
            axes = figure.axes_at((row / rows, column / columns))
        elif call.name in ("axes", *_PLACED):
            axes = figure.axes_at((1, *(numbers or [len(figure.axes) + 1])[:1]))
        else:
            axes = figure.current or figure.axes_at((0, 0))
        match call.name:
            case "yyaxis":
                axes = figure.axes_at(axes.position[:2] + (1,) * ("right" in words))
            case "hold":
                axes.holds = "off" not in words if words else not axes.holds
            case "cla":
                axes.calls.clear()
            case name if name in DATA_PLOTS:
                if not (axes.holds or name in _ALWAYS_ADD):
                    axes.calls.clear()
                axes.calls.append(call)
                return call
        return axes

    def _change(self, target: Any, call: PlotCall) -> None:
        """Remove what a call drew, or give it other data."""
        for figure in self._all:
            for axes in figure.axes.values():
                if call.name == "delete" and target in axes.calls:
                    axes.calls.remove(target)
        if isinstance(target, _Axes) and "nextplot" in call.options:
            target.holds = call.options["nextplot"] == "add"
        if not isinstance(target, PlotCall):
            return
        for place, name in enumerate(_DATA_PROPERTIES):
            if name not in call.options:
                continue
            if place < 2 <= len(target.arrays) and target.name in ("plot", "scatter", "line"):
                target.given[place] = call.options[name]
            else:
                target.name = f"{target.name} with other {name}"
        target.options |= call.options
