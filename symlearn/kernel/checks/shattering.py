"""Check that a class shatters some points, and that it shatters no larger set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpz_mat, nmod_mat

from symlearn.kernel.checks.finite_dimensions import check_finite_dimension, range_text
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.geometry.samples import point_text as point_text
from symlearn.kernel.checks.reals import read_real
from symlearn.kernel.checks.vc.parts import check_parts
from symlearn.kernel.checks.vc_bounds import RULES
from symlearn.kernel.errors import InputError, Rejected, excerpt
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.evidence import (
    Checker,
    Json,
    Verified,
    demand,
    field,
    items,
    rationals,
    typed,
)
from symlearn.kernel.language.families import Family, class_text, read_family
from symlearn.kernel.language.terms import TRUE, Formula
from symlearn.kernel.numbers.algebraic import Algebraic

PRIME = 2**61 - 1
Point = tuple[Fraction, ...]
Parameters = Mapping[str, Fraction | Algebraic]


@dataclass(frozen=True)
class Subject:
    """A class or its dual. A point of the dual is a choice of parameters, so it must meet `where`."""

    original: Family
    dual: bool = False

    @property
    def family(self) -> Family:
        if self.dual and not self.original.parameters:
            raise InputError("a class without parameters has no dual")
        return Family(self.original.parameters, self.original.written) if self.dual else self.original

    @property
    def domain(self) -> Formula:
        return self.original.where if self.dual else TRUE

    def admits(self, point: Point) -> bool:
        return not self.dual or holds(self.domain, dict(zip(self.family.vars, point, strict=True)))

    def __str__(self) -> str:
        shown = class_text(self.original)
        return f"the dual of {shown}" if self.dual else shown


def check_witnesses(family: Family, points: Sequence[Point], witnesses: Mapping[str, Parameters]) -> None:
    """Raise Rejected unless each labelling of the points has parameters that give it.

    >>> from symlearn.kernel.language.families import built_in
    >>> check_witnesses(built_in("thresholds", ["x"]), [(0,)], {"0": {"t": 1}, "1": {"t": 0}})
    """
    demand(len(witnesses) == 2 ** len(points), "a labelling has no witness")
    names, located = set(family.parameters), [dict(zip(family.vars, p, strict=True)) for p in points]
    for labels, values in witnesses.items():
        demand(values.keys() == names, f"the parameters for {excerpt(labels)} are not those of the class")
        demand(holds(family.where, values), f"the parameters for {excerpt(labels)} do not meet the condition")
        found = "".join("01"[holds(family.formula, {**values, **point})] for point in located)
        demand(found == labels, f"the witness for {excerpt(labels)} gives {found}")


def independent(family: Family, points: Sequence[Point]) -> bool:
    """If the lifted points and the conditions are linearly independent, the weights can give any signs.

    >>> from symlearn.kernel.language.families import built_in
    >>> independent(built_in("halfspaces", ["x"]), [(Fraction(0),), (Fraction(1),)])
    True
    """
    form = lifting(family)
    if form is None or not 0 < len(points) + len(form.conditions) <= len(form.features):
        return False
    rows = [*map(form.row, points), *(condition.row for condition in form.conditions)]
    # Full rank modulo a prime implies full rank, and is far quicker to see.
    return len(rows) == nmod_mat(fmpz_mat(rows), PRIME).rank() or len(rows) == fmpz_mat(rows).rank()


def _values(witness: object) -> Parameters:
    given = typed(witness, dict, "a witness")
    return {name: read_real(given, name) for name in given}


def _shattered(table: Json) -> tuple[Subject, list[Point]]:
    subject = Subject(read_family(field(table, "class", dict)), field(table, "dual", bool, False))
    family, points = subject.family, [rationals(point, "a point") for point in items(table, "points", list)]
    if any(len(point) != len(family.vars) for point in points):
        raise InputError("each point must have one coordinate for each variable")
    demand(all(map(subject.admits, points)), "a point of the dual does not meet the class's condition")
    if table.get("witnesses") == "independent":
        demand(independent(family, points), "the lifted points are not linearly independent")
    elif table.get("witnesses") == "parts":
        parts = [[_values(x) for x in own] for own in items(table, "parts", list)]
        check_parts(family, points, parts)
    else:
        listed = {k: _values(x) for k, x in field(table, "witnesses", dict).items()}
        check_witnesses(family, points, listed)
    return subject, points


def _check_shattered(table: Json) -> Verified:
    subject, points = _shattered(table)
    return Verified(f"{subject} shatters {{{', '.join(map(point_text, points))}}}")


def _check_vc_dimension(table: Json) -> Verified:
    (subject, points), upper, rule = _shattered(table), field(table, "upper", int), field(table, "rule", str)
    demand(len(points) <= upper, "the shattered set is larger than the upper bound")
    statement = f"the VC dimension of {subject} is {range_text(len(points), upper)}"
    if rule == "z3":
        return Verified(statement, unchecked=(f"Z3 found that no {upper + 1} points are shattered",))
    if rule not in RULES:
        raise InputError(f"{excerpt(rule)} is not a rule for upper bounds")
    bound = RULES[rule](subject.family)
    if bound is None or bound.value > upper:
        raise Rejected(f"the rule {rule} does not give the upper bound {upper}")
    return Verified(statement, bound.lemmas)


CHECKERS: dict[str, Checker] = {
    "shattered": _check_shattered,
    "vc-dimension": _check_vc_dimension,
    "finite-dimension": check_finite_dimension,
}
