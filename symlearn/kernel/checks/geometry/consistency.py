"""Check that a class does, or does not, have a concept that fits labelled points."""

from symlearn.kernel.checks.geometry.facts import facts
from symlearn.kernel.checks.geometry.refutations import refute
from symlearn.kernel.checks.geometry.samples import (
    Examples,
    mislabelled,
    point_text,
    read_examples,
    read_parameters,
)
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import FORMAT, Checker, Json, Verified, demand, field
from symlearn.kernel.language.families import Family, built_in, class_text, read_family


def _fitted(table: Json) -> tuple[Family, Examples]:
    family = read_family(field(table, "class", dict))
    examples = read_examples(table, family)
    if wrong := mislabelled(family, read_parameters(table, family), examples):
        raise Rejected(f"the concept mislabels {point_text(examples.point(wrong[0]))}")
    return family, examples


def _check_consistent(table: Json) -> Verified:
    family, examples = _fitted(table)
    return Verified(f"some concept {class_text(family)} {examples}")


def _check_inconsistent(table: Json) -> Verified:
    family = read_family(field(table, "class", dict))
    examples = read_examples(table, family)
    statement = f"no concept {class_text(family)} {examples}"
    if table.get("refutation") == "z3":
        return Verified(statement, unchecked=("Z3 found that no parameters fit these points",))
    refute(facts(family, examples.listed()), field(table, "refutation", dict))
    return Verified(statement)


def _inner(table: Json, kind: str) -> Json:
    found = field(table, kind, dict)
    demand((field(found, "format", int), found.get("kind")) == (FORMAT, kind), f"{kind!r} is of another kind")
    return found


def _check_least_degree(table: Json) -> Verified:
    degree, unchecked = field(table, "degree", int), tuple[str, ...]()
    family, examples = _fitted(_inner(table, "consistent"))
    demand(family == built_in(f"polynomials:{degree}", family.vars), f"the class is not polynomials:{degree}")
    if degree:
        below, lower = _inner(table, "inconsistent"), built_in(f"polynomials:{degree - 1}", family.vars)
        demand(read_family(field(below, "class", dict)) == lower, "the conflict is not for the degree below")
        conflict = set(read_examples(below, lower).listed())
        demand(conflict <= set(examples.listed()), "the conflict has a point that the sample lacks")
        unchecked = _check_inconsistent(below).unchecked
    names = ", ".join(family.vars)
    statement = f"{degree} is the least degree of a polynomial p({names}) for which p >= 0 {examples}"
    return Verified(statement, unchecked=unchecked)


CHECKERS: dict[str, Checker] = {
    "consistent": _check_consistent,
    "inconsistent": _check_inconsistent,
    "least-degree": _check_least_degree,
}
