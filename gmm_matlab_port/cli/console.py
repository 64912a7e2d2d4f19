"""Notes for the user, and the options that several commands share."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Annotated

import typer

from ..errors import Option, spelled
from ..toolbox.random.rng import seed_from

Raw = Annotated[
    bool, typer.Option("--raw", help="The model's own draws: not rounded, and not kept in range.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the model's properties as JSON.")]
FreshSeed = Annotated[int | None, typer.Option(help="As in rng(seed). Default: a fresh one.")]
SPELLING: ContextVar[Callable[[Option], str]] = ContextVar("SPELLING", default=str)
"""How the command that is running spells an option."""


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    print(spelled(text, SPELLING.get()), file=sys.stderr, flush=True)


def announced_seed(seed: int | None) -> int:
    """Return the seed, or take a fresh one and say which."""
    if seed is None:
        seed = seed_from("shuffle")
        note(f"Seed: {seed}. Repeat this run with --seed {seed}.")
    return seed
