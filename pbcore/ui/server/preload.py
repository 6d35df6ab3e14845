"""Loading torch in a thread, while the event loop goes on answering."""

import ctypes
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


def load_torch() -> None:
    """Load it for this thread. These nets gain nothing from a second core, and the pages do."""
    spec = find_spec("torch")
    if sys.platform == "linux" and spec and spec.origin:
        # An import holds the interpreter's lock while it links these, which stops every page for
        # a third of a second. A call through ctypes does not, and may fail without harm.
        for name, scope in (("libtorch_global_deps.so", os.RTLD_GLOBAL), ("libtorch.so", 0)):
            library = Path(spec.origin).with_name("lib") / name
            ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW | scope)
    import torch

    torch.set_num_threads(1)
    import_module("pbcore.training.builtin.trainer")
