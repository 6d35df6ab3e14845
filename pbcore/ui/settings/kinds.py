"""The kinds of setting: how each is read from text, written back, and shown as a widget."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

from pbcore.rounding import exact
from pbcore.tables.numbers import parse_input, parse_limits, quote
from pbcore.theory.loss_range import UNIT, LossRange, checked_range

#: A page's settings by name. Each kind of setting has its own type of value.
Values: TypeAlias = Mapping[str, Any]

#: Where a log slider stops within a decade, in tenths. A long slider takes the coarse list.
_COARSE = (*range(10, 17), *range(18, 31, 2), 33, 36, 40, 45, 50, 55, 60, 70, 80, 90)
_FINE = sorted({*_COARSE, 17, 19, 21, 23, 25, 27, 38, 42, 48, 65, 75, 85, 95})
#: Options whose labels are shorter than this, all together, are shown as a row of buttons.
_SHORT_LABELS = 23


@dataclass(frozen=True, kw_only=True)
class Setting:
    name: str
    label: str
    #: A few words shown with the control, and a sentence for the list of what controls mean.
    hint: str = ""
    help: str = ""
    #: Whether a term of the glossary in the label opens its definition.
    explained: bool = False
    #: A value, or a function of the settings listed before this one.
    default: Any
    #: Link parameters that change along with this one. None puts one back to its default.
    also: Mapping[str, str | None] = field(default_factory=dict)

    def default_for(self, earlier: Values) -> Any:
        return self.default(earlier) if callable(self.default) else self.default

    def within(self, earlier: Values) -> Self:
        """This setting with the default and the limits that the settings before it give it."""
        return self

    def on_screen(self, values: Values) -> Self:
        """This setting as its control is on a page with these values."""
        return self.within(values)

    def parse(self, text: str) -> Any:
        """The value that `text` means, or a ValueError that says what is wrong with it."""
        raise NotImplementedError

    def to_text(self, value: Any) -> str:
        return str(value)

    def _look(self) -> dict[str, Any]:
        return {"kind": "text"}

    @cached_property
    def widget(self) -> dict[str, Any]:
        """What the browser needs to draw the control."""
        common = {"name": self.name, "label": self.label, "help": self.help, "also": self.also}
        return common | {"hint": self.hint, "explained": self.explained} | self._look()


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    #: The values accepted. Typing can reach further than the slider.
    limits: tuple[float, float]
    #: The slider's ends, or None for a box alone.
    slider: tuple[float, float] | None = None
    #: The step of a linear slider. Without one the scale is logarithmic.
    step: float | None = None
    whole: bool = False
    #: Whether the box may be left empty, for the value None.
    optional: bool = False
    #: What an empty box shows, and where its slider then stands.
    placeholder: str = ""
    #: Added to the message for a value out of range.
    remedy: str = ""
    #: For a number in the units of the loss, what each of its values for a loss in [0, 1] becomes.
    in_units: Callable[[LossRange, float], float] | None = None
    #: The range of the loss whose units it is in. `within` sets it.
    loss: LossRange = UNIT

    def as_kind(self, kind: type["Number"], **changes: Any) -> "Number":
        """The same setting as an instance of a subclass."""
        return kind(**{name: getattr(self, name) for name in self.__dataclass_fields__} | changes)

    def within(self, earlier: Values) -> Self:
        loss, in_units = loss_of(earlier), self.in_units
        if not loss.is_rescaled or not in_units:
            return self

        def rescale(value: float) -> float:
            # Rounding removes floating-point noise, but must not move a limit of the range.
            number = in_units(loss, value)
            return number if number in loss.limits else float(f"{number:.12g}")

        low, high = map(rescale, self.slider or self.limits)
        step = self.step and _round_step(high - low)
        if not step and rescale(0):
            # A log scale cannot be shifted.
            step = _round_step(high - low)
            low, high = math.ceil(low / step) * step, math.floor(high / step) * step
        return replace(
            self,
            default=rescale(self.default) if isinstance(self.default, float) else self.default,
            limits=(rescale(self.limits[0]), rescale(self.limits[1])),
            slider=self.slider and (low, high),
            step=step,
            remedy="",
            loss=loss,
        )

    def parse(self, text: str) -> Any:
        if self.optional and not text.strip():
            return None
        value = parse_input(text, whole=self.whole, loss=self.loss)
        low, high = self.limits
        if not low <= value <= high or (self.whole and not value.is_integer()):
            raise ValueError(f"{quote(text)} is not {self._range}.{self.remedy}")
        return int(value) if self.whole else value + 0.0  # Adding 0.0 turns −0 into 0.

    def to_text(self, value: Any) -> str:
        return "" if value is None else exact(value)

    @cached_property
    def stops(self) -> tuple[float, ...]:
        """The slider's positions, all round numbers."""
        if self.slider is None:
            return ()
        low, high = self.slider
        if self.step:
            count = round((high - low) / self.step)
            steps = (min(low + i * self.step, high) for i in range(count + 1))
            return tuple(round(stop, 9 - math.floor(math.log10(self.step))) + 0.0 for stop in steps)
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        tenths = _FINE if last - first <= 6 else _COARSE
        stops = (float(f"{m}e{power - 1}") for power in range(first, last + 1) for m in tenths)
        inside = (s for s in stops if low < s < high and (s.is_integer() or not self.whole))
        return (*([0.0] if self.limits[0] == 0 else []), low, *inside, high)

    def _look(self) -> dict[str, Any]:
        stops = " ".join(map(exact, self.stops))
        look = {"kind": "number", "stops": stops, "placeholder": self.placeholder}
        return look | {"help": f"{self.help} Takes {self._range}."}

    @property
    def _range(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{kind} from {_short(self.limits[0])} to {_short(self.limits[1])}"


def _round_step(span: float) -> float:
    """A round step that cuts a slider into 80 to 200 parts."""
    power = 10.0 ** math.floor(math.log10(span / 200))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= span / 200)


def loss_of(values: Values) -> LossRange:
    """The range of the loss, on a page that may have no setting for it."""
    loss: LossRange = values.get("loss_range", UNIT)
    return replace(loss, graded=True) if values.get("graded") and not loss.is_rescaled else loss


def _short(limit: float) -> str:
    return exact(limit) if abs(limit) < 1e6 else f"{limit:.10g}".replace("e+", "e")


@dataclass(frozen=True, kw_only=True)
class Numbers(Setting):
    """A short list. `each` gives the rule for the number at each position."""

    each: tuple[Number, ...]
    #: The lengths allowed.
    counts: Callable[[int], bool]
    expected: str

    def parse(self, text: str) -> tuple[float, ...]:
        # A comma with no space after it is part of a number, as in 1,500.
        parts = [part for part in re.split(r",?\s+|;|,$", text.strip()) if part]
        if len(parts) == 1 and "," in parts[0]:
            raise ValueError(
                f"{quote(text)} could be one number or several. Put spaces between numbers, and "
                "write a single one without commas."
            )
        if not self.counts(len(parts)):
            raise ValueError(f"{quote(text)} is not {self.expected}.")
        return tuple(rule.parse(part) for rule, part in zip(self.each, parts, strict=False))

    def to_text(self, value: Any) -> str:
        return " ".join(map(exact, value))


@dataclass(frozen=True, kw_only=True)
class Range(Setting):
    """The limits of a loss."""

    def parse(self, text: str) -> LossRange:
        return checked_range(parse_limits(text)) if text.strip() else UNIT


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    #: Link value to label.
    options: Mapping[str, str]
    #: Show every option as a button, however long their labels are.
    buttons: bool = False
    #: By option, a hint to show while it is chosen.
    hints: Mapping[str, str] = field(default_factory=dict)

    def parse(self, text: str) -> Any:
        if text not in self.options:
            raise ValueError(f"{quote(text)} is not one of {', '.join(self.options)}.")
        return text

    def _look(self) -> dict[str, Any]:
        is_short = sum(map(len, self.options.values())) < _SHORT_LABELS
        kind = "segments" if self.buttons or is_short else "list"
        return {"kind": kind, "options": list(self.options.items()), "hints": self.hints}


@dataclass(frozen=True, kw_only=True)
class Thumbnails(Choice):
    """A choice from small pictures. The options that have none are listed under "More"."""

    #: By option, the colour and the SVG path of each group of dots, in a square of side 100.
    pictures: Mapping[str, Sequence[tuple[str, str]]]

    def _look(self) -> dict[str, Any]:
        return super()._look() | {"kind": "thumbnails", "pictures": self.pictures}


@dataclass(frozen=True, kw_only=True)
class Several(Choice):
    """Any number of the options."""

    def parse(self, text: str) -> tuple[str, ...]:
        chosen = {Choice.parse(self, part) for part in text.replace(",", " ").split()}
        return tuple(option for option in self.options if option in chosen)

    def to_text(self, value: Any) -> str:
        return " ".join(value)

    def _look(self) -> dict[str, Any]:
        return super()._look() | {"kind": "several"}


@dataclass(frozen=True, kw_only=True)
class Flag(Setting):
    #: Names for on and for off, which make it a pair of buttons in place of a tick box.
    sides: tuple[str, str] | None = None

    def parse(self, text: str) -> bool:
        if text.lower() not in ("0", "1", "false", "true"):
            raise ValueError(f"{quote(text)} is neither 1 (on) nor 0 (off).")
        return text.lower() in ("1", "true")

    def to_text(self, value: Any) -> str:
        return str(int(value))

    def _look(self) -> dict[str, Any]:
        if self.sides:
            return {"kind": "segments", "options": list(zip("10", self.sides, strict=True))}
        return {"kind": "flag"}
