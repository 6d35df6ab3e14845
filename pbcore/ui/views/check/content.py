"""Check: one published row against its inputs, or the summary of a table of them."""

from pbcore.checking import VERDICTS, Checked, check_row
from pbcore.figures import checking
from pbcore.figures.comparison import BoundCurves
from pbcore.rounding import exact, is_vacuous, round_down, round_up
from pbcore.theory.catalogue import BOUNDS, INPUTS
from pbcore.ui import formulas, snippets
from pbcore.ui.content import Card, PageContent, Readout
from pbcore.ui.server.limits import LIMITS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links, phrases
from pbcore.ui.views.check.settings import CHECK

_SCOPE = (
    "A check recomputes the arithmetic from the printed inputs. It cannot tell whether the prior "
    "was independent of the data, or whether the risk is the Gibbs risk."
)
_FIELDS = ("bound", "claimed", "draws", "delta_mc")
_MOST_POINTS = 1000
#: What follows a count of one, and of several, where that is not the verdict itself.
_COUNTED = {
    "matches": ("match", "matches"),
    "error": ("error", "errors"),
    "": ("without a claim", "without a claim"),
}
INVITATION = PageContent(
    sentence=f"{'Paste or upload' if LIMITS.uploads else 'Paste'} a table, and every row is "
    "recomputed. It needs the empirical risk, the KL divergence (or KL/n), the sample size n and "
    "the failure chance δ. It may also give the claimed bound, a name, which bound it is, Catoni's "
    "λ, and Monte Carlo draws with their δ′."
)


def content(values: Values) -> PageContent:
    text = CHECK.to_query(values)
    cells = {name: text[name] for name in _FIELDS} | {e.name: text[e.key] for e in INPUTS.values()}
    if values["draws"] and not values["delta_mc"]:
        return PageContent(sentence="Now give the Monte Carlo δ′ that goes with those draws.")
    result = check_row(cells, exact=not values["rounded"])
    row, value = result.inputs, result.recomputed
    if row is None or value is None or result.low is None or result.high is None:
        return PageContent(sentence=result.note, cards=[Card("Verdict", Readout(value="error"))])

    bound = BOUNDS[row.bound]
    inputs = {"risk": row.empirical_risk, "kl": row.kl, "n": row.n, "delta": row.delta}
    inputs |= {"lam": row.n} | {each.key: row.further[each.name] for each in bound.further_inputs}
    claims = [] if result.claimed is None else [result.claimed]
    curves = BoundCurves([bound], inputs, "kl", including=claims)
    figure = curves.overlay(f"{bound.name} against KL")
    if result.claimed is not None:
        figure = checking.with_claim(figure, max(row.kl, curves.x.low), result.claimed)
    span = f"{round_down(result.low)} to {round_up(result.high)}"
    recomputed = Readout(
        value=round_up(value),
        detail=f"rounded inputs allow {span}" if result.low < result.high else "recomputed",
        note=f"{bound.reading} {bound.conditions * bool(bound.further_inputs)}".strip(),
    )
    paid = f" The Monte Carlo step raises the risk to {round_up(row.empirical_risk)}."
    return PageContent(
        sentence=f"{bound.name} gives {round_up(value)} for these inputs at δ = "
        f"{exact(row.delta)}. {result.note}{'' if is_vacuous(value) else phrases.caveat(value)}",
        remark=paid if row.delta_mc else "",
        cards=[
            Card(bound.name, recomputed, bound.colour, bound.id, formulas.mathml(bound)),
            Card("Claimed", Readout(value=text["claimed"] or "none")),
            Card("Verdict", Readout(value=result.verdict or "no claim")),
        ],
        figures={"claim": figure},
        notes=[_SCOPE, phrases.ASSUMPTIONS],
        links={links.onward(row.delta_mc): links.hand_over("check", inputs, bound.id)},
        code=snippets.bound_calls([bound], inputs),
    )


def summary(source: str, checked: Checked) -> PageContent:
    counts = (
        f"{count:,} {_COUNTED.get(name, (name, name))[count > 1]}"
        for name, count in checked.counts.items()
    )
    rows = "row" if len(checked) == 1 else "rows"
    return PageContent(
        sentence=f"{source}, {len(checked):,} {rows} checked: {', '.join(counts)}.",
        notes=[f"{name}: {VERDICTS[name]}" for name in checked.counts if name],
    )


def chart(checked: Checked) -> PageContent:
    shown = min(len(checked), _MOST_POINTS)
    title = "Claims against recomputed bounds" + f", first {shown:,} rows" * (shown < len(checked))
    figures = {}
    if checked.counts.keys() - {"", "error"}:
        figures["claims"] = checking.claims(title, map(checked.result, range(shown)))
    notes = [f"{_SCOPE} In a terminal, “pbcore check FILE” checks a table in the same way."]
    return PageContent(sentence="", figures=figures, notes=notes)
