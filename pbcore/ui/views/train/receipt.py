"""A certificate, told from the measured risk through each term to the final number."""

from typing import TYPE_CHECKING, Any, TypeAlias

from pbcore.certificate import Certificate
from pbcore.datasets import Dataset
from pbcore.rounding import confidence, exact, round_nearest, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.train.content import data_arguments, snippet

if TYPE_CHECKING:
    from pbcore.training import Run

Receipt: TypeAlias = dict[str, Any]


def _rows(certificate: Certificate) -> list[tuple[str, str, str]]:
    c, name = certificate, BOUNDS[certificate.bound].name
    slack = round_up(c.empirical_risk_upper - c.empirical_risk)
    if c.draws:
        sampling = (
            f"{c.draws:,} independent draws on fresh noise; δ′ = {c.delta_mc:.12g}, shared among "
            f"{c.evaluations:,} epochs so that you may certify any of them"
        )
    else:
        sampling = "the risk is exact, so nothing is paid"
    lam = f", λ = {c.lam:,.1f} fixed from n" if c.lam else ""
    nats = f"KL {c.kl:,.2f} nats" + f" + {c.penalty:.2f} for choosing the prior" * (c.penalty > 0)
    return [
        ("Measured Gibbs risk", round_nearest(c.empirical_risk), f"on n = {c.n:,} rows"),
        ("+ Monte Carlo slack", slack, sampling),
        ("= Empirical risk, at most", round_up(c.empirical_risk_upper), ""),
        (
            "+ Generalisation gap",
            round_up(c.value - c.empirical_risk_upper),
            f"{name}'s bound: {nats}, δ = {c.delta_bound:.12g}{lam}",
        ),
        ("= Certificate", round_up(c.value), f"fails with probability {exact(c.delta)} at most"),
    ]


def receipt(run: "Run", data: Dataset, values: Values) -> Receipt:
    if not run.certifiable:
        return {"sentence": "There is no certificate in this first phase. Play on to get one."}
    source = {f"data_{name}": value for name, value in data_arguments(values).items()}
    certificate = run.certify().with_settings(data=values["data"], **source)
    value, test = certificate.value, run.gibbs_risk(data.x_test, data.y_test)
    side = "under it" if test <= value else "above it, which chance allows on rare samples"
    remarks = []
    if (holdout := run.holdout_bound()) is not None:
        verdict = "tighter than" if holdout < value else "not as tight as"
        remarks.append(
            f"Hold-out bound on the same {certificate.n:,} rows: {round_up(holdout)}, {verdict} "
            "the certificate. It covers the prior's mean net, and spends a δ of its own."
        )
    if values.get("dropped"):
        remarks.append("It covers only rows like those kept, and none that would be dropped.")
    inputs = {"risk": certificate.empirical_risk_upper, "kl": certificate.kl + certificate.penalty}
    inputs |= {"n": certificate.n, "delta": certificate.delta_bound}
    if certificate.lam:
        inputs["lam"] = certificate.lam
    return {
        "sentence": f"Certified: with {confidence(values['delta'])} confidence, the posterior's "
        f"true error is at most {round_up(value)}. Its test error, {round_nearest(test)}, is "
        f"{side}.{phrases.caveat(value, data.guessing_error)}",
        "remark": " ".join(remarks),
        "heading": f"Certificate at epoch {run.epoch}: {round_up(value)}",
        "rows": _rows(certificate),
        "value": value,
        "file": certificate.to_json(),
        "links": links.hand_over("train", inputs, certificate.bound, round_up(value)),
        "onward": links.onward(certificate.delta_mc),
        "code": snippet(values, run.epoch),
    }
