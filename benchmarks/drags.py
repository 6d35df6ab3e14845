"""The sliders of a page, and what a browser asks for when one of them is dragged."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlencode

from pbcore.ui.view import Page
from pbcore.ui.views.pages import PAGES

#: A drag crosses this many stops.
STOPS = 32


class Drag(NamedTuple):
    frames_route: str
    release_route: str


@dataclass(frozen=True)
class Slider:
    """One slider of the view that `query` opens."""

    page: Page
    query: dict[str, str]
    name: str

    def __str__(self):
        return f"{self.name} at /{self.page.path}?{urlencode(self.query)}"

    def random_drag(self, rng):
        """From a visitor's own values, toward the further end of the slider."""
        page, setting, values = self.page, self.page.settings[self.name], self._own_values(rng)
        count, start = len(setting.stops), nearest(setting.stops, values[self.name])
        end = min(start + STOPS, count - 1) if 2 * start < count else max(start - STOPS, 0)
        before = page.to_query(values)
        others = before | setting.also | {self.name: None}
        others = {name: text for name, text in others.items() if text is not None}
        after = others | {self.name: setting.to_text(setting.stops[end])}
        change = {"asked": urlencode(after), "shown": urlencode(before)}
        return Drag(
            frames_route=f"drag/{page.name}/{self.name}/0/{count}?{urlencode(others)}",
            release_route=f"page/{page.name}?{urlencode(change)}",
        )

    def _own_values(self, rng):
        """Every slider up to half a drag from its default, so that visitors share no answers."""
        values = self.page.read_strictly(self.query)
        for name, slider in self.page.sliders(values).items():
            default = nearest(slider.stops, values[name])
            near = slider.stops[max(0, default - STOPS // 2) : default + STOPS // 2 + 1]
            values[name] = rng.choice(near)
        return values


def sliders_of_view(page_name, **query):
    page = PAGES[page_name]
    return [Slider(page, query, name) for name in page.sliders(page.read_strictly(query))]


def sliders_of_page(page_name):
    page = PAGES[page_name]
    views = [name for name, view in page.views.items() if view.follows_drags]
    return [each for view in views for each in sliders_of_view(page_name, **{page.selector: view})]


def nearest(stops, value):
    return min(range(len(stops)), key=lambda at: abs(stops[at] - float(value or 0)))
