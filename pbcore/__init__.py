"""PAC-Bayes bounds, planning and certified training. Public names are those in `__all__`."""

import lazy_loader

# Each name in `__init__.pyi` loads on first use, so that a bound needs neither SciPy nor torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
