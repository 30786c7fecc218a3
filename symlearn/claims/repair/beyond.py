"""The claim that one counterexample serves for every value of a constant beyond an edge."""

from collections.abc import Iterator
from fractions import Fraction

from symlearn.claims.repair.trials import Trials
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    And,
    App,
    Cmp,
    Formula,
    Not,
    Term,
    conjunction,
    disjunction,
    fresh,
    substitute,
    variables,
)
from symlearn.notation.numbers import decimal_text


def failure_beyond(
    claim: Claim, name: str, edge: Fraction, upwards: bool, refuted: Claim, trials: Trials, gaps: bool = False
) -> Claim:
    """`refuted` is the claim at the edge. Downwards from a positive edge, only positive values are covered.

    With `gaps` the claim may also fail by having no value, as a binomial tail does past p = 1.
    """
    own = [part for part in claim.given if variables(part) == {name}]
    *mixed, show = (
        trials.at_witness(refuted, part, name)
        for part in (*claim.given, claim.show)
        if part is claim.show or (name in variables(part) and part not in own)
    )
    holes = [gap for gap in dict.fromkeys(_gaps(show)) if name in variables(gap)] if gaps else []
    failure = conjunction((*mixed, disjunction((*holes, Not(show)))))
    if not variables(failure) <= {name}:
        raise Undecided("the counterexample cannot be written as a term")
    given = [f"{name} {'>=' if upwards else '<='} {decimal_text(edge)}", *map(text, own)]
    if edge > 0 and not upwards:
        given.append(f"{name} > 0")
    return read_claim({claim.sorts[name].sort.value: [name], "given": given, "show": text(failure)})


def constant_beyond(claim: Claim, name: str, edge: Fraction, upwards: bool) -> Claim:
    """That some value further on makes the claim true. A counterexample to this refutes them all."""
    table = {
        **claim.table,
        **{key: [x for x in claim.table.get(key, []) if x != name] for key in ("int", "real")},
    }
    constant, demand = name, f"{name} {'>=' if upwards else '<='} {decimal_text(edge)}"
    if edge <= 0 or name in claim.integers:  # a constant under `exists` is a positive real
        constant = fresh("C", {*claim.sorts, *claim.scope.abbreviations})
        distance = f"floor({constant})" if name in claim.integers else constant
        table["let"] = {
            **table.get("let", {}),
            name: f"{decimal_text(edge)} {'+' if upwards else '-'} ({distance} - 1)",
        }
        demand = f"{constant} >= 1 and {name} > 0" if edge > 0 else f"{constant} >= 1"
    return read_claim(
        {**table, "exists": [*table.get("exists", []), constant], "given": [demand, *table.get("given", [])]}
    )


def _gaps(node: Term | Formula) -> Iterator[Formula]:
    """Conditions under each of which a formula is not true, the innermost first. Guarded parts give none."""
    match node:
        case And(parts):
            yield from (gap for part in parts for gap in _gaps(part))
        case Cmp(_, left, right):
            yield from (*_gaps(left), *_gaps(right))
        case App(op, args) if op in REGISTRY:
            yield from (gap for arg in args for gap in _gaps(arg))
            values = dict(zip(REGISTRY[op].parameters, args, strict=False))
            yield from (substitute(conjunction(gap.comparisons), values) for gap in formulas.gaps(op))
