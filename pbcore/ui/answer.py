"""All that the browser needs to draw a page at rest. `Answer` in page/types.d.ts lists it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from pbcore.ui.content import Actions, PageContent, to_json
from pbcore.ui.settings.formula import own_values_by_name
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.page import Reading
from pbcore.ui.snippets import script
from pbcore.ui.view import Page

#: Streamlit reads the first two, in a frame on another page, and the scripts the place in a tour.
_NO_SETTINGS = ("embed", "embed_options", "tour", "stop")
_UNSETTLED = PageContent(sentence="There is no verdict until that is settled.")


def parse_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


def settings_in(query: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in query.items() if name.lower() not in _NO_SETTINGS}


def read_change(page: Page, asked: Mapping[str, str], on_screen: Mapping[str, str]) -> Reading:
    """The settings that a visitor asks for. A refused one keeps the value that is on screen."""
    before = page.read(on_screen).values
    reading = page.read(asked, before)
    kept = own_values_by_name(before, reading.values)
    reading.values.update({key: value for key, value in kept.items() if key not in asked})
    return reading


def actions_of(page: Page, values: Values, content: PageContent) -> Actions:
    """The view's actions, with its Python as a whole program that also draws its figures."""
    view = page.view(values)
    actions = view.actions(values, content)
    # A link holds no uploaded file, so it could not draw the figures of a run on one.
    has_figures = bool(content.figures or view.training) and not values.get("upload")
    link = f"/{page.link(values)}" if has_figures and actions.redraws_figures else ""
    return replace(actions, code=script(actions.code, link))


def answer(
    page: Page, asked: Mapping[str, str], values: Values, problems: Mapping[str, str]
) -> dict[str, Any]:
    """`values` and `problems` are what the page made of the parameters `asked`."""
    view = page.view(values)
    content = _UNSETTLED if problems.keys() & view.subject else page.content(values)
    return {
        "page": page.name,
        "asked": asked,
        "link": page.whole_query(values),
        "defaults": page.default_query(values),
        "problems": problems,
        "introduction": page.introduction,
        "first_step": page.first_step,
        "tabs": _tabs(page, values),
        "view": {
            "name": view.name,
            "title": view.title,
            "layout": view.layout,
            "conditions": view.conditions,
            "notes": view.notes,
            "next": page.after(view),
            "follows_drags": view.follows_drags,
        },
        "controls": _controls(page, values),
        "content": content,
        "actions": actions_of(page, values, content),
        "saving": {
            "refusal": page.why_not_saved(values),
            "sliders": [] if view.training else list(page.sliders(values)),
        },
        "training": view.training and {"run": view.training.describe(values)},
    }


def encoded_answer(
    page: Page, asked: Mapping[str, str], values: Values, problems: Mapping[str, str]
) -> bytes:
    return to_json(answer(page, asked, values, problems))


def _tabs(page: Page, values: Values) -> dict[str, Any]:
    shown = page.selector in page.settings and page.selector not in values["hide"]
    views = page.views.values() if shown else ()
    return {
        "setting": page.selector,
        "views": [
            {
                "name": view.name,
                "title": page.titles[view.name],
                "is_tab": view.is_tab,
                "heading": view.heading,
            }
            for view in views
        ],
    }


def _controls(page: Page, values: Values) -> dict[str, Any]:
    controls = page.view(values).controls(values)

    def widgets(names: Sequence[str]) -> list[dict[str, Any]]:
        settings = (page.settings[name] for name in names if name not in values["hide"])
        return [setting.on_screen(values).widget for setting in settings]

    hide = page.settings["hide"].widget
    hideable = {*controls.main, *controls.folded, *controls.bounds, *controls.options}
    hideable |= {page.selector, *values["hide"]}
    return {
        "main": widgets(controls.main),
        "folded": widgets(controls.folded),
        "bounds": widgets(controls.bounds),
        "options": widgets(controls.options),
        "hide": [hide | {"options": [pair for pair in hide["options"] if pair[0] in hideable]}],
        "idle": controls.idle,
        "implied": controls.implied,
        "changed": [
            name
            for name in controls.folded
            if values[name] != page.settings[name].within(values).default_for(values)
        ],
    }
