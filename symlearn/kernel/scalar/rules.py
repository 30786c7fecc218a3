"""The rules of format 1, by the names that certificates give them and their choices.

Stored certificates depend on every row. Add rows, and never change or remove one.
"""

from collections.abc import Callable
from types import GenericAlias

from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar import (
    calculus,
    differences,
    discrete,
    infinity,
    logic,
    means,
    order,
    ranges,
    taylor,
)
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.ranges import Text

Rule = Callable[..., list[Goal]]  # from a goal and choices, to the goals that suffice for it
Kind = type | GenericAlias  # how a choice is read from JSON


def z3(_: Goal) -> list[Goal]:
    """A hole: the goal is recorded as resting on the solver's word."""
    return []


_TABLE: dict[str, tuple[Rule, dict[str, Kind]]] = {
    "have": (logic.have, {"claim": Fact}),
    "cases": (logic.cases, {"on": Fact}),
    "either": (logic.either, {"hypothesis": int}),
    "contrapose": (logic.contrapose, {"hypothesis": int, "negated": bool}),
    "forget": (logic.forget, {"hypothesis": int}),
    "rewrite": (logic.rewrite, {"target": Expr, "value": Expr}),
    "generalise": (logic.generalise, {"target": Expr, "name": str}),
    "change": (logic.change, {"old": str, "name": str, "forward": Expr, "backward": Expr}),
    "eliminate": (logic.eliminate, {"name": str}),
    "lemma": (logic.lemma, {"claim": Claim, "values": dict[str, Expr]}),
    "scale": (order.scale, {"by": Expr}),
    "exceeds": (order.exceeds, {"bound": Expr, "strict": bool}),
    "tighten": (order.tighten, {}),
    "both_sides": (order.both_sides, {"right": Expr, "function": str, "exponent": int}),
    "combination": (order.combination, {"products": list[list[Expr]]}),
    "roots": (order.roots, {"name": str}),
    "monotone": (
        calculus.monotone,
        {"name": str, "anchor": Expr, "rising": bool, "strict": bool, "kept": list[Fact]},
    ),
    "concave": (calculus.concave, {"name": str, "low": Expr, "high": Expr}),
    "bisect": (calculus.bisect, {"tree": list[str]}),
    "values": (discrete.values, {"target": Expr}),
    "induction": (discrete.induction, {"name": str, "base": Expr, "rising": bool}),
    "cut": (discrete.cut, {"target": Expr, "after": Expr}),
    "logarithms": (discrete.logarithms, {"target": Expr}),
    "termwise": (discrete.termwise, {"target": Expr, "name": str, "partial": Expr}),
    "differences": (differences.differences, {"simplices": list[list[Expr]], "rounds": int}),
    "holder": (means.holder, {"terms": list[Expr], "weights": list[Expr], "exponent": int, "larger": bool}),
    "taylor": (taylor.taylor, {"name": str, "order": int, "tree": list[bool]}),
    "ranges": (ranges.ranges, {"name": str, "holds": Text, "ends": list[Text], "cites": list[Text]}),
    "vanishing": (infinity.vanishing, {"name": str}),
    "z3": (z3, {}),
}
RULES = {name: rule for name, (rule, _) in _TABLE.items()}
CHOICES = {name: choices for name, (_, choices) in _TABLE.items()}
_NAMES = {rule: name for name, rule in RULES.items()}


def rule_name(rule: Rule) -> str:
    """
    >>> rule_name(order.both_sides)
    'both_sides'
    """
    return _NAMES[rule]
