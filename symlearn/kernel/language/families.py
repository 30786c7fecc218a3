"""Concept classes given by a formula, and what the built-in names mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from dataclasses import field as derived
from functools import cached_property
from itertools import combinations_with_replacement, groupby
from math import comb

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, field, items
from symlearn.kernel.language.cases import polynomial_formula
from symlearn.kernel.language.expansion import degree
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import check_names
from symlearn.kernel.language.terms import (
    TRUE,
    And,
    Formula,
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

MAX_DEGREE = 64
MAX_PARAMETERS = 5000
MAX_COMPARISONS = 50_000
BUILT_IN = (
    "halfspaces",
    "polynomials",
    "balls",
    "boxes",
    "thresholds",
    "intervals",
    "stumps",
    "polygons",
    "trees",
)
_NEED_NUMBER = ("polynomials", "polygons", "trees")


@dataclass(frozen=True)
class Family:
    """One concept for each real value of the parameters that meets the condition.

    A concept holds the points at which the `written` formula is defined and true. `formula` and `where` say
    the same as `written` and `condition` in polynomials alone, and are what every engine and rule reads.
    """

    vars: tuple[str, ...]
    written: Formula
    condition: Formula = TRUE
    formula: Formula = derived(init=False, repr=False, compare=False)
    where: Formula = derived(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_names(self.vars)
        for name in sorted(variables(self.condition) & set(self.vars)):
            raise InputError(f"the condition on the parameters mentions the variable {name}")
        object.__setattr__(self, "where", polynomial_formula(self.condition))
        object.__setattr__(self, "formula", polynomial_formula(self.written, self.where))
        for part in comparisons(And((self.formula, self.where))):
            if max(degree(part.left), degree(part.right)) > MAX_DEGREE:
                raise InputError(f"the degree of a class is limited to {MAX_DEGREE}")

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """Every other name, in order of appearance."""
        names = (t.name for t in subterms(And((self.written, self.condition))) if isinstance(t, Var))
        return tuple(name for name in dict.fromkeys(names) if name not in self.vars)


def parse_family(formula: str, names: Sequence[str], where: str | None = None) -> Family:
    with located("where"):
        condition = parse_formula(where) if where else TRUE
    return Family(tuple(names), parse_formula(formula), condition)


def class_text(family: Family) -> str:
    """The whole class, for a statement. The brackets show where its condition ends.

    >>> class_text(parse_family("a*x >= 1", ["x"], "a > 0 or a < -1"))
    '{(x) : a*x >= 1} (where a > 0 or a < -1)'
    """
    where = "" if family.condition == TRUE else f" (where {text(family.condition)})"
    return f"{{({', '.join(family.vars)}) : {text(family.written)}}}{where}"


def family_json(family: Family) -> Json:
    where = {} if family.condition == TRUE else {"where": text(family.condition)}
    return {"vars": list(family.vars), "formula": text(family.written), **where}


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
    if colon and kind not in (*_NEED_NUMBER, "intervals"):
        raise InputError(f"{kind} takes no number")
    if (colon or kind in _NEED_NUMBER) and not (count.isascii() and count.isdigit() and len(count) < 5):
        raise InputError(f"write {kind}:K with a whole number K below 10,000, such as {kind}:2")
    if not names or (kind in ("thresholds", "intervals") and len(names) != 1):
        raise InputError(f"{kind} cannot be over {len(names)} variables")
    k, xs = int(count or 1), [Var(x) for x in names]

    def parameter(stem: str) -> Var:
        return Var(stem if stem not in names else fresh(stem + "_", names))

    def between(x: Var, i: int) -> Formula:
        return And((compare(parameter(f"a{i}"), "<=", x), compare(x, "<=", parameter(f"b{i}"))))

    def not_negative(stem: str, top: int) -> Formula:
        return compare(
            add(*(mul(parameter(f"{stem}{i}"), *m) for i, m in enumerate(_monomials(xs, top)))), ">=", 0
        )

    formula: Formula
    if kind == "thresholds":
        formula = compare(xs[0], ">=", parameter("t"))
    elif kind == "intervals":
        formula = disjunction(between(xs[0], i + 1) for i in range(k))
    elif kind == "boxes":
        formula = conjunction(between(x, i) for i, x in enumerate(xs, 1))
    elif kind == "stumps":
        j, t = parameter("j"), parameter("t")
        sides = (
            (sign * i, compare(x, op, t)) for i, x in enumerate(xs, 1) for sign, op in ((1, ">="), (-1, "<"))
        )
        formula = disjunction(And((compare(j, "==", code), side)) for code, side in sides)
    elif kind == "polygons":
        if k * (len(xs) + 1) > MAX_PARAMETERS:
            raise InputError(f"{k} sides in {len(xs)} variables need over {MAX_PARAMETERS:,} parameters")
        formula = conjunction(not_negative(f"w{side + 1}_", 1) for side in range(k))
    elif kind == "trees":
        if 2**k * len(xs) * 4 > MAX_COMPARISONS:
            raise InputError(f"depth {k} in {len(xs)} variables needs over {MAX_COMPARISONS:,} comparisons")
        formula = _tree(xs, parameter, 1, k)
    elif kind == "balls":
        squares = (app("^", sub(x, parameter(f"c{i}")), 2) for i, x in enumerate(xs, 1))
        formula = compare(add(*squares), "<=", app("^", parameter("r"), 2))
    else:
        formula = not_negative("w", k)
    return Family(tuple(names), formula)


def _tree(xs: Sequence[Var], parameter: Callable[[str], Var], node: int, depth: int) -> Formula:
    """Node n tests coordinate j_n against t_n, and has children 2n and 2n + 1. Leaf n has the label y_n."""
    if depth == 0:
        return compare(parameter(f"y{node}"), ">", 0)
    j, t = parameter(f"j{node}"), parameter(f"t{node}")

    def test(op: str) -> Formula:
        if len(xs) == 1:
            return compare(xs[0], op, t)
        return disjunction(And((compare(j, "==", i), compare(x, op, t))) for i, x in enumerate(xs, 1))

    branches = (("<", 2 * node), (">=", 2 * node + 1))
    return disjunction(And((test(op), _tree(xs, parameter, child, depth - 1))) for op, child in branches)


def _monomials(xs: Sequence[Var], top: int) -> list[list[Term]]:
    if comb(len(xs) + top, top) > MAX_PARAMETERS:
        raise InputError(f"degree {top} in {len(xs)} variables needs over {MAX_PARAMETERS:,} parameters")
    return [
        [x if (n := len(list(run))) == 1 else app("^", x, n) for x, run in groupby(factors)]
        for size in range(top + 1)
        for factors in combinations_with_replacement(xs, size)
    ]
