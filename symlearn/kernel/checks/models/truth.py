"""The truth of a grounded formula: by evaluation and, past an endless quantifier, by a proof or a witness."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple, cast

from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.checks.models.folding import Vector, applied, both, either, negation, relation
from symlearn.kernel.errors import InputError, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import FULL, Effort
from symlearn.kernel.language.claims import Claim, read_scalar_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_infinite, is_integer, is_scalar
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    conjunction,
    disjunction,
    fresh,
    map_comparisons,
    substitute,
    variables,
)

MAX_SIZE = 2_000_000  # parts of a comparison, written out
MAX_INSTANCES = 100_000
_OPENING = 16  # instances of an endless range that are evaluated before evidence is sought
_MOST_INDICATORS = 8


def indicators(term: Term) -> list[Indicator]:
    """Those that are outside every other one, and outside every sum or the like."""
    if isinstance(term, Indicator):
        return [term]
    if not isinstance(term, App) or term.op in BINDERS:
        return []
    return [found for arg in term.args for found in indicators(arg)]


def _filled(term: Term, value: Callable[[Indicator], Term]) -> Term:
    if isinstance(term, Indicator):
        return value(term)
    if not isinstance(term, App) or term.op in BINDERS:
        return term
    args = tuple(_filled(arg, value) for arg in term.args)
    return (
        term if all(new is old for new, old in zip(args, term.args, strict=True)) else applied(term.op, *args)
    )


def _by_cases(comparison: Cmp) -> Formula:
    """The same condition, without indicators."""
    found = list(dict.fromkeys(indicators(comparison.left) + indicators(comparison.right)))
    if not found:
        return comparison
    if len(found) > _MOST_INDICATORS:
        raise Undecided("a side claim has too many indicators")

    def case(known: Term) -> Formula:
        left, right = (
            _filled(side, lambda x: known if x == found[0] else x)
            for side in (comparison.left, comparison.right)
        )
        return map_comparisons(relation(left, comparison.op, right), _by_cases)

    condition = map_comparisons(found[0].condition, _by_cases)
    return both((either((negation(condition), case(ONE))), either((condition, case(ZERO)))))


class Prenex(NamedTuple):
    """For all values of the variables that meet the guard, the body holds."""

    names: list[str]
    integers: list[str]
    guard: Formula
    body: Formula
    plain: bool  # whether every quantifier was over the reals, and stood in front

    def at(self, values: Vector) -> Formula:
        instance = Or((Not(self.guard), self.body))
        return substitute(instance, dict(zip(self.names, values, strict=True)))


def prenex(formula: Formula, taken: Collection[str]) -> Prenex:
    """Move each quantifier to the front, renaming its variable if that name is taken."""
    names: list[str] = []
    integers: list[str] = []

    def opened(quantified: Quantified) -> tuple[list[Formula], Formula]:
        old = cast(Var, quantified.variable).name
        names.append(new := fresh(old, [*taken, *names]))
        integers.extend([new] if quantified.limits else [])
        ends = zip(quantified.limits, (">=", "<="), strict=False)
        guards: list[Formula] = [Cmp(op, Var(new), end) for end, op in ends if not is_infinite(end)]
        return guards, substitute(quantified.body, {old: Var(new)})

    def lifted(part: Formula, positive: bool) -> Formula:
        match part:
            case Quantified() if positive:
                guards, body = opened(part)
                return disjunction([*map(Not, guards), lifted(body, positive)])
            case Quantified():
                raise Undecided("a side claim would say that something exists")
            case Not(inner):
                return Not(lifted(inner, not positive))
            case And(parts) | Or(parts):
                return type(part)(tuple(lifted(inner, positive) for inner in parts))
        return part

    guards: list[Formula] = []
    while isinstance(formula, Quantified):
        own, formula = opened(formula)
        guards += own
    leading = len(names)
    body = lifted(formula, True)
    while isinstance(body, Or) and len(body.parts) > 1 and isinstance(body.parts[0], Not):
        guards.append(body.parts[0].part)
        body = disjunction(body.parts[1:])
    return Prenex(names, integers, conjunction(guards), body, not integers and leading == len(names))


@dataclass(frozen=True)
class Truth:
    """Each answer is certain, or else Undefined or Undecided is raised. `any` must be written with `all`."""

    effort: Effort = FULL
    proved: Callable[[Claim], bool] = lambda _: False
    witnesses: Sequence[Vector] = ()
    constants: tuple[str, ...] = ()
    demands: tuple[Formula, ...] = ()
    abstract: Collection[str] = field(default=())  # variables that take no witness
    concluding: bool = False  # whether the formula is the conclusion

    def value(self, term: Term) -> Fraction | None:
        """That of a closed term, if it is rational. It must have one."""
        found = term.value if isinstance(term, Num) else Instance({}, self.effort).value(self.plain(term), 0)
        return found if isinstance(found, Fraction) else None

    def plain(self, term: Term) -> Term:
        """A closed term with its indicators worked out."""
        if isinstance(term, App) and term.size > MAX_SIZE:
            raise Undecided(f"a term, written out, has more than {MAX_SIZE:,} parts")
        return _filled(term, lambda x: ONE if self.holds(x.condition) else ZERO)

    def holds(self, formula: Formula) -> bool:
        """The formula must be closed."""
        match formula:
            case Cmp(op, left, right):
                return Instance({}, self.effort).holds(relation(self.plain(left), op, self.plain(right)))
            case Not(part):
                return not self.holds(part)
            case Quantified():
                return self._for_all(formula)
        return (all if isinstance(formula, And) else any)(map(self.holds, formula.parts))

    def always(self, formula: Formula, truth: bool = True) -> bool:
        """Whether it is shown to be true, or false, for all positive constants that meet the demands."""
        if not variables(formula):
            return self.holds(formula) == truth
        if isinstance(formula, Not):
            return self.always(formula.part, not truth)
        if isinstance(formula, And if truth else Or):
            return all(self.always(part, truth) for part in formula.parts)
        if isinstance(formula, Quantified) and not truth:
            try:
                return any(self.always(instance, False) for instance in self._instances(formula))
            except Undefined:  # an earlier instance may be false, so that this one is not reached
                raise Undecided("an instance at a witness has no value") from None
        return self.proved(self.side_claim(formula if truth else Not(formula)))

    def side_claim(self, formula: Formula) -> Claim:
        """The formula as a claim of format 1, about the variables that it binds and the constants."""
        form = prenex(formula, self.constants)
        constants = self.constants if variables(formula) else ()
        context = [*(Cmp(">", Var(name), ZERO) for name in constants), *(self.demands if constants else ())]
        given = [map_comparisons(part, _by_cases) for part in (both(context), form.guard) if part != And(())]
        show = map_comparisons(form.body, _by_cases)
        if not is_scalar(And((*given, show))):  # its text might be read otherwise, as `oo` for a variable
            raise Undecided("a side claim cannot be stated in format 1")
        try:
            return read_scalar_claim(
                {
                    "int": form.integers,
                    "real": [*constants, *(name for name in form.names if name not in form.integers)],
                    "given": list(map(text, given)),
                    "show": text(show),
                }
            )
        except InputError as problem:
            raise Undecided(f"a side claim cannot be stated: {problem}") from None

    def _instances(self, formula: Quantified) -> list[Formula]:
        form = prenex(formula, self.constants)
        if any(name in self.abstract for name in form.names):
            return []
        places = [form.names.index(name) for name in form.integers]
        fitting = (row for row in self.witnesses if len(row) == len(form.names))
        return [form.at(row) for row in fitting if all(is_integer(row[k], ()) for k in places)]

    def _limit(self, end: Term) -> Fraction | None:
        """None if it is infinite."""
        if is_infinite(end):
            return None
        if not self.holds(relation(applied("floor", end), "==", end)):
            raise Undefined("a limit is not an integer")
        if (found := self.value(applied("floor", end))) is None:
            raise Undecided("a limit is too large")
        return found

    def _for_all(self, formula: Quantified) -> bool:
        first, last = map(self._limit, formula.limits) if formula.limits else (None, None)
        name, finite = cast(Var, formula.variable).name, first is not None and last is not None
        if first is not None and not isinstance(formula.body, Quantified) and (finite or last is None):
            length = int(last - first + 1) if last is not None else _OPENING
            with suppress(Undecided):
                for k in range(min(length, MAX_INSTANCES)):
                    if not self._sure.holds(substitute(formula.body, {name: Num(first + k)})):
                        return False
                if finite and length <= MAX_INSTANCES:
                    return True
        for instance in self._instances(formula):
            try:
                if not variables(instance) and not self.holds(instance):
                    return False
            except Undefined:
                if self.concluding and prenex(formula, self.constants).plain:
                    raise
            except Undecided:
                continue
        if self.proved(side := self.side_claim(formula)):
            return True
        raise Undecided(f"there is no proof or witness for the side claim {side.sentence()[:300]}")

    @property
    def _sure(self) -> "Truth":
        return replace(self, proved=lambda _: False)
