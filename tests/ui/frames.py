"""Reading a drag's frames as the browser does."""

import json

import numpy as np

from pbcore.rounding import exact
from pbcore.ui import drag


def frame_of(frames, at):
    """What `framesOf` in payload.js does."""
    head, _, body = frames.partition(b"\n")

    def filled(node, key=""):
        if isinstance(node, list):
            return [filled(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "pieces" in node:
            return "".join(p if isinstance(p, str) else p[at] for p in node["pieces"])
        if "start" in node:
            array = np.ndarray(node["shape"], f"<{node['type']}", body, node["start"])
            array = np.where(array, 1, None) if array.dtype == bool else array
            return (array[at] if array.ndim > (2 if key == "z" else 1) else array).tolist()
        return {name: filled(item, name) for name, item in node.items()}

    return filled(json.loads(head))


def at_rest(view, values, slider, stop):
    """The view's content once the slider is let go at this stop, in the form of a frame."""
    content = view.content({**values, slider.name: slider.parse(exact(stop))})
    return frame_of(drag.pack(content), 0)
