"""The findings on a paper: as a compiler would list them, as JSON, and as a claim file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from symlearn.claims.results import Entry, Result
from symlearn.kernel.evidence import Json
from symlearn.notation.numbers import counted
from symlearn.readers.latex.paper import Paper
from symlearn.readers.latex.steps import Skipped, Step
from symlearn.reports.repairs import claim_table
from symlearn.reports.review import Doubted
from symlearn.reports.verdicts import details, result_json, tally

NO_CLAIM = ("definition", "hypothesis")


def legend(step: Step) -> list[str]:
    return [f"{name} stands for {latex}" for name, latex in step.meanings.items()]


def step_details(step: Step, result: Result) -> list[str]:
    """The statement as it was read, and what was found."""
    found = [result.reason] if isinstance(result, Doubted) else details(result)
    return [result.claim.sentence(), *legend(step), *found]


def step_json(step: Step, result: Result, explain: bool) -> Json:
    reply = result_json(replace(step, claim=result.claim), result, explain)
    assuming = {"assuming": list(result.assuming)} if isinstance(result, Doubted) else {}
    return {**reply, **_where(step), "unknowns": step.meanings, "doubts": list(step.doubts), **assuming}


def _where(found: Step | Skipped) -> Json:
    return {"file": found.place.file, "line": found.place.line}


def skipped_json(skipped: Skipped) -> Json:
    both = {"readings": list(skipped.readings)} if skipped.kind == "ambiguous" else {}
    return {**_where(skipped), "kind": skipped.kind, "reason": skipped.reason, **both}


def skipped_lines(skipped: Skipped) -> list[str]:
    verdict = "no claim" if skipped.kind in NO_CLAIM else "skipped" if skipped.kind == "skip" else "not read"
    both = [f"  {word} {reading}" for word, reading in zip(("either", "or"), skipped.readings, strict=False)]
    return [f"{skipped.place}: {verdict}: {skipped.reason}", *both]


def in_order(paper: Paper) -> list[Step | Skipped]:
    """What concerns no display comes first."""
    found: list[Step | Skipped] = [*paper.skipped, *paper.steps]
    return sorted(found, key=lambda x: (-1 if x.display is None else x.display, x.place.line))


def summary(papers: Sequence[Paper], results: Mapping[Entry, Result]) -> str:
    kinds = Counter(x.kind for paper in papers for x in paper.skipped)
    displays = counted(sum(len(paper.displays) for paper in papers), "display")
    verdicts = tally(result.verdict for result in results.values())
    parts = [f"{counted(len(results), 'claim')} in {displays}" + (f": {verdicts}" if verdicts else "")]
    if unread := kinds["unread"] + kinds["ambiguous"]:
        parts.append(f"{unread:,} not read")
    return "; ".join(parts)


def extracted_json(paper: Paper) -> Json:
    claims = [
        {"name": x.name, **x.claim.table, **_where(x), "unknowns": x.meanings, "doubts": list(x.doubts)}
        for x in paper.steps
    ]
    return {"claims": claims, "skipped": list(map(skipped_json, paper.skipped))}


def _comments(lines: Iterable[str]) -> Iterator[str]:
    return (f"# {line}" for line in lines)


def extracted_lines(paper: Paper) -> Iterator[str]:
    """A claim file. It has no place for doubts, so they become comments, for the author to resolve."""
    for k, found in enumerate(in_order(paper)):
        if k:
            yield ""
        if isinstance(found, Skipped):
            yield from _comments(skipped_lines(found))
        else:
            yield from _comments(
                [*legend(found), *(f"Hypotheses may be missing: {x}" for x in found.doubts[:3])]
            )
            yield from claim_table(found)
