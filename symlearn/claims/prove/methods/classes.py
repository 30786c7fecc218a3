"""Turn a goal about classes into one about integers, by lemmas on their measures."""

from collections.abc import Iterator
from itertools import chain, combinations
from typing import NamedTuple

from symlearn.claims.prove.methods.plans import Plan, Proposal, new_name, promising, step, then
from symlearn.claims.prove.methods.tidying import atoms, equations, irrelevant
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import Atom, Expr, raised
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import leaves
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim

_SHORT_NAMES = {"concepts": "c", "points": "n", "vc": "d", "littlestone": "l"}
_SPECIAL = {"rademacher", "covering", "packing"}  # their lemmas are tried only on a goal that has them


class Instance(NamedTuple):
    lemma: str
    rows: Expr  # the class that it is applied to
    radius: Expr | None = None

    @property
    def values(self) -> dict[str, Expr]:
        return {"H": self.rows} if self.radius is None else {"H": self.rows, "x": self.radius}


def lemmas(goal: Goal) -> Iterator[Proposal]:
    if ours := [a for a in atoms(goal) if a.op in MEASURES]:
        for chosen in _choices(ours):
            found = promising(plan := _measured(goal, chosen))
            yield 0, plan if found else None
            if found:
                return


def _choices(ours: list[Atom]) -> Iterator[tuple[Instance, ...]]:
    """Up to three instances, those that say most about these measures first; and then all."""
    classes = dict.fromkeys(rows for a in ours for rows in _lineage(a.args[0]))
    duals = tuple(Instance("dual", rows.atoms[0].args[0]) for rows in classes if rows.atoms[0].args)
    names = [name for name in LEMMAS if lemma_claim(name).classes and name != "dual"]
    radii = list(dict.fromkeys(x for a in ours for radius in a.args[1:] for x in (radius, radius / 2)))
    every = (
        Instance(name, rows, radius)
        for name in names
        for rows in classes
        for radius in (radii if lemma_claim(name).reals else [None])
    )
    mentions = {}
    for instance in every:
        special = {a for a in _measures(instance) if a.op in _SPECIAL}
        if not special or special.intersection(ours):
            mentions[instance] = _measures(instance)
    defined = set[Atom]().union(*map(_measures, duals))
    needed, linked = set(ours) - defined, set(ours) | defined

    def relevance(chosen: tuple[Instance, ...]) -> tuple[bool, int, int]:
        named = set[Atom]().union(*(mentions[instance] for instance in chosen))
        return bool(chosen) and not needed <= named, len(chosen), len(named - linked)

    few = chain.from_iterable(combinations(mentions, size) for size in range(4))
    yield from ((*duals, *chosen) for chosen in (*sorted(few, key=relevance), mentions))


def _lineage(rows: Expr) -> list[Expr]:
    """The class, after those of which it is the dual."""
    return [*(_lineage(rows.atoms[0].args[0]) if rows.atoms[0].args else ()), rows]


def _measures(instance: Instance) -> set[Atom]:
    stated = leaves(PLAIN.condition(lemma_claim(instance.lemma).show, True, instance.values))
    return {a for leaf in stated for a in leaf.expr.inside if a.op in MEASURES}


def _measured(goal: Goal, instances: tuple[Instance, ...]) -> Plan | None:
    if instances:
        plan = step(goal, logic.lemma, claim=lemma_claim(instances[0].lemma), values=instances[0].values)
    elif a := next((a for a in atoms(goal) if a.op in MEASURES), None):
        plan = step(
            goal, logic.generalise, target=raised(a), name=new_name(goal, _SHORT_NAMES.get(a.op, "m"))
        )
    else:
        return _tidied(goal)
    return then(plan, lambda rest: _measured(rest, instances[1:])) or plan


def _tidied(goal: Goal) -> Plan | None:
    """Done at once, so that the search does not start over on each of the goals between."""
    _, plan = next(equations(goal), (0, None))
    return (then(plan, _tidied) or plan) if plan else next(irrelevant(goal), (0, None))[1]
