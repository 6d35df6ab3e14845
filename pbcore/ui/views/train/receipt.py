"""A certificate, told from the measured risk through each term to the final number."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pbcore.certificate import Certificate
from pbcore.datasets import DATASETS, Dataset
from pbcore.rounding import confidence, exact, is_vacuous, round_nearest, round_up, summands
from pbcore.theory.catalogue import BOUNDS, Bound
from pbcore.theory.prices import running_totals
from pbcore.ui.content import Bar, Ruler
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.train.runs import data_arguments

if TYPE_CHECKING:
    from pbcore.training import Run

_PARTS = ("train error", "Monte Carlo slack", "price of n and δ", "price of KL")


def bar(bound: Bound, totals: Sequence[float], total_name: str) -> Ruler:
    """One bar from running totals: those of `running_totals`, after the measured risk if given."""
    names = _PARTS if len(totals) == len(_PARTS) else (_PARTS[0], *_PARTS[2:])
    printed = [text for (text,) in summands(*totals)]
    return Ruler(
        names,
        total_name,
        [0, 1],
        [Bar(bound.name, bound.colour, list(totals), printed, round_up(totals[-1]))],
    )


def _rows(c: Certificate, printed: Sequence[str]) -> list[tuple[str, str, str]]:
    sampling = "the risk is exact, so nothing is paid"
    if c.draws:
        sampling = (
            f"{c.draws:,} independent draws on fresh noise; δ′ = {c.delta_mc:.12g}, shared among "
            f"{c.evaluations:,} epochs so that you may certify any of them"
        )
    lam = f", λ = {c.lam:,.1f} fixed from n" if c.lam else ""
    nats = f"KL {c.kl:,.2f} nats" + f" + {c.penalty:.2f} for choosing the prior" * (c.penalty > 0)
    at_no_kl = (
        f"what {BOUNDS[c.bound].name}'s bound adds at KL = 0, with δ = {c.delta_bound:.12g}{lam}"
    )
    return [
        ("Measured Gibbs risk", printed[0], f"the error of drawn nets on n = {c.n:,} rows"),
        ("+ Monte Carlo slack", printed[1], sampling),
        ("+ Price of n and δ", printed[2], at_no_kl),
        ("+ Price of KL", printed[3], nats),
        ("= Certificate", round_up(c.value), f"fails with probability {exact(c.delta)} at most"),
    ]


def caveat(value: float, data: Dataset, values: Values) -> str:
    """A sentence if a certificate promises less than always answering one class would give."""
    source = DATASETS.get(values["data"])
    known = source is not None and source.shape is not None
    error = 1 - 1 / len(data.classes) if known else data.guessing_error
    said = f"{error:.2g}" if known else f"an estimated {error:.2f}"
    if is_vacuous(value):
        return phrases.caveat(value)
    return f" It is no better than guessing one class, which errs {said}." * (value >= error)


def receipt(run: "Run", data: Dataset, values: Values) -> dict[str, Any]:
    """What the page says of a run's certificate. It is empty in a phase that has none."""
    if not run.certifiable:
        return {}
    source = {
        f"data_{name}": each if name != "blobs" else repr(each)
        for name, each in data_arguments(values).items()
    }
    c = run.certify().with_settings(data=values["data"], **source)
    bound, test = BOUNDS[c.bound], run.gibbs_risk(data.x_test, data.y_test)
    side = "under it" if test <= c.value else "above it, which chance allows on rare samples"
    remarks = []
    if (holdout := run.holdout_bound()) is not None:
        verdict = "tighter than" if holdout < c.value else "not as tight as"
        remarks.append(
            f"Hold-out bound on the same {c.n:,} rows: {round_up(holdout)}, {verdict} the "
            "certificate. It covers the prior's mean net, and spends a δ of its own."
        )
    if values.get("upload") and values["upload"].encoded.dropped:
        remarks.append("It covers only rows like those kept, and none that would be dropped.")
    given = {"kl": c.kl + c.penalty, "n": c.n, "delta": c.delta_bound, "lam": c.lam}
    totals = running_totals(bound, empirical_risk=c.empirical_risk_upper, **given)
    parts = bar(bound, (c.empirical_risk, *totals), "certificate")
    inputs = {"risk": c.empirical_risk_upper, **given}
    return {
        "sentence": f"Certified: with {confidence(values['delta'])} confidence, the posterior's "
        f"true error is at most {round_up(c.value)}. Its test error, {round_nearest(test)}, is "
        f"{side}.{caveat(c.value, data, values)}",
        "remark": " ".join(remarks),
        "heading": f"Certificate at epoch {run.epoch}: {round_up(c.value)}",
        "bar": parts,
        "rows": _rows(c, parts.bars[0].parts),
        "value": c.value,
        "errors": [c.empirical_risk, test],
        "kl": c.kl,
        "file": c.to_json(),
        "links": links.hand_over("train", inputs, c.bound, round_up(c.value)),
        "onward": links.onward(c.delta_mc),
    }
