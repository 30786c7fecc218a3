"""A proof as lines of mathematics, in the terms of its claim."""

from dataclasses import replace

from symlearn.claims.prove.methods.estimates import derived, estimate
from symlearn.kernel.checks.proof import derivation, replay
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.terms import Num, Var, conjunction
from symlearn.kernel.logic.replay import FORMAT, constants_of
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.authors import vocabulary
from symlearn.notation.tidy import tidy
from symlearn.reports.proofs.derived import derived_lines
from symlearn.reports.proofs.lines import Line, listed, say
from symlearn.reports.proofs.naming import with_names
from symlearn.reports.proofs.scalar import scalar_lines
from symlearn.reports.proofs.shortcuts import shortened

_SHORT_LEMMA = 12  # lines


def proof_lines(certificate: Json) -> list[Line]:
    """Replay a proof certificate, and say how it goes."""
    if certificate.get("format") == FORMAT:
        steps = derivation(certificate)
        known = vocabulary(steps.claim)
        chosen = [say("{c} = {x}", c=Var(c), x=Num(x)) for c, x in constants_of(certificate).items()]
        start = [Line(0, ("take ", *listed(chosen)))] if chosen else []
        return start + with_names(derived_lines(steps, known), known.names)
    proof = replay(certificate)
    known = vocabulary(proof.claim)
    # With fewer steps the formulas may be longer, so both proofs are written out.
    both = [proof] if (short := shortened(proof, certificate)) == proof else [short, proof]
    lines = min((with_names(scalar_lines(x, known), known.names) for x in both), key=_length)
    return lines + [line for lemma in proof.used for line in _lemma_lines(lemma)]


def _lemma_lines(lemma: Replay) -> list[Line]:
    """The proof of a lemma, if it is short. The prover's standard estimates need none."""
    if lemma.claim in map(estimate, derived()):
        return []
    known = vocabulary(lemma.claim, tidied=True)
    lines = with_names(scalar_lines(lemma, known), known.names)
    given = say(", if {given}", given=tidy(conjunction(lemma.claim.given))) if lemma.claim.given else ()
    inside = [replace(line, depth=line.depth + 1) for line in lines]
    return [Line(0, ("the lemma that was used", *given, ":")), *inside] if len(lines) <= _SHORT_LEMMA else []


def _length(lines: list[Line]) -> int:
    return sum(len(str(line)) for line in lines)


def explain(certificate: Json) -> list[str]:
    """
    >>> claim = {"real": ["x"], "show": "x^2 + 1 > x"}
    >>> explain({"claim": claim, "then": [0], "steps": [{"rule": "roots", "name": "x"}]})
    ['show x^2 + 1 > x: check the signs at and between the real roots in x']
    """
    return list(map(str, proof_lines(certificate)))
