"""Wording and small pieces that several pages share."""

from collections.abc import Iterable, Mapping

from pbcore.catalogue import BOUNDS, MAIN, Bound
from pbcore.figures.comparison import arguments
from pbcore.figures.parts import Axis
from pbcore.rounding import exact, is_vacuous
from pbcore.ui.scene import Link
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import CHECK, COMPARE, INPUTS, PLAN

ASSUMPTIONS = (
    "Every bound here is on the Gibbs risk, the error averaged over weights drawn from the "
    "posterior. It assumes independent examples from one distribution, a loss between 0 and 1, "
    "and a prior fixed without those examples. Bounds are rounded up."
)
SHORTHAND = "In the formulas, A = KL + log(1/δ) and B = (KL + log(2√n/δ))/n."
TIGHTEST = (
    "“Tightest” is a comparison: each bound holds at 1 − δ if it was chosen beforehand, and taking "
    "the least of Catoni and another needs δ shared out."
)


def badge(value: float, least: float) -> str:
    return "vacuous" if is_vacuous(value) else "tightest" if value == least else ""


def caveat(value: float, guessing: float | None = None) -> str:
    """A sentence, with a space in front, for a bound that promises nothing useful."""
    if is_vacuous(value):
        return " A bound of 1 or more is vacuous: no error rate can exceed 1 anyway."
    if guessing is None and value >= 0.5:
        return " Such a bound is no better than guessing: a coin toss errs 0.5 on two classes."
    if guessing is not None and value >= guessing:
        return f" The certificate is no better than guessing one class, which errs {guessing:.2f}."
    return ""


def shown_bounds(values: Values) -> list[Bound]:
    """The three main bounds and those switched on, in their grid forms if λ is tuned."""
    ids = (*MAIN, *values["also"])
    chosen = ((BOUNDS[each].tuned or each) if values["tune"] else each for each in ids)
    return [BOUNDS[each] for each in dict.fromkeys(chosen)]


def input_axis(name: str, including: Iterable[float] = ()) -> Axis:
    """The range of an input's slider, stretched to show typed values beyond it."""
    setting = INPUTS[name]
    assert setting.slider
    low, high = setting.slider
    for value in including:
        low, high = (low if name == "kl" else min(low, value)), max(high, value)
    return Axis(setting.label, low, high, log=setting.step is None)


def hand_over(here: str, inputs: Values, bound: str = "maurer", claimed: str = "") -> list[Link]:
    """Links that carry a bound's inputs to the other pages that can take them."""
    given = {name: inputs[name] for name in INPUTS if inputs.get(name) is not None}
    printed = {name: exact(given[name]) for name in ("risk", "kl")}
    also = {} if bound in MAIN else {"also": (bound,)}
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


def call(function: str, arguments: Mapping[str, object], first: str = "") -> str:
    """Source for a call of `pbcore.<function>`. `repr` keeps text as text."""
    listed = [repr(first)] * bool(first) + [
        f"{name}={value!r}" for name, value in arguments.items()
    ]
    return f"pbcore.{function}({', '.join(listed)})"


def bound_calls(bounds: Iterable[Bound], inputs: Values) -> str:
    """Source that prints each of `bounds` at `inputs`."""
    given = arguments(inputs)
    return "\n".join(
        f"print({call(bound.id, given | ({'lam': inputs['lam']} if bound.needs_lam else {}))})"
        for bound in bounds
    )


def fresh_sample(seed: int) -> Link:
    return Link(label="Draw a fresh sample", sets={"seed": str((seed + 1) % 10**9)})


def script(code: str, link: str) -> str:
    """A whole program: `code` for the numbers, then the figures of `link` if there is one."""
    if not link:
        return f"import pbcore\n\n{code}\n"
    drawing = f"for figure in figures({'/' + link!r}).values():\n    figure.show()\n"
    head = "import pbcore\n" * bool(code) + "from pbcore.ui.notebook import figures"
    return "\n\n".join(filter(None, [head, code, drawing]))
