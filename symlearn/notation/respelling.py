"""The formulas of a proof of format 2 in the claim's terms. The sides of each keep their difference."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import cast

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import INFINITY, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Node,
    Term,
    Var,
    app,
    children,
    conjunction,
    fresh,
    indicator,
    sub,
    substitute,
    subterms,
    variables,
    with_children,
)
from symlearn.kernel.logic.normal import expand, normal, normal_term, term_of
from symlearn.kernel.scalar.algebra import Expr
from symlearn.notation.authors import Vocabulary, vocabulary
from symlearn.notation.readable import Phrase, Phrasebook
from symlearn.notation.tidy import balanced, is_negative, negated, spelt, sum_of, summands, tidy


def margin_of(formula: Formula) -> Expr | None:
    """The larger side less the smaller."""
    if not isinstance(formula, Cmp) or is_vector(formula.left) or is_vector(formula.right):
        return None
    return expand(sub(formula.right, formula.left) if "<" in formula.op else sub(formula.left, formula.right))


def finite_quantity(formula: Formula) -> Term | None:
    """The expectation, series or integral of which the formula says that it is finite."""
    match formula:
        case Cmp("==", App("finite", (quantity,)), one) if one == ONE:
            return quantity
    return None


def _indices(term: Term) -> Iterator[Term]:
    for part in subterms(term):
        if isinstance(part, App) and part.op in ("entry", "vector", "random", *BINDERS):
            yield from part.args[2 if part.op in BINDERS else 1 :]


def _length(node: Term | Formula) -> int:
    return len(text(node))


def _signed_parts(term: Term) -> Iterator[Term]:
    """The summands, where a finite sum of a difference is a difference of sums."""
    for part in summands(term):
        match part:
            case App("sum", (App("+", inner), *rest)) if not any(map(is_infinite, rest)):
                if plus := [x for x in inner if not is_negative(x)]:
                    yield app("sum", sum_of(plus), *rest)
                if minus := [negated(x) for x in inner if is_negative(x)]:
                    yield negated(app("sum", sum_of(minus), *rest))
            case _:
                yield part


class Respeller:
    def __init__(self, known: Vocabulary, equal: Iterable[tuple[Term, Term]] = ()) -> None:
        """`equal` has terms, each with a plainer one that the proof shows to have its value."""
        self._known, self._plainer = known, {expand(old): new for old, new in equal}
        self._authors = {expand(full): written for written, full in reversed(known.terms)}
        self._phrases = {expand(full): x for x, full in reversed(known.terms) if not is_vector(full)}

    def learn(self, formula: Formula) -> None:
        """Its terms have been shown, so later formulas may be written with them."""
        for part in subterms(tidy(formula, self._known.names, self._known.indices)):
            if isinstance(part, App) and part.op in ("^", "dot", "sum") and not is_vector(part):
                self._phrases.setdefault(expand(part), self._quoted(part))

    def _quoted(self, node: Node) -> Node | Term:
        """With the author's spelling of each part, and a vector's terms gathered."""
        if isinstance(node, App) and not is_infinite(node) and node.op != "finite":
            if (own := self._authors.get(expand(node))) and is_vector(own) == is_vector(node):
                return own
            if own := self._abbreviated(node):
                return own
            if isinstance(node, Indicator):
                return indicator(self._formula(node.condition))
            if node.op == "E" and isinstance(body := node.args[0], App) and body.op == "+":
                return app("E", self.term(body))
            if node.op == "+" and is_vector(node):
                node = min(node, tidy(normal_term(node), self._known.names), key=_length)  # type: ignore[assignment]
        return with_children(node, map(self._quoted, children(node)))

    def _abbreviated(self, term: App) -> Term | None:
        """The author's abbreviation with an index, at whatever index gives this term."""
        for name, index, body in self._known.sequences:
            if isinstance(body, App) and body.op == term.op and variables(body) - {index} <= term.free:
                for at in dict.fromkeys(_indices(term)):
                    if variables(at) <= term.free and expand(substitute(body, {index: at})) == expand(term):
                        return app("vector" if is_vector(body) else "entry", Var(name), at)
        return None

    def _tidied(self, node: Node) -> Node:
        def counted(part: Term | Formula) -> Term | Formula:
            if isinstance(part, App) and part.op == "sum" and part.args[0] == ONE:
                return self._plainer.get(expand(part), part)
            return with_children(part, map(counted, children(part)))

        return tidy(cast(Node, counted(node)), self._known.names, self._known.indices)

    def plain(self, node: Node) -> Node | Term:
        return self._quoted(self._tidied(node))

    def _summands(self, e: Expr) -> list[Term]:
        phrases = (Phrase(own, x) for own, x in self._phrases.items() if set(own.atoms) <= set(e.atoms))
        return Phrasebook(phrases, variable=lambda a: self.plain(term_of(a))).summands(e)

    def term(self, term: Term) -> Term:
        term = self._tidied(term)
        options = [self._quoted(term)]
        with suppress(SymlearnError):
            options += [] if is_vector(term) else [sum_of(self._summands(expand(term)))]
        return min(options, key=_length)

    def formula(self, formula: Formula) -> Formula:
        """That a quantity is finite is left out, where there is more to say."""
        return self._own(formula) or self._formula(self._tidied(formula))

    def _own(self, formula: Formula) -> Cmp | None:
        """The author's comparison, if it is this one."""
        if isinstance(formula, Cmp):
            margin, op = margin_of(formula), formula.op.replace("<", ">")
            for written, full in self._known.comparisons:
                is_alike = margin_of(full) == margin and full.op.replace("<", ">") == op
                if is_alike and normal(full) == normal(formula):
                    return written
        return None

    def _formula(self, formula: Formula) -> Formula:
        if quantity := finite_quantity(formula):
            return Cmp("<", app("abs", self._quoted(quantity)), INFINITY)
        if isinstance(formula, And) and (rest := [x for x in formula.parts if not finite_quantity(x)]):
            return conjunction(map(self._formula, rest))
        if not isinstance(formula, Cmp):
            parts = (
                self._formula(x) if isinstance(x, Formula) else self._quoted(x) for x in children(formula)
            )
            return with_children(formula, parts)
        if own := self._own(formula):
            return own
        margin, op = margin_of(formula), formula.op.replace("<", ">")
        stated = Cmp(formula.op, self._quoted(formula.left), self._quoted(formula.right))
        if margin is None or not margin.terms:
            return stated
        options = [Cmp(formula.op, self.term(formula.left), self.term(formula.right))]
        if formula.right == ZERO:
            options = [self._known.oriented(balanced([*_signed_parts(stated.left)], formula.op))]
        if formula.right == ZERO or {*summands(formula.left)} & {*summands(formula.right)}:
            with suppress(SymlearnError):
                options.append(self._known.oriented(balanced(self._summands(margin), op)))
        return min(options, key=_length)


def formula_text(formula: Formula, claim: Claim) -> str:
    """A goal of the search for a proof of format 2, with short names for the variables that it brought in."""
    known, names = vocabulary(claim), dict[str, str]()
    for name in sorted(variables(formula) - known.names):
        names[name] = fresh(name.rstrip("_0123456789"), {*known.names, *names.values()})
    formula = substitute(formula, {old: Var(new) for old, new in names.items()})
    try:
        return spelt(Respeller(known).formula(formula))
    except SymlearnError:  # it is too large to multiply out
        return spelt(formula)
