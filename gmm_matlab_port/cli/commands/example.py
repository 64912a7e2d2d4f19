"""The command `example`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from ...errors import GMMError
from ...files.example_file import example_file
from ..targets import drafts


def example(path: Annotated[Path, typer.Argument()] = Path("faithful.csv")) -> None:
    """Write the example file: 272 eruptions of the Old Faithful geyser.

    \b
    Example:
      gmm-port example geyser.csv
    """
    if path.exists():
        raise GMMError(f"{path} exists already. Name another file: gmm-port example NAME.csv")
    with drafts([path], []) as [draft]:
        shutil.copyfile(example_file(), draft)
