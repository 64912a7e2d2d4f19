"""`run_script`: a whole .m script."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import GMMError, listed, warn
from ...files.guard import guarded
from ...files.mat.values import plain
from ...files.mat.variables import mat_path
from ...files.paths import PathLike
from .child import DEFAULT_SECONDS
from .session import Octave
from .workspaces import is_data, write_workspace


def existing(given: PathLike, *endings: str) -> Path:
    """Return the absolute path of a script, which must have one of these endings."""
    path = Path(given).expanduser()
    if path.suffix.lower() == ".mlx":
        raise GMMError(f"{path.name} is a live script. In MATLAB, save it as a .m file.")
    if path.suffix.lower() not in endings:
        raise GMMError(
            f"{path.name} must end in {listed(endings, 'or')}. The MATLAB side comes first."
        )
    if not path.is_file():
        raise GMMError(f"There is no file {path}.")
    return path.resolve()


def run_script(
    script: PathLike,
    output: PathLike | None = None,
    *,
    figures: PathLike | None = None,
    show: bool = False,
    timeout: float | None = DEFAULT_SECONDS,
    force: bool = False,
) -> dict[str, Any]:
    """Run an unchanged .m file under Octave, in its own folder and from seed 0, with your rights.

    Parameters
    ----------
    script : str or path
        A script, or a function without arguments.
    output : str or path, optional
        A .mat file for its variables. It cannot be a file that the script loads.
    figures : str or path, optional
        A folder for its figures, as figure1.png and so on.
    show : bool, default False
        Show the figures if there is a screen, and wait until they are closed.
    timeout : float or None, default 300
        The time limit, in seconds.
    force : bool, default False
        Replace `output` even if it is not the output of a command, and so may hold your own data.

    Returns
    -------
    dict
        Its variables at the end, as `load` gives them.

    See Also
    --------
    compare_scripts, Octave

    Examples
    --------
    >>> run_script("analysis.m")["gm"].NumComponents  # doctest: +SKIP
    3
    """
    path = existing(script, ".m")
    target = None if output is None else mat_path(output)
    folder = None if figures is None else Path(figures).expanduser().resolve()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    with (
        Octave(path.parent, timeout) as octave,
        guarded([target], octave.loaded, force) as [draft],
    ):
        draws = (show or folder) and octave.call("port_open_figures", not folder)
        if folder and not draws:
            raise GMMError(
                "Octave needs gnuplot and its fonts to draw into files. Install them, on Debian "
                "with: apt-get install gnuplot-nox fonts-freefont-otf. Or ask for no figures."
            )
        try:
            variables = octave.run(path)
        finally:
            if names := listed(octave.unchecked, most=100):
                warn(f"From Octave's packages, and not checked against MATLAB: {names}.")
        if target and (left_out := write_workspace(draft, variables, by_command=True)):
            warn(f"{target.name} lacks {listed(left_out)}: only data and models are saved.")
        if folder:
            _write_figures(octave, folder)
        elif draws:
            octave.timeout = None  # Looking at figures may take any time.
            with suppress(KeyboardInterrupt):
                octave.call("port_close_figures", "", nargout=0)
    return {name: plain(value) for name, value in variables.items() if is_data(value)}


def _write_figures(octave: Octave, folder: Path) -> None:
    octave.call("port_close_figures", str(octave.private_folder), nargout=0)
    for image in octave.private_folder.glob("figure*.png"):
        with guarded([folder / image.name], []) as [draft]:
            draft.write_bytes(image.read_bytes())
