"""A graph from a list of its edges, or from its adjacency matrix."""

import re
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from unicodedata import normalize

import numpy as np

from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.readers.tables.cells import Row, filled_width, is_numeric, is_word
from symlearn.readers.tables.columns import find_columns
from symlearn.readers.tables.delimited import split_words
from symlearn.readers.tables.formats import read_sheet
from symlearn.readers.tables.layout import ASK_HEADER
from symlearn.readers.tables.matrices import matrix_of
from symlearn.readers.tables.options import DEFAULT, Reading
from symlearn.readers.tables.sheets import Sheet
from symlearn.readers.tables.summary import NOT_CHOSEN, Summary

Graph = dict[str, list[str]]  # each node's neighbours
_STEM = "(?:node|vertex|id|name|user|end)"
_FROM = re.compile(rf"(?:source|src|from|start|tail){_STEM}*|{_STEM}+[1au]")
_TO = re.compile(rf"(?:target|dst|dest|destination|to|end|head){_STEM}*|{_STEM}+[2bv]")
_TITLES = 20  # lines in which a header is looked for


def read_graph(path: Path, reading: Reading = DEFAULT) -> tuple[Graph, Summary]:
    """Two names in each row are an undirected edge, and one name is a node. Weights are ignored.

    >>> _ = (path := getfixture("tmp_path") / "g.csv").write_text("source,target\\nAda,Bo\\nCy")
    >>> read_graph(path)[0]
    {'Ada': ['Bo'], 'Bo': ['Ada'], 'Cy': []}
    """
    summary = Summary(path.name, role="ends of edges in the columns")
    with located(str(path)):
        sheet = read_sheet(path, reading, summary, _split)
        if adjacency := _adjacency(sheet, reading, summary):
            return adjacency
        graph = _graph(_ends(sheet, reading, summary), reading, summary)
    if pair := _lookalikes(graph):
        summary.warnings.append(f"{excerpt(pair[0])} and {excerpt(pair[1])} are read as different nodes")
    return graph, summary


def _split(source: str) -> Sheet:
    if re.match("%%MatrixMarket", source) or re.search(r"^p \w+ \d+ \d+\s*$", source[:100_000], re.MULTILINE):
        raise InputError("Matrix Market and DIMACS files are not read; keep only the two ends of each edge")
    source = re.sub(r"(?m)[ \t]\{[^{}\n]*\}(?=\r?$)", "", source)  # networkx's attributes
    return split_words(normalize("NFC", re.sub("(?m)^%", "# ", source)))


def _adjacency(sheet: Sheet, reading: Reading, summary: Summary) -> tuple[Graph, Summary] | None:
    """A square matrix of 0s and 1s with three rows or more: as a list of edges it would have two nodes."""
    if not sheet.rows or reading.columns:
        return None
    last = sheet.rows[-1][1]
    if len(sheet.rows) > max(len(last), len(last[-1])) + _TITLES:
        return None
    entries, summary = None, deepcopy(summary)
    with suppress(InputError):
        entries, points, names = matrix_of(sheet, reading, summary)
    if entries is None or len(entries) < 3 or len(entries) != len(points):
        return None
    if isinstance(points, list) and isinstance(names, list) and set(points) == set(names):
        position = {name: i for i, name in enumerate(names)}
        entries = entries[[position[point] for point in points]]
    nodes = list(map(str, names if isinstance(points, range) else points))
    if len(uneven := np.argwhere(entries != entries.T)):
        u, v = (excerpt(nodes[k]) for k in uneven[0])
        raise InputError(
            f"this adjacency matrix is not symmetric at {u} and {v}; without --graph, each row is a concept"
        )
    summary.role = "an adjacency matrix on the nodes"
    return {
        v: [nodes[j] for j in np.flatnonzero(row)] for v, row in zip(nodes, entries, strict=True)
    }, summary


def _graph(rows: list[Row], reading: Reading, summary: Summary) -> Graph:
    graph: Graph = {}
    for line, (first, second) in rows:
        if not first:
            if not reading.skip_missing:
                raise InputError(f"line {line}: the first end of the edge is missing; see --skip-missing")
            summary.skipped_rows["missing_value"] += 1
            continue
        summary.rows += 1
        graph.setdefault(first, [])
        if second:
            graph[first].append(second)
            graph.setdefault(second, []).append(first)
    if not any(graph.values()):
        raise InputError("the file has no edge")
    return graph


def _lookalikes(graph: Graph) -> tuple[str, str] | None:
    """Two nodes whose names differ only in letter case, width or a final stop: often one node, mistyped.

    >>> _lookalikes({"Ada": [], "ada.": []})
    ('Ada', 'ada.')
    """
    seen: dict[str, str] = {}
    firsts = ((seen.setdefault(normalize("NFKC", x).casefold().rstrip("."), x), x) for x in graph)
    return next((pair for pair in firsts if pair[0] != pair[1]), None)


def _ends(sheet: Sheet, reading: Reading, summary: Summary) -> list[Row]:
    """The rows below any titles and header, cut down to the two ends."""
    header, rows = sheet.header, sheet.rows
    if not sheet.settled and reading.header is not False and (top := _first_edge(rows, reading, summary)):
        header, rows = rows[top - 1][1], rows[top:]
        summary.skipped_rows["title"] += top - 1
        summary.skipped_rows["repeated_header"] += sum(cells == header for _, cells in rows)
        rows = [row for row in rows if row[1] != header]
    width = max((filled_width(cells) for _, cells in rows), default=0)
    headings = [x or str(j) for j, x in enumerate([*(header or []), *[""] * width][: max(width, 2)], 1)]
    chosen = find_columns(reading.columns, headings) if reading.columns else _named_ends(header or [])
    if not chosen:
        first = next((j for j in range(width) if any(cells[j : j + 1] != [""] for _, cells in rows)), 0)
        if header and width > first + 2 and not any(header[: first + 1]):  # an index column
            first += 1
        if not (header and reading.header):
            _check_widths([(line, cells[first:]) for line, cells in rows], titled=header is not None)
        chosen = [first, first + 1]
    if len(chosen) != 2:
        raise InputError("with --graph, --columns names the two ends of the edges")
    summary.header = header is not None
    summary.columns = [headings[j] if j < len(headings) else str(j + 1) for j in chosen]
    summary.skipped_columns += [(x, NOT_CHOSEN) for j, x in enumerate(headings) if j not in chosen]
    return [(line, [cells[j] if j < len(cells) else "" for j in chosen]) for line, cells in rows]


def _named_ends(header: list[str]) -> list[int]:
    keys = [re.sub(r"[\s_.-]", "", heading.lower()) for heading in header]
    found = [[j for j, key in enumerate(keys) if end.fullmatch(key)] for end in (_FROM, _TO)]
    return [found[0][0], found[1][0]] if all(found) else []


def _first_edge(rows: list[Row], reading: Reading, summary: Summary) -> int:
    """The number of rows that are titles or a header."""
    for k, (_, cells) in enumerate(rows[:_TITLES]):
        if reading.columns and all(x in cells and is_word(x) for x in reading.columns):
            return k + 1
        # Names such as node1 and node2 may be those of nodes, and then they or their like come again.
        if (ends := _named_ends(cells)) and not _recurs([cells[ends[0]]], rows[k + 1 :]):
            return k + 1
    if reading.header:
        return next((k + 1 for k, (_, cells) in enumerate(rows) if filled_width(cells) > 1), 0)
    numbered = [all(map(is_numeric, [x for x in cells if x][:2])) for _, cells in rows]
    top = numbered.index(True) if True in numbered else 0
    if top and all(numbered[top:]):  # words above numbered nodes are titles or a header
        return top
    if len(rows) < 2:
        return 0
    line, cells = rows[0]
    names = [x for x in cells if x]
    if len(names) == 3 and is_word(names[2]) and is_numeric(rows[1][1][-1]):  # a word above the weights
        return 1
    if len(cells) == 3 and not cells[0] and is_numeric(rows[1][1][0]):  # pandas, with its index
        return 1
    if len(names) == 2 and all(map(is_word, names)) and not _recurs(names, rows[1:]):
        doubt = f"line {line}, {excerpt(', '.join(names))}, may be a header or an edge that touches no other"
        if min(map(len, names)) > 2:
            raise InputError(f"{doubt}; {ASK_HEADER}")
        summary.warnings.append(f"{doubt}, and is read as an edge; {ASK_HEADER}")
    elif names == ["0", "1"] and not any({"0", "1"} & set(cells) for _, cells in rows[1:]):
        summary.warnings.append(
            f"line {line} is read as an edge, but pandas writes such a header; {ASK_HEADER}"
        )
    return 0


def _recurs(names: list[str], rows: list[Row]) -> bool:
    stems = {name.rstrip("0123456789") for name in names}
    return any(x.rstrip("0123456789") in stems for _, cells in rows if cells != names for x in cells)


def _check_widths(rows: list[Row], titled: bool) -> None:
    """Unless a header names the ends, only a weight in every row may follow: no adjacency list may pass."""
    widths = [filled_width(cells) for _, cells in rows]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    for (line, cells), width in zip(rows, widths, strict=True):
        if width > 1 and (width != usual[0][0] or width > 3 or (width == 3 and not is_numeric(cells[2]))):
            raise InputError(
                f"line {line} has {width} cells; write two ends in each row, with a weight in all rows or in "
                "none, or name the ends with --columns. An adjacency matrix must be square, of 0s and 1s"
            )
    square = [cells[:3] for _, cells in rows] if widths == [3, 3, 3] else []
    if square and all(square[i][j] == square[j][i] for i in range(3) for j in range(3)):
        raise InputError("this may be a matrix of weights; if it lists edges, give --columns 1,2")
    if usual and not titled and widths[0] == 1 and not is_numeric(rows[0][1][0]):
        raise InputError(
            f"line {rows[0][0]}: {excerpt(rows[0][1][0])} may be a title or a node; "
            "add the header source,target above the nodes"
        )
