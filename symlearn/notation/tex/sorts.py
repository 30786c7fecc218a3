"""Work out which names are vectors or random variables, from how a statement uses them."""

from collections.abc import Iterator

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.conditions import OTHER
from symlearn.notation.tex.grammar import is_coefficient
from symlearn.notation.tex.nodes import BINDERS, MOMENTS, Node, families, free_names, walk
from symlearn.notation.tex.problems import Problem

_ORDERS = ("<", "<=", ">", ">=")
_ALWAYS_RANDOM = "XYZ"
_NEVER_RANDOM = (
    "mu",
    "lam",
    "eta",
    "alpha",
    "beta",
    "gamma",
    "delta",
    "rho",
    "kappa",
    "n",
    "t",
)  # unless declared


class Sorts:
    def __init__(self, problem: Problem) -> None:
        self.known: dict[str, str] = dict(problem.sorts)
        self.properties = problem.properties
        self.vector_terms: set[Node] = set()  # those that are not names
        nodes = [x for node in problem.nodes for x in walk(node)]
        ordered = (arg for x in nodes if x.op == "compare" and x.text in _ORDERS for arg in x.args)
        self.numbers = {x.family for x in ordered if x.op == "name"} | {x.text for x in problem.definitions}
        self.numbers |= {family for family, sort in self.known.items() if sort in (Sort.INT, Sort.REAL)}
        for x in nodes:
            if x.op == "name" and "_bold" in x.text:
                self.known.setdefault(x.family, OTHER if x.text[0].isupper() else Sort.VECTOR)
        size = -1
        while size != (size := len(self.known) + len(self.vector_terms)):
            for x in nodes:
                self.learn_from(x)
        self.find_random(problem)

    def of(self, node: Node) -> str:
        return self.known.get(node.family, Sort.REAL)

    def is_function(self, node: Node) -> bool:
        """Whether it applies a function of the claim language to one vector."""
        head, *points = node.args
        is_declared = head.is_letter and self.of(head) == Sort.FUNCTION and head.text in self.properties
        return is_declared and len(points) == 1 and not self.is_number(points[0])

    def is_vector(self, node: Node) -> bool:
        if node.op == "name":
            return self.of(node) == Sort.VECTOR
        if node.op in ("+", "neg", "*"):
            return (
                sum(map(self.is_vector, node.args)) == 1
                if node.op == "*"
                else any(map(self.is_vector, node.args))
            )
        if node.op in ("/", "sum", "^", "either"):
            return self.is_vector(node.args[0])
        return node.op == "grad" or node in self.vector_terms

    def is_number(self, node: Node) -> bool:
        """Whether it is certainly a number."""
        if node.op == "name":
            return node.family in self.numbers
        if node.op in ("+", "*", "neg", "/", "^"):
            parts = node.args[:1] if node.op in ("/", "^") else node.args
            return (any if node.op == "+" else all)(map(self.is_number, parts))
        return is_coefficient(node) and node.text != "0"

    def is_scalar_factor(self, node: Node) -> bool:
        """Beside a vector, a capital letter or a term that is not read may be a matrix."""
        if self.is_vector(node):
            return False
        if self.is_number(node) or is_coefficient(node) or node.op == "/":
            return True
        if node.op == "name":
            return node.text[0].islower() and self.of(node) == Sort.REAL
        return node.op in ("+", "*", "neg", "^") and all(map(self.is_scalar_factor, node.args))

    def learn_from(self, node: Node) -> None:
        if node.op == "dot" or (node.op == "norm" and not node.text):
            vectors = node.args
        elif node.op in ("apply", "grad") and self.is_function(node):
            vectors = node.args[1:]
        elif node.op == "+" or (node.op == "compare" and node.text == "=="):
            vectors = node.args if any(map(self.is_vector, node.args)) else ()
        else:
            return
        for vector in vectors:
            self.mark(vector)

    def mark(self, node: Node) -> None:
        if self.is_number(node) or node.op == "number":
            return
        if node.op == "name":
            self.known.setdefault(node.family, OTHER if node.text[0] in "AHIMQW" else Sort.VECTOR)
        elif node.op in ("+", "neg"):
            for part in node.args:
                self.mark(part)
        elif node.op in ("/", "sum", "^"):
            self.mark(node.args[0])
        elif node.op != "*":
            self.vector_terms.add(node)
        else:
            vectors = [x for x in node.args if self.is_vector(x)]
            candidates = [x for x in node.args if not self.is_number(x)]
            self.mark((vectors or [x for x in candidates if not is_coefficient(x)] or candidates)[-1])

    def find_random(self, problem: Problem) -> None:
        """To take a constant for random only weakens a claim, so a name is constant only for a reason."""
        with_moments = [node for node in problem.nodes if any(x.op in MOMENTS for x in walk(node))]
        outside = {family for node in with_moments for family in _outside_moments(node)}
        indices = {x.args[1] for node in with_moments for x in walk(node) if x.op in BINDERS}
        for moment in (x for node in with_moments for x in walk(node) if x.op in MOMENTS):
            for found in free_names(moment, subscripts=False):
                is_constant = found.family in outside or (
                    found.family in self.numbers and _is_bounded(found, problem)
                )
                if found.text[0] in _ALWAYS_RANDOM and self.of(found) == Sort.REAL:
                    self.known[found.family] = Sort.RANDOM
                elif found not in indices and not is_constant and found.family not in _NEVER_RANDOM:
                    self.known.setdefault(found.family, Sort.RANDOM)


def _is_bounded(found: Node, problem: Problem) -> bool:
    """Whether a hypothesis of its own speaks of it as a number."""
    plain = [x for x in problem.given if not any(part.op in MOMENTS for part in walk(x))]
    return found in problem.definitions or (found.text[0].islower() and found.family in families(*plain))


def _outside_moments(node: Node) -> Iterator[str]:
    if node.op in BINDERS:  # the limits of a sum are never random
        yield from families(*node.args[2:])
    if node.op == "name":
        yield node.family
    elif node.op in MOMENTS:
        yield from (family for x in walk(node) if x.op in BINDERS for family in families(*x.args[2:]))
    else:
        for arg in node.args:
            yield from _outside_moments(arg)
