"""A majority vote can be far better than its voters, and only some bounds can see that.

On a share `coincide` of all examples, one coin decides whether every rule errs. On the others each
rule has a coin of its own. Prior and posterior both weigh the rules equally, so KL is 0.
"""

import math
from collections.abc import Mapping

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import choose_each, format_text
from pbcore.figures.parts import INK, Axis, Figure
from pbcore.rounding import readable
from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Value, unwrap
from pbcore.ui.content import Actions, Card, PageContent, Readout
from pbcore.ui.settings.kinds import Number, Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.learn.common import DELTA, bound_readout
from pbcore.ui.views.learn.lesson import Glide, Lesson, LessonContent, LessonView, Question

RULES, RULE_ERROR, EXAMPLES = 51, 0.2, 20_000
#: How often most of the rules err, where each has its own coin.
_MOST_ERR = sum(
    math.comb(RULES, k) * RULE_ERROR**k * (1 - RULE_ERROR) ** (RULES - k)
    for k in range(RULES // 2 + 1, RULES + 1)
)
_ON_VOTES = [bound for bound in BOUNDS.values() if bound.covers is Predictor.VOTE]
_COINCIDE = Number(
    name="coincide",
    label="Errors that coincide",
    hint="at 0 the rules err independently, and at 1 always together",
    help="The share of examples on which all rules are right or wrong together.",
    default=0.8,
    limits=(0, 1),
    slider=(0, 1),
    step=0.01,
)
_LESSON = Lesson(
    f"Each of {RULES} weak rules errs on {RULE_ERROR:.0%} of all examples. Their majority vote "
    "errs only where most of them do. You set how often their errors coincide.",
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


def true_vote_error(coincide: Value) -> Value:
    return coincide * RULE_ERROR + (1 - coincide) * _MOST_ERR


def sample_inputs(coincide: Value, seed: int) -> dict[str, Value]:
    """The inputs of the bounds on one sample. Every value of `coincide` gets the same coins."""
    rng = np.random.default_rng(seed)
    shared = np.searchsorted(np.sort(rng.random(EXAMPLES)), coincide)
    # The share of the rules that err on each example, with one coin and with a coin each.
    together = rng.random(EXAMPLES) < RULE_ERROR
    apart = rng.binomial(RULES, RULE_ERROR, EXAMPLES) / RULES

    def mean(power: int) -> Value:
        changes = np.append(0, np.cumsum(together - apart**power))
        return unwrap((np.sum(apart**power) + changes[shared]) / EXAMPLES)

    risk, both_err = mean(1), mean(2)
    return {
        "empirical_risk": risk,
        "tandem_risk": np.minimum(both_err, risk),
        "disagreement": np.maximum(2 * (risk - both_err), 0),
        "kl": 0,
        "n": EXAMPLES,
    }


def _bounds(sample: dict[str, Value]) -> dict[Bound, Value]:
    return {bound: bound.evaluate(**sample, delta=DELTA) for bound in _ON_VOTES}


def _figure(seed: int, at: Value, now: Mapping[Bound, Value]) -> Figure:
    along = np.linspace(0, 1, 41)
    curves = _bounds(sample_inputs(along, seed))
    x, y = Axis("Share of errors that all rules make together", 0, 1), Axis("Error", 0, 0.95)
    gibbs, true = [RULE_ERROR] * 2, true_vote_error
    traces = [
        parts.line("gibbs", [0, 1], gibbs, name="True error of one rule", dash="dot", width=1.5),
        parts.line("true", along, true(along), name="True error of the vote", colour=INK, width=3),
        *(parts.bound_line(bound, along, values) for bound, values in curves.items()),
    ]
    markers = [parts.bound_point(bound, at, value) for bound, value in now.items()]
    markers.append(parts.points("true_now", at, true(at), name="The vote, now", size=13))
    traces += [parts.with_meta(marker, drag={"x": "coincide"}) for marker in markers]
    return parts.figure("Three bounds on the vote's true error", x, y, traces, labelled=True)


def content(values: Values) -> LessonContent:
    coincide, seed = values["coincide"], values["seed"]
    sample, true = sample_inputs(coincide, seed), true_vote_error(coincide)
    now = _bounds(sample)
    first_order, *second_order = now.values()
    truth = Readout(value=format_text("{:.4f}", true), detail="known in this world")
    return LessonContent(
        lesson=_LESSON,
        sentence=format_text(
            "Each rule errs {:.0%} of the time, and their vote {:.1%}. {}",
            RULE_ERROR,
            true,
            choose_each(_LEADERS, np.array(second_order).min(axis=0) < first_order),
        ),
        remark=format_text(
            "On {:,} examples, one drawn rule errs {:.1%} of the time. Two err together {:.1%} of "
            "the time, and differ {:.1%}.",
            *(sample[name] for name in ("n", "empirical_risk", "tandem_risk", "disagreement")),
        ),
        cards=[
            Card("True error of the vote", truth),
            *(Card(b.name, bound_readout(value), b.colour, b.id) for b, value in now.items()),
        ],
        figures={"votes": _figure(seed, coincide, now)},
    )


def actions(values: Values, shown: PageContent) -> Actions:
    return Actions(
        buttons=[links.fresh_sample(values["seed"])],
        caption=f"{phrases.card_values(shown.cards)}. A share {readable(values['coincide'])} of "
        f"the errors coincide. {shown.remark} KL = 0, δ = {DELTA}, seed {values['seed']}.",
    )


VIEW = LessonView(
    name="votes",
    title="Why do votes help?",
    content=content,
    main=[_COINCIDE],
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
