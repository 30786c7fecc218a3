"""The work of finding the splittings of some points, by either engine, and its result."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate
from typing import Protocol, overload

import numpy as np

from symlearn.concepts.algebraic import encoded
from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Impossible, Sample
from symlearn.concepts.consistency.engines import decide
from symlearn.concepts.deadlines import deadline_after
from symlearn.concepts.lifting import required_lifting
from symlearn.concepts.points import Points
from symlearn.concepts.splittings import irrational, linear
from symlearn.kernel.checks.geometry.algebraic_splittings import FieldPoints, open_lifting
from symlearn.kernel.checks.geometry.lifting import Lifting, lifting
from symlearn.kernel.checks.geometry.splittings import dead_ends, off_boundary
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.families import Family, family_json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.runtime.executors import results
from symlearn.solvers.integers import Mask

ENGINES = ("auto", "z3", "linear")
TIMEOUT = 600.0
MAX_KEPT = 2 * 10**9  # bytes
MAX_STREAMED = 10**11
MAX_Z3 = 10**7  # splittings: about a day


class Batch(Protocol):
    """Some splittings, as either engine gives them."""

    def __len__(self) -> int: ...
    @property
    def labels(self) -> Mask: ...
    def parts(self) -> Iterator[Batch]: ...
    def concept(self, k: int) -> Concept: ...
    def texts(self) -> list[str]: ...
    def parameters(self) -> list[Json]: ...


@dataclass(frozen=True)
class Splitting:
    labels: tuple[bool, ...]
    concept: Concept  # gives the points these labels; that has been checked exactly


@dataclass(frozen=True, eq=False)
class Job:
    """A class, points, and how the work is to be done."""

    family: Family
    points: Points
    form: Lifting | None
    executor: Executor | None
    deadline: float
    shown: Family  # differs from `family` if the points are irrational, and so have been encoded
    open: bool  # whether no point may lie on a boundary
    algebraic: (
        tuple[Lifting, FieldPoints] | None
    )  # if the linear engine can take irrational points as they are

    @classmethod
    def of(
        cls,
        shown: Family,
        data: object,
        engine: str,
        timeout: float,
        executor: Executor | None,
        open: bool = False,
    ) -> Job:
        if engine not in ENGINES:
            raise InputError(f"{excerpt(str(engine))} is not an engine; choose from {', '.join(ENGINES)}")
        deadline = deadline_after(timeout)
        family, points, exact = encoded(shown, data, deadline)
        if exact and engine != "z3" and (form := open_lifting(shown)):
            return cls(family, points, None, executor, deadline, shown, open, (form, exact))
        if exact and engine == "linear":
            raise InputError("on irrational points the linear engine needs a constant term, and no condition")
        form = required_lifting(family) if engine == "linear" else None if engine == "z3" else lifting(family)
        return cls(family, points, form, executor, deadline, shown, open, None)

    @cached_property
    def searched(self) -> Family:
        """The class that Z3 is asked about."""
        return off_boundary(self.family, list(self.points)) if self.open else self.family

    @property
    def engine(self) -> str:
        return "linear" if self.form or self.algebraic else "z3"

    def batches(self, kept: bool = False) -> Iterator[Batch]:
        if self.algebraic:
            return (irrational.splittings(*problem, self.deadline) for problem in [self.algebraic])
        if self.form:
            room, advice = (MAX_KEPT, "stream or count them") if kept else (MAX_STREAMED, "try counting them")
            return linear.batches(self.form, self.points, room, advice, self.deadline, self.open)
        from symlearn.concepts.splittings.general import batches

        if form := lifting(self.family):
            linear.check_size(form, self.points, MAX_Z3, "the linear engine may manage")
        found = batches(self.searched, self.points, self.executor, self.deadline)
        return (replace(batch, family=self.family, shown=self.shown) for batch in found)

    def summands(self) -> Iterator[Fraction | int]:
        if self.algebraic:
            return (irrational.count(*problem, self.deadline) for problem in [self.algebraic])
        if self.form:
            return linear.summands(self.form, self.points, self.executor, self.deadline, self.open)
        return map(len, self.batches())

    def heading(self) -> Json:
        """The start of a certificate."""
        if self.algebraic:
            exact = self.algebraic[1]
            listed = [[list(map(rational_text, x)) for x in point] for point in exact.points]
            head = certificate("algebraic-splittings", **{"class": family_json(self.shown)}, points=listed)
            return head | {"generator": real_json(exact.generator)}
        points = [[rational_text(x) for x in point] for point in self.points]
        head = certificate("splittings", **{"class": family_json(self.family)}, points=points)
        return head | {"open": True} if self.open else head

    def ending(self, labellings: Sequence[str], deadline: float) -> Json:
        """What a certificate needs for completeness: nothing, if the kernel can count by itself."""
        if self.algebraic or lifting(self.family):
            return {}
        conflicts, patterns = [], dict[int, list[tuple[int, int]]]()
        for prefix in dead_ends(labellings):
            bits, known = int("0" + prefix[::-1], 2), patterns.setdefault(len(prefix), [])
            if not any(bits & mask == ones for mask, ones in known):
                conflicts.append(conflict := self._conflict(prefix, deadline))
                ones, zeros = (sum(1 << i for i in conflict[side]) for side in ("positive", "negative"))
                known.append((ones | zeros, ones))
        return {"conflicts": conflicts}

    def _conflict(self, prefix: str, deadline: float) -> Json:
        labels = np.array([label == "1" for label in prefix], dtype=bool)
        sample = Sample(self.points.take(slice(len(prefix))), labels)
        answer = decide(self.searched, "auto", sample, range(len(prefix)), deadline)[0]
        if not isinstance(answer, Impossible):
            raise Undecided(getattr(answer, "reason", "Z3 contradicted itself"))
        return {
            "positive": np.flatnonzero(labels)[list(answer.positive)].tolist(),
            "negative": np.flatnonzero(~labels)[list(answer.negative)].tolist(),
            "refutation": answer.certificate["refutation"],
        }


def strings(labels: Mask) -> list[str]:
    """
    >>> strings(np.array([[False, True], [True, True]]))
    ['01', '11']
    """
    lines = np.full((len(labels), labels.shape[1] + 1), ord("\n"), np.uint8)
    np.add(labels, np.uint8(ord("0")), out=lines[:, :-1])
    return lines.tobytes().decode().splitlines()


def witnessed(batch: Batch) -> list[Json]:
    """The entries of a certificate.

    >>> from symlearn.kernel.language.families import built_in
    >>> rays = Job.of(built_in("thresholds", ["x"]), [0], "auto", 60, None)
    >>> witnessed(next(rays.batches()))[0]
    {'labels': '1', 'parameters': {'t': '-1'}}
    """
    pairs = zip(strings(batch.labels), batch.parameters(), strict=True)
    return [{"labels": labels, "parameters": parameters} for labels, parameters in pairs]


class Splittings(Sequence[Splitting]):
    """Every splitting, once. `labels` has a row for each splitting and a column for each point."""

    def __init__(self, job: Job) -> None:
        self._job, self._batches = job, list(job.batches(kept=True))
        self._count = sum(map(len, self._batches))
        self.engine = job.engine

    def __len__(self) -> int:
        return self._count

    @cached_property
    def labels(self) -> Mask:
        found, start = np.empty((len(self), len(self._job.points)), bool), 0
        for batch in self._batches:
            found[start : (start := start + len(batch))] = batch.labels
        found.flags.writeable = False
        return found

    @cached_property
    def _parts(self) -> tuple[list[Batch], list[int]]:
        parts = [part for batch in self._batches for part in batch.parts()]
        return parts, [0, *accumulate(map(len, parts))]

    @overload
    def __getitem__(self, index: int) -> Splitting: ...
    @overload
    def __getitem__(self, index: slice) -> list[Splitting]: ...
    def __getitem__(self, index: int | slice) -> Splitting | list[Splitting]:
        if isinstance(k := range(len(self))[index], range):
            return [self[i] for i in k]
        parts, starts = self._parts
        i = bisect_right(starts, k) - 1
        return Splitting(tuple(self.labels[k].tolist()), parts[i].concept(k - starts[i]))

    def certificate(self, timeout: float = TIMEOUT) -> Json:
        """Evidence for `symlearn verify` that the list is right and complete."""
        deadline, tasks = deadline_after(timeout), (partial(witnessed, part) for part in self._parts[0])
        listed = [entry for entries in results(tasks, None, deadline) for entry in entries]
        ending = self._job.ending([entry["labels"] for entry in listed], deadline)
        return {**self._job.heading(), "splittings": listed, **ending}

    def __repr__(self) -> str:
        return f"<{len(self):,} splittings of {len(self._job.points):,} points, {self.engine} engine>"


def whole_count(total: Fraction | int) -> int:
    """
    >>> whole_count(Fraction(6, 2))
    3
    """
    if total.denominator != 1:
        raise Undecided("the count failed its check")
    return total.numerator
