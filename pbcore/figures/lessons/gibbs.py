"""The Gibbs posterior over nine rules, and what it achieves as λ grows."""

from pbcore.figures import parts
from pbcore.figures.lessons.series import vacuous_line
from pbcore.figures.parts import FIRST, INK, Axis, Figure
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.gibbs_learner import GibbsLearner
from pbcore.theory.threshold_task import THRESHOLDS
from pbcore.theory.validation import Array, Value


def over_rules(posterior: Array, rival: Array, risks: Array) -> Figure:
    bars = {"type": "bar", "uid": "gibbs", "x": THRESHOLDS, "y": posterior, "showlegend": True}
    traces = [
        bars | {"name": "Share in the Gibbs posterior", "marker": {"color": FIRST}},
        parts.points(
            "rival", THRESHOLDS, rival, name="Share in the rival", symbol="diamond", legend=True
        ),
        parts.line("risks", THRESHOLDS, risks, name="Training error", dash="dot", width=3),
    ]
    x, y = Axis("The rule's threshold", 0.03, 0.97), Axis("Share, or error", -0.05, 1.05)
    drawn = parts.figure("How the two posteriors share out the nine rules", x, y, traces)
    ticks = THRESHOLDS.tolist()
    drawn["layout"]["xaxis"] |= {"tickvals": ticks, "ticktext": list(map(str, ticks))}
    return drawn


def trade_off(lams: Array, along: GibbsLearner, bounds: Array, lam: Value, now: Value) -> Figure:
    """The Gibbs posterior's errors and bound for each λ, with a marker to drag at `lam`."""
    x, y = Axis("Catoni's λ", lams[0], lams[-1], log=True), Axis("Error", 0, 1.12)
    linear = BOUNDS["catoni_linear"]
    marker = parts.kept_in_view(parts.bound_point(linear, lam, now), x, y)
    traces = [
        vacuous_line(x),
        parts.line("risk", lams, along.empirical_risk, name="Training error", dash="dot"),
        parts.line("true", lams, along.true_risk, name="True error", colour=INK),
        parts.bound_line(linear, lams, bounds) | {"name": "Bound"},
        parts.with_meta(marker, drag={"x": "lam"}),
    ]
    title = "The bound against λ. Its lowest point, picked in hindsight, is not a proven bound"
    return parts.figure(title, x, y, traces, labelled=True)
