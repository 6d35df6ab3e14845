"""The outcome of checking one row."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RowInputs:
    """The numbers that went into a checked row's bound, from `RowResult.inputs`.

    Attributes
    ----------
    bound
        The name of the bound's function.
    empirical_risk
        The risk after any Monte Carlo step. A row of "tandem" may give none, and then has its
        tandem risk here.
    kl, n, delta
        The bound's other arguments.
    delta_mc
        The δ spent on the Monte Carlo step, on top of `delta`; 0 if there was none.
    further
        The inputs that not every bound takes, `lam` among them, by keyword.

    Examples
    --------
    >>> from pbcore.checking import check_row
    >>> row = {"empirical_risk": "10%", "kl": "5", "n": "1,000", "delta": "0.05"}
    >>> inputs = check_row(row).inputs
    >>> inputs.bound, inputs.empirical_risk, inputs.n
    ('maurer', 0.1, 1000)
    """

    bound: str
    empirical_risk: float
    kl: float
    n: int
    delta: float
    delta_mc: float
    further: Mapping[str, float] = field(hash=False)


@dataclass(frozen=True)
class RowResult:
    """One checked row, from `check_row` or `Checked.result`.

    Its numbers and inputs are None when the verdict is "error".

    Attributes
    ----------
    verdict, note
        A key of `verdicts.VERDICTS`, or "" for a row without a claim, and its explanation.
    recomputed, claimed
        The bound that the inputs give, and the published one.
    low, high
        The range of values that the rounding of the printed risk and KL allows.
    causes
        The usual mistakes that would explain a claim which differs.
    inputs
        The `RowInputs` that went into the bound.
    questions
        One for each number that looks like a slip, such as a δ of 0.95. The note has them too. A
        row whose verdict would depend on the answer is "inconclusive".
    zone
        A key of `zones.ZONES`: what holds of the claim whatever its theorem. It is "" for a row
        with a question or a spread, without a claim about the Gibbs risk, or whose bound uses
        other inputs than r, KL, n and δ.

    Examples
    --------
    >>> from pbcore.checking import check_row
    >>> row = {"empirical_risk": "10%", "kl": "5", "n": "1,000", "delta": "0.05"}
    >>> check_row(row | {"claimed": "0.153"}).verdict
    'matches'
    """

    verdict: str
    note: str
    recomputed: float | None = None
    claimed: float | None = None
    low: float | None = None
    high: float | None = None
    causes: tuple[str, ...] = ()
    inputs: RowInputs | None = None
    questions: tuple[str, ...] = ()
    zone: str = ""
