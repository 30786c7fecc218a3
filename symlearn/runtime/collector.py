"""Python's garbage collector, set for a process that is ours alone. A caller's own is left as it is."""

import gc

_NEW_OBJECTS = 30_000  # between two collections; Python's default is 700


def collect_rarely() -> None:
    """Loading and searching make many objects and few cycles, so most collections would find nothing.

    What exists already is not looked at again. In a fork, that would copy the parent's pages.
    """
    gc.freeze()
    gc.set_threshold(_NEW_OBJECTS)
