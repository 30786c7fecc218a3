"""The terms in which an author wrote a claim, and the goals of its proof in those terms."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from math import gcd
from typing import cast

from flint import fmpq

from symlearn.kernel.errors import InputError, SymlearnError
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import Scope, split_head
from symlearn.kernel.language.sorts import Declared, Sort, is_vector
from symlearn.kernel.language.terms import (
    ONE,
    And,
    App,
    Cmp,
    Formula,
    Node,
    Num,
    Term,
    Var,
    app,
    bound_name,
    children,
    comparisons,
    conjunction,
    disjunction,
    nodes,
    sub,
    substitute,
    subterms,
    variables,
    with_children,
)
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.context import PLAIN, Context
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import ABSURD, Condition, Fact, Junction, as_formula, fact
from symlearn.kernel.scalar.goals import Goal, goals
from symlearn.notation.readable import Phrase, Phrasebook
from symlearn.notation.tidy import balanced, flipped, spelt, tidy, with_decimals

_MOST_TERMS = 80
_LARGEST_TERM = 300  # nodes, with its abbreviations written out


def as_written(claim: Claim) -> tuple[Scope, dict[str, str]]:
    """A scope in which the abbreviations of numbers and vectors stay names, and those abbreviations."""
    scope, names, kept = replace(claim.scope, numbers=None), dict[str, Declared](), {}
    for head, body in scope.lets.items():
        with suppress(InputError):  # it stands for a condition, a class or a grid
            name, indices = split_head(head)
            sort = Sort.VECTOR if is_vector(parse_term(head, scope, "nv")) else Sort.REAL
            names[name], kept[head] = Declared(sort, indices), body
    others = {head: body for head, body in scope.lets.items() if head not in kept}
    return replace(scope, lets=others, declared={**scope.sorts, **names}), kept


@dataclass(frozen=True)
class Vocabulary:
    """What the reader of a claim knows."""

    terms: tuple[tuple[Term, Term], ...]  # each as it was written, and with its abbreviations written out
    comparisons: tuple[tuple[Cmp, Cmp], ...]  # likewise, the conclusion's first
    names: frozenset[str]  # of variables and abbreviations
    is_ascending: bool  # whether the conclusion has its smaller side first
    indices: tuple[str, ...]  # the names of its bound variables
    # Each abbreviation with one index: its name, that index and its body.
    sequences: tuple[tuple[str, str, Term], ...]
    has_decimals: bool
    has_lower_tails: bool  # and no upper ones, which are all that a normal form has

    def without(self, name: str) -> "Vocabulary":
        """For the part of a proof in which a name has a new meaning."""
        return replace(
            self,
            terms=tuple(x for x in self.terms if name not in variables(x[0]) | variables(x[1])),
            comparisons=tuple(x for x in self.comparisons if name not in variables(x[0]) | variables(x[1])),
        )

    def changed(self, old: str, value: Term) -> "Vocabulary":
        """After a change of variable, by which `old` is the value."""

        def moved(pair: tuple[Node, Node]) -> tuple[Node, Node]:
            written, full = (substitute(x, {old: value}) for x in pair)
            return written if written == pair[0] else tidy(written, self.names), full

        mixed = (x for x in self.comparisons if variables(x[1]) != {old})  # a range is best stated afresh
        return replace(self, terms=tuple(map(moved, self.terms)), comparisons=tuple(map(moved, mixed)))

    def in_style(self, node: Node) -> Node:
        """With decimals and lower tails, if the author writes those."""
        if any(node == written for written, _ in self.comparisons):
            return node
        node = _lower_tails(node) if self.has_lower_tails else node
        return with_decimals(node) if self.has_decimals else node

    def oriented(self, comparison: Cmp) -> Cmp:
        """A bound on a term has the term first. Any other inequality runs as the conclusion does."""
        left, right = (bool(variables(side)) for side in (comparison.left, comparison.right))
        if left != right or comparison.op in ("==", "!="):
            return flipped(comparison) if right and not left else comparison
        return comparison if ("<" in comparison.op) == self.is_ascending else flipped(comparison)


def _lower_tails(node: Node) -> Node:
    """At least t successes in n trials are at most n - t failures."""
    match node:
        case App("binom_ge", (n, p, t)):
            return cast(Node, app("binom_le", n, tidy(sub(ONE, p)), tidy(sub(n, t))))
    return with_children(node, map(_lower_tails, children(node)))


def vocabulary(claim: Claim, tidied: bool = False) -> Vocabulary:
    """With `tidied`, the search wrote the claim, and neither its spelling nor its sides are kept."""
    scope, kept = as_written(claim)
    formulas: list[Formula] = []
    lets: list[Term] = [Var(head) for head in kept if head.isidentifier()]
    with suppress(InputError):  # a place may need the value of an abbreviation, as the size of a grid does
        formulas += (parse_formula(x, scope) for x in (claim.table["show"], *claim.table.get("given", ())))
        lets += (parse_term(body, scope, "nv") for head, body in kept.items() if head.isidentifier())
    whole = tidy(And(tuple(formulas)), claim.sorts) if tidied else And(tuple(formulas))
    names = frozenset({*claim.sorts, *claim.scope.abbreviations})
    indices = tuple(x for x in dict.fromkeys(map(bound_name, nodes(whole))) if x and x not in names)
    inside = reduce(lambda outer, index: outer.with_name(index, Sort.INT), indices, claim.scope)

    def meaning(written: Term) -> Term:
        return parse_term(text(written), inside, "nv")

    sides = {x.left for x in comparisons(whole)} if tidied else set()
    parts = [x for root in (whole, *lets) for x in subterms(root) if isinstance(x, App) and x not in sides]
    logarithms = [app("ln", x.args[0]) for x in parts if x.op == "^" and variables(x.args[1])]
    terms, compared = [], []
    for written in islice(dict.fromkeys([*lets, *parts, *logarithms]), _MOST_TERMS):
        with suppress(InputError):  # it is a class, say
            if isinstance(full := meaning(written), App) and full.size <= _LARGEST_TERM:
                terms.append((written, full))
    for own in () if tidied else islice(comparisons(whole), _MOST_TERMS):
        with suppress(InputError):
            compared.append((own, Cmp(own.op, meaning(own.left), meaning(own.right))))
    every = list(subterms(And((*claim.given, claim.show))))
    tails = {x.op for x in every if isinstance(x, App) and x.op in ("binom_le", "binom_ge")}
    return Vocabulary(
        terms=tuple(terms),
        comparisons=tuple(compared),
        names=names,
        is_ascending=any("<" in x.op for x in islice(comparisons(claim.show), 1)),
        indices=indices,
        sequences=tuple(_sequences(claim, kept)),
        has_decimals=any(isinstance(x, Num) and "." in x.spelling for x in every),
        has_lower_tails=tails == {"binom_le"},
    )


def _sequences(claim: Claim, heads: Iterable[str]) -> Iterator[tuple[str, str, Term]]:
    for head in heads:
        name, indices = split_head(head)
        if len(indices) == 1:
            with suppress(InputError):
                yield name, indices[0], parse_term(head, claim.scope.with_name(indices[0], Sort.INT), "nv")


class Phrasing:
    """Normal forms and conditions in the author's terms, under the hypotheses of one goal."""

    def __init__(self, known: Vocabulary, context: Context, free: Collection[str]) -> None:
        self._known, self._context = known, context
        self._book = Phrasebook(self._phrases(frozenset(free)), context.signs)

    def _phrases(self, free: frozenset[str]) -> Iterator[Phrase]:
        for written, full in self._known.terms:
            with suppress(SymlearnError):
                if variables(full) <= free and (e := self._context.expr(full)).free == variables(full):
                    yield Phrase(e, written)

    def term(self, e: Expr) -> Term:
        try:
            return self._book.term(e)
        except SymlearnError:  # it is too large to factor
            return as_term(e)

    def quoted(self, stated: Fact) -> tuple[Cmp, Expr] | None:
        """The author's comparison that has this very margin, and the side that the margin subtracts."""
        for written, full in self._known.comparisons:
            with suppress(SymlearnError):
                if variables(full) >= stated.expr.free and full.op.replace("<", ">") == stated.op:
                    left, right = map(self._context.expr, (full.left, full.right))
                    if fact(left - right, full.op) == stated:
                        return written, left if "<" in full.op else right
        return None

    def rescaling(self, stated: Fact) -> fmpq:
        """A fact is shown times this positive number, which clears a factor of all its terms."""
        coefficients = stated.expr.terms.values()
        if not stated.expr.atoms or self.quoted(stated):
            return fmpq(1)
        return fmpq(gcd(*(int(c.q) for c in coefficients)), gcd(*(int(c.p) for c in coefficients)))

    def sides(self, stated: Fact, smaller: Expr) -> Cmp:
        larger, by = fact(stated.expr + smaller, stated.op).expr, self.rescaling(stated)
        return self._known.oriented(Cmp(stated.op, self.term(larger * by), self.term(smaller * by)))

    def instance(self, formula: Formula, values: Mapping[str, Expr]) -> Formula:
        """A lemma at these values. The floor of an integer is that integer, and another may have a name."""

        def visit(node: Node) -> Node | Term:
            if isinstance(node, App) and node.op in ("floor", "ceil") and node.free <= values.keys():
                with suppress(SymlearnError):
                    if self._context.is_integer(PLAIN.expr(node.args[0], dict(values))):
                        return visit(node.args[0])
                    if isinstance(name := self.term(PLAIN.expr(node, dict(values))), Var):
                        rounded[mark := f"#{len(rounded)}"] = name  # apart from the lemma's own names
                        return Var(mark)
            return with_children(node, map(visit, children(node)))

        rounded: dict[str, Term] = {}
        general = cast(Formula, visit(formula))
        return tidy(substitute(general, {name: self.term(x) for name, x in values.items()} | rounded))

    def formula(self, condition: Condition) -> Formula:
        """The larger side of each comparison less the smaller is the fact's own margin, rescaled."""
        if isinstance(condition, Junction):
            return (conjunction if condition.every else disjunction)(map(self.formula, condition.parts))
        return found[0] if (found := self.quoted(condition)) else self.comparison(condition)

    def comparison(self, stated: Fact) -> Formula:
        """The same, without looking among the author's own comparisons."""
        try:
            parts = self._book.summands(stated.expr * self.rescaling(stated))
            return self._known.oriented(balanced(parts, stated.op))
        except SymlearnError:
            return as_formula(stated)


def goal_text(goal: Goal, claim: Claim) -> str:
    """An open goal, with those of its hypotheses that are not the claim's.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> from symlearn.kernel.scalar.domains import obligations
    >>> claim = read_claim({"real": ["x"], "let": {"y": "(1 - x)^3"}, "show": "exp(y) >= 1 + y"})
    >>> goal_text(obligations(claim)[0], claim)
    'exp(y) >= 1 + y'
    """
    try:
        own = _tidied(frozenset(claim.integers), map(PLAIN.condition, claim.given))
        context = Goal(goal.integers, own, ABSURD).context
        new = (x for x in _tidied(goal.integers, goal.given) if x not in own)
        added = [x for x in new if not (isinstance(x, Fact) and context.shows(x))]
        return _goal_text(goal, added, vocabulary(claim))
    except SymlearnError:  # it is too large to factor
        return str(goal)


def _tidied(integers: frozenset[str], given: Iterable[Condition]) -> tuple[Condition, ...]:
    """In the kernel's standard form, in which two spellings of a hypothesis are one."""
    return next((goal.given for goal in goals(integers, given, ABSURD)), ())


def _goal_text(goal: Goal, added: Iterable[Condition], known: Vocabulary) -> str:
    show = Phrasing(known, goal.context, goal.free).formula(goal.show)
    plain = Phrasing(known, Context(goal.integers, ()), goal.free)
    given = ", ".join(spelt(known.in_style(plain.formula(x))) for x in added)
    head = "a contradiction" if goal.show == ABSURD else spelt(known.in_style(show))
    return f"{head} if {given}" if given else head
