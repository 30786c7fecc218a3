"""A claim as a formula about total functions: the claim itself, and that each of its terms is defined.

Terms here have three operators that the claim language lacks: `pow` takes a literal natural exponent, `inv`
is the reciprocal, and `root` is a rational power of something that is not negative.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import (
    FOLDS,
    OPPOSITE,
    SIGNS,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    app,
    compare,
    conjunction,
    conjuncts,
    disjunction,
    fold_parts,
    implication,
    map_comparisons,
    substitute,
    variables,
)
from symlearn.kernel.scalar.shapes import MAX_UNROLLED
from symlearn.reports.coq.syntax import FUNCTIONS, argument, premise, safe_name, text


class OutOfReach(Undecided):
    """The exporter has no reason to give Coq. This says nothing of the certificate."""


def translated(term: Term) -> Term:
    match term:
        case App("e"):
            return app("exp", 1)
        case App("^", (base, Num(k))) if k.denominator == 1 and 0 <= k <= MAX_UNROLLED:
            return app("pow", translated(base), k)
        case App("min" | "max" as op, (*others, last)) if len(others) > 1:
            return translated(app(op, app(op, *others), last))
        case App(op, args):
            if op not in (*FUNCTIONS, *FOLDS, "+", "*", "neg", "/"):
                raise OutOfReach(f"the function {op} is not translated")
            return App(op, tuple(map(translated, args)))
    return term


def translated_formula(formula: Formula) -> Formula:
    return map_comparisons(formula, lambda c: Cmp(c.op, translated(c.left), translated(c.right)))


def whole(term: Term) -> Cmp:
    return Cmp("==", app("floor", term), term)


def negation(formula: Formula) -> Formula:
    """The opposite, with `not` moved one level inwards."""
    match formula:
        case Cmp(op, left, right):
            return Cmp(OPPOSITE[op], left, right)
        case Not(part):
            return part
        case And(parts):
            return Or(tuple(map(Not, parts)))
        case Or(parts):
            return And(tuple(part.part if isinstance(part, Not) else Not(part) for part in parts))
    raise OutOfReach("a term without a value inside a sum or product is not translated")


def literal(term: Term) -> Fraction | None:
    """The value of a number that is written with at most a sign and a fraction bar."""
    match term:
        case Num(value):
            return value
        case App("neg", (part,)) if (size := literal(part)) is not None:
            return -size
        case App("/", (top, bottom)) if (p := literal(top)) is not None and (q := literal(bottom)):
            return p / q
    return None


def _plainly_whole(term: Term, integers: frozenset[str]) -> bool:
    if isinstance(term, App):
        closed = term.op in ("+", "*", "neg", "pow")
        return term.op in ("floor", "ceil") or (
            closed and all(_plainly_whole(x, integers) for x in term.args)
        )
    return term.name in integers if isinstance(term, Var) else term.value.denominator == 1


def _plain_truth(condition: Cmp, integers: frozenset[str]) -> bool | None:
    """Conditions such as 2 <> 0 would only clutter a theorem."""
    if condition.left == app("floor", condition.right) and condition.op == "==":
        if (value := literal(condition.right)) is not None:
            return value.denominator == 1
        return _plainly_whole(condition.right, integers) or None
    left, right = literal(condition.left), literal(condition.right)
    return None if left is None or right is None else (left > right) - (left < right) in SIGNS[condition.op]


def _own_domain(term: App) -> Iterator[list[Cmp]]:
    """The function has a value where one comparison of each list holds."""
    if term.op in FOLDS:
        yield from ([whole(limit)] for limit in term.args[2:])
    elif term.op in ("inv", "root"):
        yield [compare(term.args[0], "!=" if term.op == "inv" else ">=", 0)]
    elif term.op in REGISTRY and (gaps := formulas.gaps(term.op)):
        values = dict(zip(REGISTRY[term.op].parameters, term.args, strict=True))
        for gap in gaps:
            yield [substitute(Cmp(OPPOSITE[c.op], c.left, c.right), values) for c in gap.comparisons]


def all_of(parts: Iterable[Formula]) -> Formula:
    return conjunction(dict.fromkeys(one for part in parts for one in conjuncts(part)))


def domain(term: Term, integers: frozenset[str] = frozenset()) -> Formula:
    """Where the term has a value. The conditions are those of the registry, innermost first."""
    if not isinstance(term, App):
        return TRUE
    found = [domain(arg, integers) for arg in (term.args[2:] if term.op in FOLDS else term.args)]
    for choices in _own_domain(term):
        truths = [_plain_truth(choice, integers) for choice in choices]
        if True not in truths:
            found.append(
                disjunction([c for c, truth in zip(choices, truths, strict=True) if truth is None] or choices)
            )
    if term.op in FOLDS:
        body, index, first, last = fold_parts(term)
        if (inner := domain(body, integers | {index})) != TRUE:
            found.append(Quantified(True, inner, Var(index), (first, last)))
    return all_of(found)


def formula_domain(formula: Formula, integers: frozenset[str]) -> Formula:
    """A part of `and` or `or` needs a value only where those before it leave the answer open."""
    if isinstance(formula, Cmp):
        return all_of([domain(formula.left, integers), domain(formula.right, integers)])
    if isinstance(formula, Not):
        return formula_domain(formula.part, integers)
    found: list[Formula] = []
    guards: list[Formula] = []
    for part in formula.parts:
        known = list(conjuncts(all_of(found)))
        needs = all_of(need for need in conjuncts(formula_domain(part, integers)) if need not in known)
        found.append(implication(conjunction(guards), needs))
        guards.append(part if isinstance(formula, And) else Not(part))
    return all_of(found)


class Statement:
    """Wherever no hypothesis is defined and false, every term is defined and the conclusion is true."""

    def __init__(self, claim: Claim) -> None:
        if claim.classes:
            raise OutOfReach("a variable that stands for a class is not translated")
        self.integers, self.reals = claim.integers, claim.reals
        integers = frozenset(claim.integers)
        self.given = [translated_formula(hypothesis) for hypothesis in claim.given]
        self.domains = [formula_domain(hypothesis, integers) for hypothesis in self.given]
        self.premises = [implication(*pair) for pair in zip(self.domains, self.given, strict=True)]
        self.show = translated_formula(claim.show)
        # Coq would print the theorem without the name of a variable that nothing mentions.
        mentioned = variables(And((*self.given, self.show)))
        idle = [Cmp("==", Var(name), Var(name)) for name in claim.variables if name not in mentioned]
        self.defined = all_of([*self.domains, formula_domain(self.show, integers), *idle])

    @property
    def conclusion(self) -> Formula:
        # Coq would print the negation of a bare equation as a <> b, which hides that a claim is refuted.
        bare = not variables(self.show) and isinstance(self.show, Cmp) and self.show.op == "=="
        return self.show if self.defined == TRUE and not bare else And((self.defined, self.show))

    @property
    def body(self) -> Formula:
        found = self.conclusion
        for formula in reversed(self.premises):
            found = Or((Not(formula), found))
        return found

    @property
    def text(self) -> str:
        """The claim in Coq, under the names of its variables."""
        own = {name: safe_name(name, "Z" if self.integers else "") for name in (*self.integers, *self.reals)}
        names = own | {name: f"IZR {own[name]}" for name in self.integers}
        sorts = (self.integers, "Z"), (self.reals, "R")
        binders = " ".join(f"({' '.join(own[x] for x in group)} : {sort})" for group, sort in sorts if group)
        lines = [f"forall {binders},"] if binders else []
        lines += [f"{premise(formula, names)} ->" for formula in self.premises]
        if self.conclusion == self.show:
            lines.append(text(self.show, names))
        else:
            lines += [f"{argument(self.defined, names)} /\\", argument(self.show, names)]
        return "\n  ".join(lines)
