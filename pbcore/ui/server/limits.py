"""How much one process takes on. A public host sizes all of it from one budget of memory."""

import os
from dataclasses import dataclass

#: The variable that makes a server public. It holds the budget in megabytes.
VARIABLE = "PBCORE_PUBLIC"
MEGABYTE = 2**20
#: Python, Streamlit, torch and scikit-learn, with a few hundred open pages.
_FIXED = 520
_LEAST = 700


@dataclass(frozen=True)
class Limits:
    uploads: bool
    #: Runs and sweeps that advance at the same time. With more, all would play in slow motion.
    seats: int
    #: Bytes for all the runs that are kept, the seated ones among them.
    runs: int
    #: Bytes that starting a run may need for a moment. Large runs start one at a time.
    working: int
    #: Bytes for all visitors' parsed tables.
    tables: int

    @property
    def one_run(self) -> int:
        return self.runs // self.seats

    @property
    def waiting(self) -> int:
        """Places in the queue."""
        return min(1000, self.runs // MEGABYTE)


def limits_for(budget: str | None) -> Limits:
    """The limits of a public host with `budget` megabytes, or of a private one for None."""
    if budget is None:
        return Limits(True, 6, 1500 * MEGABYTE, 1000 * MEGABYTE, 2048 * MEGABYTE)
    if not budget.isdecimal() or int(budget) < _LEAST:
        raise ValueError(
            f"The public budget ({VARIABLE}) must be a whole number of megabytes, {_LEAST} or "
            f"more, got {budget!r}. Try 1000."
        )
    # Nearly half stays unassigned, for answers in the making and for freed memory that lingers.
    free = (int(budget) - _FIXED) * MEGABYTE
    return Limits(False, 6, int(0.3 * free), int(0.2 * free), int(0.05 * free))


LIMITS = limits_for(os.environ.get(VARIABLE) or None)
