"""The text of a Coq file for one certificate, and of the prelude that it needs."""

from importlib.resources import files
from typing import NamedTuple

from symlearn.kernel.checks.counterexample import read_point
from symlearn.kernel.checks.proof import replay
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import read_scalar_claim
from symlearn.kernel.scalar.library import LEMMAS
from symlearn.reports.coq.proofs import Translator, refutation
from symlearn.reports.coq.scripts import script
from symlearn.reports.coq.statements import OutOfReach, Statement
from symlearn.reports.coq.steps import counting
from symlearn.reports.coq.syntax import comment

PRELUDE = "Symlearn"
_PARTS = ("definitions", "algebra", "calculus", "sums", "counting", "angles")


class Source(NamedTuple):
    text: str
    premises: tuple[str, ...]  # the lemmas that its theorem assumes


def prelude() -> str:
    folder = files("symlearn.reports.coq") / "prelude"
    return "\n".join((folder / f"{part}.v").read_text(encoding="utf-8") for part in _PARTS)


def source(name: str, certificate: Json) -> Source:
    """Raises Undecided if the certificate is out of reach, and otherwise what `verify` raises."""
    verified = verify(certificate)
    if certificate["kind"] not in ("proof", "counterexample"):
        raise OutOfReach(f"a certificate of the kind {certificate['kind']} is not translated")
    if certificate["format"] != 1:
        raise OutOfReach("format 2 is not translated: only claims about reals and integers are")
    if verified.unchecked:
        raise OutOfReach("the rule z3 is not translated: it rests on the solver's word")
    claim, translator = read_scalar_claim(certificate["claim"]), Translator()
    statement = Statement(claim)
    with counting():
        if certificate["kind"] == "proof":
            theorem, result = statement.text, translator.proof(replay(certificate))
        else:
            theorem, result = f"~ ({statement.text})", refutation(statement, read_point(claim, certificate))
    tactics = script(result, list(translator.premises.values()), translator.lemmas)

    lines = [comment(f"{name}: {verified.statement}"), ""]
    if any("; interval with (" in line for line in tactics):
        lines.append("From Interval Require Import Tactic.")
    lines.append(f"Require Import {PRELUDE}.")  # last, so that no library hides a word that it defines
    labels = {lemma: f"lemma_{lemma.replace('-', '_')}" for lemma in translator.premises}
    for lemma, step in translator.premises.items():
        origin = comment(f"Taken on trust, from {LEMMAS[lemma].citation or 'the definitions'}.")
        lines += ["", origin, f"Definition {labels[lemma]} : Prop :=", f"  {step.statement}."]
    premises = "".join(f"{label} ->\n  " for label in labels.values())
    lines += ["", "Theorem claim :", f"  {premises}{theorem}.", "Proof.", *tactics, "Qed.", ""]
    return Source("\n".join(lines), tuple(labels))
