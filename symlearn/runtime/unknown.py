"""The result of a search that ended without an answer."""

from typing import ClassVar

from symlearn.kernel.errors import Outcome


class Unknown(Outcome):
    """No answer was found within the limits, and `reason` says why. It is never a "no"."""

    __slots__ = ()
    verdict: ClassVar[str] = "unknown"
    reason: str
