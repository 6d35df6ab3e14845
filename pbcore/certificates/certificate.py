"""A certificate that holds every number needed to recompute it, and its JSON form."""

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import Any

from pbcore.certificates import receipt
from pbcore.certificates.guarantee import Guarantee, Scalar, linearity_setting
from pbcore.rounding import round_up
from pbcore.theory.arguments import DOMAINS
from pbcore.theory.catalogue import BOUNDS, bounds_within, find_bound
from pbcore.theory.inputs import COMMON, LAM
from pbcore.theory.monte_carlo import monte_carlo_upper
from pbcore.theory.one_draw import DRAW_BOUNDS, draw_bound
from pbcore.theory.validation import MAX_COUNT, RATE, Domain
from pbcore.version import __version__

#: The fields that each file format adds. A certificate is written in the lowest that holds it.
_ADDED_FIELDS = {1: (), 2: ("covers", "log_ratio")}
#: Another platform's exp and log differ in the last digits, and so does its result.
_TOLERANCE = 1e-9
_NUMBERS = {
    "value": Domain(0, math.inf, "be 0 or more", "It is the bound on the Gibbs risk."),
    "empirical_risk": RATE,
    "empirical_risk_upper": RATE,
    "kl": DOMAINS["kl"],
    "penalty": DOMAINS["kl"],
    "n": DOMAINS["n"],
    "draws": Domain(0, MAX_COUNT, "be a whole number, 0 or more", "0 means exact.", whole=True),
    "evaluations": Domain(1, MAX_COUNT, "be a whole number, 1 or more", "Try 1.", whole=True),
    "delta_bound": DOMAINS["delta"],
    "delta_mc": RATE,
    "delta": DOMAINS["delta"],
    "seed": DOMAINS["seed"],
}


class Certificate(Guarantee):
    """A bound on a true error, with every number needed to recompute it.

    `Run.certify` and `certify_model` issue it. With probability at least 1 − delta, the true Gibbs
    risk is at most

        value = bound(empirical_risk_upper, kl + penalty, n, delta_bound, and any lam),
        empirical_risk_upper = monte_carlo_upper(empirical_risk, draws, delta_mc/evaluations).

    `certify_draw` issues one that covers a single drawn net, with `log_ratio` in place of `kl`.

    Attributes
    ----------
    covers
        "gibbs" for a net drawn afresh for each prediction, or "draw" for one fixed net.
    log_ratio
        For a draw, log (dQ/dP) at its weights, whose mean is `kl`. Otherwise None.
    vote_bound, mean_bound
        What follows for the majority vote and for the net of mean weights, or None.
    linear_in_weights
        Whether all the noise is in a last dense layer, and the inputs are small enough for single
        precision. It decides whether there is a `mean_bound`.
    holdout_bound, guessing_error
        For comparison, on the same rows: the hold-out bound of a learned prior's mean net, and the
        estimated error of always answering the largest class. JSON holds neither. None is unknown.
    value, bound
        The bound's value, and the name of its function in pbcore.
    empirical_risk, empirical_risk_upper
        The Gibbs risk measured on the sample, before and after the Monte Carlo step.
    kl, penalty
        KL(Q‖P), and the nats paid for choosing among priors.
    n
        The number of rows that the risk was measured on. None of them shaped the prior.
    lam
        Catoni's λ, or None for a bound without one.
    draws
        Independent evaluations of the loss. 0 means that the risk is exact, and is its own upper
        limit.
    evaluations
        How many Monte Carlo estimates share `delta_mc`: one for each epoch that can be certified.
    delta_bound, delta_mc
        The probabilities that the bound and the Monte Carlo step fail. `delta` is their sum.
    seed, settings, version
        The run's seed and settings, and the release of pbcore that issued the certificate.

    Examples
    --------
    >>> import pbcore
    >>> moons = pbcore.load_dataset("moons")
    >>> certificate = pbcore.train(moons.x_train, moons.y_train, epochs=20).certify()
    >>> certificate.bound, certificate.n, certificate.delta
    ('maurer', 140, 0.05)
    >>> Certificate.from_json(certificate.to_json()) == certificate
    True
    """

    def __str__(self) -> str:
        return receipt.as_text(self)

    def __repr__(self) -> str:
        return (
            f"<Certificate: {self.covers} error ≤ {round_up(self.value)}, δ = {self.delta!r}, "
            f"{self.bound}, n = {self.n}>"
        )

    def _repr_html_(self) -> str:
        return receipt.as_html(self)

    def with_settings(self, **more: Scalar) -> "Certificate":
        """A copy that also records the keywords in `more`, such as where the data came from.

        They are notes, and change no promise.
        """
        return dataclasses.replace(self, settings={**self.settings, **more})

    def to_json(self) -> str:
        """The certificate as JSON, with every number exact."""
        form = 1 if self.covers == "gibbs" else 2
        content = {name: getattr(self, name) for name in (*_FIELDS, *_ADDED_FIELDS[form])}
        content["settings"] = dict(self.settings)
        return json.dumps({"format": form, **content}, indent=2, allow_nan=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> "Certificate":
        """Load the `text` that `to_json` wrote, and recompute its value from its other fields.

        A malformed file, or a value that does not follow, raises a ValueError. This checks the
        arithmetic only. To check the risk and the KL themselves, repeat the run.
        """
        content = _parse(text)
        _check_types(content)
        fields = {name: content[name] for name in content.keys() - {"delta", "covers"}}
        settings = content["settings"]
        loaded = cls(**fields, linear_in_weights=settings.get(linearity_setting(settings)) is True)
        for name, number in {"delta": loaded.delta, **_derived_fields(loaded)}.items():
            if not math.isclose(content[name], number, rel_tol=_TOLERANCE):
                raise ValueError(
                    f"The certificate's {name} is {content[name]!r}, but its receipt gives "
                    f"{number!r}. The file has been changed: save it again from the run."
                )
        return loaded


_NOT_IN_FORMAT_1 = ("log_ratio", "linear_in_weights", "holdout_bound", "guessing_error")
_FIELDS = (
    "delta",
    *(each.name for each in dataclasses.fields(Certificate) if each.name not in _NOT_IN_FORMAT_1),
)


def share_delta(delta: float, *, exact: bool) -> tuple[float, float]:
    """`delta_bound` and `delta_mc`, whose sum is `delta` to the last bit.

    Monte Carlo gets only a tenth, since its log(1/δ) is divided by far more draws than rows.
    """
    delta_bound = delta if exact else float(f"{0.9 * delta:.12g}")
    return delta_bound, delta - delta_bound


def issue(
    *,
    bound: str,
    empirical_risk: float,
    kl: float,
    n: int,
    delta: float,
    draws: int,
    seed: int,
    settings: Mapping[str, Scalar],
    evaluations: int = 1,
    penalty: float = 0.0,
    lam: float | None = None,
    log_ratio: float | None = None,
    linear_in_weights: bool = False,
    holdout_bound: float | None = None,
    guessing_error: float | None = None,
) -> Certificate:
    """The certificate that follows from a measured risk, with `delta` as the total.

    >>> issue(bound="maurer", empirical_risk=0.1, kl=5.0, n=1000, delta=0.05, draws=0, seed=0,
    ...       settings={})
    <Certificate: gibbs error ≤ 0.1532, δ = 0.05, maurer, n = 1000>
    """
    delta_bound, delta_mc = share_delta(delta, exact=draws == 0)
    inputs = Certificate(
        value=math.nan,
        bound=bound,
        empirical_risk=empirical_risk,
        empirical_risk_upper=math.nan,
        kl=kl,
        penalty=penalty,
        n=n,
        lam=lam,
        draws=draws,
        evaluations=evaluations,
        delta_bound=delta_bound,
        delta_mc=delta_mc,
        seed=seed,
        settings=settings,
        log_ratio=log_ratio,
        linear_in_weights=linear_in_weights,
        holdout_bound=holdout_bound,
        guessing_error=guessing_error,
    )
    return dataclasses.replace(inputs, **_derived_fields(inputs))


def _derived_fields(given: Certificate) -> dict[str, Any]:
    """`empirical_risk_upper` and `value`, computed from the other fields."""
    upper, kl = given.empirical_risk, given.kl + given.penalty
    if given.log_ratio is not None:
        nats = given.log_ratio + given.penalty
        inputs: dict[str, Any] = {"n": given.n, "delta": given.delta_bound, "lam": given.lam}
        value = draw_bound(given.bound, empirical_risk=upper, log_ratio=nats, **inputs)
        return {"empirical_risk_upper": upper, "value": value}
    if given.draws:
        delta_each = given.delta_mc / given.evaluations
        upper = monte_carlo_upper(empirical_risk=upper, draws=given.draws, delta_mc=delta_each)
    value = BOUNDS[given.bound].evaluate(
        empirical_risk=upper, kl=kl, n=given.n, delta=given.delta_bound, lam=given.lam
    )
    return {"empirical_risk_upper": upper, "value": float(value)}


def _parse(text: str | bytes) -> dict[str, Any]:
    remedy = "Pass the contents of a file that pbcore saved."
    try:
        content = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"The certificate is not JSON: {error}. {remedy}") from None
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise ValueError(f"This JSON is no certificate: it has no format number. {remedy}")
    if (found := content.pop("format")) not in _ADDED_FIELDS:
        raise ValueError(
            f"The certificate has format {found}, and pbcore {__version__} reads formats 1 to "
            f"{max(_ADDED_FIELDS)}. Upgrade pbcore."
        )
    fields = (*_FIELDS, *_ADDED_FIELDS[found])
    if missing := [name for name in fields if name not in content]:
        raise ValueError(f"The certificate lacks {', '.join(missing)}. {remedy}")
    if unknown := [name for name in content if name not in fields]:
        raise ValueError(f"The certificate has an unknown field, {unknown[0]!r}. {remedy}")
    return content


def _check_types(content: dict[str, Any]) -> None:
    bound = find_bound(content["bound"])
    if bound not in bounds_within([*COMMON, LAM]):
        raise ValueError(
            f"bound must be one on the Gibbs risk that takes only r, KL, n, δ and λ, since a "
            f"certificate holds no other input, got {bound.id!r}."
        )
    numbers = dict(_NUMBERS)
    if "covers" in content:
        numbers["log_ratio"] = DOMAINS["log_ratio"]
        if content["covers"] != "draw" or bound.id not in DRAW_BOUNDS or content["draws"]:
            raise ValueError(
                f'A certificate of format 2 must have covers "draw", draws 0 and the bound '
                f"{' or '.join(DRAW_BOUNDS)}, got {content['covers']!r}, {content['draws']!r} and "
                f"{bound.id}."
            )
    if LAM in bound.inputs:
        numbers["lam"] = DOMAINS["lam"]
    elif content["lam"] is not None:
        raise ValueError(f"lam must be null, since {bound.id} has no λ, got {content['lam']!r}.")
    for name, domain in numbers.items():
        if type(content[name]) not in ((int,) if domain.whole else (int, float)):
            raise domain.error(name, content[name])
        domain.check(name, content[name])
    for name, kind, words in (("settings", dict, "an object"), ("version", str, "text")):
        if not isinstance(content[name], kind):
            raise ValueError(f"{name} must be {words}, got {content[name]!r}.")
