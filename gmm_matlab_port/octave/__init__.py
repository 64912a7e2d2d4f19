"""Run MATLAB code under Octave with MATLAB's digits, and compare it with its translation."""

from .compare.assert_same import assert_same
from .compare.compare_scripts import compare_scripts
from .compare.report import Report
from .session.bridge import OctaveError
from .session.child import TimeLimitError
from .session.run_script import run_script
from .session.session import Octave

__all__ = [
    "Octave",
    "OctaveError",
    "Report",
    "TimeLimitError",
    "assert_same",
    "compare_scripts",
    "run_script",
]
