"""The list of kept runs in a link, and the buttons that change it.

A run that leaves the list goes to a second one, `removed`, from which it can be brought back.
"""

from collections.abc import Sequence
from typing import Any

from pbcore.ui.content import Link
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import runs
from pbcore.ui.views.train.settings import MOST_KEPT, MOST_REMOVED, TRAIN


def kept_runs(values: Values) -> list[dict[str, Any]]:
    return [runs.of_text(text, values.get("upload")) for text in values["kept"]]


def _query_to_keep_only(values: Values, texts: Sequence[str]) -> dict[str, str]:
    removed = [text for text in (*values["removed"], *values["kept"]) if text not in texts]
    return TRAIN.to_query({"kept": texts, "removed": removed[-MOST_REMOVED:]})


def query_to_keep(values: Values, texts: Sequence[str]) -> dict[str, str]:
    """The link parameters that keep these runs too. The oldest make room."""
    others = [text for text in values["kept"] if text not in texts]
    return _query_to_keep_only(values, [*others, *texts][-MOST_KEPT:])


def keep_button(values: Values) -> Link:
    """It keeps the run on screen, or else leads to the runs kept."""
    text, count = runs.to_text(values, epoch=values["epoch"]), len(values["kept"])
    if text in values["kept"]:
        label = f"Kept: see all {count}" if count > 1 else "Kept: see it"
        return Link(label=label, sets={"view": "kept"})
    if count == MOST_KEPT:
        return Link(label=f"{count} kept: make room", sets={"view": "kept"})
    return Link(label="Keep this run", sets=query_to_keep(values, [text]))


def remove_button(values: Values, text: str) -> Link:
    others = [each for each in values["kept"] if each != text]
    return Link(label="Remove", sets=_query_to_keep_only(values, others))


def bring_back_buttons(values: Values) -> list[Link]:
    """One for each run that was removed or had to make room, the latest first."""
    texts = values["removed"][::-1]
    names = runs.names(
        [runs.of_text(text, values.get("upload")) for text in (*texts, *values["kept"])]
    )
    return [
        Link(label=f"Bring back “{name}”", sets=query_to_keep(values, [text]))
        for text, name in zip(texts, names, strict=False)
    ]
