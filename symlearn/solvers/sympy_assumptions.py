"""What the assumptions of a SymPy symbol say, however they are spelt."""

import sympy
from sympy.core.facts import InconsistentAssumptions

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.terms import Formula, Term, app, compare, mul

SIGNS = {  # the strongest first
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def expressible(name: str, stated: dict[str, bool]) -> list[str]:
    """Assumptions that the claim language can state, and that say all that these do of a real number."""
    try:
        real = sympy.Dummy(**{"real": True, **stated})
    except InconsistentAssumptions:
        real = None
    if real is None or not real.is_real:
        raise InputError(f"the symbol {name} must range over the reals or the integers")
    signs = [key for key in SIGNS if getattr(real, f"is_{key}")]
    kinds = [key for key in ("integer", "noninteger", "even", "odd") if getattr(real, f"is_{key}")]
    kept = signs[:1] + kinds
    rebuilt = sympy.Dummy(real=True, **dict.fromkeys(kept, True))
    if any(getattr(rebuilt, f"is_{key}", None) != truth for key, truth in stated.items()):
        raise InputError(f"the claim language cannot state the assumptions of the symbol {name}")
    return kept


def conditions(x: Term, assumptions: list[str]) -> list[Formula]:
    """Those that the assumptions put on x, apart from its being an integer."""
    twice_its_half = mul(2, app("floor", app("/", x, 2)))
    meanings = {key: compare(x, op, 0) for key, op in SIGNS.items()} | {
        "even": compare(x, "==", twice_its_half),
        "odd": compare(x, "!=", twice_its_half),
        "noninteger": compare(x, "!=", app("floor", x)),
    }
    return [meanings[key] for key in assumptions if key in meanings]
