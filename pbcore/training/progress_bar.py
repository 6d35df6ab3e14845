"""A one-line progress bar on standard error."""

import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
_WIDTH = 30


def with_bar(items: Sequence[Item], label: str, *, shown: bool) -> Iterator[Item]:
    """The items, with the bar redrawn whenever its percentage changes."""
    drawn = -1
    try:
        for done, item in enumerate(items, 1):
            yield item
            if shown and (percent := 100 * done // len(items)) != drawn:
                bar = "#" * (_WIDTH * percent // 100)
                print(f"\r{label:<10} [{bar:<{_WIDTH}}] {percent:3}%", end="", file=sys.stderr)
                sys.stderr.flush()
                drawn = percent
    finally:
        if drawn >= 0:
            print(file=sys.stderr)
