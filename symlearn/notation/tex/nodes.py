"""The meaning of a formula, before the sorts of its names are known.

number, name          `text` has the digits or the name; a name's arguments are its subscripts
+ neg * / ^           as usual
call                  a function of the claim language, named in `text`
apply                 any other function, which is the first argument
sum prod maximum minimum integral all      the body, the variable and the two limits
norm dot grad transpose E Var Pr indicator O infinity
compare and or not    conditions; `text` has the sign
plain                 a condition in the claim language, in `text`, with its names as the arguments
unread                `text` has its LaTeX with # for each name, and the arguments are those names
either                two readings, and in `text` what the doubt is
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from symlearn.notation.tex.tokens import Unread

MAX_NODES = 10_000
BINDERS = ("sum", "prod", "maximum", "minimum", "integral", "all")
MOMENTS = ("E", "Var", "Pr")


@dataclass(frozen=True)
class Node:
    op: str
    args: tuple["Node", ...] = ()
    text: str = ""
    source: str = field(default="", compare=False, repr=False)  # as LaTeX, for messages
    size: int = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        # The two readings of an `either` share their parts, so a short formula can have a huge tree.
        size = 1 + sum(arg.size for arg in self.args)
        if size > MAX_NODES:
            raise Unread(f"the formula has more than the limit of {MAX_NODES:,} parts")
        object.__setattr__(self, "size", size)
        object.__setattr__(self, "_hash", hash((self.op, self.args, self.text)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Node"], tuple[object, ...]]:
        return Node, (self.op, self.args, self.text, self.source)  # hashes differ between processes

    def spelt(self, source: str) -> "Node":
        return Node(self.op, self.args, self.text, source)

    @property
    def family(self) -> str:
        """What x_t and x_{t+1} share, and x does not."""
        return f"{self.text}[]" if self.args else self.text

    @property
    def is_letter(self) -> bool:
        """Whether it is a name with no subscript."""
        return self.op == "name" and not self.args


def make(op: str, *args: Node, text: str = "") -> Node:
    return args[0] if op in ("+", "*", "and", "or") and len(args) == 1 else Node(op, args, text)


def number(value: int | str) -> Node:
    return Node("number", text=str(value))


def name(text: str) -> Node:
    return Node("name", text=text)


def compare(left: Node, sign: str, right: Node) -> Node:
    return Node("compare", (left, right), sign)


ZERO, ONE, INFINITY = number(0), number(1), Node("infinity")
CONSTANTS = (name("e"), name("pi"))


def walk(node: Node) -> Iterator[Node]:
    yield node
    for arg in node.args:
        yield from walk(arg)


def free_names(node: Node, subscripts: bool = True) -> Iterator[Node]:
    """Each occurrence of a name that nothing binds.

    >>> [x.text for x in free_names(make("sum", Node("name", (name("i"),), "a"), name("i"), ONE, name("n")))]
    ['a', 'n']
    """
    if node.op == "name" and node not in CONSTANTS:
        yield node
        if not subscripts:
            return
    args = node.args
    if node.op in BINDERS:
        yield from (found for found in free_names(args[0], subscripts) if found != args[1])
        args = args[2:]
    for arg in args:
        yield from free_names(arg, subscripts)


def families(*nodes: Node) -> frozenset[str]:
    return frozenset(found.family for node in nodes for found in free_names(node))


def substituted(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replace whole nodes. A bound variable that would capture a name is renamed."""
    if node in values:
        return values[node]
    if node.op in BINDERS:
        body, variable, *limits = node.args
        inner = {old: new for old, new in values.items() if variable not in walk(old)}
        if any(variable in free_names(new) for old, new in inner.items() if old in walk(body)):
            inner[variable] = variable = name(f"{variable.text}_inner")
        return replace(
            node, args=(substituted(body, inner), variable, *(substituted(x, values) for x in limits))
        )
    args = tuple([substituted(arg, values) for arg in node.args])
    if args == node.args:
        return node
    # An index is spelt from its source, so that must follow the change.
    is_index = node.op == "+" and all(x.op != "neg" or x.args[0].source for x in args)
    return Node(node.op, args, node.text, _sum_source(args) if is_index else node.source)


def _sum_source(terms: tuple[Node, ...]) -> str:
    signed = (f"-{x.args[0].source}" if x.op == "neg" else f"+{x.source or x.text}" for x in terms)
    return "".join(signed).removeprefix("+")


def summands(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    if node.op == "+":
        return [pair for arg in node.args for pair in summands(arg, sign)]
    return summands(node.args[0], -sign) if node.op == "neg" else [(sign, node)]


def plain(condition: str) -> Node:
    """A condition that is already in the claim language.

    >>> [x.family for x in plain("all(a[t] > exp(c), (t, 1, 9))").args]
    ['a[]', 'c']
    """
    bound = re.findall(r",\s*\((\w+)\s*,", condition)
    found = re.findall(r"(?<![\w.])([^\W\d]\w*)\b(?!\s*\()(\s*\[)?", condition)
    names = [
        Node("name", (ZERO,) if bracket else (), text)
        for text, bracket in found
        if text not in (*bound, "and", "or", "not", "implies", "oo", "e", "pi")
        and not (bracket and text in MOMENTS)
    ]
    return Node("plain", tuple(dict.fromkeys(names)), condition, condition)
