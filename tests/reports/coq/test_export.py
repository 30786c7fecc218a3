"""What is written, and what is not. None of this needs Coq."""

import json
import re

import pytest

import symlearn as sl
from symlearn.kernel.language.claims import read_scalar_claim
from symlearn.reports.coq import bisection, scripts
from symlearn.reports.coq.sources import prelude, source
from symlearn.reports.coq.statements import OutOfReach, Statement

from ...stored.store import rows
from .compiler import HOLES

STORED = {
    row["certificate"]["name"]: row["certificate"] for s in ("format-1", "later-rules") for row in rows(s)
}
TANGENT = {
    "format": 1,
    "kind": "proof",
    "claim": {"real": ["x"], "given": ["x >= 0"], "show": "exp(x) >= 1 + x"},
    "then": [0],
    "steps": [{"rule": "monotone", "name": "x", "anchor": "0", "rising": True, "strict": False, "kept": []}],
}


def refuted(show, x):
    claim = {"real": ["x"], "show": show}
    return {"format": 1, "kind": "counterexample", "verdict": "refuted", "claim": claim, "point": {"x": x}}


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ({"real": ["x"], "show": "x/x == 1"}, r"forall (x : R), (x <> 0) /\ (x / x = 1)"),
        (
            {"real": ["ε"], "int": ["n"], "given": ["ln(ε) < n"], "show": "-ε^2 <= n"},
            r"forall (n : Z) (ε : R), (ε > 0 -> ln ε < IZR n) -> (ε > 0) /\ (- (ε ^ 2) <= IZR n)",
        ),
        (
            {"real": ["x"], "show": "x == 0 or 1/x != 0"},
            r"forall (x : R), (~ (x = 0) -> x <> 0) /\ (x = 0 \/ 1 / x <> 0)",
        ),
        ({"real": ["fun", "PI"], "show": "fun*pi < PI"}, "forall (fun' PI' : R), fun' * PI < PI'"),
        (
            {"int": ["n"], "show": "sum(1/i, (i, 1, n)) >= 0"},
            "forall (n : Z), (forall i : R, whole i -> 1 <= i -> i <= IZR n -> i <> 0) "
            r"/\ (Sum (fun i : R => 1 / i) 1 (IZR n) >= 0)",
        ),
    ],
)
def test_the_theorem_is_the_claim_and_that_its_terms_are_defined(claim, expected):
    assert " ".join(Statement(read_scalar_claim(claim)).text.split()) == expected


def test_a_name_stays_inside_its_comment():
    first, *rest = source('*) Axiom a : False. (* "\n', TANGENT).text.splitlines()
    assert re.fullmatch(r'\(\*((?!\(\*|\*\))[^"])*\*\)', first)
    assert rest == source("plain", TANGENT).text.splitlines()[1:]


def test_the_prelude_assumes_nothing():
    assert not HOLES.search(prelude())


def test_a_cited_lemma_is_a_premise():
    claim = {"int": ["n"], "given": ["n >= 0"], "show": "binom_ge(2*n, 1/2, n) >= 1/2"}
    step = {"rule": "lemma", "claim": "tail-median", "values": {"n": "2*n", "p": "1/2", "t": "n"}}
    found = source("median", {**TANGENT, "claim": claim, "steps": [step]})
    assert found.premises == ("tail-median",)
    assert "Kaas and Buhrman" in found.text and "Theorem claim :\n  lemma_tail_median ->" in found.text


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("gaussian-tail", "the function erfc"),
        ("two-roots", "the rule holder"),
        ("algebraic-point", "a root of a polynomial"),
        ("dual-dimension-with-floor", "stands for a class"),
    ],
)
def test_what_is_missing_is_named(name, reason):
    with pytest.raises(OutOfReach, match=reason):
        source(name, STORED[name])


def test_a_file_that_coq_would_take_too_long_over_is_not_written(monkeypatch):
    source("long", refuted("x < 0", "1" + "0" * 300))
    with pytest.raises(OutOfReach, match="too many digits"):
        source("longer", refuted("x < 0", "1" + "0" * 3000))
    steps = source("tangent", TANGENT).text.partition("Proof.\n")[2].count("\n") - 1
    monkeypatch.setattr(scripts, "MAX_STEPS", steps)
    source("tangent", TANGENT)
    monkeypatch.setattr(scripts, "MAX_STEPS", steps - 1)
    with pytest.raises(OutOfReach, match="would have over"):
        source("tangent", TANGENT)


def test_a_bisection_has_a_limit(monkeypatch):
    claim = {"real": ["x"], "given": ["0 <= x <= 1"], "show": "x^2 - x + 0.6 > 0"}
    certificate = {**TANGENT, "claim": claim, "steps": [{"rule": "bisect", "tree": ["x", "", ""]}]}
    monkeypatch.setattr(bisection, "MAX_BOXES", 2)
    source("halves", certificate)
    monkeypatch.setattr(bisection, "MAX_BOXES", 1)
    with pytest.raises(OutOfReach, match="over 1 boxes"):
        source("halves", certificate)


def test_the_command(symlearn, tmp_path):
    forged = {**TANGENT, "claim": {**TANGENT["claim"], "show": "exp(x) >= 1 + 2*x"}}
    folder, output = tmp_path / "evidence", tmp_path / "coq"
    folder.mkdir()
    for k, certificate in enumerate([{**TANGENT, "name": "../Lemma 1"}, STORED["gaussian-tail"], forged]):
        (folder / f"{k}.json").write_text(json.dumps(certificate))
    done = symlearn("export", folder, "--coq", output, "--json")
    assert done.returncode == 1
    assert [
        (row["name"], row["verdict"], row["file"], bool(row["reason"])) for row in done.reply["results"]
    ] == [
        ("../Lemma 1", "exported", str(output / "Lemma_1.v"), False),
        ("gaussian-tail", "out of reach", None, True),
        ("2", "rejected", None, True),
    ]
    assert sorted(path.name for path in output.iterdir()) == ["Lemma_1.v", "Symlearn.v"]


def test_the_function(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(TANGENT))
    (found,) = sl.export(tmp_path / "a.json", coq=tmp_path)
    assert found.file.read_text("utf-8") == source("a", TANGENT).text

    (tmp_path / "a.json").write_text(json.dumps({**STORED["gaussian-tail"], "name": "a"}))
    with pytest.warns(sl.ClaimWarning, match="left from an earlier run"):
        assert sl.export(tmp_path / "a.json", coq=tmp_path)[0].file is None
    for sources in ([], [42], [tmp_path / "absent.json"]):
        with pytest.raises(sl.InputError):
            sl.export(*sources, coq=tmp_path)
