"""Where terms have no value, and the goals that a claim starts from."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import (
    FOLDS,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Term,
    Var,
    app,
    compare,
    fold_parts,
    fresh,
    substitute,
)
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import Condition, join
from symlearn.kernel.scalar.goals import Goal, refuting

Gap = tuple[frozenset[str], Condition]  # it holds for some values of these new integer variables


def outside(term: App) -> Formula | None:
    """The condition on its own arguments under which a function has no value; None if it is total."""
    if term.op in MEASURES:
        return compare(term.args[1], "<", 0) if MEASURES[term.op].has_radius else None
    if term.op not in REGISTRY:
        raise Undecided(f"the domain of {term.op} is not known")
    function = REGISTRY[term.op]
    if not function.gaps:
        return None
    anywhere = Or(tuple(formulas.condition(gap.when) for gap in function.gaps))
    return substitute(anywhere, dict(zip(function.parameters, term.args, strict=True)))


def gaps(term: Term, taken: frozenset[str], safe: frozenset[Term] = frozenset()) -> Iterator[Gap]:
    """Wherever the term is undefined, one of these holds: that of an innermost part without a value."""
    if isinstance(term, Num | Var) or term in safe:
        return
    for arg in term.args[2:] if term.op in FOLDS else term.args:
        yield from gaps(arg, taken, safe)
    if (term.op in REGISTRY or term.op in MEASURES) and (condition := outside(term)) is not None:
        yield frozenset(), PLAIN.condition(condition)
    elif term.op in FOLDS:
        body, index, first, last = fold_parts(term)
        for limit in (first, last):
            yield frozenset(), PLAIN.condition(Cmp("!=", app("floor", limit), limit))
        i = Var(fresh(index, taken | term.free))
        inside = PLAIN.condition(And((Cmp("<=", first, i), Cmp("<=", i, last))))
        for names, gap in gaps(substitute(body, {index: i}), taken | {i.name}):
            yield names | {i.name}, join(True, (inside, gap))


def _formula_gaps(formula: Formula, taken: frozenset[str]) -> Iterator[Gap]:
    if isinstance(formula, Cmp):
        yield from dict.fromkeys((*gaps(formula.left, taken), *gaps(formula.right, taken)))
    elif isinstance(formula, Not):
        yield from _formula_gaps(formula.part, taken)
    else:
        guards: list[Condition] = []
        for part in formula.parts:
            yield from ((names, join(True, (*guards, gap))) for names, gap in _formula_gaps(part, taken))
            guards.append(PLAIN.condition(part, isinstance(formula, And)))


@lru_cache(maxsize=4096)
def _evaluated(e: Expr) -> frozenset[Term]:
    def parts(term: Term) -> Iterator[Term]:
        if isinstance(term, App):
            yield term
            for arg in term.args[2:] if term.op in FOLDS else term.args:
                yield from parts(arg)

    return frozenset(parts(as_term(e)))


def defined(goal: Goal, *terms: Term | Expr) -> list[Goal]:
    """Goals that show the terms to have values wherever those of the goal do."""
    safe = frozenset().union(*(_evaluated(known.expr) for known in (*goal.facts, goal.show)))
    trees = [as_term(term) if isinstance(term, Expr) else term for term in terms]
    taken = goal.free.union(goal.integers, *(tree.free for tree in trees if isinstance(tree, App)))
    return _excluded(goal.integers, goal.given, (gap for tree in trees for gap in gaps(tree, taken, safe)))


def _excluded(integers: frozenset[str], given: Iterable[Condition], found: Iterable[Gap]) -> list[Goal]:
    every = (goal for names, gap in dict.fromkeys(found) for goal in refuting(integers | names, given, gap))
    return list(dict.fromkeys(every))


def is_total(formula: Formula, claim: Claim) -> bool:
    """Whether the formula is plainly defined everywhere."""
    return not _excluded(frozenset(claim.integers), (), _formula_gaps(formula, frozenset(claim.variables)))


def obligations(claim: Claim) -> list[Goal]:
    """The hypotheses are defined unless one is false; under them, the conclusion is defined and true."""
    integers, taken = frozenset(claim.integers), frozenset(claim.variables)
    true = [PLAIN.condition(hypothesis) for hypothesis in claim.given]
    holes = [list(_formula_gaps(hypothesis, taken)) for hypothesis in claim.given]
    # A later hypothesis is known only not to be false: it is true or undefined.
    not_false = [
        [] if any(names for names, _ in found) else [join(False, (holds, *(gap for _, gap in found)))]
        for holds, found in zip(true, holes, strict=True)
    ]
    found = []
    for k, own in enumerate(holes):
        found += _excluded(integers, [*true[:k], *(c for later in not_false[k + 1 :] for c in later)], own)
    found += _excluded(integers, true, _formula_gaps(claim.show, taken))
    return list(dict.fromkeys(found + refuting(integers, true, PLAIN.condition(claim.show, False))))
