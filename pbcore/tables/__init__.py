"""Tables as people save them: reading, numbers in cells, encoding for training, and writing."""

import lazy_loader

# The manual reaches these two through a bare `import pbcore`.
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["encoding", "reader"])
