"""Lesson 1: what moving and squeezing a Gaussian posterior costs."""

from typing import Any

import numpy as np

from pbcore.figures import lessons
from pbcore.rounding import is_vacuous, round_up
from pbcore.theory.bounds import maurer
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import gaussian_kl_full, gaussian_kl_isotropic
from pbcore.ui import snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases

_HELD = {"empirical_risk": 0.1, "n": 1000, "delta": 0.05}


def content(values: Values) -> PageContent:
    first, second, dim = values["sigma1"], values["sigma2"], values["dim"]
    covariance = values["rho"] * first * second
    cov_q = np.array([[first**2, covariance], [covariance, second**2]])
    mean_q = np.array([values["shift"], 0.0])
    mean_p = values["closer"] * mean_q

    # Further weights repeat the pair that is drawn, and an odd one out repeats the first weight.
    pairs, odd = divmod(dim, 2)
    pair: dict[str, Any] = {"mean_q": [0, 0], "cov_q": cov_q.tolist()}
    pair |= {"mean_p": [0, 0], "cov_p": [[1, 0], [0, 1]]}
    single: dict[str, Any] = {"dim": 1, "sq_dist": 0, "var_q": first**2, "var_p": 1}
    moved = single | {"sq_dist": float(mean_q[0] - mean_p[0]) ** 2, "var_q": 1}
    mean_part = (pairs + odd) * gaussian_kl_isotropic(**moved)
    variance_part = pairs * gaussian_kl_full(**pair) + odd * gaussian_kl_isotropic(**single)
    kl = mean_part + variance_part
    bound = maurer(kl=kl, **_HELD)

    return PageContent(
        sentence=f"With {dim:,} weights this posterior is {kl:,.2f} nats from the prior, so an "
        f"error of 0.1 on 1,000 examples certifies a true risk of {round_up(bound)} or less, with "
        f"95% confidence.{phrases.caveat(bound)}",
        cards=[
            Card("Mean part of KL", Readout(value=f"{mean_part:,.2f}", detail="for moving away")),
            Card(
                "Variance part", Readout(value=f"{variance_part:,.2f}", detail="for changing shape")
            ),
            Card(
                "Maurer's bound",
                Readout(value=round_up(bound), badge="vacuous" * is_vacuous(bound)),
                BOUNDS["maurer"].colour,
            ),
        ],
        figures={"gaussians": lessons.gaussians(mean_q, cov_q, mean_p)},
        exercise=(
            "Raise the number of weights to 10,000. Can you get a useful bound back?",
            "Yes. KL adds up over weights, so each must cost almost nothing. Set both σ to 1 and "
            "the correlation to 0, which removes the variance part, and pre-training to 0.95, "
            "which puts the prior next to the posterior. Big nets are certified this way: as much "
            "noise as they can bear, round a prior that already knows a lot.",
        ),
        notes=[
            "The prior is your guess about the weights before seeing the data, and the posterior "
            "is your choice after. KL measures how much the data made you change your mind, and "
            "the bound charges for it. Further weights are copies of the two drawn here. "
            "Pre-training must use other data than the examples counted in n.",
        ],
        links={
            "Take these numbers to": links.hand_over(
                "learn", {"risk": 0.1, "kl": kl, "n": 1000, "delta": 0.05}
            )
        },
        code=f"mean_part = {pairs + odd} * {snippets.call('gaussian_kl_isotropic', moved)}\n"
        f"variance_part = {pairs} * {snippets.call('gaussian_kl_full', pair)}\n"
        f"variance_part += {odd} * {snippets.call('gaussian_kl_isotropic', single)}\n"
        "print(pbcore.maurer(empirical_risk=0.1, kl=mean_part + variance_part, n=1000, "
        "delta=0.05))",
    )
