"""Findings as one HTML page, which loads nothing and runs nothing."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from symlearn.claims.results import Entry
from symlearn.reports.audit import Paper
from symlearn.reports.documents import INTERRUPTED

_MEANINGS = {
    "refuted": "false at the point or in the run that is shown",
    "undefined": "a term has no value at the point that is shown",
    "unknown": "neither proved nor refuted",
    "proved": "true for all values, given what it relies on",
    "tested": "held on every run, which is no proof",
    "outside": "beyond the reach of computation",
}


def page(papers: Sequence[Paper], pictures: Mapping[Entry, bytes], interrupted: bool = False) -> str:
    """`pictures` has an SVG file for some of the claims.

    >>> "&lt;b&gt;" in page([Paper("<b>", {})], {})
    True
    """
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        papers=papers,
        counts=[Counter(finding.verdict for finding in paper.findings) for paper in papers],
        pictures={entry: b64encode(svg).decode() for entry, svg in pictures.items()},
        meanings=_MEANINGS,
        warning=INTERRUPTED if interrupted else "",
    )
