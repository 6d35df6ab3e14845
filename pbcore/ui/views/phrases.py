"""Wording that several pages share."""

from pbcore.rounding import is_vacuous

ASSUMPTIONS = (
    "Every bound here is on the Gibbs risk, the error averaged over weights drawn from the "
    "posterior. It assumes independent examples from one distribution, a loss between 0 and 1, "
    "and a prior fixed without those examples. Bounds are rounded up."
)
SHORTHAND = "In the formulas, A = KL + log(1/δ) and B = (KL + log(2√n/δ))/n."
TIGHTEST = (
    "“Tightest” is a comparison: each bound holds at 1 − δ if it was chosen beforehand, and taking "
    "the least of Catoni and another needs δ shared out."
)


def badge(value: float, least: float) -> str:
    return "vacuous" if is_vacuous(value) else "tightest" if value == least else ""


def caveat(value: float, guessing: float | None = None) -> str:
    """A sentence, with a space in front, for a bound that promises nothing useful."""
    if is_vacuous(value):
        return " A bound of 1 or more is vacuous: no error rate can exceed 1 anyway."
    if guessing is None and value >= 0.5:
        return " Such a bound is no better than guessing: a coin toss errs 0.5 on two classes."
    if guessing is not None and value >= guessing:
        return f" The certificate is no better than guessing one class, which errs {guessing:.2f}."
    return ""
