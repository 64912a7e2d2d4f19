"""For commands that take either a model or data to learn one from."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import GMMError, counted
from ..files.mat.contents import models_in, read_model
from ..files.paths import kind_of
from ..tasks.fitgmauto import fitgmauto
from ..toolbox.gmdistribution import gmdistribution
from .console import note
from .sources import Reader, Selection

Source = Annotated[Path, typer.Argument(help="A model file, or a data file to learn from.")]
OtherData = Annotated[
    Path | None, typer.Argument(help="The rows to treat. Default: the first file.")
]


def is_one_table(reader: Reader, source: Path, data: Path | None) -> bool:
    """Return whether the rows to treat are also those to learn from."""
    is_same = data is None or (data.exists() and source.exists() and data.samefile(source))
    return is_same and not _is_model(reader, source, data)


def _is_model(reader: Reader, source: Path, data: Path | None) -> bool:
    names_a_table = data is None and reader.options.Variable
    return kind_of(source) == "mat" and not names_a_table and bool(models_in(source))


def model_and_rows(
    reader: Reader, source: Path, data: Path | None, variable: str | None
) -> tuple[gmdistribution, Selection, Selection | None]:
    """Return the model, the rows to treat, and those that it was learnt from if they are others."""
    if _is_model(reader, source, data):
        if data is None:
            raise GMMError(f"{source.name} is a model. Name the data file after it.")
        gm = read_model(source, variable)
        return gm, reader.read_for(gm, data), None
    training = reader.read(source)
    with training.advising_transpose():
        gm = fitgmauto(training.named_values)
    note(f"Learnt {counted(gm.NumComponents, 'component')} ({gm.mixture.model}).")
    if data is None or is_one_table(reader, source, data):
        return gm, training, None
    return gm, reader.read_for(gm, data), training
