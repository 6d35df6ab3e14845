"""What Learn shows: four lessons, one module each."""

from pbcore.ui.content import PageContent
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.learn import alternatives, confidence, gibbs, kl

_LESSONS = {"kl": kl, "gibbs": gibbs, "confidence": confidence, "alternatives": alternatives}


def content(values: Values) -> PageContent:
    lesson: PageContent = _LESSONS[values["lesson"]].content(values)
    return lesson
