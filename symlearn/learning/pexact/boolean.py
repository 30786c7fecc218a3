"""Boolean functions on {0,1}^n, as disjunctions of terms over the variables x1, x2, ..."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from symlearn.concepts.finite import members
from symlearn.kernel.errors import InputError, excerpt
from symlearn.learning.parameters import check_count

MAX_VARIABLES = 2_000
MAX_LISTED = 20  # variables of a cube whose points are listed one by one
MAX_TERMS = 5_000  # of a formula that is read from text, once multiplied out
MAX_NESTING = 100

Bits = tuple[int, ...]
Term = tuple[int, int]  # the masks of the variables that must be 1 and of those that must be 0; x1 is bit 0

_DIGITS = bytes.maketrans(b"\0\1", b"01")


def mask(point: Sequence[int]) -> int:
    """
    >>> bin(mask((1, 1, 0, 1)))
    '0b1011'
    """
    # The bytes of an array would be its memory, not its entries.
    return int(bytes(point if type(point) is tuple else map(int, point)).translate(_DIGITS)[::-1], 2)


def bits(ones: int, n: int) -> Bits:
    """
    >>> bits(0b1011, 5)
    (1, 1, 0, 1, 0)
    """
    return tuple(ones >> i & 1 for i in range(n))


def check_variables(n: int, least: int = 1, most: int = MAX_VARIABLES) -> None:
    check_count(n, "the number of variables", least, most)


def cube(n: int) -> list[Bits]:
    """The points of {0,1}^n in lexicographic order.

    >>> cube(2)
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    check_variables(n, most=MAX_LISTED)
    return list(product((0, 1), repeat=n))


@dataclass(frozen=True, slots=True)
class Dnf:
    """A formula in disjunctive normal form. Two are equal if they have the same terms.

    >>> f = Dnf.parse("x1 and (x2 or not x3)")
    >>> print(f)
    x1 and x2 or x1 and not x3
    >>> f((1, 0, 0)), f((1, 0, 1))
    (True, False)
    """

    terms: frozenset[Term]

    @staticmethod
    def parse(text: str) -> Dnf:
        """Read `not`, `and`, `xor`, `or` (tightest first), brackets, constants, and ranges like x1..x9."""
        return _Reader(text).formula()

    def __call__(self, point: Sequence[int]) -> bool:
        x = mask(point)
        return any(x & ones == ones and not x & zeros for ones, zeros in self.terms)

    def __or__(self, other: Dnf) -> Dnf:
        return Dnf(self.terms | other.terms)

    def __str__(self) -> str:
        terms = sorted(map(_literals, self.terms), key=lambda term: (len(term), term))
        words = (
            " and ".join(f"not x{i + 1}" if negated else f"x{i + 1}" for i, negated in term) for term in terms
        )
        return " or ".join(word or "true" for word in words) or "false"

    def __repr__(self) -> str:
        return f"Dnf.parse({str(self)!r})"

    @property
    def width(self) -> int:
        """The number of the last variable that it mentions."""
        return max(((ones | zeros).bit_length() for ones, zeros in self.terms), default=0)

    def check_width(self, n: int) -> None:
        if self.width > n:
            raise InputError(f"a formula mentions x{self.width}, but there are only {n} variables")

    @property
    def monotone(self) -> bool:
        """Whether no variable is negated."""
        return not any(zeros for _, zeros in self.terms)

    def reduced(self) -> Dnf:
        """Without the terms that imply another. For a monotone function this is its one minimal DNF."""
        kept: list[Term] = []
        for term in sorted(self.terms, key=length):
            if not absorbed(term, kept):
                kept.append(term)
        return Dnf(frozenset(kept))


FALSE, TRUE = Dnf(frozenset()), Dnf(frozenset({(0, 0)}))


def monomial(ones: int, zeros: int = 0) -> Dnf:
    """
    >>> print(monomial(0b101, 0b010))
    x1 and not x2 and x3
    """
    return FALSE if ones & zeros else Dnf(frozenset({(ones, zeros)}))


def length(term: Term) -> int:
    return (term[0] | term[1]).bit_count()


def absorbed(term: Term, others: Iterable[Term]) -> bool:
    """Whether the term implies one of the others."""
    ones, zeros = term
    return any(a & ones == a and b & zeros == b for a, b in others)


def _literals(term: Term) -> list[tuple[int, bool]]:
    return sorted((i, negated) for negated in (False, True) for i in members(term[negated]))


_TOKEN = re.compile(r"[xv]_?\d+\s*\.\.\.?\s*(?:[xv]_?)?\d+|\w+|&&|\|\||\S")
_VARIABLES = re.compile(r"[xv]_?(\d{1,9})(?:\s*\.+\s*[xv]?_?(\d{1,9}))?")
_SPELLINGS = {
    spelling: word
    for word, spellings in {
        "or": "| || ∨ +", "xor": "^ ⊕", "and": "& && ∧ * ·", "not": "! ~ ¬", "true": "1", "false": "0",
    }.items()
    for spelling in spellings.split()
}  # fmt: skip
_OPERATORS = ("or", "xor", "and")
_Tree = Dnf | tuple[str, list["_Tree"]]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [(found[0].lower(), found.start()) for found in _TOKEN.finditer(text.lower())]
        self.tokens.append(("", len(text)))
        self.at = 0
        self.known: dict[tuple[int, bool], Dnf] = {}

    def formula(self) -> Dnf:
        tree = self.chain(0, 0)
        self.expect("", "'and', 'or' or 'xor'")
        return self.expand(tree, True)

    def take(self, word: str) -> bool:
        token = self.tokens[self.at][0]
        found = _SPELLINGS.get(token, token) == word
        if found:
            self.at += 1
        return found

    def problem(self, wanted: str) -> InputError:
        token, column = self.tokens[self.at]
        found = excerpt(token) if token else "the end"
        return InputError(f"{excerpt(self.text)}, column {column + 1}: expected {wanted}, found {found}")

    def expect(self, word: str, wanted: str) -> None:
        if not self.take(word):
            raise self.problem(wanted)

    def chain(self, level: int, depth: int) -> _Tree:
        if level == len(_OPERATORS):
            return self.atom(depth)
        parts = [self.chain(level + 1, depth)]
        while self.take(_OPERATORS[level]):
            parts.append(self.chain(level + 1, depth))
        return parts[0] if len(parts) == 1 else (_OPERATORS[level], parts)

    def atom(self, depth: int) -> _Tree:
        if depth > MAX_NESTING:
            raise self.problem(f"at most {MAX_NESTING} levels of nesting")
        if self.take("not"):
            return ("not", [self.atom(depth + 1)])
        if self.take("("):
            inner = self.chain(0, depth + 1)
            self.expect(")", "')'")
            return inner
        for word, constant in (("true", TRUE), ("false", FALSE)):
            if self.take(word):
                return constant
        found = _VARIABLES.fullmatch(self.tokens[self.at][0])
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= MAX_VARIABLES:
            raise self.problem(f"a variable from x1 to x{MAX_VARIABLES}")
        self.at += 1
        return monomial((1 << last) - (1 << first - 1))

    def expand(self, tree: _Tree, sign: bool) -> Dnf:
        """The DNF of the tree or of its negation. Nested xors ask for both many times."""
        if (id(tree), sign) not in self.known:
            self.known[id(tree), sign] = self.multiply_out(tree, sign)
        return self.known[id(tree), sign]

    def multiply_out(self, tree: _Tree, sign: bool) -> Dnf:
        if isinstance(tree, Dnf):  # a constant, or a conjunction of variables
            if sign:
                return tree
            if not tree.terms:
                return TRUE
            return _union(monomial(0, 1 << i) for ones, _ in tree.terms for i in members(ones))
        word, parts = tree
        if word == "not":
            return self.expand(parts[0], not sign)
        if word == "xor":
            odd, even = FALSE, TRUE
            for part in parts:
                yes, no = self.expand(part, True), self.expand(part, False)
                odd, even = (_union([_both(a, no), _both(b, yes)]) for a, b in ((odd, even), (even, odd)))
            return odd if sign else even
        if (word == "or") == sign:
            return _union(self.expand(part, sign) for part in parts)
        found = TRUE
        for part in parts:
            found = _both(found, self.expand(part, sign))
        return found


def _union(parts: Iterable[Dnf]) -> Dnf:
    terms: set[Term] = set()
    for part in parts:
        terms |= part.terms
        if len(terms) > MAX_TERMS:
            raise InputError(f"the formula multiplies out to more than {MAX_TERMS:,} terms")
    return Dnf(frozenset(terms))


def _both(left: Dnf, right: Dnf) -> Dnf:
    return _union(monomial(a | c, b | d) for a, b in left.terms for c, d in right.terms)
