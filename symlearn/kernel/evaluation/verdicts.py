"""Undefined is raised only when arguments of a term that is being evaluated are shown out of range.

A computation that fails merely prompts that test. If the test does not confirm it, nothing is decided.
"""

from collections.abc import Mapping, Sequence

from symlearn.kernel.errors import NoValue, Undefined
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.record import Function
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import SIGNS, Cmp, Num, Term, Var
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.rationals import to_fmpq


def applied(function: Function, args: Sequence[Value]) -> Value:
    """The function's value at the working precision. Raise Undefined if the arguments lie in a gap.

    >>> applied(REGISTRY["ln"], [real.ZERO])
    Traceback (most recent call last):
    symlearn.kernel.errors.Undefined: the logarithm of a number that is not positive
    """
    try:
        return real.settled(function.value(*args))
    except NoValue as failure:
        scope = dict(zip(function.parameters, args, strict=False))
        for gap in formulas.gaps(function.name):
            if all(_is_certain(part, scope) for part in gap.comparisons):
                raise Undefined(gap.problem) from None
        raise Imprecise(str(failure)) from None


def whole(x: Value, role: str, least: int | None = None) -> int:
    """A value that must be an integer. Raise Undefined if it is certainly not, or is too small."""
    below = real.floor(x)
    if real.sign(x - below) != 0:
        raise Undefined(f"{role} is not an integer")
    if least is not None and below < least:
        raise Undefined(f"{role} is below {least}")
    return int(below.p)


def _is_certain(comparison: Cmp, scope: Mapping[str, Value]) -> bool:
    def value(term: Term) -> Value:
        if isinstance(term, Num | Var):
            return to_fmpq(term.value) if isinstance(term, Num) else scope[term.name]
        return real.settled(REGISTRY[term.op].value(*map(value, term.args)))

    try:
        return real.sign(value(comparison.left) - value(comparison.right)) in SIGNS[comparison.op]
    except Imprecise:
        return False
