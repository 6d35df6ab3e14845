"""What a choice must earn in order to pay. One input may be a column: see `frames`."""

import math
from collections.abc import Callable

import numpy as np

from pbcore.figures import parts
from pbcore.figures.frames import format_text
from pbcore.figures.parts import Axis, Figure, Trace
from pbcore.planning.experiment import Experiment
from pbcore.rounding import round_down
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import Array, Value

_COLOUR = BOUNDS["maurer"].colour
_SHARES = np.linspace(0, 1, 21)
_QUARTERS = (0, 0.25, 0.5, 0.75)
#: The multiples of the present σ that a curve covers.
_FACTORS = 10 ** np.linspace(-1, 1, 31)


def _kl_label(kl: float) -> str:
    return "" if math.isnan(kl) else f"{math.floor(10 * kl + 1e-6) / 10:,.1f}"


def _twice_label(risk: float) -> str:
    return "" if math.isnan(risk) else f"2σ: {round_down(risk)}"


def _curve(across: Value, up: Array, name: str, colour: str = _COLOUR) -> Trace:
    """On screen the figure's title names it."""
    line = parts.line("limit", across, up, name=name, colour=colour, width=3)
    return parts.with_meta(line, context=True)


def _your_plan(across: Value, up: Value, x: Axis, y: Axis) -> Trace:
    here = parts.points("here", across, up, name="Your plan", symbol="diamond")
    return parts.with_meta(parts.keep_in_view(here, x, y), label="You")


def prior_share(plan: Experiment) -> Figure:
    """The KL at which each share of the rows for the prior has the forecast of `plan`."""
    x = Axis("The prior's share of the rows", -0.02, 1)
    y = parts.round_axis("KL", 0, np.fmax(1.15 * plan.break_even_kl(0), 1))
    traces = [_curve(_SHARES, plan.break_even_kl(_SHARES), "KL that breaks even")]
    for share in _QUARTERS:
        kl = np.where(plan.prior_fraction == share, np.nan, plan.break_even_kl(share))
        point = parts.points(
            f"at{100 * share:.0f}", share, kl, name=f"At {share}", colour=_COLOUR, size=7
        )
        traces.append(parts.with_meta(point, label=format_text(_kl_label, kl)))
    traces.append(_your_plan(plan.prior_fraction, plan.kl, x, y))
    return parts.figure(
        "Another share pays if KL falls under this", x, y, traces, labelled=True, quiet=True
    )


def noise(plan: Experiment, loss: LossRange) -> Figure:
    """The training error at which each multiple of its σ has the forecast of `plan`."""
    return allowed_error(
        "Another σ pays if the error stays under this",
        "Noise σ, as a multiple of yours",
        lambda factor: plan.risk_allowed(plan.kl / factor**2, plan.value),
        (1, plan.empirical_risk),
        loss,
    )


def allowed_error(
    title: str,
    across: str,
    at_factor: Callable[[Value], Array],
    present: tuple[Value, Value],
    loss: LossRange,
    colour: str = _COLOUR,
) -> Figure:
    """The training error allowed at multiples of the `present` σ, with the present error."""
    sigma, risk = present
    allowed = at_factor(_FACTORS)
    x = Axis(across, sigma * _FACTORS[0], sigma * _FACTORS[-1], log=True)
    most = np.fmax(np.fmax(allowed[..., -1:], risk), 1e-4)
    y = parts.round_axis("Training error of the noisy net", 0, np.minimum(1.15 * most, 1))
    curve = _curve(sigma * _FACTORS, allowed, "Error allowed", colour)
    doubled = at_factor(2)
    twice = parts.points("twice", 2 * sigma, doubled, name="At twice σ", colour=colour, size=7)
    label = format_text(_twice_label, loss.from_unit(doubled))
    traces = [curve, parts.with_meta(twice, label=label), _your_plan(sigma, risk, x, y)]
    return parts.figure(title, x, y.in_units(loss), traces, labelled=True, quiet=True)
