"""Every view of every page, and what a browser asks for when one of its sliders is dragged."""

from dataclasses import dataclass
from urllib.parse import urlencode

from pbcore.ui.drag import stops_at_once
from pbcore.ui.view import Page, View
from pbcore.ui.views.pages import PAGES

#: A drag crosses this many stops.
STOPS = 32
#: As in drag.js: the batches that are fetched round a pointer over a slider, and round a held one.
NEAREST, NEARBY = (0, 1, -1), (0, 1, 2, 3, -1)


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

    @property
    def is_drawn_in_a_drag(self):
        return stops_at_once(self.view) > 0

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
        self.page, self._slider = place.page, slider
        self._at_once = stops_at_once(place.view)
        setting, values = self.page.settings[slider], place.own_values(rng)
        self._stops, self._start = len(setting.stops), nearest(setting.stops, values[slider])
        self._direction = 1 if 2 * self._start < self._stops else -1
        self._end = min(max(self._start + self._direction * STOPS, 0), self._stops - 1)
        before = self.page.to_query(values)
        others = before | setting.also | {slider: None}
        self._others = {name: text for name, text in others.items() if text is not None}
        self.before = urlencode(before)
        self.after = urlencode(self._others | {slider: setting.to_text(setting.stops[self._end])})

    def frame_routes(self):
        if not self._at_once:
            return []
        wanted = [(self._start, ahead) for ahead in NEAREST]
        for stop in range(self._start, self._end + self._direction, self._direction):
            wanted += [(stop, ahead * self._direction) for ahead in NEARBY]
        firsts = dict.fromkeys(self._at_once * (stop // self._at_once + by) for stop, by in wanted)
        route, query = f"drag/{self.page.name}/{self._slider}", urlencode(self._others)
        return [f"{route}/{at}/{self._at_once}?{query}" for at in firsts if 0 <= at < self._stops]
