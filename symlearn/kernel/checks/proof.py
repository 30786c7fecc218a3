"""Check the proof of a claim."""

from symlearn.kernel.checks import restrictions
from symlearn.kernel.evidence import Checker, Json, Verified
from symlearn.kernel.logic import replay as logic
from symlearn.kernel.scalar import replay as scalar


def replay(certificate: Json) -> scalar.Replay:
    return scalar.replay(certificate, restrictions.replay)


def derivation(certificate: Json) -> logic.Derivation:
    """Replay a proof of format 2."""
    return logic.replay(certificate, replay)


def _verified(proof: scalar.Replay | logic.Derivation) -> Verified:
    return Verified(
        proof.claim.sentence(), tuple(sorted(proof.lemmas)), tuple(dict.fromkeys(proof.unchecked))
    )


CHECKERS: dict[str, Checker] = {"proof": lambda certificate: _verified(replay(certificate))}
FORMAT_2: dict[str, Checker] = {"proof": lambda certificate: _verified(derivation(certificate))}
