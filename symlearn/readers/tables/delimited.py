"""Split text with a separator, such as CSV or TSV, into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from symlearn.kernel.errors import InputError
from symlearn.readers.tables.cells import Row, filled_width, is_numeric, is_value, unquoted
from symlearn.readers.tables.sheets import Sheet

_SEPARATORS = (",", ";", "\t", "|", " ")  # a space stands for any run of spaces and tabs
_COMMENT = re.compile(r"\s*(```|#(?![#]*[,;\t]|N/A|[A-Z/0]+[!?]))")
_NAMED = re.compile(r'"?sep=([^\r\n"])"?(?=[\r\n])')
_HEAD = 1_000_000  # characters, and
SAMPLE = 200  # rows, that decide the layout


def split_numbers(source: str, decimal_comma: bool | None = None) -> Sheet:
    """The separator is the one that yields most numbers, unless a first line such as `sep=;` names it.

    >>> split_numbers("x;y\\n\\n0,5; 2\\n").rows
    [(1, ['x', 'y']), (3, ['0,5', '2'])]
    """
    head = source[:_HEAD]
    if not any(re.search(r"\d", line) and not _COMMENT.match(line) for line in head.splitlines()):
        head = head.replace("#", "")  # every row may start with it
    candidates = (*_SEPARATORS[1:], ",") if decimal_comma else _SEPARATORS  # the first wins a tie
    separator = max(candidates, key=lambda candidate: _share_of_values(head, candidate))
    return _split(source, separator, head)


def split_words(source: str, data: str = "") -> Sheet:
    """Cells need not be numbers, so the separator is the commonest in the lines that match `data`.

    >>> split_words("Ada Li;Bo\\nBo;Cy").rows
    [(1, ['Ada Li', 'Bo']), (2, ['Bo', 'Cy'])]
    """
    head = source[:_HEAD]
    lines = (x for line in head.splitlines() if (x := line.strip()) and x[0] != "#")
    sample = list(islice(filter(re.compile(data).search, lines), SAMPLE))
    counts = {separator: sum(separator in line for line in sample) for separator in "\t;|, "}
    separator = next((x for x, count in counts.items() if 2 * count > max(counts.values())), ",")
    return _split(source, separator, head)


def _split(source: str, separator: str, head: str) -> Sheet:
    if named := _NAMED.match(source):
        source, separator = source[named.end() :], named[1]
    elif separator == "\t" and _is_aligned(head):
        separator = " "
    remarks: list[tuple[int, str]] = []
    rows = list(_rows(source, separator, remarks))
    comments = [(line, _cells(text.lstrip("# "), separator)) for line, text in remarks]
    if tagged := _tagged_rows(rows, remarks, separator):
        rows = sorted(rows + list(tagged.items()))
        comments = [comment for comment in comments if comment[0] not in tagged]
    quoted = source.rstrip().rpartition("\n")[2].startswith('"')
    return Sheet(rows, comments=comments, separator=separator, quoted=quoted)


def _cells(line: str, separator: str) -> list[str]:
    """One line on its own, which may hold an unpaired quote."""
    return [cell.strip().strip('"') for cell in line.split(None if separator == " " else separator)]


def _rows(source: str, separator: str, remarks: list[tuple[int, str]]) -> Iterator[Row]:
    """The rows that are not empty. Comments go to `remarks`, and the CSV reader never sees their quotes."""

    def lines() -> Iterator[str]:
        for number, text in enumerate(io.StringIO(source, newline=None), 1):
            if _COMMENT.match(text):
                remarks.append((number, text.strip()))
                yield "\n"
            else:
                yield text.replace("\t", " ") if separator == " " else text

    reader, line = csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1
    clean = (lambda cell: unquoted(cell.strip())) if "'" in source else str.strip
    try:
        for cells in reader:
            if reader.line_num > line:
                _check_quotes(cells, separator)
            if any(cells := list(map(clean, cells))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}; is a quote left open?") from None


def _check_quotes(cells: list[str], separator: str) -> None:
    """A stray quote in a remark would swallow the rows below it."""
    for inner in (_cells(text, separator) for cell in cells for text in cell.split("\n")[1:]):
        if len(inner) >= max(len(cells), 2) and any(map(is_numeric, inner)):
            raise csv.Error("a cell runs on into the next row")


def _tagged_rows(rows: list[Row], remarks: list[tuple[int, str]], separator: str) -> dict[int, list[str]]:
    """Lines such as `#1,0,5` are rows if the first column holds names. Among numbers, # comments one out."""
    data = [cells for _, cells in rows[:SAMPLE] if any(map(is_numeric, cells))]
    if not rows or any(is_numeric(cells[0]) for cells in data):
        return {}
    width = Counter(map(len, data or [rows[-1][1]])).most_common(1)[0][0]
    found = {line: _cells(text, separator) for line, text in remarks if re.match(r"#[^\s#]", text)}
    return {line: x for line, x in found.items() if len(x) == width and any(map(is_numeric, x[1:]))}


def _sample(head: str, separator: str) -> list[list[str]]:
    try:
        return [cells for _, cells in islice(_rows(head, separator, []), SAMPLE)]
    except InputError:
        return []


def _share_of_values(head: str, separator: str) -> float:
    cells = [cell for row in _sample(head, separator) for cell in row]
    unsplit = sum(re.search(r"\d[;\t]", cell) is not None for cell in cells)
    # A gap counts as a value, or one missing value could turn the commas into decimal marks.
    return (sum(not cell or is_value(cell) for cell in cells) - unsplit) / max(len(cells), 1)


def _is_aligned(head: str) -> bool:
    """Whether tabs only line the columns up: the rows are ragged by tabs, and even by runs of blanks."""
    by_tabs, by_blanks = _sample(head, "\t"), _sample(head, " ")
    return len(set(map(len, by_tabs))) > 1 and len(set(map(filled_width, by_blanks))) == 1
