import math
import random

import pytest

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import App, Num, Var
from symlearn.notation.latex import latex
from symlearn.notation.tex.dollars import without_latex


def read(formula, **table):
    return without_latex({"show": f"${formula}$", "log_base": "e", **table})


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (r"\frac12 \eta^2", "1/2*eta^2"),
        (r"2en/v", "2*e*n/v"),
        (r"log(x) + max(a, b) + Regret + ln + abcd", "ln(x) + max(a, b) + Regret + l*n + a*b*c*d"),
        (r"\ln K/(TK) + \mkern-2mu a", "ln(K)/(T*K) + a"),
        (r"\sum_{i=n/2}^{\log_2 m} i", "sum(i, (i, ceil(n/2), floor(log2(m))))"),
        (r"\binom{n}{\le d}", "sum(binomial(n, i), (i, 0, d))"),
        (r"\sum_{i=1}^n a_i + c_{min}", "sum(a[i], (i, 1, n)) + c_min"),
        (r"e^{-n\alpha/4}", "exp(-n*alpha/4)"),
        (
            r"\tau'^2 + \hat\nu_b^* + \theta_* + \lambda_{\min}",
            "tau_prime^2 + nu_hat_star_b + theta_sub_star + lam_min",
        ),
        (r"\tau(1 - \rho) + n(\ln n)^2", "tau*(1 - rho) + n*ln(n)^2"),
        (
            r"2^j j! + \ln n! + {N \choose r} + {a \over b + 1}",
            "2^j*factorial(j) + ln(factorial(n)) + binomial(N, r) + a/(b + 1)",
        ),
        (
            r"\ln^2 x + \log_2 n \log\log n + \ln 1/\delta + \ln T/T",
            "ln(x)^2 + log2(n)*ln(ln(n)) + ln(1/delta) + ln(T)/T",
        ),
        (r"\sqrt[3]{x} + \sqrt x y", "x^(1/3) + sqrt(x)*y"),
        (r"\bigl||a| - |b|\bigr| + ||a| - |b||", "abs(abs(a) - abs(b)) + abs(abs(a) - abs(b))"),
        (r"2{a + b} - \underbrace{c + d}_{\text{rest}}", "2*a + b - c + d"),
        (r"10{,}000 x + .5 + 3 \cdot 10^{-4}", "10000*x + 1/2 + 3*10^(-4)"),
        (r"(x)_+ + (1 \wedge y) + \max\{a, b\}", "max(x, 0) + min(1, y) + max(a, b)"),
        (r"\sum_{j=1}^n \frac1j - \ln n", "sum(1/j, (j, 1, n)) - ln(n)"),
        (r"\sum_{t=1}^T a_t - b_{t+1}", "sum(a[t] - b[t + 1], (t, 1, T))"),
        (
            r"\sum_{0 \le k < n} 2^k + \prod_{i \in [n]} p_i \cdot c",
            "sum(2^k, (k, 0, n - 1)) + prod(p[i], (i, 1, n))*c",
        ),
        (r"1 + \frac12 + \dots + \frac1n", "sum(1/i, (i, 1, n))"),
        (
            r"\int_1^T \frac{dx}{x} + \int_0^\infty e^{-u}\,du",
            "integral(1/x, (x, 1, T)) + integral(exp(-u), (u, 0, oo))",
        ),
        (r"x_{t+1} - x_t", "x_t_plus_1 - x_t"),
        (
            r"\|u - \eta v\|_2^2 + u^\top v + \langle u, v \rangle",
            "norm(u - eta*v)^2 + dot(u, v) + dot(u, v)",
        ),
        (r"(1 - \rho)^T r", "(1 - rho)^T*r"),
        (r"\operatorname{\mathbb{E}}(X - \mu)^2 + \mathbb{E}[X]^2", "E[(X - mu)^2] + E[X]^2"),
        (r"\Pr(X \ge t, Y < 1) + \mathbb{1}\{t > 0\}", "Pr[X >= t and Y < 1] + indicator(t > 0)"),
    ],
)
def test_what_authors_write(formula, meaning):
    assert read(rf"{formula} \le 0")["show"] == f"{meaning} <= 0"


@pytest.mark.parametrize(
    ("formula", "first", "second"),
    [
        (r"1/2\beta", "1/(2*beta)", "1/2*beta"),
        (r"\ln 2 S", "ln(2)*S", "ln(2*S)"),
        (r"\log n / \delta", "ln(n)/delta", "ln(n/delta)"),
        (r"2\frac12", "2*(1/2)", "2 + 1/2"),
        (r"a + b \vee c", "max(a + b, c)", "a + max(b, c)"),
        (r"\prod_{i=1}^n p_i q", "prod(p[i], (i, 1, n))*q", "prod(p[i]*q, (i, 1, n))"),
        (r"\sum_{i=1}^n i + i^2 + c", "sum(i + i^2, (i, 1, n)) + c", "sum(i + i^2 + c, (i, 1, n))"),
    ],
)
def test_where_authors_differ_both_readings_are_given(formula, first, second):
    with pytest.raises(InputError) as error:
        read(rf"{formula} \le 0")
    assert str(error.value).endswith(f"It may mean {first} <= 0 or {second} <= 0")


@pytest.mark.parametrize(
    "formula",
    [
        "f(x + y)", r"a \pm b", r"x^\top A x", r"\|x\|_1", r"\mathbb{E}[X \mid Y]", r"\sup_{x} x^2", "n!!",
        r"\frac{d}{dx} x^2", r"\sin^{-1} x", "{a + b}^2", r"\operatorname{argmin}_p \sum_{i=1}^n p_i",
        r"\unknown x", r"1 + 3 + \dots + n", "0{,}5", "(" * 50 + "x" + ")" * 50,
    ],
)  # fmt: skip
def test_what_has_no_reading_gets_none(formula):
    with pytest.raises(InputError):
        read(rf"{formula} \le 0")


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (r"\ln n \lesssim n", "ln(n) <= C*n"),
        (r"C n \gtrsim 1", "1 <= C1*(C*n)"),
        (r"a = b + O(1/n)", "abs(a - b) <= C*(1/n)"),
        (r"a \le b + 2\mathcal{O}(n)", "a <= b + 2*(C*n)"),
        (r"a = \Omega(n)", "a >= c*n"),
    ],
)
def test_a_hidden_constant_is_one_to_be_found(formula, meaning):
    table = read(formula)
    assert table["show"] == meaning and len(table["exists"]) == 1


def test_an_order_of_growth_on_the_wrong_side_is_not_read():
    for formula in r"O(n) \le a", r"a \le e^{-O(n)}", r"a \le b - O(n)":
        with pytest.raises(InputError, match="order of growth"):
            read(formula)


def test_latex_and_the_claim_language_mix():
    given = [r"$0 < a, b < 1$", r"$k = 1, \dots, n$", "c > 0", r"$r_0, \dots, r_n \ge 0$"]
    table = read(r"a r_k \le c \eta", given=given, let={"eta": r"$\frac{1}{b}$"})
    assert (set(table["int"]), table["let"], table["show"]) == ({"k", "n"}, {"eta": "1/b"}, "a*r[k] <= c*eta")
    assert set(table["given"]) == {
        "0 < a", "0 < b", "a < 1", "b < 1", "1 <= k", "k <= n", "c > 0", "all(r[i] >= 0, (i, 0, n))",
    }  # fmt: skip


def test_a_bare_log_needs_a_base():
    with pytest.raises(InputError, match="--log-base"):
        without_latex({"show": r"$\log x < x$"})
    assert read(r"\log x < x", log_base="2")["show"] == "log2(x) < x"


OPERATIONS = {
    "+": lambda *xs: sum(xs), "*": lambda *xs: math.prod(xs), "neg": lambda x: -x, "/": lambda x, y: x / y,
    "^": math.pow, "ln": math.log, "exp": math.exp, "sqrt": math.sqrt, "abs": abs, "max": max,
    "e": lambda: math.e,
}  # fmt: skip
SHAPES = [
    "({} + {})",
    "({} - {})",
    "{}*{}",
    "({})/({})",
    "({})^2",
    "({})^({})",
    "ln({})",
    "exp({})",
    "abs(1 - {})",
]


def value(term):
    match term:
        case Num(number):
            return float(number)
        case Var(name):
            return {"x": 1.3, "y": 0.7, "alpha": 2.1}[name]
        case App(op, args):
            return OPERATIONS[op](*map(value, args))


def test_what_is_printed_is_read_back():
    rng, compared = random.Random(0), 0

    def term(depth):
        shape = rng.choice(SHAPES if depth else ["x", "y", "alpha", "2", "3", "e", "(-1)"])
        return shape.format(*(term(rng.randrange(depth)) for _ in range(shape.count("{}"))))

    for _ in range(150):
        formula = parse_formula(f"{term(4)} <= 0")
        try:
            expected = value(formula.left)
        except (ArithmeticError, ValueError):
            continue
        found = parse_formula(read(latex(formula), real=["x", "y", "alpha"])["show"])
        assert value(found.left) == pytest.approx(expected), latex(formula)
        compared += 1
    assert compared > 80
