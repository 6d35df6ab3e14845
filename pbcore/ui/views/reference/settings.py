"""The settings of Reference. Names, options and their meanings are public: links hold them."""

from dataclasses import replace

from pbcore.ui.settings.common import BOUND, HINTED_INPUTS, NUMBERS
from pbcore.ui.settings.inputs import GRADED
from pbcore.ui.settings.page import PageSettings

REFERENCE = PageSettings(
    "reference",
    replace(BOUND, default="mcallester"),
    GRADED,
    *HINTED_INPUTS,
    NUMBERS,
)
