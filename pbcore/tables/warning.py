"""Warnings that point at the caller's own line."""

import inspect
import warnings

#: Packages whose frames can stand between the caller and a warning.
_LIBRARIES = ("pbcore.", "sklearn.", "torch.")


def warn(message: str, category: type[Warning]) -> None:
    """Warn from the first line outside pbcore, however deep the call is."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
