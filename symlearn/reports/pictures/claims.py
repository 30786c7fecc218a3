"""Both sides of a claim, with the violation marked."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

from symlearn.claims.profile import Profile, Reading, check_variable, profiles
from symlearn.claims.results import Entry, Refuted, Result
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import Cmp
from symlearn.reports.counterexamples import point_text
from symlearn.reports.pictures.canvas import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    Scale,
    legend,
    new_figure,
    rendered,
    require,
)
from symlearn.reports.verdicts import details
from symlearn.runtime.workers import Worker, each_done

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDE = Context(Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
MAX_GALLERY = 100
_BANDS = {
    "refuted": ("claim is false", RED),
    "undefined": ("a term has no value", "#cc79a7"),
    "outside": ("a hypothesis is false", GREY),
}


def plot_claim(result: Result, along: object = None, *, timeout: float = 10) -> Figure:
    """Both sides as the variable `along` moves, through the counterexample if there is one.

    >>> from symlearn import prove
    >>> plot_claim(prove("x^2 >= x", timeout=60), timeout=60).axes[1].get_xlabel()
    'x'
    """
    if not isinstance(result, Result):
        raise InputError("expected the result of prove")
    require("matplotlib")
    name = None if along is None else str(along)
    check_variable(result.claim, name)
    with Worker(profiles, result, name, seconds=timeout) as worker:
        worker.finish()
    if worker.values:
        return _curves(result, worker.values[-1])
    if isinstance(result, Refuted) and result.failures and name is None:
        return _bars(result)
    reason = worker.interruption or "no range of a variable was found on which the claim can be evaluated"
    raise Undecided(f"there is no picture: {reason}")


def gallery(results: Mapping[Entry, Result], seconds: float, jobs: int) -> dict[Entry, bytes]:
    """An SVG file for each of the first false claims in which a variable can move."""
    false = [entry for entry, result in results.items() if result.counterexample][:MAX_GALLERY]
    with closing(each_done(false, lambda e: Worker(profiles, results[e], seconds=seconds), jobs)) as ends:
        found = {entry: worker.values[-1] for entry, worker in ends if worker.values}
    return {entry: rendered(_curves(results[entry], profile), "svg") for entry, profile in found.items()}


def _title(result: Result, comparison: str) -> str:
    """The verdict belongs to the whole claim, even where one comparison of it is drawn."""
    claim = result.claim
    part = "" if isinstance(claim.show, Cmp) else f"\nthe sides of {comparison}"
    return f"{result.verdict}: {' '.join(claim.table['show'].split())}{part}"


def _curves(result: Result, profile: Profile) -> Figure:
    """The sides above, and below them their gap, which shows a violation too small to see there."""
    claim, readings, name = result.claim, profile.readings, profile.variable
    fixed = f"\nwith {point_text(profile.fixed)}" if profile.fixed else ""
    figure = new_figure(_title(result, text(profile.comparison)) + fixed, 7, 4.6)
    top, bottom = figure.subplots(2, 1, sharex=True, height_ratios=(2, 1))
    scale = Scale.of(readings[0].x, readings[-1].x)
    xs = [scale.place(reading.x) for reading in readings]
    sides = [x for reading in readings for x in (reading.left, reading.right) if x is not None]
    height: Callable[[Decimal | None], float]
    if sides and min(sides) > 0 and max(sides).adjusted() - min(sides).adjusted() > 2:
        height, gaps = _log, list(map(_log_ratio, readings))
        top.set_ylabel("log10 of the value")
        bottom.set_ylabel("log10(right / left)")
    else:
        height, differences = _linear(top, "value", sides), [reading.gap for reading in readings]
        gaps = list(map(_linear(bottom, "right − left", list(filter(None, differences))), differences))
    dots: dict[str, Any] = {"marker": "o", "markersize": 3} if name in claim.integers and len(xs) < 50 else {}
    top.plot(xs, [height(r.left) for r in readings], color=BLUE, label="left side", **dots)
    top.plot(xs, [height(r.right) for r in readings], "--", color=ORANGE, label="right side", **dots)
    bottom.plot(xs, gaps, color="black", linewidth=1, **dots)
    bottom.axhline(0, color=GREY, linewidth=0.6)
    bottom.set_xlabel(scale.label(name))
    if name in claim.integers and not scale.exponent:
        bottom.xaxis.get_major_locator().set_params(integer=True)
    anchor, x = profile.anchor, scale.place(profile.anchor.x)
    for axes, ys in (
        (top, [height(anchor.left), height(anchor.right)]),
        (bottom, [gaps[readings.index(anchor)]]),
    ):
        _bands(axes, xs, readings)
        if result.counterexample is not None:
            axes.axvline(x, color=RED, linewidth=1, label="counterexample")
            axes.plot([x] * len(ys), ys, "o", color=RED, markerfacecolor="none", markersize=8)
    legend(figure, top)
    return figure


def _log(x: Decimal | None) -> float:
    return math.nan if x is None else float(_WIDE.log10(x))


def _log_ratio(reading: Reading) -> float:
    if reading.gap is None or reading.left is None:
        return math.nan
    share = float(_WIDE.divide(reading.gap, reading.left))
    return math.log1p(share) / math.log(10) if abs(share) < 0.5 else _log(reading.right) - _log(reading.left)


def _linear(axes: Any, name: str, values: Sequence[Decimal]) -> Callable[[Decimal | None], float]:
    """Label the axis, and return how a value is placed on it."""
    largest = max((x.adjusted() for x in values if x), default=0)
    exponent = largest if abs(largest) > 3 else 0
    axes.set_ylabel(f"({name}) / 1e{exponent}" if exponent else name)
    return lambda x: math.nan if x is None else float(_WIDE.divide(x, Decimal(f"1e{exponent}")))


def _bands(axes: Any, xs: list[float], readings: Sequence[Reading]) -> None:
    edges = [xs[0], *((a + b) / 2 for a, b in pairwise(xs)), xs[-1]]
    for state, run in groupby(range(len(xs)), key=lambda k: readings[k].state):
        if state in _BANDS:
            places, (label, colour) = list(run), _BANDS[state]
            axes.axvspan(edges[places[0]], edges[places[-1] + 1], color=colour, alpha=0.15, lw=0, label=label)


def _bars(result: Refuted) -> Figure:
    """For a counterexample that no variable can leave, such as a finite class."""
    failure = result.failures[0]
    figure = new_figure("\n".join([_title(result, failure.text), *details(result)[:2]]), 7, 3.6)
    axes, sides = figure.subplots(), [_WIDE.create_decimal(x.decimal) for x in (failure.left, failure.right)]
    heights = list(map(_linear(axes, "value", sides), sides))
    axes.bar(["left side", "right side"], heights, color=[BLUE, ORANGE], width=0.5)
    axes.axhspan(*heights, color=RED, alpha=0.25, label="violation", zorder=0)
    legend(figure, axes)
    return figure
