"""Train: what the page says round its player, and the Python that repeats a run."""

from typing import Any
from urllib.parse import urlencode

from pbcore.datasets import DATASETS
from pbcore.training.recipes import RECIPES, risk_is_exact
from pbcore.ui import snippets
from pbcore.ui.content import Link, PageContent
from pbcore.ui.server.uploads import TrainingUpload
from pbcore.ui.settings.kinds import Values
from pbcore.ui.views import links
from pbcore.ui.views.train.settings import GENERATED, OVERRIDES, TRAIN, VIEWING

#: These change the posterior alone, which is free where the risk is exact and the prior is not
#: learned. Otherwise each try spends the Monte Carlo step's share of δ again.
_FREE = ("kl_weight", "learning_rate", "epochs")
_TIGHTEST = TRAIN.to_query(
    {setting.name: getattr(RECIPES["bound"], setting.name) for setting in OVERRIDES}
    | {"recipe": "bound", "frozen": True, "activation": "sine", "objective": "catoni"}
)


def data_arguments(values: Values) -> dict[str, Any]:
    """The keywords of `load_dataset`, or of `read_dataset` for an upload."""
    if values["data"] == "upload":
        return {"label": values["label"], "seed": values["seed"]}
    names = ("n", "noise", "seed") if values["data"] in GENERATED else ("seed",)
    return {name: values[name] for name in names}


def train_arguments(values: Values) -> dict[str, Any]:
    names = ("recipe", "delta", "seed", *(setting.name for setting in OVERRIDES))
    return {name: values[name] for name in names}


def with_upload(values: Values, upload: TrainingUpload | None) -> Values:
    if upload is None:
        return values
    dropped = bool(upload.encoded.dropped)
    return {**values, "file": upload.file_name, "label": upload.label, "dropped": dropped}


def snippet(values: Values, epoch: int) -> str:
    """Python that trains to `epoch` and certifies."""
    uploaded = values["data"] == "upload"
    function, source = (
        ("read_dataset", values["file"]) if uploaded else ("load_dataset", values["data"])
    )
    settings = "".join(
        f"    {name}={value!r},\n" for name, value in train_arguments(values).items()
    )
    given = f"(\n    data.x_train,\n    data.y_train,\n    classes=len(data.classes),\n{settings})"
    training = f"run = pbcore.train{given}"
    if epoch < values["epochs"]:
        training = (
            f"trainer = pbcore.Trainer{given}\n"
            f"for _ in range({epoch}):\n    trainer.step()\nrun = trainer.snapshot()"
        )
    code = (
        f"data = {snippets.call(function, data_arguments(values), source)}\n{training}\n"
        "print(run.certify())\nprint(run.gibbs_risk(data.x_test, data.y_test))"
    )
    shown = {name: value for name, value in values.items() if name in TRAIN.settings}
    return snippets.script(code, "" if uploaded else TRAIN.link(shown))


def run_to_play(values: Values, upload: TrainingUpload | None) -> dict[str, Any] | None:
    """Where the player finds this run, and how it tells one sample and prior from another."""
    if values["data"] == "upload" and not upload:
        return None
    link = {name: text for name, text in TRAIN.to_query(values).items() if name not in VIEWING}
    fresh = values["data"] in GENERATED
    sample = [link["data"], *([link["n"], link["noise"], link["seed"]] if fresh else [])]
    classes = len(upload.encoded.dataset.classes) if upload else DATASETS[values["data"]].classes
    exact = risk_is_exact(frozen=values["frozen"], classes=classes)
    free = _FREE if exact and not RECIPES[values["recipe"]].learns_prior else ()
    advice = "Draw a fresh sample for the settings that you chose, and quote that certificate."
    if not fresh:
        advice = "These rows cannot be drawn again: give each try δ divided by their number."
    return {
        "query": urlencode(link | ({"token": upload.token} if upload else {})),
        "view": urlencode(TRAIN.to_query({name: values[name] for name in ("curve", "samples")})),
        "sample": " ".join(sample + ([upload.file_name] if upload else [])),
        "prior": " ".join(text for name, text in link.items() if name not in free),
        "warning": "You have now tried {} priors or settings on this one sample. Each certificate "
        f"holds alone, but the best of them is optimistic. {advice}",
        "remedy": [links.fresh_sample(values["seed"])] if fresh else [],
        "code": snippet(with_upload(values, upload), values["epochs"]),
    }


def content(values: Values) -> PageContent:
    notes = [
        "The certificate bounds the Gibbs risk: the error of a net drawn afresh from the posterior "
        "for each example. It assumes independent rows from one distribution, and a prior chosen "
        "without seeing results on them. It does not cover the mean net.",
        "The shading is how often a drawn net answers each class. The live curve skips the Monte "
        "Carlo step, so it is provisional; its Catoni form takes a λ fixed from n alone. "
        "Pause at any epoch for a real certificate.",
    ]
    waiting = values["data"] == "upload"
    if not waiting and (caveat := DATASETS[values["data"]].caveat):
        notes.append(caveat)
    return PageContent(
        sentence="Choose a file and its label column above." if waiting else "",
        remark=RECIPES[values["recipe"]].summary,
        notes=notes,
        links={"Try": [Link(label="The tightest setting with a data-free prior", sets=_TIGHTEST)]},
    )
