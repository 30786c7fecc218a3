"""The text formats of machine learning, whose layout is fixed: libsvm and ARFF.

The libraries that read them round every number to a float.
"""

import re
from collections.abc import Iterator

from symlearn.kernel.errors import InputError, excerpt
from symlearn.readers.tables.cells import Row, is_numeric
from symlearn.readers.tables.sheets import Sheet, check_size

_ENTRY = re.compile(r"([0-9]{1,9}):([^\s:]+)")
_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_ITEM}|[^\s{{]+)\s*(.*)")
_VALUE = re.compile(rf"\s*+({_ITEM}|[^,\t]*+)[ ]*+(?:[,\t]|$)")


def _lines(source: str, comment: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", source), 1):
        if (line := line.strip()) and not line.startswith(comment):
            yield number, line


def is_libsvm(source: str) -> bool:
    """A row with no entry is a point at the origin, so the first row with one decides."""
    for _, line in _lines(source[:100_000], "#"):
        label, *entries = line.partition("#")[0].split()
        if entries:
            return is_numeric(label) and all(_ENTRY.fullmatch(x) or x.startswith("qid:") for x in entries)
    return False


def libsvm(source: str) -> Sheet:
    """A label, then `index:value` for each coordinate that is not 0.

    >>> libsvm("+1 2:0.5\\n-1 1:3").rows
    [(1, ['0', '0.5', '+1']), (2, ['3', '0', '-1'])]
    """
    sparse = []
    for number, line in _lines(source, "#"):
        label, *entries = line.partition("#")[0].split()
        values: dict[int, str] = {}
        for entry in entries:
            if (found := _ENTRY.fullmatch(entry)) and int(found[1]) not in values:
                values[int(found[1])] = found[2]
            elif not entry.startswith("qid:"):
                raise InputError(f"line {number}: {excerpt(entry)} is not index:value with a new index")
        sparse.append((number, label, values))
    used = {index for _, _, values in sparse for index in values}
    indices = range(0 if 0 in used else 1, max(used, default=0) + 1)
    check_size(len(sparse), len(indices) + 1)
    rows = [(number, [*(values.get(j, "0") for j in indices), label]) for number, label, values in sparse]
    return Sheet(rows, [*(f"x{j}" for j in indices), "label"], settled=True)


def is_arff(source: str) -> bool:
    first = next(_lines(source[:1_000_000], "%"), (0, ""))[1]
    return first.lower().startswith(("@relation", "@attribute"))


def arff(source: str) -> Sheet:
    """Weka's format, dense or sparse.

    >>> arff("@attribute 'a b' real\\n@attribute c {u,v}\\n@data\\n1,'v'\\n{0 5}").rows
    [(4, ['1', 'v']), (5, ['5', 'u'])]
    """
    lines, header, defaults = _lines(source, "%"), [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            header.append(_bare(found[1]))
            # What a sparse row omits is 0, or the first of a nominal attribute's values.
            defaults.append(_values(found[2].strip("{} "))[0] if found[2].startswith("{") else "0")
    rows: list[Row] = []
    for number, line in lines:
        check_size(len(rows) + 1, len(header))
        rows.append((number, _sparse(number, line, defaults) if line.startswith("{") else _values(line)))
    return Sheet(rows, header, settled=True)


def _bare(item: str) -> str:
    item = item.strip()
    return re.sub(r"\\(.)", r"\1", item[1:-1]) if re.fullmatch(_ITEM, item) else item


def _values(line: str) -> list[str]:
    return [_bare(found[1]) for found in _VALUE.finditer(line) if found[0]] or [""]


def _sparse(number: int, line: str, defaults: list[str]) -> list[str]:
    cells = list(defaults)
    for entry in filter(None, _values(line.strip("{} ").replace("\t", " "))):
        index, _, value = entry.partition(" ")
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(cells):
            raise InputError(f"line {number}: {excerpt(entry)} is not the index of an attribute and a value")
        cells[int(index)] = _bare(value)
    return cells
