"""A paper's displays as one HTML page, each with what was found. The page loads nothing and runs nothing."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from jinja2 import Environment, PackageLoader, StrictUndefined

from symlearn.claims.results import Entry, Result
from symlearn.kernel.evidence import Json
from symlearn.notation.tex.mathml import mathml
from symlearn.readers.latex.paper import Paper
from symlearn.readers.latex.steps import Display, Skipped, Step
from symlearn.reports.documents import INTERRUPTED
from symlearn.reports.steps import NO_CLAIM, in_order, step_details
from symlearn.reports.verdicts import explanation

_MEANINGS = {  # the gravest first
    "refuted": "false under all that its lemma assumes",
    "undefined": "a term has no value at a point that its lemma allows",
    "unknown": "neither proved nor refuted, or false only as far as its hypotheses were read",
    "not read": "ambiguous, or beyond what can be read",
    "proved": "true for all values that meet the hypotheses shown",
    "no claim": "a definition or a hypothesis",
    "skipped": "as the author asks, or the run was interrupted",
}


@dataclass(frozen=True)
class _Finding:
    line: int
    verdict: str
    statement: str = ""
    remarks: Sequence[str] = ()
    repairs: Sequence[Json] = ()
    picture: str = ""  # an SVG file in base 64


@dataclass(frozen=True)
class _Shown:
    display: Display | None
    markup: str | None
    findings: list[_Finding] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return min((x.verdict for x in self.findings), key=list(_MEANINGS).index, default="no claim")


@dataclass(frozen=True)
class Findings:
    results: Mapping[Entry, Result]
    repairs: Mapping[Entry, list[Json]]
    pictures: Mapping[Entry, bytes]
    explain: bool

    def of(self, found: Step | Skipped) -> _Finding:
        line = found.place.line
        if isinstance(found, Skipped):
            verdict = (
                "no claim" if found.kind in NO_CLAIM else "skipped" if found.kind == "skip" else "not read"
            )
            return _Finding(
                line, verdict, remarks=[found.reason, *(f"It may mean: {x}" for x in found.readings)]
            )
        if found not in self.results:
            return _Finding(line, "skipped", found.claim.sentence())
        result = self.results[found]
        statement, *remarks = step_details(found, result)
        remarks += explanation(result) if self.explain else []
        picture = b64encode(self.pictures.get(found, b"")).decode()
        return _Finding(line, result.verdict, statement, remarks, self.repairs.get(found, ()), picture)


def _shown(paper: Paper, findings: Findings) -> list[_Shown]:
    by_display = defaultdict[int | None, list[_Finding]](list)
    for found in in_order(paper):
        by_display[found.display].append(findings.of(found))
    general = [_Shown(None, None, by_display[None])] if None in by_display else []
    return general + [_Shown(x, mathml(x.latex), by_display[k]) for k, x in enumerate(paper.displays)]


def page(papers: Sequence[Paper], findings: Findings, interrupted: bool) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shown = [_shown(paper, findings) for paper in papers]
    return templates.get_template("displays.html").render(
        titles=[paper.title or paper.path.name for paper in papers],
        papers=shown,
        counts=[Counter(x.verdict for part in own for x in part.findings) for own in shown],
        meanings=_MEANINGS,
        warning=INTERRUPTED if interrupted else "",
    )
