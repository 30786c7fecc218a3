"""What the methods for integrals and series share."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, together
from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import And, App, Cmp, Formula, Term, fold_parts, variables
from symlearn.kernel.logic.analysis.quantities import in_order
from symlearn.kernel.logic.definedness import finite

_GUESS_WORK = 8000


class Known(NamedTuple):
    """Facts about a quantity, among them that it converges; and that it equals `value`, if there is one."""

    facts: Sequence[Fact]
    value: Term | None = None


def guesses(context: Context) -> ModuleType:
    """SymPy is slow to load, so that waits until a guess is wanted."""
    from symlearn.solvers import calculus

    context.session.charge(_GUESS_WORK)
    return calculus


def apply(context: Context, rule: str, /, *facts: Fact | None, **choices: Any) -> Fact | None:
    """A rule, if all these facts were derived. Its other premises get a direct proof."""
    found = [fact for fact in facts if fact is not None]
    if len(found) < len(facts):
        return None
    return (context.knowing(*found) if found else context).by(rule, Effort.DIRECT, **choices)


def exactly(quantity: App, value: Term, *facts: Fact | None) -> Known | None:
    """From facts which say that the quantity converges, and has this value."""
    fact = together(And((finite(quantity), Cmp("==", quantity, value))), *facts)
    return Known([fact], value) if fact else None


def with_body(quantity: App, body: Term) -> App:
    return App(quantity.op, (body, *quantity.args[1:]))


def body_and_name(quantity: App) -> tuple[Term, str]:
    return fold_parts(quantity)[:2]


def is_ordered(context: Context, low: Term, high: Term) -> Fact | None:
    return context.prove(in_order(low, "<=", high), Effort.SIDE)


def is_bounded(quantity: App) -> bool:
    return not any(map(is_infinite, quantity.args[2:]))


def place_for(context: Context, node: Term | Formula) -> Context:
    """The outermost context that has the node's variables, and all that is assumed of them."""
    free = variables(node)
    for own in reversed(context.chain()):
        assumed = (fact for fact in own.known.values() if _is_assumed(fact))
        if own.names & free or any(variables(fact.formula) & free for fact in assumed):
            return own
    return context.chain()[0]


def _is_assumed(fact: Fact) -> bool:
    return not fact.rule and all(map(_is_assumed, fact.premises))
