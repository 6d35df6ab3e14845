"""The bounds on a vote and its true error, against how often the voters' errors coincide."""

from collections.abc import Mapping

from pbcore.figures import parts
from pbcore.figures.parts import INK, Axis, Figure
from pbcore.theory import voters
from pbcore.theory.bounds import Bound
from pbcore.theory.validation import Array, Value


def against_coincidence(
    along: Array, curves: Mapping[Bound, Array], at: Value, now: Mapping[Bound, Value]
) -> Figure:
    x, y = Axis("Share of errors that all rules make together", 0, 1), Axis("Error", 0, 0.95)
    gibbs, true = [voters.RULE_ERROR] * 2, voters.true_vote_error
    traces = [
        parts.line("gibbs", [0, 1], gibbs, name="True error of one rule", dash="dot", width=1.5),
        parts.line("true", along, true(along), name="True error of the vote", colour=INK, width=3),
        *(parts.bound_line(bound, along, values) for bound, values in curves.items()),
    ]
    markers = [parts.bound_point(bound, at, value) for bound, value in now.items()]
    markers.append(parts.points("true_now", at, true(at), name="The vote, now", size=13))
    traces += [parts.with_meta(marker, drag={"x": "coincide"}) for marker in markers]
    return parts.figure("Three bounds on the vote's true error", x, y, traces, labelled=True)
