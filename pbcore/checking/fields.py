"""What a row to check holds, and the names that its columns go by."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from pbcore.checking.scales import without_scale
from pbcore.tables.papers.printed import plain_text
from pbcore.tables.table import TableError
from pbcore.theory.bounds import Bound
from pbcore.theory.catalogue import BOUNDS, FURTHER_INPUTS, INPUTS
from pbcore.theory.formulas.formula import Formula
from pbcore.theory.inputs import COMMON, RISK

FIELDS: Mapping[str, str] = {
    "name": "A label for the row",
    "bound": "Which bound; Maurer's if blank",
    "empirical_risk": "The Gibbs risk on the sample",
    "kl": "KL(Q‖P) in nats",
    "kl_over_n": "KL divided by n, in place of KL",
    "n": "The examples that the risk was measured on",
    "delta": "δ of the bound alone, without the Monte Carlo δ′",
    **{each.name: each.label for each in FURTHER_INPUTS},
    "claimed": "The published bound",
    "draws": "Independent evaluations, if the risk is a Monte Carlo estimate",
    "delta_mc": "δ of the Monte Carlo step, on top of the bound's δ",
}
#: What the app and the messages call each field.
LABELS: Mapping[str, str] = {
    "name": "Name",
    "bound": "Bound",
    **{each.name: each.label for each in INPUTS.values()},
    "kl_over_n": "KL/n",
    "claimed": "Claimed bound",
    "draws": "Monte Carlo draws",
    "delta_mc": "Monte Carlo δ′",
}
TEXT_FIELDS = ("name", "bound")
_FIELDS_BESIDE_INPUTS = FIELDS.keys() - {each.name for each in INPUTS.values()}

# Other names for each field's column, in the form that `spelling` returns, the likeliest first.
_SPELLINGS = {
    "name": "model method experiment run setting network architecture paper",
    "bound": "boundid boundname boundtype formula inequality theorem",
    **{each.name: each.other_names for each in INPUTS.values()},
    "kl_over_n": "klpern kln kloverm klpersample klperexample kldivergenceovern klqpovern "
    "klqpoverm",
    "claimed": "claimedbound claim reported reportedbound published publishedbound "
    "riskcertificate riskcert certificate pacbayesbound riskbound boundvalue upperbound",
    "draws": "mcdraws mcsamples montecarlodraws montecarlosamples ndraws numdraws nmc",
    "delta_mc": "mcdelta deltaprime deltamontecarlo montecarlodelta deltatest",
}
_SIGNS = str.maketrans(
    {"δ": "delta", "λ": "lambda", "/": "over", "′": "prime", "'": "prime", "\u0302": "hat"}
    # √KL and KL·n are not KL and KL/n.
    | {"√": "sqrt", "·": "times", "×": "times"}
)


def spelling(name: str) -> str:
    """A name in lower case, without its markup, punctuation and unit.

    >>> spelling("KL / n"), spelling("δ′"), spelling("Emp. risk (%)")
    ('klovern', 'deltaprime', 'emprisk')
    """
    # A capital delta heads a difference, and must not become δ.
    plain = plain_text(name[:100]).replace("Δ", "gap")
    plain = unicodedata.normalize("NFKD", plain).casefold().translate(_SIGNS)
    return re.sub(r"\b(in )?nats\b|[\W_]", "", plain)


_KNOWN_BOUNDS = {
    spelling(name): bound
    for bound in BOUNDS.values()
    for name in (bound.name, bound.id, *bound.other_names.split())
}
_KNOWN_SPELLINGS = {
    f: dict.fromkeys([spelling(f), *_SPELLINGS[f].split(), spelling(LABELS[f])]) for f in FIELDS
}


def bound_named(text: str) -> Bound | None:
    """The bound that a cell names. A blank cell means Maurer's."""
    return _KNOWN_BOUNDS.get(spelling(text or "maurer"))


def says_kl_over_n(name: str) -> bool:
    """Whether a column's name says that it holds KL divided by n, as "KL/n_bound" does."""
    return bool(re.search("(kl|div).*(over[nm]|per(n|sample|example))|^kln$", spelling(name)))


def is_accuracy(name: str) -> bool:
    """Whether a column's name says that it holds 1 − error, as "train_acc" does."""
    name = name[:100].casefold()
    is_its_opposite = re.search("err|(?<!tra)inacc|1 ?[-−] ?acc", name)
    return bool(re.search("accura|acc(?![a-z])", name)) and not is_its_opposite


def candidates(header: Iterable[str]) -> dict[str, list[str]]:
    """For each field, the columns whose names suggest it, the likeliest first."""
    spelled: dict[str, list[str]] = {}
    names = {column: plain_text(column[:100]) for column in header}
    # "KL" comes before "KL (bits)", wherever the two stand.
    for column in sorted(names, key=lambda each: without_scale(names[each]) != names[each]):
        spelled.setdefault(spelling(without_scale(names[column])), []).append(column)
    return {
        field: [column for name in known for column in spelled.get(name, [])]
        for field, known in _KNOWN_SPELLINGS.items()
    }


def named_fields(header: Iterable[str]) -> set[str]:
    """The fields that these names suggest, ignoring case and punctuation."""
    return {field for field, columns in candidates(header).items() if columns}


def is_known(name: str) -> bool:
    """Whether these words name one field. "KL n" names two, though "KL_n" names one."""
    fields = named_fields([name])
    return bool(fields) and ("kl_over_n" not in fields or len(name.split()) == 1 or "/" in name)


def filled_fields(values: Mapping[str, str] | None, own: Sequence[str] = ()) -> dict[str, str]:
    """The fields that have a value, or a ValueError for a key that is no field."""
    for field in values or {}:
        if field not in (*FIELDS, *own):
            known = ", ".join([*FIELDS, *own])
            raise ValueError(f"There is no field {field!r}. Use one of {known}.")
    return {
        field: str(value).strip()
        for field, value in (values or {}).items()
        if value is not None and str(value).strip()
    }


def own_names(formula: Formula | None) -> list[str]:
    """The inputs that only this formula takes. They are read like fields."""
    names = formula.further if formula else ()
    if taken := [name for name in names if name in _FIELDS_BESIDE_INPUTS]:
        raise TableError(f"Check has a field called {taken[0]}, so rename it in your formula.")
    return [name for name in names if name not in FIELDS]


def missing_fields(given: Iterable[str]) -> list[str]:
    """Those of empirical_risk, kl, n and delta that are not among the `given` fields.

    kl_over_n counts as kl, and tandem_risk as empirical_risk, which its bound does not need.

    >>> missing_fields(["empirical_risk", "kl_over_n", "delta"])
    ['n']
    """
    present = {"kl" if field == "kl_over_n" else field for field in given}
    for bound in BOUNDS.values():
        if not bound.uses(RISK) and all(each.name in present for each in bound.further_inputs):
            present.add(RISK.name)
    return [each.name for each in COMMON if each.name not in present]
