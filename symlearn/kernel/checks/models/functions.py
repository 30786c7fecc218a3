"""The values of a model's functions, and the conditions under which one lies in its class."""

from collections.abc import Iterator, Mapping
from itertools import combinations, permutations

from symlearn.kernel.checks.models.folding import (
    HALF,
    Vector,
    applied,
    both,
    difference,
    dot,
    either,
    minus,
    negative,
    plus,
    power,
    relation,
    times,
)
from symlearn.kernel.checks.models.model import Quadratic, Sample
from symlearn.kernel.language.terms import ZERO, Formula, Term

# The arguments of each property that a function has; `convex` is `strongly_convex(0)`.
Properties = Mapping[str, list[Term]]


def sample_of(f: Quadratic, u: Vector) -> Sample:
    bends = [times(HALF, c, power(x, 2)) for c, x in zip(f.curvature, u, strict=True)]
    gradient = tuple(plus(b, times(c, x)) for b, c, x in zip(f.slope, f.curvature, u, strict=True))
    return Sample(u, plus(f.height, dot(f.slope, u), *bends), gradient)


def _square(u: Vector) -> Term:
    return dot(u, u)


def _zero(u: Vector) -> Formula:
    return both(relation(x, "==", 0) for x in u)


def quadratic_conditions(f: Quadratic, properties: Properties) -> Iterator[Formula]:
    """The curvatures are the eigenvalues of the Hessian. Only an affine quadratic is Lipschitz."""
    for c in f.curvature:
        yield from (relation(c, ">=", a) for a in properties["strongly_convex"])
        for b in properties["smooth"]:
            yield from (relation(c, "<=", b), relation(c, ">=", negative(b)))
    for bound in properties["lipschitz"]:
        yield from (_zero(f.curvature), relation(_square(f.slope), "<=", power(bound, 2)))


def _excess(p: Sample, q: Sample, least: Term) -> tuple[Term, Vector]:
    """For f - least*norm^2/2: how far it is above its tangent from q, at p; and how its gradient changes."""
    step = difference(p.at, q.at)
    gap = minus(p.value, plus(q.value, dot(q.gradient, step), times(HALF, least, _square(step))))
    return gap, difference(difference(p.gradient, q.gradient), tuple(times(least, x) for x in step))


def interpolation_conditions(samples: list[Sample], properties: Properties) -> Iterator[Formula]:
    """Conditions under which a differentiable function with the properties takes the samples.

    Those for a curvature between two bounds are from Taylor, Hendrickx and Glineur, "Smooth strongly convex
    interpolation and exact worst-case performance of first-order methods", 2017. A convex interpolant can
    be chosen with no longer gradient than the samples have. Without `smooth`, the conditions make those
    for some large bound hold. A function that is smooth and Lipschitz is taken to be convex.
    """
    convex, smooth, lipschitz = (properties[name] for name in ("strongly_convex", "smooth", "lipschitz"))
    for bound in lipschitz:
        yield from (relation(a, "==", 0) for a in convex)
        yield from (relation(_square(p.gradient), "<=", power(bound, 2)) for p in samples)
    if smooth:
        most = applied("min", *smooth)
        least = applied("max", *convex) if convex else ZERO if lipschitz else negative(most)
        yield relation(least, "<=", most)
        for p, q in permutations(samples, 2):
            gap, turn = _excess(p, q, least)
            yield relation(gap, ">=", 0)
            yield relation(times(2, minus(most, least), gap), ">=", _square(turn))
    elif convex:
        for p, q in permutations(samples, 2):
            gap, turn = _excess(p, q, applied("max", *convex))
            yield either((relation(gap, ">", 0), both((relation(gap, "==", 0), _zero(turn)))))
    else:
        for p, q in combinations(samples, 2):
            step, rise = difference(p.at, q.at), minus(p.value, q.value)
            # With room to spare, a function that is flat near each point can be bent to its gradient there.
            apart = [
                relation(power(rise, 2), "<", times(power(bound, 2), _square(step))) for bound in lipschitz
            ]
            same = _zero((*step, rise, *difference(p.gradient, q.gradient)))
            yield either((both(apart or [relation(_square(step), ">", 0)]), same))
