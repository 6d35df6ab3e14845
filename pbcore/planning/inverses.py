"""The four inverse questions, each for one set of inputs."""

from pbcore.planning.problem import Problem
from pbcore.theory.arguments import checked_number, describe
from pbcore.theory.catalogue import INPUTS, find_bound
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import DELTA, KL, RISK, Input, N
from pbcore.theory.validation import one_number

_describe = describe(
    bound='The name of a bound, such as "maurer" or "catoni_grid", or a `Formula`.',
    empirical_risk=f'{RISK.parameter} "tandem" needs none.',
    target="The bound to reach, strictly between 0 and 1.",
    lam='Catoni\'s λ, fixed before seeing the data. Only "catoni" and "catoni_linear" use it.',
    further="Any other input that the chosen bound takes, such as `variance` or `tandem_risk`.",
)


def _solve(bound: str | Formula, unknown: Input, target: float, **given: float | None) -> float:
    row = bound.row if isinstance(bound, Formula) else find_bound(bound)
    names = {each.name for each in (*INPUTS.values(), *row.inputs)}
    if unexpected := given.keys() - names:
        raise TypeError(f"got an unexpected keyword argument {min(unexpected)!r}")
    needed = [each for each in row.inputs if each is not unknown]
    # The tandem bound takes no risk, but one that is given must fit its tandem risk.
    if given.get(RISK.name) is not None:
        needed.append(RISK)
    known = {
        each.name: one_number(each.name, given.get(each.name, each.worst_case), each.domain)
        for each in needed
    }
    (answer,) = Problem(row, unknown, known, checked_number("target", target)).answers()
    if isinstance(answer, ValueError):
        raise answer
    return answer


@_describe
def samples_needed(
    bound: str | Formula,
    *,
    empirical_risk: float | None = None,
    kl: float,
    delta: float,
    target: float,
    lam: float | None = None,
    **further: float,
) -> int:
    """The least n at which a bound is at most `target`, with the risk and KL held fixed.

    The two λ grids and the grid of "unexpected_bernstein" gain a point at certain n, so for those
    bounds a slightly larger n can miss the target again.

    Returns
    -------
    int
        The number of examples.

    Raises
    ------
    OutOfReach
        If no n up to 2**53 reaches the target. The message says what would help.

    Examples
    --------
    >>> samples_needed("maurer", empirical_risk=0.02, kl=100, delta=0.05, target=0.05)
    8914
    """
    given = {"empirical_risk": empirical_risk, "kl": kl, "delta": delta, "lam": lam}
    return int(_solve(bound, N, target, **given, **further))


@_describe
def kl_allowed(
    bound: str | Formula,
    *,
    empirical_risk: float | None = None,
    n: int,
    delta: float,
    target: float,
    lam: float | None = None,
    **further: float,
) -> float:
    """The largest KL at which a bound is at most `target`.

    Returns
    -------
    float
        KL(Q‖P) in nats.

    Raises
    ------
    OutOfReach
        If even a KL of 0 misses the target. The message says what would help.

    Examples
    --------
    >>> round(kl_allowed("maurer", empirical_risk=0.02, n=10_000, delta=0.05, target=0.05), 2)
    113.14
    """
    given = {"empirical_risk": empirical_risk, "n": n, "delta": delta, "lam": lam}
    return _solve(bound, KL, target, **given, **further)


@_describe
def risk_allowed(
    bound: str | Formula,
    *,
    kl: float,
    n: int,
    delta: float,
    target: float,
    lam: float | None = None,
    **further: float,
) -> float:
    """The largest empirical risk at which a bound is at most `target`.

    Returns
    -------
    float
        The empirical Gibbs risk.

    Raises
    ------
    OutOfReach
        If even a risk of 0 misses the target. The message says what would help.

    Examples
    --------
    >>> round(risk_allowed("mcallester", kl=5, n=1000, delta=0.05, target=0.2), 4)
    0.1221
    """
    return _solve(bound, RISK, target, kl=kl, n=n, delta=delta, lam=lam, **further)


@_describe
def delta_needed(
    bound: str | Formula,
    *,
    empirical_risk: float | None = None,
    kl: float,
    n: int,
    target: float,
    lam: float | None = None,
    **further: float,
) -> float:
    """The least δ at which a bound is at most `target`.

    This is for planning: the δ of a certificate is fixed before seeing the data. The grid of
    "unexpected_bernstein" grows with δ, so there a larger δ can miss the target again.

    Returns
    -------
    float
        The probability of failure. An answer below the smallest normal float, about 2.2e-308, comes
        back as that number.

    Raises
    ------
    OutOfReach
        If no δ below 1 reaches the target. The message says what would help.

    Examples
    --------
    >>> round(delta_needed("mcallester", empirical_risk=0.1, kl=5, n=1000, target=0.18), 4)
    0.0259
    """
    given = {"empirical_risk": empirical_risk, "kl": kl, "n": n, "lam": lam}
    return _solve(bound, DELTA, target, **given, **further)
