"""The mean value theorem with its anchor at infinity, which is how tails are bounded."""

from contextlib import suppress

from flint import ctx, fmpq

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.enclosure import Enclosure
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.ranges.growth import Growth
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.terms import Term
from symlearn.kernel.scalar.algebra import Expr, variable
from symlearn.kernel.scalar.calculus import derivative, throughout
from symlearn.kernel.scalar.display import as_term, as_text
from symlearn.kernel.scalar.facts import Condition, fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.logic import bounds, proper
from symlearn.kernel.scalar.order import inequality

_FAR = 2**64  # orders of growth are taken from here on; a limit does not depend on the choice
_CONSTANT = (fmpq(0), fmpq(0))  # as a scale of growth
_EFFORT = Effort(precisions=(256,), terms=1000)


def vanishing(goal: Goal, name: str) -> list[Goal]:
    """A function that falls for ever after, and whose limit is not negative, is not negative.

    The limit is read term by term: each that has the variable tends to 0, or is not negative in the end.
    """
    e, x = inequality(goal), variable(name)
    demand(e.free == {name}, "the conclusion must have that variable and no other")
    beyond: list[Condition] = [fact(x - b.value, ">") for _, b in bounds(goal, proper(x)) if ">" in b.op]
    checks = throughout(goal, name, beyond, fact(-derivative(e, name), goal.show.op))
    constant = Expr({m: c for m, c in e.terms.items() if not any(a.free for a, _ in m)})
    growth = Growth(Enclosure(_EFFORT, reals=frozenset([name])), name, _FAR)
    for m, c in (e - constant).terms.items():
        with ctx.workprec(256):
            harmless = _is_harmless(as_term(Expr({m: c})), as_term(Expr({m: abs(c)})), growth)
        demand(harmless, f"{as_text(Expr({m: c}))[:100]} is not shown to vanish at infinity")
    return checks + goal.asking(fact(constant, ">="))


def _is_harmless(term: Term, unsigned: Term, growth: Growth) -> bool:
    """Whether the term's lower limit is at least 0. `unsigned` is the term or its negation."""
    with suppress(Undecided):
        order = growth.order(term)
        if order.factor.low >= 0 or (order.factor.bounded and order.scale < _CONSTANT):
            return True
    with suppress(Undecided):
        logarithm = growth.log(unsigned)
        return logarithm.scale > _CONSTANT and logarithm.factor.high < 0
    return False
