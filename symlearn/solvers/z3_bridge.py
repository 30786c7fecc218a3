"""Ask Z3 whether polynomial formulas hold together. The kernel re-checks every model.

Z3's time limit is advisory, so a caller that needs a firm one runs in a worker (see `workers`).
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

import z3

from symlearn.kernel.errors import InputError, Outcome, Undecided
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.terms import And, Formula, variables
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.solvers.smtlib import declarations, symbol, to_smt2, translate

__all__ = ["Answer", "Model", "Satisfiable", "Solver", "Unknown", "Unsatisfiable", "solve", "to_smt2"]

Model = dict[str, Fraction | Algebraic]


@dataclass(frozen=True)
class Satisfiable(Outcome):
    model: Model  # a value for each variable of the formulas


@dataclass(frozen=True)
class Unsatisfiable(Outcome):
    """On Z3's word alone."""


@dataclass(frozen=True)
class Unknown(Outcome):
    reason: str


Answer = Satisfiable | Unsatisfiable | Unknown


def solve(
    formulas: Sequence[Formula],
    *,
    integers: Collection[str] = (),
    seconds: float = math.inf,
    work: int | None = None,
) -> Answer:
    """Variables are real unless named in `integers`. A formula that is not polynomial gives Unknown.

    `work` bounds Z3's own count of its steps, so that the answer does not depend on the machine's speed.
    It does not bound the time.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> solve([parse_formula("3*x^2 == 12 and x < 0")], seconds=60)
    Satisfiable(model={'x': Fraction(-2, 1)})
    """
    solver = Solver(integers)
    try:
        solver.add(*formulas)
    except Undecided as problem:
        return Unknown(str(problem))
    return solver.check(seconds, work)


class Solver:
    """The incremental form of `solve`. `add` raises Undecided on a formula that is not polynomial.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> solver = Solver(integers=["n"])
    >>> solver.add(parse_formula("0 < n < 2"))
    >>> solver.push()
    >>> solver.add(parse_formula("n != 1"))
    >>> solver.check(seconds=60)
    Unsatisfiable()
    >>> solver.pop()
    >>> solver.check(seconds=60)
    Satisfiable(model={'n': Fraction(1, 1)})
    """

    def __init__(self, integers: Collection[str] = ()) -> None:
        self._integers = frozenset(integers)
        self._context = z3.Context()  # of its own, or models would depend on earlier queries
        self._parser = z3.ParserContext(self._context)
        self._linear = z3.SimpleSolver(ctx=self._context)
        self._constants: dict[str, z3.ArithRef] = {}
        self._added: list[tuple[Formula, z3.BoolRef, int]] = []  # with Z3's form and the degree
        self._marks: list[int] = []

    def add(self, *formulas: Formula) -> None:
        whole = And(formulas)
        shown, degree = translate(whole, self._integers)
        new = sorted(variables(whole) - self._constants.keys())
        (assertion,) = self._parser.from_string(f"{declarations(new, self._integers)}(assert {shown})")
        for name in new:
            self._constants[name] = (z3.Int if name in self._integers else z3.Real)(
                symbol(name), self._context
            )
        self._added.append((whole, assertion, degree))
        if degree <= 1:
            self._linear.add(assertion)

    def push(self) -> None:
        self._marks.append(len(self._added))
        self._linear.push()

    def pop(self) -> None:
        del self._added[self._marks.pop() :]
        self._linear.pop()

    def check(self, seconds: float = math.inf, work: int | None = None) -> Answer:
        if seconds <= 0:
            return Unknown("time ran out")
        solver = self._linear
        if any(degree > 1 for *_, degree in self._added):
            # Incremental nonlinear solving has answered "unsat" wrongly, so each query starts afresh.
            solver = z3.Solver(ctx=self._context) if self._integers else z3.SolverFor("QF_NRA", self._context)
            solver.add(*(assertion for _, assertion, _ in self._added))
        solver.set(timeout=math.ceil(min(seconds, 10**6) * 1000))  # never 0, which means no limit
        solver.set(rlimit=0 if work is None else max(work, 1))
        try:
            status = solver.check()
        except z3.Z3Exception as problem:
            return Unknown(f"Z3 failed: {problem}")
        if status == z3.sat:
            return self._checked(solver.model())
        if status == z3.unsat:
            return Unsatisfiable()
        reason = solver.reason_unknown()
        if "keyboard" in reason:  # Z3 swallows Ctrl-C
            raise KeyboardInterrupt
        if work is not None and (reason == "canceled" or "resource" in reason):
            return Unknown("Z3 used up its share of work")
        return Unknown("time ran out" if reason in ("timeout", "canceled") else f"Z3 gave up: {reason}")

    def _checked(self, found: z3.ModelRef) -> Answer:
        whole = And(tuple(formula for formula, *_ in self._added))
        try:
            model = {
                name: _value(found.eval(self._constants[name], model_completion=True))
                for name in sorted(variables(whole))
            }
            for candidate in (*_roundings(model), model):
                if holds(whole, candidate):
                    return Satisfiable(candidate)
        except (InputError, Undecided) as problem:
            return Unknown(f"Z3's model could not be checked: {problem}")
        return Unknown("Z3's model is wrong")


def _value(number: z3.ArithRef) -> Fraction | Algebraic:
    if not z3.is_algebraic_value(number):
        return parse_rational(number.as_string())
    context = number.ctx
    lower, upper = (
        parse_rational(z3.RatNumRef(end(context.ref(), number.as_ast(), 20), context).as_string())
        for end in (z3.Z3_get_algebraic_number_lower, z3.Z3_get_algebraic_number_upper)
    )
    return Algebraic(tuple(int(parse_rational(c.as_string())) for c in number.poly()), lower, upper)


def _roundings(model: Model) -> list[Model]:
    """Rational points near an irrational one, simplest first."""
    if not any(isinstance(x, Algebraic) for x in model.values()):
        return []
    return [
        {
            name: x.lower.limit_denominator(10**k) if isinstance(x, Algebraic) else x
            for name, x in model.items()
        }
        for k in (0, 1, 3, 8, 18)
    ]
