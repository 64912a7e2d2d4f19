"""Run MATLAB code under Octave with MATLAB's digits, and compare it with its translation."""

from .compare.differences import assert_same
from .compare.report import Report
from .compare.scripts import compare_scripts, run_script
from .session.bridge import OctaveError
from .session.child import TimeLimitError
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
