"""The table of lessons, in their order."""

from collections.abc import Mapping

from pbcore.ui.content import Link
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.page import Reading
from pbcore.ui.view import Page, View
from pbcore.ui.views.learn import (
    alternatives,
    confidence,
    gibbs,
    hold_out,
    kl,
    proof,
    two_weights,
    votes,
    why,
)
from pbcore.ui.views.learn.settings import LEARN
from pbcore.ui.views.train.settings import TRAIN

#: The settings of release 1.0.0. Its `seed` tells nothing, since today's first lesson has it too.
_OLD = "lesson shift sigma1 sigma2 rho dim closer lam rival delta cheat n risk weights kl"


class _Learn(Page):
    """Release 1.0.0 opened on `kl`, so a link from then that names no lesson means that one."""

    def read(self, query: Mapping[str, str], fallback: Values | None = None) -> Reading:
        reading = super().read(query, fallback)
        given, hidden = query.keys() - reading.problems.keys(), set(reading.values["hide"])
        old = set(_OLD.split())
        new = self.settings.keys() - old - {"seed", "hide", "present"}
        is_old_link = given & old or (hidden & old and not (given | hidden) & new)
        if is_old_link and "lesson" not in query:
            return super().read({**query, "lesson": "kl"}, fallback)
        return reading


LESSONS: tuple[View, ...] = (
    why.VIEW,
    two_weights.VIEW,
    kl.VIEW,
    gibbs.VIEW,
    confidence.VIEW,
    alternatives.VIEW,
    proof.VIEW,
    hold_out.VIEW,
    votes.VIEW,
)
PAGE = _Learn(
    LEARN,
    LESSONS,
    introduction="",
    selector="lesson",
    sequel=Link(label="Next: Train", href=TRAIN.link({})),
)
