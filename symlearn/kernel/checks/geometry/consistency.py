"""Check that a class does, or does not, have a concept that fits labelled points."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from symlearn.kernel.checks.geometry.facts import Choice, Example, Fact, Inequality, facts
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import (
    FORMAT,
    Checker,
    Json,
    Verified,
    demand,
    field,
    items,
    rationals,
    typed,
)
from symlearn.kernel.language.families import Family, built_in, class_text, read_family
from symlearn.kernel.language.terms import Num, substitute
from symlearn.kernel.numbers.polynomials import Polynomial, combine, plainly_nonnegative, times
from symlearn.kernel.numbers.rationals import rational_text

MAX_FACTORS = 4


def _examples(table: Json, family: Family) -> list[Example]:
    found = [
        (rationals(point, "a point"), side == "positive")
        for side in ("positive", "negative")
        for point in items(table, side, list)
    ]
    if any(len(point) != len(family.vars) for point, _ in found):
        raise InputError("each point must have one coordinate for each variable")
    return found


def _sample_text(examples: Sequence[Example]) -> str:
    sides = []
    for label in (True, False):
        points = [point for point, side in examples if side == label]
        listed = ", ".join(f"({', '.join(map(rational_text, point))})" for point in points[:8])
        sides.append(
            f"the {len(points):,} points in the certificate" if len(points) > 8 else listed or "none"
        )
    return f"contains {sides[0]} and excludes {sides[1]}"


def _check_consistent(table: Json) -> Verified:
    family, given = read_family(field(table, "class", dict)), field(table, "parameters", dict)
    examples = _examples(table, family)
    demand(given.keys() == set(family.parameters), "the parameters are not those of the class")
    values = {name: read_real(given, name) for name in given}
    demand(holds(family.where, values), "the parameters do not meet the class's condition")
    rational = {name: Num(x) for name, x in values.items() if isinstance(x, Fraction)}
    formula, rest = (
        substitute(family.formula, rational),
        {x: values[x] for x in values.keys() - rational.keys()},
    )
    for point, label in examples:
        if holds(formula, rest | dict(zip(family.vars, point, strict=True))) != label:
            raise Rejected(f"the concept mislabels ({', '.join(map(rational_text, point))})")
    return Verified(f"some concept {class_text(family)} {_sample_text(examples)}")


def _check_inconsistent(table: Json) -> Verified:
    family = read_family(field(table, "class", dict))
    examples = _examples(table, family)
    statement = f"no concept {class_text(family)} {_sample_text(examples)}"
    if table.get("refutation") == "z3":
        return Verified(statement, unchecked=("Z3 found that no parameters fit these points",))
    _refute(facts(family, examples), field(table, "refutation", dict))
    return Verified(statement)


def _fact(known: list[Fact], index: object) -> Fact:
    position = typed(index, int, "the number of a fact")
    demand(0 <= position < len(known), f"there is no fact {position}")
    return known[position]


def _refute(known: list[Fact], step: Json) -> None:
    if "split" not in step:
        _contradiction(known, items(step, "sum", list))
        return
    choice, cases = _fact(known, step["split"]), items(step, "cases", dict)
    if not isinstance(choice, Choice) or len(cases) != len(choice.parts):
        raise Rejected("a split needs a disjunction, and one case for each of its parts")
    for part, case in zip(choice.parts, cases, strict=True):
        _refute(known + part, case)


def _contradiction(known: list[Fact], summands: list[list[object]]) -> None:
    """A positive combination of products of facts is not negative, so it cannot be minus a sum of squares."""
    parts: list[tuple[Fraction, Polynomial]] = []
    strict = False
    for summand in summands:
        demand(2 <= len(summand) <= 1 + MAX_FACTORS, f"a summand is a weight and 1 to {MAX_FACTORS} facts")
        (weight,) = rationals(summand[:1], "a sum")
        factors = [fact for index in summand[1:] if isinstance(fact := _fact(known, index), Inequality)]
        demand(len(factors) == len(summand) - 1, "only comparisons can be summed")
        demand(weight > 0, f"the weight {rational_text(weight)} is not positive")
        parts.append((-weight, reduce(times, (fact.side for fact in factors))))
        strict |= all(fact.strict for fact in factors)
    negated = combine(parts)
    demand(plainly_nonnegative(negated), "the weighted inequalities do not cancel")
    demand(strict or () in negated, "the weighted inequalities only add up to 0 >= 0")


def _inner(table: Json, kind: str) -> Json:
    found = field(table, kind, dict)
    demand((field(found, "format", int), found.get("kind")) == (FORMAT, kind), f"{kind!r} is of another kind")
    return found


def _check_least_degree(table: Json) -> Verified:
    degree, above = field(table, "degree", int), _inner(table, "consistent")
    family = read_family(field(above, "class", dict))
    examples, unchecked = _examples(above, family), tuple[str, ...]()
    demand(family == built_in(f"polynomials:{degree}", family.vars), f"the class is not polynomials:{degree}")
    _check_consistent(above)
    if degree:
        below, lower = _inner(table, "inconsistent"), built_in(f"polynomials:{degree - 1}", family.vars)
        demand(read_family(field(below, "class", dict)) == lower, "the conflict is not for the degree below")
        demand(
            set(_examples(below, lower)) <= set(examples), "the conflict has a point that the sample lacks"
        )
        unchecked = _check_inconsistent(below).unchecked
    statement = f"{degree} is the least degree of a polynomial p for which p >= 0 {_sample_text(examples)}"
    return Verified(statement, unchecked=unchecked)


CHECKERS: dict[str, Checker] = {
    "consistent": _check_consistent,
    "inconsistent": _check_inconsistent,
    "least-degree": _check_least_degree,
}
