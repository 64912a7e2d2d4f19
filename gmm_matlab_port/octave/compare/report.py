"""`Report`: what a comparison of two scripts found."""

import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any, Self

from ...errors import GMMError, counted, listed
from ..session.draws import Parting
from .differences import Comparer, Difference, comparable, has_data
from .python_script import Variable


@dataclass
class Report:
    """The variables of two scripts, side by side. Print it for the diagnosis.

    Attributes
    ----------
    agree : list of str
    differ : dict
        The first difference in each variable, in the order in which Python computed them.
    lines : dict
        For each of those, the line of the Python script that last changed it.
    only_in_reference, only_in_python : list of str
    not_compared : dict
        The reason for each name that both sides have, but that was left out.
    parting : Parting or None
        The first calls at which the random streams part.
    """

    agree: list[str] = field(default_factory=list)
    differ: dict[str, Difference] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    only_in_reference: list[str] = field(default_factory=list)
    only_in_python: list[str] = field(default_factory=list)
    not_compared: dict[str, str] = field(default_factory=dict)
    parting: Parting | None = None

    @classmethod
    def of(
        cls,
        reference: Mapping[str, Any],
        python: Mapping[str, Variable],
        comparer: Comparer,
        ignore: Collection[str] = (),
    ) -> Self:
        """Pair the variables by name, and compare them."""
        report, theirs = cls(), {name: comparable(value) for name, value in reference.items()}
        report.only_in_reference = [
            name for name, v in theirs.items() if name not in python and has_data(v)
        ]
        unequal = []
        for name, (ours, _, exemption) in python.items():
            if name not in theirs:
                report.only_in_python += [name] if has_data(ours) else []
            elif any(fnmatchcase(name, pattern) for pattern in ignore):
                report.not_compared[name] = "ignored"
            elif not has_data(theirs[name]):
                report.not_compared[name] = "not data"
            elif exemption:
                report.not_compared[name] = exemption
            elif comparer.agree(theirs[name], ours):
                report.agree.append(name)
                comparer.remember(name, theirs[name])
            else:
                unequal.append(name)
        for name in unequal:
            if difference := comparer.first_difference(name, theirs[name], python[name].value):
                report.differ[name], report.lines[name] = difference, python[name].line
        if not (report.agree or report.differ):
            raise GMMError(
                "The two have no variable in common that can be compared. The reference has "
                f"{listed(theirs) or 'none'}; Python has {listed(python) or 'none'}. Give the "
                "results the same names, at the top level of the script or in its main()."
            )
        return report

    def as_dict(self) -> dict[str, Any]:
        """Return the report as plain data, for JSON."""
        parting = self.parting and {
            side: call and {"function": call.function, "place": call.place, "draws": call.size}
            for side, call in self.parting._asdict().items()
        }
        differ = [
            {
                "variable": name,
                "line": self.lines[name],
                "where": where,
                "difference": what,
                "cause": cause and cause.name,
                "advice": cause and cause.advice,
            }
            for name, (where, what, cause) in self.differ.items()
        ]
        names = ("agree", "only_in_reference", "only_in_python", "not_compared")
        return {"differ": differ, "streams_part": parting} | {n: getattr(self, n) for n in names}

    def __str__(self) -> str:
        found = [
            (f"line {self.lines[name] or '?'}", difference)
            for name, difference in self.differ.items()
        ]
        parts = [_wrapped(f"First difference, at {line}, {first}") for line, first in found[:1]]
        if self.parting:
            theirs, ours = (str(call or "no further draw") for call in self.parting)
            parts.append(
                f"The random streams part here:\n  reference: {theirs}\n  Python:    {ours}\n"
                + self.parting.advice
            )
        later = [
            f"  {line}, {where}: {cause.name if cause else what}"
            for line, (where, what, cause) in found[1:]
        ]
        if later:
            parts.append(
                _wrapped("\n".join(["Later differences, which may follow from it:", *later]))
            )
        lists = {
            "Agree": self.agree,
            "Only in the reference": self.only_in_reference,
            "Only in Python": self.only_in_python,
            "Not compared": [f"{name} ({why})" for name, why in self.not_compared.items()],
        }
        rows = [_wrapped(f"{title}: {', '.join(names)}") for title, names in lists.items() if names]
        compared = counted(len(self.agree) + len(self.differ), "variable")
        verdict = f"differ in {len(self.differ)} of" if self.differ else "agree in"
        return "\n\n".join(
            [*parts, "\n".join([*rows, f"The two {verdict} the {compared} compared."])]
        )


def _wrapped(text: str) -> str:
    lines = text.splitlines()
    return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
