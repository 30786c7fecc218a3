"""A paper in LaTeX, as the steps that can be checked and a list of all else that it displays."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from symlearn.kernel.errors import located
from symlearn.kernel.language.parser import Scope as Names
from symlearn.kernel.language.parser import parse_term
from symlearn.notation.tex.places import Place
from symlearn.readers.latex.items import Item, Kind, scan
from symlearn.readers.latex.reader import Reader
from symlearn.readers.latex.sources import Sources
from symlearn.readers.latex.steps import Display, Skipped, Step


@dataclass(frozen=True)
class Paper:
    path: Path
    title: str
    displays: tuple[Display, ...]
    steps: tuple[Step, ...]
    skipped: tuple[Skipped, ...]
    files: tuple[Path, ...]  # all that were read


def read_paper(path: Path, log_base: str | None = None) -> Paper:
    r"""
    >>> _ = (path := getfixture("tmp_path") / "a.tex").write_text(r"For $x > 0$ we have \[ \ln x < x. \]")
    >>> read_paper(path).steps[0].claim.sentence()
    'for all real x with x > 0: ln(x) < x'
    """
    if log_base is not None:
        with located("the base of logarithms"):
            parse_term(log_base, Names(()))
    sources = Sources(path)
    items = list(scan(sources.tokens()))
    title = next((x.text for x in items if x.kind == Kind.TITLE), "")
    reader = Reader(sources.expander, items, log_base)
    reader.read(_body(items))
    skipped = [*(Skipped(place, "unread", why) for place, why in sources.problems), *reader.skipped]
    return Paper(
        path,
        title,
        tuple(reader.displays),
        tuple(_named(reader.steps, path.parent)),
        tuple(skipped),
        tuple(sources.opened),
    )


def _body(items: list[Item]) -> list[Item]:
    """Of the preamble, only the kinds of theorem and the directives matter."""
    ends = [k for k, x in enumerate(items) if x.text == "document" and x.kind in (Kind.BEGIN, Kind.END)]
    if not ends or items[ends[0]].kind != Kind.BEGIN:
        return items
    preamble = [x for x in items[: ends[0]] if x.kind in (Kind.THEOREM, Kind.DIRECTIVE)]
    depth = 0
    for end in ends:  # a subfile has a document of its own
        depth += 1 if items[end].kind == Kind.BEGIN else -1
        if not depth:
            return preamble + items[ends[0] + 1 : end]
    return preamble + items[ends[0] + 1 :]


def _named(steps: list[Step], folder: Path) -> Iterator[Step]:
    seen = Counter[Place]()
    for step in steps:
        seen[step.place] += 1
        name = f"{Path(step.place.file).relative_to(folder).as_posix()[-100:]}:{step.place.line}"
        yield replace(step, name=name if seen[step.place] == 1 else f"{name}.{seen[step.place]}")
