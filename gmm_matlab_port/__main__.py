"""``python -m gmm_matlab_port`` is the command ``gmm-port``."""

from .cli import main

if __name__ == "__main__":
    main()
