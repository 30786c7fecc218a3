import random
import re

import pytest

from symlearn.kernel.errors import InputError

DOCUMENT = r"""\documentclass{article}
\newcommand{\eps}{\varepsilon}
\begin{document}
\begin{lemma}
Let $\eps \in (0,1)$, and define \[ c := 1/\eps. \]
Then
\begin{align}
  \eps^2 &\le \eps && \text{(since $\eps < 1$)} \label{a} \\
  &\stackrel{(i)}{<} \left( c \right. \nonumber \\
  &\quad \left. + 1 \right) \\
  &\approx c. \tag{2}
\end{align}
\end{lemma}
\end{document}
\[ 1 < 0 \]
"""


def links(found):
    return [(step.place.line, step.claim.table["show"]) for step in found.steps]


@pytest.mark.parametrize("text", [DOCUMENT, "\ufeff" + DOCUMENT.replace("\n", "\r\n")])
def test_each_link_has_the_line_of_its_sign(paper, text):
    found = paper(text)
    assert links(found) == [(8, "varepsilon^2 <= varepsilon"), (9, "varepsilon < c + 1")]
    assert [(x.place.line, x.kind) for x in found.skipped] == [(5, "definition"), (11, "unread")]


@pytest.mark.parametrize(
    ("display", "shown"),
    [
        (r"\begin{eqnarray*} a &\le& b \\ && + c \\ &=& d \end{eqnarray*}", ["a <= b + c", "b + c == d"]),
        (r"\begin{multline} a \le b \\ - c \end{multline}", ["a <= b - c"]),
        (r"\begin{gather} a \le b \\ -c \le d \end{gather}", ["a <= b", "-c <= d"]),
        (r"\begin{align} a &\le b & -c &\le d \\ x &\le 1 \end{align}", ["a <= b", "-c <= d", "x <= 1"]),
        (r"$$\begin{aligned} a + 1 &\le b, \\ &\le c \end{aligned}$$", ["a + 1 <= b", "b <= c"]),
        (r"\[ a \le 2b \quad\text{and}\quad c \ge d^2 \]", ["a <= 2*b", "c >= d^2"]),
        (r"\[ x^2 \le 1 \iff |x| \le 1 \]", ["abs(x) <= 1", "x^2 <= 1"]),
        (r"\[ x^2 \in [0, 1) \]", ["0 <= x^2", "x^2 < 1"]),
        (r"\begin{align} a &\le b \\ & (c + d) \end{align}", []),  # it may be a factor
        (
            r"\[ \begin{array}{rcl} a &\le& \qty(b + 1) \\ &\le& c \end{array} \]",
            ["a <= b + 1", "b + 1 <= c"],
        ),
        (r"\[ \sup_{x > 0} x(1 - x) \le c \le \inf_{y > 0} e^y \]", ["x*(1 - x) <= c", "exp(y) >= c"]),
        (r"\[ \sup_{x > 0} x \ge 1, \quad \inf_{x > 0} x \le 1, \quad \sup_{x > 0} 1/x \le x \]", []),
        (r"Let $x < 1$. Then \[ \sup_{x > 0} x \le 1. \]", []),
        (r"$$ a \le b \eqno(3) $$", ["a <= b"]),
        (r"\[ a \le b \le 1/2c \]", []),
        (r"\[ \sum_{t=1}^T f(x_t) - f(u) \le \sum_{t=1}^T f(x_t) \]", []),
        (r"\[ \Chance[t]{a > 0, b > 0} \le 1 \]", []),
        (r"\[ T_i(t - 1) \le t \]", []),
        (r"\[ \beta \odot \gamma \le 2 \odot \gamma \]", []),
        (r"\[ x \le 0 \quad\text{or}\quad x \ge 1 \]", []),
        (r"\[ a \stackrel{d}{=} b \]", []),
        (r"The update is \[ w_{t+1} = w_t - g_t. \]", []),
        (r"\begin{definition} It is nice if it has \[ a \le b. \] \end{definition}", []),
    ],
)
def test_rows_and_columns(paper, display, shown):
    found = paper(display)
    assert [show for _, show in links(found)] == shown and (shown or found.skipped)


def test_what_is_not_read_does_not_stop_the_rest(paper):
    found = paper(
        "An open $ dollar.\n\n\\[ " + "{" * 100 + "}" * 100 + " \\]\n\\[ \\unknown \\]\n\\[ 1 < 2 \\]"
    )
    assert (links(found), [x.place.line for x in found.skipped]) == ([(5, "1 < 2")], [3, 4])


def test_the_base_of_logarithms(paper):
    display = r"\[ \log x < x \]"
    assert "--log-base" in paper(display, None).skipped[0].reason
    assert links(paper("All logarithms are base 2. " + display, None)) == [(1, "log2(x) < x")]
    assert paper(display, "10").steps[0].claim.table["log_base"] == "10"


def test_included_files_stay_within_the_folder(paper, tmp_path, tmp_path_factory):
    (secret := tmp_path_factory.mktemp("other") / "secret.tex").write_text(r"\[ 3 < 4 \]")
    (tmp_path / "link.tex").symlink_to(secret)
    (tmp_path / "own.sty").write_text(r"\def\two{2}")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/one.tex").write_text("\n\\[ 1 < \\two \\] \\input{paper}")
    found = paper(
        rf"\usepackage{{amsmath,own}} \input parts/one \input{{{secret}}} \include{{link}} \input{{absent}}"
    )
    assert [(step.name, step.claim.table["show"]) for step in found.steps] == [("parts/one.tex:2", "1 < 2")]
    problems = ["includes itself", "outside the paper's folder", "outside the paper's folder", "not found"]
    assert all(problem in x.reason for problem, x in zip(problems, found.skipped, strict=True))


def test_a_package_gives_only_its_macros_and_theorems(paper, tmp_path):
    (tmp_path / "own.sty").write_text(
        r"\newtheorem{satz}{Lemma} \def\two{2} \def\tiny{\@setfontsize\tiny} \def\big{\@size\big} \[ $"
    )
    [step] = paper(r"\usepackage{own} \tiny \big \begin{satz} For $x > 2$, $x > \two$. \end{satz}").steps
    assert step.claim.sentence() == "for all real x with x > 2: x > 2"


def test_a_bare_file_name_ends_with_its_line(paper, tmp_path):
    (tmp_path / "part.tex").write_text(r"\[ 1 < 2 \]")
    assert links(paper("\\input part.tex\n\n\\[ 2 < 3 \\]")) == [(1, "1 < 2"), (3, "2 < 3")]


@pytest.mark.parametrize(
    ("definition", "shown"),
    [
        (r"\newcommand\z[1][]{\ifthenelse{\equal{#1}{}}{z}{z_{#1}}}", ["z < z_1"]),
        (r"\NewDocumentCommand\z{o}{\IfValueTF{#1}{z_{#1}}{z}}", ["z < z_1"]),
        (r"\newcommand\z[1][]{\ifthenelse{\boolean{#1}}{z}{y}}", []),
    ],
)
def test_a_macro_may_ask_whether_its_option_was_given(paper, definition, shown):
    assert [show for _, show in links(paper(definition + r"\[ \z < \z[1] \]"))] == shown


def test_a_factor_that_is_no_number_is_kept(lemma):
    [step] = lemma(r"Let $N$ be a set. Then \[ 2 (N/k) \le 3 (N/k). \]").steps
    assert list(step.meanings.values()) == ["(N/k)"]


def test_files_that_multiply_are_refused(paper, tmp_path):
    for k in range(12):
        (tmp_path / f"f{k}.tex").write_text(rf"\input{{f{k + 1}}}" * 2)
    with pytest.raises(InputError, match="1,000 files"):
        paper(r"\input{f0}")


def test_a_damaged_document_is_never_a_crash(paper):
    rng, words = random.Random(0), re.findall(r"\\(?:begin|end)\{\w+\}|\\\w+|\w+|\W", DOCUMENT)
    read = 0
    for _ in range(60):
        damaged = list(words)
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.choice(["", *words])
        found = paper("".join(damaged))
        accounted = {x.display for x in (*found.steps, *found.skipped)}
        assert accounted >= set(range(len(found.displays)))
        read += bool(found.steps)
    assert read > 20
