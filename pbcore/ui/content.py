"""What a page shows for one choice of settings, and its encoding for the browser.

Every string here but a card's formula reaches the page as text, never as markup.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

import msgspec
import numpy as np

from pbcore.figures.frames import Text
from pbcore.figures.parts import Figure
from pbcore.theory.validation import Array


class Link(TypedDict):
    """A button. It opens `href`, relative to the app's root, or changes the settings in `sets`."""

    label: str
    href: NotRequired[str]
    sets: NotRequired[dict[str, str]]
    #: With this, even if it is empty, the page at `href` keeps the visitor's other settings. Each
    #: of its values joins the list that the setting of that name holds.
    adds: NotRequired[dict[str, str]]


class Readout(TypedDict):
    """What a card says."""

    value: Text
    badge: NotRequired[Text]
    #: A few words under the value.
    detail: NotRequired[Text]
    #: Whole sentences, which "Assumptions" opens.
    note: NotRequired[Text]
    #: The numbers to show in the card's formula in place of their symbols, by input.
    numbers: NotRequired[dict[str, Text]]


@dataclass(frozen=True)
class Card:
    title: str
    readout: Readout
    colour: str = ""
    #: The id of the bound that the card is about, and its formula from `formulas.mathml`.
    bound: str = ""
    formula: str = ""
    #: The name of a figure to draw inside the card.
    figure: str = ""
    links: Sequence[Link] = ()


@dataclass(frozen=True)
class Bar:
    title: str
    colour: str
    #: Where each part ends, what each adds as text, and their total.
    ends: Array | list[float]
    parts: Sequence[Text]
    total: Text
    #: A value to mark on the bar for contrast.
    pinned: float | None = None


@dataclass(frozen=True)
class Ruler:
    """Bars of the same named parts on one scale, which runs over `scale`."""

    names: Sequence[str]
    total_name: str
    scale: Array | list[float]
    bars: Sequence[Bar]
    #: Whether the parts are printed beside the bars.
    numbers: bool = True


@dataclass(frozen=True)
class PageContent:
    """A view's result: one sentence, and the numbers and figures that it is about."""

    sentence: Text
    cards: Sequence[Card] = ()
    figures: dict[str, Figure] = field(default_factory=dict)
    #: The figure to show where only one fits, and to download first.
    stressed: str = ""
    ruler: Ruler | None = None
    #: Rows of cells. The first row and the first column are headings.
    table: Sequence[Sequence[Text]] = ()
    #: Lines under the sentence: one about these very settings, and one on what looks amiss.
    remark: Text = ""
    warning: Text = ""


@dataclass(frozen=True)
class HandOver:
    """Links that take the numbers on screen to other pages."""

    heading: str
    links: Sequence[Link]


@dataclass(frozen=True, kw_only=True)
class Actions:
    """What a visitor can do with a view's content, by the place where it is offered."""

    #: With the main controls, in the menu "Presets", and in the menu "Options".
    buttons: Sequence[Link] = ()
    presets: Sequence[Link] = ()
    options: Sequence[Link] = ()
    #: The rest is in the menu "Share".
    hand_over: HandOver | None = None
    #: For under a downloaded figure: the values on screen, and the settings that played a part.
    caption: Text = ""
    #: Python that reproduces the numbers.
    code: str = ""
    #: Whether that Python goes on to draw the figures, from the page's link.
    redraws_figures: bool = True


def as_json(value: np.ndarray | np.generic) -> object:
    """What stands in JSON for an array."""
    if isinstance(value, np.ndarray) and value.ndim == 1:
        # Plotly's own form for arrays: exact, with room for NaN, and far quicker than decimals.
        # The encoder writes the bytes in base64.
        dtype = "f4" if value.dtype == np.float32 else "f8"
        return {"dtype": dtype, "bdata": value.astype(f"<{dtype}", copy=False).tobytes()}
    return value.tolist()


def to_json(payload: object, default: Callable[[np.ndarray], object] = as_json) -> bytes:
    """JSON for a page's content, figures and arrays."""
    return msgspec.json.encode(payload, enc_hook=default)
