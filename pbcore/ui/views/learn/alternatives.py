"""PAC-Bayes beside the VC bound, Occam's bound and a hold-out set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from pbcore.figures import budget, parts
from pbcore.figures.comparison import grid, input_axis
from pbcore.figures.frames import Text, either, format_text
from pbcore.figures.parts import FIRST, INK, SECOND, Axis, Figure
from pbcore.rounding import is_vacuous, readable, round_up
from pbcore.theory.baselines import clopper_pearson, clopper_pearson_curve, occam, vc
from pbcore.theory.bounds.maurer import maurer
from pbcore.theory.bounds.mcallester import mcallester
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.validation import Truth, Value, unwrap
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Card, Link, PageContent, Readout
from pbcore.ui.settings.common import KL, RISK, N
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases
from pbcore.ui.views.learn.common import DELTA, bound_text
from pbcore.ui.views.learn.drawing import Series, vacuous_line
from pbcore.ui.views.learn.lesson import Further, Lesson, LessonContent, LessonView, Question

_BITS_A_WEIGHT, _MANY = 8, 100_000
#: The points of each curve.
_POINTS = 25
_MAIN = [
    replace(
        N, name="weights", label="Number of weights", help="", slider=(1, 1e6), limits=(1, 1e12)
    ),
    replace(KL, hint="how far training moved the model", default=200.0),
    replace(N, default=10_000, limits=(10, 1e12)),
]
_FOLDED = [replace(RISK, help="", default=0.02, limits=(0, 0.5), slider=(0, 0.5))]
_SETUP = (
    "There are other ways to bound the true error. The VC bound pays for the number of weights, "
    "Occam's for the bits that store them, and PAC-Bayes only for KL. A hold-out bound pays with "
    "examples: a fifth become a test set."
)
_FLATTERS = "This flatters the test set: its model learns from fewer examples, yet errs no more."
_WHOLE_MISTAKES = (
    "A test set counts whole mistakes, so its error of {} is rounded up to {:,.0f} in {:,.0f}. One "
    "fewer would give {}, so the rounding alone may put it behind."
)


@dataclass(frozen=True)
class _Method:
    name: str
    colour: str
    dash: str
    function: Callable[..., Value]
    given: dict[str, Value]

    @cached_property
    def value(self) -> Value:
        """NaN where the VC theorem does not apply. Its function has 1 there, which is less."""
        applies = self.given["n"] >= self.given.get("vc_dim", 0)
        return np.where(applies, self.function(**self.given), np.nan)[()]


def _methods(
    values: Values, n: Value, hold_out: Callable[..., Value] = clopper_pearson
) -> list[_Method]:
    risk, weights = values["risk"], values["weights"]
    common = {"empirical_risk": risk, "n": n, "delta": DELTA}
    held_out = {"errors": unwrap(np.ceil(np.round(risk * (n // 5), 6))), "n": n // 5}
    style = BOUNDS["maurer"].colour, BOUNDS["maurer"].dash
    return [
        _Method("VC", SECOND, "longdash", vc, common | {"vc_dim": weights}),
        _Method("Occam", FIRST, "dot", occam, common | {"bits": _BITS_A_WEIGHT * weights}),
        _Method("PAC-Bayes", *style, maurer, common | {"kl": values["kl"]}),
        _Method("Hold-out", INK, "dashdot", hold_out, held_out | {"delta": DELTA}),
    ]


def _promise_text(value: Value) -> Text:
    return either(np.isnan(value) | is_vacuous(value), "nothing", bound_text(np.fmin(value, 1)))


def _question(values: Values, now: Sequence[Value]) -> Question:
    counting = _methods({**values, "weights": _MANY}, values["n"])[:2]
    answer = format_text(
        "They then promise: VC {}, Occam {}, PAC-Bayes {}, Hold-out {}. The last two do not count "
        "weights, and of those only PAC-Bayes lets you train on every example. The hard part is to "
        "keep KL small.",
        *map(_promise_text, [*(each.value for each in counting), *now[2:]]),
    )
    asked = f"Which of the four still promise anything with {_MANY:,} weights?"
    return Question(asked, answer, controls=("weights",))


def _rounding_decides(risk: Value, methods: Sequence[_Method]) -> tuple[Truth, Text]:
    """Whether rounding up to whole mistakes costs the hold-out bound its lead, and a sentence."""
    *others, hold_out = methods
    errors, tested = hold_out.given["errors"], hold_out.given["n"]
    fewer = np.floor(np.round(risk * tested, 6))
    with_fewer = clopper_pearson(errors=fewer, n=tested, delta=DELTA)
    best_other = reduce(np.fmin, (each.value for each in others))
    said = format_text(
        _WHOLE_MISTAKES, format_text(readable, risk), errors, tested, bound_text(with_fewer)
    )
    return (with_fewer < best_other) & (best_other < hold_out.value), said


def _card(method: _Method, least: Value, detail: Text) -> Card:
    value, is_none = method.value, np.isnan(method.value)
    readout = Readout(
        value=either(is_none, "none", bound_text(np.nan_to_num(value, nan=1))),
        badge=phrases.badge(np.where(is_none, np.inf, value), least),
        detail=either(is_none, "more weights than examples", detail),
    )
    return Card(method.name, readout, method.colour)


def _further(pac_bayes: _Method) -> Further:
    said = format_text(
        "Maurer's bound, used above, is {}, and McAllester's is {}. Compare's view “Why they "
        "differ” has this figure with sliders of its own.",
        bound_text(pac_bayes.value),
        bound_text(mcallester(**pac_bayes.given)),
    )
    return Further("Further in: why PAC-Bayes bounds differ", said, ["pinsker"])


def _figure(values: Values, now: Sequence[Value]) -> Figure:
    n = values["n"]
    ns = grid("n", input_axis("n", [np.min(n), np.max(n)]), _POINTS)
    x = Axis("Examples n", ns[0], ns[-1], log=True)
    # On a linear scale the two that matter most would lie on each other.
    lowest_tick = parts.decade_axis("", reduce(np.fmin, now) / 1.5, 1).low
    # It reaches below that tick, which would otherwise touch the first tick of the x axis.
    y = Axis("Bound on the true error", 0.8 * lowest_tick, 2, log=True)
    traces = [vacuous_line(x)]
    along = _methods(values, ns, clopper_pearson_curve)
    for i, (method, value) in enumerate(zip(along, now, strict=True)):
        curve = Series(method.name, method.colour, method.dash, np.asarray(method.value))
        marker = parts.points(f"now{i}", n, value, name=f"{curve.name}, now", colour=curve.colour)
        drag = {} if np.isnan(value).all() else {"x": "n"}
        marker = parts.with_meta(parts.keep_in_view(marker, x, y), drag=drag)
        traces += [curve.line(f"curve{i}", ns), marker]
    title = "The four bounds against the number of examples"
    return parts.figure(title, x, y, traces, labelled=True)


def content(values: Values) -> LessonContent:
    n, weights, kl, risk = (values[name] for name in ("n", "weights", "kl", "risk"))
    methods = _methods(values, n)
    now = [each.value for each in methods]
    details = (
        format_text("pays for {:,.0f} weight{}", weights, either(weights > 1, "s", "")),
        format_text("pays for {:,.0f} bits", _BITS_A_WEIGHT * weights),
        format_text("pays for KL = {:g}", kl),
        format_text("errs on {:,.0f} of {:,.0f} test examples", methods[3].given["errors"], n // 5),
    )
    is_close, about_rounding = _rounding_decides(risk, methods)
    least = np.where(is_close, np.nan, reduce(np.fmin, now))
    cards = [_card(each, least, detail) for each, detail in zip(methods, details, strict=True)]
    _, _, pac_bayes, hold_out = now
    highest = np.nan_to_num(reduce(np.maximum, now), nan=1)
    caveat = phrases.caveat(np.where(is_vacuous(highest), 1, pac_bayes))
    sentence = (
        "On {:,.0f} examples, with 95% confidence, PAC-Bayes puts the true error at {} or less, "
        "and the hold-out bound at {}."
    )
    question, further = _question(values, now), _further(methods[2])
    return LessonContent(
        lesson=Lesson(_SETUP, question, "That ends the first course.", further=further),
        sentence=format_text(sentence, n, bound_text(pac_bayes), bound_text(hold_out)),
        remark=phrases.sentences(either(is_close, about_rounding, _FLATTERS), caveat),
        cards=cards,
        figures={
            "alternatives": _figure(values, now),
            # Notebooks ask for it by this name.
            "pinsker": budget.distances(
                {"risk": risk, "kl": kl, "n": n, "delta": DELTA}, tuned=True
            ),
        },
    )


def actions(values: Values, shown: PageContent) -> Actions:
    methods = _methods(values, values["n"])
    calls = (snippets.call(m.function.__name__, m.given) for m in methods if not np.isnan(m.value))
    relaxed = float(mcallester(**methods[2].given))
    fair_race = Link(label="Run a fair race", sets={"lesson": "test_set"})
    return Actions(
        buttons=[fair_race],
        caption=f"{phrases.card_values(shown.cards)}; McAllester: "
        f"{round_up(relaxed)}. Bounds on the true error at training error "
        f"{readable(values['risk'])}, n = {values['n']:,}, {values['weights']:,} weights, KL = "
        f"{readable(values['kl'])}, δ = {DELTA}. PAC-Bayes is Maurer's bound. Each holds if chosen "
        "beforehand.",
        code=snippets.print_calls(calls),
    )


VIEW = LessonView(
    name="alternatives",
    title="Alternatives",
    content=content,
    main=_MAIN,
    folded=_FOLDED,
    actions=actions,
    conditions="Each holds if you choose it beforehand. A test set's errors are rounded up.",
    notes=[
        "The model is a linear classifier, whose VC dimension is its number of weights, stored "
        f"at {_BITS_A_WEIGHT} bits a weight. Its KL is whatever you set. A hold-out bound leaves "
        "a fifth fewer examples to train on, so its model would really err more. PAC-Bayes covers "
        "a model drawn at random from the posterior, and the others a single model."
    ],
)
