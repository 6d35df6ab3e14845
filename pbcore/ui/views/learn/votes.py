"""A majority vote can be far better than its voters, and only some bounds can see that."""

import numpy as np

from pbcore.figures.frames import choose_each, formatted
from pbcore.figures.lessons.votes import against_coincidence
from pbcore.rounding import readable
from pbcore.theory import voters
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Value
from pbcore.ui.content import (
    Actions,
    Card,
    Glide,
    Lesson,
    LessonContent,
    PageContent,
    Question,
    Readout,
)
from pbcore.ui.settings.kinds import Values
from pbcore.ui.view import Controls
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bound_readout, lesson_view

_ON_VOTES = [bound for bound in BOUNDS.values() if bound.covers is Predictor.VOTE]
_ALONG = np.linspace(0, 1, 41)
_LESSON = Lesson(
    f"Each of {voters.RULES} weak rules errs on {voters.RULE_ERROR:.0%} of all examples. Their "
    "majority vote errs only where most of them do. You set how often their errors coincide.",
    Question(
        "Pull the errors apart. Which bounds notice that the vote gets better?",
        "The tandem bound and the C-bound, which count how often two rules err together or "
        "differ. Twice Maurer's bound knows only each rule's error, and that never changes.",
        controls=("coincide",),
    ),
    "Now watch a real net earn its bound.",
    Glide("Pull the errors apart", sets={"coincide": "0"}, seconds=5, restart={"coincide": "1"}),
)
_LEADERS = ("Twice Maurer is tightest.", "A bound on pairs is tightest.")


def _bounds(sample: dict[str, Value]) -> dict[Bound, Value]:
    return {bound: bound.evaluate(**sample, delta=DELTA) for bound in _ON_VOTES}


def content(values: Values) -> LessonContent:
    coincide, seed = values["coincide"], values["seed"]
    sample, true = voters.measured(coincide, seed), voters.true_vote_error(coincide)
    now, curves = _bounds(sample), _bounds(voters.measured(_ALONG, seed))
    first_order, *second_order = now.values()
    truth = Readout(value=formatted("{:.4f}", true), detail="known in this world")
    return LessonContent(
        lesson=_LESSON,
        sentence=formatted(
            "Each rule errs {:.0%} of the time, and their vote {:.1%}. {}",
            voters.RULE_ERROR,
            true,
            choose_each(_LEADERS, np.min(second_order, axis=0) < first_order),
        ),
        remark=formatted(
            "On {:,} examples, one drawn rule errs {:.1%} of the time. Two err together {:.1%} of "
            "the time, and differ {:.1%}.",
            *(sample[name] for name in ("n", "empirical_risk", "tandem_risk", "disagreement")),
        ),
        cards=[
            Card("True error of the vote", truth),
            *(Card(b.name, bound_readout(value), b.colour, b.id) for b, value in now.items()),
        ],
        figures={"votes": against_coincidence(_ALONG, curves, coincide, now)},
    )


def actions(values: Values, shown: PageContent) -> Actions:
    return Actions(
        buttons=[links.fresh_sample(values["seed"])],
        caption=f"{phrases.card_values(shown.cards)}. A share {readable(values['coincide'])} of "
        f"the errors coincide. {shown.remark} KL = 0, δ = {DELTA}, seed {values['seed']}.",
    )


VIEW = lesson_view(
    name="votes",
    title="Why do votes help?",
    content=content,
    controls=lambda values: Controls(main=["coincide"]),
    actions=actions,
    conditions="Each bound holds with 95% confidence, if it was chosen before seeing the sample.",
    notes=[
        "There are two classes. On the share of examples that you set, one coin decides whether "
        "all rules err, and elsewhere each rule has its own coin. Prior and posterior both weigh "
        "the rules equally, so KL is 0. The curves use one sample of coins for every share.",
        "Where the vote errs, at least half of the rules do. So one drawn rule errs there at least "
        "half of the time, which gives twice Maurer's bound, and two both err at least a quarter "
        "of the time, which gives the tandem bound's factor 4. The C-bound applies Cantelli's "
        "inequality to the vote's margin, whose mean is 1 − 2r and whose mean square is 1 − 2d.",
    ],
)
