"""What a rule of format 2 is: a function from choices to premises and a conclusion."""

from collections.abc import Sequence
from dataclasses import dataclass

from symlearn.kernel.evidence import demand
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Sort, is_infinite, is_integer, is_random
from symlearn.kernel.language.terms import Formula, Term, app, compare


@dataclass(frozen=True)
class Block:
    """A proof within the proof. What it assumes and derives is forgotten at its end."""

    assumed: Sequence[Formula]
    goal: Formula


@dataclass(frozen=True)
class Inference:
    """If the premises are known, and the block is proved, the conclusion holds."""

    premises: Sequence[Formula]
    conclusion: Formula
    variable: tuple[str, Sort] | None = None  # new in the block or, without one, from this step on
    block: Block | None = None
    cited: str = ""  # a theorem that the rule takes on trust


def whole(scope: Scope, *terms: Term) -> list[Formula]:
    """The premises that each term is an integer, where its form does not show that."""
    integers = {name for name, declared in scope.sorts.items() if declared.sort == Sort.INT}
    doubtful = (term for term in terms if not is_infinite(term) and not is_integer(term, integers))
    return [compare(app("floor", term), "==", term) for term in doubtful]


def within(term: Term, limits: Sequence[Term]) -> list[Formula]:
    """That the term is between the limits, if there are any."""
    sides = zip(limits, (">=", "<="), strict=False)
    return [compare(term, op, limit) for limit, op in sides if not is_infinite(limit)]


def not_random(*parts: Term | Formula) -> None:
    demand(not any(map(is_random, parts)), "the rule cannot take something random here")
