"""A second evaluator of the claim language: slow, obvious, and without any code of the kernel.

Python's own parser reads the text. A term is then a Fraction, a name, or a tuple (operator, *arguments).
A point maps each name to its value, or, if the name is an abbreviation, to a term. A sequence or a random
variable is a function of the point and the indices. With `point["total"]`, formulas are read as proofs of
format 2 read them, where a function is 0 outside its domain.
"""

import ast
from fractions import Fraction
from functools import lru_cache, reduce

from .functions import FUNCTIONS, ONE, ZERO
from .reals import NoValue, Unsure, add, at_most, floor, integer, multiply, need, sign, subtract
from .vectors import ON_VECTORS, coordinatewise, is_zero

MAX_TERMS, MAX_LENGTH, MAX_OUTCOMES = 400, 2500, 300
# These stand for an endless range and for all reals. No generated witness lies outside them.
HORIZON, SOME_REALS = 30, [Fraction(k, 2) for k in (-4, -2, -1, 0, 1, 2, 3, 4, 6)]
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
OPERATORS |= {ast.USub: "neg", ast.Not: "not", ast.And: "and", ast.Or: "or"}
OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
# Written op(body, (index, first, last)). Each combines the body's values over the range.
BINDERS = {
    "sum": lambda values: reduce(lambda x, y: coordinatewise(add, x, y), values, ZERO),
    "prod": lambda values: reduce(multiply, values, ONE),
    "maximum": lambda values: need(values) or FUNCTIONS["max"](*values),
    "minimum": lambda values: need(values) or FUNCTIONS["min"](*values),
}
OVER_A_RANGE = {"max": "maximum", "min": "minimum"}


class Undrawn(Exception):
    """Its arguments are a source of chance that has no outcome yet, and the chances of its outcomes."""


@lru_cache(maxsize=20_000)
def parse(text):
    """
    >>> parse("-x^2")
    ('neg', ('^', 'x', Fraction(2, 1)))
    """
    at_most(len(text), MAX_LENGTH)
    source = text.replace("^", "**").strip()

    def read(node):
        match node:
            case ast.Constant(int(number)):
                return Fraction(number)
            case ast.Constant():  # a decimal is exact
                return Fraction(ast.get_source_segment(source, node))
            case ast.Name(name):
                return (name,) if name in ("e", "pi") else name
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)], read(left), read(right)
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)], read(operand)
            case ast.BoolOp(op, parts):
                return OPERATORS[type(op)], *map(read, parts)
            case ast.Compare(first, ops, others):
                sides = [read(side) for side in (first, *others)]
                return "and", *((OPERATORS[type(op)], *sides[k : k + 2]) for k, op in enumerate(ops))
            case ast.Call(ast.Name(name), [body, ast.Tuple(limits)]):
                return OVER_A_RANGE.get(name, name), read(body), *map(read, limits)
            case ast.Subscript(ast.Name("E" | "Var" | "Pr" as name), inside):
                return name, read(inside)
            case ast.Subscript(ast.Name(name), indices):
                return "[]", name, *map(read, getattr(indices, "elts", [indices]))
            case ast.Call(ast.Name(name), args):
                return name, *map(read, args)
        raise SyntaxError(f"the second evaluator cannot read {text}")

    return read(ast.parse(source, mode="eval").body)


def free(term):
    if isinstance(term, str):
        return {term}
    if isinstance(term, Fraction):
        return set()
    op, *args = term
    if op in (*BINDERS, "all", "any"):
        return (free(args[0]) - {args[1]}).union(*map(free, args[2:]))
    return set().union(*map(free, args))


def operators(term):
    return {term[0]}.union(*map(operators, term[1:])) if isinstance(term, tuple) else set()


def value(term, point):
    """Raise NoValue if the term is undefined at the point, and Unsure if that or its value is not clear."""
    if type(term) is Fraction:
        return term
    if type(term) is str:
        found = point[term]
        return (
            value(found, point) if type(found) in (tuple, str) else found(point) if callable(found) else found
        )
    try:
        return applied(*term, point=point)
    except NoValue:
        if "total" in point:
            return ZERO
        raise


def applied(op, *args, point):
    if op in BINDERS:
        body, index, *limits = args
        if "oo" in free(("+", *limits)):
            raise Unsure
        return BINDERS[op]([value(body, {**point, index: k}) for k in indices(limits, point)])
    match op, args:
        case "[]", (name, *at):
            return point[name](point, *(integer(value(index, point)) for index in at))
        case "indicator", (condition,):
            return ONE if truth(condition, point) else ZERO
        case "Pr", (event,):
            return value(("E", ("indicator", event)), point)
        case "Var", (x,):
            return value(("E", ("^", ("-", x, ("E", x)), ONE + ONE)), point)
        case "E", (x,):
            return reduce(add, (multiply(p, found) for p, found in outcomes(value, x, point)))
        case "finite", (("E", _),):  # every law here has finitely many outcomes
            return ONE
        case "finite" | "integral", _:
            raise Unsure
        case "grad", (name, at):
            return point[name].gradient(value(at, point))
        case "log", (x,):
            args = x, "log base"
    parts = [value(arg, point) for arg in args]
    if op in FUNCTIONS:
        return coordinatewise(FUNCTIONS[op], *parts)
    return ON_VECTORS[op](*parts) if op in ON_VECTORS else point[op].value(*parts)


def indices(limits, point):
    low, high = (None if x in ("oo", ("neg", "oo")) else value(x, point) for x in limits)
    if "total" in point:  # the integers between the limits
        low, high = low if low is None else -floor(-low), high if high is None else floor(high)
    first, last = (None if x is None else integer(x) for x in (low, high))
    first = min(last or 0, 0) - HORIZON // 3 if first is None else first
    last = first + HORIZON if last is None else last
    at_most(last - first, MAX_TERMS)
    return map(Fraction, range(first, last + 1))


def outcomes(evaluate, node, point):
    """The result at each outcome of the laws that the node reaches, with the probability of that outcome."""
    found, pending = [], [(ONE, {})]
    while pending:
        weight, drawn = pending.pop()
        try:
            found.append((weight, evaluate(node, {**point, "drawn": drawn})))
        except Undrawn as law:
            source, chances = law.args
            pending += [(multiply(weight, p), {**drawn, source: k}) for k, p in enumerate(chances) if sign(p)]
        at_most(len(found), MAX_OUTCOMES)
    return found


def truth(formula, point):
    """`and`, `or` and quantifiers over a range guard from the left."""
    op, *args = formula
    if op == "not":
        return not truth(args[0], point)
    if op in ("and", "or"):
        return (all if op == "and" else any)(truth(part, point) for part in args)
    if op in ("all", "any"):
        body, name, *limits = args
        if limits:
            each = (truth(body, {**point, name: k}) for k in indices(limits, point))
            return all(each) if op == "all" else any(each)
        wanted = body if op == "all" else ("not", body)
        return unanimous({status(wanted, {**point, name: x}) for x in SOME_REALS}) == (op == "all")
    difference = coordinatewise(subtract, value(args[0], point), value(args[1], point))
    if op in ("==", "!="):
        return is_zero(difference) == (op == "==")
    return sign(difference) in SIGNS[op]


def unanimous(found):
    """Whether it holds in cases that have no order. False in one and undefined in another may be either."""
    if "unsure" in found or {"false", "undefined"} <= found:
        raise Unsure
    need("undefined" not in found)
    return "false" not in found


def surely(formula, point):
    return unanimous({found for _, found in outcomes(status, formula, point)})


def status(formula, point, test=truth):
    """One of "true", "false", "undefined" and "unsure"."""
    try:
        return "true" if test(formula, point) else "false"
    except NoValue:
        return "undefined"
    except Unsure:
        return "unsure"


def verdict(claim, point):
    """What a claim's table says at a point: "outside", "holds", "refuted", "undefined" or "unsure"."""
    point = point | {name: parse(body) for name, body in claim.get("let", {}).items()}
    if "log_base" in claim:
        point["log base"] = parse(claim["log_base"])
    given = [status(parse(hypothesis), point, surely) for hypothesis in claim.get("given", ())]
    if "false" in given:  # even if another hypothesis is undefined
        return "outside"
    if "unsure" in given:
        return "unsure"
    if "undefined" in given:
        return "undefined"
    shown = status(parse(claim["show"]), point, surely)
    return {"true": "holds", "false": "refuted"}.get(shown, shown)


def hypothesis_status(formula, point):
    """In a goal, an undefined comparison among the hypotheses is simply false."""
    op, *parts = formula
    if op in ("and", "or"):
        decisive, otherwise = ("false", "true") if op == "and" else ("true", "false")
        for part in parts:
            found = hypothesis_status(part, point)
            if found == decisive:
                return found
            if found == "unsure":
                otherwise = found
        return otherwise
    found = status(formula, point)
    return "false" if found == "undefined" else found


def goal_status(goal, point):
    """A goal is false where its hypotheses hold, and its conclusion is defined and false."""
    given = hypothesis_status(("and", *map(parse, goal.given)), point)
    if given == "false":
        return "true"
    shown = status(parse(goal.show), point)
    if shown in ("true", "undefined"):
        return "true"
    return "false" if (given, shown) == ("true", "false") else "unsure"
