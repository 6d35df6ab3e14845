"""A lesson's content for some settings, and the parts of it that tests read."""

import re

from pbcore.ui.views.learn.views import PAGE as LEARN

content = LEARN.content


def values_of(lesson, **settings):
    query = {name: str(value) for name, value in settings.items()}
    return LEARN.read_strictly({"lesson": lesson, **query})


def shown(lesson, **settings):
    return content(values_of(lesson, **settings))


def cards(page):
    return {card.title: card.readout for card in page.cards}


def trace(page, figure, uid):
    (found,) = (each for each in page.figures[figure]["data"] if each["uid"] == uid)
    return found


def decimals(text):
    return [float(each) for each in re.findall(r"\d+\.\d+", text)]


def follow(values, label):
    """The settings after a press of one of the lesson's buttons."""
    buttons = LEARN.view(values).actions(values, content(values)).buttons
    (link,) = (each for each in buttons if each["label"] == label)
    return LEARN.read_strictly(LEARN.to_query(values) | link["sets"])
