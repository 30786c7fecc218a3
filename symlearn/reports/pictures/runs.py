"""A learned region against its target."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from symlearn.kernel.errors import InputError
from symlearn.learning.composition.grid import Grid
from symlearn.learning.composition.regions import read_target
from symlearn.learning.composition.results import Run, Step
from symlearn.reports.pictures.canvas import BLUE, ORANGE, PALE, RED, Scale, legend, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TICKS = 200  # values on each axis at which a plane is evaluated; a line has ten times as many
_MOST_EXAMPLES = 400


def plot_learned(run: Run, target: object, grid: int) -> Figure:
    """The target and the hypothesis on {0..grid-1}^d, with the points where they differ.

    Past two dimensions it shows the slice through the middle of the other coordinates.

    >>> from symlearn import thresholds
    >>> from symlearn.learning.composition import compose
    >>> run = compose(thresholds(), 9, "2 <= x <= 5")
    >>> [axes.get_title() for axes in plot_learned(run, "2 <= x <= 5", 9).axes]
    ['target', 'hypothesis', 'they differ at 0 of 9 points']
    """
    if not isinstance(run, Run):
        raise InputError("expected the run of one of the composition paper's learners")
    names = run.hypothesis.vars
    side, truth, flat = Grid(names, grid).side, read_target(target, names), len(names) == 1
    count = min(side, 10 * MAX_TICKS if flat else MAX_TICKS)
    ticks = [k * (side - 1) // max(count - 1, 1) for k in range(count)]
    rest = (side // 2,) * (len(names) - 2)
    points = [(x,) for x in ticks] if flat else [(x, y, *rest) for y, x in product(ticks, repeat=2)]
    wanted = truth.labels(points) if hasattr(truth, "labels") else np.array([bool(truth(x)) for x in points])
    learned = run.hypothesis.labels(points)
    title = f"{run.queries:,} queries or examples"
    if run.error is not None:
        title += f", error {float(run.error):.3g}"
    if rest:
        title += f"\nthe slice where {', '.join(names[2:])} = {side // 2}"
    if count < side:
        title += f"\n{count:,} of the {side:,} values on an axis are shown"
    figure = new_figure(title, *((8, 3.8) if flat else (10, 4.3)))
    panels = figure.subplots(*((3, 1) if flat else (1, 3)), sharex=True, sharey=True)
    scale = Scale.of(Fraction(0), Fraction(side - 1))
    half = float(Fraction(max(side - 1, 1), 2 * max(count - 1, 1)) / scale.unit)
    ends = (-half, scale.place(side - 1) + half)
    differ = f"they differ at {int((wanted != learned).sum()):,} of {len(points):,} points"
    views = (("target", wanted, PALE), ("hypothesis", learned, PALE), (differ, wanted != learned, RED))
    for axes, (name, mask, colour) in zip(panels, views, strict=True):
        pixels = np.where(mask.reshape(-1, count, 1), list(bytes.fromhex(colour[1:])), 255).astype(np.uint8)
        extent, aspect = ((*ends, -1, 1), "auto") if flat else ((*ends, *ends), "equal")
        axes.imshow(pixels, origin="lower", extent=extent, aspect=aspect, interpolation="nearest")
        axes.set_title(name, fontsize=10)
        axes.set_xlabel(scale.label(names[0]))
        if flat:
            axes.set_yticks([])
        else:
            axes.set_ylabel(scale.label(names[1]))
        axes.locator_params("x" if flat else "both", integer=not scale.exponent)
        axes.label_outer()
    panels[0].fill([], [], color=PALE, label="positive region")
    steps = [step for step in run.transcript if isinstance(step, Step) and step.point[2:] == rest]
    first = f" (of the first {_MOST_EXAMPLES})" if len(steps) > _MOST_EXAMPLES else ""
    for label, name, colour, marker in ((True, "positive", BLUE, "o"), (False, "negative", ORANGE, "s")):
        seen = [[*map(scale.place, step.point), 0] for step in steps[:_MOST_EXAMPLES] if step.label == label]
        if seen:
            xs, ys = [p[0] for p in seen], [p[1] for p in seen]
            panels[1].scatter(xs, ys, s=7, c=colour, marker=marker, label=f"{name} example{first}")
    legend(figure, *panels)
    return figure
