"""Findings as the draft of a referee's letter, in ASCII that pdfLaTeX compiles with the AMS packages."""

from collections.abc import Iterator, Sequence

from symlearn.claims.results import Proved
from symlearn.claims.typeset import evidence_lines, statement_lines
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.printer import trusted_text
from symlearn.notation.latex import fitted
from symlearn.reports.audit import Finding, Paper
from symlearn.reports.documents import INTERRUPTED
from symlearn.reports.documents.escaping import escaped, in_ascii
from symlearn.reports.documents.proof import proof_environment
from symlearn.reports.explain import proof_lines
from symlearn.reports.verdicts import tally

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage{amsmath,amssymb,amsthm}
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
        yield escaped(f"The change is {repair['where']}.".replace("«", "[").replace("»", "]"))
        yield from _display(statement_lines(read_claim(repair["claim"])))


def letter(papers: Sequence[Paper], interrupted: bool = False, proofs: bool = False) -> str:
    r"""What is false, in full, and the rest by name. With `proofs`, an appendix has each proof.

    >>> r"Gy\H{o}rfi \& Lugosi}" in letter([Paper("Győrfi & Lugosi", {})])
    True
    """
    lines = [_PREAMBLE, rf"\textbf{{{INTERRUPTED}}}"] if interrupted else [_PREAMBLE]
    for paper in papers:
        lines += _paper(paper)
    appendix = [line for paper in papers if proofs for finding in paper.findings for line in _proof(finding)]
    lines += ["", r"\section*{Proofs}", *appendix] if appendix else []
    return in_ascii("\n".join([*lines, r"\end{document}", ""]))


def _proof(finding: Finding) -> Iterator[str]:
    if finding.claim and isinstance(result := finding.claim[1], Proved) and result.certificate:
        yield from ("", rf"\subsection*{{\raggedright {escaped(_title(finding))}}}")
        yield from _display([*statement_lines(finding.claim[0].claim), *evidence_lines(result)])
        yield proof_environment(proof_lines(result.certificate))


def _title(finding: Finding) -> str:
    return f"{finding.statement}: {finding.name}" if finding.statement else finding.name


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
    doubtful = isinstance(result, Proved) and result.vacuous is not False
    return (
        _title(finding)
        + _relied(finding.reply["relies_on"])
        + (f" ({finding.details[1]})" if doubtful else "")
    )
