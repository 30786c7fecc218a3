import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from symlearn.claims.derive.deriver import Deriver
from symlearn.claims.prove.methods.plans import step
from symlearn.claims.prove.search import Search
from symlearn.claims.prove.strategy import Prover, find_proof
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.proof import replay
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import load_json
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.scalar.algebra import lift, variable
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.logic import change
from symlearn.kernel.scalar.replay import infer
from symlearn.kernel.scalar.rules import RULES
from symlearn.notation.authors import goal_text
from symlearn.notation.respelling import formula_text
from symlearn.reports.documents.proof import proof_environment
from symlearn.reports.explain import explain, proof_lines
from symlearn.reports.proofs.shortcuts import shortened
from symlearn.runtime.budget import SECOND

STORED = Path(__file__).parent.parent / "stored"
TEXT = "".join((STORED / f"{name}.jsonl").read_text("utf-8") for name in ("format-1", "later-rules"))
EVERY = [found for line in TEXT.splitlines() if (found := load_json(line)["certificate"])["kind"] == "proof"]


def _with(rule):
    return [x for x in EVERY if any(own["rule"] == rule for own in x.get("steps", ()))]


# The two shortest proofs that use each rule.
PROOFS = {x["name"]: x for rule in RULES for x in sorted(_with(rule), key=lambda x: len(x["steps"]))[:2]}
DERIVED = {
    "chebyshev": open_claim("Pr[abs(X - E[X]) >= t] <= Var[X]/t^2", ["t > 0"], random=["X"]),
    "cauchy-schwarz": open_claim("dot(u, v)^2 <= norm(u)^2*norm(v)^2", vector=["u, v"]),
    "recurrence": open_claim(
        "a[n] <= S[n]",
        ["n >= 1", "a[0] == 0", "all(a[t] <= a[t - 1] + b[t]^2, (t, 1, n))"],
        ["n"],
        let={"S[t]": "sum(b[s]^2, (s, 1, t))"},
    ),
    "series": open_claim("sum(d/(u*(u + 1)), (u, 1, oo)) == d"),
}


@cache
def lines_of(name):
    return proof_lines(PROOFS[name] if name in PROOFS else Deriver(DERIVED[name]).run(30 * SECOND))


def told(show, given=(), integers=(), let=None):
    return "\n".join(explain(find_proof(open_claim(show, given, integers, let=let), 30, strict=True)))


def by_steps(claim, *steps):
    return explain({"claim": claim, "then": [0], "steps": list(steps)})


@pytest.mark.parametrize("name", PROOFS)
def test_each_line_has_a_reason_and_no_hole_is_hidden(name):
    lines = list(map(str, lines_of(name)))
    assert all(line.partition(": ")[2] or line.split()[0] in ("write", "the") for line in lines)
    assert not any("by the rule" in line for line in lines)
    assert (PROOFS[name] in _with("z3")) == any("Z3's word" in line for line in lines)


@pytest.mark.parametrize("name", PROOFS)
def test_a_shortened_proof_is_a_proof(name):
    proof = replay(PROOFS[name])
    short = shortened(proof, PROOFS[name])
    assert [goal for _, goal in short.roots] == [goal for _, goal in proof.roots]
    for (number, goal), (_, parts) in short.inferences.items():
        assert infer(PROOFS[name]["steps"][number], goal, proof).subgoals == [goal for _, goal in parts]
        assert all(part in short.inferences and part[0] > number for part in parts)


def test_a_shortcut_never_widens_a_hole():
    claim = {"real": ["x"], "show": "x^4 + 1 > x"}
    steps = {"rule": "cases", "on": "x > 2", "then": [1, 1]}, {"rule": "z3"}
    assert [line.split()[0] for line in by_steps(claim, *steps)] == ["show", "case", "case"]


def test_a_false_proof_is_not_explained():
    with pytest.raises(Rejected):
        by_steps({"real": ["x"], "show": "x^2 > x"}, {"rule": "roots", "name": "x"})


def test_names_stay_and_products_stay_factored():
    text = told("2*g^H/(1 - g)^3 <= d", ["0 < g < 1", "0 < d < 1"], let={"H": "ln(2/(d*(1 - g)^3))/(1 - g)"})
    assert text.startswith("show 2*g^H/(1 - g)^3 <= d: ") and "g^3" not in text and "ln(d" not in text


def test_each_case_keeps_its_condition():
    cases = re.findall(r"case (.*?)[:,]", told("ln(1 + x) <= x", ["x > -1"]))
    assert cases in (["x < 0", "x >= 0"], ["x <= 0", "x > 0"])


def test_lower_tails_and_decimals_stay():
    text = told("binom_le(1000, p, 7) <= 0.05", ["0.0132 <= p <= 1"])
    assert "binom_le(1000, 0.0132, 7)" in text and "binom_ge" not in text and "/" not in text


def test_a_lemma_comes_with_its_hypotheses_and_its_proof():
    steps = [{"rule": "roots", "name": "y"}]
    lemma = {"claim": {"real": ["y"], "given": ["y > 0"], "show": "y^3 + 1 > y"}, "then": [0], "steps": steps}
    claim = {"real": ["x"], "show": "exp(3*x) + 1 > exp(x)"}
    use = {"rule": "lemma", "claim": 0, "values": {"y": "exp(x)"}}
    first, head, proof = explain({"claim": claim, "using": [lemma], "then": [0], "steps": [use]})
    assert first.endswith("(proved separately)") and head == "the lemma that was used, if y > 0:"
    assert proof.startswith("  show ") and "real roots in y" in proof


def test_a_combination_is_solved_for_the_margin():
    claim = {"real": ["a", "b", "c"], "given": ["a <= b", "b <= c"], "show": "a <= c"}
    (line,) = by_steps(claim, {"rule": "combination", "products": [["b - a"], ["c - b"], ["a - c"]]})
    assert line == "show a <= c: the margin is (b - a) + (c - b) >= 0, term by term"


def test_an_induction_has_a_start_and_a_step():
    lines = told("sum(i, (i, 1, n)) == n*(n + 1)/2", ["n >= 1"], ["n"]).splitlines()
    start, step = (next(x for x in lines if words in x) for words in ("at n = 1", "for the step"))
    assert start.index("at n") == step.index("for the step") > 0


@pytest.mark.parametrize("name", DERIVED)
def test_a_derived_proof_cites_only_earlier_lines_and_ends_with_the_claim(name):
    *lines, _ = (str(line).strip() for line in lines_of(name))
    numbered = set()
    for line in lines:
        assert set(re.findall(r" (\(\d+\))", line)) <= numbered
        numbered.update(re.findall(r"^\(\d+\)", line))
    assert lines[-1].startswith(DERIVED[name].table["show"] + ": ")


def test_a_derived_proof_names_its_idea():
    shown = {name: "\n".join(map(str, lines_of(name))) for name in DERIVED}
    assert "Cauchy-Schwarz" in shown["cauchy-schwarz"] and "take expectations" in shown["chebyshev"]
    assert "S[" in shown["recurrence"] and "b[s]" not in shown["recurrence"]


def test_the_subgoal_of_an_unknown_is_in_the_authors_terms():
    prover = Prover(open_claim("floor(L) != L", ["n >= 2"], ["n"], let={"L": "ln((1 + n)^3)"}))
    prover.run(SECOND / 100)
    assert prover.obstacle() == "floor(L) != L"
    (case,) = obligations(prover.claim)[0].assuming(fact(variable("n") - 9, ">="))
    assert goal_text(case, prover.claim) == "floor(L) != L if n >= 9"


def test_a_subgoal_has_no_variable_that_the_search_brought_in():
    (goal,) = obligations(claim := open_claim("(1 - g)^3*exp(g) <= 1", ["0 < g < 1"]))
    t, g = variable("t"), variable("g")
    plan = step(goal, change, old="g", name="t", forward=lift(1) - g, backward=lift(1) - t)
    search = Search(lambda _: [])
    search.node(goal).options.append((1, plan, list(map(search.node, plan.holes()))))
    assert "t" in next(plan.holes()).free and search.obstacle(goal) is not goal
    assert goal_text(search.obstacle(goal), claim) == "(1 - g)^3*exp(g) <= 1"


def test_an_index_in_a_subgoal_hides_no_other():
    claim = open_claim("sum(a[k], (k, 1, n)) >= 0", integers=["n"])
    scope = open_claim("a[k_7] >= 0", integers=["k_7"]).scope
    shown = formula_text(parse_formula("sum(a[k], (k, 1, k_7)) >= 0", scope), claim)
    assert shown == "sum(a[i], (i, 1, k)) >= 0"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_proofs_compile_with_the_ams_packages_and_fit_the_page(tmp_path):
    proofs = [proof_environment(lines_of(name)) for name in (*PROOFS, *DERIVED)]
    assert all(x.startswith(r"\begin{proof}") and x.endswith(r"\end{proof}") for x in proofs)
    head = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}\begin{document}"
    (tmp_path / "a.tex").write_text("\n".join([head, *proofs, r"\end{document}"]), "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
