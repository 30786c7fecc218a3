"""Concept classes given by a polynomial formula, and what the built-in names mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, groupby
from math import comb

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, field, items
from symlearn.kernel.language.parser import CONSTANTS, parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    TRUE,
    And,
    App,
    Formula,
    Num,
    Term,
    Var,
    add,
    app,
    compare,
    comparisons,
    conjunction,
    disjunction,
    fresh,
    mul,
    sub,
    subterms,
    variables,
)
from symlearn.kernel.language.tokens import KEYWORDS

MAX_DEGREE = 64
MAX_PARAMETERS = 5000
BUILT_IN = ("halfspaces", "polynomials", "balls", "boxes", "thresholds", "intervals")


@dataclass(frozen=True)
class Family:
    """One concept for each real value of the parameters that meets `where`."""

    vars: tuple[str, ...]
    formula: Formula
    where: Formula = TRUE

    def __post_init__(self) -> None:
        check_names(self.vars)
        for name in sorted(variables(self.where) & set(self.vars)):
            raise InputError(f"the condition on the parameters mentions the variable {name}")
        for part in comparisons(And((self.formula, self.where))):
            if max(degree(part.left), degree(part.right)) > MAX_DEGREE:
                raise InputError(f"the degree of a class is limited to {MAX_DEGREE}")

    @property
    def parameters(self) -> tuple[str, ...]:
        """Every other name, in order of appearance."""
        names = (t.name for t in subterms(And((self.formula, self.where))) if isinstance(t, Var))
        return tuple(name for name in dict.fromkeys(names) if name not in self.vars)


def check_names(names: Sequence[str]) -> None:
    seen = set()
    for name in names:
        if not name.isidentifier() or name in (*CONSTANTS, *KEYWORDS):
            raise InputError(f"{excerpt(name)} cannot be a name: use an identifier other than e and pi")
        if name in seen:
            raise InputError(f"the name {excerpt(name)} is declared twice")
        seen.add(name)


def degree(term: Term) -> int:
    """A bound on the total degree; a term that is no polynomial is refused."""
    match term:
        case Num():
            return 0
        case Var():
            return 1
        case App("+" | "neg", args):
            return max(map(degree, args))
        case App("*", args):
            return sum(map(degree, args))
        case App("/", (top, Num(bottom))) if bottom:
            return degree(top)
        case App("^", (Num() as small, Num(n))) if n in range(1001) and len(text(small)) < 30:
            return 0
        case App("^", (base, Num(n))) if n.denominator == 1 and n >= 0:
            return max(1, degree(base)) * int(n)
    hint = " (e and pi are constants, so name parameters otherwise)" if term.op in CONSTANTS else ""
    raise InputError(f"a class must be polynomial, and {excerpt(text(term))} is not{hint}")


def parse_family(formula: str, names: Sequence[str], where: str | None = None) -> Family:
    with located("where"):
        condition = parse_formula(where) if where else TRUE
    return Family(tuple(names), parse_formula(formula), condition)


def class_text(family: Family) -> str:
    """The whole class, for a statement. The brackets show where its condition ends.

    >>> class_text(parse_family("a*x >= 1", ["x"], "a > 0 or a < -1"))
    '{(x) : a*x >= 1} (where a > 0 or a < -1)'
    """
    where = "" if family.where == TRUE else f" (where {text(family.where)})"
    return f"{{({', '.join(family.vars)}) : {text(family.formula)}}}{where}"


def family_json(family: Family) -> Json:
    where = {} if family.where == TRUE else {"where": text(family.where)}
    return {"vars": list(family.vars), "formula": text(family.formula), **where}


def read_family(table: Json) -> Family:
    where = field(table, "where", str, "")
    return parse_family(field(table, "formula", str), items(table, "vars", str), where)


def built_in(name: str, names: Sequence[str]) -> Family:
    """A class such as `polynomials:2` over the given variables.

    >>> text(built_in("balls", ["x", "y"]).formula)
    '(x - c1)^2 + (y - c2)^2 <= r^2'
    """
    kind, colon, count = name.partition(":")
    if kind not in BUILT_IN:
        hint = suggestion(kind, BUILT_IN) or f"; the built-in ones are {', '.join(BUILT_IN)}"
        raise InputError(f"{excerpt(name)} is not a class{hint}")
    if colon and kind not in ("polynomials", "intervals"):
        raise InputError(f"{kind} takes no number")
    if (colon or kind == "polynomials") and not (count.isascii() and count.isdigit() and len(count) < 5):
        raise InputError(f"write {kind}:K with a whole number K below 10,000, such as {kind}:2")
    if not names or (kind in ("thresholds", "intervals") and len(names) != 1):
        raise InputError(f"{kind} cannot be over {len(names)} variables")
    k, xs = int(count or 1), [Var(x) for x in names]

    def parameter(stem: str) -> Var:
        return Var(stem if stem not in names else fresh(stem + "_", names))

    def between(x: Var, i: int) -> Formula:
        return And((compare(parameter(f"a{i}"), "<=", x), compare(x, "<=", parameter(f"b{i}"))))

    formula: Formula
    if kind == "thresholds":
        formula = compare(xs[0], ">=", parameter("t"))
    elif kind == "intervals":
        formula = disjunction(between(xs[0], i + 1) for i in range(k))
    elif kind == "boxes":
        formula = conjunction(between(x, i) for i, x in enumerate(xs, 1))
    elif kind == "balls":
        squares = (app("^", sub(x, parameter(f"c{i}")), 2) for i, x in enumerate(xs, 1))
        formula = compare(add(*squares), "<=", app("^", parameter("r"), 2))
    else:
        parts = (mul(parameter(f"w{i}"), *m) for i, m in enumerate(_monomials(xs, k)))
        formula = compare(add(*parts), ">=", 0)
    return Family(tuple(names), formula)


def _monomials(xs: Sequence[Var], top: int) -> list[list[Term]]:
    if comb(len(xs) + top, top) > MAX_PARAMETERS:
        raise InputError(f"degree {top} in {len(xs)} variables needs over {MAX_PARAMETERS:,} parameters")
    return [
        [x if (n := len(list(run))) == 1 else app("^", x, n) for x, run in groupby(factors)]
        for size in range(top + 1)
        for factors in combinations_with_replacement(xs, size)
    ]
