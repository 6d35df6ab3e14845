"""The HTML file: a shell with the app's own scripts, styles and plotly.js, and then its parts.

A saved page has one part, and a tour has one for each stop.
"""

import base64
import gzip
import html
import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pbcore.rounding import readable
from pbcore.ui.answer import answer
from pbcore.ui.component.assets import FILES
from pbcore.ui.content import Actions, PageContent, to_json
from pbcore.ui.glossary import GLOSSARY
from pbcore.ui.settings.kinds import Choice, Flag, Number, Setting, Several, Values
from pbcore.ui.view import Page
from pbcore.version import __version__

#: Those of the app, in the order in which it loads them, and the file's own.
_STYLES = (*re.findall(r"\w+/\w+\.css", FILES["page/loader.js"].decode()), "export/saved.css")
_IMPORT = re.compile(r'(?<=from ")[./\w-]+\.js(?=";)')
#: With no host among its sources, the browser itself keeps the file from asking any.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:"
)
#: HTML needs no closing tags, so parts can simply follow.
_SHELL = """<!doctype html>
<html lang="en" class="pb-saved">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · pbcore</title>
<link rel="icon" href="data:,">
<!-- It holds plotly.js (MIT licence, Plotly, Inc.) and a subset of the font
STIX Two Math (SIL Open Font License 1.1). -->
<style>{styles}</style>
<script type="importmap">{modules}</script>
</head>
<body>
<header>{title}</header>
<main><p>This page needs JavaScript, in a browser of 2024 or later.</p></main>
<script type="application/gzip" id="plotly">{plotly}</script>
<script type="application/gzip" id="common">{common}</script>
<script type="module">import {{ start }} from "pbcore/export/saved.js"; start();</script>
"""
_PART = """<script type="application/gzip" class="saved">{saved}</script>
<script type="application/gzip" class="frames">{frames}</script>
"""
#: These views get their text or their table from Streamlit, which a file lacks.
_WITHOUT_CONTENT = ("prose", "text")


@dataclass(frozen=True)
class Screen:
    """What is to be saved. With no `slider` named, it gets the view's first."""

    page: Page
    values: Values
    slider: str | None = None
    is_stop: bool = False
    #: The messages about a stop's bad settings.
    problems: Mapping[str, str] = field(default_factory=dict)

    def showing_only(self, name: object) -> Values:
        """The values with all other controls hidden, so that a lesson does not speak of them."""
        hidden = tuple(each.name for each in self.page.own if each.name != name)
        return {**self.values, "hide": hidden}


def shell(title: str, tour: Mapping[str, object] | None = None) -> str:
    common = _compress(to_json({"glossary": GLOSSARY, "tour": tour}))
    return _SHELL.format(policy=_POLICY, title=html.escape(title), common=common, **_assets())


def part(
    screen: Screen,
    *,
    what_works: str,
    fixed: Iterable[str],
    slider: Mapping[str, object] | None = None,
    frames: bytes = b"[]\n",
    replay: Mapping[str, object] | None = None,
) -> str:
    """A screen with the widget `slider` and its `frames`, or the `replay` of a run, or neither.

    It lists the settings `fixed`. `Saved` in export/types.d.ts describes what the scripts read.
    """
    page, values = screen.page, screen.showing_only(slider and slider["name"])
    first, view = answer(page, {}, values, screen.problems), page.view(values)
    # A file has no other views, settings or pages to lead to.
    first["tabs"]["views"] = []
    first["controls"] |= {place: [] for place in ("folded", "bounds", "options", "hide")}
    first["controls"]["main"] = [slider] if slider else []
    first["actions"] = Actions()
    if not replay and (view.training or view.layout in _WITHOUT_CONTENT):
        why = view.why_not_saved(values) if view.training else ""
        missing = PageContent(sentence="To see this stop, open it in the app.", remark=why)
        first |= {"content": missing, "training": None}
        first["view"] |= {"layout": "text", "conditions": ""}
    link = page.link({**values, "hide": ()})
    held = [page.settings[name].on_screen(values) for name in fixed]
    saved = {
        "answer": first,
        "what_works": what_works if screen.is_stop else "",
        "fixed": [(each.label, _value_in_words(each, values[each.name])) for each in held],
        "origin": f"Saved by pbcore {__version__} from the link /{link}",
        "replay": replay,
    }
    return _PART.format(saved=_compress(to_json(saved)), frames=_compress(frames))


def _value_in_words(setting: Setting, value: Any) -> str:
    if isinstance(setting, Several):
        return ", ".join(setting.options[each] for each in value)
    if isinstance(setting, Choice):
        return setting.options[value]
    if isinstance(setting, Flag):
        return (setting.sides or ("yes", "no"))[not value]
    if value is None:
        return "not given"
    # Check keeps a claim as it was printed, which is a text.
    is_number = isinstance(setting, Number) and not isinstance(value, str)
    return readable(value) if is_number else setting.to_text(value)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _compress(data: bytes) -> str:
    """In base64 no text can end its element. Without a time, one link always gives one file."""
    return _base64(gzip.compress(data, compresslevel=6, mtime=0))


@cache
def _assets() -> dict[str, str]:
    font = f"data:font/woff2;base64,{_base64(FILES['page/math.woff2'])}"
    styles = "".join(FILES[name].decode() for name in _STYLES)
    return {
        "styles": styles.replace("url(math.woff2)", f"url({font})"),
        "modules": json.dumps({"imports": _modules("export/saved.js")}),
        "plotly": _compress(FILES["plotly.min.js"]),
    }


def _modules(first: str) -> dict[str, str]:
    """The script `first` and all that it imports, as data: addresses by their names.

    A script at such an address has no folder, so its imports are rewritten to those names.
    """
    addresses, waiting = {}, [first]
    while waiting:
        name = waiting.pop()
        if f"pbcore/{name}" not in addresses:
            source = FILES[name].decode()
            for relative in _IMPORT.findall(source):
                waiting.append(posixpath.normpath(f"{name}/../{relative}"))
                source = source.replace(f'"{relative}"', f'"pbcore/{waiting[-1]}"')
            addresses[f"pbcore/{name}"] = f"data:text/javascript;base64,{_base64(source.encode())}"
    return addresses
