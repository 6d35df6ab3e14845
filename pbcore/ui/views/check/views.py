"""Check's table of views."""

from functools import partial

from pbcore.checking.fields import FIELDS, missing_fields
from pbcore.theory.formulas.formula import OWN_KEYS
from pbcore.ui.content import Actions, Link, PageContent
from pbcore.ui.settings.common import further_controls, input_controls
from pbcore.ui.settings.formula import own_bound
from pbcore.ui.settings.inputs import loss_controls
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.table import NO_COLUMN
from pbcore.ui.view import Controls, Page, View
from pbcore.ui.views import phrases
from pbcore.ui.views.check import content
from pbcore.ui.views.check.settings import CHECK

_SCOPE = (
    "A check redoes the arithmetic. It cannot tell whether the prior was fixed without the data."
)
_NOTES = (
    "Nor can it tell whether the printed training error is the average over models drawn from the "
    "posterior, as it must be. In a terminal, “pbcore check FILE” checks a table in the same way.",
    phrases.ASSUMPTIONS,
)


def _row_controls(values: Values) -> Controls:
    bound = content.bound_of(values)
    taken = [each.key for each in bound.inputs if bound.uses(each)]
    main = ["claimed", *(name for name in input_controls(bound) if name in taken)]
    folded = ["rounded", "draws", "delta_mc"]
    if values["formula"]:
        return Controls(main=["formula", *main], folded=folded, options=loss_controls(values))
    return Controls(
        main=["bound", *main], folded=["formula", *folded], options=loss_controls(values)
    )


def _table_controls(values: Values) -> Controls:
    # A formula's own input comes from the column of its name, or else from its box here.
    own = [key for key in further_controls(*own_bound(values)) if key in OWN_KEYS]
    main, folded = ["formula", *own], []
    if table := values.get("at_hand"):
        if table.is_log:
            main, folded = ["logged_error"], main
        main += ["sheet"] if len(table.sheets) > 1 else []
        folded += ["header", "transposed", "rounded"]
        guessed = [field for field in FIELDS if f"column_{field}" in table.guesses]
        # What the table needs and does not give by itself is in sight.
        needed = [*missing_fields(guessed), table.asked]
        if table.is_log and values["logged_error"] == "draws":
            needed += [field for field in ("draws", "delta_mc") if field not in guessed]
        for field in FIELDS if table.header else ():
            has_column = field in guessed or values[f"column_{field}"] not in ("", NO_COLUMN)
            kinds = ("column", "all", "scale") if has_column else ("column", "all")
            names = [name for kind in kinds if (name := f"{kind}_{field}") in CHECK.settings]
            (main if field in needed else folded).extend(names)
    return Controls(main=main, folded=folded, options=loss_controls(values))


def _table_actions(values: Values, _: PageContent) -> Actions:
    made = [name for name in CHECK.about_table if values[name] and name not in ("table", "sheet")]
    forget = Link(label="Forget my choices", sets=dict.fromkeys(made, ""))
    return Actions(
        buttons=[forget] if made and "at_hand" in values else [],
        caption=values.get("caption", ""),
        redraws_figures=False,
    )


_view = partial(
    View,
    conditions=_SCOPE,
    notes=_NOTES,
    subject=["formula", "bound", "loss_range"],
    why_not_saved=lambda values: "Check cannot be saved as a web page.",
)
VIEWS = (
    _view(
        name="row",
        title="One row",
        content=content.row,
        controls=_row_controls,
        actions=content.row_actions,
        is_slow=lambda values: bool(values["formula"] or values["draws"]),
    ),
    _view(
        name="table",
        title="A table or a log",
        content=lambda values: values.get("log", content.INVITATION),
        controls=_table_controls,
        actions=_table_actions,
        layout="text",
        follows_drags=False,
    ),
)
PAGE = Page(CHECK, VIEWS, introduction="Does a published bound follow from its printed inputs?")
