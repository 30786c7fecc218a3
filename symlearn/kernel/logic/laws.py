"""The named laws of random variables."""

from symlearn.kernel.language.declarations import LAWS
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.terms import App, Formula, conjuncts, substitute, variables
from symlearn.kernel.logic.inference import whole

_RANGES = {
    "normal": "variance > 0",
    "laplace": "scale > 0",
    "exponential": "rate > 0",
    "uniform": "lo < hi",
    "chi2": "k > 0",
    "bernoulli": "0 <= p <= 1",
    "binomial": "n >= 0 and 0 <= p <= 1",
    "poisson": "mean > 0",
    "rademacher": "0 < 1",
}


def law_of(member: App, scope: Scope) -> App | None:
    """The law of X or of X[i], with the member's own indices in its parameters."""
    (name,) = variables(member.args[0])
    declared = scope.sorts[name]
    return declared.law and substitute(
        declared.law, dict(zip(declared.indices, member.args[1:], strict=True))
    )


def in_range(law: App, scope: Scope) -> list[Formula]:
    stated = substitute(parse_formula(_RANGES[law.op]), dict(zip(LAWS[law.op], law.args, strict=True)))
    return [*conjuncts(stated), *(whole(scope, law.args[0]) if law.op == "binomial" else [])]
