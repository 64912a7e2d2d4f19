import textwrap
from pathlib import Path

import pytest

from gmm_matlab_port.files.mat.values import plain
from gmm_matlab_port.octave import Octave
from gmm_matlab_port.octave.session.channel import OctaveEndedError


@pytest.fixture(scope="session")
def sessions(needs_octave, tmp_path_factory):
    """The sessions so far. Only the last one can be open."""
    started = [Octave(tmp_path_factory.mktemp("octave"))]
    yield started
    started[-1].close()


@pytest.fixture
def octave(sessions):
    """One session for all tests, in each test's own folder. If a test ends it, another starts."""
    try:
        sessions[-1].call("cd", str(Path.cwd()), nargout=0, seed=0)
    except OctaveEndedError:
        sessions.append(Octave())
    return sessions[-1]


@pytest.fixture
def needs_statistics(octave):
    if not octave.call("exist", "linkage"):
        pytest.skip("needs Octave's statistics package")


@pytest.fixture
def run_m(octave):
    """Write script.m and any other files, run it, and return its variables."""

    def run(text, **others):
        for name, content in {"script": text, **others}.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(f"{name}.m").write_text(textwrap.dedent(content).lstrip("\n"), "utf-8")
        return plain(octave.run("script.m", seed=0))

    return run
