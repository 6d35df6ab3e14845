"""A run's curves over its epochs. They start empty: each line's uid names the series it takes."""

from collections.abc import Sequence
from itertools import pairwise

from pbcore.catalogue import BOUNDS
from pbcore.figures import parts
from pbcore.figures.parts import FIRST, GREY, INK, SECOND, Axis, Figure, Trace


def _empty(uid: str, name: str, colour: str, dash: str = "solid") -> Trace:
    return parts.line(uid, [], [], name=name, colour=colour, dash=dash)


def curves(epochs: int, phases: Sequence[tuple[str, int]]) -> dict[str, Figure]:
    """The bound, the loss components and the accuracy. Every bound of the table has a line."""
    x = Axis("Epoch", 0, 1.02 * epochs)
    risk = Axis("Risk", 0, 1.15)
    starts = [
        parts.line(
            f"phase{first}", [first] * 2, [0, 100], name=f"{before} ends", width=1, dash="dash"
        )
        for (before, _), (_, first) in pairwise(phases)
    ]
    unnamed = [start | {"showlegend": False} for start in starts]
    bounds = [
        parts.bound_line(bound, [], []) | {"name": f"{bound.name}, provisional"}
        for bound in BOUNDS.values()
    ]
    return {
        "bound": parts.figure(
            "Bound over epochs: provisional until certified",
            x,
            risk,
            [
                *bounds,
                _empty("train_gibbs", "Train Gibbs error", FIRST, "dot"),
                _empty("test_gibbs", "Test Gibbs error", SECOND),
                parts.points(
                    "certificate", [], [], name="Certificate", symbol="diamond", legend=True
                ),
                parts.line("previous", [], [], name="Previous run", width=4, opacity=0.35),
                parts.vacuous_line(x, risk),
                *starts,
            ],
        ),
        "loss": parts.figure(
            "Loss components",
            x,
            Axis("Loss", 0, 1),
            [
                _empty("data_term", "Data", FIRST, "dot"),
                _empty("complexity_term", "Complexity", GREY, "dash"),
                _empty("objective", "Sum: the objective", INK),
                *unnamed,
            ],
        ),
        "accuracy": parts.figure(
            "Accuracy of the mean net",
            x,
            Axis("Accuracy", 0, 1.03),
            [
                _empty("train_accuracy", "Train", FIRST, "dot"),
                _empty("test_accuracy", "Test", SECOND),
                *unnamed,
            ],
        ),
    }
