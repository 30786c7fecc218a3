"""The grammar of mathematics: sums and products of factors, and comparisons of those.

A part that has no reading becomes an `unread` node, and one on which authors differ an `either` node.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, listed, source, split
from symlearn.notation.tex.factors import Rest, call, either
from symlearn.notation.tex.names import is_letter, stem, word
from symlearn.notation.tex.nodes import INFINITY, Node, compare, free_names, make, name, walk
from symlearn.notation.tex.operators import Operators, bound_letters, depends_on
from symlearn.notation.tex.patterns import general_term
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.unread import unread

_TIMES = ("\\cdot", "\\times", "*")
_EXTREMES = {"\\vee": "max", "\\wedge": "min"}


def _bracket(row: Row) -> Box:
    return Box("(", row[0].place, (row,), ")")


def is_coefficient(node: Node, numbers: frozenset[str] = frozenset()) -> bool:
    """Whether a factor is plainly a number, even beside vectors or matrices."""
    if node.op == "name":
        letter = node.text.partition("_")[0]
        is_greek = f"\\{letter}" in symbols.LETTERS and letter.islower() and "bold" not in node.text
        return node.text in numbers or letter == "lam" or (is_greek and letter not in ("theta", "xi", "mu"))
    if node.op in ("+", "*", "neg", "/", "^"):
        parts = node.args[:1] if node.op in ("/", "^") else node.args
        return (any if node.op == "+" else all)(is_coefficient(part, numbers) for part in parts)
    return node.op in ("number", "call", "norm", "dot", "Pr", "indicator")


@dataclass(frozen=True)
class Grammar(Operators):
    known: dict[str, Node] = field(default_factory=dict)  # where there are two readings, parts are met again

    def expression(self, row: Row) -> Node:
        if not row:
            raise Unread("a term is missing")
        if (latex := source(row)) not in self.known:
            try:
                self.known[latex] = self.sum(_with_integrals(row)).spelt(latex)
            except Unread:
                self.known[latex] = unread(row)
        return self.known[latex]

    def sum(self, row: Row) -> Node:
        if any(box.text == "\\dots" for box in row):
            return self.series(row)
        if any(not box.is_operand and box.text not in ("+", "-", "/", *_TIMES, *_EXTREMES) for box in row):
            raise Unread("an operator is not read")
        if any(box.text in _EXTREMES for box in row):
            return self.extreme(row)
        pieces = list(_summands(row))
        for k, piece in enumerate(pieces):
            for place, box in enumerate(piece):
                later = [
                    j
                    for j in range(k + 1, len(pieces))
                    for x in bound_letters(box)
                    if depends_on(pieces[j], x)
                ]
                if later:
                    return self.widened(pieces, k, place, max(later))
        found = make("+", *map(self.signed, pieces))
        for k, (piece, after) in enumerate(pairwise(pieces)):
            if _may_subtract_inside(piece, after):
                reaching = (*piece[:-2], _bracket(piece[-2:] + after))
                inside = self.sum(sum([*pieces[:k], reaching, *pieces[k + 2 :]], ()))
                return either("it is not clear where \\sum ends", found, inside)
        return found

    def widened(self, pieces: list[Row], k: int, place: int, last: int) -> Node:
        """An operator must reach as far as its index does. If it passes a +, it may reach further still."""

        def reaching(end: int) -> Node:
            body = pieces[k][place + 1 :] + sum(pieces[k + 1 : end + 1], ())
            before, after = sum(pieces[:k], ()) + pieces[k][: place + 1], sum(pieces[end + 1 :], ())
            return self.sum((*before, _bracket(body), *after))

        if last == len(pieces) - 1 or pieces[k][place].text not in ("\\sum", "\\prod"):
            return reaching(last)
        return either(
            f"it is not clear where {pieces[k][place].text} ends", reaching(last), reaching(len(pieces) - 1)
        )

    def series(self, row: Row) -> Node:
        r"""A sum or product written with dots, as a_1 + \dots + a_n is."""
        is_sum = any(box.text == "+" for box in row)
        items = split(row, lambda box: box.text in (("+",) if is_sum else _TIMES))[0]
        gap = [k for k, item in enumerate(items) if source(item) == "\\dots"]
        if gap != [len(items) - 2] or not all(items) or any(box.text == "-" for box in row):
            raise Unread("the dots are not read")
        terms = [self.expression(item) for item in (*items[:-2], items[-1])]
        return make("sum" if is_sum else "prod", *general_term(terms[:-1], terms[-1]))

    def extreme(self, row: Row) -> Node:
        r"""Authors do not agree on how tightly \vee and \wedge bind."""
        operands, signs = split(row, lambda box: box.text in _EXTREMES)
        if len({sign.text for sign in signs}) > 1 or not all(operands):
            raise Unread("maxima and minima without brackets")
        loose = call(_EXTREMES[signs[0].text], *map(self.expression, operands))
        if all(self.is_one_factor(operand) for operand in operands):
            return loose
        start, end = len(operands[0]) - 1, len(row) - len(operands[-1]) + 1
        if not (row[start].is_operand and row[end - 1].is_operand) or end - start == len(row):
            raise Unread("maxima and minima without brackets")
        tight = self.expression((*row[:start], _bracket(row[start:end]), *row[end:]))
        return either(f"it is not clear how tightly {signs[0].text} binds", loose, tight)

    def is_one_factor(self, row: Row) -> bool:
        rest = deque(row)
        self.factor(rest)
        return not rest

    def signed(self, piece: Row) -> Node:
        if not piece:
            raise Unread("a term is missing")
        if piece[0].text in ("+", "-"):
            return make("neg", self.signed(piece[1:])) if piece[0].text == "-" else self.signed(piece[1:])
        rest, factors, plain = deque(piece), list[Node](), (0, 0)
        try:
            while rest:
                self.extend(factors, rest)
                if all(is_coefficient(factor, self.lexicon.numbers) for factor in factors):
                    plain = len(factors), len(piece) - len(rest)
                    coefficients = list(factors)
            return self.product(factors, piece).spelt(source(piece))
        except Unread:
            remainder = piece[plain[1] :]
            remainder = remainder[1:] if remainder and remainder[0].text in _TIMES else remainder
            is_joined = remainder and remainder[0].text in ("!", *symbols.OTHER_PRODUCTS)
            if not plain[0] or not remainder or not remainder[0].is_operand or is_joined:
                return unread(piece)
            return make("*", *coefficients, unread(remainder))

    def extend(self, factors: list[Node], rest: Rest) -> None:
        """Read one more factor or divisor."""
        if factors and rest[0].text in _TIMES:
            rest.popleft()
            negative = bool(rest) and rest[0].text == "-" and bool(rest.popleft())
            factors.append(make("neg", self.factor(rest)) if negative else self.factor(rest))
        elif factors and rest[0].text == "/":
            rest.popleft()
            top, bottom, more = self.product(factors, ()), self.factor(rest), list[Node]()
            while rest and rest[0].is_operand and rest[0].text not in symbols.BIG_OPERATORS:
                more.append(self.factor(rest))
            factors[:] = [make("/", top, bottom)]
            if more:
                below = make("/", top, make("*", bottom, *more))
                factors[:] = [
                    either("it is not clear where the denominator ends", below, make("*", *factors, *more))
                ]
        else:
            box, factor = rest[0], self.factor(rest)
            is_whole = bool(factors) and factors[-1].op == "number"
            if is_whole and box.text == "\\frac" and all(arg.op == "number" for arg in factor.args):
                whole = factors.pop()
                factor = either(
                    "this may be a mixed number", make("*", whole, factor), make("+", whole, factor)
                )
            factors.append(factor)

    def product(self, factors: list[Node], piece: Row) -> Node:
        """A transposed factor and the one after it are an inner product. Any other product of matrices is not
        read.
        """
        marked = [k for k, factor in enumerate(factors) if self.transposed(factor, factors[k + 1 :])]
        if not marked:
            return make("*", *factors)
        k = marked[0]
        after = [x for x in factors[k + 1 :] if not is_coefficient(x, self.lexicon.numbers)] or factors[
            k + 1 :
        ][-1:]
        sides = [factors[k].args[0], *after]
        if len(marked) > 1 or len(sides) != 2 or any(map(self.has_matrix, sides)):
            raise Unread("a product of matrices")
        if not all(is_coefficient(x, self.lexicon.numbers) or x.op in ("/", "^") for x in factors[:k]):
            raise Unread("a product of matrices")
        others = [x for x in factors[k + 1 :] if x is not after[0]]
        return make("*", *factors[:k], *others, replace(make("dot", *sides), source=source(piece)))

    def transposed(self, factor: Node, later: list[Node]) -> bool:
        if factor.op != "^" or factor.args[1] != name("T"):
            return factor.op == "transpose"
        base, lexicon = factor.args[0], self.lexicon
        if base.op == "grad" or any(
            x.text.partition("_")[0] in lexicon.vectors for x in free_names(base, False)
        ):
            return bool(later) and not is_coefficient(base, lexicon.numbers)
        return (
            bool(later)
            and "T" not in lexicon.numbers | lexicon.bare
            and not is_coefficient(base, lexicon.numbers)
        )

    def has_matrix(self, node: Node) -> bool:
        names = (x.text.partition("_")[0] for x in free_names(node, False)) if node.op != "grad" else ()
        known = self.lexicon.vectors | self.lexicon.numbers
        is_transposed = any(part.op == "transpose" for part in walk(node))
        return is_transposed or (node.op == "name" and any(x[0].isupper() and x not in known for x in names))

    def event(self, row: Row) -> Node:
        """A condition inside a probability or an indicator."""
        for op, marks in ("or", ("\\cup", "or")), ("and", ("\\cap", ",", "and")):
            parts = split(row, lambda box, marks=marks: box.text in marks or word(box) in marks)[0]  # type: ignore[misc]
            if len(parts) > 1:
                return make(op, *map(self.event, parts))
        if len(row) == 1 and row[0].text in ("\\{", "(", "[") and row[0] == row[0].bare:
            return self.event(row[0].inside)
        sides, signs = split(row, lambda box: box.text in symbols.RELATIONS)
        if [sign.text for sign in signs] == ["\\in"] and (
            bounds := self.interval(self.expression(sides[0]), sides[1])
        ):
            return make("and", *bounds)
        if not signs or any(sign.text not in symbols.COMPARISONS for sign in signs):
            raise Unread("the event is not read")
        pairs = zip(pairwise(map(self.expression, sides)), signs, strict=True)
        return make("and", *(compare(a, symbols.COMPARISONS[sign.text], b) for (a, b), sign in pairs))

    def interval(self, member: Node, row: Row) -> list[Node] | None:
        """The bounds that an interval puts on its member."""
        if (
            len(row) != 1
            or row[0].text not in ("(", "[")
            or row[0].close not in (")", "]")
            or row[0] != row[0].bare
        ):
            return None
        ends = listed(row[0].inside)
        if len(ends) != 2:
            return None
        low, high = map(self.expression, ends)
        bounds = (
            []
            if low == make("neg", INFINITY)
            else [compare(low, "<" if row[0].text == "(" else "<=", member)]
        )
        return bounds + (
            [] if high == INFINITY else [compare(member, "<" if row[0].close == ")" else "<=", high)]
        )


def _summands(row: Row) -> Iterator[Row]:
    """Each with its sign."""
    start = 0
    for k, (before, box) in enumerate(pairwise(row), 1):
        awaits = before.text in symbols.BIG_OPERATORS and not before.parts
        if (
            box.text in ("+", "-")
            and before.is_operand
            and not awaits
            and word(before) not in symbols.FUNCTIONS
        ):
            yield row[start:k]
            start = k
    yield row[start:]


def _may_subtract_inside(piece: Row, after: Row) -> bool:
    r"""In \sum_t f(x_t) - f(u), many authors mean the difference to be summed."""
    shapes = [[box.text for box in row if box.text not in ("+", "-")] for row in (piece, after)]
    is_alike = shapes[0] == ["\\sum", *shapes[1]] and shapes[1][1:] == ["("]
    return is_alike and after[0].text == "-"


def _with_integrals(row: Row) -> Row:
    """Gather all from each integral sign to its differential in one box."""
    for start in reversed([k for k, box in enumerate(row) if box.text == "\\int" and not box.parts]):
        for k in range(start + 1, len(row)):
            top = row[k].inside if row[k].text == "\\frac" else row[k : k + 2]
            if (
                len(top) == 2
                and stem(top[0]) == "d"
                and is_letter(top[1])
                and top == (top[0].bare, top[1].bare)
            ):
                is_fraction = row[k].text == "\\frac"
                last = (replace(row[k], parts=((Box("1"),), row[k].parts[1])),) if is_fraction else ()
                gathered = replace(row[start], parts=(row[start + 1 : k] + last, top[1:]))
                row = (*row[:start], gathered, *row[k + (1 if is_fraction else 2) :])
                break
        else:
            raise Unread("an integral without a differential")
    return row
