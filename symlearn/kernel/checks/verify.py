"""Replay a certificate of any kind."""

from symlearn.kernel.checks import counterexample, geometry, proof, shattering
from symlearn.kernel.checks.least import check as least
from symlearn.kernel.errors import InputError, Rejected, Undecided, Undefined, excerpt
from symlearn.kernel.evidence import FORMAT, Checker, Json, Verified, field

CHECKERS: dict[str, Checker] = {
    **counterexample.CHECKERS,
    **proof.CHECKERS,
    **geometry.CHECKERS,
    **shattering.CHECKERS,
    **least.CHECKERS,
}


def verify(certificate: Json) -> Verified:
    """Return what the certificate establishes. Raise Rejected if it fails, InputError if it is malformed."""
    version, kind = field(certificate, "format", int), field(certificate, "kind", str)
    if version != FORMAT:
        raise InputError(f"the certificate has format {version}, and this release reads format {FORMAT}")
    if kind not in CHECKERS:
        raise InputError(f"{excerpt(kind)} is not a kind of certificate")
    try:
        return CHECKERS[kind](certificate)
    except (Undecided, Undefined) as problem:
        raise Rejected(str(problem)) from None
    except RecursionError:
        raise InputError("the certificate is nested too deeply") from None
