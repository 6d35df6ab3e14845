"""A classifier seen on a plane: its shading, its boundary and the data."""

import base64
import io
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pbcore.datasets import Dataset
from pbcore.figures import parts
from pbcore.figures.parts import INK, Axis, Figure, Trace
from pbcore.validation import Array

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
_LINES: dict[str, dict[str, Any]] = {
    "sampled": {"name": "Drawn nets", "width": 1, "opacity": 0.45},
    "mean": {"name": "Mean net", "width": 2.5},
}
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

    def path(self, segments: Array) -> dict[str, Any]:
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

    def figure(
        self, prior_rows: NDArray[np.bool_], lines: Mapping[str, Array], image: str
    ) -> Figure:
        """The data over a `shading`, with the `boundaries` named "sampled" or "mean"."""
        traces = [
            parts.line(uid, **self.path(segments), colour=INK, **_LINES[uid])
            for uid, segments in lines.items()
        ] + self._scatter(prior_rows)
        drawn = parts.figure(self.title, self.x, self.y, traces)
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "sizex": 1, "sizey": 1}
        drawn["layout"]["images"] = [
            place | {"sizing": "stretch", "layer": "below", "source": image}
        ]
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
    # An image's rows run from the top, and the grid's from the bottom.
    png = io.BytesIO()
    Image.fromarray(rgba.reshape(_PIXELS, _PIXELS, 4)[::-1]).save(png, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
