from typing import NamedTuple

import pytest

from gmm_matlab_port.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """Run gmm-port in this process, and require the status that is expected."""

    def run_command(line, *more, status=0):
        with pytest.raises(SystemExit) as caught:
            main([*line.split(), *map(str, more)])
        outcome = Outcome(caught.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome
        return outcome

    return run_command
