"""A slider for each input of a bound, and the range of the loss that gives some their units."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pbcore.rounding import readable
from pbcore.theory import catalogue
from pbcore.theory.formulas.formula import OWN_KEYS
from pbcore.theory.inputs import Input
from pbcore.theory.loss_range import UNIT
from pbcore.ui.settings.kinds import Flag, Number, Range, Values, loss_of


@dataclass(frozen=True, kw_only=True)
class _Measured(Number):
    """A further measurement. Its box starts empty, and shows the value that assumes nothing."""

    def on_screen(self, values: Values) -> Self:
        each, loss = catalogue.INPUTS[self.name], loss_of(values)
        assumed = loss.to_loss_units(each, each.safest_value(loss.to_unit(values["risk"])))
        return replace(self.within(values), placeholder=readable(float(assumed)))


def slider(each: Input, kind: type[Number] = Number) -> Number:
    """The setting for an input."""
    starts_empty = each in catalogue.FURTHER_INPUTS and each.measured
    return (_Measured if starts_empty else kind)(
        name=each.key,
        label=each.label,
        help=each.meaning,
        default=None if starts_empty else each.default,
        optional=starts_empty,
        limits=each.limits,
        slider=each.usual,
        step=each.step,
        remedy=each.box_remedy,
        whole=each.domain.whole,
        in_units=(lambda loss, value: loss.to_loss_units(each, value)) if each.loss_power else None,
    )


#: By their names in a link.
INPUTS = {key: slider(each) for key, each in catalogue.INPUTS.items()}
LOSS_RANGE = Range(
    name="loss_range",
    label="Range of the loss",
    hint="such as 0 to 5; errors and bounds are then in its units",
    help="The least and the most that the loss can be, fixed before seeing the data.",
    default=UNIT,
)
GRADED = Flag(
    name="graded",
    label="The loss is graded",
    hint="it takes values between 0 and 1, and does not just count mistakes",
    default=False,
)
OTHER_RANGE = " For a loss with other limits, first give its range under Options."


def loss_controls(values: Values) -> list[str]:
    """The settings that describe the loss. One with other limits is graded anyway."""
    return ["loss_range"] if loss_of(values).is_rescaled else ["loss_range", "graded"]


def inputs_of(values: Values) -> dict[str, Any]:
    """The inputs of a bound among a page's settings, with the loss rescaled to [0, 1]."""
    inputs = {name: values[name] for name in (*INPUTS, *OWN_KEYS) if name in values}
    for key, each in catalogue.INPUTS.items():
        if inputs.get(key) is not None:
            inputs[key] = loss_of(values).to_bound_units(each, inputs[key])
    return inputs
