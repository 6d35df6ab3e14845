"""Compare, Plan or a lesson with one slider: the page's content at each of its stops."""

import json
import math
import time
from dataclasses import replace
from typing import Any

import numpy as np

from pbcore.tables.numbers import quoted
from pbcore.ui.content import PageContent, as_json, encoded
from pbcore.ui.settings.kinds import Choice, Flag, Number, Setting, Several, Values
from pbcore.ui.settings.page import Page
from pbcore.ui.views.export.document import document
from pbcore.ui.views.learn.settings import LESSONS
from pbcore.ui.views.pages import PAGES

#: The slider to take if none is named: the first of these that the view has, or else its first.
_USUAL = ("slack", "dim", "size", "target", "weights", "n")
#: The file's title and its drawing show these, so they are not listed among the fixed settings.
_PLAIN_TO_SEE = ("view", "lesson", "x", "y", "zoom", "gap", "numbers", "hide", "present")
#: In the app, the lessons before it and the other pages say this. A saved lesson stands alone.
_LESSONS_ASSUME = (
    "Every bound assumes independent examples from one distribution, a loss between 0 and 1, and "
    "that any prior was fixed without those examples. Bounds are rounded up."
)
#: A view whose frames would take more than this, uncompressed, gets fewer of the slider's stops.
_MOST_FRAME_BYTES = 12e6
_TURN_SECONDS = 0.05


class SliderPage:
    """The file for one slider of one page. Call `advance` until `finished`, then `html`."""

    def __init__(self, name: str, values: Values, slider: str | None = None) -> None:
        self._page, self._content = PAGES[name]
        self._values = values
        used = self._settings_that_matter({})
        sliders = {
            setting.name: setting
            for setting in used
            if isinstance(setting, Number) and setting.stops and setting.name not in values["hide"]
        }
        self.slider = _chosen(self._page, sliders, slider)
        stops = [int(stop) if self.slider.whole else float(stop) for stop in self.slider.stops]
        stride = math.ceil(len(stops) * len(encoded(self._shown({}))) / _MOST_FRAME_BYTES)
        self.stops = sorted({values[self.slider.name], *stops[::stride], stops[-1]})
        # A setting can be idle at the link's value alone, as a cheat is before any sample is drawn.
        used += self._settings_that_matter({self.slider.name: self.stops[len(self.stops) // 2]})
        self.fixed = [
            name
            for name, setting in self._page.settings.items()
            if setting in used and setting is not self.slider
        ]
        self._frames: list[str] = []
        #: The place of each array, by its JSON. Most curves are the same in many frames.
        self._arrays: dict[bytes, int] = {}

    @property
    def finished(self) -> bool:
        return len(self._frames) == len(self.stops)

    def advance(self) -> None:
        """Compute a few more frames."""
        name, deadline = self.slider.name, time.monotonic() + _TURN_SECONDS
        # A lesson leaves out the words that speak of a hidden control.
        hide = tuple(other for other in self._page.settings if other != name)
        while not self.finished and time.monotonic() < deadline:
            shown = self._shown({name: self.stops[len(self._frames)], "hide": hide})
            self._frames.append(encoded(shown, self._stored_once).decode())

    def html(self) -> str:
        page, values, slider = self._page, self._values, self.slider
        control = {
            "name": slider.name,
            "label": slider.label,
            "hint": slider.hint,
            "stops": [slider.to_text(stop) for stop in self.stops],
            "first": self.stops.index(values[slider.name]),
            "frames": self._frames,
            "arrays": [json.loads(array) for array in self._arrays],
        }
        layout = "side"
        if page.name == "compare":
            layout = "panels" if values["view"] == "panels" else "chart"
        parts = {"layout": layout, "slider": control}
        return document(page, values, title=self._title(), fixed=self.fixed, parts=parts)

    def _title(self) -> str:
        if self._page.name == "learn":
            return LESSONS[self._values["lesson"]]
        return "PAC-Bayes bounds" if self._page.name == "compare" else self._page.question

    def _shown(self, changes: Values) -> PageContent:
        """The content with these changes, less what leads to other settings, pages or files."""
        content = self._content({**self._values, **changes})
        return replace(
            content,
            cards=[replace(card, links=()) for card in content.cards],
            lesson=content.lesson and replace(content.lesson, glide=None),
            notes=[*content.notes, *[_LESSONS_ASSUME] * bool(content.lesson)],
            links={},
            actions=(),
            caption="",
            code="",
        )

    def _stored_once(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return as_json(value)
        return {"array": self._arrays.setdefault(encoded(value), len(self._arrays))}

    def _settings_that_matter(self, changes: Values) -> list[Setting]:
        """Those for which another value shows something else, so a new view needs no list here."""
        now = encoded(self._shown(changes))
        return [
            setting
            for name, setting in self._page.settings.items()
            if name not in _PLAIN_TO_SEE
            and any(
                encoded(self._shown({**changes, name: other})) != now
                for other in _other_values(setting, self._values)
            )
        ]


def _other_values(setting: Setting, values: Values) -> list[Any]:
    """Values to try in place of the link's. A switch or a list that is off is not worth naming."""
    value = values[setting.name]
    if isinstance(setting, Number):
        stops = setting.stops or setting.limits
        others = [setting.parse(setting.to_text(stops[at])) for at in (len(stops) // 2, 0, -1)]
    elif isinstance(setting, Flag):
        others = [False]
    elif isinstance(setting, Choice) and not isinstance(setting, Several):
        others = list(setting.options)
    else:
        default = setting.default_for(values)
        others = [default, value[:-1] or default] if default else [default]
    return [other for other in others if other != value]


def _chosen(page: Page, sliders: dict[str, Number], name: str | None) -> Number:
    if not sliders:
        raise ValueError("The link hides every slider that changes this view. Show one to save it.")
    if name is None:
        name = next(each for each in (*_USUAL, *sliders) if each in sliders)
    if name in sliders:
        return sliders[name]
    fault = f"This page has no slider {quoted(name)}."
    if isinstance(setting := page.settings.get(name), Number) and setting.stops:
        fault = f"The slider “{setting.label}” is hidden, or changes nothing at these settings."
    choices = ", ".join(f"{each.name} ({each.label})" for each in sliders.values())
    raise ValueError(f"{fault} Choose from {choices}.")
