"""The commands on claims, as Python functions. `prove` and `least` are beside their searches."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from symlearn.claims.api import check_timeout, issue, proofs_of, state
from symlearn.claims.least.samples import Bound, check_values, questions
from symlearn.claims.least.search import Least, find_least
from symlearn.claims.repair.best import Best
from symlearn.claims.repair.best import best as enclose
from symlearn.claims.repair.search import Repair, repair_all
from symlearn.claims.results import Entry, Proved, Result, Unsettled
from symlearn.claims.settle import settle
from symlearn.claims.statements import as_text
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.evidence import Json
from symlearn.readers.claim_files import read_claim_files
from symlearn.reports.certificates import certificate_paths, replacement_warnings, write_certificate
from symlearn.reports.review import settle_steps
from symlearn.reports.verdicts import details, explanation

if TYPE_CHECKING:
    from symlearn.concepts.classes import ConceptClass
    from symlearn.dimensions.formulas.vc import FormulaVC
    from symlearn.reports.coq.folders import Exported

Location = str | os.PathLike[str]


def check(
    *paths: Location,
    log_base: object = None,
    timeout: float = 10,
    jobs: int | None = None,
    strict: bool = False,
    certificates: Location | None = None,
) -> dict[str, Result]:
    """The result of each claim in these files or folders, by name and in order. The timeout is per claim.

    A file may also be a paper in LaTeX, for which `log_base` is the base of a bare log.
    With `certificates`, the evidence is also written to that folder.
    """
    check_timeout(timeout)
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("give the path of at least one claim file")
    if jobs is not None and jobs < 1:
        raise InputError("jobs must be at least 1")
    entries: dict[str, Entry] = {}
    sources = read_claim_files(map(Path, paths), None if log_base is None else as_text(log_base, {}))
    issue(warning for file in sources for warning in file.warnings)
    for entry in (entry for file in sources for entry in file.entries):
        if entries.setdefault(entry.name, entry) is not entry:
            raise InputError(f"two files have a claim named {excerpt(entry.name)}; check them one at a time")
    listed, results = list(entries.values()), {}
    files = {} if certificates is None else certificate_paths(listed, Path(certificates))
    for entry, result in settle_steps(listed, timeout, jobs or os.cpu_count() or 1, strict):
        results[entry.name] = result
        if files and result.certificate:
            issue(replacement_warnings(files[entry], result.certificate))
            write_certificate(files[entry], entry.name, result.certificate)
        elif files and files[entry].exists():
            issue([f"{files[entry]} is left from an earlier run, and no evidence for this one"])
    issue(f"{name}: {warning}" for name in entries for warning in results[name].warnings)
    return {name: results[name] for name in entries}


def explain(result: Result) -> str:
    """The proof as text; for any other verdict, the counterexample or what resisted.

    >>> from symlearn import prove
    >>> print(explain(prove("n^2 > n", integers="n", timeout=60)))
    refuted: for all integer n: n^2 > n
    at n = 0
    left side = 0, right side = 0
    """
    if not isinstance(result, Result):
        raise InputError("expected a result of prove or check")
    return "\n".join([f"{result.verdict}: {result.claim.sentence()}", *details(result), *explanation(result)])


def export(
    *sources: Location | Result | Mapping[str, Result], coq: Location, timeout: float = 600
) -> list["Exported"]:
    """Write a Coq file to the folder `coq` for each certificate that is within reach, and the prelude.

    A source is a file of certificates, a folder of them, a result, or what `check` returns.
    """
    from symlearn.reports.coq.folders import export_all, gather

    def run() -> list["Exported"]:
        named: list[tuple[str, Json | None]] = []
        for source in sources:
            if isinstance(source, str | os.PathLike):
                named += gather([Path(source)])
                continue
            for name, result in source.items() if isinstance(source, Mapping) else [("claim", source)]:
                if not isinstance(result, Result):
                    raise InputError("expected the path of a certificate, or a result of prove or check")
                named.append((name, result.certificate))
        return list(export_all(named, Path(coq), timeout, warnings))

    check_timeout(timeout)
    if not sources:
        raise InputError("give at least one certificate")
    warnings: list[str] = []
    results = copy_context().run(run)  # the inputs are protected only for this call
    issue(warnings)
    return results


def repair(
    claim: object,
    given: object = (),
    *,
    using: Proved | Iterable[Proved] = (),
    timeout: float = 10,
    strict: bool = False,
    **stating: Any,
) -> tuple[Repair, ...]:
    """The nearest true claims to a false one, which is a result or is stated as for `prove`.

    There are none for a claim that is proved. If it is neither proved nor refuted, this raises Undecided.

    >>> repair("floor(x) >= x", timeout=60)[0].change
    'write ceil for floor'
    """
    check_timeout(timeout)
    if isinstance(claim, Result):
        if stating or given != ():
            raise InputError("a result already has its hypotheses and declarations")
        result = claim
    else:
        (stated := state(claim, given, **stating)).check_whole()
        result = settle(stated.claim, timeout, proofs_of(using), strict)
        issue(result.warnings)
    if isinstance(result, Unsettled):
        raise Undecided(f"the claim is not known to be false: {result.reason}")
    found = repair_all({Entry("claim", result.claim): result}, timeout, 1, strict, proofs_of(using))
    return tuple(one for _, repairs in found for one in repairs)


def best(
    name: object,
    show: object,
    given: object = (),
    *,
    digits: int = 3,
    timeout: float = 30,
    strict: bool = False,
    **stating: Any,
) -> Best:
    """Enclose the best value of the constant `name` in a claim, which is stated as for `prove`.

    >>> found = best("c", "x^2 + c >= x", timeout=60)
    >>> found.direction, found.lower, found.upper
    ('smallest', Fraction(249, 1000), Fraction(1, 4))
    """
    check_timeout(timeout)
    (stated := state(show, given, **stating)).check_whole()
    found = enclose(stated.claim, str(name), digits, timeout, strict)
    issue(found.warnings)
    return found


@dataclass(frozen=True, eq=False)
class Sizes(Mapping[str, Least]):
    """A mapping from the name of each bound to the least sample size that it allows."""

    sizes: Mapping[Bound, Least]  # each bound says what it gives and what it assumes
    inputs: Mapping[str, str] = field(repr=False)  # by their names in the conditions
    dimension: "FormulaVC | None" = field(default=None, repr=False)  # of the class, if one was given

    def __getitem__(self, name: str) -> Least:
        return {bound.name: found for bound, found in self.sizes.items()}[name]

    def __iter__(self) -> Iterator[str]:
        return (bound.name for bound in self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)


def samples(
    eps: object,
    delta: object,
    *,
    failures: object = 0,
    scenario: object = None,
    hypotheses: object = None,
    vc: object = None,
    concepts: "ConceptClass | None" = None,
    timeout: float = 60,
    strict: bool = False,
) -> Sizes:
    """Certified sample sizes for an error `eps` and a confidence 1 - `delta`, by each bound that applies.

    >>> {name: found.value for name, found in samples("0.01", "0.05").items()}
    {'binomial': 299, 'hoeffding': 18445}
    """
    check_timeout(timeout)
    deadline = monotonic() + timeout
    given = {"eps": eps, "delta": delta, "k": failures, "m": scenario, "H": hypotheses, "d": vc}
    inputs = {name: as_text(x, {}) for name, x in given.items() if x is not None}
    check_values(inputs)
    dimension = None
    if concepts is not None:
        if vc is not None:
            raise InputError("give either a class or its VC dimension")
        dimension = _dimension(concepts, timeout / 2, strict)
        inputs["d"] = str(dimension.upper)
    claims, sizes = questions(inputs), dict[Bound, Least]()
    for bound, claim in claims.items():
        # Most sizes come at once, so each may take twice its share of the time that is left.
        share = min(1, 2 / (len(claims) - len(sizes))) * max(deadline - monotonic(), 1e-3)
        sizes[bound] = find_least(claim, 1, share, strict)
    return Sizes(sizes, inputs, dimension)


def _dimension(concepts: "ConceptClass", seconds: float, strict: bool) -> "FormulaVC":
    from symlearn.dimensions.formulas.vc import vc
    from symlearn.kernel.checks.shattering import Subject

    found = vc(Subject(concepts.family, dual=False), monotonic() + seconds)
    if found.upper is None or (strict and "z3" in found.relies_on):
        raise Undecided("no upper bound on the VC dimension was certified; give one in place of the class")
    return found
