"""Plan's view of a whole experiment: its forecast, what to fix, and what each choice must earn."""

from dataclasses import replace

import numpy as np

from pbcore.figures import trade_offs
from pbcore.figures.frames import Text, choose_each, either, format_text, numbers, text
from pbcore.figures.parts import round_axis
from pbcore.planning.experiment import Experiment
from pbcore.rounding import confidence, exact, is_vacuous, readable, round_up_each, summands
from pbcore.theory.baselines import clopper_pearson
from pbcore.theory.catalogue import BOUNDS
from pbcore.theory.loss_range import LossRange
from pbcore.theory.validation import Value, stack_rows
from pbcore.ui import snippets
from pbcore.ui.content import Actions, Bar, Card, PageContent, Readout, Ruler
from pbcore.ui.settings.kinds import Values, loss_of
from pbcore.ui.views import phrases

NOTES = (
    "The forecast is Maurer's bound at your guesses. The split of δ and Catoni's λ are the best "
    "for them, and stay valid whatever the run gives, if the guesses did not come from the n rows.",
    "List the priors before you see any result. They share both parts of δ equally. The draws "
    "cover one posterior for each prior, so choose its epoch before you draw.",
    "“Would help most” compares ten times the draws, a single prior and twice the rows. Half the "
    "KL helps almost as much as twice the rows, if KL is the longest part of the bar.",
    "The test set is the same n rows, with Clopper and Pearson's bound on one fixed model that has "
    "this error. That model cannot be trained on them.",
    "No formula says how KL falls with the prior's share, or how the error grows with the noise σ. "
    "The curves show what would match this forecast. For σ, the prior's and the posterior's change "
    "together, and all of KL is taken to come from the distance between their means.",
    phrases.ASSUMPTIONS,
)
_PARTS = ("error", "+ draws", "+ finite sample", "+ priors", "+ KL")


def _experiment(values: Values) -> Experiment:
    choices = {name: values[name] for name in ("rows", "prior_fraction", "priors", "draws")}
    risk = loss_of(values).to_unit(values["risk"])
    return Experiment(**choices, empirical_risk=risk, kl=values["kl"], delta=values["delta"])


def _print(value: Value, loss: LossRange) -> Text:
    return text(round_up_each(loss.from_unit(value)))


def _short(number: float, digits: int = 12) -> float:
    """Without floating-point noise, or with fewer digits still."""
    return float(f"{number:.{digits}g}")


def _to_fix(plan: Experiment) -> Card:
    def split(delta: float, delta_mc: float, priors: float) -> str:
        # Each prior has only its share, and the whole parts would give a number that is too low.
        each, whose = (f"/{priors:,.0f}", "each") if priors > 1 else ("", "the")
        of_bound = f"δ = {exact(_short(delta - delta_mc, 9))}{each} for {whose} bound"
        of_draws = f"δ′ = {exact(_short(delta_mc, 9))}{each} for its draws"
        return f"{of_bound}\n{of_draws}" if delta_mc else of_bound

    detail = format_text(
        "n = {:,.0f}\n{}\nCatoni's λ = {}",
        plan.n,
        format_text(split, plan.delta, plan.delta_mc, plan.priors),
        format_text(lambda lam: readable(_short(lam, 3)), plan.lam),
    )
    return Card("Fix beforehand", Readout(value="", detail=detail))


def _best_change(plan: Experiment, loss: LossRange) -> Card:
    changes = {
        "Twice the rows": replace(plan, rows=2 * plan.rows),
        "Ten times the draws": replace(plan, draws=10 * plan.draws),
        "A single prior": replace(plan, priors=1),
    }
    forecasts = stack_rows(*(each.value for each in changes.values()))
    name = text(choose_each(list(changes), forecasts.argmin(axis=0)))
    least = forecasts.min(axis=0)
    said = format_text("{}: forecast {}", name, _print(least, loss))
    detail = either(is_vacuous(least), "A far lower KL or error", said)
    return Card("Would help most", Readout(value="", detail=detail))


def _test_set(plan: Experiment, loss: LossRange) -> Card:
    # Rounded first, because in floats ⌈0.07·100⌉ is 8.
    errors = np.minimum(np.ceil(np.round(plan.empirical_risk * plan.n, 4)), plan.n)
    bound = clopper_pearson(errors=errors, n=plan.n, delta=plan.delta)
    detail = format_text("The same rows, held out, give {}", _print(bound, loss))
    return Card("A plain test set", Readout(value="", detail=detail))


def content(values: Values) -> PageContent:
    plan, loss, colour = _experiment(values), loss_of(values), BOUNDS["maurer"].colour
    ends, forecast = plan.running_totals(), _print(plan.value, loss)
    cards = [
        Card("Forecast", Readout(value=forecast, badge="not a bound"), colour),
        _to_fix(plan),
        _best_change(plan, loss),
    ]
    if loss.counts_mistakes:
        cards.append(_test_set(plan, loss))
    parts = list(map(text, summands(*map(loss.from_unit, ends))))
    bar = Bar("", colour, numbers(*ends), parts, forecast)
    top = np.minimum(round_axis("", 0, plan.value).high, 1)
    return PageContent(
        sentence=format_text(
            "If training ends at {} {} and KL {}, expect this certificate at {} confidence:",
            "error" if loss.counts_mistakes else "mean loss",
            format_text(readable, values["risk"]),
            format_text(readable, values["kl"]),
            format_text(confidence, values["delta"]),
        ),
        cards=cards,
        figures={"share": trade_offs.prior_share(plan), "noise": trade_offs.noise(plan, loss)},
        ruler=Ruler(_PARTS, "forecast", numbers(0, top), [bar]),
        remark=phrases.sentences(phrases.caveat(plan.value, loss), loss.remark),
        warning=phrases.slips({**values, "n": plan.n}),
    )


def _certificate_code(plan: Experiment, loss: LossRange) -> str:
    delta_mc, lam = float(plan.delta_mc), _short(float(plan.lam), 3)
    delta_bound = _short(float(plan.delta) - delta_mc)
    inputs = "empirical_risk=risk, kl=kl, n=n, delta=delta_bound / priors"
    lines = [
        "# Fixed before the run. The priors share each δ.",
        f"n, priors, delta_bound = {plan.n:.0f}, {plan.priors}, {delta_bound}",
        "# These two are guesses. The result is a bound once they are what you measured",
        "# on the n rows that no prior saw, with the loss scaled to [0, 1].",
        f"risk, kl = {plan.empirical_risk}, {plan.kl}",
    ]
    if delta_mc:
        sampling = f"draws={plan.draws}, delta_mc={_short(delta_mc)} / priors"
        lines.append(f"risk = pbcore.monte_carlo_upper(empirical_risk=risk, {sampling})")
    lines += [
        snippets.print_calls([snippets.in_units(f"pbcore.maurer({inputs})", loss)]),
        "# Or, only if you chose Catoni's bound before the run:",
        f"# print({snippets.in_units(f'pbcore.catoni({inputs}, lam={lam})', loss)})",
    ]
    return "\n".join(lines)


def actions(values: Values, shown: PageContent) -> Actions:
    setup = (
        f"{values['rows']:,} rows, a prior's share of {readable(values['prior_fraction'])}, "
        f"K = {values['priors']:,} priors and {values['draws']:,} draws"
    )
    return Actions(
        caption=phrases.sentences(
            f"{shown.sentence} {shown.cards[0].readout['value']}, with {setup}.",
            "It is a forecast, and not a bound.",
            loss_of(values).remark,
        ),
        code=_certificate_code(_experiment(values), loss_of(values)),
        redraws_figures=False,
    )
