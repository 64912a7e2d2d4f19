"""The command `gmm-port`. Results go to standard output, and all else to standard error."""

import io
import logging
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from .. import __version__
from ..errors import GMMError
from ..files.paths import missing_package
from . import commands
from .console import SPELLING, note
from .exits import BAD_INPUT, checked_output, unwinding_on_sigterm
from .option_names import as_flag

_EXAMPLES = """\b
Examples:
  gmm-port demo
  gmm-port example
  gmm-port fit faithful.csv -o model.mat --plot fit.png
  gmm-port generate model.mat -n 500 -o new.csv
  gmm-port validate model.mat faithful.csv
"""

app = typer.Typer(
    epilog=_EXAMPLES,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _name in (module.name for module in iter_modules(commands.__path__)):
    _command = getattr(import_module(f"{commands.__name__}.{_name}"), _name)
    app.command()(checked_output()(_command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gmm-port {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Gaussian mixtures for people leaving MATLAB."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    group: Any = typer.main.get_command(app)
    running = "".join((sys.argv[1:] if arguments is None else arguments)[:1])
    SPELLING.set(partial(as_flag, commands=group.commands, running=running))

    def relay(kind: str, problem: object) -> None:
        note(f"{kind}: {getattr(problem, 'template', problem)}")

    log = logging.getLogger("gmm_matlab_port")
    announcer = logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(announcer)
    try:
        with warnings.catch_warnings(), unwinding_on_sigterm():
            warnings.showwarning = lambda message, *_, **__: relay("Warning", message)
            group(arguments, prog_name="gmm-port")
    except (GMMError, OSError, MemoryError, ImportError) as error:
        problem = missing_package(error) if isinstance(error, ImportError) else error
        relay("Error", problem if str(problem) else "There is not enough memory for that.")
        sys.exit(BAD_INPUT)
    finally:
        log.removeHandler(announcer)
