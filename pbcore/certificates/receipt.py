"""A certificate in words: what it promises, what it assumes, and how its number adds up."""

import html

from pbcore.certificates.guarantee import Guarantee
from pbcore.rounding import exact, is_vacuous, round_up, summands
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.prices import running_totals

ASSUMPTIONS = (
    "It assumes independent rows from the distribution that the net will meet, a prior and a "
    "scaling that never saw them, and settings fixed before seeing results."
)


def subject(c: Guarantee) -> str:
    return "Gibbs risk" if c.covers == "gibbs" else "This net's error"


def totals(c: Guarantee) -> tuple[float, ...]:
    """The measured risk, then the running total after each row of the receipt."""
    given = {"n": c.n, "delta": c.delta_bound, "lam": c.lam}
    _, *priced = running_totals(
        BOUNDS[c.bound], empirical_risk=c.empirical_risk_upper, kl=0, **given
    )
    return c.empirical_risk, c.empirical_risk_upper, min(priced[0], c.value), c.value


def rows(c: Guarantee) -> list[tuple[str, str, str]]:
    """Each term's name, its amount and its reason. The printed amounts add up."""
    error, allowance, sample, kl = (text for (text,) in summands(*totals(c)))
    at_no_kl = (
        f"what {BOUNDS[c.bound].name}'s bound adds even at KL = 0, with δ = {c.delta_bound:.12g}"
    )
    if c.lam:
        at_no_kl += f" and λ = {c.lam:,.1f}, which was fixed beforehand"
    total = "= Certificate", round_up(c.value), f"wrong with a chance of {exact(c.delta)} at most"
    if c.log_ratio is not None:
        if c.log_ratio < 0:
            at_no_kl += ", or less for a ratio below 0"
        ratio = f"for a log density ratio of {c.log_ratio:,.2f}"
        return [
            ("Training error", error, f"of this net, on n = {c.n:,} examples"),
            ("+ A finite sample", sample, at_no_kl),
            ("+ The draw", kl, ratio + _choosing(c, "among priors and draws")),
            total,
        ]
    return [
        ("Training error", error, f"of nets drawn from the posterior, on n = {c.n:,} examples"),
        ("+ Sampling allowance", allowance, _sampling(c)),
        ("+ A finite sample", sample, at_no_kl),
        ("+ KL", kl, f"for a KL of {c.kl:,.2f}" + _choosing(c, "the prior")),
        total,
    ]


def _sampling(c: Guarantee) -> str:
    if not c.draws:
        return "none is needed, since the training error is exact"
    reason = (
        f"in case the {c.draws:,} draws that measured the training error were lucky. It has a "
        f"failure chance of its own, δ′ = {c.delta_mc:.12g}"
    )
    if c.evaluations > 1:
        reason += f", which covers all {c.evaluations:,} points at which you might stop and certify"
    return reason


def _choosing(c: Guarantee, what: str) -> str:
    return f", plus {c.penalty:.2f} for choosing {what}" if c.penalty > 0 else ""


def at_most(value: float) -> str:
    """A bound as the end of a sentence."""
    if is_vacuous(value):
        return f"at most {round_up(value)}, which rules nothing out"
    return f"at most {round_up(value)}"


def promises(c: Guarantee) -> list[str]:
    """A sentence for each predictor that follows from the certificate at no further δ."""
    if c.vote_bound is None:
        return ["It covers this one net, with its weights as they are."]
    mean = "The net of mean weights is not covered; only a hold-out set can vouch for it."
    if c.mean_bound is not None:
        mean = f"The net of mean weights errs {at_most(c.mean_bound)}."
    return [
        f"A net drawn afresh for each prediction errs {at_most(c.value)}.",
        f"The majority vote of the whole posterior errs {at_most(c.vote_bound)}.",
        mean,
    ]


def comparisons(c: Guarantee) -> list[str]:
    """A sentence for the hold-out bound, and one if guessing would do as well."""
    sentences = []
    holdout, guessing = c.holdout_bound, c.guessing_error
    if holdout is not None:
        verdict = "tighter than" if holdout < c.value else "not as tight as"
        sentences.append(
            f"The hold-out bound on the same rows is {round_up(holdout)}, {verdict} the "
            "certificate. It covers the prior's mean net, and spends a δ of its own."
        )
    if guessing is not None and guessing <= c.value:
        sentences.append(
            "Always answering the largest class would do as well as this promise: it errs "
            f"{guessing:.4f} on these rows, which is an estimate and no bound."
        )
    return sentences


def _headline(c: Guarantee) -> str:
    return f"{subject(c)} at most {round_up(c.value)}, except with probability {c.delta!r}"


def as_text(c: Guarantee) -> str:
    kl = f"KL {c.kl:.1f}" if c.log_ratio is None else f"log ratio {c.log_ratio:.1f}"
    inputs = f"({c.bound}: n = {c.n}, empirical risk {c.empirical_risk:.4f}, {kl})"
    return "\n".join([f"{_headline(c)} {inputs}", *promises(c), *comparisons(c), ASSUMPTIONS])


def as_html(c: Guarantee) -> str:
    cells = (
        "".join(f'<td style="text-align:left">{html.escape(text)}</td>' for text in row)
        for row in rows(c)
    )
    table = "".join(f"<tr>{row}</tr>" for row in cells)
    paragraphs = " ".join(promises(c)), *comparisons(c), ASSUMPTIONS
    after = "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)
    return f"<p><b>{html.escape(_headline(c))}</b></p><table>{table}</table>{after}"
