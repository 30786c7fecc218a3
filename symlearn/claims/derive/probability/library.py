"""Proofs that ship with the search, in derived/. None is trusted: a certificate that uses one carries it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, Lemma, together
from symlearn.claims.prove.methods.estimates import completed
from symlearn.kernel.evidence import Json, load_json
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.terms import TRUE, Term
from symlearn.kernel.logic.theorems import Value, theorem

FOLDER = Path(__file__).with_name("derived")
SMALL_LAWS = FOLDER / "small-laws.jsonl"  # a proof on each line, only to save finding it again

Statement = tuple[tuple[str, ...], str, frozenset[str]]  # hypotheses, conclusion and variables


def _lemma(proof: Json) -> Lemma:
    return Lemma(theorem(read_claim(proof["claim"]), {}), completed(proof))


@cache
def _named(name: str) -> Lemma:
    return _lemma(load_json((FOLDER / f"{name}.json").read_text("utf-8")))


@cache
def _small_laws() -> dict[Statement, Json]:
    claims = ((proof["claim"], proof) for proof in map(load_json, SMALL_LAWS.read_text("utf-8").splitlines()))
    return {
        (tuple(x.get("given", ())), x["show"], frozenset([*x.get("int", ()), *x.get("real", ())])): proof
        for x, proof in claims
    }


@cache
def _small_law(statement: Statement) -> Lemma:
    return _lemma(_small_laws()[statement])


def _applied(
    context: Context, lemma: Lemma, facts: Sequence[Fact | None], values: dict[str, Term | Value]
) -> Fact | None:
    joined = together(TRUE, *facts)
    chosen = {name: x if isinstance(x, Value) else Value(x) for name, x in values.items()}
    return joined and context.knowing(*joined.premises).by("lemma", claim=lemma, values=chosen)


def shipped(context: Context, name: str, facts: Sequence[Fact | None], **values: Term | Value) -> Fact | None:
    """An instance of the claim in the file of that name."""
    return _applied(context, _named(name), facts, values)


def law(
    context: Context, given: Sequence[str], show: str, facts: Sequence[Fact | None], **values: Term
) -> Fact | None:
    """`Context.law`, with a stored proof if there is one."""
    statement = tuple(given), show, frozenset(values)
    if statement in _small_laws():
        return _applied(context, _small_law(statement), facts, dict(values))
    return context.law(given, show, facts, **values)
