"""The leaves of a proof: claims about numbers, in which each unknown term has become a variable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from symlearn.claims.derive.facts import Fact, Lemma
from symlearn.claims.derive.shapes import is_unknown
from symlearn.claims.prove.strategy import Prover, Stuck
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Sort, is_integer
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Formula,
    Term,
    Var,
    app,
    bound_name,
    map_comparisons,
    substitute,
    variables,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.theorems import Value, theorem
from symlearn.runtime.budget import SECOND

_SETTING_UP = 400  # the work of reading one formula of a leaf


class Abstraction(NamedTuple):
    given: tuple[Formula, ...]
    show: Formula
    values: Mapping[str, Term]
    sorts: Mapping[str, Sort]

    @property
    def table(self) -> Json:
        sorts = {sort.value: [name for name, own in self.sorts.items() if own == sort] for sort in Sort}
        stated = {"given": list(map(text, self.given)), "show": text(self.show)}
        return {key: x for key, x in (sorts | stated).items() if x}


class Names:
    """Variables for unknown terms, numbered as they appear, so that leaves of one shape are proved once."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.of: dict[Term, Var] = {}

    def _name(self, term: Term) -> Var:
        return self.of.setdefault(term, Var(f"v{len(self.of)}"))

    def term(self, term: Term) -> Term:
        if isinstance(term, Var) or is_unknown(term):
            return self._name(term)
        if bound_name(term) is not None:
            return substitute(term, {x: self._name(Var(x)) for x in sorted(variables(term))})
        return App(term.op, tuple(map(self.term, term.args))) if isinstance(term, App) else term

    def formula(self, formula: Formula) -> Formula:
        return map_comparisons(normal(formula), lambda c: Cmp(c.op, self.term(c.left), c.right))

    @property
    def values(self) -> dict[str, Term]:
        return {new.name: term for term, new in self.of.items()}

    @property
    def sorts(self) -> dict[str, Sort]:
        return {new.name: self._sort(term) for term, new in self.of.items()}

    def _sort(self, term: Term) -> Sort:
        own = {name: self.scope.sorts[name].sort for name in variables(term)}
        if isinstance(term, Var) and own[term.name] == Sort.CLASS:
            return Sort.CLASS
        return Sort.INT if is_integer(term, [x for x in own if own[x] == Sort.INT]) else Sort.REAL


def abstracted(scope: Scope, given: Sequence[Formula], show: Formula) -> Abstraction:
    names = Names(scope)
    conclusion, *hypotheses = map(names.formula, (show, *given))
    for term in list(names.of):
        if isinstance(term, App) and term.op == "norm":  # the normal form knows this, and a leaf must be told
            square = app("^", term, 2)
            hypotheses.append(Cmp("==", names.term(square), names.term(normal_term(square))))
    return Abstraction(tuple(hypotheses), conclusion, names.values, names.sorts)


@dataclass
class _Leaf:
    prover: Prover
    granted: int = 0
    lemma: Lemma | None = None
    hopeless: bool = False


@dataclass
class Leaves:
    """The scalar claims tried so far. A search on one goes on where it stopped, if it is given more work."""

    using: Sequence[Json] = ()
    spent: int = 0
    cut_short: bool = False  # whether more work might prove one that has failed
    last_was_cut_short: bool = False
    tried: dict[tuple[object, ...], _Leaf] = field(default_factory=dict)

    def lemma(self, claim: Abstraction, work: int) -> Lemma | None:
        key = claim.given, claim.show, tuple(claim.sorts.items())
        if key not in self.tried:
            self.tried[key] = _Leaf(Prover(read_claim(claim.table), self.using, quiet=True))
            self.spent += _SETTING_UP * (1 + len(claim.given))
        leaf = self.tried[key]
        if leaf.lemma is None and not leaf.hopeless and leaf.granted < work:
            before, found = leaf.prover.spent, leaf.prover.run(work - leaf.granted)
            leaf.granted, self.spent = work, self.spent + leaf.prover.spent - before
            if isinstance(found, Stuck):
                leaf.hopeless = found.final
            else:
                leaf.lemma = Lemma(theorem(leaf.prover.claim, {}), found)
        self.last_was_cut_short = leaf.lemma is None and not leaf.hopeless
        self.cut_short |= self.last_was_cut_short
        return leaf.lemma

    def prove(self, scope: Scope, facts: Sequence[Fact], goal: Formula, work: int) -> Fact | None:
        claim = abstracted(scope, [fact.formula for fact in facts], goal)
        if (lemma := self.lemma(claim, work)) is None:
            return None
        values = {name: Value(term) for name, term in claim.values.items()}
        return Fact(goal, "lemma", {"claim": lemma, "values": values}, tuple(facts))


@cache
def proved_law(given: tuple[str, ...], show: str, names: tuple[str, ...]) -> Lemma | None:
    """A small fact about numbers that a method relies on. In it m and n are integers."""
    integers = [name for name in names if name in ("m", "n")]
    table = {
        "int": integers,
        "real": [x for x in names if x not in integers],
        "given": list(given),
        "show": show,
    }
    claim = read_claim(table)
    found = Prover(claim, quiet=True).run(2 * SECOND)
    return None if isinstance(found, Stuck) else Lemma(theorem(claim, {}), found)
