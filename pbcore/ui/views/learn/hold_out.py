"""PAC-Bayes against a test set, where both must learn from the same number of labels."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from pbcore.figures.frames import choose_each, formatted
from pbcore.figures.lessons.race import Method, against_labels
from pbcore.figures.parts import INK
from pbcore.rounding import readable
from pbcore.theory import race
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Value
from pbcore.ui.content import Actions, Card, Lesson, LessonContent, PageContent, Question, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import phrases
from pbcore.ui.views.learn.common import lesson_view
from pbcore.ui.views.learn.settings import HELD, SIZES

_RULES, _BEST = len(race.TRUE_RISKS), 10
_FEW, _MANY = 50, 2000
_SETUP = (
    f"Two methods get n labels to choose among {_RULES} rules. PAC-Bayes learns from all the "
    "labels, and pays KL. The other picks the best rule on some of them, and keeps the rest as a "
    "test set."
)
#: By `race.lead`, whose −1 is the last.
_VERDICTS = (
    "the two are too close to call.",
    "PAC-Bayes wins: on average its bound is tighter.",
    "the test set wins: on average its bound is tighter.",
)


def _tested(n: Value, share: Value) -> Value:
    return np.rint(n * share).astype(int)


def _each(method: Callable[[int, Any], race.Average], n: Value, setting: Value) -> race.Average:
    """The method's averages, where either argument may be an array."""
    return race.Average(*np.vectorize(method, otypes=[float] * 3)(np.int64(n), setting))


def _both(values: Values, n: Value) -> tuple[race.Average, race.Average]:
    return (
        _each(race.pac_bayes, n, values["spoil"]),
        _each(race.hold_out, n, _tested(n, values["held"])),
    )


@cache
def _question() -> Question:
    def best_split(n: int) -> float:
        tested = _tested(n, np.array(HELD.stops))
        return float(np.min(_each(race.hold_out, n, tested).bound))

    few, many = (race.pac_bayes(n, 0).bound for n in (_FEW, _MANY))
    return Question(
        f"Can any split beat PAC-Bayes on {_FEW} labels? And on {_MANY:,}?",
        f"Not on {_FEW}: the best split averages {best_split(_FEW):.3f} against {few:.3f}, unless "
        f"you spoil the prior. On {_MANY:,} it wins, {best_split(_MANY):.3f} against {many:.3f}. "
        "PAC-Bayes pays off with few labels and a good prior.",
        controls=("labels", "held"),
    )


def _card(method: Method) -> Card:
    readout = Readout(
        value=formatted("{:.3f}", method.now.bound),
        badge="simulated, not itself a bound",
        detail=formatted("Average true error {:.3f}", method.now.true_risk),
    )
    return Card(f"{method.name}: average bound", readout, method.colour)


def _on_best_rules(spoil: float) -> str:
    share = race.spoiled_prior(spoil)[:_BEST].sum()
    return f"{100 * share:.2g}%" if share >= 1e-4 else "under 0.01%"


def content(values: Values) -> LessonContent:
    n, sizes, catoni = values["labels"], np.array(SIZES, dtype=float), BOUNDS["catoni"]
    along, now = _both(values, sizes), _both(values, n)
    leads, tested = race.lead(*along), _tested(n, values["held"])
    methods = [
        Method("PAC-Bayes", catoni.colour, catoni.dash, along[0], leads > 0, now[0]),
        Method("Test set", INK, "solid", along[1], leads < 0, now[1]),
    ]
    verdict = choose_each(_VERDICTS, race.lead(*now))
    remark = (
        "The prior gives the {} best rules {} of its weight. The split is {:,.0f} to learn from "
        "and {:,.0f} to test on."
    )
    on_best = formatted(_on_best_rules, values["spoil"])
    return LessonContent(
        lesson=Lesson(
            _SETUP, _question(), "So far one rule made each prediction. What if many vote?"
        ),
        sentence=formatted("With {:,.0f} labels, {}", n, verdict),
        remark=formatted(remark, _BEST, on_best, n - tested, tested),
        cards=[_card(each) for each in methods],
        figures={"race": against_labels(sizes, n, methods)},
    )


def actions(values: Values, shown: PageContent) -> Actions:
    return Actions(
        caption=f"{shown.sentence} {phrases.card_values(shown.cards)}. {shown.remark} These are "
        f"averages over {race.SAMPLES:,} simulated samples at δ = {race.DELTA}, and are not "
        f"themselves bounds. A share of {readable(values['held'])} is kept for testing."
    )


VIEW = lesson_view(
    name="test_set",
    title="Why not a test set?",
    content=content,
    controls=lambda values: Controls(main=["labels", "held", "spoil"]),
    actions=actions,
    conditions="A bound holds only if the method, the split and the prior are chosen beforehand.",
    notes=[
        f"The rules err independently, with true errors from {race.TRUE_RISKS[0]} to "
        f"{race.TRUE_RISKS[-1]}. PAC-Bayes takes the Gibbs posterior and Catoni's bound, both at "
        "λ = 10√n, and covers a rule drawn at random from that posterior. The test set takes "
        "Clopper and Pearson's hold-out bound, and covers the one rule that was picked.",
        f"Each point averages the 95% bounds of {race.SAMPLES:,} simulated samples. A method wins "
        "if it leads by more than three standard errors. Trying several splits on one real sample "
        "and quoting the best gives no bound, unless δ is shared among them.",
    ],
    is_slow=True,
)
