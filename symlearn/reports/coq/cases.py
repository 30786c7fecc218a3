"""The values of functions case by case, as the kernel takes them, with the prelude's lemma for each."""

from typing import NamedTuple

_TRIALS = "floor(n) == n and 0 <= n"


class Case(NamedTuple):
    """Under the condition, the lemma gives the value. It takes some parameters, and then the condition."""

    when: str
    value: str
    lemma: str = ""  # none if the value is the definition
    takes: str = ""


CASES = {
    "sqrt": [Case("0 <= x", "x^(1/2)", "sqrt_power")],
    "log2": [Case("", "ln(x)/ln(2)")],
    "log": [Case("", "ln(x)/ln(b)")],
    "sinh": [Case("", "(exp(x) - exp(-x))/2")],
    "cosh": [Case("", "(exp(x) + exp(-x))/2")],
    "tanh": [Case("", "(exp(2*x) - 1)/(exp(2*x) + 1)", "tanh_is", "x")],
    "^": [
        Case("0 < x", "exp(y*ln(x))", "power_positive", "y"),
        Case("x == 0 and y != 0", "0", "power_zero"),
    ],
    "entropy": [
        Case("0 < p < 1", "(-(p*ln(p) + (1 - p)*ln(1 - p)))/ln(2)"),
        Case("p == 0", "0", "entropy_zero"),
        Case("p == 1", "0", "entropy_one"),
    ],
    "kl": [
        Case("0 < p < 1", "p*(ln(p) - ln(q)) + (1 - p)*(ln(1 - p) - ln(1 - q))"),
        Case("p == 0", "-ln(1 - q)", "kl_zero", "q"),
        Case("p == 1", "-ln(q)", "kl_one", "q"),
    ],
    "binomial": [Case("n < k", "0", "binomial_above"), Case("k < 0", "0", "binomial_below", "n")],
    "sauer": [
        Case("floor(n) == n and floor(d) == d and 0 <= n <= d", "2^n", "sauer_all"),
        Case("floor(d) == d and d < 0", "0", "sauer_below", "n"),
    ],
    "binom_ge": [
        Case("floor(n) == n and n < t", "0", "tail_above", "p"),
        Case(f"{_TRIALS} and t <= 0", "1", "tail_below", "p"),
        Case("p == 0 and 0 < t", "0", "tail_never", "n"),
        Case(f"{_TRIALS} and p == 1 and t <= n", "1", "tail_always"),
        Case(f"{_TRIALS} and n - 1 < t <= n", "p^n", "tail_last", "p"),
        Case(f"{_TRIALS} and 0 < t <= 1", "1 - (1 - p)^n", "tail_first", "p"),
    ],
    "binom_le": [Case("", "binom_ge(n, 1 - p, n - t)")],
}
# These apply where the second argument is a short integer, which each brings nearer to 0.
SHORT = {
    "binomial": [
        Case("0 <= n and k == 0", "1", "binomial_0"),
        Case(
            "floor(n) == n and floor(k) == k and 1 <= k", "binomial(n, k - 1)*(n - k + 1)/k", "binomial_down"
        ),
    ],
    "sauer": [Case("floor(d) == d and 0 <= d", "sauer(n, d - 1) + binomial(n, d)", "sauer_down", "n")],
}
# These are written out only for constants.
OF_CONSTANTS = {
    "binom_ge": [Case("", "sum(binomial(n, i)*p^i*(1 - p)^(n - i), (i, ceil(t), n))")],
}
