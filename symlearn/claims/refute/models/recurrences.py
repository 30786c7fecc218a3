"""Recurrences that the hypotheses state, as rules for the rest of a sequence, and invariants for them."""

from collections.abc import Iterator

from symlearn.claims.refute.models.shapes import hypothesis_ranges
from symlearn.kernel.checks.models.folding import Vector, plus
from symlearn.kernel.checks.models.frames import offset
from symlearn.kernel.checks.models.model import Model, recurrent
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import INFINITY, Sort, is_random
from symlearn.kernel.language.terms import (
    TRUE,
    App,
    Cmp,
    Formula,
    Term,
    Var,
    app,
    bound_name,
    compare,
    conjunction,
    substitute,
    subterms,
    variables,
)


def _member(term: Term, index: str | None) -> tuple[str, int | None] | None:
    """The name of a member of a sequence, and how far its index is past the given one."""
    match term:
        case App("entry" | "vector", (Var(name), at)):
            return name, offset(at, index)
    return None


def recurrences(claim: Claim, endless: bool, tight: bool) -> dict[str, Vector]:
    """Those over endless ranges, or over any. With `tight`, an inequality is taken as an equation.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> from symlearn.kernel.language.printer import text
    >>> given = ["all(a[t + 1] == t*a[t], (t, 1, oo))"]
    >>> claim = read_claim({"real": ["a[n]"], "given": given, "show": "a[2] > 0"})
    >>> text(recurrences(claim, endless=True, tight=False)["a"][0])
    '(n - 1)*a[n - 1]'
    """
    found: dict[str, Vector] = {}
    for op in ("==", "<=", ">=") if tight else ("==",):
        for quantifier, condition in hypothesis_ranges(claim):
            if not isinstance(condition, Cmp) or condition.op != op or is_random(condition):
                continue
            t = bound_name(quantifier) or ""
            for side, other in ((condition.left, condition.right), (condition.right, condition.left)):
                name, shift = _member(side, t) or ("", None)
                if shift is None or name in found or (endless and quantifier.limits[1] != INFINITY):
                    continue
                (index,), members = claim.sorts[name].indices, (_member(x, t) for x in subterms(other))
                own = [at for member, at in filter(None, members) if member == name]
                earlier = all(at is not None and at < shift for at in own)
                if earlier and (own or op == "==") and index not in variables(other) - {t}:
                    found[name] = (substitute(other, {t: plus(Var(index), -shift)}),)
                    break
    return found


def invariants(claim: Claim, model: Model) -> Iterator[Formula]:
    """Conditions that the recurrences may keep, and that their definedness or a hypothesis may need."""
    yield TRUE
    names = recurrent(claim, model)
    numbers = [name for name in names if claim.sorts[name].sort == Sort.REAL]
    if not numbers:
        return
    index = Var(claim.sorts[names[0]].indices[0])
    stated = []
    for quantifier, condition in hypothesis_ranges(claim):
        t = bound_name(quantifier) or ""
        members = list(filter(None, (_member(x, t) for x in subterms(condition))))
        if quantifier.limits[1] == INFINITY and members and all(at == 0 for _, at in members):
            stated.append(substitute(condition, {t: index}))
    if stated:
        yield conjunction(stated)
    members_now = [app("entry", Var(name), index) for name in numbers]
    for op in (">", ">="):
        yield conjunction([*(compare(x, op, 0) for x in members_now), *stated])
    yield conjunction([*(c for x in members_now for c in (compare(x, ">", 0), compare(x, "<", 1))), *stated])
