"""The settings table. Names, options and their meanings are public: links hold them."""

from dataclasses import replace
from typing import Any

from pbcore.catalogue import BOUNDS, MAIN
from pbcore.ui.settings.kinds import Choice, Flag, Number, Numbers, Printed, Several, Values
from pbcore.ui.settings.page import Page

RISK = Number(
    name="risk",
    label="Empirical risk r",
    help="Error on the sample, averaged over the posterior: the Gibbs risk, not the mean net's.",
    default=0.1,
    limits=(0, 1),
    slider=(0, 1),
    step=0.005,
)
KL = Number(
    name="kl",
    label="KL divergence",
    help="How far the posterior has moved from the prior, in nats, summed over all weights.",
    default=5.0,
    limits=(0, 1e15),
    slider=(0.01, 1e6),
)
N = Number(
    name="n",
    label="Sample size n",
    help="Independent examples that the prior has not seen.",
    default=1000,
    limits=(1, 1e15),
    slider=(10, 1e7),
    whole=True,
)
DELTA = Number(
    name="delta",
    label="Failure chance δ",
    help="The chance of drawing a sample for which the bound is wrong.",
    default=0.05,
    limits=(1e-300, 0.999999),
    slider=(1e-9, 0.5),
)
LAM = Number(
    name="lam",
    label="Catoni's λ",
    help="Only Catoni's bound uses it, and it must be fixed before seeing the data.",
    default=300.0,
    limits=(1e-9, 1e15),
    slider=(0.1, 1e8),
)
#: The inputs of a bound, by their names in a link.
INPUTS = {setting.name: setting for setting in (RISK, KL, N, DELTA, LAM)}
SYMBOLS = {"n": "n", "kl": "KL", "delta": "δ", "lam": "λ", "risk": "risk"}


def inputs_of(values: Values) -> dict[str, Any]:
    """The inputs of a bound among a page's settings."""
    return {name: values[name] for name in INPUTS}


SEED = Number(
    name="seed",
    label="Seed",
    help="The same seed gives the same sample and the same result.",
    default=0,
    limits=(0, 999_999_999),
    whole=True,
)
BOUND = Choice(
    name="bound",
    label="Bound",
    default="maurer",
    options={bound.id: bound.name for bound in BOUNDS.values()},
)
_ALSO = Several(
    name="also",
    label="Other bounds",
    default=(),
    options={bound: name for bound, name in BOUND.options.items() if bound not in MAIN},
)
_TUNE = Flag(
    name="tune",
    label="Tune λ honestly",
    help="Try a grid of λ fixed in advance, and pay for every value tried.",
    default=False,
)


def _family(name: str, label: str, each: Number, default: tuple[float, ...]) -> Numbers:
    return Numbers(
        name=name,
        label=label,
        default=default,
        each=(each,) * 6,
        counts=lambda count: 1 <= count <= 6,
        expected="one to six numbers with spaces between them",
    )


COMPARE = Page(
    "compare",
    "What do the bounds give?",
    *INPUTS.values(),
    Choice(
        name="view",
        label="View",
        default="panels",
        options={"panels": "Side by side", "sweeps": "Four sweeps", "families": "Families"},
    ),
    Choice(name="x", label="Plot against", default="n", options=SYMBOLS),
    _TUNE,
    _ALSO,
    Flag(name="zoom", label="Zoom in on the current values", default=False),
    replace(BOUND, name="family"),
    _family("kls", "One curve for each KL", KL, (0.1, 1, 5, 10)),
    _family("ns", "One curve for each n", N, (100, 500, 1000, 5000)),
    Numbers(
        name="pin",
        label="Pinned curves",
        default=(),
        each=tuple(INPUTS.values()),
        counts=lambda count: count in (0, len(INPUTS)),
        expected="five numbers: risk, KL, n, δ and λ",
    ),
)

_UNKNOWNS = {name: SYMBOLS[name] for name in ("n", "kl", "risk", "delta")}
_SIGMA = Number(name="", label="", default=None, limits=(1e-12, 1e12), slider=(0.001, 10))

PLAN = Page(
    "plan",
    "What reaches my target?",
    Choice(
        name="view",
        label="View",
        default="solve",
        options={
            "solve": "Solve",
            "map": "Tightest bound",
            "kl": "Estimate KL",
            "draws": "Draws",
        },
    ),
    Choice(name="unknown", label="Solve for", default="n", options=_UNKNOWNS),
    Number(
        name="target",
        label="Target",
        help="The bound that you want.",
        default=0.05,
        limits=(1e-12, 0.999999),
        slider=(0.001, 0.95),
    ),
    replace(RISK, default=0.02),
    replace(KL, default=100.0),
    replace(N, default=10_000),
    DELTA,
    replace(LAM, default=10_000.0),
    _TUNE,
    _ALSO,
    Choice(name="x", label="Across", default="n", options=SYMBOLS),
    Choice(name="y", label="Up", default="kl", options=SYMBOLS),
    Choice(
        name="model",
        label="What I know",
        default="gaussian",
        options={"gaussian": "A Gaussian", "compressed": "A file size"},
    ),
    replace(N, name="dim", label="Number of weights", help="", default=10_000, slider=(1, 1e8)),
    Number(
        name="distance",
        label="Distance of the means",
        help="The Euclidean distance from the prior's mean to the posterior's.",
        default=1.0,
        limits=(0, 1e12),
        slider=(0.01, 1000),
    ),
    replace(_SIGMA, name="sigma_q", label="Posterior σ", default=0.09),
    replace(_SIGMA, name="sigma_p", label="Prior σ", default=0.1),
    Number(name="size", label="Compressed size", default=1.0, limits=(0, 1e12), slider=(0.01, 1e6)),
    Choice(name="unit", label="Unit", default="kB", options={"bits": "bits", "kB": "kB"}),
    Number(
        name="slack",
        label="Largest slack",
        help="How much the Monte Carlo step may add to the measured risk.",
        default=0.002,
        limits=(1e-6, 0.5),
        slider=(1e-5, 0.1),
    ),
    replace(DELTA, name="delta_mc", label="Monte Carlo δ′", default=0.01),
)


def _printed(number: Number, default: Any, *, rounds: bool = False) -> Printed:
    """`number` as a cell of a published table. A typed risk or KL is taken to be rounded."""
    fields: dict[str, Any] = {name: getattr(number, name) for name in number.__dataclass_fields__}
    fields.update(default=default, also={"rounded": "1"} if rounds else {})
    return Printed(**fields)


CHECK = Page(
    "check",
    "Do these numbers follow?",
    Choice(
        name="view",
        label="View",
        default="row",
        options={"row": "One row", "table": "A table"},
    ),
    BOUND,
    _printed(RISK, "0.028", rounds=True),
    _printed(KL, "5144", rounds=True),
    replace(N, default=55_000),
    replace(DELTA, default=0.025),
    _printed(
        replace(
            RISK, name="claimed", label="Claimed bound", help="", limits=(0, 1e15), optional=True
        ),
        # The example's claim is not a claim about anyone else's inputs.
        lambda values: "0.161" if (values["risk"], values["kl"]) == ("0.028", "5144") else "",
    ),
    replace(LAM, default=None, optional=True),
    replace(
        N,
        name="draws",
        label="Monte Carlo draws",
        help="Leave it empty if the risk is exact, or already includes the Monte Carlo step.",
        default=None,
        slider=None,
        optional=True,
    ),
    replace(
        DELTA, name="delta_mc", label="Monte Carlo δ′", default=None, slider=None, optional=True
    ),
    Flag(
        name="rounded",
        label="Risk and KL are rounded as printed",
        help="Changing either one turns this on. Values that come by link are exact.",
        default=False,
    ),
)

_SPREAD = replace(_SIGMA, limits=(0.01, 3), slider=(0.05, 2), step=0.01)

LEARN = Page(
    "learn",
    "What does it all mean?",
    Choice(
        name="lesson",
        label="Lesson",
        default="kl",
        options={
            "kl": "1. What KL costs",
            "gibbs": "2. Gibbs posterior",
            "confidence": "3. What 95% means",
            "alternatives": "4. Alternatives",
        },
    ),
    Number(
        name="shift",
        label="Move the posterior",
        default=1.5,
        limits=(-4, 4),
        slider=(-3, 3),
        step=0.025,
    ),
    replace(_SPREAD, name="sigma1", label="σ of weight 1", default=0.5),
    replace(_SPREAD, name="sigma2", label="σ of weight 2", default=0.8),
    Number(
        name="rho",
        label="Correlation",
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
        help="The share of the way that the prior has moved toward the posterior's mean.",
        default=0.0,
    ),
    replace(LAM, label="λ", default=60.0, limits=(0.01, 1e6), slider=(0.1, 10_000)),
    Number(
        name="rival",
        label="Shift a rival posterior",
        help="The rival is the Gibbs posterior, tilted toward lower or higher thresholds.",
        default=0.0,
        limits=(-100, 100),
        slider=(-40, 40),
        step=0.5,
    ),
    SEED,
    replace(DELTA, limits=(1e-6, 0.5), slider=(0.001, 0.5)),
    Flag(name="cheat", label="Cheat: choose the prior after seeing the data", default=False),
    replace(N, default=10_000, limits=(10, 1e12)),
    replace(RISK, default=0.02, limits=(0, 0.5), slider=(0, 0.5), step=0.0025),
    replace(
        N, name="weights", label="Number of weights", help="", slider=(1, 1e6), limits=(1, 1e12)
    ),
    replace(KL, default=200.0),
)

REFERENCE = Page(
    "reference",
    "What does each bound say?",
    replace(BOUND, default="mcallester"),
    *INPUTS.values(),
)
