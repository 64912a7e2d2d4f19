import numpy as np
import pytest
import typer

from gmm_matlab_port.cli import app
from gmm_matlab_port.cli.option_names import for_command_line
from tests.helpers import faithful


@pytest.mark.parametrize(
    ("command", "message", "expected"),
    [
        ("fit", "use Outliers='keep'.", "use --outliers keep."),
        ("impute", "use Outliers='keep'.", "use 'gmm-port fit --outliers keep'."),
        ("validate", "use HeldOut=True.", "use --held-out."),
        ("anomalies", "a ContaminationFraction of 0.1", "a --fraction of 0.1"),
        ("augment", "raise MaxRatio to go on", "raise --max-ratio to go on"),
        ("fit", "CovarianceModel, or CovarianceType", "--model, or --covariance"),
        ("fit", "Criterion must be BIC", "--criterion must be BIC"),
        ("fit", "which Summaries='keep' (--keep-summaries) keeps", "which --keep-summaries keeps"),
        ("augment", "a class's column 'MaxRatio' in MaxRatio.csv", None),
        ("fit", "Columns used: Seed and Weights. BodyMass=3", None),
    ],
)
def test_options_are_respelled_and_nothing_else(command, message, expected):
    commands = typer.main.get_command(app).commands
    assert for_command_line(message, commands, command) == (expected or message)


@pytest.mark.filterwarnings("always::gmm_matlab_port.GMMWarning")
def test_warnings_and_errors_name_the_commands_options(run):
    np.save("typo.npy", np.r_[faithful(), [[3.5, 7900]]])
    said = run("fit typo.npy -k 2 --model VVV").err
    assert "--outliers keep" in said and "Outliers=" not in said
    assert "--criterion cannot be" in run("fit typo.npy --criterion best", status=2).err
