"""An exact-arithmetic symbolic verifier for learning theory.

`__init__.pyi` lists the public names. Each loads on first use, so that importing the package loads no solver.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
