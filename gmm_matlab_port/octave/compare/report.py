"""`Report`: what a comparison of two scripts found."""

import re
import shlex
import textwrap
from dataclasses import dataclass, field
from typing import Any

from ...errors import counted, listed
from ..session.draws import Divergence
from .calls import FaultyCall
from .differences import Difference, Gap
from .notebook import line_name
from .printed import PRINTED

EVERYTHING = "everything"
_LEFT_OUT_BY = {"--ignore-figures": r"axes \d+ of figure \d+", "--ignore-printed": PRINTED}
_PLAIN_DATA = (
    "verdict",
    "agree",
    "only_in_reference",
    "only_in_python",
    "not_compared",
    "options",
    "unchecked",
    "steps",
    "damaged",
)


@dataclass
class Report:
    """The results of two scripts, side by side. Print it for the diagnosis.

    Attributes
    ----------
    verdict : {'agree', 'differ', 'not proved'}
    agree : list of str
        The variables, files and axes that agree, and 'printed text' if that does.
    differ : dict
        The first difference in each. Variables come first, in the order that Python computed them.
    lines : dict
        For each of those variables, the line of the Python script that last changed it.
    faulty_call : FaultyCall or None
        The first call of the user's own functions whose inputs agree, and whose outputs do not.
    steps : dict
        The reason for each step that does not count, such as the convention by which it differs.
    differing_steps : list of str
        The steps that differ otherwise, where no result does.
    damaged : list of str
        The user's files that changed while the scripts ran.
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
        The functions of Octave's packages that ran, and may not answer as MATLAB's do.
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
    faulty_call: FaultyCall | None = None
    steps: dict[str, str] = field(default_factory=dict)
    differing_steps: list[str] = field(default_factory=list)
    damaged: list[str] = field(default_factory=list)
    script: str = ""

    @property
    def verdict(self) -> str:
        """'agree' only if every result was checked. A difference outranks a lack of proof."""
        if self.differ or (self.parting and not self.parting.only_stops):
            return "differ"
        return "not proved" if self.not_proved or self.damaged or not self.agree else "agree"

    @property
    def damage(self) -> str:
        """What to say first, if any of the user's files has changed."""
        return (
            f"{listed(self.damaged)} CHANGED while the scripts ran. A large file is linked and not "
            "copied, and a compiled library or another program can write through the link."
        ) * bool(self.damaged)

    @property
    def options(self) -> list[str]:
        """The options that pair what is not proved, where the values suggest it, or ignore it."""
        places = {gap.where: gap.equal for gap in self.not_proved if gap.where != EVERYTHING}
        flags = {
            place: flag
            for place in places
            for flag, pattern in _LEFT_OUT_BY.items()
            if re.fullmatch(pattern, place)
        }
        pairs = ",".join(f"{place}={equal}" for place, equal in places.items() if equal)
        ignored = ",".join(place for place in places if not (places[place] or place in flags))
        words = ["--pair", pairs] * bool(pairs) + ["--ignore", ignored] * bool(ignored)
        return words + sorted(set(flags.values()))

    def as_dict(self) -> dict[str, Any]:
        """Return the report as plain data, for JSON."""
        parting = self.parting and {
            side: call and {"function": call.function, "place": call.place, "draws": call.size}
            for side, call in zip(("reference", "python"), self.parting[:2], strict=True)
        }
        differ = [
            {
                "variable": name,
                "line": self.lines.get(name, 0),
                "where": where,
                "difference": what,
                "cause": cause and cause.name,
                "advice": cause and cause.advice,
            }
            for name, (where, what, cause, _) in self.differ.items()
        ]
        call = self.faulty_call
        return {name: getattr(self, name) for name in _PLAIN_DATA} | {
            "faulty_call": call and call._asdict() | {"difference": str(call.difference)},
            "differ": differ,
            "not_proved": {gap.where: gap.why for gap in self.not_proved},
            "streams_part": parting,
        }

    def _placed(self, name: str) -> str:
        line = self.lines.get(name)
        return f"{line_name(self.script, line)}, " if line else ""

    def __str__(self) -> str:
        found = [(self._placed(name), difference) for name, difference in self.differ.items()]
        parts = [_wrapped(str(lead)) for lead in (self.damage, self.faulty_call) if lead]
        for line, first in found[:1]:
            parts.append(_wrapped(f"First difference, {'at' if line else 'in'} {line}{first}"))
        if self.parting and self.verdict == "differ":
            theirs, ours = (str(call or "no further draw") for call in self.parting[:2])
            parts.append(
                f"The random streams part here:\n  reference: {theirs}\n  Python:    {ours}\n"
                + self.parting.advice
            )
        sections = {
            "Later differences, which may follow from it:": [
                f"{line}{where}: {cause.name if cause else what}"
                for line, (where, what, cause, _) in found[1:]
            ],
            "Not proved:": list(map(str, self.not_proved)),
        }
        parts += [_wrapped("\n  ".join([title, *rows])) for title, rows in sections.items() if rows]
        if self.options and self.verdict != "differ":
            parts.append(
                "Pair each result that was renamed (--pair a=b), and ignore only what does not "
                f"matter to you:\n  {shlex.join(self.options)}"
            )
        gaps = {gap.where for gap in self.not_proved}
        lists = {
            "Agree": self.agree,
            "Steps that Python lacks": [
                name for name in self.only_in_reference if name not in gaps
            ],
            "Steps that do not count": [f"{name} ({why})" for name, why in self.steps.items()],
            "Only in Python": self.only_in_python,
            "Not compared": [f"{name} ({why})" for name, why in self.not_compared.items()],
            "Octave's own, and not checked against MATLAB": self.unchecked,
        }
        rows = [_wrapped(f"{title}: {', '.join(names)}") for title, names in lists.items() if names]
        compared = counted(len(self.agree) + len(self.differ), "item")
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
