"""The third layer of grounding: sums, products, extremes, integrals and quantifiers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar, cast

from symlearn.kernel.checks.models.folding import (
    NO_VALUE,
    Vector,
    applied,
    both,
    either,
    minus,
    plus,
    power,
    relation,
    times,
)
from symlearn.kernel.checks.models.frames import Frame, NeedsIndex
from symlearn.kernel.checks.models.randomness import Randomness, Undrawn
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.sorts import INFINITY, is_infinite, is_vector
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Num,
    Quantified,
    Term,
    Var,
    bound_name,
    fold_parts,
    variables,
)

T = TypeVar("T", Vector, Formula)
UNDEFINED = Cmp(">", NO_VALUE, ZERO)
_SHORT = 5  # a range up to this length is always written out
_LONGEST = 5000  # instances of one range that are written out
_JOINS = {"sum": "+", "prod": "*", "maximum": "max", "minimum": "min"}


class _Tail(NamedTuple, Generic[T]):
    """The instances of a range that are not written out."""

    variable: Var
    first: Term
    last: Term
    body: T | None  # in terms of the variable
    groups: list[tuple[Term, T]]  # or else each value that it takes, with how often


def _free(found: Vector | Formula) -> frozenset[str]:
    return frozenset().union(*map(variables, found)) if isinstance(found, tuple) else variables(found)


class Ranges(Randomness):
    def integral(self, node: App, frame: Frame) -> Term:
        body, name, *ends = fold_parts(node)
        x = self.symbol(name, frame)
        try:
            found = self.number(body, frame.opening(x).binding(name, (Var(x),), whole=False))
        except Undrawn as law:
            if law.depends_on(x):
                raise Undecided(
                    "the index of a random variable depends on the variable of an integral"
                ) from None
            raise
        return App(
            "integral",
            (found, Var(x), *(end if is_infinite(end) else self.number(end, frame) for end in ends)),
        )

    def fold(self, node: App, frame: Frame) -> Vector:
        body, name, *limits = fold_parts(node)
        width, ends = self.model.dimension if is_vector(body) else 1, self._ends(limits, frame)
        if ends is None:
            return (NO_VALUE,) * width
        rows: list[Vector] = []
        for part in self._range(partial(self.vector, body), name, *ends, frame):
            if not isinstance(part, _Tail):
                rows.append(part)
            elif part.body is not None:
                if (
                    rows
                    and node.op in ("maximum", "minimum")
                    and not self.at_least(part.last, part.first, frame)
                ):
                    raise NeedsIndex("the rest of a range may be empty")
                ranged = (App(node.op, (x, part.variable, part.first, part.last)) for x in part.body)
                rows.append(part.body if node.op == "sum" and set(part.body) == {ZERO} else tuple(ranged))
            elif node.op in ("sum", "prod"):
                repeat = times if node.op == "sum" else power
                rows += [tuple(repeat(x, count) for x in u) for count, u in part.groups]
            elif len(part.groups) == 1 and self.at_least(part.last, part.first, frame):
                rows.append(part.groups[0][1])
            else:
                raise NeedsIndex("it is not known which values occur in a range")
        if not rows:
            return ({"sum": ZERO, "prod": ONE}.get(node.op, NO_VALUE),) * width
        return tuple(applied(_JOINS[node.op], *column) for column in zip(*rows, strict=True))

    def for_all(self, node: Quantified, frame: Frame, ground: Callable[[Formula, Frame], Formula]) -> Formula:
        name = cast(str, bound_name(node))
        if not node.limits:
            symbols = []
            for _ in range(self.model.dimension if is_vector(node.variable) else 1):
                symbols.append(Var(self.symbol(name, frame)))
                frame = frame.opening(symbols[-1].name)
            try:
                found = ground(node.body, frame.binding(name, tuple(symbols), whole=False))
            except Undrawn as law:
                if any(law.depends_on(x.name) for x in symbols):
                    raise Undecided("the index of a random variable depends on a real variable") from None
                raise
            for x in reversed(symbols):
                found = Quantified(True, found, x) if x.name in variables(found) else found
            return found
        if (ends := self._ends(node.limits, frame)) is None:
            return UNDEFINED

        def instance(inner: Frame) -> Formula:
            (index,), first = inner.bound[name], inner.least(inner.bound[name][0])
            if isinstance(index, Var) and ends[1] == INFINITY and first is not None:
                return self.endlessly(
                    partial(ground, node.body), replace(inner, endless=index.name), int(first)
                )
            return ground(node.body, inner)

        def parts() -> Iterator[Formula]:
            for part in self._range(instance, name, *ends, frame):
                if not isinstance(part, _Tail):
                    yield part
                elif part.body is None:
                    yield both(either((relation(count, "<=", 0), found)) for count, found in part.groups)
                elif part.variable.name not in variables(part.body) and any(map(is_infinite, ends)):
                    yield part.body
                else:
                    yield Quantified(True, part.body, part.variable, (part.first, part.last))

        return both(parts())

    def _ends(self, limits: list[Term] | Vector, frame: Frame) -> tuple[Term, Term] | None:
        first, last = (end if is_infinite(end) else self.whole(end, frame) for end in limits)
        return None if first is None or last is None else (first, last)

    def _range(
        self, ground: Callable[[Frame], T], name: str, first: Term, last: Term, frame: Frame
    ) -> Iterator[T | _Tail[T]]:
        """The instances one by one, until all that are left can be grounded at once."""
        for _ in range(_LONGEST):
            length = (
                last.value - first.value + 1 if isinstance(first, Num) and isinstance(last, Num) else None
            )
            if length is not None and length <= 0:
                return
            if length is None or length > (_LONGEST if self.exact else _SHORT):
                try:
                    tail = self._tail(ground, name, first, last, frame)
                except NeedsIndex:
                    if not isinstance(first, Num) or not (
                        last == INFINITY or self.at_least(last, first, frame)
                    ):
                        raise
                else:
                    yield tail
                    return
            yield ground(frame.binding(name, (first,)))
            first = plus(first, 1)
        raise Undecided(f"a range has more than {_LONGEST:,} instances to write out")

    def _tail(
        self, ground: Callable[[Frame], T], name: str, first: Term, last: Term, frame: Frame
    ) -> _Tail[T]:
        symbol, least = self.symbol(name, frame), frame.least(first)
        inner = frame.opening(symbol, None if least is None else int(least // 1)).binding(
            name, (Var(symbol),)
        )
        endless = is_infinite(first) or is_infinite(last)
        try:
            found = ground(inner)
        except Undrawn as law:
            if not law.depends_on(symbol):
                raise
            if endless:
                raise Undecided("an event depends on infinitely many random variables") from None
            counts, key = self.counts(law, symbol, first, last, inner), law.key
        else:
            if self.exact or endless or symbol in _free(found):
                return _Tail(Var(symbol), first, last, found, [])
            return _Tail(
                Var(symbol), first, last, None, [(applied("max", 0, plus(minus(last, first), 1)), found)]
            )
        try:
            groups = [(count, ground(inner.drawing(key, k))) for k, count in enumerate(counts)]
        except Undrawn as law:
            if not law.depends_on(symbol):
                raise
            raise NeedsIndex("an instance depends on two random variables") from None
        if any(symbol in _free(found) for _, found in groups):
            raise NeedsIndex("the members that would be counted are not alike")
        return _Tail(Var(symbol), first, last, None, groups)
