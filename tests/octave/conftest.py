import textwrap
from pathlib import Path

import pytest

from gmm_matlab_port.files.mat.values import plain
from gmm_matlab_port.octave import Octave


@pytest.fixture(scope="session")
def shared_octave(needs_octave, tmp_path_factory):
    with Octave(tmp_path_factory.mktemp("octave")) as session:
        yield session


@pytest.fixture
def octave(shared_octave):
    """One session for all tests, in each test's own folder."""
    shared_octave.call("cd", str(Path.cwd()), nargout=0, seed=0)
    return shared_octave


@pytest.fixture
def run_m(octave):
    """Write script.m and any other files, run it, and return its variables."""

    def run(text, **others):
        for name, content in {"script": text, **others}.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(f"{name}.m").write_text(textwrap.dedent(content).lstrip("\n"), "utf-8")
        return plain(octave.run("script.m", seed=0))

    return run
