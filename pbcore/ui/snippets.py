"""The Python that repeats what a page shows."""

from collections.abc import Iterable, Mapping

from pbcore.figures.comparison import arguments
from pbcore.theory.catalogue import Bound
from pbcore.ui.settings.kinds import Values


def call(function: str, arguments: Mapping[str, object], first: str = "") -> str:
    """Source for a call of `pbcore.<function>`. `repr` keeps text as text."""
    listed = [repr(first)] * bool(first) + [
        f"{name}={value!r}" for name, value in arguments.items()
    ]
    return f"pbcore.{function}({', '.join(listed)})"


def bound_calls(bounds: Iterable[Bound], inputs: Values) -> str:
    """Source that prints each of `bounds` at `inputs`."""
    return "\n".join(f"print({call(bound.id, arguments(inputs, bound))})" for bound in bounds)


def script(code: str, link: str) -> str:
    """A whole program: `code` for the numbers, then the figures of `link` if there is one."""
    if not link:
        return f"import pbcore\n\n{code}\n"
    drawing = f"for figure in figures({'/' + link!r}).values():\n    figure.show()\n"
    head = "import pbcore\n" * bool(code) + "from pbcore.ui.notebook import figures"
    return "\n\n".join(filter(None, [head, code, drawing]))
