"""A view with one slider: its content at each of that slider's stops."""

import math

from pbcore.rounding import exact
from pbcore.tables.numbers import quote
from pbcore.ui import drag
from pbcore.ui.content import encoded
from pbcore.ui.settings.kinds import Number, Values
from pbcore.ui.view import Page
from pbcore.ui.views.export.document import document

#: A view whose frames would take more than this, uncompressed, gets fewer of the slider's stops.
_MOST_FRAME_BYTES = 12e6


class SliderPage:
    """The file for one slider of one view."""

    def __init__(self, page: Page, values: Values, slider: str | None = None) -> None:
        self._page, self._view = page, page.view(values)
        self.slider = _slider_named(page, values, slider)
        name, stops = self.slider.name, self.slider.stops
        # A lesson leaves out the words that speak of a hidden control.
        hidden = tuple(other.name for other in page.own if other.name != name)
        self._values = {**values, "hide": hidden}
        stride = math.ceil(len(stops) * len(encoded(page.content(values))) / _MOST_FRAME_BYTES)
        self.stops = sorted({values[name], *stops[::stride], stops[-1]})
        in_use = self._view.controls(values).in_use
        self.fixed = [each for each in in_use if each != name and not _is_off(page, values, each)]

    def html(self) -> str:
        frames = drag.frames(self._view, self._values, self.slider.name, self.stops)
        widget = self.slider.on_screen(self._values).widget | {
            "stops": " ".join(map(exact, self.stops))
        }
        return document(self._page, self._values, fixed=self.fixed, slider=widget, frames=frames)


def _is_off(page: Page, values: Values, name: str) -> bool:
    """A switch that is off, an empty list or an empty box is not worth naming."""
    return not isinstance(page.settings[name], Number) and not values[name]


def _slider_named(page: Page, values: Values, name: str | None) -> Number:
    sliders = page.sliders(values)
    if name is None:
        return next(iter(sliders.values()))
    if name in sliders:
        return sliders[name]
    fault = f"This page has no slider {quote(name)}."
    if isinstance(setting := page.settings.get(name), Number) and setting.stops:
        fault = f"The slider “{setting.label}” is hidden, or changes nothing at these settings."
    choices = ", ".join(f"{each.name} ({each.label})" for each in sliders.values())
    raise ValueError(f"{fault} Choose from {choices}.")
