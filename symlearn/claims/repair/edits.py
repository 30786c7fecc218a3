"""Small changes to the text of a claim, which keep the rest as its author wrote it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import SIGNS, App, Cmp, Num, Term, comparisons
from symlearn.kernel.language.tokens import Token, tokens
from symlearn.kernel.numbers.rationals import parse_rational

_SWAPS = {"floor": "ceil", "ceil": "floor", "ln": "log2", "log2": "ln"}
_WEAKER = {"<": "<=", ">": ">="}
_BREAKS = (*SIGNS, "and", "or", "not", ",", "end")
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
_CONTEXT = 30  # characters on each side of a change


@dataclass(frozen=True)
class Place:
    """A stretch of `show`, of a hypothesis or of an abbreviation."""

    claim: Claim
    key: str
    item: int | str | None
    start: int
    end: int

    @property
    def source(self) -> str:
        return str(self.claim.table[self.key] if self.item is None else self.claim.table[self.key][self.item])

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def is_exponent(self) -> bool:
        return self.source[: self.start].rstrip().endswith(("^", "**"))

    @property
    def where(self) -> str:
        """The part of the claim, and the stretch marked among its neighbours."""
        part = {"show": "the conclusion", "let": f"let {self.item}"}.get(self.key)
        before, after = self.source[: self.start], self.source[self.end :]
        before = before if len(before) <= _CONTEXT else f"...{before[-_CONTEXT:]}"
        after = after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}..."
        shown = " ".join(f"{before}«{self.text}»{after}".split())
        return f"in {part or f'hypothesis {int(self.item or 0) + 1}'}: {shown}"

    def written(self, new: str) -> str:
        return self.source[: self.start] + new + self.source[self.end :]

    def replaced(self, new: str) -> Claim:
        changed = self.written(new)
        if self.item is None:
            return read_claim({**self.claim.table, self.key: changed})
        entries = self.claim.table[self.key].copy()
        entries[self.item] = changed
        return read_claim({**self.claim.table, self.key: entries})


def _is_range(claim: Claim, k: int) -> bool:
    sides = (side for part in comparisons(claim.given[k]) for side in (part.left, part.right))
    return not any(isinstance(side, App) for side in sides)


def _words(claim: Claim) -> Iterator[tuple[Token, Place]]:
    """The tokens of all but the hypotheses that only give a variable's range."""
    sources: list[tuple[str, int | str | None, str]] = [("show", None, claim.table["show"])]
    sources += [("let", name, body) for name, body in claim.table.get("let", {}).items()]
    sources += [
        ("given", k, g) for k, g in enumerate(claim.table.get("given", [])) if not _is_range(claim, k)
    ]
    for key, item, source in sources:
        found = list(tokens(source))
        for token, after in pairwise(found):
            yield token, Place(claim, key, item, token.start, len(source[: after.start].rstrip()))


def numbers(claim: Claim) -> Iterator[tuple[Fraction, Place]]:
    """
    >>> [place.written("7") for _, place in numbers(read_claim({"real": ["x"], "show": "x^2 < 0.5"}))]
    ['x^7 < 0.5', 'x^2 < 7']
    """
    for token, place in _words(claim):
        if token.kind == "number" and (x := parse_rational(token.text)):
            yield x, place


def swaps(claim: Claim) -> Iterator[tuple[Place, str]]:
    """A ceiling for a floor, one logarithm for another, and <= for < in the conclusion.

    >>> [place.written(new) for place, new in swaps(read_claim({"real": ["x"], "show": "x < floor(x)"}))]
    ['x <= floor(x)', 'x < ceil(x)']
    """
    for token, place in _words(claim):
        if token.kind == "name" and token.text in _SWAPS and place.source[place.end :].lstrip()[:1] == "(":
            yield place, _SWAPS[token.text]
        elif token.kind in _WEAKER and place.key == "show":
            yield place, _WEAKER[token.kind]


def larger_sides(claim: Claim) -> Iterator[Place]:
    """The side that should be the larger, of each inequality of the conclusion.

    >>> [side.text for side in larger_sides(read_claim({"real": ["x"], "show": "0 < 1 and (x + 1 >= (x))"}))]
    ['1', 'x + 1']
    """
    source = claim.table["show"]
    found = list(tokens(source))

    def reach(k: int, step: int) -> int:
        """The first token in that direction that is no part of the side."""
        depth, k = 0, k + step
        while k >= 0 and (depth or (found[k].kind not in _BREAKS and found[k].text != "implies")):
            depth += step * _DEPTH.get(found[k].kind, 0)
            if depth < 0:
                break
            k += step
        return k

    def place(first: int, after: int) -> Place:
        return Place(claim, "show", None, found[first].start, len(source[: found[after].start].rstrip()))

    calls = list[str]()  # the word before each open bracket
    for k, token in enumerate(found):
        if token.kind in _DEPTH:
            calls = [*calls, found[k - 1].text] if _DEPTH[token.kind] > 0 else calls[:-1]
        elif token.kind in ("<", "<=", ">", ">=") and not {"Pr", "indicator"} & set(calls):
            yield place(k + 1, reach(k, 1)) if "<" in token.kind else place(reach(k, -1) + 1, k)


def bare_exponents(claim: Claim) -> Iterator[Place]:
    """Each product under exp in the conclusion that has no coefficient to change, without its sign.

    >>> [x.text for x in bare_exponents(read_claim({"real": ["t"], "show": "exp(-t^2/2) <= exp(-t^2)"}))]
    ['t^2']
    """
    source = claim.table["show"]
    found = list(tokens(source))
    calls = (k for k, (name, after) in enumerate(pairwise(found)) if name.text + after.kind == "exp(")
    for k in calls:
        first = end = k + 3 if found[k + 2].kind == "-" else k + 2
        depth, is_bare = 0, True
        while depth or found[end].kind != ")":
            kind = found[end].kind
            is_coefficient = kind == "number" and found[end - 1].text not in ("^", "**")
            is_bare = is_bare and not (depth == 0 and (is_coefficient or kind in ("+", "-")))
            depth, end = depth + _DEPTH.get(kind, 0), end + 1
        if is_bare:
            yield Place(claim, "show", None, found[first].start, len(source[: found[end].start].rstrip()))


def as_factor(side: str) -> str:
    """
    >>> as_factor("n^(d + 1)/2"), as_factor("n + 1")
    ('n^(d + 1)/2', '(n + 1)')
    """
    depth = 0
    for token in tokens(side):
        depth += _DEPTH.get(token.kind, 0)
        if not depth and token.kind in "+-":
            return f"({side})"
    return side


def assuming(claim: Claim, *hypotheses: str) -> Claim:
    """With more hypotheses. One that bounds a term more tightly takes the place of the old bound.

    >>> assuming(read_claim({"int": ["n"], "given": ["n > 0"], "show": "n > 1"}), "n >= 2").table["given"]
    ['n >= 2']
    """
    table = claim.table
    given, old = list(table.get("given", [])), [_bound(part) for part in claim.given]
    for hypothesis in hypotheses:
        new = _bound(parse_formula(hypothesis, claim.scope))
        looser = (k for k, was in enumerate(old) if new and was and was[:2] == new[:2] and was[2] <= new[2])
        if (k := next(looser, None)) is None:
            given.append(hypothesis)
        else:
            given[k] = hypothesis
    return read_claim({**table, "given": given})


def _bound(formula: object) -> tuple[Term, bool, tuple[Fraction, bool]] | None:
    """The term, whether the bound is from below, and how tight it is."""
    match formula:
        case Cmp("<" | "<=" | ">" | ">=" as op, term, Num(x)):
            return term, ">" in op, (x if ">" in op else -x, "=" not in op)
    return None
