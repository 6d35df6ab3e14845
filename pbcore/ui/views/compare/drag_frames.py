"""Every frame of one slider's drag on Compare, so that the drag itself needs no server."""

from typing import Any

import numpy as np

from pbcore.ui.content import as_json, encoded
from pbcore.ui.settings.common import INPUTS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.compare.content import moving_content


def frames(values: Values, slider: str) -> bytes:
    """The page's content at each stop of `slider`, with the other settings held.

    That is one line of JSON, then float32 tables with a row for each stop. In the JSON, an array
    that moves is {"start", "width"} within those tables, and a text that changes is {"pieces"}.
    `frameOf` in payload.js picks one frame out.
    """
    if slider not in INPUTS:
        raise ValueError(f"slider must be one of {', '.join(INPUTS)}, got {slider!r}.")
    stops = np.array(INPUTS[slider].stops, dtype=float)
    tables: list[bytes] = []
    places: dict[int, dict[str, int]] = {}

    def placed(value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.ndim != 2:
            return as_json(value)
        # Panels share their curves, so each array is sent once.
        if id(value) not in places:
            places[id(value)] = {"start": sum(map(len, tables)) // 4, "width": value.shape[1]}
            rows = np.minimum(value, 1e38, out=np.empty((len(stops), value.shape[1]), "<f4"))
            tables.append(rows.tobytes())
        return places[id(value)]

    head = encoded(moving_content({**values, slider: stops[:, None]}), placed)
    return b"".join([head, b"\n", *tables])
