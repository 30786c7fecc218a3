"""The formulas of a proof of format 2 in the claim's terms. The sides of each keep their difference."""

from collections.abc import Iterator
from contextlib import suppress

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ZERO,
    App,
    Cmp,
    Formula,
    Node,
    Term,
    app,
    children,
    subterms,
    with_children,
)
from symlearn.kernel.logic.normal import expand, normal, normal_term, term_of
from symlearn.kernel.scalar.algebra import Expr
from symlearn.notation.authors import Vocabulary
from symlearn.notation.readable import Phrase, Phrasebook
from symlearn.notation.tidy import balanced, is_negative, negated, sum_of, summands, tidy
from symlearn.reports.proofs.sources import margin_of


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
    def __init__(self, known: Vocabulary) -> None:
        self._known = known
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
            if node.op == "+" and is_vector(node):
                node = min(node, tidy(normal_term(node), self._known.names), key=_length)  # type: ignore[assignment]
        return with_children(node, map(self._quoted, children(node)))

    def plain(self, node: Node) -> Node | Term:
        return self._quoted(tidy(node, self._known.names, self._known.indices))

    def _summands(self, e: Expr) -> list[Term]:
        phrases = (Phrase(own, x) for own, x in self._phrases.items() if set(own.atoms) <= set(e.atoms))
        return Phrasebook(phrases, variable=lambda a: self.plain(term_of(a))).summands(e)

    def term(self, term: Term) -> Term:
        options = [self.plain(term)]
        with suppress(SymlearnError):
            options += [] if is_vector(term) else [sum_of(self._summands(expand(term)))]
        return min(options, key=_length)

    def formula(self, formula: Formula) -> Formula:
        return self._formula(tidy(formula, self._known.names, self._known.indices))

    def _formula(self, formula: Formula) -> Formula:
        if not isinstance(formula, Cmp):
            parts = (
                self._formula(x) if isinstance(x, Formula) else self._quoted(x) for x in children(formula)
            )
            return with_children(formula, parts)
        margin, op = margin_of(formula), formula.op.replace("<", ">")
        for written, full in self._known.comparisons:
            if (
                margin_of(full) == margin
                and full.op.replace("<", ">") == op
                and normal(full) == normal(formula)
            ):
                return written
        stated = Cmp(formula.op, self._quoted(formula.left), self._quoted(formula.right))
        if margin is None or not margin.terms:
            return stated
        options = [Cmp(formula.op, self.term(formula.left), self.term(formula.right))]
        if formula.right == ZERO and "<" not in formula.op:
            options = [self._known.oriented(balanced([*_signed_parts(stated.left)], op))]
            with suppress(SymlearnError):
                options.append(self._known.oriented(balanced(self._summands(margin), op)))
        return min(options, key=_length)
