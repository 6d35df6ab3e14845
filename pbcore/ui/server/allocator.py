"""Keeping a public host's memory near what it really uses."""

import ctypes
import platform

#: The options M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX of glibc's `mallopt`.
_SETTINGS = {-1: 2**23, -3: 2**21, -8: 2}
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def return_freed_memory() -> None:
    """By default glibc keeps what each thread has freed, which came to a third of the budget."""
    if _GLIBC:
        for option, value in _SETTINGS.items():
            _GLIBC.mallopt(option, value)


def trim() -> None:
    """Return the free pages between a run's weights, where its steps' temporaries lay."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
