"""What a run on an upload pays for its settings, so that it holds however they were found.

Every run that a visitor can make on one file has a weight π, and is certified at δ·π. The weights
are fixed before any row is read and add up to at most 1, so all those certificates hold together.
If c of J things differ from their defaults, and the i-th took one of m_i other values,

    1/π = (c + 1)(c + 2) · C(J, c) · m_1 ··· m_c.

The functions here give the odds 1/π, which are whole numbers and so exact.
"""

import math
from collections.abc import Collection
from decimal import Decimal

from pbcore.tables.numbers import quote
from pbcore.ui.server.uploads import TrainingUpload
from pbcore.ui.settings.kinds import Choice, Number, Values
from pbcore.ui.settings.table import ANSWERS, positions
from pbcore.ui.views.train.preparing import likely_label
from pbcore.ui.views.train.settings import COLUMN_LISTS, OVERRIDES, RUN, SWEEPS, TABLE_RECIPE

#: δ is among them, since it steers training and a tuned prior's λ.
SETTINGS = ("recipe", "seed", "delta", *(setting.name for setting in OVERRIDES))
#: The label is one thing more, and so are the sheet and the header together.
_THINGS_BESIDE_COLUMNS = len(SETTINGS) + 2
#: A column can be left out, read as numbers, or read as categories.
_COLUMN_ODDS = 3


def joint_odds(things: int, changes: Collection[int]) -> int:
    """1/π for these m_i, where `things` could have been changed."""
    count = len(changes)
    return (count + 1) * (count + 2) * math.comb(things, count) * math.prod(changes)


def digit_odds(value: float) -> int:
    """Odds for any positive number, from its count of digits, those digits and its exponent."""
    number = Decimal(repr(value)).normalize()
    digits, exponent = len(number.as_tuple().digits), abs(number.adjusted())
    of_digits: int = digits * (digits + 1) * 9 * 10 ** (digits - 1)
    return of_digits * 2 * (exponent + 1) * (exponent + 2)


def value_odds(name: str, value: float) -> int:
    """The m_i of a setting that is off its default."""
    setting = RUN.settings[name]
    if name == "seed":
        return int(value * (value + 1))
    if isinstance(setting, Number):
        # Half of the weight is for the listed values, and half for those that can only be typed.
        listed = {*setting.stops, *SWEEPS.get(name, ())}
        return 2 * (len(listed) if value in listed else digit_odds(value))
    return len(setting.options) - 1 if isinstance(setting, Choice) else 1


def _setting_changes(values: Values, idle: Collection[str]) -> dict[str, int]:
    """An override's default is that of the chosen recipe. An idle setting makes no other run."""
    defaults = {name: RUN.settings[name].default_for(values) for name in SETTINGS}
    defaults["recipe"] = TABLE_RECIPE
    changed = (name for name in SETTINGS if name not in idle and values[name] != defaults[name])
    return {RUN.settings[name].label: value_odds(name, values[name]) for name in changed}


def _table_changes(upload: TrainingUpload) -> dict[str, int]:
    choices = upload.choices
    columns = {at for name in COLUMN_LISTS for at in positions(choices[name])}
    changed = {
        f"{quote(upload.header[at])} (column {at + 1})": _COLUMN_ODDS for at in sorted(columns)
    }
    if positions(choices["label"]) - {likely_label(upload.header)}:
        changed["the label"] = len(upload.header) - 1
    if choices["sheet"] or choices["header"]:
        changed["the sheet or header"] = upload.sheet_count * len(ANSWERS) - 1
    return changed


def changes(values: Values, idle: Collection[str]) -> dict[str, int]:
    """The m_i of all that differs from its default, by its name on screen."""
    return _setting_changes(values, idle) | _table_changes(values["upload"])


def odds(values: Values, idle: Collection[str]) -> int:
    """1/π for a run on an upload."""
    upload = values["upload"]
    # The smaller J is, the more weight goes to runs that change any one thing, such as the sheet.
    # So a narrower sheet counts as many columns as the first, or the sum could pass 1.
    columns = max(len(upload.header), upload.first_width)
    return joint_odds(_THINGS_BESIDE_COLUMNS + columns, changes(values, idle).values())
