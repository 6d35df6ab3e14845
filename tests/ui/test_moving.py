import asyncio
import json

import pytest

from pbcore.ui.content import encoded
from pbcore.ui.views import moving
from pbcore.ui.views.pages import PAGES


@pytest.mark.parametrize(
    ("name", "query", "slider"),
    [("plan", {"view": "map"}, "risk"), ("learn", {"lesson": "two_weights"}, "w1")],
)
def test_a_stretch_holds_the_pages_own_content_at_each_stop(name, query, slider):
    page, content = PAGES[name]
    text = asyncio.run(moving.stretch(query, name, slider, 2))
    arrays = json.loads(text)["arrays"]
    frames = json.loads(text, object_hook=lambda o: arrays[o["array"]] if "array" in o else o)
    stops = page.settings[slider].stops[16:24]
    expected = [content(page.read_strictly(query) | {slider: stop}) for stop in stops]
    assert frames["frames"] == json.loads(encoded(expected))
