"""Replay a certificate of any kind."""

from symlearn.kernel.checks import counterexample, fitting, geometry, proof, shattering
from symlearn.kernel.checks.least import check as least
from symlearn.kernel.checks.models import check as models
from symlearn.kernel.errors import InputError, Rejected, Undecided, Undefined, excerpt
from symlearn.kernel.evidence import Checker, Json, Verified, field

CHECKERS: dict[str, Checker] = {
    **counterexample.CHECKERS,
    **proof.CHECKERS,
    **geometry.CHECKERS,
    **fitting.CHECKERS,
    **shattering.CHECKERS,
    **least.CHECKERS,
}
FORMATS: dict[int, dict[str, Checker]] = {1: CHECKERS, 2: {**proof.FORMAT_2, **models.CHECKERS}}


def verify(certificate: Json) -> Verified:
    """Return what the certificate establishes. Raise Rejected if it fails, InputError if it is malformed."""
    version, kind = field(certificate, "format", int), field(certificate, "kind", str)
    if version not in FORMATS:
        raise InputError(f"the certificate has format {version}, and this release reads formats 1 and 2")
    if kind not in FORMATS[version]:
        raise InputError(f"{excerpt(kind)} is not a kind of certificate of format {version}")
    try:
        return FORMATS[version][kind](certificate)
    except (Undecided, Undefined) as problem:
        raise Rejected(str(problem)) from None
    except RecursionError:
        raise InputError("the certificate is nested too deeply") from None
