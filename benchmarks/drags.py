"""Every view of every page, and what a browser asks for when one of its sliders is dragged."""

from dataclasses import dataclass
from urllib.parse import urlencode

from pbcore.ui.view import Page, View
from pbcore.ui.views.pages import PAGES

#: A drag crosses this many stops.
STOPS = 32


@dataclass(frozen=True)
class Place:
    """One view of one page."""

    page: Page
    view: View

    @property
    def query(self):
        return {self.page.selector: self.view.name} if len(self.page.views) > 1 else {}

    @property
    def link(self):
        return f"{self.page.path}?{urlencode(self.query)}"

    @property
    def sliders(self):
        return list(self.page.sliders(self.page.read_strictly(self.query)))

    def own_values(self, rng):
        """Every slider up to half a drag from its default, so that visitors share no answers."""
        values = self.page.read_strictly(self.query)
        for name, slider in self.page.sliders(values).items():
            default = nearest(slider.stops, values[name])
            near = slider.stops[max(0, default - STOPS // 2) : default + STOPS // 2 + 1]
            values[name] = rng.choice(near)
        return values


def places():
    return [Place(page, view) for page in PAGES.values() for view in page.views.values()]


def nearest(stops, value):
    return min(range(len(stops)), key=lambda at: abs(stops[at] - float(value or 0)))


class Drag:
    """From a visitor's own values, toward the further end of the slider."""

    def __init__(self, place, slider, rng):
        self.page, setting, values = place.page, place.page.settings[slider], place.own_values(rng)
        count, start = len(setting.stops), nearest(setting.stops, values[slider])
        end = min(start + STOPS, count - 1) if 2 * start < count else max(start - STOPS, 0)
        before = self.page.to_query(values)
        others = before | setting.also | {slider: None}
        others = {name: text for name, text in others.items() if text is not None}
        self.before = urlencode(before)
        self.after = urlencode(others | {slider: setting.to_text(setting.stops[end])})
        route = f"drag/{self.page.name}/{slider}/0/{count}?{urlencode(others)}"
        self.frames_route = route if place.view.follows_drags else ""
