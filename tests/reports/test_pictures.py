from fractions import Fraction

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import symlearn as sl
from symlearn.claims.profile import profiles
from symlearn.claims.results import Proved, Refuted
from symlearn.concepts.points import as_points
from symlearn.kernel.language.claims import read_claim
from symlearn.learning.composition import compose
from symlearn.reports.pictures.canvas import PALE, RED, rendered
from symlearn.reports.pictures.panels import Frame


def refuted(show, point, given=(), integers=()):
    reals = [name for name in point if name not in integers]
    claim = read_claim({"real": reals, "int": list(integers), "given": list(given), "show": show})
    return Refuted(claim=claim, counterexample=point)


def marks(axes, label):
    return [x for x in axes.get_children() if x.get_label() == label]


def test_the_band_is_where_the_claim_is_false():
    figure = sl.plot_claim(refuted("x^2 >= x", {"x": Fraction(1, 2)}), timeout=120)
    (band,), (left,) = marks(figure.axes[0], "claim is false"), marks(figure.axes[0], "left side")
    assert (band.get_x(), band.get_width()) == pytest.approx((0, 1), abs=0.03)
    assert np.allclose(left.get_ydata(), np.square(left.get_xdata()))
    assert marks(figure.axes[0], "counterexample")[0].get_xdata()[0] == 0.5


def test_a_profile_keeps_to_the_hypotheses_and_finds_the_variable_that_matters():
    result = refuted("n + p <= 5", {"p": Fraction(1, 2), "n": 7}, ["0 < p < 1", "n >= 2"], ["n"])
    *_, found = profiles(result)
    assert found.variable == "n" and found.readings[0].x == 2
    assert all(r.state == ("holds" if r.x <= 4 else "refuted") for r in found.readings)
    *_, found = profiles(result, "p")
    assert all(0 < r.x < 1 for r in found.readings) and found.readings[-1].x - found.readings[0].x > 0.7


@pytest.mark.parametrize(
    ("show", "x"),
    [("exp(x) <= x^1000", 10**6), ("x <= 1e400", 2 * 10**400), ("x <= 1 - 2e-400", 1 - Fraction(1, 10**400))],
    ids=["values", "large", "close"],
)
def test_numbers_past_floats_are_drawn(show, x):
    figure = sl.plot_claim(refuted(show, {"x": Fraction(x)}), timeout=120)
    xs, gaps = figure.axes[1].lines[0].get_data()
    assert len(set(xs)) > 100 and np.isfinite(xs).all() and np.nanmin(gaps) < 0


def test_the_title_gives_the_verdict_of_the_whole_claim():
    claim = read_claim({"real": ["x"], "show": "x > 0 or x <= 0"})
    assert (
        sl.plot_claim(Proved(claim=claim), timeout=120).get_suptitle().startswith("proved: x > 0 or x <= 0")
    )


def test_a_claim_about_classes_gets_bars():
    figure = sl.plot_claim(sl.prove("concepts(H) <= 1", classes="H", timeout=120), timeout=120)
    assert [bar.get_height() for bar in figure.axes[0].containers[0]] == [2, 1]
    with pytest.raises(sl.Undecided, match="no picture"):
        sl.plot_claim(Proved(claim=read_claim({"show": "1 < 2"})), timeout=120)


@pytest.mark.parametrize("shift", [0, 10**30])
@pytest.mark.parametrize("family", [sl.balls, sl.boxes, sl.halfspaces])
def test_shading_agrees_with_exact_labels(family, shift):
    inside, outside = [(0, 0, 0), (2, 1, 2)], [(9, 0, 5), (9, 9, 9)]
    moved = ([[x + shift for x in p] for p in side] for side in (inside, outside))
    concept = sl.consistent(family(3), *moved).concept
    points = as_points(
        (np.random.default_rng(0).integers(-3, 10, (300, 3)).astype(object) + shift).tolist(), 3
    )
    frame = Frame(concept.family.vars, points, 0)
    margin, labels = frame.margin(concept, frame.columns), concept.labels(points)
    assert (margin[labels] > -1e-9).all() and (margin[~labels] < 1e-9).all() and np.abs(margin).max() > 1e-3


def test_a_conflict_is_ringed_among_the_data():
    positive, negative = [(0, 0), (2, 2), (9, 9)], [(1, 1), (5, 0)]
    answer = sl.consistent(sl.halfspaces(2), positive, negative)
    (rings,) = marks(sl.plot_separator(answer, positive, negative).axes[0], "conflict")
    assert set(map(tuple, rings.get_offsets())) == {
        *answer.conflict["positive"],
        *answer.conflict["negative"],
    }


def test_each_panel_has_its_labelling():
    points = [(0, 0), (1, 0), (0, 1)]
    figure = sl.plot_shattering(sl.shatters(sl.halfspaces(2), points, timeout=120))
    assert len({axes.get_title() for axes in figure.axes}) == 8
    for axes in figure.axes:
        drawn = set(map(tuple, marks(axes, "positive")[0].get_offsets()))
        assert "".join("01"[p in drawn] for p in points) == axes.get_title()


@pytest.mark.parametrize(
    "make",
    [
        lambda: sl.plot_shattering(sl.shatters(sl.intervals(), [1, 2, 3])),
        lambda: sl.plot_shattering(sl.vc_dimension(sl.ConceptClass("x >= 0", vars="x"), timeout=120)),
        lambda: sl.plot_separator(sl.consistent(sl.halfspaces(2))),
        lambda: sl.plot_separator(sl.least_degree(3, [(0, 0, 0)], [(1, 1, 1)])),
        lambda: sl.plot_separator(sl.consistent(sl.ConceptClass("x >= a", "x", "a^2 == 2"), [2], [1])),
        lambda: sl.plot_separator(sl.consistent(sl.ConceptClass("y == a*x", "x, y"), [(3, 1)], [(1, 1)])),
    ],
)
def test_degenerate_answers_are_drawn(make):
    assert b"</svg>" in rendered(make(), "svg")


def test_a_learned_region_is_compared_with_its_target():
    run = compose(sl.ConceptClass("a*x + b*y >= c", vars="x, y"), 5, "x >= 3")
    target, learned, wrong = (axes.images[0].get_array() for axes in sl.plot_learned(run, "x >= 2", 5).axes)
    for pixels, colour, columns in ((target, PALE, [2, 3, 4]), (learned, PALE, [3, 4]), (wrong, RED, [2])):
        assert np.flatnonzero(np.isclose(pixels / 255, to_rgb(colour)).all(axis=(0, 2))).tolist() == columns


@pytest.mark.parametrize("plot", [sl.plot_claim, sl.plot_separator, sl.plot_shattering])
def test_another_kind_of_result_is_refused(plot):
    with pytest.raises(sl.InputError, match="expected"):
        plot(sl.vc_dimension(["0", "1"]))
