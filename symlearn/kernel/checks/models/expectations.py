"""Means and probabilities of scalar terms in independent standard draws, as terms without them.

A short form has the right value wherever it has one. It may lack a value where the mean has one, as when
a sum is split into parts that diverge, so only `by_definition` can show that a mean is undefined.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import product
from typing import NamedTuple

from symlearn.kernel.checks.models import laws
from symlearn.kernel.checks.models.folding import (
    applied,
    both,
    either,
    minus,
    negation,
    negative,
    one_if,
    over,
    partial_terms,
    plus,
    power,
    relation,
    times,
)
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.sorts import INFINITY
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    OPPOSITE,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Term,
    Var,
    add,
    app,
    comparisons,
    fresh,
    subterms,
    variables,
)

_MIRRORED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<"}
_MOST_PRODUCTS = 2000  # of a product of sums that is multiplied out
_MOST_BOUNDS = 24  # along one path of a split into cases
_HIGHEST_POWER = 16


class _Linear(NamedTuple):
    """The constant, plus each random part times its coefficient."""

    constant: Term
    parts: dict[Term, Term]

    def scaled(self, factor: Term) -> "_Linear":
        return _Linear(times(factor, self.constant), {x: times(factor, c) for x, c in self.parts.items()})


class Expectations:
    """`draws` gives the law of each random name. `holds` decides a condition that is not random."""

    def __init__(self, draws: Mapping[str, App], holds: Callable[[Formula], bool]) -> None:
        self.draws, self.holds = dict(draws), holds
        self._made_of: dict[str, frozenset[str]] = {}  # draws that stand for a combination of others
        self._combined: dict[object, Var] = {}

    def among(self, node: Term | Formula) -> frozenset[str]:
        return variables(node).intersection(self.draws)

    def by_definition(self, body: Term) -> Term:
        for name in sorted(self.among(body)):
            body = laws.integrated(body, name, self.draws[name])
        return body

    def mean(self, body: Term) -> Term:
        form = self._linear(body)
        return plus(form.constant, *(times(c, self._mean_of_part(x)) for x, c in form.parts.items()))

    def _linear(self, body: Term) -> _Linear:
        if not self.among(body):
            return _Linear(body, {})
        match body:
            case App("+", args):
                forms, parts = list(map(self._linear, args)), dict[Term, Term]()
                for x, c in (pair for form in forms for pair in form.parts.items()):
                    parts[x] = plus(parts.get(x, ZERO), c)
                return _Linear(plus(*(form.constant for form in forms)), parts)
            case App("neg", (x,)):
                return self._linear(x).scaled(negative(ONE))
            case App("/", (x, y)) if not self.among(y):
                return self._linear(x).scaled(over(1, y))
            case App("*", args) if fixed := [x for x in args if not self.among(x)]:
                return self._linear(times(*filter(self.among, args))).scaled(times(*fixed))
            case App("^", (base, Num(k))) if k.denominator == 1 and k > 0:
                form = self._linear(base)
                if form.constant == ZERO and len(form.parts) == 1:
                    return _Linear(ZERO, {power(x, k): power(c, k) for x, c in form.parts.items()})
        return _Linear(ZERO, {body: ONE})

    def _factors(self, part: Term) -> list[Term]:
        match part:
            case App("*", args):
                return [factor for arg in args for factor in self._factors(arg)]
            case App("neg", (x,)):
                return [negative(ONE), *self._factors(x)]
            case App("^", (base, Num(k))) if k.denominator == 1 and 1 <= k <= _HIGHEST_POWER:
                return self._factors(base) * int(k)
            case App("exp", (exponent,)) if len(self.among(exponent)) > 1:
                form = self._linear(exponent)
                return [
                    applied("exp", x) for x in (form.constant, *map(times, form.parts.values(), form.parts))
                ]
        return [part]

    def _mean_of_part(self, part: Term) -> Term:
        if isinstance(part, Indicator):
            return self.probability(part.condition)
        factors = self._factors(part)
        forms = list(map(self._linear, factors))
        choices = [
            [times(c, x) for x, c in ((ONE, form.constant), *form.parts.items()) if times(c, x) != ZERO]
            for form in forms
        ]
        plain = [
            form == _Linear(ZERO, {x: ONE}) or not form.parts for x, form in zip(factors, forms, strict=True)
        ]
        if not all(plain):
            if reduce(lambda count, own: count * len(own), choices, 1) > _MOST_PRODUCTS:
                return self.by_definition(part)
            monomials = ([x for chosen in row for x in self._factors(chosen)] for row in product(*choices))
            return plus(*(self.mean(times(*row)) for row in monomials))
        if any(len(self.among(x)) > 1 for x in factors):
            return self._by_tails(part)
        groups = {name: [x for x in factors if name in variables(x)] for name in sorted(self.among(part))}
        fixed = [x for x in factors if not self.among(x)]
        return times(*fixed, *(self._mean_in(name, group) for name, group in groups.items()))

    def _by_tails(self, part: Term) -> Term:
        """The mean of Y is the integral of Pr[Y > t] - Pr[Y < -t] over t > 0."""
        t = Var(fresh("level", variables(add(part, *self.draws.values()))))
        inner = self._fixing(t.name)
        above, below = (inner.probability(Cmp(op, part, x)) for op, x in ((">", t), ("<", negative(t))))
        return minus(app("integral", above, t, 0, INFINITY), app("integral", below, t, 0, INFINITY))

    def _fixing(self, name: str) -> "Expectations":
        """With one name as the variable of an integral around them, on which no choice may depend."""

        def holds(condition: Formula) -> bool:
            if name in variables(condition):
                raise Undecided("a choice depends on the variable of an integral")
            return self.holds(condition)

        return Expectations({other: draw for other, draw in self.draws.items() if other != name}, holds)

    def _mean_in(self, name: str, factors: list[Term]) -> Term:
        """The mean of a product of terms in one draw."""
        draw, found = self.draws[name], None
        if len(factors) == 1 and isinstance(factors[0], Indicator):
            found = self.probability(factors[0].condition)
        elif set(factors) == {Var(name)}:
            found = laws.moment(draw, len(factors))
        elif all(isinstance(x, App) and x.op == "exp" for x in factors):
            form = self._linear(plus(*(x.args[0] for x in factors if isinstance(x, App))))
            if form.parts.keys() == {Var(name)}:
                found = laws.exponential_moment(draw, form.parts[Var(name)], self.holds)
            elif form.parts.keys() == {power(Var(name), 2)} and draw.op == "normal":
                found = laws.exponential_moment(app("chi2", 1), form.parts[power(Var(name), 2)], self.holds)
            found = found and times(applied("exp", form.constant), found)
        return found or self.by_definition(times(*factors))

    def probability(self, event: Formula) -> Term:
        """Write the event with bounds on single draws, and add up the boxes into which they cut it."""
        try:
            # Bounds and boxes drop what does not change the truth, so that must be seen to have a value.
            doubtful = list(dict.fromkeys(partial_terms(event)))
            if any(map(self.among, doubtful)):
                raise Undecided("an event may have no value at some draws")
            bounded = self._bounds(event)
            parts = [self._made_of.get(name, {name}) for name in self.among(bounded)]
            if sum(map(len, parts)) != len(set().union(*parts)):
                raise Undecided("two combinations of draws are not independent")
            kept = set(subterms(found := self._boxes(bounded, [])))
            return plus(found, times(0, *(part for part in doubtful if part not in kept)))
        except Undecided:
            if len(names := sorted(self.among(event))) == 1:
                return self.by_definition(one_if(event))
            return laws.integrated(self._fixing(names[0]).probability(event), names[0], self.draws[names[0]])

    def _bounds(self, event: Formula) -> Formula:
        if not self.among(event):
            return event
        match event:
            case Cmp("==" | "!=" as op, left, right):
                equal = both(self._bound(minus(left, right), side, ZERO) for side in ("<=", ">="))
                return equal if op == "==" else negation(equal)
            case Cmp(op, left, right):
                return self._bound(minus(left, right), op, ZERO)
            case Not(part):
                return negation(self._bounds(part))
        return (both if isinstance(event, And) else either)(map(self._bounds, event.parts))

    def _bound(self, side: Term, op: str, limit: Term) -> Formula:
        """`side op limit`, for a limit that is not random."""
        form = self._linear(side)
        limit, parts = minus(limit, form.constant), {x: c for x, c in form.parts.items() if c != ZERO}
        if not parts:
            return relation(0, op, limit)
        if len(parts) > 1:
            return self._bound_on_sum(parts, op, limit)
        ((part, c),) = parts.items()
        if not self.holds(relation(c, ">", 0)):
            if not self.holds(relation(c, "<", 0)):
                return relation(0, op, limit)
            op = _MIRRORED[op]
        limit, upwards = over(limit, c), op in (">", ">=")
        some, every = (either, both) if upwards else (both, either)
        match part:
            case Var(name) if self.draws[name].op != "chi2" or self._is_whole(*self.draws[name].args):
                return Cmp(op, part, limit)
            case App("abs", (x,)):
                return some((self._bound(x, op, limit), self._bound(x, _MIRRORED[op], negative(limit))))
            case App("max" | "min" as extreme, args):
                return (some if extreme == "max" else every)(self._bound(x, op, limit) for x in args)
            case App("^", (x, Num(2))):
                root = applied("sqrt", applied("max", limit, 0))
                below = relation(limit, "<" if upwards else ">=", 0)
                return some((below, self._bound(app("abs", x), op, root)))
            case App("exp", (x,)):
                if self.holds(relation(limit, ">", 0)):
                    return self._bound(x, op, applied("ln", limit))
                return TRUE if upwards else FALSE
        raise Undecided("an event is no bound on a draw")

    def _is_whole(self, x: Term) -> bool:
        return self.holds(relation(applied("floor", x), "==", x))

    def _bound_on_sum(self, parts: dict[Term, Term], op: str, limit: Term) -> Formula:
        """A combination of normal draws is normal, and the sum of their squares is chi2. So is twice a
        sum of exponential draws."""
        for part, c in parts.items():
            if isinstance(part, App) and part.op == "abs":
                x, others = part.args[0], plus(*(times(k, y) for y, k in parts.items() if y != part))
                up, down = (self._bound(plus(others, times(c, y)), op, limit) for y in (x, negative(x)))
                return either(
                    (both((self._bound(x, ">=", ZERO), up)), both((self._bound(x, "<", ZERO), down)))
                )
        names = frozenset().union(*map(self.among, parts))
        normal = all(self.draws[name].op == "normal" and name not in self._made_of for name in names)
        weights = list(parts.values())
        plain = parts.keys() == set(map(Var, names))
        if normal and plain:
            scale = applied("sqrt", plus(*(power(c, 2) for c in weights)))
            draw = self._combination(frozenset(parts.items()), App("normal"), names)
        elif normal and parts.keys() == {power(Var(name), 2) for name in names} and len(set(weights)) == 1:
            scale, draw = weights[0], self._combination(names, app("chi2", len(names)), names)
        elif plain and len(set(weights)) == 1 and all(self.draws[name].op == "exponential" for name in names):
            scale, draw = over(weights[0], 2), self._combination(names, app("chi2", 2 * len(names)), names)
        else:
            raise Undecided("an event depends on several draws")
        return self._bound(times(scale, draw), op, limit)

    def _combination(self, key: object, draw: App, names: frozenset[str]) -> Var:
        made = self._combined.setdefault(key, Var(fresh("combination ", self.draws)))
        self.draws[made.name], self._made_of[made.name] = draw, names
        return made

    def _boxes(self, event: Formula, bounds: list[Cmp]) -> Term:
        bound = next(filter(self.among, comparisons(event)), None)
        if event == FALSE:
            return ZERO
        if bound is None:
            names = sorted(frozenset().union(*map(self.among, bounds)))
            return times(
                one_if(event), *(self._mass(x, [b for b in bounds if b.left == Var(x)]) for x in names)
            )
        if len(bounds) > _MOST_BOUNDS:
            raise Undecided("an event has too many cases")
        opposite = Cmp(OPPOSITE[bound.op], bound.left, bound.right)
        return plus(
            self._boxes(_assuming(event, bound, opposite), [*bounds, bound]),
            self._boxes(_assuming(event, opposite, bound), [*bounds, opposite]),
        )

    def _mass(self, name: str, bounds: list[Cmp]) -> Term:
        """The probability that a draw meets all the bounds. Its tails on one side are nested."""
        draw = self.draws[name]
        above = [laws.tail(draw, b.op, b.right) for b in bounds if b.op in (">", ">=")]
        upper = [b for b in bounds if b.op in ("<", "<=")]
        if not above:
            return applied("min", *(laws.tail(draw, b.op, b.right) for b in upper))
        if not upper:
            return applied("min", *above)
        past = [laws.tail(draw, OPPOSITE[b.op], b.right) for b in upper]
        if set(past) & set(above):
            return times(0, *above, *past)
        return applied("max", 0, minus(applied("min", *above), applied("max", *past)))


def _assuming(event: Formula, true: Cmp, false: Cmp) -> Formula:
    """The event where one bound is known. A part that is settled decides it, wherever that part stands."""
    if isinstance(event, Not):
        return negation(_assuming(event.part, true, false))
    if not isinstance(event, And | Or):
        return TRUE if event == true else FALSE if event == false else event
    parts: Iterable[Formula] = [_assuming(part, true, false) for part in event.parts]
    if isinstance(event, And):
        return FALSE if FALSE in parts else both(parts)
    return TRUE if TRUE in parts else either(parts)
