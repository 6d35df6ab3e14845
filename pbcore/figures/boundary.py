"""A classifier seen on a plane: its shading, its boundary and the data."""

import base64
import struct
import zlib
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbcore.arguments import Array
from pbcore.dataset import Dataset
from pbcore.figures import parts
from pbcore.figures.parts import INK, Axis, Figure, Trace

_PALETTE = (
    "#8764C4",
    "#D99A00",
    "#009E73",
    "#D55E00",
    "#2E86D6",
    "#CC79A7",
    "#85888F",
    "#2A9DB5",
    "#8F8F2B",
    "#A8785A",
)
_RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in _PALETTE], dtype=np.uint8)
_NODES, _PIXELS = 36, 28
_MOST_TRAIN, _MOST_TEST = 500, 150


class Plane:
    """The data's own plane if it has two features, else that of its two principal axes."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        rows = data.x_train[:1000].astype(np.float64)
        features = rows.shape[1]
        self._centre = np.zeros(features) if features <= 2 else rows.mean(axis=0)
        if features <= 2:
            self._basis = np.eye(2, features)
            titles = (*data.features, "(no second feature)")[:2]
            self.title = "Decision boundary"
        else:
            self._basis = np.linalg.svd(rows - self._centre, full_matrices=False)[2][:2]
            titles = ("First principal axis", "Second principal axis")
            self.title = f"A 2-D view of {features:,} features: points projected, net sliced"
        if len(data.classes) > len(_PALETTE):
            self.title += f" (colours repeat after {len(_PALETTE)} classes)"
        low, high = np.quantile(self._project(rows), [0.002, 0.998], axis=0)
        room = np.where(high > low, 0.12 * (high - low), 1)
        self.x, self.y = (Axis(titles[i][:40], low[i] - room[i], high[i] + room[i]) for i in (0, 1))

    def _project(self, rows: NDArray[Any]) -> Array:
        projected: Array = (rows - self._centre) @ self._basis.T
        return projected

    def _lift(self, shares: Array) -> NDArray[np.float32]:
        """Inputs for a square grid, row by row from the bottom left."""
        xs, ys = (axis.low + shares * (axis.high - axis.low) for axis in (self.x, self.y))
        flat = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        return np.asarray(self._centre + flat @ self._basis, dtype=np.float32)

    @cached_property
    def nodes(self) -> NDArray[np.float32]:
        """The inputs whose scores `boundaries` takes."""
        return self._lift(np.linspace(0, 1, _NODES))

    @cached_property
    def pixels(self) -> NDArray[np.float32]:
        """The inputs whose probabilities `shading` takes."""
        return self._lift((np.arange(_PIXELS) + 0.5) / _PIXELS)

    def path(self, segments: Array) -> dict[str, Array]:
        """The x and y of a line that draws `boundaries`' segments, with gaps between them."""
        gapped = np.pad(segments, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
        axes = zip("xy", (self.x, self.y), gapped.T, strict=True)
        return {name: axis.low + share * (axis.high - axis.low) for name, axis, share in axes}

    def _scatter(self, prior_rows: NDArray[np.bool_]) -> list[Trace]:
        data = self._data
        x, y, prior = (
            data.x_train[:_MOST_TRAIN],
            data.y_train[:_MOST_TRAIN],
            prior_rows[:_MOST_TRAIN],
        )
        groups = [("test", "circle-open", 5, data.x_test[:_MOST_TEST], data.y_test[:_MOST_TEST])]
        if prior.any():
            groups.append(("made the prior", "x", 7, x[prior], y[prior]))
        groups.append(("certify" if prior.any() else "train", "circle", 7, x[~prior], y[~prior]))
        traces: list[Trace] = []
        for i, (role, symbol, size, rows, labels) in enumerate(groups):
            key = parts.points(f"role{i}", np.nan, np.nan, name=role, symbol=symbol, legend=True)
            traces.append(key)
            for label in np.unique(labels):
                known = label >= 0
                traces.append(
                    parts.points(
                        f"points{i}_{label + 1}",
                        *self._project(rows[labels == label]).T,
                        name=f"{data.classes[label][:24] if known else 'other class'}: {role}",
                        colour=_PALETTE[label % len(_PALETTE)] if known else INK,
                        symbol=symbol,
                        size=size,
                    )
                )
        for i, (name, colour) in enumerate(zip(data.classes, _PALETTE, strict=False)):
            style: dict[str, Any] = {"colour": colour, "symbol": "square", "legend": True}
            traces.append(
                parts.points(f"class{i}", np.nan, np.nan, name=f"class {name[:24]}", **style)
            )
        return traces

    def figure(self, prior_rows: NDArray[np.bool_]) -> Figure:
        """The data, with empty places for the shading and the two kinds of boundary."""
        traces = [
            parts.line("sampled", [], [], name="Drawn nets", colour=INK, width=1, opacity=0.45),
            parts.line("mean", [], [], name="Mean net", colour=INK, width=2.5),
            *self._scatter(prior_rows),
        ]
        drawn = parts.figure(self.title, self.x, self.y, traces)
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}
        drawn["layout"]["images"] = [place | {"sizing": "stretch", "layer": "below"}]
        return drawn


def boundaries(scores: NDArray[np.float32]) -> Array:
    """Where the top class changes, for scores of shape (nets, nodes, classes).

    Returns segments of shape (count, 2 ends, x and y) in the unit square, by marching squares.
    """
    scores = scores.reshape(len(scores), _NODES, _NODES, -1)
    top = scores.argmax(axis=-1)
    corner = top[:, :-1, :-1]
    mixed = (corner != top[:, :-1, 1:]) | (corner != top[:, 1:, 1:]) | (corner != top[:, 1:, :-1])
    net, row, column = (each[:, None] for each in np.nonzero(mixed))
    # The four edges of each mixed cell run from corner a to corner b.
    ring = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    xs, ys = column + ring[:, 0], row + ring[:, 1]
    a, b = (net, ys[:, :-1], xs[:, :-1]), (net, ys[:, 1:], xs[:, 1:])
    crossed = top[a] != top[b]
    lead_a = scores[*a, top[a]] - scores[*a, top[b]]
    lead_b = scores[*b, top[b]] - scores[*b, top[a]]
    share = np.nan_to_num(lead_a / np.maximum(lead_a + lead_b, 1e-30), nan=0.5)
    crossings = np.stack([each[:, :-1] + share * np.diff(each) for each in (xs, ys)], axis=-1)
    # Each crossing is joined to the middle of its cell's crossings, which also serves the cells
    # where three classes meet.
    middle = (crossings * crossed[..., None]).sum(axis=1) / crossed.sum(axis=1)[:, None]
    cell, edge = np.nonzero(crossed)
    return np.asarray(np.stack([crossings[cell, edge], middle[cell]], axis=1) / (_NODES - 1))


def shading(probabilities: NDArray[np.float32]) -> str:
    """A PNG data address: the likeliest class's colour, stronger the likelier it is."""
    chance = 1 / probabilities.shape[1]
    certainty = (np.nan_to_num(probabilities.max(axis=1)) - chance) / (1 - chance)
    alpha = (95 * certainty.clip(0, 1)).astype(np.uint8)
    rgba = np.column_stack([_RGB[probabilities.argmax(axis=1) % len(_RGB)], alpha])
    # PNG rows run from the top, and each begins with a filter byte.
    rows = np.zeros((_PIXELS, 1 + 4 * _PIXELS), dtype=np.uint8)
    rows[:, 1:] = rgba.reshape(_PIXELS, -1)[::-1]
    header = struct.pack(">IIBBBBB", _PIXELS, _PIXELS, 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND")
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks
    )
    return "data:image/png;base64," + base64.b64encode(png).decode()
