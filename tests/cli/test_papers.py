import json

import pytest

import symlearn as sl
from symlearn.cli.app import run
from symlearn.readers.claim_files import parse_claim_file

PAPER = r"""\begin{lemma} Let $x > 0$. Then
\begin{align} x &\le x + 1 \\
 &\le f(x). \\ x^2 &\ge x \end{align} \end{lemma}
\[ 0 \le a^2 b \le 1/2c \]
\[ a^2 b \ge 0 \]
\begin{lemma} For $n \ge 0$, \[ n^2 \ge n. \] \end{lemma}
\begin{lemma} Let $x > 1$. If $x < 0$, then \[ x = 7. \] \end{lemma}
\begin{lemma} Let $c > 0$. \end{lemma} \begin{proof} Since $R(T) \le c$, \[ R(T) \le 2c. \] \end{proof}
"""


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "p.tex").write_text(PAPER)
    return path


def test_only_what_is_false_under_all_its_hypotheses_is_refuted(paper, capsys):
    status = run(["check", "p.tex", "--json", "--timeout", "60", "--jobs", "1", "--certificates", "out"])
    reply = json.loads(capsys.readouterr().out)
    found = {row["line"]: row for row in reply["results"]}
    verdicts = {2: "proved", 3: "refuted", 5: "unknown", 6: "unknown", 7: "unknown", 8: "proved"}
    assert (status, {line: row["verdict"] for line, row in found.items()}) == (1, verdicts)
    assert "b = -1" in found[5]["reason"] and found[5]["assuming"] == ["b > 0"]
    assert found[6]["assuming"] == ["n is an integer"] and "contradict" in found[7]["reason"]
    assert "R_T <= c" in found[8]["claim"] and found[8]["unknowns"] == {"R_T": "R(T)"}
    assert [(x["line"], len(x.get("readings", ()))) for x in reply["skipped"]] == [(3, 0), (4, 2)]
    certificates = sorted((paper.parent / "out").iterdir())
    assert len(certificates) == 3 and run(["verify", "out"]) == 0


def test_the_page(paper, capsys):
    paper.write_text(r"\title{<i>} For $x > 0$, \[ \frac{x}{2} \le x \le 2x - 1 \quad \text{(<script>)} \]")
    assert run(["check", "p.tex", "--html", "p.html", "--timeout", "20", "--jobs", "1"]) == 1
    assert capsys.readouterr().out.startswith("p.tex:1: proved\n  for all real x with x > 0: x/2 <= x\n")
    page = paper.with_suffix(".html").read_text("utf-8")
    assert all(part in page for part in ("<mfrac>", "Repair, proved", "data:image/svg", "&lt;i&gt;"))
    assert "<script" not in page and "://" not in page


def test_an_included_file_is_not_overwritten(paper):
    paper.with_name("main.tex").write_text(r"\input{p}")
    before = paper.read_text()
    assert run(["check", "main.tex", "--latex", "p.tex"]) == 2 and paper.read_text() == before


def test_the_extracted_file_has_the_same_claims(paper, capsys):
    assert run(["extract", "p.tex"]) == 0
    text = capsys.readouterr().out
    assert run(["extract", "p.tex", "--json"]) == 0
    claims = json.loads(capsys.readouterr().out)["claims"]
    entries = parse_claim_file(text, paper).entries
    assert [(x.name, x.claim.table["show"]) for x in entries] == [(x["name"], x["show"]) for x in claims]
    assert len(claims) == 6 and "# Hypotheses may be missing: the text does not introduce a, b" in text


def test_from_python(paper):
    paper.write_text("\\[ a^2 b \\ge 0 \\]\n\\[ \\log 8 = 3 \\]")
    results = sl.check(paper, log_base=2, timeout=60, jobs=1)
    assert {name: x.verdict for name, x in results.items()} == {"p.tex:1": "unknown", "p.tex:2": "proved"}
    assert sl.prove(r"$\frac{1}{x} \le 1$", r"$x \ge 1$", timeout=60).verdict == "proved"


def test_a_term_that_has_a_value_by_convention_is_no_accusation(paper):
    paper.write_text(
        r"""\begin{lemma} For $p \in [0, 1]$, \[ p \ln p \le 0. \] \end{lemma}
        \begin{lemma} For integers $n \ge 1$, \[ \binom{n}{n/2} \le 2^n. \] \end{lemma}
        \begin{lemma} For $a_1, \dots, a_n \ge 0$, \[ 1/\sum_{i=1}^n a_i \ge 0. \] \end{lemma}"""
    )
    first, second, third = sl.check(paper, timeout=60, jobs=1).values()
    assert "0 ln 0" in first.reason and "to be whole" in second.reason and "degenerate" in third.reason


def test_a_number_that_a_case_makes_a_vector(paper):
    paper.write_text(
        "\\begin{proof} If $\\|w\\| \\le 1$, then \\[ 1 < 2. \\]\n\nSo \\[ w = 2w. \\] \\end{proof}"
    )
    assert [x.verdict for x in sl.check(paper, timeout=60, jobs=1).values()] == ["proved", "unknown"]
