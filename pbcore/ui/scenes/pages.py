"""The pages whose scene is a function of their link alone, by name."""

from collections.abc import Callable, Mapping

from pbcore.ui.scene import Scene
from pbcore.ui.scenes import check, compare, learn, plan, reference
from pbcore.ui.settings.kinds import Values
from pbcore.ui.settings.page import Page
from pbcore.ui.settings.table import CHECK, COMPARE, LEARN, PLAN, REFERENCE

SCENES: Mapping[str, tuple[Page, Callable[[Values], Scene]]] = {
    "compare": (COMPARE, compare.scene),
    "plan": (PLAN, plan.scene),
    "check": (CHECK, check.scene),
    "learn": (LEARN, learn.scene),
    "reference": (REFERENCE, reference.scene),
}
