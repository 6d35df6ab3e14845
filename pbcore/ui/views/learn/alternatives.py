"""Lesson 4: PAC-Bayes beside the VC bound, Occam's bound and a hold-out set."""

import math
from typing import Any

import numpy as np

from pbcore.figures import lessons
from pbcore.figures.comparison import grid, input_axis
from pbcore.figures.lessons import Series
from pbcore.figures.parts import FIRST, INK, SECOND
from pbcore.rounding import is_vacuous, round_up
from pbcore.theory.baselines import clopper_pearson, occam, vc
from pbcore.theory.bounds import maurer, mcallester
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import phrases
from pbcore.validation import Value

_DELTA, _BITS_A_WEIGHT = 0.05, 8


def _calls(values: Values, n: Value) -> list[tuple[Any, dict[str, Value]]]:
    risk, weights = values["risk"], values["weights"]
    common = {"empirical_risk": risk, "n": n, "delta": _DELTA}
    held_out = n // 5
    errors = np.ceil(np.round(risk * held_out, 6)).tolist()
    return [
        (vc, common | {"vc_dim": weights}),
        (occam, common | {"bits": _BITS_A_WEIGHT * weights}),
        (maurer, common | {"kl": values["kl"]}),
        (clopper_pearson, {"errors": errors, "n": held_out, "delta": _DELTA}),
    ]


def content(values: Values) -> PageContent:
    n, weights = values["n"], values["weights"]
    styles = [
        ("VC", SECOND, "longdash", f"dimension {weights:,}"),
        ("Occam", FIRST, "dot", f"{_BITS_A_WEIGHT * weights:,} bits"),
        ("PAC-Bayes (Maurer)", BOUNDS["maurer"].colour, "solid", f"KL {values['kl']:g}"),
        ("Hold-out", INK, "dashdot", f"{n // 5:,} examples set aside"),
    ]
    ns = grid("n", input_axis("n", [n]))
    calls = _calls(values, n)
    now = {
        style[0]: function(**given) for style, (function, given) in zip(styles, calls, strict=True)
    }
    curves = [
        Series(*style[:3], function(**given))
        for style, (function, given) in zip(styles, _calls(values, ns), strict=True)
    ]
    _, _, pac_bayes, holdout = now.values()
    loose = mcallester(**calls[2][1])
    budget = (values["kl"] + math.log(2 * math.sqrt(n) / _DELTA)) / n
    vacuous = " A bound of 1 or more is vacuous." * any(map(is_vacuous, now.values()))
    return PageContent(
        sentence=f"On {n:,} examples, with 95% confidence, Maurer certifies {round_up(pac_bayes)}, "
        f"McAllester {round_up(loose)}, and a hold-out fifth {round_up(holdout)}."
        f"{phrases.caveat(pac_bayes) or vacuous}",
        cards=[
            Card(
                name,
                Readout(
                    value=round_up(now[name]),
                    detail=detail,
                    badge=phrases.badge(now[name], min(now.values())),
                ),
                "" if colour == INK else colour,
            )
            for name, colour, _, detail in styles
        ],
        figures={
            "alternatives": lessons.alternatives(ns, curves, n, now),
            "pinsker": lessons.pinsker(values["risk"], budget),
        },
        exercise=(
            "Drag the empirical risk from 0 to 0.5. When does Maurer beat McAllester by most?",
            "At 0, while the bounds are useful. Both spend the same budget B. McAllester replaces "
            "kl by Pinsker's parabola, which hugs it near 0.5 but is far flatter near 0, so it "
            "reaches the budget much later.",
        ),
        notes=[
            "VC and Occam pay for the whole model: here a linear classifier, whose VC dimension is "
            f"its number of weights, stored at {_BITS_A_WEIGHT} bits a weight. PAC-Bayes pays only "
            "for the KL, which you set. All four are given the same error rate, which flatters the "
            "hold-out set, since it leaves a fifth fewer examples to train on. PAC-Bayes bounds a "
            "randomised classifier, and the others a single one. Each holds if chosen beforehand."
        ],
        code="\n".join(f"print({snippets.call(f.__name__, given)})" for f, given in calls),
    )
