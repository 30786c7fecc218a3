"""Parsing and printing."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.evaluate import holds, value
from symlearn.kernel.evidence import load_json
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import Var, substitute, variables


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2^3^2", 512),
        ("-2^2", -4),
        ("2**-1", Fraction(1, 2)),
        ("2^2 + 1", 5),
        ("12/2/3", 2),
        ("12/2*3", 18),
        ("1 - 2 - 3", -4),
        ("2 × 3 − 1·4", 2),
        ("1_000 + .5e1", 1005),
        ("0.1000000000000000000001 - 0.1", Fraction(1, 10**22)),
        ("1e-400", Fraction(1, 10**400)),
    ],
)
def test_precedence_and_numbers(source, expected):
    assert value(parse_term(source), {}) == expected


def test_any_identifier_is_a_variable():
    names = {"lambda", "N", "E", "I", "beta", "ε", "ϵ", "ℓ", "l", "exp"}
    assert variables(parse_term(" + ".join(sorted(names)) + " + e + pi")) == names


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("2mq > 0", r"column 2.*\*"),
        ("log(x) > 0", "ln.*log2.*log_base"),
        ("x = 1", "=="),
        ("n! > 0", "factorial"),
        ("x² > 0", r"\^"),
        ("n >= 1 # and n < 5", "unexpected character '#'"),
        ("sqr(x) > 0", "did you mean 'sqrt'"),
        ("x + 1", "expected a condition"),
        ("(x > 0) + 1 > 0", "expected a number"),
        ("kl(x) > 0", "takes 2"),
        ("sum(i, i, 1, n) > 0", r"\(i, first, last\)"),
        ("__import__('os') > 0", "unexpected character"),
        ("1e999999999 > 0", "limit"),
        ("(" * 5000 + "x" + ")" * 5000 + " > 0", "nested"),
        ("ceil(" * 5000 + "x" + ")" * 5000 + " > 0", "nested"),
        ("ln x > 0", r"brackets, as in ln\(x\)"),
        ("log10(x) > 0", r"log\(x, 10\)"),
        ("-" * 100_000 + "x > 0", "nested"),
    ],
    ids=lambda source: source[:20],
)
def test_a_mistake_gets_advice(source, advice):
    with pytest.raises(InputError, match=advice):
        parse_formula(source)


def test_printing_parses_back(random_term):
    rng = Random(0)
    for _ in range(300):
        shown = text(parse_formula(f"not {random_term(rng)} < -{random_term(rng)} or 0 < x <= 1 and y != 2"))
        assert text(parse_formula(shown)) == shown


def test_damaged_text_is_read_or_refused(random_term):
    rng, refused = Random(0), 0
    junk = [*"()^*/-,.:<=!e_ \n\0\ud800①", "sum(", "not ", "vc(", "restrict(", "grid(", "H", "1e", "9" * 50]
    for _ in range(3000):
        letters = list(
            f"{random_term(rng, 2)} <= vc(dual(H)) + concepts(restrict(polynomials:2, grid(n, 2)))"
        )
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(letters))
            letters[start : start + rng.choice([0, 1, 4])] = [rng.choice(junk)]
        refused += 1
        with suppress(InputError):
            read_claim({"int": ["n"], "real": ["x", "y"], "class": ["H"], "show": "".join(letters)})
            refused -= 1
    assert 2000 < refused < 3000


def test_an_abbreviation_is_expanded_whole_and_may_not_loop():
    claim = read_claim({"let": {"t": "1 + 1", "u": "3*t"}, "show": "u == 6"})
    assert holds(claim.show, {})
    with pytest.raises(InputError, match="itself"):
        read_claim({"let": {"t": "u", "u": "t"}, "show": "1 < 2"})
    doubling = {f"a{k}": f"a{k + 1} + a{k + 1}" for k in range(40)} | {"a40": "1"}
    with pytest.raises(InputError, match="parts"):
        read_claim({"let": doubling, "show": "a0 > 0"})


def test_substitution_does_not_capture_an_index():
    moved = substitute(parse_term("sum(i*x, (i, 1, 3))"), {"x": Var("i")})
    assert value(moved, {"i": 10}) == 60


@pytest.mark.parametrize(
    "source", ['{"a": 1, "a": 2}', '{"a": NaN}', '{"a": 0.5}', "[]", "[" * 100_000, "{"], ids=len
)
def test_lenient_json_is_refused(source):
    with pytest.raises(InputError):
        load_json(source)
