import os
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

import pytest
import sympy

import symlearn as sl
from symlearn.claims import settle as settling
from symlearn.claims.prove.strategy import Stuck
from symlearn.claims.results import Entry
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.evidence import Verified

forked = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits a patch")
TRUE = open_claim("exp(x) >= 1 + x")


def test_each_verdict():
    assert "x^2 >= 0" in verify(sl.prove("x^2 >= 0", timeout=60).certificate).statement
    assert sl.prove("x^2 >= x", given="x > 0", timeout=60).counterexample == {"x": Fraction(1, 2)}
    pole = sl.prove("1 + 1/(x - 2)^2 > 0", timeout=60)
    assert (pole.verdict, pole.counterexample, pole.term) == ("undefined", {"x": 2}, "1/(x - 2)^2")
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(pole)


@pytest.mark.parametrize(
    ("show", "left", "right"),
    [
        ("ln(6) != ln(2) + ln(3)", "1.79176", "1.79176"),
        ("e > 2.71828183 or e < 0", "2.71828182846", "2.71828183000"),
    ],
)
def test_sides_have_the_digits_that_tell_them_apart(show, left, right):
    failure = sl.prove(show, timeout=60).failures[0]
    assert (failure.left.decimal, failure.right.decimal) == (left, right)


def test_contradictory_hypotheses_are_reported():
    assert sl.prove("x == 7", given=["x > 1", "x^2 < 1"], timeout=60).vacuous is True
    assert sl.prove("x > 0", given=["x > 1"], timeout=60).vacuous is False


def test_sympy_assumptions_are_hypotheses():
    n, x = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("x", negative=True)
    assert sl.prove(2**n >= n**2, timeout=60).counterexample == {"n": 3}
    assert sl.prove(sympy.exp(x) < 1 + x + x**2, timeout=60).verdict == "proved"


@pytest.mark.parametrize(
    ("show", "options"), [(True, {}), ("x >", {}), ("x > 0", {"timeout": 0}), ("x > 0", {"using": ["lemma"]})]
)
def test_bad_arguments_are_refused(show, options):
    with pytest.raises(sl.InputError):
        sl.prove(show, **options)


def test_a_lemma_travels_inside_the_certificate():
    lemma = sl.prove("ln(1 + x) <= x", given="x > -1", timeout=60)
    result = sl.prove("ln(1 + y^2) <= y^2", using=[lemma], timeout=60)
    assert verify(result.certificate).unchecked == ()
    assert [proof["claim"] for proof in result.certificate["using"]] == [lemma.certificate["claim"]]


@forked
@pytest.mark.parametrize(
    ("prover", "reason"),
    [
        (lambda *_, **__: time.sleep(600), "time ran out"),
        (lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL), "crashed"),
        (lambda *_, **__: 1 / 0, "a fault in symlearn"),
        (lambda *_, **__: {"format": 1, "kind": "proof", "claim": {"show": "0 < 1"}}, "something else"),
        (lambda *_, **__: {"format": 1, "kind": "proof", "claim": TRUE.table, "steps": []}, "rejected"),
    ],
)
def test_a_faulty_prover_gives_unknown(monkeypatch, prover, reason):
    monkeypatch.setattr(settling.Prover, "run", prover)
    monkeypatch.setattr(settling, "_GRACE", 0.1 if reason == "time ran out" else 60)
    result = settling.settle(TRUE, 0.01)
    assert result.verdict == "unknown"
    assert reason in result.reason


@forked
def test_strict_checking_does_not_take_the_word_of_z3(monkeypatch):
    monkeypatch.setattr(settling, "_checked", lambda *_: ({}, Verified("", unchecked=("a step",))))
    assert settling.settle(TRUE, 60).relies_on == ("z3",)
    assert settling.settle(TRUE, 60, strict=True).verdict == "unknown"


@forked
def test_a_refuted_lemma_is_not_used(monkeypatch):
    monkeypatch.setattr(settling.Prover, "run", lambda self, _: Stuck(f"{len(self._earlier)} lemmas"))
    monkeypatch.setattr(settling, "_GRACE", 60)
    lemma = Entry("lemma", open_claim("1 < 0"))
    user = Entry("user", open_claim("0 < 1"), (lemma,))
    results = dict(settling.settle_all([lemma, user], 0.01, jobs=2))
    assert results[user].reason == "0 lemmas; it uses the unproved lemma"
    assert results[user].instances == 1


def test_claims_run_on_an_executor():
    lemma = Entry("lemma", TRUE)
    entries = [lemma, Entry("user", open_claim("y^2 + 1 > 0"), (lemma,)), Entry("false", open_claim("x > 0"))]
    with ProcessPoolExecutor(2) as pool:
        results = dict(settling.settle_all(entries, 60, executor=pool))
    assert [results[entry].verdict for entry in entries] == ["proved", "proved", "refuted"]


@forked
def test_a_fault_on_one_side_does_not_cost_the_other_its_turn(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(settling, "Refuter", lambda _: 1 / 0)
        assert settling.settle(TRUE, 60).verdict == "proved"
        assert "ZeroDivisionError" in settling.settle(open_claim("x > 0"), 60).reason
    monkeypatch.setattr(settling, "Prover", lambda *_: 1 / 0)
    assert settling.settle(open_claim("(x - 1234/7)^2 > 0"), 60).verdict == "refuted"


@forked
def test_a_crash_costs_only_its_own_claim(monkeypatch):
    prover = settling.Prover
    monkeypatch.setattr(
        settling, "Prover", lambda claim, *rest: os._exit(9) if claim == TRUE else prover(claim, *rest)
    )
    entries = [
        Entry("before", open_claim("x^2 >= 0")),
        Entry("crash", TRUE),
        Entry("after", open_claim("x^4 >= 0")),
    ]
    verdicts = [result.verdict for _, result in settling.settle_all(entries, 60)]
    assert verdicts == ["proved", "unknown", "proved"]
