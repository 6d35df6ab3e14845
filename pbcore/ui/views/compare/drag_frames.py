"""Every frame of one slider's drag on Compare, so that the drag itself needs no server."""

from typing import Any

import numpy as np

from pbcore.ui.content import encoded
from pbcore.ui.settings.common import INPUTS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.compare import content
from pbcore.ui.views.compare.texts import texts
from pbcore.validation import Array


def _packed(rows: Array) -> bytes:
    """16-bit logarithms, good to a fifth of a pixel. `unpack` in drag.js is the inverse."""
    steps = (np.log2(np.clip(rows, 2.0**-64, 2.0**63).astype(np.float32)) + 64) * 512 + 0.5
    return bytes(steps.astype("<u2"))


def frames(values: Values, slider: str) -> bytes:
    """Texts and moving curves for each stop of `slider`, with the other settings held.

    That is one line of JSON, then the tables of coordinates whose sizes it lists.
    """
    if slider not in INPUTS:
        raise ValueError(f"slider must be one of {', '.join(INPUTS)}, got {slider!r}.")
    stops = np.array(INPUTS[slider].stops, dtype=float)
    moving = {**values, slider: stops[:, None]}
    tables: dict[int, bytes] = {}
    moves: list[dict[str, Any]] = []
    figures = content.figures(moving)
    for name, figure in figures.items():
        for trace in figure["data"]:
            for axis in "xy":
                if np.ndim(rows := trace[axis]) == 2:
                    # Panels share their curves, so each array is sent once.
                    if id(rows) not in tables:
                        tables[id(rows)] = _packed(rows)
                    table = list(tables).index(id(rows))
                    moves.append(
                        {"figure": name, "uid": trace["uid"], "axis": axis, "table": table}
                    )
    words = texts(content.bounds_of(values), moving)._asdict()
    sizes = [len(table) for table in tables.values()]
    head = encoded(words | {"stops": len(stops), "sizes": sizes, "moves": moves})
    return b"".join([head, b"\n", *tables.values()])
