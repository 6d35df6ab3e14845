"""The settings of Check. Names, options and their meanings are public: links hold them."""

from dataclasses import replace
from typing import Any

from pbcore.theory.catalogue import FURTHER_INPUTS
from pbcore.ui.settings.common import BOUND, DELTA, INPUTS, KL, RISK, N
from pbcore.ui.settings.kinds import Choice, Flag, Number, Printed
from pbcore.ui.settings.page import Page


def _printed(number: Number, default: Any, *, rounds: bool = False) -> Printed:
    """`number` as a cell of a published table. A typed risk or KL is taken to be rounded."""
    fields: dict[str, Any] = {name: getattr(number, name) for name in number.__dataclass_fields__}
    fields.update(default=default, also={"rounded": "1"} if rounds else {})
    return Printed(**fields)


CHECK = Page(
    "check",
    "Do these numbers follow?",
    Choice(
        name="view", label="View", default="row", options={"row": "One row", "table": "A table"}
    ),
    BOUND,
    _printed(RISK, "0.028", rounds=True),
    _printed(KL, "5144", rounds=True),
    replace(N, default=55_000),
    replace(DELTA, default=0.025),
    _printed(
        replace(
            RISK, name="claimed", label="Claimed bound", help="", limits=(0, 1e15), optional=True
        ),
        # The example's claim is not a claim about anyone else's inputs.
        lambda values: "0.161" if (values["risk"], values["kl"]) == ("0.028", "5144") else "",
    ),
    *(replace(INPUTS[each.key], default=None, optional=True) for each in FURTHER_INPUTS),
    replace(
        N,
        name="draws",
        label="Monte Carlo draws",
        help="Leave it empty if the risk is exact, or already includes the Monte Carlo step.",
        default=None,
        slider=None,
        optional=True,
    ),
    replace(
        DELTA, name="delta_mc", label="Monte Carlo δ′", default=None, slider=None, optional=True
    ),
    Flag(
        name="rounded",
        label="Risk and KL are rounded as printed",
        help="Changing either one turns this on. Values that come by link are exact.",
        default=False,
    ),
)
