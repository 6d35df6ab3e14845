"""The sanity check: what each of four changes would do, and which inputs look like slips."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from pbcore.figures.comparison import evaluate
from pbcore.figures.frames import Text, picked, text, written
from pbcore.rounding import change, confidence, exact, is_vacuous, round_up_each
from pbcore.theory.catalogue import BOUNDS, Bound
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.compare.texts import Results
from pbcore.validation import stacked

_CHANGES = {
    "Double n": ("n", 2),
    "Halve KL": ("kl", 0.5),
    "Halve the risk": ("risk", 0.5),
    "Ten times δ": ("delta", 10),
}
#: A λ is far off if it leaves more than this many times the gap that the best one would.
_FAR = 2


def _row(bound: Bound, inputs: Values) -> list[Text]:
    now = np.ravel(evaluate(bound, inputs))
    cells, outcomes = [], []
    for name, factor in _CHANGES.values():
        possible = name != "delta" or factor * inputs[name] < 1
        changed = {**inputs, name: np.where(possible, factor * inputs[name], inputs[name])}
        outcomes.append(np.ravel(evaluate(bound, changed)))
        cells.append(
            written(_cell, round_up_each(now), round_up_each(outcomes[-1]), np.ravel(possible))
        )
    after = stacked(*outcomes)
    helps = (after.min(axis=0) < now) & ~is_vacuous(after.min(axis=0))
    best = written(lambda at, ok: list(_CHANGES)[at] if ok else "None", after.argmin(axis=0), helps)
    return [bound.name, *map(text, [round_up_each(now), *cells, best])]


def _cell(before: str, after: str, possible: bool) -> str:
    return f"{after}\n{change(before, after)}" if possible else "δ would reach 1"


def table(bounds: Sequence[Bound], inputs: Values) -> list[list[Text]]:
    """Each bound after each change, and the change that helps it most."""
    return [["Bound", "Now", *_CHANGES, "Helps most"], *(_row(bound, inputs) for bound in bounds)]


def _confidence_slip(delta: float) -> str:
    if delta <= 0.5:
        return ""
    meant = float(1 - Decimal(exact(delta)))
    return (
        f"δ is the chance of failing, so {exact(delta)} gives only {confidence(delta)} confidence. "
        f"For {confidence(meant)}, δ is {exact(meant)}. "
    )


def warning(results: Results, inputs: Values) -> Text:
    """A sentence for each input that is probably not what was meant."""
    above = "KL is above n, which leaves little or nothing to promise. "
    pieces = [
        written(_confidence_slip, inputs["delta"]),
        picked(("", above), np.greater(inputs["kl"], inputs["n"])),
    ]
    if BOUNDS["catoni"] in results.bounds:
        (best, envelope), risk = results.hindsight, np.ravel(inputs["risk"])
        gap = results.values[results.bounds.index(BOUNDS["catoni"])] - risk
        far = (gap > _FAR * (envelope - risk)) & ~is_vacuous(envelope)
        pieces += [
            picked(("", "λ is far off: hindsight puts it "), far),
            written(_best_lam, far, best) if far.any() else [""],
            picked(("", ", but a λ picked by hindsight gives no bound."), far),
        ]
    return text(*pieces)


def _best_lam(far: bool, best: str) -> str:
    return ("above n" if best == "∞" else f"near {best}") * far
