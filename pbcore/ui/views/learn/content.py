"""What Learn shows. Each lesson is a module, whose `content` is a pure function of the settings."""

from dataclasses import replace

from pbcore.ui.content import PageContent
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.learn import alternatives, confidence, gibbs, kl, two_weights, why

_CONTENT = {
    "why": why.content,
    "two_weights": two_weights.content,
    "kl": kl.content,
    "gibbs": gibbs.content,
    "confidence": confidence.content,
    "alternatives": alternatives.content,
}


def content(values: Values) -> PageContent:
    shown = _CONTENT[values["lesson"]](values)
    lesson = shown.lesson
    if lesson and lesson.question and set(lesson.question.controls) & set(values["hide"]):
        return replace(shown, lesson=replace(lesson, question=None))
    return shown
