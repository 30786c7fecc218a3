"""Keep a term that has no reading."""

from dataclasses import replace

from symlearn.notation.tex.boxes import Row, source
from symlearn.notation.tex.names import is_letter, stem
from symlearn.notation.tex.nodes import Node, name, number


def unread(row: Row) -> Node:
    """A term that is kept as it is written, with its names, so that equal ones can be recognised."""
    found: list[Node] = []

    def shape(boxes: Row) -> Row:
        shaped = []
        for box in boxes:
            if is_letter(box) and not box.sub:
                found.append(name(stem(box)))
                box = replace(box, text="#")
            elif is_letter(box):
                found.append(Node("name", (unread(box.sub),), stem(box)))
                box = replace(box, text="#", sub=())
            elif stem(box) or box.text in ("\\text", "\\symlearnunread"):
                found.extend([name(stem(box))] if stem(box) else [])
            else:
                box = replace(box, parts=tuple(map(shape, box.parts)))
            shaped.append(replace(box, sub=shape(box.sub), sup=shape(box.sup)))
        return tuple(shaped)

    if len(row) == 1 and row[0] == row[0].bare and (row[0].is_number or is_letter(row[0])):
        return number(row[0].text) if row[0].is_number else name(stem(row[0]))
    text = source(shape(row))
    return Node("unread", tuple(found), text, source(row))
