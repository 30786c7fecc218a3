"""Check the proof of a claim."""

from symlearn.kernel.checks import restrictions
from symlearn.kernel.evidence import Checker, Json, Verified
from symlearn.kernel.scalar import replay as scalar


def replay(certificate: Json) -> scalar.Replay:
    return scalar.replay(certificate, restrictions.replay)


def _check(certificate: Json) -> Verified:
    proof = replay(certificate)
    return Verified(
        proof.claim.sentence(), tuple(sorted(proof.lemmas)), tuple(dict.fromkeys(proof.unchecked))
    )


CHECKERS: dict[str, Checker] = {"proof": _check}
