"""Hypotheses that authors forget to put on sequences, random variables and functions."""

from collections.abc import Iterator

from symlearn.claims.repair.edits import assuming
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import (
    And,
    App,
    Formula,
    Quantified,
    Term,
    Var,
    app,
    bound_name,
    children,
    compare,
    nodes,
    subterms,
    variables,
)


def omissions(claim: Claim) -> Iterator[tuple[str, Claim]]:
    """Each change in words, and the claim with it, the weaker of two first.

    >>> claim = read_claim({"real": ["a[t]"], "show": "sum(a[t], (t, 1, 3)) >= 0"})
    >>> next(omissions(claim))[0]
    'assume all(a[t] >= 0, (t, 1, 3))'
    """
    for hypothesis in dict.fromkeys(map(text, _conditions(claim))):
        yield f"assume {hypothesis}", assuming(claim, hypothesis)
    random = claim.named(Sort.RANDOM)
    if set(random) - set(claim.independent) and (len(random) > 1 or claim.sorts[random[0]].indices):
        yield (
            f"assume {', '.join(random)} independent",
            read_claim({**claim.table, "independent": list(random)}),
        )
    for place, name in enumerate(claim.named(Sort.FUNCTION)):
        if App("convex") not in (known := claim.sorts[name].properties):
            lines = list(claim.table["function"])
            lines[place] += ", convex" if known else ": convex"
            yield f"assume {name} convex", read_claim({**claim.table, "function": lines})


def _usual(x: App) -> Iterator[Formula]:
    if x.op == "vector":
        yield compare(app("norm", x), "<=", 1)
        return
    yield from (compare(x, ">=", 0), compare(x, ">", 0), And((compare(0, "<=", x), compare(x, "<=", 1))))
    if x.op == "random":
        yield compare(app("E", x), "==", 0)


def _members(node: Term | Formula, claim: Claim, indices: tuple[Term, ...]) -> Iterator[App]:
    """The vectors, random variables without a law and members of sequences that have just these indices."""
    for term in subterms(node):
        match term:
            case App("entry" | "vector" | "random", (Var(name), *own)) if name in claim.sorts:
                if tuple(own) == indices and claim.sorts[name].law is None:
                    yield term


def _conditions(claim: Claim) -> Iterator[Formula]:
    for x in _members(claim.show, claim, ()):
        yield from _usual(x)
    for node in nodes(claim.show):
        if bound_name(node) is None or (isinstance(node, App) and node.op == "integral"):
            continue
        body, index, *limits = children(node)
        ends = tuple(limit for limit in limits if isinstance(limit, Term))
        if isinstance(index, Var) and ends and all(variables(end) <= claim.sorts.keys() for end in ends):
            for x in _members(body, claim, (index,)):
                yield from (Quantified(True, condition, index, ends) for condition in _usual(x))
