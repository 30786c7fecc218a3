"""SymPy's guesses at indefinite sums and integrals. They are only hints, which the kernel checks."""

from collections.abc import Callable
from typing import Any, cast

import sympy
from sympy.concrete.gosper import gosper_term

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.terms import Term, variables
from symlearn.solvers.sympy_bridge import from_sympy, to_sympy


def _guess(term: Term, name: str, method: Callable[[Any, Any], Any]) -> Term | None:
    # Positive symbols spare us the degenerate cases, which a guess may ignore.
    symbols = {x: sympy.Symbol(x, positive=True) for x in variables(term) | {name}}
    try:
        found = method(to_sympy(term, symbols), symbols[name])
        return None if found is None else cast(Term, from_sympy(found))
    except (InputError, NotImplementedError, sympy.PolynomialError):
        return None


def antidifference(term: Term, name: str) -> Term | None:
    """A term F with F(k + 1) - F(k) equal to the given one, by Gosper's algorithm.

    >>> from symlearn.kernel.evaluation.evaluate import value
    >>> from symlearn.kernel.language.parser import parse_term
    >>> found = antidifference(parse_term("2*k + 1"), "k")
    >>> value(found, {"k": 5}) - value(found, {"k": 4})
    Fraction(9, 1)
    """
    return _guess(term, name, _gosper)


def _gosper(f: Any, k: Any) -> Any:
    # Gosper's algorithm needs exp(a*k) written as a power of a symbol.
    bases = {
        power: sympy.Dummy(positive=True) for power in f.atoms(sympy.exp) if not power.exp.diff(k).has(k)
    }
    ratio = gosper_term(f.xreplace({power: base**k for power, base in bases.items()}), k)
    values = {base: sympy.exp(power.exp.diff(k)) for power, base in bases.items()}
    return None if ratio is None else ratio.xreplace(values) * f


def antiderivative(term: Term, name: str) -> Term | None:
    """By the rules of a calculus course; the general algorithms can run for minutes.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> antiderivative(parse_term("1/k"), "k") == parse_term("ln(k)")
    True
    """
    return _guess(term, name, lambda f, k: sympy.integrate(f, k, manual=True, conds="none"))
