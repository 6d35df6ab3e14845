"""Compare's sentence and cards, for one set of inputs or for every frame of a drag at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from pbcore.figures.comparison import arguments, evaluate
from pbcore.rounding import confidence, exact, is_vacuous, round_up_each
from pbcore.theory.bounds import catoni_best_lambda, catoni_envelope, grid_size
from pbcore.theory.catalogue import BOUNDS, Bound
from pbcore.ui.content import Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases
from pbcore.validation import Array, Value

#: Pieces to join. A list holds that piece for each frame, or one for all frames. Writing out
#: every frame's whole text would cost the server more than all of its curves.
Text: TypeAlias = Sequence[str | list[str]]

_TUNED = {bound.tuned for bound in BOUNDS.values()}


class Texts(NamedTuple):
    sentence: Text
    #: For each card, the fields of its `Readout`.
    cards: list[dict[str, Text]]

    def at(self, frame: int) -> tuple[str, list[Readout]]:
        """One frame's words. `join` in drag.js does the same."""

        def join(text: Text) -> str:
            return "".join(p if isinstance(p, str) else p[frame % len(p)] for p in text)

        readouts = [
            Readout(
                value=join(card["value"]),
                badge=join(card["badge"]),
                detail=join(card["detail"]),
                note=join(card["note"]),
                share=join(card["share"]),
            )
            for card in self.cards
        ]
        return join(self.sentence), readouts


def _each(write: Callable[[float], str], values: Value) -> list[str]:
    return list(map(write, np.ravel(values).tolist()))


def _short(lam: float) -> str:
    return f"{lam:,.0f}" if 10 < lam < 1e7 else f"{lam:.2g}".replace("inf", "∞")


def _note(bound: Bound, values: Values, result: Array) -> Text:
    """What must be said beside a bound that has a λ."""
    given = arguments(values)
    if bound.id == "catoni":
        return [
            "Valid only if λ was fixed before seeing the data. In hindsight λ = ",
            _each(_short, catoni_best_lambda(**given)),
            " gives ",
            round_up_each(catoni_envelope(**given)),
            ", which is not a proven bound.",
        ]
    if bound.id not in _TUNED:
        return [bound.conditions if bound.further_inputs else ""]
    size = grid_size(np.asarray(values["n"], dtype=float))
    note: list[str | list[str]] = [
        "The best of K = ",
        _each(exact, size),
        " values of λ, fixed in advance. The price is log K = ",
        _each("{:.2f} nats".format, np.log(size)),
    ]
    if bound.id == "catoni_grid":
        price = np.maximum(result - np.ravel(catoni_envelope(**given)), 0)
        note += [", or ", round_up_each(price), " over the unproven hindsight value"]
    return [*note, "."]


def _caveat(maurer: float, loosest: float) -> str:
    others = is_vacuous(loosest) and not is_vacuous(maurer)
    return (
        phrases.caveat(maurer) + " A bound of 1 or more is vacuous: it rules nothing out." * others
    )


def texts(bounds: Sequence[Bound], values: Values) -> Texts:
    """One input may be a column of values, as for `Sweep`."""
    results = np.stack(np.broadcast_arrays(*(np.ravel(evaluate(b, values)) for b in bounds)))
    risk, least = np.ravel(values["risk"]), results.min(axis=0).tolist()
    risk_text = _each(exact, risk)
    cards: list[dict[str, Text]] = [
        {
            "value": [round_up_each(result)],
            "badge": [list(map(phrases.badge, result.tolist(), least))],
            "detail": ["risk ", risk_text, " + gap ", round_up_each(np.maximum(result - risk, 0))],
            "share": [_each(str, np.rint(100 * risk / result).astype(int)), "%"],
            "note": _note(bound, values, result),
        }
        for bound, result in zip(bounds, results, strict=True)
    ]
    maurer = bounds.index(BOUNDS["maurer"])
    sentence: Text = [
        "With empirical risk ",
        risk_text,
        " on ",
        _each("{:,.0f}".format, values["n"]),
        " examples and KL ",
        _each(exact, values["kl"]),
        ", Maurer's bound puts the true risk at ",
        *cards[maurer]["value"],
        " or less, with ",
        _each(confidence, values["delta"]),
        " confidence.",
        list(map(_caveat, results[maurer].tolist(), results.max(axis=0).tolist())),
    ]
    return Texts(sentence, cards)
