"""Read claim files."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args
from unicodedata import category

from symlearn.claims.results import Entry, Fault
from symlearn.claims.statements import DECLARING, checked_claim, checked_invariants, declarations
from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, field, items, typed
from symlearn.kernel.language.claims import KEYS
from symlearn.kernel.language.families import read_family
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.spelling import Speller, standard_name
from symlearn.readers.files import read_text

MAX_BYTES = 4_000_000
MAX_NAME = 120

_STATEMENT = tuple(key for key in KEYS if key != "classes")
_REMARKS = ("source", "statement", "note", "repair")
_CLAIM_KEYS = ("name", *_STATEMENT, "using", "invariant", "expect", "fault", *_REMARKS)


@dataclass(frozen=True)
class ClaimFile:
    path: Path
    entries: tuple[Entry, ...]
    title: str = ""
    statements: tuple[str, ...] = ()  # the order of the headings in a report
    warnings: tuple[str, ...] = ()  # about what a paper has that was not read


def read_claim_files(paths: Iterable[Path], log_base: str | None = None) -> list[ClaimFile]:
    """A folder stands for the claim files directly in it. A .tex file is a paper, whose log has this base.

    >>> read_claim_files([Path("absent.toml")])
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: absent.toml: No such file or directory
    """
    found: dict[Path, Path] = {}
    for path in paths:
        inside = (
            sorted(p for p in path.glob("*.toml") if p.name != "pyproject.toml") if path.is_dir() else [path]
        )
        if not inside:
            raise InputError(f"{path}: the folder has no .toml file")
        found |= {file.absolute(): file for file in inside}
    return [
        _paper(file, log_base)
        if file.suffix.lower() == ".tex"
        else parse_claim_file(read_text(file, MAX_BYTES), file)
        for file in found.values()
    ]


def _paper(path: Path, log_base: str | None) -> ClaimFile:
    from symlearn.readers.latex.paper import read_paper  # it is slow to load

    paper = read_paper(path, log_base)
    unread = (f"{x.place}: not read: {x.reason}" for x in paper.skipped if x.kind in ("unread", "ambiguous"))
    return ClaimFile(path, paper.steps, paper.title, warnings=tuple(unread))


def parse_claim_file(source: str, path: Path) -> ClaimFile:
    """
    >>> file = parse_claim_file('[[claim]]\\nname = "a"\\nint = "n"\\nshow = "n^2 >= n"', Path("a.toml"))
    >>> file.entries[0].claim.sentence()
    'for all integer n: n^2 >= n'
    """
    with located(str(path)):
        top = _toml(source)
        _only(top, ("claim", "classes", "title", "statements"))
        classes = {name: _family(name, table) for name, table in field(top, "classes", dict, {}).items()}
        tables = _list(top.get("claim", []))
        if not tables:
            raise InputError("there is no claim; begin each one with a line [[claim]]")
        names = [table.get("name") if isinstance(table, dict) else None for table in tables]
        entries: dict[str, Entry] = {}
        for number, (name, table) in enumerate(zip(names, tables, strict=True), 1):
            with located(f"claim {excerpt(name) if isinstance(name, str) else number}"):
                entry = _entry(typed(table, dict, "a claim"), classes, entries, names)
            entries[entry.name] = entry
        order = tuple(items(top, "statements", str, required=False))
        return ClaimFile(path, tuple(entries.values()), field(top, "title", str, ""), order)


def _toml(source: str) -> Json:
    try:
        return tomllib.loads(source, parse_float=str)  # a decimal stays text, and so stays exact
    except RecursionError:
        raise InputError("the TOML is nested too deeply") from None
    except ValueError as error:
        hints = {
            "; use straight quotes, not curly ones": any(mark in source for mark in "“”‘’"),
            "; put text with backslashes in single quotes": "\\" in source,
            "; remove the ``` lines around it": source.lstrip().startswith("```"),
            "; replace the no-break spaces with plain ones": "\xa0" in source,
            "; save it with LF or CRLF line ends": "\r" in source and "\n" not in source,
        }
        raise InputError(f"not valid TOML: {error}{''.join(hint for hint in hints if hints[hint])}") from None


def _only(table: Json, known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys here are {', '.join(known)}"
            raise InputError(f"unknown key {excerpt(key)}{hint}")


def _list(found: object) -> list[object]:
    return found if isinstance(found, list) else [found]


def _term(found: object) -> object:
    return rational_text(found) if type(found) is int else found


def _family(name: str, table: object) -> Json:
    with located(f"class {excerpt(name)}"):
        written = typed(table, dict, "a class")
        _only(written, ("vars", "formula", "where"))
        listed = items({"vars": _list(written.get("vars", []))}, "vars", str)
        names = declarations("vars", map(standard_name, listed))
        speller, tidy = Speller(dict.fromkeys(names, Declared(Sort.REAL))), {**written, "vars": names}
        for key in written.keys() - {"vars"}:
            tidy[key] = speller.spelt(field(written, key, str), commas=key == "where").text
        with speller.pointing_back():
            read_family(tidy)
        return tidy


def _choice(table: Json, key: str, choices: tuple[str, ...]) -> Any:
    word = field(table, key, str, "").strip().lower()
    if key in table and word not in choices:
        raise InputError(f"{key} is {excerpt(word)}, and must be one of {', '.join(choices)}")
    return word or None


def _entry(table: Json, classes: Json, earlier: Mapping[str, Entry], names: list[object]) -> Entry:
    _only(table, _CLAIM_KEYS)
    name = field(table, "name", str)
    if not name.strip() or len(name) > MAX_NAME or any(category(c) in ("Cc", "Zl", "Zp") for c in name):
        raise InputError(f"a name is one line of 1 to {MAX_NAME} characters")
    if name in earlier:
        raise InputError("an earlier claim has this name")
    lemmas = [typed(lemma, str, "each item of 'using'") for lemma in _list(table.get("using", []))]
    for lemma in lemmas:
        if lemma not in earlier:
            late = "; it may use only claims above it, so that no argument is circular"
            hint = late if lemma in names else suggestion(lemma, earlier)
            raise InputError(f"using: {excerpt(lemma)} is not an earlier claim{hint}")
    tidy = {**dict.fromkeys((*DECLARING, "given"), _list), "log_base": _term}
    statement = {key: tidy[key](x) if key in tidy else x for key, x in table.items() if key in _STATEMENT}
    statement["let"] = {key: _term(body) for key, body in field(table, "let", dict, {}).items()}
    claim = checked_claim({**statement, "classes": classes})
    invariants = [typed(hint, str, "each invariant") for hint in _list(table.get("invariant", []))]
    return Entry(
        name,
        claim,
        tuple(earlier[lemma] for lemma in dict.fromkeys(lemmas)),
        _choice(table, "expect", ("proved", "refuted")),
        fault=_choice(table, "fault", get_args(Fault)),
        invariants=checked_invariants(claim, invariants),
        **{key: field(table, key, str, "") for key in _REMARKS},
    )
