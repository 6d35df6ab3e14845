"""The component that draws a page's controls and its scene.

The address bar is the only store of settings. A control rewrites it, Streamlit reruns the page
with the new parameters, and the page answers with a new scene. So a reload, Back, a shared link
and a restarted server all take the same path as a click.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from pbcore.catalogue import BOUNDS
from pbcore.ui.assets import STATIC, VERSION, root_path
from pbcore.ui.scene import Scene, encoded
from pbcore.ui.scenes.phrases import script
from pbcore.ui.settings.page import Page

_mount = st.components.v2.component(
    "explorer", js=(STATIC / "loader.js").read_text(encoding="utf-8"), isolate_styles=False
)
#: Makes every answer differ from the last, since the browser is not told of an identical one.
_answers = itertools.count()


class Explorer:
    """One run of a page: reads its link into `values`, then shows a scene."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._asked = st.query_params.to_dict()
        last_good = f"values of {page.name}"
        self.values, self._problems = page.read(self._asked, st.session_state.get(last_good))
        st.session_state[last_good] = self.values

    def _widgets(self, names: Iterable[str]) -> list[dict[str, Any]]:
        return [self._page.settings[n].widget for n in names if n not in self.values["hide"]]

    def show(
        self,
        scene: Scene,
        *,
        tabs: str = "",
        controls: Sequence[str] = (),
        more: Sequence[str] = (),
        run: dict[str, Any] | None = None,
    ) -> None:
        """Draw `scene` beside `controls`, with `more` folded away below them.

        `tabs` names the setting that switches views, and `run` a run to play.
        """
        page = self._page
        if scene.figures:
            scene = replace(scene, code=script(scene.code, page.link(self.values)))
        hideable = {tabs, *controls, *more, *self.values["hide"]}
        hide = page.settings["hide"].widget
        payload = {
            "question": page.question,
            "asked": self._asked,
            "link": page.spell(self.values),
            "problems": self._problems,
            "tabs": self._widgets([tabs] if tabs else []),
            "controls": self._widgets(controls),
            "more": self._widgets(more),
            "hide": hide | {"options": [pair for pair in hide["options"] if pair[0] in hideable]},
            "scene": scene,
            "run": run,
        }
        self._send("explorer", "main", payload)
        if formulas := [card.formula for card in scene.cards if card.formula]:
            # Streamlit typesets these out of sight, and cards.js copies each into its card.
            st.container(key="formulas").markdown(
                " ".join(rf"$\displaystyle {BOUNDS[each].latex}$" for each in formulas)
            )

    def show_inset(self, scene: Scene, name: str) -> None:
        """Draw a further scene, without controls, wherever the page has got to."""
        self._send("inset", name, {"scene": scene})

    def _send(self, kind: str, name: str, payload: dict[str, Any]) -> None:
        page = self._page.name
        where = {"kind": kind, "page": page, "root": root_path(), "version": VERSION}
        # As bytes, because Streamlit would load pandas to look for tables in a dict.
        _mount(key=f"{page}-{name}", data=encoded(payload | where | {"answer": next(_answers)}))
