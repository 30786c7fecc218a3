"""Prove a goal without quantifiers from instances of what is known."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from symlearn.claims.derive import vectors
from symlearn.claims.derive.combination import Cone, split
from symlearn.claims.derive.context import GLANCE_WORK, SIDE_WORK, Context, Effort
from symlearn.claims.derive.equations import Reduced, defines_a_vector, without_equations
from symlearn.claims.derive.facts import Fact, Lead, lead
from symlearn.claims.derive.gathering import Reach, gather, relevant, with_values
from symlearn.claims.derive.linear import by_a_chain, is_about_indices
from symlearn.claims.derive.shapes import (
    all_unknowns,
    degree_of_power_sum,
    folds,
    is_cumulative,
    is_ground,
    is_plain,
    is_unknown,
    margin,
    mentions,
    skeleton,
    unknowns,
)
from symlearn.claims.derive.triangles import triangles
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import ZERO, App, Cmp, Formula, app, substitute, variables
from symlearn.kernel.logic.normal import as_term, expand, normal, term_of
from symlearn.kernel.scalar.algebra import Expr, Monomial, coefficients

_REACHES = {
    Effort.SIDE: (Reach(1, brief=True), Reach(2, brief=True)),
    Effort.DIRECT: (
        *(Reach(rounds, focused=True) for rounds in (1, 2, 3)),
        *(Reach(rounds, focused=True, wide=True) for rounds in (1, 2)),
    ),
}
_PIECES = {
    "abs": ("abs(x) >= x", "abs(x) >= -x"),
    "max": ("max(x, y) >= x", "max(x, y) >= y"),
    "min": ("min(x, y) <= x", "min(x, y) <= y"),
}
_MOST_FOR_A_SIDE_GOAL, _MOST_VECTORS = 24, 4
_FEW_UNKNOWNS, _MOST_UNKNOWNS = 6, 9  # in a leaf


def glance(context: Context, goal: Formula, work: int = GLANCE_WORK) -> Fact | None:
    if is_about_indices(context, goal):
        found = by_a_chain(context, goal)
        others = (f for f in context.plain_facts(variables(goal)) if not is_about_indices(context, f.formula))
        if found or (work <= GLANCE_WORK and not any(others)):
            return found
    wanted = set(unknowns(goal))
    ground = (fact for fact in context.facts() if wanted and is_ground(fact.formula))
    near = [fact for fact in ground if unknowns(fact.formula) and set(unknowns(fact.formula)) <= wanted]
    facts = with_values(context, goal, near) if near else context.plain_facts(variables(goal))
    return context.leaf(facts, goal, work)


def direct(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    work = SIDE_WORK if effort == Effort.SIDE else context.session.leaf_work
    if is_plain(normal(goal)) and (found := glance(context, goal, work)):
        return found
    tried: list[set[Formula]] = []
    # A sum over running totals needs an induction, in which the goal gets a role.
    unlikely = not (context.role or context.focus) and any(map(is_cumulative, folds(normal(goal))))
    for reach in _REACHES[min(effort, Effort.DIRECT)][: 2 if unlikely else None]:
        facts = gather(context, goal, reach)
        if (formulas := {fact.formula for fact in facts}) in tried:
            continue
        tried.append(formulas)
        context.session.leaves.last_was_cut_short = False
        if found := conclude(context, goal, facts, effort, work):
            return found
        if context.session.leaves.last_was_cut_short:  # more facts would only make that leaf slower
            work = min(work, max(SIDE_WORK // 2, work // 8))
    return None


def conclude(
    context: Context, goal: Formula, facts: Sequence[Fact], effort: Effort, work: int | None = None
) -> Fact | None:
    """From just these facts: by a linear combination if that will do, and else by a scalar proof."""
    main = effort > Effort.SIDE
    if _scales_by_a_count(goal):
        reduced = without_equations(context, goal, facts, lambda x: degree_of_power_sum(x) is not None)
        if not _scales_by_a_count(reduced.goal):
            return reduced.restore(conclude(context, reduced.goal, reduced.facts, effort, work))
    if (main or len(facts) <= _MOST_FOR_A_SIDE_GOAL) and (
        found := combined(context, goal, list(map(lead, facts)))
    ):
        return found
    if main and mentions(normal(goal), "norm") and any(defines_a_vector(fact.formula) for fact in facts):
        reduced = without_equations(context, goal, facts, is_vector)
        if reduced.goal != goal:  # the laws of norms see only what is written
            kept = relevant(reduced.goal, [f for f in reduced.facts if not defines_a_vector(f.formula)])
            return reduced.restore(conclude(context, reduced.goal, kept, effort, work))
    if main and (more := list(triangles(context, [goal, *(fact.formula for fact in facts)]))):
        linear = [fact for fact in (*facts, *more) if not mentions(normal(fact.formula), "dot")]
        if not mentions(normal(goal), "dot") and (found := combined(context, goal, list(map(lead, linear)))):
            return found
        facts = [*facts, *more]
    few = main and len(vectors.directions([goal, *(fact.formula for fact in facts)])) <= _MOST_VECTORS
    if few and (more := list(vectors.cauchy_schwarz(context, [goal, *(f.formula for f in facts)]))):
        facts = [*facts, *(part for fact in more for part in fact.parts())]
        if found := combined(context, goal, list(map(lead, facts))):
            return found
    leaf = as_leaf(context, goal, facts)
    changed = few and mentions(normal(leaf.goal), "dot") and normal(leaf.goal) != normal(goal)
    if changed and (found := combined(context, leaf.goal, list(map(lead, leaf.facts)))):
        return leaf.restore(found)
    left = all_unknowns(fact.formula for fact in leaf.facts)
    # A leaf knows nothing of inner products that a combination with squares does not.
    if len(left) > (_MOST_UNKNOWNS if main and not any(x.op == "dot" for x in left) else _FEW_UNKNOWNS):
        return None
    return leaf.restore(_partly_linear(context, leaf) or context.leaf(leaf.facts, leaf.goal, work))


def _scales_by_a_count(goal: Formula) -> bool:
    """Whether a sum with a closed form multiplies another unknown term, which no combination can undo."""
    return any(degree_of_power_sum(x) is not None for own in _products(goal) for x in own)


def _products(formula: Formula) -> Iterator[list[App]]:
    """The unknown terms of each monomial that has several."""
    compared = margin(formula)
    for m in compared[0].terms if compared else ():
        if len(own := [x for a, _ in m for x in unknowns(term_of(a))]) > 1:
            yield own


def _partly_linear(context: Context, leaf: Reduced) -> Fact | None:
    """Cancel the unknowns that occur only linearly, so that a scalar proof is about the others alone."""
    formulas = [leaf.goal, *(fact.formula for fact in leaf.facts)]
    curved = {x for formula in formulas for x in _curved(formula)}
    if not curved or set(unknowns(leaf.goal)) <= curved:
        return None
    return Cone(context, list(map(lead, leaf.facts)), curved).prove(leaf.goal)


def _curved(formula: Formula) -> Iterator[App]:
    """The unknowns inside a function or a disjunction; and all but one of those that are multiplied."""
    if (compared := margin(formula)) is None:
        yield from unknowns(formula)
        return
    for m in compared[0].terms:
        bare = [x for a, k in m if k == 1 and isinstance(x := term_of(a), App) and is_unknown(x)]
        own = [x for a, _ in m for x in unknowns(term_of(a))]
        kept = max(bare, key=lambda x: x.size) if bare else None
        yield from (x for x in own if x != kept or own.count(x) > 1)


def as_leaf(context: Context, goal: Formula, facts: Sequence[Fact]) -> Reduced:
    reduced = without_equations(context, goal, facts)
    return reduced._replace(facts=with_values(context, reduced.goal, relevant(reduced.goal, reduced.facts)))


def combined(context: Context, goal: Formula, leads: Sequence[Lead]) -> Fact | None:
    """By a combination of the facts that is linear in the unknown terms."""
    if (compared := margin(goal)) is None or not (leads or mentions(normal(goal), "dot")):
        return None
    return _by_a_cone(context, goal, compared, leads) or _for_each_piece(context, goal, leads)


def _by_a_cone(
    context: Context, goal: Formula, compared: tuple[Expr, str], leads: Sequence[Lead]
) -> Fact | None:
    leads = [*leads, *_squares_of_sizes(context, goal, leads)]
    leads = [*leads, *_bounds_of_pieces(context, [goal, *(x.formula for x in leads)])]
    if any(x.op == "dot" for x in all_unknowns([goal, *(x.formula for x in leads)])):
        left = _quadratic_rests(compared[0], leads)
        leads = [*leads, *vectors.squares(context, goal, [x.formula for x in leads], left)]
    e, op = as_term(compared[0]), compared[1]
    for parameters in parameter_sets(goal, [x.formula for x in leads]):
        cone = Cone(context, leads, parameters)
        if op == "==":
            above = cone.prove(Cmp(">=", e, ZERO))
            found = above and context.law(
                ["x >= 0", "x <= 0"], "x == 0", [above, cone.prove(Cmp("<=", e, ZERO))], x=e
            )
        elif op == "!=":
            sides = (
                context.law([f"x {side} 0"], "x != 0", [cone.prove(Cmp(side, e, ZERO))], x=e) for side in "><"
            )
            found = next(filter(None, sides), None)
        else:
            found = cone.prove(goal)
        if found:
            return found
    return None


def _for_each_piece(context: Context, goal: Formula, leads: Sequence[Lead]) -> Fact | None:
    """An upper bound on abs or max, or a lower bound on min, is one on each of its two values."""
    if (compared := margin(goal)) is None or compared[1] not in (">", ">="):
        return None
    e, op = compared
    for atom in e.atoms:
        piece, parts = term_of(atom), coefficients(e, atom)
        if not isinstance(piece, App) or piece.op not in _PIECES or is_plain(piece) or len(piece.args) > 2:
            continue
        if parts.keys() <= {0, 1} and all((c > 0) == (piece.op == "min") for c in parts[1].terms.values()):
            values = dict(zip("xy", piece.args, strict=False))
            values |= {"c": as_term(parts[1]), "r": as_term(e - parts[1] * expand(piece))}
            cases = [f"r + c*{x} {op} 0" for x in ("x", "(-x)" if piece.op == "abs" else "y")]
            found: list[Fact] = []
            for case in cases:
                if not (fact := combined(context, substitute(parse_formula(case), values), leads)):
                    return None
                found.append(fact)
            whole = "abs(x)" if piece.op == "abs" else f"{piece.op}(x, y)"
            return context.law(cases, f"r + c*{whole} {op} 0", found, **values)
    return None


def _bounds_of_pieces(context: Context, formulas: Sequence[Formula]) -> Iterator[Lead]:
    """The linear facts about abs, max and min."""
    for piece in dict.fromkeys(x for formula in formulas for x in skeleton(normal(formula))):
        if piece.op in _PIECES and len(piece.args) <= 2 and not is_plain(piece):
            values = dict(zip("xy", piece.args, strict=False))
            for law in _PIECES[piece.op]:
                yield Lead(
                    substitute(parse_formula(law), values), partial(context.law, [], law, [], **values)
                )


def _squares_of_sizes(context: Context, goal: Formula, leads: Sequence[Lead]) -> Iterator[Lead]:
    """From abs(x) <= y, that x^2 <= y^2, if a square of an unknown is in play."""
    margins = filter(None, map(margin, (goal, *(x.formula for x in leads))))
    if not any(k > 1 and not is_plain(term_of(a)) for e, _ in margins for m in e.terms for a, k in m):
        return
    for known in leads:
        match known.formula:
            case Cmp("<=", App("abs", (x,)), y) | Cmp(">=", y, App("abs", (x,))):
                derive = partial(context.law, ["abs(x) <= y"], "x^2 <= y^2", [known.fact], x=x, y=y)
                yield Lead(Cmp("<=", app("^", x, 2), app("^", y, 2)), derive)


def _quadratic_rests(target: Expr, leads: Sequence[Lead]) -> list[Expr]:
    """What is left of the target when one or two facts cancel all that is not an inner product."""

    basis = vectors.directions(x.formula for x in leads)
    products = {a for u in basis for v in basis for a in expand(app("dot", u, v)).atoms}

    def others(e: Expr) -> dict[Monomial, Expr]:
        return {m: c for m, c in split(e, ()).items() if m and products.isdisjoint(a for a, _ in m)}

    wanted, found = others(target), []
    for compared in filter(None, (margin(x.formula) for x in leads[:_MOST_FOR_A_SIDE_GOAL])):
        own = others(compared[0])
        if wanted and own and own.keys() <= wanted.keys():
            key = min(own)
            found.append(target * own[key] * own[key] - compared[0] * wanted[key] * own[key])
    return found[:6]


def parameter_sets(goal: Formula, facts: Iterable[Formula]) -> Iterator[list[App]]:
    """No unknown term is a parameter; or those in denominators are; or the step sizes of vectors."""
    yield []
    below = [x for part in skeleton(normal(goal)) if part.op == "/" for x in unknowns(part.args[1])]
    scaled = (own for formula in (goal, *facts) for own in _products(formula))
    sizes = [x for own in scaled if any(x.op == "dot" for x in own) for x in own if x.op == "entry"]
    if (chosen := dict.fromkeys([*below, *sizes])) and chosen.keys() != set(unknowns(goal)):
        yield list(chosen)
