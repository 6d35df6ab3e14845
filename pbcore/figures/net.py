"""The net as a picture: its inputs at the top, a row of hidden units, and the output below."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from pbcore.figures import parts
from pbcore.figures.boundary import PALETTE, Plane, png_address, short_names
from pbcore.figures.epochs import with_subtitle
from pbcore.figures.net_units import votes
from pbcore.figures.parts import GREY, Axis, Figure, Trace
from pbcore.tables.dataset import Dataset

if TYPE_CHECKING:
    from pbcore.training.builtin.gaussian_net import GaussianNet, Wiring

Numbers = NDArray[np.floating]
Connections = Iterator[tuple[Trace, Trace]]
_PIXELS, _ROWS, _MOST_INPUTS = 14, 100, 3
#: The colour of a unit's pattern, and of a positive weight into it.
_HIGH = "#4585A8"
_COLOURS = np.array([ImageColor.getrgb(colour) for colour in (_HIGH, *PALETTE)], np.uint8)
_SHADES = 16
#: A connection is a Bézier curve with upright ends. These are shares of its way across and down.
_T = (1 - np.cos(np.linspace(0, np.pi, 25, dtype=np.float32))) / 2
_ACROSS, _DOWN = _T**2 * (3 - 2 * _T), 1.5 * _T * (1 - _T) + _T**3


class Tile(NamedTuple):
    """A node, in a picture that is 1 by 1."""

    name: str
    middle: float
    width: float
    bottom: float
    top: float


_OUTPUT = Tile("output", 0.5, 0.25, 0.005, 0.225)


def _row(names: Sequence[str], total: int, pitch: float, *size: float) -> list[Tile]:
    """Tiles side by side, and one more for the rest of `total`."""
    names = [*names, f"+{total - len(names):,}"] if total > len(names) else names
    first = 0.5 - pitch * (len(names) - 1) / 2
    return [Tile(name, first + pitch * at, *size) for at, name in enumerate(names)]


def _with_rest(weights: Numbers, shown: Sequence[int]) -> Numbers:
    """Means and variances at the places `shown` of the last axis, then typical ones of the rest."""
    mean, variance = np.delete(weights, shown, -1)
    if not mean.size:
        return weights[..., shown]
    rest = np.stack([np.sqrt(np.square(mean).mean(-1)), variance.mean(-1)])
    return np.concatenate([weights[..., shown], rest[..., None]], -1)


def _reach(weights: Numbers) -> Numbers:
    return np.asarray(abs(weights[0]) + np.sqrt(weights[1]) + 1e-30)


@lru_cache(maxsize=256)
def _curve(start: Tile, end: Tile) -> tuple[Numbers, Numbers]:
    x = start.middle + (end.middle - start.middle) * _ACROSS
    return x, start.bottom + (end.top - start.bottom) * _DOWN


def _connection(
    uid: str, start: Tile, end: Tile, weight: Sequence[float], width: float, colour: str | None
) -> tuple[Trace, Trace]:
    """A pale band of this `width` for |mean| + σ, and a line inside it for |mean|.

    Without a `colour` it stands for many weights, and is dotted.
    """
    mean, std = weight[0], weight[1] ** 0.5
    inner, outer = round(width * abs(mean) / (abs(mean) + std + 1e-30), 1), round(width, 1)
    draw = partial(parts.line, name=f"{start.name} to {end.name}", legend=False)
    band = draw(f"{uid}_spread", *_curve(start, end), width=outer, opacity=0.28)
    dash = "solid" if colour else "2px,3px"
    line = draw(uid, *_curve(start, end), width=inner, colour=colour or GREY, dash=dash)
    true = {"x": [float(f"{mean:.3g}")], "y": [float(f"{std:.3g}")]}
    return parts.with_meta(band, restyled=True), parts.with_meta(line, restyled=True, true=true)


@lru_cache(maxsize=64)
def _image(tile: Tile, shades: bytes, colours: bytes = bytes(_PIXELS**2)) -> dict[str, Any]:
    """A tile's shading on the plane's grid. Most stay the same from one frame to the next."""
    rgb = _COLOURS[np.frombuffer(colours, np.uint8)]
    pixels = np.column_stack([rgb, np.frombuffer(shades, np.uint8) * (208 // _SHADES)])
    source = png_address(pixels.reshape(_PIXELS, _PIXELS, 4))
    corner = {"x": round(tile.middle - tile.width / 2, 4), "y": tile.top}
    size = {"sizex": tile.width, "sizey": round(tile.top - tile.bottom, 4), "sizing": "stretch"}
    return {"xref": "paper", "yref": "paper", "layer": "below", "source": source} | corner | size


def _shades(strengths: Numbers) -> NDArray[np.uint8]:
    return np.asarray(np.rint(_SHADES * strengths), np.uint8)


@lru_cache(maxsize=16)
def _marks(shaded: tuple[Tile, ...], rests: tuple[Tile, ...], named: int) -> list[Trace]:
    """The tiles' frames, the names of the first `named`, the counts of the rest, and the key."""
    sides, is_top = np.array([-0.5, 0.5, 0.5, -0.5, -0.5, np.nan]), [0, 0, 1, 1, 0, 0]
    x = np.concatenate([tile.middle + tile.width * sides for tile in (*shaded, _OUTPUT)])
    y = np.concatenate([np.where(is_top, tile.top, tile.bottom) for tile in (*shaded, _OUTPUT)])
    marks = [parts.line("tiles", x, y, name="Tiles", width=1, opacity=0.6, legend=False)]
    words = [(tile.name, tile.middle, 0.955) for tile in shaded[:named]]
    words += [(tile.name, tile.middle, (tile.bottom + tile.top) / 2) for tile in rests]
    for at, (name, across, up) in enumerate([*words, ("output", 0.71, 0.115)]):
        point = parts.points(f"name{at}", across, up, name=name)
        marks.append(point | {"mode": "text", "text": [name]})
    keys: dict[str, Any] = {
        "positive mean": {"width": 3, "colour": _HIGH},
        "negative mean": {"width": 3},
        "spread σ": {"width": 10, "opacity": 0.28},
    }
    for at, (name, style) in enumerate(keys.items()):
        marks.append(parts.line(f"key{at}", [np.nan], [np.nan], name=name, **style))
    return [parts.with_meta(mark, still=True) for mark in marks]


class NetPicture:
    """Draws the nets of the run that begins with `start`, all with the same inputs."""

    def __init__(
        self, data: Dataset, plane: Plane, start: "GaussianNet", units: Sequence[int]
    ) -> None:
        """Of many inputs, those are drawn that weigh most in these `units`."""
        rows, features = data.x_train[:_ROWS], len(data.features)
        grid = plane.pixels.reshape(_PIXELS, 2, _PIXELS, 2, -1).mean((1, 3))
        self._rows = np.concatenate([grid.reshape(_PIXELS**2, -1), rows])
        self._classes, wiring = short_names(data.classes), start.wiring(rows)
        self._first_weights = wiring.hidden[0]
        pull = rows.std(0) * np.linalg.norm(wiring.hidden[0, units], axis=0)
        count = features if features <= _MOST_INPUTS else _MOST_INPUTS - 1
        self._inputs = sorted(np.argsort(-pull)[:count].tolist())
        names = [data.features[at] for at in self._inputs]
        names = [name if len(name) <= 15 else f"{name[:9]}…{name[-5:]}" for name in names]
        self._input_tiles = _row(names, features, 0.33, 0.064, 0.8, 0.905)
        spreads = np.sqrt(votes(wiring)[1][1]) * np.ptp(wiring.activations, axis=0)
        # Room for means as large as the first spreads, so that lines thicken as they are learned.
        self._least_reach = 2 * float(spreads.max())

    def figure(self, net: "GaussianNet", units: Sequence[int]) -> Figure:
        wiring, named = net.wiring(self._rows), len(self._inputs)
        width = wiring.hidden.shape[1]
        tiles = _row([f"unit {at + 1}" for at in units], width, 0.112, 0.098, 0.465, 0.625)
        pairs = [*self._into(wiring, units, tiles), *self._out_of(wiring, units, tiles)]
        bands, lines = zip(*pairs, strict=True)
        shaded = (*self._input_tiles[:named], *tiles[: len(units)])
        marks = _marks(shaded, (*self._input_tiles[named:], *tiles[len(units) :]), named)
        traces, side = [*bands, *lines, *marks], Axis("", 0, 1)
        drawn = parts.figure("The net", side, side, traces, bare=True, columns=["Mean weight", "σ"])
        for axis in ("xaxis", "yaxis"):
            drawn["layout"][axis] |= {"tickvals": [], "zeroline": False}
        drawn["layout"]["images"] = self._images(wiring, units, shaded)
        first = self._first_weights
        moved = np.linalg.norm(wiring.hidden[0] - first) / np.linalg.norm(first)
        subtitle = "hidden weights moved " + (f"{moved:.0%}" if moved < 1 else "far")
        if len(units) < width:
            subtitle = f"{len(units)} of {width:,} units; {subtitle}"
        return with_subtitle(drawn, subtitle)

    def _into(self, wiring: "Wiring", units: Sequence[int], tiles: Sequence[Tile]) -> Connections:
        weights = _with_rest(_with_rest(wiring.hidden, self._inputs).swapaxes(1, 2), units)
        reach = _reach(weights)
        widths = 3.5 * np.minimum(reach / reach[:, : len(units)].max(), 1)
        for i, j in np.ndindex(widths.shape):
            weight, is_one = weights[:, i, j].tolist(), i < len(self._inputs) and j < len(units)
            colour = (_HIGH if weight[0] > 0 else GREY) if is_one else None
            ends = self._input_tiles[i], tiles[j]
            yield _connection(f"in{i}_{j}", *ends, weight, float(widths[i, j]), colour)

    def _out_of(self, wiring: "Wiring", units: Sequence[int], tiles: Sequence[Tile]) -> Connections:
        favoured, leads = votes(wiring)
        # A tile is shaded over its unit's own range, so the unit's line is scaled by that range.
        ranges = np.ptp(wiring.activations[_PIXELS**2 :], axis=0)
        reach = _reach(_with_rest(leads * [ranges, ranges**2], units))
        widths = (18 * reach / max(reach.max(), self._least_reach)).tolist()
        for j, weight in enumerate(_with_rest(leads, units).T.tolist()):
            end, colour = _OUTPUT._replace(middle=0.5 + 0.25 * (tiles[j].middle - 0.5)), None
            if j < len(units):
                label = favoured[units[j]]
                end = end._replace(name=f"class {self._classes[label]}")
                colour = PALETTE[label % len(PALETTE)]
            yield _connection(f"out{j}", tiles[j], end, weight, widths[j], colour)

    def _images(self, wiring: "Wiring", units: Sequence[int], tiles: Sequence[Tile]) -> list[Trace]:
        """The inputs and units, each over its own range, and then the mean net's answers."""
        grid = slice(_PIXELS**2)
        values = np.hstack([self._rows[grid, self._inputs], wiring.activations[grid, units]])
        patterns = _shades((values - values.min(0)) / (np.ptp(values, axis=0) + 1e-30))
        *_, second, first = np.sort(wiring.scores[grid]).T
        certainty = _shades(0.8 * np.tanh(1.5 * (first - second)))
        answers = (1 + wiring.scores[grid].argmax(1) % len(PALETTE)).astype(np.uint8)
        output = _image(_OUTPUT, certainty.tobytes(), answers.tobytes())
        return [*map(_image, tiles, map(bytes, patterns.T)), output]
