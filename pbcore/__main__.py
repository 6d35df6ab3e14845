"""`python -m pbcore`, the same as the `pbcore` command."""

import sys

from pbcore.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
