"""`python -m ethocode` is the `ethocode` command."""

import sys

from ethocode.cli import main

if __name__ == "__main__":
    sys.exit(main())
