"""Typeset a display as MathML, which a browser shows without fonts or scripts from elsewhere."""

from html import escape, unescape
from xml.etree.ElementTree import Element

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, set_boxes, source, split
from symlearn.notation.tex.tokens import Unread, joined, tokenize

_TAGS = (
    "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup",
    "munder", "mover", "munderover", "mtable", "mtr", "mtd", "mstyle", "mpadded",
)  # fmt: skip
_ATTRIBUTES = (
    "display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "width",
    "lspace", "rspace", "movablelimits",
)  # fmt: skip
_SPELLINGS = {
    ":=": "≔",
    "\\symlearnunread": "\\mathrm",
    "\\eqref": "\\mathrm",
    "\\ref": "\\mathrm",
    "\\cref": "\\mathrm",
}
_FENCES = {"\\lvert": "|", "\\rvert": "|", "\\lVert": "\\|", "\\rVert": "\\|"}
_TALL = ("\\frac", "\\binom", "\\sum", "\\prod", "\\int", "\\begin")


def mathml(latex: str) -> str | None:
    r"""A table with a row for each row of the display; None if it cannot be typeset.

    >>> "<mfrac>" in mathml(r"\frac{a}{b} &< \text{<b>}"), "<b>" in mathml(r"\text{<b>}")
    (True, False)
    """
    from latex2mathml.converter import convert_to_element

    try:
        lines = [
            line for line in split(set_boxes(tokenize(latex)), lambda box: box.text == "\\\\")[0] if line
        ]
    except Unread:
        return None
    rows = []
    for line in lines:
        first, *rest = split(line, lambda box: box.text == "&")[0]
        later = tuple(
            box for k, cell in enumerate(rest) for box in ((Box("\\quad"), *cell) if k > 1 else cell)
        )
        try:
            cells = [
                _markup(convert_to_element(f"{{}}{_plain(x)}", display="block")) if x else ""
                for x in (first, later)
            ]
        except Exception:  # the library's errors share no base class
            return None
        rows.append(f"<tr><td>{cells[0]}</td><td>{cells[1]}</td></tr>")
    return f'<table class="math">{"".join(rows)}</table>'


def _plain(row: Row) -> str:
    """The boxes in the part of LaTeX that the library knows, with brackets as tall as their contents."""
    return joined(map(_box, row))


def _box(box: Box) -> str:
    if box.text == "\\text":
        parts = joined(token.text for token in box.words).split("$")
        shown = "".join(f" {x} " if k % 2 else f"\\text{{ {_letters(x)} }}" for k, x in enumerate(parts) if x)
    elif box.text.startswith("\\begin"):
        shown = f"{box.text}{_plain(box.inside)}{box.close}"
    elif box.close:
        inside = _plain(tuple(x for x in box.inside if x.text not in ("&", "\\\\")))
        left, right = (_FENCES.get(x, x) for x in (box.text, box.close))
        is_tall = box.text != "{" and any(x in source(box.inside) for x in _TALL)
        shown = joined(["\\left", left, inside, "\\right", right] if is_tall else [left, inside, right])
    elif box.text == "\\sqrt" and box.parts[1:]:
        shown = f"\\sqrt[{_plain(box.parts[1])}]{{{_plain(box.inside)}}}"
    else:
        shown = _SPELLINGS.get(box.text, box.text) + "".join(f"{{{_plain(part)}}}" for part in box.parts)
    scripts = "".join(f"{mark}{{{_plain(x)}}}" for mark, x in (("_", box.sub), ("^", box.sup)) if x)
    is_word = box.text[1:] in symbols.FUNCTIONS
    return f"\\,{shown}{scripts}\\," if is_word else shown + scripts


def _letters(text: str) -> str:
    return "".join(c for c in text if c not in "{}\\").strip()


def _markup(element: Element) -> str:
    """Only known elements and attributes are kept, so that nothing in a formula can act on the page."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = dict(element.attrib)
    if tag == "math":
        attributes["displaystyle"] = "true"
    if tag == "mo" and attributes.get("fence") != "true" and "accent" not in attributes:
        attributes.setdefault("stretchy", "false")
    kept = "".join(f' {key}="{escape(x)}"' for key, x in attributes.items() if key in _ATTRIBUTES)
    return f"<{tag}{kept}>{escape(unescape(element.text or ''))}{''.join(map(_markup, element))}</{tag}>"
