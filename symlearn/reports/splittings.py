"""Splittings as text, JSON, a certificate and SMT-LIB, a batch at a time."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from symlearn.concepts.splittings.listing import Batch, Job, strings, witnessed
from symlearn.kernel.errors import InputError
from symlearn.kernel.language.terms import TRUE
from symlearn.solvers.smtlib import declarations, translate


@dataclass(frozen=True)
class Rendered:
    count: int
    listing: str
    certificate: str
    smt2: str
    labellings: list[str]


@dataclass(frozen=True)
class Wanted:
    """Which forms of each batch are needed. JSON comes as items of a list, without the brackets."""

    listing: str | None  # "text" or "json"
    certificate: bool
    smt2: bool
    labellings: bool

    def render(self, batch: Batch) -> Rendered:
        labellings, listing = strings(batch.labels), ""
        if self.listing == "text":
            listing = "\n".join(map("{}  {}".format, labellings, batch.texts()))
        elif self.listing == "json":
            item = '{{"labels": "{}", "concept": {}}}'.format
            listing = ",\n".join(
                map(item, labellings, map(json.encoder.encode_basestring_ascii, batch.texts()))
            )
        return Rendered(
            len(batch),
            listing,
            json.dumps(witnessed(batch))[1:-1] if self.certificate else "",
            "".join(map(exclusion, labellings)) if self.smt2 else "",
            labellings if self.labellings else [],
        )


def smt2_heading(job: Job) -> str:
    """
    >>> from symlearn.concepts.catalogue import thresholds
    >>> smt2_heading(Job.of(thresholds(), [3], "auto", 60, None)).splitlines()[-1]
    '(assert (= in.0 (>= 3.0 t)))'
    """
    concepts = job.concepts
    where = [] if concepts.family.where == TRUE else [translate(concepts.family.where)]
    inside = [translate(concepts.constraint(point, True)) for point in job.points]
    return "".join(
        [
            "; in.K says that the concept contains point K. Each splitting that was found is excluded,\n",
            "; so the answer is unsat if, and only if, there is no other.\n",
            f"(set-logic {'QF_NRA' if any(degree > 1 for _, degree in where + inside) else 'QF_LRA'})\n",
            declarations(concepts.parameters),
            *(f"(assert {shown})\n" for shown, _ in where),
            *(f"(declare-const in.{k} Bool)\n(assert (= in.{k} {x}))\n" for k, (x, _) in enumerate(inside)),
        ]
    )


def exclusion(labels: str) -> str:
    """
    >>> exclusion("01")
    '(assert (or false in.0 (not in.1)))\\n'
    """
    others = "".join([f" (not in.{k})" if label == "1" else f" in.{k}" for k, label in enumerate(labels)])
    return f"(assert (or false{others}))\n" if labels else "(assert false)\n"


@contextmanager
def drafting(path: Path) -> Iterator[Callable[[str], None]]:
    """A function that appends to the file, which appears only if the block ends without an error."""

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{path}: cannot write: {error.strerror}") from None

    def write(text: str) -> None:
        with explained():
            file.write(text.encode())
            file.flush()

    if path.is_dir():
        raise InputError(f"{path}: cannot write: it is a folder")
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    with explained():
        path.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("wb")
    try:
        yield write
        with explained():
            file.close()
            draft.replace(path)
    finally:
        with suppress(OSError):
            file.close()
        draft.unlink(missing_ok=True)
