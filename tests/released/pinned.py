"""What the releases gave. The files were written by those releases: never edit them.

Those in this folder are from 1.0.0 (commit e285854). Those in 1.1.0/ hold what that release
(commit db6d1c6) added, and those in 1.2.0/ are nets that it saved (commit 97db024).
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = (".", "1.1.0")


def pinned(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
