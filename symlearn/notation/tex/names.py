"""Spell a decorated letter as a name of the claim language: \\hat\\nu^* is nu_hat_star."""

import keyword
import re
from dataclasses import replace

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, every_box, source

_FONT_SUFFIXES = {
    "\\mathbf": "_bold",
    "\\mathbb": "_bb",
    "\\mathcal": "_cal",
    "\\mathfrak": "_frak",
    "\\mathrm": "",
}
_MARKS = {
    "*": "star", "\\prime": "prime", "+": "plus", "-": "minus", "\\dagger": "dagger", "\\circ": "circ",
    "\\infty": "inf", "\\sharp": "sharp", "\\flat": "flat", "\\natural": "natural", "\\perp": "perp",
}  # fmt: skip
_WORDS = ("\\mathrm", "\\text", "\\operatorname")
_LABELS = ("\\max", "\\min", "\\sup", "\\inf")


def is_letter(box: Box) -> bool:
    return box.text in symbols.LETTERS or (len(box.text) == 1 and box.text.isalpha())


def word(box: Box) -> str:
    r"""The letters of an upright word or of an operator, as of \mathrm{Var} or \log; else nothing."""
    if box.text in _WORDS:
        if len(box.inside) == 1 and box.inside[0].text in _WORDS:
            return word(box.inside[0])
        letters = "".join(part.text for part in box.inside).replace(" ", "").replace("-", "")
        return letters if letters.isalnum() and letters[0].isalpha() else ""
    is_command = re.fullmatch(r"\\[a-zA-Z]+", box.text) and not box.parts and not is_letter(box)
    return box.text[1:] if is_command else ""


def lifted(box: Box) -> Box:
    r"""Move scripts out of accents and fonts: \hat{x_t} is \hat{x}_t."""
    if (box.text in symbols.ACCENTS or box.text in symbols.FONTS) and len(box.inside) == 1:
        inner = lifted(box.inside[0])
        is_power = inner.sup and box.text in symbols.ACCENTS  # the mean of x^2 is not the square of the mean
        if not (inner.sub and box.sub) and not (inner.sup and box.sup) and not is_power:
            return replace(box, parts=((inner.bare,),), sub=box.sub or inner.sub, sup=box.sup or inner.sup)
    return box


def stem(box: Box) -> str:
    """The name of a box without its scripts, or nothing if it is no name."""
    if is_letter(box):
        return "lam" if box.text == "\\lambda" else box.text.removeprefix("\\")
    if box.text in _WORDS and (letters := word(box)):
        return f"{letters}_" if keyword.iskeyword(letters) else letters
    if box.text in symbols.ACCENTS or box.text in symbols.FONTS:
        inner = box.inside
        if all(is_letter(part) and part == part.bare for part in inner):
            spelt = "".join(map(stem, inner))
        else:
            spelt = stem(inner[0]) if len(inner) == 1 and inner[0] == inner[0].bare else ""
        return spelt and spelt + _FONT_SUFFIXES.get(box.text, f"_{box.text[1:]}")
    return ""


def label(script: Row, raised: bool) -> str:
    r"""The name of a script that marks a letter and has no value, as in x^*, L_{\max} or V^{\text{opt}}."""
    if not script:
        return ""
    if all(box.text in _MARKS for box in script) and not (raised and script[0].text == "\\infty"):
        return ("" if raised else "sub_") + "_".join(_MARKS[box.text] for box in script)
    if len(script) == 1 and script[0] == script[0].bare:
        if script[0].text in _LABELS or (script[0].text in _WORDS and word(script[0]) != "e"):
            return word(script[0])
        if raised and script[0].text == "\\pi":  # a policy
            return "pi"
    letters = source(script)
    is_word = (
        letters.isascii() and letters.isalpha() and len(letters) > 2 and re.search("[aeou]|min", letters)
    )
    return letters if is_word and (not raised or letters in ("opt", "new", "old", "max", "min")) else ""


def is_transposition(script: Row) -> bool:
    r"""A plain T may be a power instead."""
    texts = [box.text for box in every_box(script)]
    return texts[-1:] == ["\\top"] or (
        len(texts) == 2 and texts[1] == "T" and texts[0] in (*_WORDS, *symbols.FONTS)
    )


def slug(latex: str) -> str:
    r"""A name for a term that is not read.

    >>> slug(r"\hat{L}(h^*)")
    'hat_L_h_star'
    """
    latex = re.sub(r"\\(math\w+|operatorname|text|symlearnunread|r[vV]ert|rangle|frac|mid|cdot)", " ", latex)
    for sign, spelt in {
        "\\#": "size",
        "\\lVert": "norm",
        "\\lvert": "abs",
        "\\langle": "dot",
        **_MARKS,
    }.items():
        latex = latex.replace(sign, f" {spelt} ")
    found = "_".join(re.findall("[a-zA-Z0-9]+", latex)[:7])
    return found if found.isidentifier() and not keyword.iskeyword(found) else f"u_{found}"
