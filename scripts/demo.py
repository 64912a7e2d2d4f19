"""Run the reference demo. Needs only Python; any options go to ``gmm-port demo``."""

import subprocess
import sys

from environment import prepare

if __name__ == "__main__":
    sys.exit(subprocess.run([prepare(), "-m", "gmm_matlab_port", "demo", *sys.argv[1:]]).returncode)
