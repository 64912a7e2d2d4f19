"""Run MATLAB code under Octave with MATLAB's digits, and compare it with its translation."""

from .bridge import OctaveError
from .child import TimeLimitError
from .differences import assert_same
from .report import Report
from .scripts import compare_scripts, run_script
from .session import Octave

__all__ = [
    "Octave",
    "OctaveError",
    "Report",
    "TimeLimitError",
    "assert_same",
    "compare_scripts",
    "run_script",
]
