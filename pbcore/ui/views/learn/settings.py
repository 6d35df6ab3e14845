"""The settings of Learn. Names, options and their meanings are public: links hold them."""

from dataclasses import replace
from functools import cached_property

from pbcore.theory.catalogue import BOUNDS, MAIN
from pbcore.ui.settings.common import DELTA, KL, LAM, RISK, SEED, N
from pbcore.ui.settings.kinds import Choice, Flag, Number
from pbcore.ui.settings.page import PageSettings

MOST_RULES, ORIGINALS, SAMPLES = 1000, 10, 1000
#: The least and the largest weight of the second lesson.
PLANE = (-3, 6)
TEST_SET = "test_set"
STEPS = {"1": "1. Convexity", "2": "2. Change of measure", "3": "3. Markov", "4": "4. Maurer"}
#: The numbers of labels at which the race with a test set is simulated.
SIZES = (10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000, 2000)
HELD = Number(
    name="held",
    label="Share kept for testing",
    help="The test set's share of the labels. The rule is picked on the others.",
    default=0.5,
    limits=(0.1, 0.9),
    slider=(0.1, 0.9),
    step=0.1,
)


class _Labels(Number):
    """Its slider stops only where the curves have points, so that a drag simulates nothing new."""

    @cached_property
    def stops(self) -> tuple[float, ...]:
        return SIZES


_COUNTS = (1, MOST_RULES)
_RULES = Number(name="", label="", default=1, limits=_COUNTS, slider=_COUNTS, whole=True)
_WEIGHT = Number(name="", label="", default=None, limits=PLANE, slider=PLANE, step=0.05)
_SHIFT = Number(name="", label="", default=None, limits=(-4, 4), slider=(-3, 3), step=0.025)
_SPREAD = Number(
    name="",
    label="",
    help="The posterior's standard deviation along this weight. The prior's is 1.",
    default=None,
    limits=(0.01, 3),
    slider=(0.05, 2),
    step=0.01,
)

LEARN = PageSettings(
    "learn",
    replace(_RULES, name="rules", label="Rules tried M"),
    Choice(
        name="pay",
        label="What to do about the search",
        default="nothing",
        options={"nothing": "Ignore it", "log": "Pay for all M", "spread": "Use the best k"},
        buttons=True,
    ),
    replace(_RULES, name="spread", label="Rules kept k", default=10),
    Flag(name="copies", label=f"Rules are copies of {ORIGINALS} originals", default=False),
    replace(_WEIGHT, name="w1", label="Posterior's weight 1", default=-1.0),
    replace(_WEIGHT, name="w2", label="Posterior's weight 2", default=2.5),
    Flag(
        name="curves",
        label="Show curves of equal bound",
        # Links of release 1.1.0 lack it, and showed them. The lesson before leads here without.
        default=lambda values: values["lesson"] == "two_weights",
    ),
    replace(_SHIFT, name="shift", label="Move weight 1", default=1.5),
    replace(_SHIFT, name="shift2", label="Move weight 2", default=0.0),
    replace(_SPREAD, name="sigma1", label="Spread σ of weight 1", default=0.5),
    replace(_SPREAD, name="sigma2", label="Spread σ of weight 2", default=0.8),
    Number(
        name="rho",
        label="Correlation of the two weights",
        default=0.0,
        limits=(-0.999, 0.999),
        slider=(-0.99, 0.99),
        step=0.01,
    ),
    replace(
        N,
        name="dim",
        label="Number of weights",
        help="",
        default=2,
        limits=(2, 1e9),
        slider=(2, 1e6),
    ),
    replace(
        RISK,
        name="closer",
        label="Pre-training",
        hint="moves the prior this share of the way to the posterior",
        help="It stands for a prior that was trained on other examples than those in the bound.",
        default=0.0,
    ),
    replace(
        LAM,
        hint="how strongly the rules that fit are favoured",
        help="The posterior and its bound share this λ. Fix it before you see the examples.",
        default=60.0,
        limits=(0.01, 1e6),
        slider=(0.1, 10_000),
    ),
    Number(
        name="rival",
        label="Tilt the rival",
        hint="toward lower or higher thresholds",
        help="The rival is the Gibbs posterior, tilted toward lower or higher thresholds.",
        default=0.0,
        limits=(-100, 100),
        slider=(-40, 40),
        step=0.5,
    ),
    SEED,
    Number(
        name="samples",
        label="Samples drawn",
        # Links of release 1.0.0 lack it, and showed them all. Other lessons lead here with a few.
        default=lambda values: SAMPLES if values["lesson"] == "confidence" else 100,
        limits=(0, SAMPLES),
        slider=(0, SAMPLES),
        step=10,
        whole=True,
    ),
    Choice(
        name="watch",
        label="Bound in the figure",
        default="maurer",
        options={each: BOUNDS[each].name for each in MAIN} | {TEST_SET: "Hold-out bound"},
    ),
    replace(DELTA, limits=(1e-6, 0.5), slider=(0.001, 0.5)),
    Flag(name="cheat", label="Cheat: choose the prior after seeing the sample", default=False),
    replace(N, default=10_000, limits=(10, 1e12)),
    replace(RISK, help="", default=0.02, limits=(0, 0.5), slider=(0, 0.5)),
    replace(
        N, name="weights", label="Number of weights", help="", slider=(1, 1e6), limits=(1, 1e12)
    ),
    replace(KL, hint="how far training moved the model", default=200.0),
    Choice(name="step", label="Step of the proof", default="1", options=STEPS, buttons=True),
    replace(_RULES, name="drawn", label="Samples drawn", help="The figure shows the last one."),
    Flag(name="peek", label="Cheat: choose the prior after the sample", default=False),
    _Labels(name="labels", label="Labels n", default=50, limits=(SIZES[0], SIZES[-1]), whole=True),
    HELD,
    Number(
        name="spoil",
        label="Spoil the prior",
        hint="moves its weight to the bad rules",
        help="At s, the worst rule has 10 to the power s times the weight of the best.",
        default=0.0,
        limits=(0, 8),
        slider=(0, 8),
        step=0.5,
    ),
    Number(
        name="coincide",
        label="Errors that coincide",
        hint="at 0 the rules err independently, and at 1 always together",
        help="The share of examples on which all rules are right or wrong together.",
        default=0.8,
        limits=(0, 1),
        slider=(0, 1),
        step=0.01,
    ),
)
