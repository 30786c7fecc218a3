"""Where claims break: the values of a variable at which a hypothesis is tight, or a term turns or jumps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from symlearn.kernel.language.terms import (
    FOLDS,
    ONE,
    ZERO,
    And,
    App,
    Formula,
    Num,
    Term,
    Var,
    add,
    app,
    comparisons,
    fold_parts,
    mul,
    sub,
    substitute,
    subterms,
    variables,
)

STEP = "the step"  # no variable has this name
_MOST = 40  # equations of each kind
_AT_ZERO = ("ln", "log2", "log", "sqrt", "abs", "^", "factorial")


@dataclass(frozen=True)
class Jump:
    argument: Term  # something is discontinuous where this is an integer
    position: Term  # the value of the variable at which the argument equals STEP


@dataclass(frozen=True)
class Landmarks:
    """For one variable, as terms in the others."""

    name: str
    bounds: tuple[Term, ...]
    turns: tuple[Term, ...]
    jumps: tuple[Jump, ...]

    def within(self, known: frozenset[str]) -> "Landmarks":
        """Those that need only the known variables."""
        bounds, turns = (
            tuple(t for t in terms if variables(t) <= known) for terms in (self.bounds, self.turns)
        )
        # The position may lack a variable of the argument, as in ceil(min(x, y)).
        usable = known | {STEP, self.name}
        jumps = (jump for jump in self.jumps if variables(jump.position) | variables(jump.argument) <= usable)
        return Landmarks(self.name, bounds, turns, tuple(jumps))


def landmarks(names: Sequence[str], given: Sequence[Formula], show: Formula) -> dict[str, Landmarks]:
    written = list(dict.fromkeys(subterms(And((show, *given)))))
    folds = [fold_parts(t) for t in written if isinstance(t, App) and t.op in FOLDS]
    last_terms = [t for body, index, _, last in folds[:4] for t in subterms(substitute(body, {index: last}))]
    nodes = [t for t in dict.fromkeys((*written, *last_terms)) if isinstance(t, App) and t.free]
    tight = [(c.left, c.right) for c in comparisons(And(tuple(given)))]
    special = [(c.left, c.right) for c in comparisons(show)] + [pair for t in nodes for pair in _special(t)]
    rounded = [t.args[-1] for t in nodes if t.op in ("floor", "ceil", "binom_ge", "binom_le")][:_MOST]

    def solutions(name: str, equations: Iterable[tuple[Term, Term]]) -> tuple[Term, ...]:
        own = (pair for pair in equations if name in variables(pair[0]) | variables(pair[1]))
        return tuple(dict.fromkeys(t for pair in islice(own, _MOST) for t in solve(name, *pair)))

    return {
        name: Landmarks(
            name,
            solutions(name, tight),
            tuple(dict.fromkeys([ZERO, *solutions(name, special), *(Var(x) for x in names if x != name)])),
            tuple(Jump(t, x) for t in rounded for x in solutions(name, [(t, Var(STEP))])),
        ).within(frozenset(names))
        for name in names
    }


def _special(node: App) -> Iterator[tuple[Term, Term]]:
    args = node.args
    if node.op in _AT_ZERO or node.op == "/":
        yield args[1 if node.op == "/" else 0], ZERO
    if node.op in ("ln", "log2", "log", "^", "entropy"):
        yield args[0], ONE
    if node.op in ("min", "max", "kl", "binomial", "sauer"):
        yield from combinations(args[:4], 2)
    if node.op in ("binom_ge", "binom_le"):
        yield from ((args[2], ZERO), (args[2], args[0]), (args[2], mul(args[0], args[1])))
    if node.op in FOLDS:
        yield args[2], args[3]


def solve(name: str, left: Term, right: Term) -> Iterator[Term]:
    """Values of the variable at which the sides are equal, where undoing their operations finds any.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.language.printer import text
    >>> [text(t) for t in solve("x", parse_term("exp(2*x)"), parse_term("y"))]
    ['ln(y)/2']
    """
    if name in variables(right):
        left, right = (sub(left, right), ZERO) if name in variables(left) else (right, left)
    return islice(_undo(name, left, right), 4)


def _undo(name: str, term: Term, target: Term) -> Iterator[Term]:
    if not isinstance(term, App):
        if term == Var(name):
            yield target
        return
    holders = [k for k, arg in enumerate(term.args) if name in variables(arg)]
    if term.op in ("min", "max") or (term.op == "*" and target == ZERO):
        for k in holders:
            yield from _undo(name, term.args[k], target)
    elif len(holders) == 1:
        for inner in _inverses(term, holders[0], target):
            yield from _undo(name, term.args[holders[0]], inner)
    elif term.op == "/" and _degree(name, term.args[0]) == _degree(name, term.args[1]) == 1:
        yield from _undo(name, sub(term.args[0], mul(target, term.args[1])), ZERO)
    elif _degree(name, term) == 1:
        start, end = (substitute(term, {name: x}) for x in (ZERO, ONE))
        yield app("/", sub(target, start), sub(end, start))


def _inverses(term: App, k: int, target: Term) -> list[Term]:
    """The values of argument k at which the term equals the target."""
    others = term.args[:k] + term.args[k + 1 :]
    match term.op, k:
        case "+", _:
            return [sub(target, add(*others))]
        case "*", _:
            return [app("/", target, mul(*others))]
        case "/", _:
            return [app("/", others[0], target) if k else mul(target, others[0])]
        case "^", 0:
            root = app("^", target, app("/", 1, others[0]))
            even = isinstance(others[0], Num) and others[0].value % 2 == 0
            return [ZERO] if target == ZERO else [root, app("neg", root)] if even else [root]
        case "^", 1:
            return [app("log", target, others[0])]
        case "log", 0:
            return [app("^", others[0], target)]
    unary: dict[str, list[Term]] = {
        "neg": [app("neg", target)],
        "abs": [target, app("neg", target)],
        "exp": [app("ln", target)],
        "ln": [app("exp", target)],
        "log2": [app("^", 2, target)],
        "sqrt": [app("^", target, 2)],
        "floor": [app("ceil", target), add(app("floor", target), 1)],
        "ceil": [app("floor", target), add(app("ceil", target), -1)],
    }
    return unary.get(term.op, [])


def _degree(name: str, term: Term) -> int:
    """0 or 1 if the term has that degree in the variable, and else more."""
    if not isinstance(term, App) or name not in term.free:
        return int(term == Var(name))
    if term.op in ("+", "neg", "*"):
        degrees = [_degree(name, arg) for arg in term.args]
        return sum(degrees) if term.op == "*" else max(degrees)
    return _degree(name, term.args[0]) if term.op == "/" and name not in variables(term.args[1]) else 2
