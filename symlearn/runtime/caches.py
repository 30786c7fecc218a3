"""Forget what earlier claims left in the caches."""

import sys
from functools import lru_cache

_CACHE = type(lru_cache(abs))


def clear_caches() -> None:
    """Empty every bounded `lru_cache` of the package. The unbounded ones hold fixed tables, and stay.

    A cache may return an equal expression with its terms in another order, and that can steer a search.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith("symlearn."):
            for value in vars(module).values():
                if type(value) is _CACHE and value.cache_parameters()["maxsize"] is not None:
                    value.cache_clear()
