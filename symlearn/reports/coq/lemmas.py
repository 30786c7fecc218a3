"""Instances of the prelude's lemmas, written out so that linear arithmetic can use them."""

from symlearn.kernel.language.terms import And, App, Cmp, Formula, Or, Term, add, app, compare, sub
from symlearn.reports.coq.steps import Piece, Place, Step


def _one_of(*cases: tuple[Formula, Formula]) -> Or:
    return Or(tuple(map(And, cases)))


def _specification(term: App) -> Formula:
    x, y = term.args[0], term.args[-1]

    def equals(value: Term | int) -> Cmp:
        return compare(term, "==", value)

    match term.op:
        case "floor":
            return And((Cmp("<", sub(x, 1), term), Cmp("<=", term, x)))
        case "ceil":
            return And((Cmp("<=", x, term), Cmp("<", term, add(x, 1))))
        case "abs":
            return _one_of((compare(0, "<=", x), equals(x)), (compare(x, "<", 0), equals(app("neg", x))))
        case "max" | "min":
            first, second = (y, x) if term.op == "max" else (x, y)
            return _one_of((Cmp("<=", x, y), equals(first)), (Cmp("<", y, x), equals(second)))
    signs = (
        (compare(0, "<", x), equals(1)),
        (compare(x, "<", 0), equals(-1)),
        (compare(x, "==", 0), equals(0)),
    )
    return _one_of(*signs)


def specified(place: Place, term: App) -> Step:
    """The comparisons that define floor, ceil, abs, max, min or sign."""
    return place.by(_specification(term), f"{term.op}_spec", *term.args)


def ordered(pair: tuple[Term, Term], images: tuple[Term, Term]) -> Or:
    """The images compare as the pair does."""
    (a, b), (c, d) = pair, images
    cases = (
        (Cmp("<", a, b), Cmp("<", c, d)),
        (Cmp("==", a, b), Cmp("==", c, d)),
        (Cmp("<", b, a), Cmp("<", d, c)),
    )
    return _one_of(*cases)


def same_order(place: Place, pair: tuple[Term, Term], images: tuple[Term, Term], *proof: Piece) -> Step:
    return place.by(ordered(pair, images), *proof)


def integer(place: Place, k: Term) -> Step:
    return place.by(Cmp("==", app("floor", k), k), "whole_IZR", k)


def gap(place: Place, x: Term, y: Term, whole_x: Step, whole_y: Step) -> Step:
    """No integer lies strictly between y and y + 1."""
    return place.by(Or((Cmp("<=", x, y), Cmp("<=", add(y, 1), x))), "whole_gap", whole_x, whole_y)
