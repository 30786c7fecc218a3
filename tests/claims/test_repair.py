"""Repairs and best constants. Whatever is called proved is replayed here."""

from fractions import Fraction

import pytest

from symlearn.claims.repair import search, trials
from symlearn.claims.repair.best import best
from symlearn.claims.repair.candidates import candidates
from symlearn.claims.repair.dials import between
from symlearn.claims.repair.emptiness import says_little
from symlearn.claims.results import Entry, Unsettled
from symlearn.claims.settle import settle
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError
from symlearn.kernel.language.claims import read_claim

PATIENT = 120


def repairs(monkeypatch, claim, most=1):
    monkeypatch.setattr(search, "MOST", most)
    *_, found = search._repairs(claim, settle(claim, PATIENT).certificate, PATIENT, (), False)
    for repair in found:
        assert repair.proved == (repair.certificate is not None)
        if repair.proved:
            assert verify(repair.certificate).statement == repair.claim.sentence()
    return found


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        (
            open_claim(
                "binom_ge(n, mu, (1 + xi)*mu*n) <= exp(-xi^2*n*mu/3)",
                ["n >= 1", "0 < mu < 1", "xi > 0"],
                ["n"],
            ),
            "assume xi <= 1.8",
        ),
        (open_claim("sauer(n, d) <= n^d", ["n >= 1", "d >= 1"], ["n", "d"]), "assume n >= 2 and d >= 2"),
        (open_claim("x^2 + 0.24 >= x"), "write 0.25 for 0.24"),
        (open_claim("x + 1/x >= 2", ["x >= 0"]), "assume x > 0"),
    ],
    ids=["lemma-6", "lemma-1", "constant", "undefined"],
)
def test_the_nearest_repair(monkeypatch, claim, change):
    (found,) = repairs(monkeypatch, claim)
    assert (found.change, found.proved) == (change, True)


def test_a_repair_without_a_proof_is_marked(monkeypatch):
    monkeypatch.setattr(trials, "settle", lambda claim, *_: Unsettled(claim=claim, reason="no method"))
    found = repairs(monkeypatch, open_claim("floor(x) >= x"))
    assert found and not any(repair.proved for repair in found)


def test_no_repair_empties_the_range():
    claim = open_claim("exp(x) <= 0", ["0 <= x <= 1"])
    entry = Entry("hopeless", claim)
    assert dict(search.repair_all({entry: settle(claim, PATIENT)}, PATIENT)) == {entry: ()}


@pytest.mark.parametrize(
    ("low", "high"), [("-3", "5"), ("0", "1"), ("-1", "0"), ("1/3", "7/20"), ("9.8", "10"), ("-1e9", "-2")]
)
def test_round_numbers_lie_strictly_between(low, high):
    assert Fraction(low) < between(Fraction(high), Fraction(low), 2) < Fraction(high)


MAJORITY = ["n >= 1", "m >= 0", "M >= 0", "(1/2)^m <= n*(3/4)^M"]


@pytest.mark.parametrize(
    ("claim", "direction", "holds", "fails"),
    [
        (open_claim("kl(p, q) >= c*(p - q)^2", ["0 <= p <= 1", "0 < q < 1"]), "largest", "2", "2.01"),
        (open_claim("M <= c*(m + log2(n))", MAJORITY, ["n", "m", "M"]), "smallest", "2.41", "2.4"),
        (open_claim("x^2 >= 3*c", ["x >= 1"]), "largest", "1/3", "0.334"),
        (open_claim("2^n >= n^2", ["n >= c"], ["n", "c"]), "smallest", "4", "3"),
        (open_claim("x^2 - 2*x >= c"), "largest", "-1", "-0.999"),
    ],
    ids=["pinsker", "weighted-majority", "fraction", "integer", "negative"],
)
def test_best_constants(claim, direction, holds, fails):
    found = best(claim, "c", 3, PATIENT)
    assert (found.direction, found.holds_at, found.beyond) == (direction, Fraction(holds), True)
    assert found.fails_at == Fraction(fails)
    for part, x in (("holds", holds), ("fails", fails)):
        assert read_claim(found.certificates[part]["claim"]).table["let"] == {"c": x}
    assert [bool(verify(evidence).statement) for evidence in found.certificates.values()] == [True] * 3


def test_a_claim_that_holds_again_further_on_gets_no_enclosure():
    found = best(open_claim("c <= 2 or 700 <= c <= 701"), "c", 3, PATIENT)
    assert (found.holds_at, found.beyond) == (2, False)


def test_no_constant_may_do():
    found = best(open_claim("x^2 <= c*x", ["x > 0"]), "c", 3, PATIENT)
    assert (found.holds_at, found.beyond) == (None, False)
    assert "every value" in found.reason


def test_the_constant_must_occur():
    with pytest.raises(InputError, match="did you mean 'C'"):
        best(open_claim("x <= C"), "c", 3, PATIENT)


@pytest.mark.parametrize(
    ("show", "given", "lower", "upper"),
    [
        ("binom_le(40, c, 2) <= 0.025", [], "0.169", "0.17"),
        ("binom_ge(40, c, 2) <= 0.025", [], "0.00611", "0.00612"),
        ("kl(0.3, c) <= 0.05", ["0 < c < 0.3"], "0.171", "0.172"),
    ],
)
def test_confidence_limits(show, given, lower, upper):
    found = best(open_claim(show, given), "c", 3, PATIENT)
    assert (found.lower, found.upper) == (Fraction(lower), Fraction(upper))
    assert found.certificates["fails"]["verdict"] == "refuted"


def test_the_other_end_of_an_interval_is_mentioned():
    assert "also fails" in best(open_claim("(c - 2)^2 <= 1"), "c", 3, PATIENT).warnings[0]


def test_the_edge_of_the_domain_is_no_threshold():
    found = best(open_claim("sqrt(2 - c) >= 0"), "c", 3, PATIENT)
    assert (found.verdict, found.fails_at) == ("unknown", None) and "no value" in found.reason


def test_a_gap_behind_a_guard_is_no_failure():
    found = best(open_claim("c > 1e13 or sqrt(3 - c) >= 1"), "c", 3, PATIENT)
    assert (found.holds_at, found.beyond) == (2, False)


@pytest.mark.parametrize(
    ("show", "given", "empty"),
    [
        ("x <= y", ["y >= x"], True),
        ("x^2 <= x", ["x^2 == x"], True),
        ("x^2 <= x*x", [], False),
        ("binom_ge(n, 1/2, n) <= 3*exp(-n/9)", ["1 <= n <= 9"], True),
        ("binom_ge(n, 1/2, n) <= 3*exp(-n/9)", ["1 <= n"], False),
        ("x^2 + 0.25 >= x", [], False),
    ],
)
def test_a_claim_that_was_emptied(show, given, empty):
    claim = open_claim(show, given, ["n"])
    assert says_little(claim, trials.Trials(open_claim(show, [], ["n"]), PATIENT)) == empty


def test_a_repair_that_empties_the_claim_comes_last(monkeypatch):
    found = repairs(monkeypatch, open_claim("n <= m", ["n >= 0", "m >= n - 1"], ["n", "m"]), most=3)
    assert [repair.says_little for repair in found] == sorted(repair.says_little for repair in found)
    assert found[0].change != "assume m >= n" and "«" in found[0].where


def test_an_exponent_gets_the_factor_that_it_lacks():
    claim = open_claim("1 - x <= exp(-x*y)", ["x >= 0", "y == 2"])
    tried = trials.Trials(claim, PATIENT)
    assert tried.guess(claim) is trials.Guess.FALSE
    shown = (found.claim.table["show"] for found in candidates(claim, tried))
    assert "1 - x <= exp(-0.5*x*y)" in shown
