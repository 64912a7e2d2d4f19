"""`Report`: what a comparison of two scripts found."""

import shlex
import textwrap
from dataclasses import dataclass, field
from typing import Any

from ...errors import counted
from ..session.draws import Divergence
from .differences import Difference, Gap

PRINTED, EVERYTHING = "printed numbers", "everything"


@dataclass
class Report:
    """The variables of two scripts, side by side. Print it for the diagnosis.

    Attributes
    ----------
    verdict : {'agree', 'differ', 'not proved'}
    agree : list of str
        The variables and files that agree, and 'printed numbers' if those do.
    differ : dict
        The first difference in each variable, in the order in which Python computed them.
    lines : dict
        For each of those, the line of the Python script that last changed it.
    not_proved : list of Gap
        Each result of the reference that was not checked: `where` it is, and `why`.
    options : list of str
        What to add to the command to pair those, or to leave them out.
    only_in_reference, only_in_python : list of str
    not_compared : dict
        The reason for each variable or part that was left out.
    parting : Divergence or None
        The first calls at which the random streams part.
    unchecked : list of str
        The functions of Octave's statistics package that ran, and may not answer as MATLAB's do.
    """

    agree: list[str] = field(default_factory=list)
    differ: dict[str, Difference] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    not_proved: list[Gap] = field(default_factory=list)
    only_in_reference: list[str] = field(default_factory=list)
    only_in_python: list[str] = field(default_factory=list)
    not_compared: dict[str, str] = field(default_factory=dict)
    parting: Divergence | None = None
    unchecked: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        """'agree' only if every result was checked. A difference outranks a lack of proof."""
        if self.differ or (self.parting and not self.parting.only_stops):
            return "differ"
        return "not proved" if self.not_proved or not self.agree else "agree"

    @property
    def options(self) -> list[str]:
        """The options that pair what is not proved, where the values suggest it, or ignore it."""
        named = [gap for gap in self.not_proved if gap.where not in (PRINTED, EVERYTHING)]
        pairs = ",".join(f"{gap.where}={gap.equal}" for gap in named if gap.equal)
        ignored = ",".join(gap.where for gap in named if not gap.equal)
        words = ["--pair", pairs] * bool(pairs) + ["--ignore", ignored] * bool(ignored)
        return words + ["--ignore-printed" for gap in self.not_proved if gap.where == PRINTED]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as plain data, for JSON."""
        parting = self.parting and {
            side: call and {"function": call.function, "place": call.place, "draws": call.size}
            for side, call in zip(("reference", "python"), self.parting[:2], strict=True)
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
        names = ("verdict", "agree", "only_in_reference", "only_in_python", "not_compared")
        return {name: getattr(self, name) for name in (*names, "options", "unchecked")} | {
            "differ": differ,
            "not_proved": {gap.where: gap.why for gap in self.not_proved},
            "streams_part": parting,
        }

    def __str__(self) -> str:
        found = [
            (f"line {self.lines[name]}" if self.lines[name] else "the end", difference)
            for name, difference in self.differ.items()
        ]
        parts = [_wrapped(f"First difference, at {line}, {first}") for line, first in found[:1]]
        if self.parting and self.verdict == "differ":
            theirs, ours = (str(call or "no further draw") for call in self.parting[:2])
            parts.append(
                f"The random streams part here:\n  reference: {theirs}\n  Python:    {ours}\n"
                + self.parting.advice
            )
        sections = {
            "Later differences, which may follow from it:": [
                f"{line}, {where}: {cause.name if cause else what}"
                for line, (where, what, cause) in found[1:]
            ],
            "Not proved:": list(map(str, self.not_proved)),
        }
        parts += [_wrapped("\n  ".join([title, *rows])) for title, rows in sections.items() if rows]
        if self.options and self.verdict != "differ":
            parts.append(
                "Pair each result that was renamed (--pair a=b), and ignore only what does not "
                f"matter to you:\n  {shlex.join(self.options)}"
            )
        lists = {
            "Agree": self.agree,
            "Only in Python": self.only_in_python,
            "Not compared": [f"{name} ({why})" for name, why in self.not_compared.items()],
            "Octave's own, and not checked against MATLAB": self.unchecked,
        }
        rows = [_wrapped(f"{title}: {', '.join(names)}") for title, names in lists.items() if names]
        count = len(self.agree) + len(self.differ)
        compared = counted(count, "result" if PRINTED in self.agree else "variable")
        how = f"{len(self.differ)} of the {compared} compared" if found else "their random numbers"
        verdict = {
            "agree": f"The two agree in the {compared} compared.",
            "differ": f"The two differ in {how}.",
            "not proved": "It is not proved that the two agree.",
        }[self.verdict]
        return "\n\n".join([*parts, "\n".join([*rows, verdict])])


def _wrapped(text: str) -> str:
    lines = text.splitlines()
    return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
