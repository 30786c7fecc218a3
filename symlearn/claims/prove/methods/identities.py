"""Use the identities in the registry: of angles, of inverse functions, and recurrences."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symlearn.claims.prove.methods.plans import Plan, Proposal, new_name, step, then
from symlearn.claims.prove.methods.recursion import by_identity
from symlearn.claims.prove.methods.sampling import likely
from symlearn.claims.prove.methods.shapes import is_inequality
from symlearn.claims.prove.methods.squares import squares
from symlearn.claims.prove.methods.tidying import atoms
from symlearn.kernel.scalar import logic, order
from symlearn.kernel.scalar.algebra import Atom, Expr, coefficients, raised, together, total
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import lemma_claim

_OF_SUM = {"sin": "sine-of-sum", "cos": "cosine-of-sum"}
_ANGLES = ("asin", "acos", "atan")  # each has a fact of its own name that defines it


def _assuming(name: str, x: Expr, goal: Goal) -> Plan | None:
    return step(goal, logic.lemma, claim=lemma_claim(name), values={"x": x})


def _summands(a: Atom, angles: list[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Ways to write the atom's angle as a sum, of which a part is another angle of the goal."""
    angle = a.args[0]
    for other in angles:
        ratio = together(angle / other).rational
        if ratio is not None and 1 < ratio <= 8 and ratio.q == 1:
            yield other, angle - other
        elif len(other.terms) < len(angle.terms):
            yield from (
                (part, angle - part)
                for part in (other, -other)
                if len((angle - part).terms) < len(angle.terms)
            )


def angle_sums(goal: Goal) -> Iterator[Proposal]:
    """Expand the sine or cosine of a sum or multiple of the other angles."""
    waves = [a for a in atoms(goal) if a.op in _OF_SUM and a.free]
    angles = list(dict.fromkeys(a.args[0] for a in waves))
    for a in waves:
        for x, y in _summands(a, angles):
            yield 0, by_identity(goal, _OF_SUM[a.op], a, {"x": x, "y": y})
            return


def _by_pythagoras(e: Expr, a: Atom) -> Expr:
    """With the square of the sine or cosine written by the other."""
    square = -(PLAIN.apply("cos" if a.op == "sin" else "sin", a.args[0]) ** 2) + 1
    parts = coefficients(e, a).items()
    return together(
        total(c * (square ** (int(k) // 2) * raised(a, k % 2) if k > 0 else raised(a, k)) for k, c in parts)
    )


def pythagoras(goal: Goal) -> Iterator[Proposal]:
    """Remove a square by sin^2 + cos^2 == 1 where that leaves one function, or assume the identity."""
    e = goal.show.expr
    waves = [a for a in e.atoms if a.op in _OF_SUM and a.free]
    for a, b in permutations(waves, 2):
        if a.args == b.args:
            assumed = _assuming("pythagoras", a.args[0], goal)
            if assumed is None or goal in assumed.holes():
                continue
            if is_inequality(goal) and a not in (bound := _by_pythagoras(e, a)).atoms:
                plan = step(goal, order.exceeds, bound=bound, strict=False)
                yield 0, then(plan, partial(_assuming, "pythagoras", a.args[0]))
            if a.op == "sin":
                if all(c.op in _OF_SUM or c.free.isdisjoint(a.free) for c in e.atoms):  # algebra on a circle
                    yield 0, then(assumed, lambda rest: next(squares(rest), (0, None))[1])
                yield 1, assumed


def lambert(goal: Goal) -> Iterator[Proposal]:
    """Let the value of Lambert's W be the variable: x is t*exp(t) if t is lambertw(x)."""
    for a in atoms(goal):
        if a.op == "lambertw" and a.free:
            yield 0, then(_assuming("lambertw", a.args[0], goal), partial(_named, a))


def inverse_angles(goal: Goal) -> Iterator[Proposal]:
    """Let an angle be the variable: x is sin(t) if t is asin(x). A derivative usually does better."""
    for a in atoms(goal):
        if a.op in _ANGLES and a.free:
            plan = _assuming(a.op, a.args[0], goal)
            if a.op == "atan":
                plan = then(plan, partial(_assuming, "atan-range", a.args[0]))
            yield 1, then(plan, partial(_named, a))


def _named(a: Atom, goal: Goal) -> Plan | None:
    return step(goal, logic.generalise, target=raised(a), name=new_name(goal))


def recurrences(goal: Goal) -> Iterator[Proposal]:
    """Write gamma or polygamma by a neighbour: one in the goal, or one further from the pole at 0."""
    ours = [a for a in goal.show.expr.inside if a.op in ("gamma", "polygamma") and a.free]
    for a in ours:
        *fixed, x = a.args
        values = {"x": x, "k": fixed[0]} if fixed else {"x": x}
        gaps = [(b.args[-1] - x).rational for b in ours if b.op == a.op and b.args[:-1] == a.args[:-1]]
        if any(gap and gap > 0 and gap.q == 1 for gap in gaps) or likely(goal, fact(x - 1, "<=")):
            yield 0, by_identity(goal, a.op, a, values)
        elif not likely(goal, fact(x - 1, ">=")):
            yield 1, step(goal, logic.cases, on=fact(x - 1, ">="))
