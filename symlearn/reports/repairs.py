"""Repairs, ready to paste, and best constants."""

from __future__ import annotations

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from symlearn.claims.results import Entry
from symlearn.claims.statements import DECLARING
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import trusted_text
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import decimal_text
from symlearn.reports.counterexamples import point_text, values_json

if TYPE_CHECKING:
    from symlearn.claims.repair.best import Best
    from symlearn.claims.repair.search import Repair


_SAYS_LITTLE = "it seems to leave the claim with little to say"


def _toml(value: object) -> str:
    """JSON's strings and lists of them are TOML's too."""
    return json.dumps(value, ensure_ascii=False)


def claim_table(entry: Entry) -> list[str]:
    """The lines of a claim file.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim_table(Entry("a", read_claim({"let": {"t": "2"}, "show": "t > 1"})))
    ['[[claim]]', 'name = "a"', 'let.t = "2"', 'show = "t > 1"']
    """
    table = entry.claim.table
    rows: list[tuple[str, object]] = [("name", entry.name)]
    rows += [(key, table[key]) for key in (*DECLARING, "log_base") if key in table]
    for name, body in table.get("let", {}).items():
        rows.append((f"let.{name if name.isascii() and name.isidentifier() else _toml(name)}", body))
    rows += [(key, table[key]) for key in ("given", "show") if key in table]
    hints = {"using": [lemma.name for lemma in entry.using], "invariant": list(entry.invariants)}
    rows += [(key, listed) for key, listed in hints.items() if listed]
    return ["[[claim]]", *(f"{key} = {_toml(value)}" for key, value in rows)]


def command(claim: Claim) -> str:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> command(read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n > n"}))
    "symlearn prove '2^n > n' --int n --given 'n >= 1'"
    """
    table = claim.table
    words = ["symlearn", "prove", table["show"]]
    flags = [
        (f"--{key}", ",".join(table[key]))
        for key in ("class", "int", "vector", "independent", "exists")
        if key in table
    ]
    flags += [(f"--{key}", line) for key in ("function", "random") for line in table.get(key, [])]
    flags += [("--real", line) for line in table.get("real", []) if "[" in line]
    flags += [("--given", hypothesis) for hypothesis in table.get("given", [])]
    flags += [("--let", f"{name}={body}") for name, body in table.get("let", {}).items()]
    flags += [("--log-base", table["log_base"])] if "log_base" in table else []
    return shlex.join(words + [word for flag in flags for word in flag])


def _pasted(entry: Entry, repair: Repair, in_file: bool) -> list[str]:
    return claim_table(replace(entry, claim=repair.claim)) if in_file else [command(repair.claim)]


def _relied(lemmas: Sequence[str]) -> list[str]:
    return [f"relies on: {trusted_text(lemmas)}"] if lemmas else []


def repair_lines(entry: Entry, repairs: Sequence[Repair], in_file: bool) -> list[str]:
    """Each as a table for a claim file, or else as a command.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> repair_lines(Entry("a", read_claim({"show": "1 < 0"})), (), True)
    ['a: no repair was found']
    """
    label = f"{entry.name}: " if in_file else ""
    lines = [] if repairs else [f"{label}no repair was found"]
    for repair in repairs:
        status = "proved" if repair.proved else "NOT PROVED, though not refuted"
        lines.append(f"{label}repair, {status}: {repair.change}")
        remarks = [repair.where, _SAYS_LITTLE if repair.says_little else "", *_relied(repair.relies_on)]
        lines += [f"  {line}" for line in (*remarks, *_pasted(entry, repair, in_file)) if line]
    return lines


def repairs_json(entry: Entry, repairs: Sequence[Repair], in_file: bool) -> list[Json]:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> from symlearn.claims.repair.search import Repair
    >>> claim = read_claim({"show": "1 <= 1"})
    >>> repairs_json(Entry("a", claim), [Repair("write <= for <", claim, True)], False)[0]["paste"]
    "symlearn prove '1 <= 1'"
    """
    return [
        {
            "change": repair.change,
            "where": repair.where,
            "says_little": repair.says_little,
            "verdict": "proved" if repair.proved else "unknown",
            "claim": repair.claim.table,
            "paste": "\n".join(_pasted(entry, repair, in_file)),
            "relies_on": list(repair.relies_on),
        }
        for repair in repairs
    ]


def best_json(found: Best) -> Json:
    """`lower` and `upper` are given only as far as they are certified.

    >>> from symlearn.claims.repair.best import Best
    >>> best_json(Best(direction="largest", holds_at=2))["lower"]
    '2'
    """
    numbers = (found.lower, found.upper, found.holds_at, found.fails_at, found.conjecture)
    lower, upper, holds, fails, guess = (None if x is None else rational_text(x) for x in numbers)
    return {
        "verdict": found.verdict,
        "direction": found.direction,
        "lower": lower,
        "upper": upper,
        "holds_at": holds,
        "fails_at": fails,
        "counterexample": None if found.counterexample is None else values_json(found.counterexample),
        "partly_undefined": found.partly_undefined,
        "conjecture": guess,
        "relies_on": list(found.relies_on),
        "reason": found.reason or None,
    }


def best_lines(name: str, found: Best) -> list[str]:
    """
    >>> from symlearn.claims.repair.best import Best
    >>> best_lines("c", Best(direction="largest", holds_at=2, fails_at=3, beyond=True))
    ['the largest c is between 2 and 3', '  proved for c = 2', '  refuted for every c >= 3']
    """
    numbers = (found.holds_at, found.fails_at, found.conjecture)
    holds, fails, guess = (None if x is None else decimal_text(x) for x in numbers)
    largest, lines = found.direction == "largest", [] if holds is None else [f"proved for {name} = {holds}"]
    if found.fails_at is not None:
        sign = "positive " if not largest and found.fails_at > 0 else ""
        values = f"every {sign}{name} {'>=' if largest else '<='}" if found.beyond else f"{name} ="
        lines.append(f"refuted for {values} {fails}")
        if found.partly_undefined:
            lines[-1] += " at which it has a value"
        if found.counterexample:
            lines[-1] += f", at {point_text(found.counterexample)}"
    if guess is not None:
        lines.append(f"neither proved nor refuted for {name} = {guess}")
    low, high = (holds, fails) if largest else (fails, holds)
    head = f"the {found.direction} {name} is between {low} and {high}"
    return [
        head if found.beyond else f"unknown: {found.reason}",
        *(f"  {x}" for x in lines + _relied(found.relies_on)),
    ]
