"""The component that draws a page's controls and its content.

The address bar is the only store of settings. A page opens on the parameters of its link. From
then on a control rewrites the address and sends it here as the component's state, Streamlit reruns
the page, and the page answers with new content.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st
from latex2mathml.converter import convert

from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.component.assets import STATIC, VERSION, root_path
from pbcore.ui.content import PageContent, encoded
from pbcore.ui.settings.page import Page
from pbcore.ui.snippets import script

_mount = st.components.v2.component(
    "explorer", js=(STATIC / "loader.js").read_text(encoding="utf-8"), isolate_styles=False
)
#: Makes every answer differ from the last, since the browser is not told of an identical one.
_answers = itertools.count()
_mathml = cache(convert)


class Explorer:
    """One run of a page: reads its link into `values`, then shows content."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._asked = st.query_params.to_dict()
        # A count stands before the "?", so that sending the same settings again is a change.
        if sent := st.session_state.get(f"{page.name}-main", {}).get("link"):
            self._asked = dict(parse_qsl(str(sent).partition("?")[2], keep_blank_values=True))
        last_good = f"values of {page.name}"
        self.values, self._problems = page.read(self._asked, st.session_state.get(last_good))
        st.session_state[last_good] = self.values

    def _widgets(self, names: Iterable[str]) -> list[dict[str, Any]]:
        return [self._page.settings[n].widget for n in names if n not in self.values["hide"]]

    def show(
        self,
        content: PageContent,
        *,
        tabs: str = "",
        controls: Sequence[str] = (),
        more: Sequence[str] = (),
        run: dict[str, Any] | None = None,
    ) -> None:
        """Draw `content` beside `controls`, with `more` folded away below them.

        `tabs` names the setting that switches views, and `run` a run to play.
        """
        page = self._page
        if content.figures:
            content = replace(content, code=script(content.code, page.link(self.values)))
        hideable = {tabs, *controls, *more, *self.values["hide"]}
        hide = page.settings["hide"].widget
        payload = {
            "question": page.question,
            "asked": self._asked,
            "link": page.to_query(self.values),
            "problems": self._problems,
            "tabs": self._widgets([tabs] if tabs else []),
            "controls": self._widgets(controls),
            "more": self._widgets(more),
            "hide": hide | {"options": [pair for pair in hide["options"] if pair[0] in hideable]},
            "content": content,
            "formulas": {
                c.bound: _mathml(BOUNDS[c.bound].latex, display="block")
                for c in content.cards
                if c.bound
            },
            "run": run,
        }
        self._send("explorer", "main", payload)

    def show_inset(self, content: PageContent, name: str) -> None:
        """Draw further content, without controls, wherever the page has got to."""
        self._send("inset", name, {"content": content})

    def _send(self, kind: str, name: str, payload: dict[str, Any]) -> None:
        page = self._page.name
        where = {"kind": kind, "page": page, "root": root_path(), "version": VERSION}
        # As bytes, because Streamlit would load pandas to look for tables in a dict.
        data = encoded(payload | where | {"answer": next(_answers)})
        _mount(key=f"{page}-{name}", data=data, on_link_change=lambda: None)
