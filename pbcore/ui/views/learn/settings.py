"""The settings of Learn. Names, options and their meanings are public: links hold them."""

from dataclasses import replace

from pbcore.ui.settings.common import DELTA, KL, LAM, RISK, SEED, N
from pbcore.ui.settings.kinds import Choice, Flag, Number
from pbcore.ui.settings.page import Page

_SPREAD = Number(name="", label="", default=None, limits=(0.01, 3), slider=(0.05, 2), step=0.01)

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
