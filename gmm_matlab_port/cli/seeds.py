"""The seed of a command that draws."""

from typing import Annotated

import typer

from ..toolbox.random.rng import seed_from
from .console import note

FreshSeed = Annotated[int | None, typer.Option(help="As in rng(seed). Default: a fresh one.")]


def announced_seed(seed: int | None) -> int:
    """Return the seed, or take a fresh one and say which."""
    if seed is None:
        seed = seed_from("shuffle")
        note(f"Seed: {seed}. Repeat this run with --seed {seed}.")
    return seed
