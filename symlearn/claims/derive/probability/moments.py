"""Bounds on the moment generating function of one random term: stated, from its law, or from its range."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, cast

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact, positive
from symlearn.claims.derive.probability import named
from symlearn.claims.derive.probability.finiteness import averaged, taken_as_finite
from symlearn.claims.derive.probability.forms import body_of, bound_on, is_op, linear, logarithm
from symlearn.claims.derive.probability.library import law, shipped
from symlearn.claims.derive.probability.stated import about
from symlearn.claims.derive.probability.steps import briefly, plainly, restated, sign, unless
from symlearn.claims.derive.probability.supports import Bound, support
from symlearn.claims.derive.probability.values import value_of
from symlearn.claims.derive.shapes import mentions, unknowns
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Term,
    add,
    app,
    compare,
    conjuncts,
    disjunction,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.probability import mean


class Cumulant(NamedTuple):
    """Where the conditions hold, E[exp(Y)] <= exp(exponent). `derive` takes the facts that they do."""

    exponent: Term
    conditions: tuple[Formula, ...]
    derive: Callable[[Sequence[Fact]], Fact | None]


def mgf(y: Term) -> App:
    return mean(app("exp", y))


def at_most(y: Term, exponent: Term) -> Cmp:
    return Cmp("<=", mgf(y), app("exp", exponent))


def _term(source: str, **values: Term) -> Term:
    return substitute(parse_term(source), values)


def families(context: Context, u: Term, x: Term) -> dict[str, Cumulant]:
    """For E[exp(u*x)]."""
    found = {f"stated {k}": own for k, own in enumerate(_stated(context, mul(u, x)))}
    found |= {f"law {k}": own for k, own in enumerate(_of_its_law(context, mul(u, x)))}
    low, high = support(context, x)
    second = _by_second_moments(context, u, x)
    if named.lone_member(context, x) is None:  # the claim itself speaks of these moments
        found |= second
    if low and high:
        found["hoeffding"] = _Range(context, u, x, low, high).hoeffding()
    chords = _Range(context, u, x, low, high).chords() if low and high else {}
    return found | {name: own for name, own in chords.items() if name == "poisson"} | second | chords


def _stated(context: Context, y: Term) -> Iterator[Cumulant]:
    """A hypothesis on E[exp(y + constant)] or on its logarithm, perhaps under a guard."""

    def derive(fact: Fact, goal: Formula, facts: Sequence[Fact]) -> Fact | None:
        return restated(goal, briefly(context.knowing(*facts), goal, fact, *facts))

    for fact in about(context, app("exp", y)):
        cases = fact.formula.parts if isinstance(fact.formula, Or) else (fact.formula,)
        for case in cases:
            for x in unknowns(case):
                if (
                    x.op != "E"
                    or not is_op(x.args[0], "exp")
                    or is_random(shift := normal_term(sub(body_of(x.args[0]), y)))
                ):
                    continue
                plain, logged = bound_on(case, x), bound_on(case, app("ln", x))
                if (bound := plain or logged) and bound[0] in ("<", "<=", "=="):
                    exponent = sub(logarithm(bound[1]) if plain else bound[1], shift)
                    guards = conjuncts(positive(Not(disjunction(other for other in cases if other != case))))
                    yield Cumulant(exponent, tuple(guards), partial(derive, fact, at_most(y, exponent)))


def _of_its_law(context: Context, y: Term) -> Iterator[Cumulant]:
    for citation in named.citations(context, normal_term(app("exp", y))):
        equation = cast(Cmp, next(conjuncts(named.statement(context, citation))))
        if normal_term(equation.left) == normal_term(mgf(y)):
            exponent, needs = logarithm(equation.right), conjuncts(named.conditions(context, citation))

            def derive(facts: Sequence[Fact], goal: Formula = at_most(y, exponent)) -> Fact | None:  # noqa: B008
                return restated(goal, briefly(context.knowing(*facts), goal, *facts))

            yield Cumulant(exponent, tuple(need for need in needs if normal(need) != TRUE), derive)


@dataclass(frozen=True)
class _Range:
    """A term between two bounds. The exponential lies below its chord there."""

    context: Context
    u: Term
    x: Term
    low: Bound
    high: Bound

    @property
    def values(self) -> dict[str, Term]:
        return {"u": self.u, "a": self.low.value, "b": self.high.value}

    def _between(self, context: Context) -> list[Fact | None]:
        a, b = self.low.value, self.high.value
        return [
            averaged(context, [(1, self.x), (app("neg", a), ONE)], ">=", self.low.fact),
            averaged(context, [(-1, self.x), (b, ONE)], ">=", self.high.fact),
        ]

    def _by_the_chord(self, lemma: str, context: Context) -> Fact | None:
        pointwise = shipped(context, "chord", [self.low.fact, self.high.fact], x=self.x, **self.values)
        parts = [
            (_term("a - b", **self.values), app("exp", mul(self.u, self.x))),
            (_term("exp(u*b) - exp(u*a)", **self.values), self.x),
            (_term("b*exp(u*a) - a*exp(u*b)", **self.values), ONE),
        ]
        facts = [averaged(context, parts, ">=", pointwise), *self._between(context)]
        return shipped(context, lemma, facts, y=mgf(mul(self.u, self.x)), w=mean(self.x), **self.values)

    def hoeffding(self) -> Cumulant:
        """Hoeffding's lemma."""
        exponent = _term("u*w + u^2*(b - a)^2/8", w=mean(self.x), **self.values)
        y = mul(self.u, self.x)

        def constant(here: Context) -> Fact | None:
            a, b, w = self.low.value, self.high.value, mean(self.x)
            facts = [self.low.fact, self.high.fact, *self._between(here), plainly(here, compare(a, ">=", b))]
            same = law(
                here, ["a <= x <= b", "a <= w <= b", "a >= b"], "x == w", facts, x=self.x, w=w, a=a, b=b
            )
            values = {"x": self.x, "w": w, "u": self.u, "z": mul(self.u, sub(b, a))}
            pointwise = law(here, ["x == w"], "exp(u*x) <= exp(u*w + z^2/8)", [same], **values)
            return averaged(here, [(-1, app("exp", y)), (app("exp", exponent), ONE)], ">=", pointwise)

        def derive(facts: Sequence[Fact]) -> Fact | None:
            wide, goal = compare(self.low.value, "<", self.high.value), at_most(y, exponent)
            usual = partial(self._by_the_chord, "hoeffding")
            return restated(goal, unless(self.context.knowing(*facts), wide, goal, usual, constant))

        return Cumulant(exponent, (), derive)

    def chords(self) -> dict[str, Cumulant]:
        """The bounds behind the multiplicative form of Chernoff's inequality, and behind that with kl."""
        wide = compare(self.low.value, "<", self.high.value)

        def derive(lemma: str, facts: Sequence[Fact]) -> Fact | None:
            inner = self.context.knowing(*facts)
            return (holds := plainly(inner, wide)) and self._by_the_chord(lemma, inner.knowing(holds))

        exponents = {
            "poisson": "u*a + (w - a)*(exp(u*(b - a)) - 1)/(b - a)",
            "two-point": "ln(((b - w)*exp(u*a) + (w - a)*exp(u*b))/(b - a))",
        }
        return {
            name: Cumulant(_term(source, w=mean(self.x), **self.values), (wide,), partial(derive, name))
            for name, source in exponents.items()
        }


class _Parabola(NamedTuple):
    """exp(u*x) <= 1 + u*x + curvature*x^2 for u >= 0 and x <= b, by the shipped lemma of that name."""

    curvature: str
    conditions: Callable[[Term, Term], tuple[Formula, ...]]


_PARABOLAS = {
    "bernstein": _Parabola(
        "u^2/(2*(1 - u*b/3))", lambda u, b: (compare(b, ">=", 0), compare(mul(u, b), "<", 3))
    ),
    "bennett": _Parabola("(exp(u*b) - 1 - u*b)/b^2", lambda _, b: (compare(b, ">", 0),)),
    "freedman": _Parabola("u^2*(e - 2)", lambda u, b: (compare(mul(u, b), "<=", 1),)),
}


def _by_second_moments(context: Context, u: Term, x: Term) -> dict[str, Cumulant]:
    """Bernstein's and Bennett's bounds, about the mean or about 0, where the claim speaks of that moment."""
    stated = set(map(normal_term, taken_as_finite(context, x)))
    centres: dict[str, Term] = {"mean": mean(x), "zero": ZERO}
    has_law = named.lone_member(context, x) is not None
    wanted = {
        name: z
        for name, z in centres.items()
        if normal_term(app("^", sub(x, z), 2)) in stated or (has_law and z != ZERO)
    }
    if not wanted or (own := sign(context, u)) is None:
        return {}
    way, (low, high) = 1 if own[0] == ">=" else -1, support(context, x)
    near, far = (high, low) if way == 1 else (low, high)
    found, ranged = {}, context.knowing(*(end.fact for end in (low, high) if end))
    for place, centre in wanted.items() if near else ():
        end = cast(Bound, near).value
        reaches = [value_of(context, mul(way, sub(end, centre)))]
        reaches += [normal_term(mul(way, sub(end, far.value)))] if far and centre != ZERO else []
        for k, b in enumerate(dict.fromkeys(b for b in reaches if not mentions(b, "E"))):
            for name in _PARABOLAS:
                found[f"{name} {place} {k}"] = _below_a_parabola(
                    ranged, name, mul(way, u), mul(way, sub(x, centre)), b, mul(u, x)
                )
    return found


def _below_a_parabola(context: Context, name: str, u: Term, x: Term, b: Term, y: Term) -> Cumulant:
    """For E[exp(y)], where y - u*x is a constant."""
    curvature, shift = _term(_PARABOLAS[name].curvature, u=u, b=b), normal_term(sub(y, mul(u, x)))
    square = app("^", x, 2)
    first = add(*(mul(w, mean(own)) for w, own in linear(y).parts))
    exponent, conditions = add(first, mul(curvature, mean(square))), _PARABOLAS[name].conditions(u, b)

    def derive(facts: Sequence[Fact]) -> Fact | None:
        inner = context.knowing(*facts)
        needs = [plainly(inner, need) for need in (compare(u, ">=", 0), *conditions)]
        needs.append(briefly(inner, Cmp("<=", x, b)))
        parabola = shipped(inner, name, needs, u=u, x=x, b=b)
        given, show = ["exp(p) <= q"], "exp(c + p) <= exp(c)*q"
        pointwise = law(
            inner, given, show, [parabola], c=shift, p=mul(u, x), q=add(1, mul(u, x), mul(curvature, square))
        )
        scale = app("exp", shift)
        parts: list[tuple[Term | int, Term]] = [
            (-1, app("exp", y)),
            (mul(scale, sub(1, shift)), ONE),
            (mul(scale, curvature), square),
        ]
        parts += [(mul(scale, w), own) for w, own in linear(y).parts]
        below = averaged(inner, parts, ">=", pointwise)
        return law(inner, ["y <= exp(c)*(1 + h - c)"], "y <= exp(h)", [below], y=mgf(y), c=shift, h=exponent)

    return Cumulant(exponent, conditions, derive)
