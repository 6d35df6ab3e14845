"""The curves and colours that the lessons share."""

from typing import Any, NamedTuple

from pbcore.figures import parts
from pbcore.figures.parts import Axis, Trace
from pbcore.theory.validation import Array, Value

#: For a promise that has failed. No bound has this colour.
FAILED = "#D62F55"


def vacuous_line(x: Axis) -> Trace:
    return parts.vacuous_line(x) | {"name": "Vacuous: promises nothing"}


class Series(NamedTuple):
    name: str
    colour: str
    dash: str
    values: Array

    def line(self, uid: str, x: Array, y: Value = None) -> Trace:
        style: dict[str, Any] = {"colour": self.colour, "dash": self.dash, "width": 3}
        return parts.line(uid, x, self.values if y is None else y, name=self.name, **style)
