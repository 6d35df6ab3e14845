"""The lessons, in their order. Each is the `VIEW` of the module that has its name."""

from importlib import import_module

from pbcore.ui.content import Link
from pbcore.ui.settings.page import PageSettings
from pbcore.ui.view import Page
from pbcore.ui.views.learn.lesson import LessonView
from pbcore.ui.views.train.settings import TRAIN

_NAMES = (
    "why",
    "two_weights",
    "kl",
    "gibbs",
    "confidence",
    "alternatives",
    "proof",
    "test_set",
    "votes",
)
LESSONS: list[LessonView] = [import_module(f"{__package__}.{name}").VIEW for name in _NAMES]
#: One link holds the settings of all lessons, so two lessons that use a name share that setting.
_SETTINGS = {each.name: each for view in LESSONS for each in (*view.main, *view.folded)}
PAGE = Page(
    PageSettings("learn", *_SETTINGS.values()),
    LESSONS,
    introduction="",
    selector="lesson",
    sequel=Link(label="Next: Train", href=TRAIN.link({})),
)
