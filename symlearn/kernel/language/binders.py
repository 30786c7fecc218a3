"""The third layer of the parser: sums, integrals, quantifiers and all else that binds a variable."""

from __future__ import annotations

from typing import cast

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.names import Names
from symlearn.kernel.language.operators import IMPLIES, MAX_DEPTH, MAX_SIZE, Parsed
from symlearn.kernel.language.scope import CONSTANTS
from symlearn.kernel.language.sorts import (
    INFINITY,
    MINUS_INFINITY,
    Sort,
    is_infinite,
    is_vector,
)
from symlearn.kernel.language.terms import (
    Formula,
    Quantified,
    Term,
    Var,
)
from symlearn.kernel.language.tokens import Token

OVER_A_RANGE = {"max": "maximum", "min": "minimum"}


class Binders(Names):
    def binder(self, token: Token) -> Parsed:
        """The variable is named after the body that uses it, so look ahead for it."""
        op, head = token.text, self.second_argument()
        if [part.kind for part in head[:2]] != ["(", "name"] or head[1].text in CONSTANTS:
            first_part = "condition" if op in ("all", "any") else "term"
            raise self.fail(
                f"write {op}({first_part}, (i, first, last)), where i is not e or pi", token.start
            )
        name, start = head[1].text, self.next.start
        with self.binding(name, Sort.REAL if op == "integral" else Sort.INT):
            body = self.expression(IMPLIES)
            if op not in ("all", "any"):
                self.term(body, start, "nv" if op == "sum" else "n")
        for kind in (",", "(", "name", ","):
            self.take(kind)
        first = self.limit(op, INFINITY)
        self.take(",")
        last = self.limit(op, MINUS_INFINITY)
        for kind in "))":
            self.take(kind)
        if op in ("all", "any"):
            return Quantified(op == "all", self.formula(body, start), Var(name), (first, last))
        if is_vector(body) and (is_infinite(first) or is_infinite(last)):
            raise self.fail("a sum of vectors must be finite", token.start)
        return self.build(OVER_A_RANGE.get(op, op), cast(Term, body), Var(name), first, last)

    def limit(self, op: str, backwards: Term) -> Term:
        """An undeclared `oo` or `inf` is infinity. Only an integral may run backwards from it or to it."""
        place = self.position + 1 if self.next.kind in ("+", "-") else self.position
        word, after = (self.tokens[min(k, len(self.tokens) - 1)] for k in (place, place + 1))
        known = (
            self.declared(word.text) or word.text in self.scope.abbreviations or self.scope.declared is None
        )
        if known or word.text not in ("oo", "inf") or after.kind not in (",", ")"):
            return self.fixed("a limit")
        found = MINUS_INFINITY if self.next.kind == "-" else INFINITY
        if op in ("prod", *OVER_A_RANGE):
            raise self.fail(f"the range of {op} must be finite")
        if found == backwards and op != "integral":
            raise self.fail("a range cannot start at oo or end at -oo")
        self.position = place + 1
        return found

    def unlimited(self, op: str) -> Formula:
        """A quantifier over the reals or, if the body can only be read so, over the vectors."""
        token, start, nesting = self.second_argument()[0], self.position, self.nesting
        if token.text in CONSTANTS:
            raise self.fail("the variable of a quantifier cannot be e or pi", token.start)
        failures = []
        for sort in (Sort.REAL, Sort.VECTOR):
            self.position, self.nesting = start, nesting
            try:
                with self.binding(token.text, sort):
                    body, variable = self.condition(IMPLIES), self.term(self.name(token), 0, "nv")
            except InputError as problem:
                failures.append((self.position, problem))
                if self.size > MAX_SIZE or self.nesting > 2 * MAX_DEPTH:
                    raise
                self.expanded = {key: node for key, node in self.expanded.items() if node is not None}
                continue
            for kind in (",", "name", ")"):
                self.take(kind)
            return Quantified(op == "all", body, variable)
        raise max(failures, key=lambda failure: failure[0])[1]
