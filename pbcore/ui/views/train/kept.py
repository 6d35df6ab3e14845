"""Kept runs: keeping one, and comparing up to four."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pbcore.figures import epochs, parts
from pbcore.figures.epochs import RUN_STYLES, History
from pbcore.figures.parts import GREY, Figure
from pbcore.rounding import confidence, is_vacuous, round_up
from pbcore.theory.catalogue import BOUNDS
from pbcore.ui.content import Card, Link, PageContent, Readout, encoded
from pbcore.ui.server.recording import RecordedRun
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views.train import run_figures, runs
from pbcore.ui.views.train.receipt import receipt
from pbcore.ui.views.train.settings import MOST_KEPT, OVERRIDES, RUN_SETTINGS, TRAIN

_OVERRIDDEN = [setting.name for setting in OVERRIDES]


def kept_runs(values: Values) -> list[dict[str, Any]]:
    return [runs.of_text(text, values.get("upload")) for text in values["kept"]]


def usable_runs(values: Values) -> list[dict[str, Any]]:
    """The kept runs but those whose upload is not at hand."""
    return [run for run in kept_runs(values) if run["data"] != "upload" or run["upload"]]


def _with(values: Values, texts: Sequence[str]) -> dict[str, str]:
    """The link parameter that keeps these too. The oldest make room."""
    others = [text for text in values["kept"] if text not in texts]
    return TRAIN.to_query({"kept": [*others, *texts][-MOST_KEPT:]})


def keeping(values: Values) -> list[Link]:
    """The button that keeps the run on screen, or that leads to the runs kept."""
    text, count = runs.to_text(values, epoch=values["epoch"]), len(values["kept"])
    if text in values["kept"]:
        return [
            Link(
                label=f"Kept: see all {count}" if count > 1 else "Kept: see it",
                sets={"view": "kept"},
            )
        ]
    if count == MOST_KEPT:
        return [Link(label=f"{count} kept: make room", sets={"view": "kept"})]
    return [Link(label="Keep this run", sets=_with(values, [text]))]


def _as_recipe(values: Values, recipe: str) -> str:
    """That recipe with its own settings, on the same points."""
    return runs.to_text({**values, "recipe": recipe}, without=_OVERRIDDEN)


def fit_against_certificate(values: Values) -> Link:
    pair = [_as_recipe(values, recipe) for recipe in ("variational", "bound")]
    return Link(label="Fit against certificate", sets=_with(values, pair) | {"view": "kept"})


def three_recipes(values: Values) -> Link:
    three = [_as_recipe(values, recipe) for recipe in ("variational", "dziugaite_roy", "bound")]
    sets = _opening(runs.of_text(three[-1], None)) | _with(values, three)
    return Link(label="Three recipes' paths", sets=sets | {"view": "path"})


def _opening(run: Values) -> dict[str, str]:
    settings = {name: run[name] for name in RUN_SETTINGS}
    return TRAIN.to_query(settings | {"epoch": runs.last_epoch(run), "view": "watch"})


def opening(run: Values, label: str) -> Link:
    """A button that puts this run on the page, at its last epoch."""
    return Link(label=label, sets=_opening(run))


def python(values: Values) -> str:
    return "\n\n".join(map(runs.python, usable_runs(values)))


def receipt_of(recorded: RecordedRun, values: Values, epoch: int) -> bytes:
    def compute() -> bytes:
        return encoded(receipt(recorded.runs[epoch], recorded.data, values))

    return recorded.cached(("receipt", epoch), compute)


@dataclass(frozen=True)
class Summary:
    """What the comparison needs of one run. Until it is trained, `status` says why not."""

    status: str = ""
    history: History | None = None
    picture: Figure | None = None
    receipt: dict[str, Any] | None = None
    bound: str = "maurer"


def summary(recorded: RecordedRun, run: Values, *, whole: bool) -> Summary:
    """Only with `whole` are the picture and the certificate made."""
    epoch = runs.last_epoch(run)
    if len(recorded.runs) <= epoch and not (recorded.failure and recorded.runs and not whole):
        return Summary(recorded.failure or f"Training: epoch {len(recorded.runs)} of {epoch}…")
    so_far, bound = run_figures.history(recorded, epoch), recorded.trainer.bound
    if not whole:
        return Summary(history=so_far, bound=bound)
    names = run_figures.figure_names(recorded, "watch")[:1]
    draw = partial(run_figures.pictures, recorded, {**run, "samples": False}, epoch, names)
    (picture,) = recorded.cached(("kept", epoch), draw).values()
    return Summary("", so_far, picture, json.loads(receipt_of(recorded, run, epoch)), bound)


def overlays(
    values: Values, others: Sequence[Values], summaries: Sequence[Summary], previous: bool
) -> dict[str, Figure]:
    """Other runs' curves, to lay over the figures of the same names. The previous one is last."""
    own = runs.to_text(values)
    labels = runs.names([*others, {**values, "epoch": 0}])
    lines: dict[str, list[parts.Trace]] = {"bound": [], "kl": [], "path": []}
    for at, (run, each) in enumerate(zip(others, summaries, strict=True)):
        if each.history is None or runs.to_text(run) == own:
            continue
        if previous and at == len(others) - 1:
            name = f"Previous run: {runs.names([run, {**values, 'epoch': run['epoch']}])[0]}"
            style: dict[str, Any] = {"name": name, "colour": GREY, "width": 5, "opacity": 0.45}
            lines["bound"].append(each.history.curve("bound", uid="previous", **style))
            lines["kl"].append(each.history.curve("kl", uid="previous", legend=False, **style))
            lines["path"].append(each.history.path("previous", **style))
        else:
            lines["path"].append(
                each.history.path(f"kept{at}", name=labels[at], width=3, **RUN_STYLES[at])
            )
    longest = max((each.history.epochs for each in summaries if each.history), default=1)
    axes = {"bound": epochs.RISK_AXIS, "kl": epochs.KL_AXIS}
    drawn = {
        name: epochs.over_epochs("", y, longest, lines[name])
        for name, y in axes.items()
        if lines[name]
    }
    return drawn | (
        {"path": epochs.plane(BOUNDS["maurer"], 1, lines["path"])} if lines["path"] else {}
    )


def _readout(each: Summary) -> Readout:
    if not each.receipt:
        return Readout(value="—", detail=each.status or "There is no certificate at this epoch.")
    (train, test), value, kl = (each.receipt[name] for name in ("errors", "value", "kl"))
    detail = f"KL\xa0{kl:,.1f}, train\xa0error\xa0{train:.3f}, test\xa0error\xa0{test:.3f}"
    return Readout(value=round_up(value), badge="vacuous" * is_vacuous(value), detail=detail)


def _sentence(kept: Sequence[Values], summaries: Sequence[Summary]) -> str:
    if not kept:
        return (
            f"No run is kept yet. “Keep this run”, under Watch, holds up to {MOST_KEPT} here. Or "
            "see how two nets can fit alike and earn very different certificates."
        )
    receipts = [each.receipt for each in summaries if each.receipt]
    if len(receipts) < 2:
        return "Each large number is that run's certificate: a bound on its true error."
    tests, values = sorted(r["errors"][1] for r in receipts), sorted(r["value"] for r in receipts)
    return (
        f"These nets err from {tests[0]:.3f} to {tests[-1]:.3f} on test rows, and their "
        f"certificates run from {round_up(values[0])} to {round_up(values[-1])}. Each holds "
        f"alone, with {confidence(max(run['delta'] for run in kept))} confidence; the best on one "
        "sample is optimistic."
    )


def comparison(values: Values, summaries: Sequence[Summary]) -> PageContent:
    kept = kept_runs(values)
    labels, cards, figures = runs.names(kept), [], {}
    for at, (run, each) in enumerate(zip(kept, summaries, strict=True)):
        if picture := each.picture:
            heading = {"text": f"{picture['layout']['title']['text']}: {labels[at]}"}
            figures[f"run{at}"] = picture | {"layout": picture["layout"] | {"title": heading}}
        others = TRAIN.to_query({"kept": values["kept"][:at] + values["kept"][at + 1 :]})
        buttons = [opening(run, "Open"), Link(label="Remove", sets=others)]
        colour = RUN_STYLES[at]["colour"].replace(parts.INK, "currentColor")
        cards.append(
            Card(
                labels[at],
                _readout(each),
                colour,
                f"run{at}",
                "",
                f"run{at}" * bool(picture),
                buttons,
            )
        )
    ready = [(at, each.history) for at, each in enumerate(summaries) if each.history]
    longest = max((so_far.epochs for _, so_far in ready), default=0)
    for name, title in {
        "bound": "Provisional bound over epochs",
        "test_gibbs": "Test error over epochs",
    }.items():
        lines = [
            so_far.curve(name, uid=f"run{at}", name=labels[at], width=3, **RUN_STYLES[at])
            for at, so_far in ready
        ]
        if lines:
            figures[f"kept_{name}"] = epochs.over_epochs(title, epochs.RISK_AXIS, longest, lines)
    details = "; ".join(
        f"{c.title}: certificate\xa0{c.readout['value']}, {c.readout['detail']}" for c in cards
    )
    return PageContent(
        sentence=_sentence(kept, summaries),
        cards=cards,
        figures=figures,
        stressed="kept_bound",
        caption=f"{details}. The first run has: {runs.described(kept[0])}." if kept else "",
    )


def final_figures(values: Values) -> dict[str, Figure]:
    """For a notebook: the comparison, trained here and now."""
    summaries = [summary(run_figures.finished(run), run, whole=True) for run in kept_runs(values)]
    return comparison(values, summaries).figures
