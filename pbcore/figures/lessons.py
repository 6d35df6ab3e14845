"""The figures of the four lessons."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pbcore.figures import parts
from pbcore.figures.parts import FIRST, GREY, INK, SECOND, Axis, Figure, Trace
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.divergences import bernoulli_kl
from pbcore.theory.kl_inverse import kl_inverse
from pbcore.theory.threshold_task import THRESHOLDS, GibbsLearner
from pbcore.validation import Array


class Series(NamedTuple):
    name: str
    colour: str
    dash: str
    values: Array

    def line(self, uid: str, x: Array, y: Array | None = None) -> Trace:
        style: dict[str, Any] = {"colour": self.colour, "dash": self.dash, "width": 3}
        return parts.line(uid, x, self.values if y is None else y, name=self.name, **style)


def gaussians(mean_q: Array, cov_q: Array, mean_p: Array) -> Figure:
    """The 1σ and 2σ contours of a posterior and of a prior with unit variance."""
    angle = np.append(np.linspace(0, 2 * np.pi, 61), np.nan)
    circle = np.stack([np.cos(angle), np.sin(angle)])
    rings = np.hstack([circle, 2 * circle])
    prior = mean_p[:, None] + rings
    posterior = mean_q[:, None] + np.linalg.cholesky(cov_q) @ rings
    traces = [
        parts.line("prior", *prior, name="Prior P, at 1σ and 2σ", dash="dash"),
        parts.line("posterior", *posterior, name="Posterior Q", colour=FIRST, width=3),
        parts.line("shift", *np.c_[mean_p, mean_q], name="Between the means", colour=INK, width=1),
    ]
    x, y = Axis("Weight 1", -5, 5), Axis("Weight 2", -2.6, 2.6)
    drawn = parts.figure("Posterior and prior", x, y, traces)
    # Equal scales, so that a round prior looks round.
    drawn["layout"]["yaxis"]["scaleanchor"] = "x"
    return drawn


def posterior_over_rules(posterior: Array, rival: Array, empirical: Array, true: Array) -> Figure:
    bars = {"type": "bar", "uid": "gibbs", "x": THRESHOLDS, "y": posterior, "opacity": 0.8}
    traces = [
        bars | {"name": "Gibbs posterior", "marker": {"color": FIRST}, "showlegend": True},
        parts.points("rival", THRESHOLDS, rival, name="Rival", symbol="x", size=7, legend=True),
        parts.line("empirical", THRESHOLDS, empirical, name="Empirical risk", dash="dot"),
        parts.line("true", THRESHOLDS, true, name="True risk", colour=SECOND),
    ]
    x, y = Axis("Threshold of the rule", 0.03, 0.97), Axis("Probability, or risk", 0, 1.05)
    return parts.figure("The nine rules", x, y, traces)


def trade_off(lams: Array, along: GibbsLearner, bound: Array, lam: float, now: float) -> Figure:
    """The Gibbs posterior's risk, KL and bound as λ grows."""
    x, y = Axis("λ", lams[0], lams[-1], log=True), Axis("Risk", 0, 1.08)
    linear = BOUNDS["catoni_linear"]
    most = np.log(len(THRESHOLDS))
    traces = [
        parts.vacuous_line(x),
        parts.line("empirical", lams, along.empirical_risk, name="Empirical risk", dash="dot"),
        parts.line("true", lams, along.true_risk, name="True risk", colour=SECOND),
        parts.line("kl", lams, along.kl / most, name="KL ÷ its maximum, log 9", colour=FIRST),
        parts.bound_line(linear, lams, bound),
        parts.bound_point(linear, lam, now),
    ]
    return parts.figure("The trade-off", x, y, traces)


def against_truth(bound: Series, truth: Array) -> Figure:
    """One point a sample. Those under the diagonal are failures."""
    fails = bound.values < truth
    x, y = Axis("True risk", 0.38, 0.52), Axis(bound.name, 0.2, 1)
    held: dict[str, Any] = {"colour": bound.colour, "size": 5, "opacity": 0.4, "legend": True}
    failed: dict[str, Any] = {"symbol": "x", "size": 6, "legend": True}
    traces = [
        parts.line("equal", [0, 1], [0, 1], name="Equal to the true risk", colour=GREY),
        parts.points("held", truth[~fails], bound.values[~fails], name="Holds", **held),
        parts.points("failed", truth[fails], bound.values[fails], name="Fails", **failed),
    ]
    return parts.figure("One point for each sample", x, y, traces)


def margins(bounds: Sequence[Series], truths: Sequence[Array], delta: float) -> Figure:
    """Each bound less the true risk, sorted, so that it crosses 0 at its number of failures."""
    count = len(truths[0])
    x, y = Axis("Samples, worst first", 0, count), Axis("Value − true risk", -0.25, 0.5)
    allowed = [delta * count] * 2
    traces = [
        parts.line("zero", [0, count], [0, 0], name="Fails below this", colour=GREY),
        parts.line("allowed", allowed, [y.low, y.high], name="δ of the samples", dash="dot"),
    ]
    for i, (bound, truth) in enumerate(zip(bounds, truths, strict=True)):
        traces.append(
            bound.line(f"bound{i}", np.arange(1.0, count + 1), np.sort(bound.values - truth))
        )
    return parts.figure("How far above the truth", x, y, traces)


def alternatives(ns: Array, curves: Sequence[Series], n: int, now: Mapping[str, float]) -> Figure:
    x, y = Axis("Sample size n", ns[0], ns[-1], log=True), Axis("Bound on true risk", 0, 1.1)
    traces = [parts.vacuous_line(x)]
    for i, curve in enumerate(curves):
        name = f"{curve.name}, now"
        marker = parts.points(f"now{i}", n, now[curve.name], name=name, colour=curve.colour)
        traces += [curve.line(f"curve{i}", ns), marker]
    return parts.figure("Four ways to certify", x, y, traces)


def pinsker(q: float, budget: float) -> Figure:
    """kl(q, ·) and the parabola under it. Each meets the budget at its bound."""
    maurer, mcallester = BOUNDS["maurer"], BOUNDS["mcallester"]
    by_parabola = q + np.sqrt(budget / 2)
    x = Axis("True risk p", 0, min(1, q + 1.4 * (by_parabola - q)))
    y = Axis("Divergence from r", 0, 2 * budget)
    p = np.linspace(q, min(x.high, 1 - 1e-9), 120)
    traces = [
        parts.line("budget", [0, 1], [budget] * 2, name="The budget B", dash="dot"),
        parts.bound_line(maurer, p, bernoulli_kl(q, p)) | {"name": "kl(r, p): Maurer"},
        parts.bound_line(mcallester, p, 2 * (p - q) ** 2) | {"name": "2(p − r)²: McAllester"},
        parts.bound_point(maurer, kl_inverse(q, budget), budget),
        parts.bound_point(mcallester, by_parabola, budget),
    ]
    return parts.figure("kl and Pinsker's parabola", x, y, traces)
