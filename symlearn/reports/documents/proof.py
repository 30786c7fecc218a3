"""An explanation as a `proof` environment, which needs only amsmath, amssymb and amsthm."""

from collections.abc import Sequence

from symlearn.kernel.scalar.library import LEMMAS
from symlearn.notation.latex import fitted, latex
from symlearn.reports.documents.escaping import escaped, in_ascii
from symlearn.reports.proofs.lines import Citation, Line, Mathematics, Words

_MARGIN = "The margin of an inequality is its larger side less its smaller."
_OPENINGS = {"show": "we show", "need": "we need", "for that": "to see that"}
_INDENT, _DEEPEST = 1.5, 10  # in em, for each level; and the last level that is indented further


def _opening(words: Words) -> Words:
    """The first words, as they start a sentence."""
    first, rest = words[0], words[1:]
    if not isinstance(first, str):
        return words
    if first == "then":
        is_stated = rest[0] == " "
        first = "it remains to show" if is_stated else "next"
    first = _OPENINGS.get(first, first)
    return (first[0].upper() + first[1:], *rest)


def _typeset(word: str | Mathematics) -> str:
    if isinstance(word, Citation):
        return escaped(f" ({LEMMAS[word].citation if word in LEMMAS else word})")
    return escaped(word) if isinstance(word, str) else f"${fitted(latex(word))}$"


def _sentence(line: Line) -> str:
    # A name and its value are one formula.
    source = "".join(map(_typeset, _opening(line.words))).replace("$ = $", " = ")
    return source if source.endswith(":") else f"{source}."


def proof_environment(lines: Sequence[Line]) -> str:
    r"""
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> print(proof_environment([Line(0, ("show", " ", parse_formula("x^2 >= 0"), ": by signs"))]))
    \begin{proof}\raggedright
    We show $x^{2} \ge 0$: by signs.
    \end{proof}
    """
    has_margin = any(isinstance(word, str) and "margin" in word for line in lines for word in line.words)
    paragraphs = [_MARGIN] if has_margin else []
    for line in lines:
        indent = f"{_INDENT * min(line.depth, _DEEPEST):g}em"
        start = rf"\noindent\hangindent={indent}\hspace*{{{indent}}}" if line.depth else r"\noindent "
        paragraphs.append(start + _sentence(line) if paragraphs else _sentence(line))
    return in_ascii("\n".join([r"\begin{proof}\raggedright", "\n\n".join(paragraphs), r"\end{proof}"]))
