"""Split a display into its formulas and the words between them, and join the rows of each chain."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, every_box, listed, source, split
from symlearn.notation.tex.conditions import conjuncts
from symlearn.notation.tex.names import is_letter, lifted, stem, word
from symlearn.notation.tex.places import Place
from symlearn.readers.latex.items import Item, Kind, scan
from symlearn.readers.latex.vocabulary import CONNECTIVES

_GAPS = ("&", "\\quad", "\\\\")
_STOPS = (",", ".", ";")
_QUANTIFIERS = {"\\forall": ("for", "all"), "\\exists": ("there", "exists")}
_ASIDES = ("(", "[", "\\text", "\\ref", "\\eqref", "\\cref", "\\Cref", "\\because")


def has_relation(row: Row) -> bool:
    return any(box.text in symbols.RELATIONS for box in row)


def is_naming(row: Row) -> bool:
    """Whether it is an equation whose left side is a name, perhaps with arguments."""
    (left, *_), signs = split(row, lambda box: box.text in symbols.RELATIONS)
    is_name = bool(left) and bool(stem(lifted(left[0]))) and [box.text for box in left[1:]] in ([], ["("])
    return is_name and [sign.text for sign in signs[:1]] in (["="], [":="])


def is_bound(row: Row) -> bool:
    r"""Whether it only gives the range of a variable, as x > 0, 0 \le k \le n and t \in [T] do."""
    sides, signs = split(row, lambda box: box.text in symbols.RELATIONS)
    if not signs or not all(sides):
        return False

    def is_names(side: Row) -> bool:
        return all(
            len(x) == 1 and (x[0].text == "\\dots" or (stem(lifted(x[0])) and not x[0].sup))
            for x in listed(side)
        )

    def is_limit(side: Row) -> bool:
        letters = [box for box in every_box(side) if is_letter(box) and box.text not in ("e", "\\pi")]
        return not letters or (len(letters) == 1 and len(source(side)) <= len(letters[0].text) + 2)

    if signs[-1].text in ("\\in", "\\sim") or any(box.text == "\\dots" for box in sides[-1]):
        return is_names(sides[-2])
    letters = [{box.text for box in every_box(side) if is_letter(box)} for side in sides]
    if any(left & right for left, right in pairwise(letters)) or not any(map(is_names, sides)):
        return False
    return all(is_names(x) or is_limit(x) for x in sides) and (signs[0].text != "=" or is_limit(sides[-1]))


def _without_gaps(row: Row) -> Row:
    """A bracket may run over several rows."""
    return tuple(
        replace(box, parts=tuple(map(_without_gaps, box.parts)))
        if box.parts and not box.text.startswith(("\\begin", "\\text"))
        else box
        for box in row
        if box.text not in _GAPS
    )


def _is_prose(box: Box) -> bool:
    """Words, as against an upright name such as Regret."""
    if box.text != "\\text":
        return box.text == "\\mathrm" and not (box.sub or box.sup) and word(box) in CONNECTIVES
    raw = "".join(part.text for part in box.inside)
    is_padded = raw != raw.strip() and not (box.sub or box.sup)
    return is_padded or not word(box) or raw.split()[0].lower() in CONNECTIVES


def _cells(row: Row) -> Iterator[Row | Box]:
    """The formulas of one row, and the words and arrows between them."""
    cell = list[Box]()
    for k, box in enumerate(row):
        if _is_prose(box) or box.text in _QUANTIFIERS or box.text in symbols.ARROWS:
            yield from (tuple(cell), box)
            cell = []
        elif box.text not in _GAPS:
            cell.append(box)
        elif cell and (after := next((x for x in row[k:] if x.text not in _GAPS), None)):
            starts_column = (box.text, after.text) == ("&", "-") and _is_aligned(row[k + 1 :])
            starts_column = starts_column and has_relation(tuple(cell))
            is_open = not cell[-1].is_operand or cell[-1].text in symbols.BIG_OPERATORS
            if cell[-1].text in _STOPS or starts_column or (after.is_operand and not is_open):
                yield tuple(cell)
                cell = []
    yield tuple(cell)


def _with_colon(row: Row) -> Row:
    r"""In \forall x > 0, \ln x < x, mark where the ranges end and the statement begins."""
    if [box.text for box in _without_gaps(row)[:1]] != ["\\forall"] or any(box.text == ":" for box in row):
        return row
    start = 0
    for part in split(row, lambda box: box.text in (",", "\\quad"))[0]:
        formula = _without_gaps(part)
        if any(map(_is_prose, part)):
            break
        if has_relation(formula) and formula[0].text != "\\forall" and not is_bound(formula):
            ranges = _stripped(_without_gaps(row[:start]))
            return (*ranges, Box(":", row[start].place), *row[start:])
        start += len(part) + 1
    return row


def _is_aligned(row: Row) -> bool:
    """Whether the row has a left side of its own, with a relation at the first alignment mark."""
    marks = [k for k, box in enumerate(row) if box.text == "&"]
    return bool(marks and _without_gaps(row[: marks[0]]) and has_relation(row[marks[0] - 1 : marks[0] + 2]))


def _stripped(row: Row) -> Row:
    while row and row[-1].text in _STOPS:
        row = row[:-1]
    return row


def _is_parenthesis(row: Row) -> bool:
    """Whether it is one bracket that holds a relation or words."""
    box = row[0]
    is_bracket = len(row) == 1 and box.text in ("(", "[") and not box.sup
    return is_bracket and (has_relation(box.inside) or any(map(_is_prose, box.inside)))


def _is_remark(row: Row) -> bool:
    """Whether it is a word, a reference or a tag such as (a)."""
    box = row[0]
    is_term = bool(box.close) and any(map(is_letter, box.inside[1:]))
    return len(row) == 1 and box.text in _ASIDES and box == box.bare and not is_term


class _Splitter:
    def __init__(self, environment: str, number: int | None) -> None:
        self.environment, self.number = environment, number
        self.items: list[Item] = []
        self.chain: int | None = None  # the position of the formula that a row may continue
        self.is_aside = False

    def words(self, place: Place, *texts: str) -> None:
        self.items += [Item(Kind.WORD, text, place) for text in texts]
        self.is_aside = True

    def row(self, row: Row) -> None:
        is_first = True
        if self.is_aside:
            self.items.append(Item(Kind.RESUME, "", self.items[-1].place))
            self.is_aside = False
        for cell in _cells(_with_colon(row)):
            if isinstance(cell, Box):
                self.between(cell)
            elif cell := _without_gaps(cell):
                self.formula(cell, row, is_first)
                is_first = False

    def between(self, box: Box) -> None:
        if box.text in symbols.ARROWS:
            self.items.append(Item(Kind.ARROW, box.text, box.place))
            self.chain = None
        elif box.text in _QUANTIFIERS:
            self.words(box.place, *_QUANTIFIERS[box.text])
        elif box.text == "\\text":
            found = [replace(x, is_capital=False) for x in scan(list(box.words), depth=10) if x.text != "."]
            self.items += [x for x in found if x.kind in (Kind.WORD, Kind.MARK, Kind.MATH, Kind.REFERENCE)]
            self.is_aside |= any(x.kind == Kind.WORD and x.text != "and" for x in found)
        else:
            self.words(box.place, word(box))

    def continues(self, cell: Row, row: Row, is_first: bool) -> bool:
        if self.chain is None:
            return False
        before = self.items[self.chain].row
        if cell[0].text in symbols.RELATIONS:
            return True
        if not is_first or before[-1].text in _STOPS or self.is_aside:
            return False
        if not before[-1].is_operand:
            return True
        if cell[0].is_operand:
            return self.environment == "multline" and not (has_relation(before) and has_relation(cell))
        is_new = _is_aligned(row) or (self.environment == "gather" and has_relation(cell))
        return not (cell[0].text == "-" and is_new and has_relation(before))

    def formula(self, cell: Row, row: Row, is_first: bool) -> None:
        place, body = cell[0].place, _stripped(cell)
        before = () if self.chain is None else self.items[self.chain].row
        if not body:
            return
        if self.continues(cell, row, is_first):
            self.extend(_stripped(before) + cell)
        elif before and not is_first and _is_parenthesis(body):  # a reason, or a range
            self.words(place, "for" if is_bound(body[0].inside) else "since")
            self.row_aside(body[0].inside)
        elif before and not self.is_aside and not has_relation(cell) and before[-1].text not in _STOPS:
            if has_relation(before) and not _is_remark(body):  # it may be a factor of the row before
                self.extend((*before, Box("?"), *cell))
        else:
            is_range = (
                is_bound(body) and (not is_first or not _is_aligned(row)) and not is_bound(_stripped(before))
            )
            if before and is_range and not self.is_aside and self.items[-1].text != "and":
                self.words(place, "for")
            if not self.is_aside:
                self.chain = len(self.items)
            self.items.append(Item(Kind.MATH, "", place, cell, display=self.number, is_aside=self.is_aside))

    def extend(self, row: Row) -> None:
        if self.chain is not None:
            self.items[self.chain] = replace(self.items[self.chain], row=row)

    def row_aside(self, row: Row) -> None:
        for cell in _cells(row):
            if isinstance(cell, Box):
                self.between(cell)
            elif cell:
                self.items.append(Item(Kind.MATH, "", cell[0].place, _without_gaps(cell), is_aside=True))


def pieces(row: Row, environment: str, number: int | None) -> list[Item]:
    """The formulas and words of a display with this number, or of a formula in the text."""
    splitter = _Splitter(environment, number)
    for line in split(row, lambda box: box.text == "\\\\")[0]:
        splitter.row(line)
    found = [part for item in splitter.items for part in _parted(item)]
    if splitter.is_aside and number is not None:
        found.append(Item(Kind.RESUME, "", found[-1].place))
    last = next((box for box in reversed(row) if box.text not in _GAPS), Box(""))
    stop = last.text if last.text != "\\text" else source(last.inside)[-1:]
    return [*found, Item(Kind.MARK, stop, last.place)] if stop in _STOPS else found


def _parted(item: Item) -> Iterator[Item]:
    """A comma may join two statements, or a statement and the range of its variable."""
    if item.kind != Kind.MATH:
        yield item
    if not item.row:
        return
    row = _stripped(item.row[1:] if item.row[0].text in _STOPS else item.row)
    row = row[:-1] if row and row[-1].text == ":" else row
    if item.is_aside and any(box.text == ":" for box in row) and not any(box.text == "\\to" for box in row):
        condition, *rest = split(row, lambda box: box.text == ":")[0]  # \forall x > 0: ...
        yield from (replace(item, row=condition), Item(Kind.RESUME, "", item.place))
        yield from (replace(item, row=part, is_aside=False) for part in rest if part)
        return
    parts = conjuncts(row) if item.display is not None and row else [row]
    for k, part in enumerate(parts):
        is_range = bool(k) and is_bound(part) and not is_bound(parts[0])
        if k:
            yield Item(Kind.WORD, "for" if is_range else "and", item.place)
        if part:
            yield replace(item, row=part, is_aside=item.is_aside or is_range)
