"""Equivalent forms of a claim about numbers."""

from itertools import product

from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    App,
    Cmp,
    Num,
    Var,
    add,
    app,
    children,
    mul,
    sub,
    substitute,
    with_children,
)

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def rebuilt(claim, change, names=None):
    """With the change made to each formula, and `let` written out."""
    names = names or {}
    sorts = {key: [names.get(x, x) for x in claim.table.get(key, [])] for key in ("int", "real", "class")}
    return read_claim(
        {**sorts, "given": [text(change(f)) for f in claim.given], "show": text(change(claim.show))}
    )


def upwards(node, change):
    if isinstance(node, Num | Var):
        return node
    return change(with_children(node, [upwards(child, change) for child in children(node)]))


def sides_moved(claim):
    """Each a <= b becomes 3*(b - a) + 1 >= 1."""

    def moved(node):
        if not isinstance(node, Cmp):
            return node
        return Cmp(MIRRORED[node.op], add(mul(3, sub(node.right, node.left)), 1), add(1))

    return rebuilt(claim, lambda formula: upwards(formula, moved))


def summands(term):
    if isinstance(term, App) and term.op == "+":
        return [part for arg in term.args for part in summands(arg)]
    if isinstance(term, App) and term.op == "neg":
        return [app("neg", part) for part in summands(term.args[0])]
    return [term]


def distributed(node):
    match node:
        case App("*", factors):
            return add(*(mul(*chosen) for chosen in product(*map(summands, factors))))
        case App("/", (top, bottom)):
            return add(*(app("/", part, bottom) for part in summands(top)))
        case App("^", (base, Num(2 | 3 as k))):
            return distributed(App("*", (base,) * int(k)))
    return node


def multiplied_out(claim):
    """Also inside functions and denominators."""
    return rebuilt(claim, lambda formula: upwards(formula, distributed))


def renamed(claim):
    """The alphabetical order of the variables is reversed."""
    numbers = sorted((*claim.integers, *claim.reals), reverse=True)
    names = {old: f"v{place}" for place, old in enumerate(numbers)}
    return rebuilt(
        claim, lambda formula: substitute(formula, {old: Var(new) for old, new in names.items()}), names
    )


REWRITINGS = (sides_moved, multiplied_out, renamed)
