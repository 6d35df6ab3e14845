"""The Reference page's text, with the bounds, the mistakes and the glossary set into it."""

from functools import cache
from pathlib import Path

from pbcore.theory.bounds import Bound, Predictor
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui import formulas
from pbcore.ui.glossary import GLOSSARY
from pbcore.ui.views.reference.mistakes import mistakes


def _entry(bound: Bound) -> str:
    risk = "R" if bound.covers is Predictor.GIBBS else r"R_\mathrm{vote}"
    # The table of symbols covers only what several bounds share.
    reading = f"{bound.reading} " if bound.measures_more else ""
    return (
        f"**{bound.name}** · `{bound.id}`\n\n"
        rf"$\displaystyle {risk} \le {formulas.latex(bound)}$"
        f"\n\n{reading}Conditions: {bound.conditions} Source: {bound.source}."
    )


@cache
def handbook() -> str:
    """The whole text as Markdown."""
    source = Path(__file__).with_name("handbook.md").read_text(encoding="utf-8")
    before, after = source.split("<!-- bounds -->")
    listed = (f"{i}. **{what}** {size}" for i, (what, size) in enumerate(mistakes(), start=1))
    terms = (f"- **{term.name}.** {term.definition}" for term in GLOSSARY)
    entries = map(_entry, BOUNDS.values())
    return "\n\n".join([before, *entries, after, *listed, "## Glossary", *terms])
