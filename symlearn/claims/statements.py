"""Claims whose variables are not all declared, as on the command line or in Python."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from symlearn.kernel.errors import InputError, located
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import CLASS_PREFIX, ONE, And, App, Num, Var, subterms, variables


def checked_claim(table: Json) -> Claim:
    """The kernel's reading, with a class on a grid of the wrong dimension refused now and not in a search.

    >>> checked_claim({"show": "concepts(restrict(thresholds, grid(3, 2))) > 0"})
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: thresholds cannot be over 2 variables
    """
    claim = read_claim(table)
    for node in subterms(And((*claim.given, claim.show))):
        match node:
            case App("restrict", (App(name), App(_, (*_, Num(d))))) if d in range(1, 100):
                claim.family(name.removeprefix(CLASS_PREFIX), int(d))
    return claim


def open_claim(
    show: str,
    given: Sequence[str] = (),
    integers: Sequence[str] = (),
    classes: Sequence[str] = (),
    let: Mapping[str, str] | None = None,
    log_base: str | None = None,
) -> Claim:
    """A claim in which every undeclared name is a real variable.

    >>> open_claim("x^n >= 0", ["x > 0"], integers=["n"]).sentence()
    'for all integer n; real x with x > 0: x^n >= 0'
    """
    scope = Scope(None, frozenset(classes), let or {}, None if log_base is None else ONE)
    parts = []
    for place, source in (*((f"given {k}", g) for k, g in enumerate(given, 1)), ("show", show)):
        with located(place):
            parts.append(parse_formula(source, scope))
    whole = And(tuple(parts))
    free = variables(whole) - {*integers, *classes}
    reals = dict.fromkeys(t.name for t in subterms(whole) if isinstance(t, Var) and t.name in free)
    table = {"int": list(integers), "real": list(reals), "class": list(classes), "let": dict(let or {})}
    base = {} if log_base is None else {"log_base": log_base}
    return checked_claim({**table, **base, "given": list(given), "show": show})


def as_text(formula: Any, symbols: dict[str, Any]) -> str:
    """Text, a number or a SymPy expression, in the claim language. Its symbols are added to `symbols`.

    >>> as_text(Fraction(1, 3), {})
    '1/3'
    """
    if isinstance(formula, bool):
        raise InputError(
            "got a bool, not a formula: Python evaluated the comparison. Write sympy.Eq(a, b), or text"
        )
    if isinstance(formula, str | int | Fraction):
        return str(formula)
    from symlearn.solvers.sympy_bridge import from_sympy  # SymPy takes a second to load

    return text(from_sympy(formula, symbols))
