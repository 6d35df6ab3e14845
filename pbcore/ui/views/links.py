"""Links that carry numbers from one page to another."""

from pbcore.rounding import exact
from pbcore.theory.catalogue import MAIN
from pbcore.ui.content import Link
from pbcore.ui.settings.common import INPUTS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.check.settings import CHECK
from pbcore.ui.views.compare.settings import COMPARE
from pbcore.ui.views.plan.settings import PLAN


def hand_over(here: str, inputs: Values, bound: str = "maurer", claimed: str = "") -> list[Link]:
    """Links that carry a bound's inputs, and any choice of bounds among them, to other pages."""
    given = {name: inputs[name] for name in INPUTS if inputs.get(name) is not None}
    printed = {name: exact(given[name]) for name in ("risk", "kl")}
    also = {"also": () if bound in MAIN else (bound,)}
    also |= {name: inputs[name] for name in ("also", "tune") if name in inputs}
    # Plan needs a target above the risk: a round one, a tenth of the way from there to 1.
    target = min(0.99, round(given["risk"] + 0.1 * (1 - given["risk"]) + 0.005, 2))
    destinations = (
        (COMPARE, given | also),
        (PLAN, given | also | {"target": target}),
        (CHECK, given | printed | {"bound": bound, "claimed": claimed}),
    )
    return [
        Link(label=page.name.capitalize(), href=page.link(values))
        for page, values in destinations
        if page.name != here and page.accepts(values)
    ]


def onward(delta_mc: float) -> str:
    """The heading over `hand_over`'s links, which do not carry the Monte Carlo step's δ′."""
    spent = f" (δ′ = {delta_mc:.12g} is spent on top of the δ shown there)" if delta_mc else ""
    return f"Take these numbers{spent} to"


def fresh_sample(seed: int, **also: str) -> Link:
    return Link(label="Draw a fresh sample", sets={"seed": str((seed + 1) % 10**9), **also})
