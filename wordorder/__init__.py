"""Put shuffled words back in order. The public names are listed in ``__init__.pyi``."""

import lazy_loader

__version__ = "0.1.0"

# Each is imported on first use, so that `wordorder --help` does not wait for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
