"""Splittings as text, JSON, a certificate and SMT-LIB, a batch at a time."""

import json
from dataclasses import dataclass

from symlearn.concepts.queries.splittings import strings
from symlearn.concepts.specialise import constraint
from symlearn.concepts.splittings.jobs import Batch, Job, witnessed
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
    >>> smt2_heading(Job.of(thresholds().family, [3], "auto", 60, None)).splitlines()[-1]
    '(assert (= in.0 (>= 3.0 t)))'
    """
    family = job.searched
    where = [] if family.where == TRUE else [translate(family.where)]
    inside = [translate(constraint(family, point, True)) for point in job.points]
    return "".join(
        [
            "; in.K says that the concept contains point K. Each splitting that was found is excluded,\n",
            "; so the answer is unsat if, and only if, there is no other.\n",
            f"(set-logic {'QF_NRA' if any(degree > 1 for _, degree in where + inside) else 'QF_LRA'})\n",
            declarations(family.parameters),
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
