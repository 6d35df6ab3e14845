"""Figures for planning. One input may be a column: see `frames`. Risks are rescaled to [0, 1]."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from pbcore.figures import parts
from pbcore.figures.comparison import evaluate, grid, input_axis, value_of
from pbcore.figures.frames import Text, format_text, numbers
from pbcore.figures.parts import Axis, Figure, Trace
from pbcore.rounding import LARGEST_USEFUL
from pbcore.theory.bounds import Bound
from pbcore.theory.catalogue import INPUTS
from pbcore.theory.formulas.formula import NOT_PROVEN
from pbcore.theory.loss_range import LossRange
from pbcore.theory.monte_carlo import monte_carlo_upper
from pbcore.theory.validation import Array, Integers, Mask, Value

_ALONG = np.linspace(0, 1, 72)
#: The cells along a side of the map. It is coarser while a drag changes it.
_CELLS, _CELLS_IN_A_DRAG = 70, 28
#: A region has its name written in it only if it is at least this share of the map.
_ROOM_FOR_A_NAME = 0.04


class Found(NamedTuple):
    """A bound's answer, or NaN, and that answer as its card prints it."""

    value: Value
    printed: Text


def _answer_axis(name: str, found: Sequence[Value], target: Value) -> Axis:
    whole = input_axis(name)
    if not whole.log:
        return parts.round_axis(whole.title, 0, np.minimum(1, 2 * target))
    least = 1e-300 if INPUTS[name].limits[0] else whole.low
    low, high = (np.maximum(reduce(end, found), least) for end in (np.fmin, np.fmax))
    low = np.nan_to_num(low / 5, nan=float(whole.low))
    high = np.nan_to_num(5 * high, nan=float(whole.high))
    near = parts.decade_axis(whole.title, low, high)
    return replace(near, high=np.minimum(near.high, 1)) if name == "delta" else near


@np.errstate(over="ignore")
def answers(
    found: Mapping[Bound, Found],
    inputs: Mapping[str, Value],
    name: str,
    target: Value,
    loss: LossRange,
) -> Figure:
    """The value of the input `name` that each target takes: the bounds' curves, on their side."""
    y = _answer_axis(name, [each.value for each in found.values()], target)
    floor = 0 if name == "risk" else inputs["risk"]
    lowest = np.minimum(np.maximum(0.9 * floor, target / 4), 0.8 * target)
    x = Axis("Target for the bound", lowest, np.minimum(1.05, 4 * target), log=True)
    # The curves go past the axes, which a drag may hold still.
    along = (y.low / 30) ** (1 - _ALONG) * (30 * y.high) ** _ALONG if y.log else _ALONG**3
    domain = INPUTS[name].domain
    along = (along.round() if domain.whole else along).clip(domain.low, domain.high)
    ends = along[..., [0, -1]]
    traces = [parts.line("target", target * np.ones(2), ends, name="Your target", dash="dot")]
    for bound in found:
        values = evaluate(bound, {**inputs, name: along}) * np.ones(along.shape)
        traces.append(parts.bound_line(bound, values, along))
    for bound, (value, printed) in found.items():
        point = parts.keep_in_view(parts.bound_point(bound, target + 0 * value, value), x, y)
        traces.append(parts.with_meta(point, drag={"x": "target"}, label=printed))
    title = f"{y.title} at which each bound meets the target"
    x, y = x.in_units(loss), y.in_units(loss, INPUTS[name])
    return parts.figure(title, x, y, traces, labelled=True)


def _darker(colour: str) -> str:
    return "#" + bytes(channel // 2 for channel in bytes.fromhex(colour[1:])).hex()


def _median(counts: Integers | Mask) -> Integers:
    """The position along the last axis that has half of these counts before it."""
    so_far = counts.cumsum(axis=-1)
    return np.asarray((2 * so_far >= so_far[..., -1:]).argmax(axis=-1, keepdims=True))


def _name_in(region: Mask, uid: str, label: str, xs: Array, ys: Array) -> Trace:
    """`label` in the middle of the region's middle row. It has no place if there is no room."""
    cells = region.sum(axis=-1, dtype=np.uint8)
    row = _median(cells)
    column = _median(np.take_along_axis(region, row[..., None], axis=-2)[..., 0, :])
    has_room = cells.sum(axis=-1, keepdims=True) >= _ROOM_FOR_A_NAME * len(xs) * len(ys)
    at = (np.where(has_room, place, np.nan) for place in (xs[column], ys[row]))
    return parts.points(uid, *at, name=f"Label of {label}") | {"mode": "text", "text": [label]}


def tightest_map(
    bounds: Sequence[Bound], inputs: Mapping[str, Value], names: tuple[str, str], loss: LossRange
) -> Figure:
    """Which bound is least over two inputs. Each region has its name written in it."""
    across, up = names
    place = {name: value_of(INPUTS[name], inputs) for name in names}
    x, y = (input_axis(name, [np.min(at), np.max(at)]) for name, at in place.items())
    held = {name: value for name, value in inputs.items() if name not in names}
    count = _CELLS_IN_A_DRAG if any(map(np.ndim, held.values())) else _CELLS
    at = {name: np.expand_dims(each, -1) if np.ndim(each) else each for name, each in held.items()}
    at |= {across: grid(across, x, count), up: grid(up, y, count)[:, None]}
    least = np.full((count, count), LARGEST_USEFUL)
    winner = np.full((count, count), len(bounds), dtype=np.uint8)
    regions: list[tuple[str, str]] = []
    for number, bound in enumerate(bounds):
        value = evaluate(bound, at)
        winner, least = np.where(value < least, number, winner), np.fmin(value, least)
        # A grid form has its bound's colour, and a region has no dash to tell them apart.
        taken = bound.colour in dict(regions).values()
        label = bound.name if bound.proven else f"{bound.name}, {NOT_PROVEN}"
        regions.append((label, _darker(bound.colour) if taken else bound.colour))
    regions.append(("All vacuous", parts.GREY))
    xs, ys = x.points(count), y.points(count)
    scale = [[(i + j) / len(regions), each[1]] for i, each in enumerate(regions) for j in (0, 1)]
    name = "; ".join(f"{i} = {label}" for i, (label, _) in enumerate(regions))
    traces = [
        {"type": "heatmap", "uid": "map", "name": name, "x": xs, "y": ys, "z": winner}
        | {"zmin": -0.5, "zmax": len(regions) - 0.5, "colorscale": scale}
        | {"showscale": False, "opacity": 0.5}
    ]
    for i, (label, colour) in enumerate(regions):
        if (region := winner == i).any():
            key = parts.points(
                f"key{i}", np.nan, np.nan, name=label, colour=colour, symbol="square"
            )
            traces += [key | {"showlegend": True}, _name_in(region, f"name{i}", label, xs, ys)]
    here = parts.points("here", place[across], place[up], name="Your inputs", symbol="diamond")
    here = parts.keep_in_view(here, x, y)
    traces.append(parts.with_meta(here, drag={"x": across, "y": up}, label="Your inputs"))
    x, y = x.in_units(loss, INPUTS[across]), y.in_units(loss, INPUTS[up])
    return parts.figure("Each region is named for the bound that is lowest there", x, y, traces)


def slack(risk: Value, delta_mc: Value, allowed: Value, draws: Value, loss: LossRange) -> Figure:
    """What is added to an error that was estimated by sampling, against the number of draws."""
    most = np.maximum(1e9, 10 * draws)
    x = Axis("Random draws that estimate the training error", 1, most, log=True)
    y = Axis("Sampling allowance", np.minimum(1e-5, allowed / 2), 1, log=True)
    if loss.is_rescaled:
        y = replace(y, shown_as=lambda gap: gap * loss.width)
    along = (most**_ALONG).round()
    added = monte_carlo_upper(empirical_risk=risk, draws=along, delta_mc=delta_mc) - risk
    needed = parts.points("needed", draws, allowed, name="Draws needed", legend=True)
    label = format_text("{:,.0f} draws", draws)
    traces = [
        parts.line(
            "allowed", numbers(1, most), allowed * np.ones(2), name="Your limit", dash="dot"
        ),
        parts.line("slack", along, added, name=y.title, colour=parts.INK, width=3),
        parts.with_meta(needed, follow=True, drag={"y": "slack"}, label=label),
    ]
    title = "More draws shrink the allowance that is added to the training error"
    return parts.figure(title, x, y, traces, labelled=True)
