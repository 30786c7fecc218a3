"""A graph from a list of its edges."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.readers.delimited import MAX_BYTES, Row, is_numeric, split_rows
from symlearn.readers.files import read_text

Graph = dict[str, list[str]]  # each node's neighbours
_STEM = "(?:node|vertex|id|name|user|end)"
_FROM = re.compile(rf"(?:source|src|from|start|tail){_STEM}*|{_STEM}+[1au]")
_TO = re.compile(rf"(?:target|dst|dest|destination|to|end|head){_STEM}*|{_STEM}+[2bv]")
_SAMPLE = 200  # lines that decide the layout


def read_edges(path: Path) -> Graph:
    """Two names in each row are an undirected edge, and one name is a node. Weights are ignored."""
    source = read_text(path, MAX_BYTES)
    with located(str(path)):
        return parse_edges(source)


def parse_edges(source: str) -> Graph:
    """
    >>> parse_edges("source,target\\nAda,Bo\\nCy\\n")
    {'Ada': ['Bo'], 'Bo': ['Ada'], 'Cy': []}
    """
    if re.match("%%MatrixMarket", source) or re.search(r"^p \w+ \d+ \d+\s*$", source[:100_000], re.MULTILINE):
        raise InputError("Matrix Market and DIMACS files are not read; keep only the two ends of each edge")
    source = re.sub(r"(?m)^%.*|[ \t]\{[^{}\n]*\}(?=\r?$)", "", source)  # comments; networkx's attributes
    rows = split_words(normalize("NFC", source))
    graph: Graph = {}
    for line, ends in _ends(rows):
        if not ends[0]:
            raise InputError(f"line {line}: the first end of the edge is missing")
        graph.setdefault(ends[0], [])
        if len(ends) > 1 and ends[1]:
            graph[ends[0]].append(ends[1])
            graph.setdefault(ends[1], []).append(ends[0])
    if not any(graph.values()):
        raise InputError("the file has no edge")
    return graph


def split_words(source: str, data: str = "") -> list[Row]:
    """Cells need not be numbers, so the separator is the commonest in the lines that match `data`.

    >>> split_words("Ada Li;Bo\\nBo;Cy")
    [(1, ['Ada Li', 'Bo']), (2, ['Bo', 'Cy'])]
    """
    if re.match('"?sep=', source):
        return split_rows(source)
    lines = (x for line in source[:1_000_000].splitlines() if (x := line.strip()) and x[0] != "#")
    sample = list(islice(filter(re.compile(data).search, lines), _SAMPLE))
    counts = {separator: sum(separator in line for line in sample) for separator in "\t;|, "}
    separator = next((x for x, count in counts.items() if 2 * count > max(counts.values())), ",")
    return [(line - 1, cells) for line, cells in split_rows(f"sep={separator}\n{source}")]


def lookalikes(graph: Graph) -> tuple[str, str] | None:
    """Two nodes whose names differ only in letter case, width or a final stop: often one node, mistyped.

    >>> lookalikes({"Ada": [], "ada.": []})
    ('Ada', 'ada.')
    """
    seen: dict[str, str] = {}
    firsts = ((seen.setdefault(normalize("NFKC", x).casefold().rstrip("."), x), x) for x in graph)
    return next((pair for pair in firsts if pair[0] != pair[1]), None)


def _heading(cells: list[str], pattern: re.Pattern[str]) -> int | None:
    return next(
        (j for j, x in enumerate(cells) if pattern.fullmatch(re.sub(r"[\s_.-]", "", x.lower()))), None
    )


def _ends(rows: list[Row]) -> list[Row]:
    """The rows below any titles and header, cut down to the two ends."""
    for k, (_, cells) in enumerate(rows[:20]):
        first, second = _heading(cells, _FROM), _heading(cells, _TO)
        # Names such as node1 and node2 may be those of nodes, and then they or their like come again.
        if first is not None and second is not None and not _recurs(cells[first], rows[k + 1 :]):
            return [
                (line, [(row[j : j + 1] or [""])[0] for j in (first, second)]) for line, row in rows[k + 1 :]
            ]
    while rows and not any(cells[0] for _, cells in rows):
        rows = [(line, cells[1:]) for line, cells in rows]
    numbered = [all(is_numeric(x) for x in cells[:2] if x) for _, cells in rows]
    top = numbered.index(True) if True in numbered else 0
    if top and all(numbered[top:]):  # words above numbered nodes are titles or a header
        if not rows[top - 1][1][0] and len(rows[top - 1][1]) > 2:  # with an index column
            rows = [(line, cells[1:]) for line, cells in rows]
        rows = rows[top:]
    _check_widths(rows)
    return [(line, cells[:2]) for line, cells in rows]


def _recurs(name: str, rows: list[Row]) -> bool:
    stem = name.rstrip("0123456789")
    return any(cell.rstrip("0123456789") == stem for _, cells in rows for cell in cells)


def _check_widths(rows: list[Row]) -> None:
    """Without a header, only a weight in every row may follow the ends: an adjacency list must not pass."""
    widths = [max(j for j, x in enumerate(cells, 1) if x) if any(cells) else 0 for _, cells in rows]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    for (line, cells), width in zip(rows, widths, strict=True):
        if width > 1 and (width != usual[0][0] or width > 3 or (width == 3 and not is_numeric(cells[2]))):
            raise InputError(
                f"line {line} has {width} cells; write two ends in each row, with a weight in all rows or in "
                "none, or add the header source,target"
            )
    if usual and widths[0] == 1 and not is_numeric(rows[0][1][0]):
        raise InputError(
            f"line {rows[0][0]}: {excerpt(rows[0][1][0])} may be a title or a node; "
            "add the header source,target above the nodes"
        )
