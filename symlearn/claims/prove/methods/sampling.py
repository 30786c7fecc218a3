"""Sample points that meet a goal's hypotheses, so that false subgoals are dropped before any search."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import count, islice, pairwise
from random import Random

from flint import arb

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import FOLDS
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.intervals import End
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import Atom, Expr, Monomial, variable
from symlearn.kernel.scalar.facts import ABSURD, Condition, Fact, free
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import linear, proper

PRECISION = 256  # the search runs at this working precision
_POINTS, _ATTEMPTS, _DRAWS, _ITERATIONS = 40, 160, 4, 16
_MAX_TERMS, _MAX_TRIALS = 80, 2000
_LONG = ("sauer", "binom_ge", "hypergeom_ge")  # their first argument is the length of a sum
_NAN, _TINY = arb("nan"), arb(2) ** -150
Limit = tuple[arb, bool] | None  # a bound, and whether it is strict


class Point:
    """Values of variables, drawn on first use if the hypotheses leave them free. NaN stands for no value."""

    def __init__(self, number: int, integers: frozenset[str]) -> None:
        self.number, self.integers = number, integers
        self.plain = number % 4 == 0  # a point with small round values, where ties are likely
        self.atoms: dict[str, arb] = {}
        self.known: dict[Monomial, arb] = {}

    def moved(self, name: str, value: arb) -> "Point":
        other = Point(self.number, self.integers)
        other.atoms = {a: x for a, x in self.atoms.items() if name not in getattr(a, "free", ())}
        other.atoms[name] = value
        return other

    def value(self, e: Expr) -> arb:
        total, known = arb(0), self.known
        for m, c in e.terms.items():
            if m not in known:
                known[m] = self._monomial(m)
            total += known[m] * c
        return total

    def _monomial(self, m: Monomial) -> arb:
        found = arb(1)
        for a, k in m:
            if a not in self.atoms:
                self.atoms[a] = self._atom(a)
            base = self.atoms[a]
            if k == 1:
                found *= base
            elif k > 0 and base.contains(0) and abs(base) < _TINY:
                found *= 0 if base.is_exact() else arb(0, _TINY)
            else:
                found *= base**k if isinstance(k, int) else base ** arb(to_fmpq(k))
        return found

    def _atom(self, a: Atom) -> arb:
        if a.op == "var":
            # Seeded by the name, so that the value does not depend on which goal asks first.
            return self.draw(Random(f"{self.number} {a}"), None, None, a in self.integers)
        if a.op in MEASURES:
            return _NAN
        try:
            return self._fold(a) if a.op in FOLDS else _function(a.op, [self.value(x) for x in a.args])
        except (Undecided, Undefined):
            return _NAN

    def _fold(self, a: Atom) -> arb:
        first, last = (real.integer(self.value(x), "") for x in a.args[2:])
        if last - first > _MAX_TERMS:
            return _NAN
        for name in sorted(a.free):
            self.value(variable(name))
        total = arb(1 if a.op == "prod" else 0)
        for k in range(first, last + 1):
            term = self.moved(proper(a.args[1]), arb(k)).value(a.args[0])
            total = total + term if a.op == "sum" else total * term
        return total

    def sign(self, e: Expr) -> int | None:
        """None if there is no value, or none that can be told from zero at so extreme a point."""
        x = self.value(e)
        if x > 0 or x < 0:
            return 1 if x > 0 else -1
        return 0 if x.is_zero() or (self.plain and abs(x) < _TINY) else None

    def meets(self, condition: Condition) -> bool:
        if isinstance(condition, Fact):
            sign = self.sign(condition.expr)
            return (
                0 if sign is None and abs(self.value(condition.expr)) < _TINY else sign
            ) in condition.signs
        return (all if condition.every else any)(map(self.meets, condition.parts))

    def draw(self, rng: Random, low: Limit, high: Limit, whole: bool) -> arb:
        if whole:
            low = low and ((low[0].mid().floor() + 1 if low[1] else low[0].mid().ceil()), False)
            high = high and ((high[0].mid().ceil() - 1 if high[1] else high[0].mid().floor()), False)
        closed = [end[0] for end in (low, high) if end and not end[1]]
        if closed and rng.random() < (0.45 if self.plain else 0.2):
            return rng.choice(closed)
        if low and high:
            near = 2 ** -rng.uniform(1, 14) if rng.random() < 0.5 else rng.random()
            share = rng.choice((0.5, 0.5, 0.25, 0.75)) if self.plain else rng.choice((near, 1 - near))
            found = low[0] + (high[0] - low[0]) * share
        else:
            spread = rng.choice((2, 4, 8, 8, 30))
            size = arb(
                rng.choice((1, 1, 2, 3, 0.5))
                if self.plain
                else 2 ** rng.uniform(0 if whole else -min(spread, 14), spread)
            )
            anywhere = rng.choice((size, -size, size, -size, arb(0)))
            found = low[0] + size if low else high[0] - size if high else anywhere
        return (found + 0.5).mid().floor() if whole else found.mid()


def _function(op: str, args: list[arb]) -> arb:
    if op in ("root", "poly"):
        return args[0]
    if op in ("exp", "ln"):
        return args[0].exp() if op == "exp" else args[0].log()
    if not all(x.is_finite() for x in args) or (op in _LONG and not args[0] < _MAX_TRIALS):
        return _NAN
    # A ball this close to an integer is that integer, for the purposes of a guess.
    near = [real.integer_inside(x) if x.rad() < _TINY and abs(x) < 2**62 else None for x in args]
    return arb(REGISTRY[op].value(*(x if k is None else k for x, k in zip(args, near, strict=True))))


def _limit(end: End) -> Limit:
    return None if end.infinite else (arb(end.value), bool(end.nudge))


def _order(goal: Goal) -> Iterator[tuple[str, list[Condition]]]:
    """Variables, last first, each with the hypotheses that it completes: linear ones where possible."""
    left, names = list(goal.given), set(goal.free)

    def awkward(name: str) -> tuple[int, bool, str]:
        x = proper(variable(name))
        own = [c for c in left if name in free(c)]
        return sum(not (isinstance(c, Fact) and linear(c.expr, x)) for c in own), name in goal.integers, name

    while names:
        name = min(names, key=awkward)
        yield name, [c for c in left if name in free(c)]
        left, names = [c for c in left if name not in free(c)], names - {name}


def _extended(rng: Random, point: Point, goal: Goal, name: str, own: list[Condition]) -> Point | None:
    low, high = map(_limit, goal.context.range(variable(name)))
    for known in own:
        if isinstance(known, Fact) and known.op != "!=" and (parts := _linear(known.expr, name)):
            slope = point.value(parts[0])
            edge = (-point.value(parts[1]) / slope, known.op == ">")
            if (slope > 0 or known.op == "==") and not (low and low[0] > edge[0]):
                low = edge if not (low and low[1] and not edge[0] > low[0]) else low
            if (slope < 0 or known.op == "==") and not (high and high[0] < edge[0]):
                high = edge if not (high and high[1] and not edge[0] < high[0]) else high
    if (low and high and low[0] > high[0]) or any(end and not end[0].is_finite() for end in (low, high)):
        return None
    curved = [known for known in own if isinstance(known, Fact) and not _linear(known.expr, name)]
    equations = [known.expr for known in curved if known.op == "=="]
    draw = partial(point.draw, rng, low, high, name in goal.integers)
    solving = bool(equations) and name not in goal.integers
    for _ in range(1 if solving else _DRAWS):
        x = _zero(point, equations[0], name, draw) if solving else draw()
        if x is not None and all(map((found := point.moved(name, x)).meets, own)):
            return found
    return None


def _zero(point: Point, e: Expr, name: str, draw: Callable[[], arb]) -> arb | None:
    """A value of the variable at which e vanishes, between two draws: by Ridders's method."""

    def at(x: arb) -> tuple[arb, arb]:
        return x, point.moved(name, x).value(e).mid()

    drawn = [at(draw()) for _ in range(_DRAWS)]
    ends = sorted(drawn, key=lambda end: end[0])
    brackets = [(one, other) for one, other in pairwise(ends) if one[1] * other[1] < 0]
    if not brackets or all(abs(y) < _TINY for _, y in ends):  # the equation may be an identity
        return next((x for x, y in drawn if abs(y) < _TINY), None)
    (a, f), (b, g) = sorted(brackets[0], key=lambda end: end[1])
    for _ in range(_ITERATIONS):
        middle, h = at(((a + b) / 2).mid())
        x, y = at((middle + (a - middle) * h / (h * h - f * g).sqrt()).mid())
        if not y.is_finite():
            break
        if abs(y) < _TINY / 2**40:
            return x + arb(0, abs(x) * _TINY / 2**20)  # a ball, so that a tie is not taken for a sign
        for place, value in ((middle, h), (x, y)):
            if a.min(b) <= place <= a.max(b):
                (a, f), (b, g) = ((place, value), (b, g)) if value < 0 else ((a, f), (place, value))
    return None


@lru_cache(maxsize=4096)
def _linear(e: Expr, name: str) -> tuple[Expr, Expr] | None:
    return linear(e, proper(variable(name)))


def _points(goal: Goal) -> Iterator[Point]:
    rng, order = Random(0), list(_order(goal))[::-1]
    for attempt in range(_ATTEMPTS):
        point: Point | None = Point(attempt, goal.integers)
        for name, own in order:
            point = point and _extended(rng, point, goal, name, own)
        if point:
            yield point


class _Sample:
    """Points that are drawn only when they are asked for, since most false goals fail at the first few."""

    def __init__(self, goal: Goal) -> None:
        wanted = 2 * _POINTS if len(goal.free) <= 1 else _POINTS
        if any(known.op == "==" for known in goal.facts):  # each point may take a search for a root
            wanted = _POINTS // 2
        self.drawn: list[Point] = []
        self.others = islice(_points(goal), wanted)

    def __iter__(self) -> Iterator[Point]:
        for place in count():
            if place == len(self.drawn):
                if (point := next(self.others, None)) is None:
                    return
                self.drawn.append(point)
            yield self.drawn[place]


@lru_cache(maxsize=1024)
def _sample(integers: frozenset[str], given: tuple[Condition, ...]) -> _Sample:
    return _Sample(Goal(integers, given, ABSURD))


def sample(goal: Goal) -> tuple[Point, ...]:
    return tuple(_sample(goal.integers, goal.given))


def seen(goal: Goal, e: Expr) -> frozenset[int]:
    """The signs that the expression takes on the sample."""
    return frozenset(sign for point in sample(goal) if (sign := point.sign(e)) is not None)


def likely(goal: Goal, claim: Fact) -> bool:
    allowed = claim.signs | {None}
    return all(point.sign(claim.expr) in allowed for point in _sample(goal.integers, goal.given))


@lru_cache(maxsize=8192)
def plausible(goal: Goal) -> bool:
    return likely(goal, goal.show)
