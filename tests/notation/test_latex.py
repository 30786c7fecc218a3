import re
from random import Random

import pytest
import sympy

import symlearn as sl
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.notation.latex import latex, symbol, words


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a - (b + c)", "a - (b + c)"),
        ("a - (b - c)*d", "a - (b - c) d"),
        ("a - -b", "a - (-b)"),
        ("a + -2*b", "a - 2 b"),
        ("a*-b", "a (-b)"),
        ("2*3*(1/2)", r"2 \cdot 3 \cdot \frac{1}{2}"),
        ("(-2)^n - -2^n", "(-2)^{n} - (-2^{n})"),
        ("(a^b)^c + a^b^c", "(a^{b})^{c} + a^{b^{c}}"),
        ("(1/2)^n", r"(\frac{1}{2})^{n}"),
        ("1e9^2 + 2e9^2", r"(10^{9})^{2} + (2 \cdot 10^{9})^{2}"),
        ("factorial(2*n)*factorial(factorial(n))", "(2 n)! (n!)!"),
        ("ln(x)^2", r"(\ln(x))^{2}"),
        ("sum(i + 1, (i, 1, n))*i", r"(\sum_{i = 1}^{n} (i + 1)) i"),
        ("-sum(i, (i, 1, n))*2", r"(-\sum_{i = 1}^{n} i) \cdot 2"),
        ("log(x, 3)", r"\log_{3}(x)"),
        ("binom_ge(n, p, t)", r"\Pr[\mathrm{Bin}(n, p) \ge t]"),
    ],
)
def test_brackets_keep_the_meaning(source, expected):
    assert re.sub(r"\\left|\\right", "", latex(parse_term(source))).replace(r"\,", " ") == expected


def test_connectives_are_bracketed():
    shown = latex(parse_formula("not (a < 1 or b < 1) and (c < 1 or d < 1 and f < 1)"))
    assert re.sub(r"\\left|\\right|\\text|[{} ]", "", shown) == "not(a<1orb<1)and(c<1or(d<1andf<1))"


def test_any_term_is_balanced(random_term):
    rng = Random(0)
    for shown in (latex(parse_term(random_term(rng))) for _ in range(200)):
        assert shown.count("{") == shown.count("}") and shown.count(r"\left") == shown.count(r"\right")


def test_names_stay_apart():
    names = ["x1", "x_1", "x_i", "xi", "x__1", "_x", "eps", "epsilon", "Delta", "delta", "δ1", "ж"]
    assert len(set(map(symbol, names))) == len(names)


def test_text_is_inert():
    inside = "".join(re.findall(r"\\text\{(.*?)\}", words("\\input{a} $x$ <b>&amp; 5% #1 a_b^c~\n`[x]`")))
    assert re.fullmatch(r"[a-z0-9 ;]+", inside)


def test_a_refutation_keeps_its_authors_abbreviations():
    n, t = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("t")
    shown = sl.prove(t >= n**2, let={t: 2**n}, timeout=120)._repr_latex_()
    for part in ("refuted", r"t \ge n^{2}", "t = 2^{n}", "n = 3", r"\text{left side} = 8"):
        assert part in shown


@pytest.mark.parametrize(
    ("make", "part"),
    [
        (lambda: sl.prove("x^2 != 2", "x > 0", timeout=120), r"\approx 1.414"),
        (lambda: sl.prove("1/x != 0", timeout=120), "1/x has no value"),
        (lambda: sl.prove("concepts(D) < 2", classes="H", let={"D": "dual(H)"}, timeout=120), r"H = \{"),
        (lambda: sl.prove("x < 0", ["x > 1", "x < 1"], timeout=120), "hypotheses"),
        (lambda: sl.consistent(sl.thresholds(), [1], [0]), r"\ge"),
        (lambda: sl.consistent(sl.thresholds(), [0], ["1/2"]), r"avoids }\left\{\frac{1}{2}"),
        (lambda: sl.consistent(sl.ConceptClass("x >= a", "x", "a^3 == a + 1"), [2]).concept, "t^{3} - t - 1"),
        (lambda: sl.least_degree(1, [0, 2], [1]), "least degree} = 2"),
        (lambda: sl.vc_dimension(sl.intervals(), timeout=120), r"\text{VC dimension} = 2"),
        (lambda: sl.teaching_dimension(["100", "010", "001", "000"]), "relies on: search"),
        (lambda: sl.growth_function(["00", "01"], 2)[1], "2 points} = 2"),
        (lambda: sl.shatters(sl.intervals(), [1, 2]), r"\left\{1, 2\right\}"),
        (lambda: sl.shatters(sl.intervals(), [1, 2, 3]), "as 101"),
        (lambda: sl.least("n", "2^n >= n^2", timeout=120), "fails again at }n = 3"),
        (lambda: sl.least("n", "n^2 < 0", timeout=120), r"\emptyset"),
    ],
)
def test_results_render_in_a_notebook(make, part):
    shown = make()._repr_latex_()
    assert part in shown and shown[0] == shown[-1] == "$"
