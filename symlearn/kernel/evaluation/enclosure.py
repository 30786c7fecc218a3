"""Enclose the values of a term on ranges, with its constants evaluated to the working precision."""

from fractions import Fraction

from flint import ctx

from symlearn.kernel.errors import NoValue, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, is_undefined, value
from symlearn.kernel.evaluation.ranges.spanner import Ranges as Ranges
from symlearn.kernel.evaluation.ranges.spanner import Spanner
from symlearn.kernel.language.terms import Term
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.rationals import to_fmpq


class Enclosure(Spanner):
    """
    >>> from flint import fmpq
    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.numbers.spans import between
    >>> Enclosure(Effort()).span(parse_term("sauer(n, 2) - floor(n/2)"), {"n": between(fmpq(3), fmpq(5))})
    Span(low=5, high=15)
    """

    def __init__(self, effort: Effort, reals: frozenset[str] = frozenset()) -> None:
        super().__init__(reals)
        self.effort = effort
        self._constants: dict[tuple[Term, int], Value] = {}

    def constant(self, term: Term) -> Value:
        if (key := (term, ctx.prec)) not in self._constants:
            try:
                found = value(term, {}, self.effort, bits=ctx.prec)
            except Undefined as problem:  # the term may be an auxiliary one, or may not be reached
                raise NoValue(str(problem)) from None
            self._constants[key] = to_fmpq(found) if isinstance(found, Fraction) else found
        return self._constants[key]

    def is_undefined(self, term: Term) -> bool:
        return is_undefined(term, {}, self.effort)
