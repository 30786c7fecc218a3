import pytest

from symlearn.kernel.errors import InputError
from symlearn.notation.tex.macros import Expander
from symlearn.notation.tex.mathml import mathml
from symlearn.notation.tex.tokens import tokenize, written


def expand(source):
    return list(Expander().expand(tokenize(source, "a.tex")))


@pytest.mark.parametrize(
    ("source", "expanded"),
    [
        (r"\newcommand*{\f}[2][n]{#1^{#2}}\f2\f[k]{ab}", "n^{2}k^{ab}"),
        (r"\def\pair(#1,#2){#2#1}\pair(a,b)", "ba"),
        (r"\def\a{x}\let\b\a\def\a{y}\b\a", "xy"),
        (r"\let\old\phi\renewcommand\phi{\old_0}\phi", r"\phi_0"),
        (r"\newcommand\a{x}\providecommand\a{y}\providecommand\ln{z}\a\ln", r"x\ln"),
        (r"\DeclareMathOperator*{\tr}{tr}\tr", r"\operatorname{tr}"),
        (r"\DeclarePairedDelimiter\set\{\}\set*{a}\set[\big]{b}", r"\left\{a\right\}\left\{b\right\}"),
        (r"\DeclarePairedDelimiterX\ip[2]{<}{>}{#1,#2}\ip ab", r"\left<a,b\right>"),
        (r"\def\abs{\@ifstar{\oldabs}{\oldabs*}}\abs{x}", r"\left\lvert x\right\rvert"),
        (r"\NewDocumentCommand\f{O{1}m}{#1#2}\f x", "1x"),
        (r"\newenvironment{eq}{\begin{align}}{\end{align}}\begin{eq}x\end{eq}", r"\begin{align}x\end{align}"),
        (r"\newif\iflong\longtrue\iflong a\else b\fi\iffalse\ifx c\fi d\fi", "a"),
        (r"\def\loopy{\ifx a\loopy\fi}\loopy", r"\symlearnunread{loopy}"),
        ("a\\verb|%|b\\begin{verbatim}$\\end{verbatim}c% d", "a b c"),
    ],
)
def test_expansion(source, expanded):
    assert written(expand(source)) == expanded


def test_a_body_takes_the_line_of_its_use_and_an_argument_keeps_its_own():
    tokens = expand("\\def\\f#1{<#1}\r\n\r\n\\f{a\r\n>}")
    assert {token.text: token.place.line for token in tokens if token.text in "<a>"} == {
        "<": 3,
        "a": 3,
        ">": 4,
    }


def doubling(times):
    return "\\def\\m{xx}" + "".join(
        f"\\def\\m{'a' * (k + 1)}{{\\m{'a' * k}\\m{'a' * k}}}" for k in range(times)
    )


def test_the_limit_of_expansion():
    assert len(expand(doubling(12) + "\\m" + "a" * 12)) == 2**13
    for source in doubling(40) + "\n\\m" + "a" * 40, "\\def\\a{\\a}\n\\a", "\\def\\a#1{\\a{#1#1}}\n\\a x":
        with pytest.raises(InputError, match=r"a\.tex:2: the macro .* limit of 100,000 tokens"):
            expand(source)


@pytest.mark.parametrize("formula", [r"\text{<script>}", r"\href{x}{y} < \style{a}{b}", r'\mathrm{"><img>}'])
def test_a_formula_stays_text_in_a_page(formula):
    markup = mathml(formula) or ""
    assert not any(word in markup for word in ("<script", "<img", "href=", " style="))
