"""Split a display into its formulas and the words between them, and join the rows of each chain."""

from collections.abc import Iterator
from dataclasses import replace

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
    return (
        any(map(is_names, sides))
        and all(is_names(side) or is_limit(side) for side in sides)
        and (signs[0].text != "=" or is_limit(sides[-1]))
    )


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
            starts_column = (
                box.text == "&"
                and after.text == "-"
                and has_relation(tuple(cell))
                and _is_aligned(row[k + 1 :])
            )
            is_open = not cell[-1].is_operand or (
                cell[-1].text in symbols.BIG_OPERATORS and not cell[-1].parts
            )
            if cell[-1].text in _STOPS or starts_column or (after.is_operand and not is_open):
                yield tuple(cell)
                cell = []
    yield tuple(cell)


def _is_aligned(row: Row) -> bool:
    """Whether the row has a left side of its own, with a relation at the first alignment mark."""
    marks = [k for k, box in enumerate(row) if box.text == "&"]
    return bool(marks and _without_gaps(row[: marks[0]]) and has_relation(row[marks[0] - 1 : marks[0] + 2]))


def _stripped(row: Row) -> Row:
    while row and row[-1].text in _STOPS:
        row = row[:-1]
    return row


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
        for cell in _cells(row):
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
            self.is_aside = self.is_aside or [x.text for x in found if x.kind == Kind.WORD] not in (
                [],
                ["and"],
            )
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
        place, chain = cell[0].place, self.chain
        if not _stripped(cell):
            return
        if chain is not None and self.continues(cell, row, is_first):
            self.items[chain] = replace(self.items[chain], row=_stripped(self.items[chain].row) + cell)
            return
        body = _stripped(cell)
        if (
            chain is not None
            and not is_first
            and len(body) == 1
            and body[0].text in ("(", "[")
            and not body[0].sup
        ) and (has_relation(body[0].inside) or any(map(_is_prose, body[0].inside))):  # a reason, or a range
            self.words(place, "for" if is_bound(body[0].inside) else "since")
            self.row_aside(body[0].inside)
            return
        if (
            chain is not None
            and not self.is_aside
            and not has_relation(cell)
            and self.items[chain].row[-1].text not in _STOPS
        ):
            is_remark = (
                len(body) == 1 and body[0].text in _ASIDES and not any(map(is_letter, body[0].inside[1:]))
            )
            if not is_remark and has_relation(self.items[chain].row):  # it may be a factor of the row before
                self.items[chain] = replace(self.items[chain], row=(*self.items[chain].row, Box("?"), *cell))
            return
        if (
            chain is not None
            and not self.is_aside
            and is_bound(body)
            and not is_bound(_stripped(self.items[chain].row))
        ) and (not self.items[-1:] or self.items[-1].text != "and"):
            self.words(place, "for")
        if not self.is_aside:
            self.chain = len(self.items)
        self.items.append(Item(Kind.MATH, "", place, cell, display=self.number, is_aside=self.is_aside))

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
