"""Compare: the bounds for one set of inputs, and how they move."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbcore.figures.comparison import Sweep, evaluate, input_axis
from pbcore.figures.parts import Figure, risk_axis
from pbcore.rounding import exact
from pbcore.theory.catalogue import BOUNDS, Bound
from pbcore.ui import snippets
from pbcore.ui.content import Card, Link, PageContent
from pbcore.ui.settings.common import INPUTS, SYMBOLS, chosen_bounds, inputs_of
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.compare.texts import texts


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


def bounds_of(values: Values) -> list[Bound]:
    if values["view"] != "families":
        return chosen_bounds(values)
    return chosen_bounds({**values, "also": (*values["also"], values["family"])})


def figures(values: Values) -> dict[str, Figure]:
    """The view's figures. One input may be a column of values, as for `Sweep`."""
    bounds = bounds_of(values)
    inputs = inputs_of(values)
    pinned = values["pin"] and inputs | dict(zip(INPUTS, values["pin"], strict=False))
    now = [np.max(evaluate(bound, at)) for bound in bounds for at in (inputs, pinned) if at]
    room = 1.5 if values["zoom"] else 2.5 if values["view"] == "sweeps" else None
    y = risk_axis(float(max(now)), room=room)

    def sweep(name: str) -> Sweep:
        x = input_axis(name, [np.min(inputs[name]), np.max(inputs[name])])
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


def _card_links(bound: Bound, values: Values) -> list[Link]:
    if bound.id == "catoni":
        return [Link(label="Tune λ honestly", sets={"tune": "1"})]
    if bound.id == "catoni_grid" and values["tune"]:
        return [Link(label="Back to one fixed λ", sets={"tune": "0"})]
    return []


def content(values: Values) -> PageContent:
    bounds = bounds_of(values)
    inputs = inputs_of(values)
    sentence, readouts = texts(bounds, values).at(0)
    drawn = figures(values)
    notices = [
        f"{preset.name}: {preset.notice}"
        for preset in PRESETS
        if preset.inputs.items() <= inputs.items()
    ]
    pin = COMPARE.to_query({"pin": tuple(inputs.values())})
    pins = [Link(label="Pin these curves", sets=pin)]
    if values["pin"]:
        pinned = zip(INPUTS, values["pin"], strict=False)
        notices.append(
            "Pinned: " + ", ".join(f"{SYMBOLS[k]} = {exact(v)}" for k, v in pinned) + "."
        )
        pins.append(Link(label="Unpin", sets={"pin": ""}))
    return PageContent(
        sentence=sentence,
        cards=[
            Card(
                title=bound.name,
                readout=readout,
                colour=bound.colour,
                bound=bound.id,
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
            "Presets": [Link(label=p.name, sets=COMPARE.to_query(p.inputs)) for p in PRESETS],
            "Take these numbers to": links.hand_over("compare", inputs),
        },
        code=snippets.bound_calls(bounds, inputs),
    )
