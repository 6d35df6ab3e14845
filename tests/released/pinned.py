"""What release 1.0.0 (commit e285854) gave. The files here were written by it: never edit them."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent


def pinned(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
