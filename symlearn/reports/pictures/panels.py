"""A concept and labelled points in one panel, in any number of dimensions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.points import Points
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.expansion import expand
from symlearn.kernel.language.terms import And, Cmp, Formula, Not, Num, Term, Var, add, mul, sub, substitute
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.reports.pictures.canvas import BLUE, GREY, ORANGE, PALE, RED, Scale
from symlearn.solvers.integers import Floats, Mask

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIXELS = 240
_CROWD = 2000  # more points than this are drawn as an image, to keep vector files small


class Frame:
    """The box around some points, and the points as floats inside it."""

    def __init__(self, names: Sequence[str], points: Points, padding: float) -> None:
        self.names, self.scales, self.columns = names, list[Scale](), list[Floats]()
        bottoms = points.denominators.astype(object)
        for tops in points.numerators.T.astype(object):
            exact = list(map(Fraction, tops, bottoms)) or [Fraction(0)]
            self.scales.append(scale := Scale.of(min(exact), max(exact)))
            (a, b), (c, d) = scale.origin.as_integer_ratio(), scale.unit.as_integer_ratio()
            self.columns.append(((tops * b - bottoms * a) * d / (bottoms * b * c)).astype(float))
        ends = [(x.min(), x.max()) if len(x) else (0.0, 0.0) for x in self.columns]
        self.limits = [(a - padding * (b - a or 2), b + padding * (b - a or 2)) for a, b in ends]

    def margin(self, concept: Concept, columns: Sequence[Floats]) -> Floats:
        """Positive inside the concept and negative outside, up to rounding."""
        # The change of coordinates is exact, so that large terms cancel before floats are used.
        values: dict[str, Term] = {name: Num(_near(x)) for name, x in concept.parameters.items()}
        for name, scale in zip(self.names, self.scales, strict=True):
            values[name] = add(scale.origin, mul(scale.unit, Var(name)))
        found = _margin(
            substitute(concept.family.formula, values), dict(zip(self.names, columns, strict=True))
        )
        return np.broadcast_to(found, columns[0].shape)

    def draw(self, axes: Axes, labels: Mask, concept: Concept | None, ringed: Sequence[int] = ()) -> None:
        """Past two dimensions, each point is placed by its margin if there is a concept."""
        names = [scale.label(name) for name, scale in zip(self.names, self.scales, strict=True)]
        if len(names) > 2 and concept is not None:
            xs, ys = np.arange(1.0, len(labels) + 1), self.margin(concept, self.columns)
            reach = 1.2 * (np.abs(ys).max(initial=0) or 1)
            axes.axhspan(0, reach, color=PALE, lw=0, label="concept")
            axes.axhline(0, color=BLUE, linewidth=1)
            axes.set(xlabel="point", ylabel="margin, scaled", ylim=(-reach, reach))
            axes.locator_params(axis="x", integer=True)
            axes.margins(x=0.08)
        else:
            xs, ys = [*self.columns, np.zeros(len(labels))][:2]
            limits = [*self.limits, (-1.0, 1.0)][:2]
            axes.set(xlabel=names[0], xlim=limits[0], ylim=limits[1])
            axes.set(ylabel=names[1]) if len(names) > 1 else axes.set(yticks=[])
            widths = [high - low for low, high in limits]
            if len(names) > 1 and max(widths) < 2 * min(widths):  # so that a disc is round
                axes.set_aspect("equal")
            if concept is not None:
                self._shade(axes, concept, limits)
        size = float(np.clip(1500 / math.sqrt(len(labels) + 1) / 4, 2, 45))
        style: dict[str, Any] = {
            "s": size,
            "zorder": 3,
            "linewidths": 0.5 if size > 10 else 0,
            "rasterized": len(labels) > _CROWD,
        }
        axes.scatter(xs[labels], ys[labels], c=BLUE, edgecolors="white", label="positive", **style)
        axes.scatter(
            xs[~labels], ys[~labels], c=ORANGE, marker="s", edgecolors=GREY, label="negative", **style
        )
        if chosen := list(ringed):
            ring: dict[str, Any] = {"facecolors": "none", "edgecolors": RED, "linewidths": 1.5, "zorder": 4}
            axes.scatter(xs[chosen], ys[chosen], s=190, label="conflict", **ring)

    def _shade(self, axes: Axes, concept: Concept, limits: Sequence[tuple[float, float]]) -> None:
        lines = [np.linspace(*ends, _PIXELS) for ends in limits]
        # The points' own coordinates join the mesh, so that a thin region around one is seen.
        for k, column in enumerate(self.columns if len(self.columns[0]) < 100 else ()):
            lines[k] = np.union1d(lines[k], column)
        mesh = np.meshgrid(*lines)
        margin = self.margin(concept, mesh[: len(self.names)])
        slack = -1e-12 * np.abs(margin).max()  # so that a box of no width shows
        axes.fill([], [], color=PALE, label="concept")
        if isinstance(formula := concept.family.formula, Cmp) and formula.op == "==" and margin.any():
            above = Concept(replace(concept.family, written=replace(formula, op=">=")), concept.parameters)
            signed = self.margin(above, mesh[: len(self.names)])
            if signed.min() < 0 < signed.max():
                axes.contour(*mesh, signed, [0], colors=[BLUE], linewidths=1)
        elif not margin.any():
            axes.set_facecolor(PALE if concept([scale.origin for scale in self.scales]) else "white")
        elif margin.max() > slack:
            axes.contourf(*mesh, margin, [slack, np.inf], colors=[PALE])
            if margin.min() < slack:
                axes.contour(*mesh, margin, [slack], colors=[BLUE], linewidths=1, linestyles="solid")


def _near(x: Fraction | Algebraic) -> Fraction:
    found = value(Var("x"), {"x": x})
    return found if isinstance(found, Fraction) else Fraction(found.mid().str(30, radius=False, more=True))


def _margin(formula: Formula, columns: dict[str, Floats]) -> Any:
    match formula:
        case Not(part):
            return -_margin(part, columns)
        case Cmp(op, left, right):
            terms = expand(sub(left, right))
            if not terms:
                return 1.0 if op in ("<=", "==", ">=") else -1.0
            largest = max(map(abs, terms.values()))
            gap: Any = sum(
                math.prod((columns[x] for x in m), start=float(c / largest)) for m, c in terms.items()
            )
            return {"==": -abs(gap), "!=": abs(gap), "<": -gap, "<=": -gap}.get(op, gap)
    margins = [_margin(part, columns) for part in formula.parts]
    both = isinstance(formula, And)
    return reduce(np.minimum if both else np.maximum, margins) if margins else 1.0 if both else -1.0
