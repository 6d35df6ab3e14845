"""What a page shows for one choice of settings, and its encoding for the browser.

Every string here reaches the page as text, never as markup.
"""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NotRequired, TypedDict

import numpy as np

from pbcore.figures.parts import Figure


class Link(TypedDict):
    """A button. It opens `href`, relative to the app's root, or changes the settings in `sets`."""

    label: str
    href: NotRequired[str]
    sets: NotRequired[dict[str, str]]


class Readout(TypedDict):
    """The part of a card that changes during a drag."""

    value: str
    badge: NotRequired[str]
    detail: NotRequired[str]
    note: NotRequired[str]
    #: How much of a two-part bar its first part fills, such as "40%".
    share: NotRequired[str]


@dataclass(frozen=True)
class Card:
    title: str
    readout: Readout
    colour: str = ""
    #: The id of the bound whose formula goes with the card.
    bound: str = ""
    #: The name of a figure to draw inside the card.
    figure: str = ""
    links: Sequence[Link] = ()


@dataclass(frozen=True)
class PageContent:
    sentence: str
    cards: Sequence[Card] = ()
    figures: dict[str, Figure] = field(default_factory=dict)
    #: A line under the sentence about these very settings. It fades during a drag.
    remark: str = ""
    notes: Sequence[str] = ()
    #: A question, and the answer that the visitor can reveal.
    exercise: tuple[str, str] | None = None
    #: Rows of buttons, by their heading.
    links: dict[str, Sequence[Link]] = field(default_factory=dict)
    #: Python that reproduces the numbers.
    code: str = ""


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim == 1:
        # Plotly's own form for arrays: exact, with room for NaN, and far quicker than decimals.
        return {"dtype": "f8", "bdata": base64.b64encode(value.astype("<f8").tobytes()).decode()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return vars(value)


def encoded(payload: object) -> bytes:
    """JSON for a page's content, figures and arrays."""
    return json.dumps(payload, default=_plain, separators=(",", ":"), allow_nan=False).encode()
