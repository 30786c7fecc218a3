"""Coq accepts a sample of exports, and refuses the same scripts for claims that are nearly the same."""

from symlearn.kernel.language.claims import read_scalar_claim
from symlearn.kernel.scalar.library import lemma_claim
from symlearn.reports.coq.proofs import PROVED
from symlearn.reports.coq.sources import source
from symlearn.reports.coq.statements import Statement

from ...stored.store import rows
from .compiler import HOLES, check_all, compile_prelude, needs_coq

STORED = {
    r["certificate"]["name"]: r["certificate"] for s in ("inequalities", "later-rules") for r in rows(s)
}


def proof(claim, *steps):
    return {"format": 1, "kind": "proof", "claim": claim, "then": [0] if steps else [], "steps": list(steps)}


def counterexample(claim, verdict="refuted", **point):
    return {"format": 1, "kind": "counterexample", "verdict": verdict, "claim": claim, "point": point}


def of_x(show, *given):
    return {"real": ["x"], "given": list(given), "show": show}


FROM_0 = {"rule": "monotone", "name": "x", "anchor": "0", "rising": True, "strict": False, "kept": []}
# False exactly if each function has the value that the kernel gives it.
VALUES = (
    "floor(-x) != -1 or ceil(-x) != 0 or sign(-x) != -1 or (-2)^(6*x) != -8 or 0^(x - x) != 1 "
    "or log(8, 2) != 3 or entropy(x) != 1 or kl(0, x) != ln(2) or binomial(5, 2) != 10 or sauer(4, 2) != 11 "
    "or binom_le(3, x, 1) != x or prod(i, (i, 2, 4)) != factorial(4) or sum(i, (i, 3, 1)) != 0"
)
# Each certificate, with changes to its claim that turn the verdict.
SAMPLE = {
    "logarithm": (
        STORED["log-reciprocal"],
        [{"show": "ln(x) > 1 - 1/x"}, {"given": ["x >= 0"]}, {"show": "ln(x) >= 1.001 - 1/x"}],
    ),
    "cancelled": (proof(of_x("x/x == 1", "x > 0")), [{"given": ["x >= 0"]}]),
    "root": (proof(of_x("sqrt(x) >= 0", "x >= 0")), [{"given": ["x >= -1"]}]),
    "integer": (
        proof({"int": ["n"], "given": ["n > 0"], "show": "n >= 1"}),
        [{"int": [], "real": ["n"]}],
    ),
    "sine": (proof(of_x("sin(x) <= x", "x >= 0"), FROM_0), [{"given": ["x >= -1"]}]),
    "boxes": (
        proof(of_x("x^2 - x + 0.6 > 0", "0 <= x <= 1"), {"rule": "bisect", "tree": ["x", "", ""]}),
        [{"show": "x^2 - x + 0.25 > 0"}],
    ),
    "quartic": (
        proof(of_x("x^4 - 3*x + 3 > 0"), {"rule": "roots", "name": "x"}),
        [{"show": "x^4 - 3*x + 2 > 0"}],
    ),
    "schur": (STORED["schur"], []),
    "names": (proof({"real": ["fun", "ε", "R"], "given": ["fun > 0"], "show": "fun + ε^2 + R^2 > 0"}), []),
    "values": (counterexample(of_x(VALUES), x="1/2"), []),
    "narrow": (
        counterexample(of_x("ln(1 + x) >= 0.6932*x", "0 <= x <= 1"), x="1"),
        [{"given": ["0 <= x < 0.9"]}],
    ),
    "undefined": (counterexample(of_x("ln(x) <= x", "x >= 0"), "undefined", x="0"), [{"given": ["x > 0"]}]),
}


def statement(claim):
    return Statement(read_scalar_claim(claim)).text


@needs_coq
def test_a_sample_and_its_near_misses(tmp_path):
    """One test, so that the prelude is compiled once however the tests are shared out."""
    true, false = {}, {}
    for name, (certificate, changes) in SAMPLE.items():
        true[name] = text = source(name, certificate).text
        assert not HOLES.search(text)
        head, _, script = text.partition("Proof.\n")
        for change in changes:
            changed = head.replace(statement(certificate["claim"]), statement(certificate["claim"] | change))
            assert changed != head
            false[name, str(change)] = f"{changed}Proof.\n{script}"
            # So that it is the script which fails, and not the statement.
            true[name, str(change), "stated"] = f"{changed}Abort."
    for name, tactic in PROVED.items():
        true[name] = f"Require Import Symlearn. Goal {Statement(lemma_claim(name)).text}. {tactic}. Qed."

    compile_prelude(tmp_path)
    checked = check_all(true | false, tmp_path)
    assert {name: checked[name].error for name in true if checked[name].error} == {}
    assert [name for name in false if not checked[name].error] == []
