"""The table of proven bounds. Pages, planning, checking and the command line all read it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from pbcore.theory import bounds
from pbcore.theory.inputs import COMMON, LAM, Input
from pbcore.validation import Value

_NOTHING_MORE = "Only the common assumptions."
_FIXED_LAMBDA = "λ is fixed before seeing the data."
_GRID = "The grid of K values of λ depends on n alone, and each gets δ/K."


@dataclass(frozen=True)
class Bound:
    """One proven bound. `latex` is its value in terms of r, A and B (see `bounds`)."""

    function: Callable[..., Value]
    name: str
    latex: str
    source: str
    #: Colours keep 3:1 contrast on both themes, and the dash tells the bounds apart without them.
    colour: str
    dash: str
    conditions: str = _NOTHING_MORE
    inputs: tuple[Input, ...] = COMMON
    #: For a bound with a λ, the id of the form that tunes λ validly.
    tuned: str | None = None

    @property
    def id(self) -> str:
        return self.function.__name__

    @property
    def further_inputs(self) -> tuple[Input, ...]:
        """The inputs that not every bound takes, such as λ."""
        return tuple(each for each in self.inputs if each not in COMMON)

    def evaluate(self, **given: Value) -> Value:
        """The bound's value. Inputs that it does not take are ignored."""
        return self.function(**{each.name: given.get(each.name) for each in self.inputs})


_ROWS = (
    Bound(
        bounds.mcallester,
        name="McAllester",
        latex=r"r + \sqrt{B/2}",
        source="McAllester's shape with the constant of Maurer (2004)",
        colour="#D55E00",
        dash="dash",
    ),
    Bound(
        bounds.catoni,
        name="Catoni",
        latex=r"\frac{1 - e^{-(\lambda r + A)/n}}{1 - e^{-\lambda/n}}",
        source="Catoni (2007)",
        colour="#009E73",
        dash="dashdot",
        conditions=_FIXED_LAMBDA,
        inputs=(*COMMON, LAM),
        tuned="catoni_grid",
    ),
    Bound(
        bounds.maurer,
        name="Maurer",
        latex=r"\mathrm{kl}^{-1}(r, B)",
        source="Maurer (2004)",
        colour="#2E86D6",
        dash="solid",
    ),
    Bound(
        bounds.catoni_grid,
        name="Catoni, λ grid",
        latex=r"\min_j \frac{1 - e^{-(\lambda_j r + A + \log K)/n}}{1 - e^{-\lambda_j/n}}",
        source="Catoni (2007), with a union bound",
        colour="#009E73",
        dash="10px,3px,2px,3px,2px,3px",
        conditions=_GRID,
    ),
    Bound(
        bounds.catoni_linear,
        name="Catoni, linear",
        latex=r"r + \frac{\lambda}{8n} + \frac{A}{\lambda}",
        source="Catoni (2003)",
        colour="#8F8F2B",
        dash="longdashdot",
        conditions=_FIXED_LAMBDA,
        inputs=(*COMMON, LAM),
        tuned="catoni_linear_grid",
    ),
    Bound(
        bounds.catoni_linear_grid,
        name="Catoni, linear, λ grid",
        latex=r"\min_j\, r + \frac{\lambda_j}{8n} + \frac{A + \log K}{\lambda_j}",
        source="Catoni (2003), with a union bound",
        colour="#8F8F2B",
        dash="16px,3px,2px,3px,2px,3px",
        conditions=_GRID,
    ),
    Bound(
        bounds.maurer_exact,
        name="Maurer, exact",
        latex=r"\mathrm{kl}^{-1}\!\left(r, \frac{A + \log \xi(n)}{n}\right)",
        source="Maurer (2004); Germain et al. (2009)",
        colour="#2A9DB5",
        dash="2px,3px",
    ),
    Bound(
        bounds.langford_seeger,
        name="Langford-Seeger",
        latex=r"\mathrm{kl}^{-1}\!\left(r, \frac{A + \log n}{n - 1}\right)",
        source="Langford and Seeger (2001)",
        colour="#8C74D9",
        dash="longdash",
        conditions="n is at least 2; at n = 1 the value is 1.",
    ),
    Bound(
        bounds.pac_bayes_quadratic,
        name="Quadratic",
        latex=r"\left(\sqrt{r + B/2} + \sqrt{B/2}\right)^2",
        source="Rivasplata, Tankasali and Szepesvári (2019)",
        colour="#C4679B",
        dash="5px,3px",
    ),
    Bound(
        bounds.tolstikhin_seldin,
        name="Tolstikhin-Seldin",
        latex=r"r + \sqrt{2rB} + 2B",
        source="Tolstikhin and Seldin (2013)",
        colour="#A8785A",
        dash="12px,3px,5px,3px",
    ),
    Bound(
        bounds.mcallester_1999,
        name="McAllester 1999",
        latex=r"r + \sqrt{\frac{A + 2.5 \log n + 8}{2n - 1}}",
        source="McAllester (1999)",
        colour="#BF8700",
        dash="3px,7px",
    ),
)

BOUNDS: Mapping[str, Bound] = MappingProxyType({bound.id: bound for bound in _ROWS})
#: Every input that some bound takes, by its key, and those of them that not every bound takes.
INPUTS = MappingProxyType({each.key: each for bound in _ROWS for each in bound.inputs})
FURTHER_INPUTS = tuple(each for each in INPUTS.values() if each not in COMMON)
#: The three that every page shows first.
MAIN = ("mcallester", "catoni", "maurer")


def bounds_within(inputs: Collection[Input]) -> list[Bound]:
    """The bounds that can be computed from these inputs alone."""
    return [bound for bound in BOUNDS.values() if all(each in inputs for each in bound.inputs)]


def find_bound(bound: str) -> Bound:
    """The row with this id."""
    if not isinstance(bound, str) or bound not in BOUNDS:
        raise ValueError(f"bound must be one of {', '.join(BOUNDS)}, got {bound!r}.")
    return BOUNDS[bound]
