"""The record of a lesson: a view that brings its own settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbcore.ui.settings.kinds import Setting, Values
from pbcore.ui.view import Controls, View


@dataclass(frozen=True, kw_only=True)
class LessonControls:
    """A lesson's settings, by the place of their controls. Links hold their names and options."""

    main: Sequence[Setting]
    folded: Sequence[Setting] = ()
    #: The names of the main ones that play no part at these values, and so have no control.
    unused: Callable[[Values], Sequence[str]] = lambda values: ()

    @property
    def settings(self) -> dict[str, Setting]:
        return {each.name: each for each in (*self.main, *self.folded)}

    def __call__(self, values: Values) -> Controls:
        main = [each.name for each in self.main if each.name not in self.unused(values)]
        return Controls(main=main, folded=[each.name for each in self.folded])


@dataclass(frozen=True, kw_only=True)
class LessonView(View):
    controls: LessonControls
    layout: str = "lesson"
    #: The lessons are too many for tabs, so one menu lists them all.
    is_tab: bool = False
