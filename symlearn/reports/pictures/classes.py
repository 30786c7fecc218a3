"""A separator over its data, and the labellings of a shattered set."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from symlearn.concepts.consistency.answers import Impossible, Realized, Sample
from symlearn.concepts.points import as_points
from symlearn.concepts.queries.degree import LeastDegree
from symlearn.dimensions.formulas.results import NotShattered, Shattered, Witnesses
from symlearn.dimensions.formulas.vc import FormulaVC
from symlearn.kernel.checks.shattering import Point
from symlearn.kernel.errors import InputError, Undecided
from symlearn.notation.numbers import counted
from symlearn.reports.pictures.canvas import RED, legend, new_figure
from symlearn.reports.pictures.panels import Frame
from symlearn.solvers.integers import Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_PANELS = 64


def plot_separator(answer: Any, positive: Any = (), negative: Any = ()) -> Figure:
    """The concept over the points that it fits, or the points that conflict, ringed.

    An answer of "inconsistent" keeps only its conflict; give the other points to see them too.

    >>> from symlearn import consistent, halfspaces
    >>> plot_separator(consistent(halfspaces(2), [(0, 0)], [(1, 1)])).axes[0].get_ylabel()
    'x2'
    """
    answer = answer.realized if isinstance(answer, LeastDegree) else answer
    if not isinstance(answer, Realized | Impossible):
        raise InputError("expected an answer whose verdict is consistent or inconsistent")
    sample = Sample.of(positive, negative, len(_names(answer)))
    return separator(answer, answer._sample if isinstance(answer, Realized) and not len(sample) else sample)


def separator(answer: Realized | Impossible, sample: Sample, names: Sequence[str] = ()) -> Figure:
    """The same for a sample, with other names for its coordinates if the answer is a conflict."""
    if isinstance(answer, Realized):
        names, concept, ringed = _names(answer), answer.concept, range(0)
        title = f"consistent: {concept}"
    else:
        names, concept = names or _names(answer), None
        conflict = Sample.of(answer.conflict["positive"], answer.conflict["negative"], len(names))
        sample, ringed = sample + conflict, range(len(sample), len(sample) + len(conflict))
        title = f"inconsistent: no concept fits the {len(conflict)} ringed points{_projected(names)}"
    figure = new_figure(title, 6.4, 2.2 if len(names) == 1 else 5)
    Frame(names, sample.points, 0.08).draw(axes := figure.subplots(), sample.labels, concept, ringed)
    legend(figure, axes)
    return figure


def _names(answer: Realized | Impossible) -> Sequence[str]:
    names: Sequence[str] = (
        answer.concept.family.vars if isinstance(answer, Realized) else answer.certificate["class"]["vars"]
    )
    return names


def _projected(names: Sequence[str]) -> str:
    return f"\n(the first 2 of {len(names)} coordinates)" if len(names) > 2 else ""


def plot_shattering(result: Any, *, timeout: float = 10) -> Figure:
    """Each labelling of a shattered set with its concept, and an impossible labelling.

    It takes the result of `shatters`, or the VC dimension of a formula.

    >>> from symlearn import intervals, vc_dimension
    >>> [axes.get_title() for axes in plot_shattering(vc_dimension(intervals()), timeout=60).axes]
    ['00', '01', '10', '11', '110 is impossible']
    """
    if isinstance(result, NotShattered):
        names = _names(result.why)
        figure = new_figure("not shattered", 6, 2.4 if len(names) == 1 else 4.6)
        _impossible(axes := figure.subplots(), result)
        legend(figure, axes)
        return figure
    if isinstance(result, Shattered):
        return _labellings(result.points, result.witnesses, None)
    if not isinstance(result, FormulaVC):
        raise InputError("expected points that are shattered or not, or the VC dimension of a formula")
    obstacle = None
    with suppress(Undecided):
        obstacle = result.obstacle(timeout) if result.exact else None
    return _labellings(result.shattered, result.witnesses, obstacle)


def _labellings(points: Sequence[Point], witnesses: Witnesses, obstacle: NotShattered | None) -> Figure:
    names, n = witnesses.subject.family.vars, len(points)
    count = min(2**n, MAX_PANELS)
    shown = [f"{k * (2**n - 1) // (count - 1):0{n}b}" for k in range(count)] if n else [""]
    title = f"{witnesses.subject} shatters {counted(n, 'point')}"
    if count < 2**n:
        title += f"\n{count} of the {2**n:,} labellings are shown"
    if len(names) > 2:
        title += "\neach point is placed by its margin in the concept"
    columns = 4 if count <= 16 or len(names) == 1 else 8
    rows, side = math.ceil(count / columns), 1.9 if columns == 4 else 1.4
    tall, extra = 0.7 if len(names) == 1 else side, 0 if obstacle is None else 2
    figure = new_figure(title, side * (columns + extra), tall * max(rows, extra) + 1)
    grid = figure.add_gridspec(max(rows, extra), columns + extra)
    frame = Frame(names, as_points(points, len(names)), 0.35 if len(names) == 2 else 0.15)
    for k, labels in enumerate(shown):
        axes = figure.add_subplot(grid[divmod(k, columns)])
        frame.draw(axes, _mask(labels), witnesses[labels])
        axes.set(xticks=[], yticks=[], xlabel="", ylabel="")
        axes.set_title(labels, fontsize=9 if n < 16 else 5)
    if obstacle is not None:
        _impossible(figure.add_subplot(grid[:2, columns:]), obstacle)
    legend(figure, figure.axes[0], figure.axes[-1])
    return figure


def _mask(labels: str) -> Mask:
    return np.array([bit == "1" for bit in labels], bool)


def _impossible(axes: Axes, answer: NotShattered) -> None:
    names, labels, why = _names(answer.why), _mask(answer.labelling), answer.why
    ringed = [*np.flatnonzero(labels)[list(why.positive)], *np.flatnonzero(~labels)[list(why.negative)]]
    Frame(names, as_points(answer.points, len(names)), 0.25).draw(axes, labels, None, ringed)
    axes.set_title(f"{answer.labelling} is impossible{_projected(names)}", fontsize=9, color=RED)
