"""Compare: the bounds for one set of inputs, and how they move."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbcore.bounds import catoni_best_lambda, catoni_envelope, grid_size
from pbcore.catalogue import BOUNDS, Bound
from pbcore.figures.comparison import Sweep, arguments, evaluate
from pbcore.figures.parts import Figure, risk_axis
from pbcore.rounding import confidence, exact, round_up
from pbcore.ui.scene import Card, Link, Readout, Scene
from pbcore.ui.scenes import phrases
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import COMPARE, INPUTS, SYMBOLS


class Preset(NamedTuple):
    name: str
    inputs: dict[str, float]
    notice: str


PRESETS = (
    Preset(
        "Small data",
        {"risk": 0.1, "kl": 2, "n": 50, "delta": 0.05, "lam": 80},
        "With 50 examples the gap is larger than the risk itself, although KL is only 2.",
    ),
    Preset(
        "Zero training error",
        {"risk": 0, "kl": 10, "n": 1000, "delta": 0.05, "lam": 5000},
        "At zero error Maurer and Catoni shrink like 1/n, and McAllester only like 1/√n.",
    ),
    Preset(
        "Vacuous deep net",
        {"risk": 0.01, "kl": 1e6, "n": 50_000, "delta": 0.05, "lam": 200_000},
        "KL is twenty times n, so no bound says anything. Drag KL below n to see them wake up.",
    ),
    Preset(
        "Dziugaite and Roy's MNIST net",
        {"risk": 0.028, "kl": 5144, "n": 55_000, "delta": 0.025, "lam": 100_000},
        "Maurer gives about 0.161 for a net with far more weights than examples: KL counts, size "
        "does not.",
    ),
)
_TUNED = {bound.tuned for bound in BOUNDS.values()}


def _bounds(values: Values) -> list[Bound]:
    if values["view"] != "families":
        return phrases.shown_bounds(values)
    return phrases.shown_bounds({**values, "also": (values["family"],)})


def figures(values: Values) -> dict[str, Figure]:
    """The view's figures. One input may be a column of values, as for `Sweep`."""
    bounds = _bounds(values)
    inputs = {name: values[name] for name in INPUTS}
    pinned = dict(zip(INPUTS, values["pin"], strict=False))
    now = [np.max(evaluate(bound, at)) for bound in bounds for at in (inputs, pinned) if at]
    room = 1.5 if values["zoom"] else 2.5 if values["view"] == "sweeps" else None
    y = risk_axis(float(max(now)), room=room)

    def sweep(name: str) -> Sweep:
        x = phrases.input_axis(name, [np.min(inputs[name]), np.max(inputs[name])])
        return Sweep(bounds, inputs, name, x, y, pinned)

    if values["view"] == "panels":
        shared = sweep(values["x"])
        return {bound.id: shared.panel(bound) for bound in bounds}
    if values["view"] == "sweeps":
        names = ("n", "kl", "delta", "lam")
        return {name: sweep(name).overlay(f"Against {SYMBOLS[name]}") for name in names}
    family = BOUNDS[values["family"]]
    if values["tune"] and family.tuned:
        family = BOUNDS[family.tuned]
    return {
        name: replace(sweep(name), bounds=[family]).family(
            f"{family.name} against {SYMBOLS[name]}", member, SYMBOLS[member], values[f"{member}s"]
        )
        for name, member in (("n", "kl"), ("kl", "n"))
    }


def _notes(bound: Bound, values: Values, count: int) -> Sequence[str]:
    """What must be said beside a bound that has a λ, for each frame."""
    if bound.id == "catoni":
        given = arguments(values)
        best, lowest = np.ravel(catoni_best_lambda(**given)), np.ravel(catoni_envelope(**given))
        notes = [
            "Valid only if λ was fixed before seeing the data. In hindsight λ = "
            f"{f'{lam:,.0f}' if 10 < lam < 1e7 else f'{lam:.2g}'.replace('inf', '∞')} gives "
            f"{round_up(value)}, which is not a proven bound."
            for lam, value in zip(best.tolist(), lowest.tolist(), strict=True)
        ]
    elif bound.id in _TUNED:
        notes = [
            f"The best of K = {size:.0f} values of λ, fixed in advance. The price is "
            f"log K = {math.log(size):.2f} nats."
            for size in np.ravel(grid_size(np.asarray(values["n"], dtype=float))).tolist()
        ]
        if bound.id == "catoni_grid":
            given = arguments(values)
            prices = np.ravel(bound.evaluate(**given) - catoni_envelope(**given)).tolist()
            notes = [
                f"{note[:-1]}, or {round_up(max(price, 0))} over the unproven hindsight value."
                for note, price in zip(notes * (len(prices) // len(notes)), prices, strict=True)
            ]
    else:
        notes = [bound.conditions if bound.needs_lam else ""]
    return notes * (count // len(notes))


def texts(values: Values) -> Iterator[tuple[str, list[Readout]]]:
    """The sentence and the cards' readouts, once for each frame."""
    bounds = _bounds(values)
    columns = [values[name] for name in ("risk", "kl", "n", "delta", "lam")]
    columns += [evaluate(bound, values) for bound in bounds]
    rows = np.hstack(np.broadcast_arrays(*map(np.atleast_2d, columns))).tolist()
    notes = [_notes(bound, values, len(rows)) for bound in bounds]
    maurer = bounds.index(BOUNDS["maurer"])
    for frame, (risk, kl, n, delta, _, *results) in enumerate(rows):
        least, risk_text = min(results), exact(risk)
        readouts = [
            Readout(
                value=round_up(value),
                badge=phrases.badge(value, least),
                detail=f"risk {risk_text} + gap {round_up(max(value - risk, 0))}",
                share=round(risk / value, 3),
                note=note[frame],
            )
            for value, note in zip(results, notes, strict=True)
        ]
        sentence = (
            f"With empirical risk {risk_text} on {n:,.0f} examples and KL {exact(kl)}, Maurer's "
            f"bound puts the true risk at {readouts[maurer]['value']} or less, with "
            f"{confidence(delta)} confidence.{phrases.caveat(results[maurer])}"
        )
        if phrases.is_vacuous(max(results)) and not phrases.is_vacuous(results[maurer]):
            sentence += " A bound of 1 or more is vacuous: it rules nothing out."
        yield sentence, readouts


def _card_links(bound: Bound, values: Values) -> list[Link]:
    if bound.id == "catoni":
        return [Link(label="Tune λ honestly", sets={"tune": "1"})]
    if bound.id == "catoni_grid" and values["tune"]:
        return [Link(label="Back to one fixed λ", sets={"tune": "0"})]
    return []


def scene(values: Values) -> Scene:
    bounds = _bounds(values)
    inputs = {name: values[name] for name in INPUTS}
    sentence, readouts = next(texts(values))
    drawn = figures(values)
    notices = [f"{preset.name}: {preset.notice}" for preset in PRESETS if preset.inputs == inputs]
    pin = COMPARE.spell({"pin": tuple(inputs.values())})
    pins = [Link(label="Pin these curves", sets=pin)]
    if values["pin"]:
        pinned = zip(INPUTS, values["pin"], strict=True)
        notices.append(
            "Pinned: " + ", ".join(f"{SYMBOLS[k]} = {exact(v)}" for k, v in pinned) + "."
        )
        pins.append(Link(label="Unpin", sets={"pin": ""}))
    return Scene(
        sentence=sentence,
        cards=[
            Card(
                title=bound.name,
                readout=readout,
                colour=bound.colour,
                formula=bound.id,
                figure=bound.id if bound.id in drawn else "",
                links=_card_links(bound, values),
            )
            for bound, readout in zip(bounds, readouts, strict=True)
        ],
        figures=drawn,
        remark=" ".join(notices),
        notes=[f"{phrases.SHORTHAND} {phrases.TIGHTEST}", phrases.ASSUMPTIONS],
        links={
            "Contrast": pins,
            "Presets": [Link(label=p.name, sets=COMPARE.spell(p.inputs)) for p in PRESETS],
            "Take these numbers to": phrases.hand_over("compare", inputs),
        },
        code=phrases.bound_calls(bounds, inputs),
    )
