"""Goals: wherever the hypotheses hold and the conclusion is defined, the conclusion is true."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from symlearn.kernel.numbers.intervals import REALS, Interval
from symlearn.kernel.scalar.algebra import Expr, factor, primitive, product
from symlearn.kernel.scalar.context import PLAIN, Context
from symlearn.kernel.scalar.facts import (
    ABSURD,
    ALWAYS,
    NEVER,
    Condition,
    Fact,
    Junction,
    condition_text,
    fact,
    free,
    join,
    rewritten,
)
from symlearn.kernel.scalar.signs import solutions


@dataclass(frozen=True)
class Goal:
    integers: frozenset[str]  # the other variables are real, or classes
    given: tuple[Condition, ...]
    show: Fact

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(known for known in self.given if isinstance(known, Fact))

    @cached_property
    def context(self) -> Context:
        return _context(self.integers, self.facts)

    @cached_property
    def free(self) -> frozenset[str]:
        return self.show.expr.free.union(*map(free, self.given))

    def asking(self, show: Fact, *extra: Condition, integers: Iterable[str] = ()) -> list[Goal]:
        return goals(self.integers.union(integers), (*self.given, *extra), show)

    def assuming(self, *extra: Condition) -> list[Goal]:
        return self.asking(self.show, *extra)

    def __str__(self) -> str:
        given = ", ".join(map(condition_text, self.given))
        return f"{condition_text(self.show)} given {given}" if given else condition_text(self.show)


def goals(integers: frozenset[str], given: Iterable[Condition], show: Fact) -> list[Goal]:
    """The goal, simplified; or nothing, if signs alone settle it."""
    tidy = _tidied(integers, tuple(given))
    if tidy is None:
        return []
    context = Goal(integers, tidy, ABSURD).context
    e = context.try_simplify(show.expr)
    # A goal says nothing where its conclusion has no value. That a claim has one is a goal of its own.
    if e is None or context.shows(Fact(e, show.op)):
        return []
    made = Goal(integers, tidy, Fact(e, show.op) if e.atoms else ABSURD)
    return [Goal(integers & made.free, tidy, made.show)]


def refuting(integers: frozenset[str], given: Iterable[Condition], bad: Condition) -> list[Goal]:
    """Goals that together show that `bad` never holds."""
    given = tuple(given)
    if isinstance(bad, Fact):
        return goals(integers, given, bad.opposite)
    if not bad.every:
        return [goal for part in bad.parts for goal in refuting(integers, given, part)]
    if not bad.parts:
        return goals(integers, given, ABSURD)
    return refuting(integers, (*given, *bad.parts[:-1]), bad.parts[-1])


@lru_cache(maxsize=2048)
def _context(integers: frozenset[str], facts: tuple[Fact, ...]) -> Context:
    return Context(integers, facts)


@lru_cache(maxsize=4096)
def _tidied(integers: frozenset[str], given: tuple[Condition, ...]) -> tuple[Condition, ...] | None:
    """Consequences of the hypotheses, in a standard form and order; None if they plainly conflict."""
    for _ in range(6):
        context = _context(integers, tuple(known for known in given if isinstance(known, Fact)))
        whole = join(True, (_simplified(known, context) for known in given))
        parts = whole.parts if isinstance(whole, Junction) and whole.every else (whole,)
        if whole == NEVER or any(bounds.empty for bounds in context.bounds.values()):
            return None
        before, given = given, tuple(_merged(parts, context))
        if given == before:
            break
    return given


def _simplified(known: Condition, context: Context) -> Condition:
    def change(leaf: Fact) -> Condition:
        e = context.try_simplify(leaf.expr)
        if e is None or not context.signs(e) & leaf.signs:
            return NEVER
        # A fact is always shown by a context that holds it, so only parts of a disjunction go that way.
        if (PLAIN if leaf is known else context).shows(Fact(e, leaf.op)):
            return ALWAYS
        return _reduced(Fact(e, leaf.op), context)

    return rewritten(known, change)


def _reduced(known: Fact, context: Context) -> Condition:
    """Divide by the factors whose sign is known."""
    constant, powers = factor(known.expr)
    kept, sign = {}, 1 if constant > 0 else -1
    for part, k in powers.items():
        signs = context.signs(part) - {0} if k < 0 else context.signs(part)
        if signs in ({1}, {-1}) and list(powers.values()) != [1]:
            sign *= min(signs) if k % 2 else 1
        else:
            kept[part] = k
    if known.op in ("==", "!="):
        return join(known.op == "!=", (Fact(part, known.op) for part, k in kept.items() if k > 0))
    if not kept:
        return ALWAYS if sign > 0 else NEVER
    return fact(product(part**k for part, k in kept.items()) * sign, known.op)


def _merged(parts: Iterable[Condition], context: Context) -> Iterator[Condition]:
    """Keep the tightest bounds on each expression, rounded if it is an integer."""
    bounds: dict[Expr, Interval] = {}
    others = []
    for known in parts:
        if isinstance(known, Fact) and known.op != "!=" and known.expr.atoms:
            core, allowed = solutions(known)
            bounds[core] = bounds.get(core, REALS).meet(allowed)
        else:
            others.append(known)
    for known in list(others):
        if isinstance(known, Fact) and known.op == "!=" and known.expr.atoms:
            core, (point, same) = solutions(Fact(known.expr, "=="))
            low, high = bounds.get(core, REALS)
            if point == same and not low < point < high:
                bounds[core] = Interval(
                    low._replace(nudge=1) if low == point else low,
                    high._replace(nudge=-1) if high == point else high,
                )
                others.remove(known)
    for core in sorted(bounds, key=repr):
        yield from within(core, bounds[core].whole() if context.is_integer(core) else bounds[core])
    yield from others


def within(e: Expr, bounds: Interval) -> Iterator[Fact]:
    low, high = bounds
    if low == high:
        yield Fact(primitive(e - low.value)[1], "==")
        return
    if not low.infinite:
        yield Fact((e - low.value) * int(low.value.q), ">" if low.nudge else ">=")
    if not high.infinite:
        yield Fact((-e + high.value) * int(high.value.q), ">" if high.nudge else ">=")
