"""Hölder's inequality, which clears the roots from a sum of positive terms."""

from symlearn.kernel.evidence import demand
from symlearn.kernel.scalar.algebra import Expr, together, total
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.order import inequality

MAX_EXPONENT = 12


def holder(goal: Goal, terms: list[Expr], weights: list[Expr], exponent: int, larger: bool) -> list[Goal]:
    """Bound the sum of the terms t, which is the `larger` side or the smaller, with weights w > 0.

    By Jensen's inequality for the powers -q and q of t/w,
    (sum t)^q >= (sum w)^(q + 1) / sum(w^(q + 1)/t^q) for t > 0, and
    (sum t)^q <= (sum w)^(q - 1) * sum(t^q/w^(q - 1)) for t >= 0.
    """
    e, q = inequality(goal), exponent
    demand(1 <= q <= MAX_EXPONENT, f"the exponent must be from 1 to {MAX_EXPONENT}")
    demand(0 < len(terms) == len(weights), "each term needs one weight")
    needs = [fact(w, ">") for w in weights] + [fact(t, ">" if larger else ">=") for t in terms]
    pairs = list(zip(terms, weights, strict=True))
    if larger:
        other = together(total(terms) - e)
        margin = total(weights) ** (q + 1) - other**q * total(w ** (q + 1) / t**q for t, w in pairs)
    else:
        other = together(total(terms) + e)
        needs.append(fact(other, ">="))
        margin = other**q - total(weights) ** (q - 1) * total(t**q / w ** (q - 1) for t, w in pairs)
    checks = [check for need in dict.fromkeys(needs) for check in goal.asking(need)]
    return [*defined(goal, *terms, *weights), *checks, *goal.asking(fact(margin, goal.show.op))]
