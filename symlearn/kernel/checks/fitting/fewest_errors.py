"""Check bounds on the fewest errors that a concept of a class makes on labelled points.

A conflict is a labelling of a few points that no concept gives. The lower bound branches on whether a point
gets its label. In each branch, conflicts that share no open point each cost an error of their own.
A class whose concepts each look along one line may be swept instead.
"""

from collections.abc import Mapping
from functools import cache

from symlearn.kernel.checks.finite_dimensions import range_text
from symlearn.kernel.checks.fitting.sweep import lines_of, sweeps
from symlearn.kernel.checks.geometry.facts import facts_of
from symlearn.kernel.checks.geometry.refutations import refute
from symlearn.kernel.checks.geometry.samples import Examples, mislabelled, read_examples, read_parameters
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, typed
from symlearn.kernel.language.families import Family, class_text, read_family

Labelling = Mapping[int, bool]


def _conflicts(listed: list[Json], family: Family, examples: Examples) -> list[Labelling]:
    found, facts, point = list[Labelling](), facts_of(family), cache(examples.point)
    for conflict in listed:
        labelled = [
            (i, side == "positive") for side in ("positive", "negative") for i in items(conflict, side, int)
        ]
        demand(
            all(0 <= i < len(examples) for i, _ in labelled), "a conflict names a point that does not exist"
        )
        demand(len(dict(labelled)) == len(labelled), "a conflict names a point twice")
        if conflict.get("refutation") != "z3":
            refute(facts([(point(i), label) for i, label in labelled]), field(conflict, "refutation", dict))
        found.append(dict(labelled))
    return found


def _walk(tree: list[object], conflicts: list[Labelling], labels: list[bool], lower: int) -> None:
    """The tree is in preorder. A number is a point: first comes the branch in which it has its label."""
    waiting: list[Labelling] = [{}]
    for node in tree:
        demand(bool(waiting), "the tree goes on past its last branch")
        given = waiting.pop()
        if type(node) is int:
            demand(0 <= node < len(labels) and node not in given, "a branch needs a point that is still open")
            waiting += [{**given, node: not labels[node]}, {**given, node: labels[node]}]
        else:
            chosen = [typed(k, int, "the number of a conflict") for k in typed(node, list, "a leaf")]
            demand(
                all(0 <= k < len(conflicts) for k in chosen), "a leaf names a conflict that does not exist"
            )
            _leaf(given, [conflicts[k] for k in chosen], labels, lower)
    demand(not waiting, "the tree lacks a branch")


def _leaf(given: Labelling, conflicts: list[Labelling], labels: list[bool], lower: int) -> None:
    errors, taken = sum(label != labels[i] for i, label in given.items()), set[int]()
    for conflict in conflicts:
        demand(
            all(label == given.get(i, labels[i]) for i, label in conflict.items()),
            "a conflict has a label that is neither its branch's nor the sample's",
        )
        still_open = conflict.keys() - given.keys()
        if not still_open:
            return  # no concept is in this branch
        demand(taken.isdisjoint(still_open), "two conflicts of a leaf share an open point")
        taken |= still_open
    demand(errors + len(conflicts) >= lower, f"a leaf shows only {errors + len(conflicts)} errors")


def _swept(family: Family, examples: Examples, lower: int) -> None:
    if (lines := lines_of(family)) is None:
        raise Rejected("a sweep needs a class whose concepts each look along one line")
    for found in (found for line in lines for found in sweeps(family, line, examples)):
        demand(found.errors >= lower, f"the sweep shows only {found.errors:,} errors")


def _check(table: Json) -> Verified:
    family = read_family(field(table, "class", dict))
    examples, lower, upper = (
        read_examples(table, family),
        field(table, "lower", int),
        field(table, "upper", int),
    )
    errors = len(mislabelled(family, read_parameters(table, family), examples))
    demand(errors == upper, f"the concept makes {errors:,} errors, not {upper:,}")
    demand(0 <= lower <= upper, "the bounds are not in order")
    listed = items(table, "conflicts", dict)
    if table.get("tree") == "sweep":
        _swept(family, examples, lower)
    else:
        _walk(field(table, "tree", list), _conflicts(listed, family, examples), examples.labels, lower)
    statement = (
        f"the least number of errors of a concept {class_text(family)}, if it should contain "
        f"{examples.side_text(True)} and exclude {examples.side_text(False)}, is {range_text(lower, upper)}"
    )
    trusted = sum(conflict.get("refutation") == "z3" for conflict in listed)
    hole = f"Z3 found that no parameters fit {trusted:,} small sets of labelled points"
    return Verified(statement, unchecked=(hole,) if trusted else ())


CHECKERS: dict[str, Checker] = {"fewest-errors": _check}
