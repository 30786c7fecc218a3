"""Findings as the draft of a referee's letter, in ASCII that pdfLaTeX compiles with amsmath alone."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from symlearn.claims.results import Proved
from symlearn.claims.typeset import evidence_lines, statement_lines
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.printer import trusted_text
from symlearn.notation.latex import SYMBOLS, fitted
from symlearn.reports.audit import Finding, Paper
from symlearn.reports.documents import INTERRUPTED
from symlearn.reports.verdicts import tally

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb}
\usepackage[margin=1in]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\sloppy
\begin{document}"""
_METHOD = "Each counterexample to a formula was evaluated in exact or interval arithmetic by symlearn."
_OUTCOMES = {"refuted": "is false", "undefined": "has an undefined term", "proved": "is proved"}
_REST = {
    "proved": "Proved",
    "tested": "Held on every run, which is no proof",
    "unknown": "Neither proved nor refuted",
    "outside": "Beyond the reach of computation",
}
_LONGEST = 10_000  # characters of one text; TeX's buffers are finite
_ESCAPES = {c: rf"\ensuremath{{{{{command}}}}}" for c, command in SYMBOLS.items()}
_ESCAPES |= {c: rf"\{c}" for c in "#%&_"} | {c: f"{{{c}}}" for c in "[]*"}
_ESCAPES |= {"^": r"\^{}", "~": r"\~{}", '"': "''", "`": "{`}"}
_LETTERS = {"‘": "`", "’": "'", "“": "``", "”": "''", "–": "--", "—": "---", "ß": r"\ss", "æ": r"\ae"}
_LETTERS |= {"ø": r"\o", "Ø": r"\O", "ł": r"\l", "Ł": r"\L", "ı": r"\i", "§": r"\S"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    r"""Users' text for a paragraph.

    >>> print(escaped("5% of a_1\n\n\\par"))
    5\% of a\_1  \ensuremath{{\backslash}}par
    """
    short = unicodedata.normalize("NFC", text[:_LONGEST]) + (" ..." if len(text) > _LONGEST else "")
    return "".join(_ESCAPES.get(c, c) if c.isprintable() else " " for c in short)


def _ascii(found: re.Match[str]) -> str:
    """A character that TeX's standard fonts lack is given by its code point."""
    base, *marks = list(unicodedata.normalize("NFD", found[0]))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{{_LETTERS.get(found[0], f'[U+{ord(found[0]):04X}]')}}}"


def _display(lines: Sequence[str]) -> Iterator[str]:
    if lines:  # inline, since a displayed formula cannot break across lines
        shown = (rf"$\displaystyle {fitted(line)}$" for line in lines)
        yield from (r"\begin{quote}\raggedright", "\\par\n".join(shown), r"\end{quote}")


def _relied(names: Sequence[str]) -> str:
    return f" (relies on {trusted_text(names)})" if names else ""


def _failure(finding: Finding) -> Iterator[str]:
    place = finding.statement or (finding.claim[0].source if finding.claim else "")
    remarks = [remark for remark in (finding.name if place else "", finding.label) if remark]
    aside = f" ({'; '.join(remarks)})" if remarks else ""
    yield rf"\item \textbf{{{escaped(place or finding.name)}}}{escaped(aside)}."
    if finding.note:
        yield escaped(finding.note)
    if finding.claim:
        entry, result = finding.claim
        yield from ("", "The statement", *_display(statement_lines(entry.claim)))
        fails = _OUTCOMES[finding.verdict]
        evidence = [] if isinstance(result, Proved) else evidence_lines(result)
        yield from (
            f"{fails}{escaped(_relied(result.relies_on))}{':' if evidence else '.'}",
            *_display(evidence),
        )
    else:
        yield from ("", "A run refutes this.", escaped(" ".join(finding.details)), "")
    if finding.repair:
        yield rf"\emph{{Repair.}} {escaped(finding.repair)}"
    for repair in finding.reply.get("repairs", ()):
        status = "proved" if repair["verdict"] == "proved" else "not proved"
        yield rf"\par\emph{{Repair, {status}:}} {escaped(repair['change'] + _relied(repair['relies_on']))}."
        yield from _display(statement_lines(read_claim(repair["claim"])))


def letter(papers: Sequence[Paper], interrupted: bool = False) -> str:
    r"""What is false, in full, and the rest by name.

    >>> r"Gy\H{o}rfi \& Lugosi}" in letter([Paper("Győrfi & Lugosi", {})])
    True
    """
    lines = [_PREAMBLE, rf"\textbf{{{INTERRUPTED}}}"] if interrupted else [_PREAMBLE]
    for paper in papers:
        lines += _paper(paper)
    return re.sub(r"[^\x00-\x7f]", _ascii, "\n".join([*lines, r"\end{document}", ""]))


def _paper(paper: Paper) -> Iterator[str]:
    findings = paper.findings
    flawed = [finding for finding in findings if finding.verdict not in _REST or finding.fault]
    yield from ("", rf"\section*{{\raggedright {escaped(paper.title)}}}")
    yield f"Statements checked: {tally(finding.verdict for finding in findings) or 'none'}."
    if flawed:
        yield from (_METHOD, r"\begin{enumerate}")
        yield from (line for finding in flawed for line in _failure(finding))
        yield r"\end{enumerate}"
    for verdict, heading in _REST.items():
        if names := [escaped(_named(finding)) for finding in findings if finding.verdict == verdict]:
            yield from ("", rf"\textbf{{{heading}.}}", r"{\small\raggedright", ";\n".join(names) + r".\par}")


def _named(finding: Finding) -> str:
    result = finding.claim[1] if finding.claim else None
    name = f"{finding.statement}: {finding.name}" if finding.statement else finding.name
    doubtful = isinstance(result, Proved) and result.vacuous is not False
    return name + _relied(finding.reply["relies_on"]) + (f" ({finding.details[1]})" if doubtful else "")
