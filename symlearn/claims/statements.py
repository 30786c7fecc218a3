"""Claims as users write them: in any usual spelling, and perhaps with variables left undeclared."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Rational
from typing import Any

from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.evidence import Json, field, items, typed
from symlearn.kernel.language.claims import Claim, read_claim, undeclared
from symlearn.kernel.language.declarations import read_heads, split_commas
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import split_head
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import CLASS_PREFIX, And, App, Num, subterms
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.spelling import Speller, standard_name

DECLARING = (*(sort.value for sort in Sort), "independent")  # the keys that list names
_MARKS = {"function": ":", "random": "~"}  # before a function's properties, and before a law
_SUBSCRIPTED = re.compile(r"\b\w+_[0-9]+\b")


def declarations(key: str, lines: Iterable[str]) -> list[str]:
    """One declaration for each name, from lines that may list several.

    >>> declarations("int", ["n d", "k[i, j], m"]), declarations("function", ["f: convex, smooth(b)"])
    (['n', 'd', 'k[i, j]', 'm'], ['f: convex, smooth(b)'])
    """
    mark, found = _MARKS.get(key), list[str]()
    for line in lines:
        parts = [part for part in split_commas(line) if part]
        if not mark or mark not in line:
            found += [name for part in parts for name in ([part] if "[" in part else part.split())]
        elif mark not in parts[0]:  # X, Y ~ normal(0, 1) may give the law to both, or to Y
            raise InputError(f"{key}: {excerpt(line)}: give each name a declaration of its own")
        else:
            for part in parts:
                found.append(part if mark in part or key == "random" else f"{found.pop()}, {part}")
    return found


def checked_claim(table: Json, declare: bool = False) -> Claim:
    """The kernel's reading of a claim in any usual spelling. With `declare`, an undeclared name is real.

    >>> checked_claim({"given": ["a ≥ 0, b ≥ 0"], "show": "√(a·b) ≤ ½(a + b)"}, declare=True).sentence()
    'for all real a, b with a >= 0 and b >= 0: sqrt(a*b) <= 1/2*(a + b)'
    """
    lines = {key: items(table, key, str, required=False) for key in DECLARING}
    standard: Json = {key: declarations(key, map(standard_name, own)) for key, own in lines.items()}
    lets = {
        standard_name(x): typed(body, str, f"let {x}") for x, body in field(table, "let", dict, {}).items()
    }
    given, show = items(table, "given", str, required=False), field(table, "show", str)
    if any("$" in source for source in (show, *given, *lets.values())):
        from symlearn.notation.tex.dollars import without_latex  # few claims need it

        return checked_claim(without_latex({**table, **standard, "let": lets, "given": given}), declare)
    # x₁ is x_1 in a claim that has that name, and otherwise x1.
    known = [(name, ()) for name in _SUBSCRIPTED.findall(" ".join([show, *given, *lets.values()]))]
    names = {name: Declared(Sort.REAL, indices) for name, indices in (*known, *map(split_head, lets))}
    speller = Speller(names | read_heads(standard))

    def spelt(place: str, source: str) -> str:
        with located(place):
            return speller.spelt(source).text

    for key, mark in _MARKS.items():
        parts = [line.partition(mark) for line in standard[key]]
        standard[key] = [head + found + spelt(f"{key} {head}", rest) for head, found, rest in parts]
    hypotheses = []
    for number, source in enumerate(given, 1):
        with located(f"given {number}"):
            hypotheses.append(speller.spelt(source, commas=True))
    standard["let"] = {name: spelt(f"let {name}", body) for name, body in lets.items()}
    standard = {**table, **standard, "given": [x.text for x in hypotheses], "show": spelt("show", show)}
    with speller.pointing_back():
        if declare:
            standard["real"] += undeclared(standard)
        claim = read_claim(standard)
    # They are split only now, so that an error numbers them as the user did.
    if len(apart := [part for x in hypotheses for part in x.hypotheses()]) > len(given):
        claim = read_claim({**standard, "given": apart})
    _check_grids(claim)
    return claim


def _check_grids(claim: Claim) -> None:
    """Refuse a class on a grid of the wrong dimension now, and not in a search."""
    for node in subterms(And((*claim.given, claim.show))):
        match node:
            case App("restrict", (App(name), App(_, (*_, Num(d))))) if d in range(1, 100):
                claim.family(name.removeprefix(CLASS_PREFIX), int(d))


def open_claim(
    show: str,
    given: Sequence[str] = (),
    integers: Sequence[str] = (),
    classes: Sequence[str] = (),
    let: Mapping[str, str] | None = None,
    log_base: str | None = None,
    **declared: Sequence[str] | None,
) -> Claim:
    """A claim in which every undeclared name is real. `declared` has further keys, such as `vector`.

    >>> open_claim("x^n >= 0", ["x > 0"], integers=["n"]).sentence()
    'for all integer n; real x with x > 0: x^n >= 0'
    """
    lists = {"int": integers, "class": classes, "given": given, **declared}
    table: Json = {key: list(own or ()) for key, own in lists.items()}
    table |= {"let": dict(let or {}), "show": show} | ({} if log_base is None else {"log_base": log_base})
    return checked_claim(table, declare=True)


def with_constants(claim: Claim, values: Mapping[str, str]) -> Claim:
    """The claim at these values of all its constants, if it has any."""
    if not values:
        return claim
    return read_claim({**claim.table, "exists": [], "let": {**values, **claim.table.get("let", {})}})


def checked_invariants(claim: Claim, invariants: Iterable[str]) -> tuple[str, ...]:
    """Hints for an induction, in the standard spelling. Each is a condition on the claim's variables."""
    speller, found = Speller(claim.sorts), []
    for number, source in enumerate(invariants, 1):
        with located(f"invariant {number}"):
            found.append(speller.spelt(source).text)
            with speller.pointing_back():
                parse_formula(found[-1], claim.scope)
    return tuple(found)


def is_plain(value: object) -> bool:
    """Whether it can be read without SymPy, which takes a second to load."""
    return isinstance(value, str | Rational | Decimal | float) and not hasattr(value, "free_symbols")


def as_text(formula: object, symbols: dict[str, Any]) -> str:
    """Text, a number or a SymPy expression, in the claim language. Its symbols are added to `symbols`.

    >>> from fractions import Fraction
    >>> as_text(Fraction(1, 3), {})
    '1/3'
    """
    if isinstance(formula, bool):
        raise InputError(
            "got a bool, not a formula: Python evaluated the comparison. Write sympy.Eq(a, b), or text"
        )
    if isinstance(formula, float):
        raise InputError(f"the float {formula} is not exact; give it as text, '{formula}', or as a Fraction")
    if isinstance(formula, Rational):
        return "/".join(rational_text(int(x)) for x in (formula.numerator, formula.denominator)).removesuffix(
            "/1"
        )
    if is_plain(formula):
        return str(formula)
    from symlearn.solvers.sympy_bridge import from_sympy

    return text(from_sympy(formula, symbols))
