"""Compare's sentence, cards and ruler. One input may be a column: see `figures.frames`."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from pbcore.figures.comparison import Pin, arguments
from pbcore.figures.frames import Text, numbers, picked, text, written
from pbcore.figures.parts import round_axis
from pbcore.rounding import change, confidence, exact, is_vacuous, round_up, round_up_each, summands
from pbcore.theory.bounds import catoni_best_lambda, catoni_envelope, grid_size
from pbcore.theory.catalogue import BOUNDS, Bound
from pbcore.theory.prices import running_totals
from pbcore.ui.content import Bar, Readout, Ruler
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases
from pbcore.validation import stacked

_TUNED = {bound.tuned for bound in BOUNDS.values()}


def short(lam: float) -> str:
    return f"{lam:,.0f}" if 10 < lam < 1e7 else f"{lam:.2g}".replace("inf", "∞")


class Results:
    """The bounds at these inputs. The page stresses `chosen`, or else whichever is tightest."""

    def __init__(
        self,
        bounds: Sequence[Bound],
        inputs: Values,
        pin: Pin | None = None,
        chosen: Bound | None = None,
    ) -> None:
        self.bounds, self._inputs, self._pin, self._chosen = bounds, inputs, pin, chosen
        self._totals = [running_totals(bound, **arguments(inputs, bound)) for bound in bounds]
        #: A row for each bound, with a column for each frame.
        self.values = stacked(*(totals[-1] for totals in self._totals))
        self._printed = [round_up_each(row) for row in self.values]
        self.stressed = self.values.argmin(axis=0)
        if chosen:
            self.stressed[:] = bounds.index(chosen)

    @cached_property
    def hindsight(self) -> tuple[list[str], np.ndarray]:
        """The best λ as text, and what Catoni's formula gives there, which is no bound."""
        given = arguments(self._inputs)
        return written(short, catoni_best_lambda(**given)), np.ravel(catoni_envelope(**given))

    def verdict(self, about_lam: bool = False) -> Text:
        """What the stressed bound promises, as the end of a sentence."""
        frames = np.arange(len(self.stressed))
        value, names = self.values[self.stressed, frames], [bound.name for bound in self.bounds]
        vacuous, others = is_vacuous(value), is_vacuous(self.values.max(axis=0))
        claims = (" is tightest: if chosen beforehand, it", " gives the least, and")
        aside: list[Text] = []
        if about_lam and BOUNDS["catoni"] in self.bounds:
            at, write = self.bounds.index(BOUNDS["catoni"]), " At λ = {}, Catoni gives {}.".format
            lams = written(exact, self._inputs["lam"])
            aside = [
                written(
                    lambda s, *rest: write(*rest) * (s != at),
                    self.stressed,
                    lams,
                    self._printed[at],
                )
            ]
        return text(
            picked(names, self.stressed),
            "" if self._chosen else picked(claims, vacuous),
            " puts the true risk at ",
            [self._printed[at][frame] for frame, at in enumerate(self.stressed.tolist())],
            " or less, with ",
            written(confidence, self._inputs["delta"]),
            " confidence.",
            *aside,
            picked(phrases.CAVEATS, phrases.caveat_index(value)),
            picked(("", " A bound of 1 or more is vacuous: it says nothing."), others & ~vacuous),
        )

    def sentence(self, about_lam: bool) -> Text:
        inputs = self._inputs
        risk, kl = written(exact, inputs["risk"]), written(exact, inputs["kl"])
        n = written("{:,.0f}".format, inputs["n"])
        return text(
            "With error ", risk, " on ", n, " examples and KL ", kl, ", ", self.verdict(about_lam)
        )

    def _note(self, bound: Bound) -> Text:
        """How to read the formula, and what must be said beside a bound that has a λ."""
        if bound.id == "catoni":
            best, envelope = self.hindsight
            valid = "Valid only if λ was fixed before seeing the data. In hindsight λ = "
            return text(valid, best, " gives ", round_up_each(envelope), ", not a proven bound.")
        if bound.id not in _TUNED:
            return f"{bound.reading} {bound.conditions * bool(bound.further_inputs)}".strip()
        size = grid_size(np.asarray(self._inputs["n"], dtype=float))
        price = written("{:.2f} nats.".format, np.log(size))
        tried = " values λⱼ, fixed in advance. Trying them all costs log K = "
        return text("The best of K = ", written(exact, size), tried, price)

    def readout(self, at: int) -> Readout:
        bound, printed = self.bounds[at], self._printed[at]
        least = -1 if self._chosen else self.values.min(axis=0)
        badge = text(picked(phrases.BADGES, phrases.badge_index(self.values[at], least)))
        readout = Readout(value=text(printed), badge=badge, note=self._note(bound))
        if self._pin:
            before = round_up(self._pin.value(bound))
            changes = list(map(partial(change, before), printed))
            readout["detail"] = text(changes, f" from the pinned {before}")
        return readout

    def ruler(self, zoom: bool) -> Ruler:
        pinned = [self._pin.value(bound) if self._pin else None for bound in self.bounds]
        longest = np.maximum(self.values.max(axis=0), max(each or 0 for each in pinned))
        top = np.minimum(round_axis("", 0, 1.15 * np.minimum(longest, 1)).high, 1) if zoom else 1
        bars = [
            Bar(
                bound.name,
                bound.colour,
                numbers(*totals),
                [text(part) for part in summands(*totals)],
                text(printed),
                mark,
            )
            for bound, totals, printed, mark in zip(
                self.bounds, self._totals, self._printed, pinned, strict=True
            )
        ]
        return Ruler(
            ("empirical risk", "price of n and δ", "price of KL"), "bound", numbers(0, top), bars
        )
