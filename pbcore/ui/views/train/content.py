"""What Train says round its player, and what the player needs to know of the run."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from pbcore.datasets import DATASETS
from pbcore.figures.boundary import PALETTE
from pbcore.training.recipes import RECIPES, risk_is_exact
from pbcore.ui import snippets
from pbcore.ui.content import Link, PageContent
from pbcore.ui.server.limits import LIMITS
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links
from pbcore.ui.views.train import kept, runs, sweep
from pbcore.ui.views.train.settings import MOST_BLOBS, OVERRIDES, PAINT_REACH, RUN_SETTINGS, TRAIN

#: These change the posterior alone, which is free where the risk is exact and the prior is not
#: learned. Otherwise each try spends the Monte Carlo step's share of δ again.
_FREE = ("kl_weight", "learning_rate", "epochs")
_TIGHTEST = TRAIN.to_query(
    {setting.name: getattr(RECIPES["bound"], setting.name) for setting in OVERRIDES}
    | {"recipe": "bound", "frozen": True, "activation": "sine", "objective": "catoni", "epoch": 0}
)
#: The recipe that a real table gets, with its own settings.
FOR_TABLES = {"recipe": "tuned_prior", "epoch": None} | {each.name: None for each in OVERRIDES}
_TO_TRY = (
    Link(label="Paint your own problem", sets={"data": "painted", "view": "watch", "epoch": "0"}),
    Link(label="The tightest setting with a data-free prior", sets=_TIGHTEST),
)
_NOTES = (
    "The prior is a spread of nets fixed beforehand, and the posterior is the spread that training "
    "makes of it. The certificate bounds the Gibbs risk: the error of a net drawn afresh from the "
    "posterior for each example. It assumes independent rows from one distribution, and a prior "
    "chosen without seeing results on them. The receipt says what follows for one fixed net, the "
    "vote and the mean net.",
    "The shading is how often a drawn net answers each class. The live curves skip the Monte Carlo "
    "step, so they are provisional; Catoni's takes a λ fixed beforehand. Pause at any epoch for "
    "a real certificate.",
)
_ABOUT_VIEW = {
    "path": "Moving down fits the data, and moving right costs KL. The curves are for this run.",
    "weights": "The prior is fixed before these rows count. KL charges for moving each weight's "
    "mean from it, and for narrowing its spread.",
}


def _is_drawn(values: Values) -> bool:
    return "n" not in runs.idle_settings(values)


def recipe_for_each_data_set(values: Values) -> dict[str, dict[str, str | None]]:
    """Going from drawn points to a real table swaps the opening recipe for a fitting one."""
    tables = ["upload", *(each.id for each in DATASETS.values() if each.is_table)]
    opening = values["recipe"] == "bound" and values["data"] not in tables
    return dict.fromkeys(tables, FOR_TABLES) if opening else {}


def _try(values: Values) -> dict[str, Any]:
    """What tells this run's sample from another, and this try on it from another."""
    upload = values.get("upload")
    classes = len(upload.encoded.dataset.classes) if upload else DATASETS[values["data"]].classes
    exact = risk_is_exact(frozen=values["frozen"], classes=classes)
    free = _FREE if exact and not RECIPES[values["recipe"]].learns_prior else ()
    run = {"prior": runs.to_text(values, without=free), "allowed": values["tries"]}
    if upload:
        # A table with a column taken out, or under another name, still has the same rows.
        return {"sample": f"upload of {upload.rows}", **run}
    drawn = runs.data_arguments(values) if _is_drawn(values) else {}
    return {"sample": f"{values['data']} {drawn}", **run}


def player_settings(values: Values) -> dict[str, Any] | None:
    """Where the player finds this run, and what it should say of further tries."""
    upload = values.get("upload")
    if values["data"] == "upload" and not upload:
        return None

    def query(*names: str) -> str:
        return urlencode(TRAIN.to_query({name: values[name] for name in names}))

    sweeping = values["view"] == "sweep"
    usable = kept.usable_runs(values) if values["view"] in ("kept", "path") else []
    tried = sweep.points(values) if sweeping else [values]
    advice = "Draw a fresh sample for the settings that you chose."
    if not _is_drawn(values):
        advice = "These rows cannot be drawn again, so fix the tries beforehand and share δ."
    return {
        "id": runs.to_text(values),
        "upload": upload.token if upload else "",
        "query": query(*RUN_SETTINGS),
        "view": query("view", "curve", "samples"),
        "kept": query("kept"),
        "sweep": query("sweep"),
        "refusal": sweep.refusal(values) if sweeping else "",
        "tries": [_try(each) for each in tried],
        "kept_tries": [_try(each) for each in usable],
        "warning": "You have tried {} settings on this one sample. Each certificate holds alone, "
        f"but the best of them is optimistic. {advice}",
        "remedy": [links.fresh_sample(values["seed"], epoch="0")] * _is_drawn(values),
        "paint": values["data"] == "painted"
        and {"most": MOST_BLOBS, "reach": PAINT_REACH, "colours": PALETTE[:2]},
    }


def _remark(values: Values) -> str:
    upload, tries = values.get("upload"), values["tries"]
    about = _ABOUT_VIEW.get(values["view"], RECIPES[values["recipe"]].summary)
    if upload:
        return (
            f"{about} Predicting “{upload.label[:40]}”; the table and its label column are below."
        )
    return f"{about} {f'δ is shared among {tries} runs. ' * (tries > 1)}".strip()


def _caveat(run: Values) -> str:
    if run["data"] in DATASETS:
        return DATASETS[run["data"]].caveat
    if not (run.get("upload") and (names := run["upload"].encoded.giveaways)):
        return ""
    return (
        f"Column “{names[0][:40]}” alone predicts the label. Leave it out, below, unless it is "
        "known before the label is."
    )


def _caveats(shown: Sequence[Values]) -> str:
    return " ".join(dict.fromkeys(filter(None, map(_caveat, shown))))


def content(values: Values) -> PageContent:
    if values["data"] == "upload" and not values.get("upload"):
        choice = "a file and its label column above" if LIMITS.uploads else "other data to train on"
        return PageContent(sentence=f"Choose {choice}.", notes=_NOTES)
    view, source = values["view"], DATASETS.get(values["data"])
    code = {"kept": kept.python, "sweep": sweep.python}.get(view, runs.python)(values)
    link = TRAIN.link(values) if source else ""
    fit, paths = kept.fit_against_certificate(values), kept.three_recipes(values)
    keep = kept.keeping(values)
    actions = {"kept": [fit], "sweep": [], "path": [paths, *keep]}.get(view, keep)
    return PageContent(
        sentence="",
        remark=_remark(values),
        warning=_caveats(kept.kept_runs(values) if view == "kept" else [values]),
        notes=_NOTES,
        links={"Try": [each for each in (fit, paths, *_TO_TRY) if each not in actions]},
        actions=actions,
        caption=f"{runs.described(values)}.",
        code=snippets.script(code, link),
    )
