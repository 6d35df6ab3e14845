"""A slider for each input of a bound, and the range of the loss that gives some their units."""

from dataclasses import replace
from typing import Any

from pbcore.theory import catalogue
from pbcore.theory.formula import OWN_KEYS
from pbcore.theory.inputs import Input
from pbcore.theory.loss_range import UNIT
from pbcore.ui.settings.kinds import Number, Range, Values, loss_of


def slider(each: Input, kind: type[Number] = Number) -> Number:
    """The setting for an input. One that is tied to the training error starts empty."""
    return kind(
        name=each.key,
        label=each.label,
        help=each.meaning,
        default=None if each.possible else each.default,
        optional=bool(each.possible),
        limits=each.limits,
        slider=each.usual,
        step=each.step,
        whole=each.domain.whole,
        in_units=(lambda loss, value: loss.restored(each, value)) if each.loss_power else None,
    )


#: By their names in a link.
INPUTS = {key: slider(each) for key, each in catalogue.INPUTS.items()}
INPUTS["delta"] = replace(INPUTS["delta"], remedy=" For 95% confidence, enter 0.05.")
LOSS_RANGE = Range(
    name="loss_range",
    label="Range of the loss",
    hint="such as 0 to 5; errors and bounds are then in its units",
    help="The least and the most that the loss can be, fixed before seeing the data.",
    default=UNIT,
    # A variance that assumed nothing in one range would be a claim in a wider one.
    also={"variance": None},
)
OTHER_RANGE = " For a loss with other limits, first give its range under Options."


def given_inputs(values: Values) -> dict[str, Any]:
    """The inputs of a bound among a page's settings. An empty box assumes nothing."""
    inputs = {name: values[name] for name in (*INPUTS, *OWN_KEYS) if name in values}
    for key, each in catalogue.INPUTS.items():
        if each.possible and key in inputs and inputs[key] is None:
            least, most = each.possible(inputs["risk"])
            inputs[key] = least if each.lowers_bound else most
    return inputs


def inputs_of(values: Values) -> dict[str, Any]:
    """`given_inputs` as the bounds take them, with the loss rescaled to [0, 1]."""
    loss, known = loss_of(values), catalogue.INPUTS
    return {
        key: loss.rescaled(known[key], value) if key in known else value
        for key, value in given_inputs(values).items()
    }
