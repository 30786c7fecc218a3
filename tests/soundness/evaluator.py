"""A second evaluator of the claim language: slow, obvious, and without any code of the kernel.

Python's own parser reads the text. A term is then a Fraction, a name, or a tuple (operator, *arguments).
A point maps each name to its value, or, if the name is an abbreviation, to a term.
"""

import ast
from fractions import Fraction
from functools import lru_cache, reduce

from .functions import FUNCTIONS, ONE, ZERO
from .reals import NoValue, Unsure, add, at_most, integer, multiply, sign, subtract

MAX_TERMS, MAX_LENGTH = 400, 2500
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
OPERATORS |= {ast.USub: "neg", ast.Not: "not", ast.And: "and", ast.Or: "or"}
OPERATORS |= {ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
# Written op(body, (index, first, last)). Each combines the body's values over the range.
BINDERS = {
    "sum": lambda values: reduce(add, values, ZERO),
    "prod": lambda values: reduce(multiply, values, ONE),
}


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
                return name, read(body), *map(read, limits)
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
    if op in BINDERS:
        return (free(args[0]) - {args[1]}) | free(args[2]) | free(args[3])
    return set().union(*map(free, args))


def operators(term):
    return {term[0]}.union(*map(operators, term[1:])) if isinstance(term, tuple) else set()


def value(term, point):
    """Raise NoValue if the term is undefined at the point, and Unsure if that or its value is not clear."""
    if type(term) is Fraction:
        return term
    if type(term) is str:
        found = point[term]
        return value(found, point) if type(found) in (tuple, str) else found
    op, *args = term
    if op in BINDERS:
        body, index, *limits = args
        first, last = (integer(value(limit, point)) for limit in limits)
        at_most(last - first, MAX_TERMS)
        return BINDERS[op]([value(body, {**point, index: Fraction(k)}) for k in range(first, last + 1)])
    if op == "log" and len(args) == 1:
        args.append("log base")
    return FUNCTIONS[op](*[value(arg, point) for arg in args])


def truth(formula, point):
    """`and` and `or` guard from the left."""
    op, *args = formula
    if op == "not":
        return not truth(args[0], point)
    if op in ("and", "or"):
        return (all if op == "and" else any)(truth(part, point) for part in args)
    return sign(subtract(value(args[0], point), value(args[1], point))) in SIGNS[op]


def status(formula, point):
    """One of "true", "false", "undefined" and "unsure"."""
    try:
        return "true" if truth(formula, point) else "false"
    except NoValue:
        return "undefined"
    except Unsure:
        return "unsure"


def verdict(claim, point):
    """What a claim's table says at a point: "outside", "holds", "refuted", "undefined" or "unsure"."""
    point = point | {name: parse(body) for name, body in claim.get("let", {}).items()}
    if "log_base" in claim:
        point["log base"] = parse(claim["log_base"])
    given = [status(parse(hypothesis), point) for hypothesis in claim.get("given", ())]
    if "false" in given:  # even if another hypothesis is undefined
        return "outside"
    if "unsure" in given:
        return "unsure"
    if "undefined" in given:
        return "undefined"
    shown = status(parse(claim["show"]), point)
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
