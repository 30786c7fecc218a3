import pytest


def hypotheses(step):
    """Those of the claim, with its integers and its abbreviations."""
    table = step.claim.table
    lets = [f"{name} := {body}" for name, body in table.get("let", {}).items()]
    return {*table.get("given", ()), *lets, *(f"int {name}" for name in table.get("int", ()))}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            r"Let $n \ge 1$ be an integer and $p \in (0,1]$. Then \[ np > 0. \]",
            "int n; n >= 1; 0 < p; p <= 1",
        ),
        (r"Let $a$ and $b$ be positive reals. Then \[ ab > 0. \]", "a > 0; b > 0"),
        (r"Let $n > 0$ and $k \ge 0$ be integers. Then \[ n > -k. \]", "int n; int k; n > 0; k >= 0"),
        (r"For all integers $n \ge 1$ and $x > 0$, \[ nx > 0. \]", "int n; n >= 1; x > 0"),
        (r"The inequality \[ a \le ab \] holds for all $a, b \ge 1$.", "a >= 1; b >= 1"),
        (r"\[ x^2 \le x, \qquad 0 \le x \le 1. \]", "0 <= x; x <= 1"),
        (r"For $x \ge 0$ and $0 \le r \le 1$, $rx \le x$.", "x >= 0; 0 <= r; r <= 1"),
        (r"Suppose that $x \ge 0$ and \[ x^2 \le 4. \] Then \[ x \le 2. \]", "x >= 0; x^2 <= 4"),
        (r"For real $x$, \[ x^2 \le 4 \implies x \le 2. \]", "x^2 <= 4"),
        (r"Fix a privacy parameter $\mu > 0$, and set $c = 1/\mu$. Then \[ c > 0. \]", "mu > 0; c := 1/mu"),
        (r"Let $x \ge 1$. Then \[ \ln x < x, \] and the bound is tight when $x = 1$.", "x >= 1"),
        (r"Let $x > 0$ and $y > 0$. Then \[ x > 0. \]", "x > 0"),
        (
            r"Suppose that the following hold: \begin{enumerate} \item $b \ge 0$; \item $b \le 1$. "
            r"\end{enumerate} Then \[ b^2 \le b. \]",
            "b >= 0; b <= 1",
        ),
        (
            r"Suppose that $r_0, \dots, r_T \ge 0$ satisfy $r_{t+1} \le r_t$ for all $t = 0, \dots, T-1$. "
            r"Then \[ r_T \le r_0. \]",
            "int T; T >= 1; all(r[i] >= 0, (i, 0, T)); all(r[t + 1] <= r[t], (t, 0, T - 1))",
        ),
        (
            r"Let $a_t > 0$ for all $t$. For $T \in \mathbb{N}$, \[ \sum_{s=1}^T a_s > 0. \]",
            "int T; T >= 1; all(a[s] > 0, (s, 1, T))",
        ),
        (
            r"Let $X$ be a random variable taking values in $[0,1]$ with mean $\mu$. "
            r"Then \[ \mathbb{E}X^2 \le \mu. \]",
            "0 <= X; X <= 1; E[X] == mu",
        ),
        (
            r"Let $X \sim \mathrm{Bin}(n, p)$, $n \in \mathbb{N}$, $p \in (0,1)$. Then \[ \Pr(X = 0) < 1. \]",
            "int n; n >= 1; 0 < p; p < 1",
        ),
        (
            "For $n$ large enough,\n% symlearn: int n\n% symlearn: given n >= 10\n\\[ n^3 \\le 2^n. \\]",
            "int n; n >= 10",
        ),
        (r"Let $a > 0$. Then \[ \forall x > 1, \quad ax > a. \]", "a > 0; x > 1"),
        (r"Given $a > 0$ and $b > 1$, the product is bounded as \[ ab > a. \]", "a > 0; b > 1"),
        (r"Let $a > 0$, and let $s = a + 1$ be their sum. Then \[ s > 1. \]", "a > 0; s := a + 1"),
        (
            r"Let $a_1, \dots, a_n$ be $n$ nonnegative numbers. Then \[ \sum_{i=1}^n a_i \ge 0. \]",
            "int n; n >= 1; all(a[i] >= 0, (i, 1, n))",
        ),
        (r"For any $x \ge 2$ it is true that \[ x^2 \ge 4. \]", "x >= 2"),
        (r"Let $x > 0$. If moreover $x \le 1$, then $x^2 \le x$.", "x > 0; x <= 1"),
        (r"Let $y > 0$ and $x \le cy$ for some $c < 1$. Then \[ x < y. \]", "y > 0; x <= c*y; c < 1"),
        (r"Let $a$ be strictly between $0$ and $1$. Under these assumptions, \[ a^2 < a. \]", "a > 0; a < 1"),
        (r"Let $a > 0$. The sum $a + 1$ is bounded by \[ a + 1 \le e^a. \]", "a > 0"),
        (r"Let $z \ge 1$. Then the function $g(z) = z^2$ is positive, and \[ g(z) \ge 1. \]", "z >= 1"),
        (
            r"Let $p = (p_1, \dots, p_n)$ be a probability vector. Then \[ \sum_{i=1}^n p_i^2 \le 1. \]",
            "int n; n >= 1; all(p[i] >= 0, (i, 1, n)); sum(p[i], (i, 1, n)) == 1",
        ),
        ("Let $x > 1$.\n% symlearn: forget x\n% symlearn: given $x > 0$\nThen \\[ x > 0. \\]", "x > 0"),
    ],
)
def test_hypotheses_that_are_read_in_full(lemma, statement, expected):
    step = lemma(statement).steps[-1]
    assert (hypotheses(step), step.doubts) == (set(expected.split("; ")), ())


@pytest.mark.parametrize(
    ("proof", "expected"),
    [
        (
            r"If $x \le 1$, then \[ x < 2. \] If $x > 1$, then \[ x > 1. \] In either case, \[ x > 0. \]",
            ["x <= 1", "x > 1", ""],
        ),
        (r"Case 1: $x \le 1$. Here \[ x < 2. \] Otherwise, \[ x > 1. \]", ["x <= 1", "not (x <= 1)"]),
        (r"If $x \le 1$ the claim is trivial. Hence \[ x > 1. \]", ["x > 1"]),
        (r"Since $\ln x < x$ for all $x > 2$, we get \[ x > 1. \]", [""]),
        (r"We have \[ x > 2, \] which holds for $x \ge 3$.", ["x >= 3"]),
        (r"Note that \[ x > 0, \] which is $y$ if $x \le 2$. Moreover \[ x > 1. \]", ["", ""]),
        (
            r"\begin{itemize} \item[$x \le 1$:] \[ x < 2. \] \item $x > 2$. So \[ x > 1. \] \end{itemize}",
            ["x <= 1", "x > 2"],
        ),
        (r"We choose $m$ so that \[ m \ge x. \] Then \[ m > 0. \]", ["m >= x"]),
        (r"Define $g(u) = u^2$. Taking $y = 2x$ gives \[ g(y) > 0. \]", ["y := 2*x"]),
        (r"For $t \in [3, x]$ we have \[ x \ge 3. \]" "\n\n" r"Finally, \[ x \ge 3. \]", ["", ""]),
    ],
)
def test_what_a_proof_adds_to_its_lemma(lemma, proof, expected):
    found = [hypotheses(step) for step in lemma("Let $x > 0$.", proof).steps]
    assert found == [{"x > 0", own} - {""} for own in expected]


@pytest.mark.parametrize(
    ("statement", "proof", "doubt"),
    [
        (r"We have \[ x > 1. \]", "", "does not introduce x"),
        (r"For all sufficiently large $n \ge 1$, \[ n > 9. \]", "", "sufficiently large"),
        (r"Let $n \ge 2$ be an even integer. Then \[ n \ne 3. \]", "", "even integer"),
        (r"Let $m \ge 0$ be the number of mistakes. Then \[ m < 9. \]", "", "mistakes"),
        (r"Under Assumption~\ref{absent}, for $x > 0$, \[ x < 1. \]", "", "under assumption"),
        (r"The step satisfies $\eta \le 1$. Then for $\eta > 0$, \[ \eta < 2. \]", "", "more about eta"),
        (r"Let $s > 0$ with $g(s) \le 1$. Then \[ s < 1. \]", "", r"g(s)"),
        (r"Let $x > 0$ and $x \le 1/2x$. Then \[ x < 1. \]", "", "1/2x"),
        (r"Let $a_i > 0$ for some $i$. Then \[ a_1 > 0. \]", "", "no hypothesis speaks of a_1"),
        (r"The difference $a - b$ is positive, and for real $a, b$, \[ a > b. \]", "", "more about"),
        (r"Let $d = 1$. Then \[ d = 2. \]", "", "anew"),
        (r"\begin{itemize} \item Let $d = 1$. \item $d < 1$. \end{itemize}", "", "earlier item"),
        (r"Let $n \ge 1$ and $c > 0$. Any learner has \[ n \ge 1/c. \]", "", "may be a condition"),
        (r"Let $x > 0$. Then \[ x^2 \le x \] on the unit interval.", "", "unit interval"),
        (r"Let $x > 0$. Then \[ x^2 \le x \tag{$x \le 1$} \]", "", "in a tag"),
        (r"[for $x \le 1$] Let $x > 0$. Then \[ x^2 \le x. \]", "", "in the title"),
        (r"Let $x > 0$. Then \[ x^2 \le x. \] This requires $x \le 1$.", "", "requires"),
        (r"Let $x > 0$. Then $x^2 \ge x$ implies $x^3 \ge x$.", "", "about the display"),
        (r"Let $x > 0$. One of the following holds. \[ x^2 \le x \]", "", "one of the following"),
        (r"Let $x > 0$.", r"On $[0, 1]$, \[ x^2 \le x. \]", "on"),
        (r"Let $x > 0$.", r"As $x \to 0$, \[ x^2 \le x. \]", "limit"),
        (r"Let $x > 0$.", r"For this choice, \[ x^2 \le x. \]", "this choice"),
        (r"Let $x > 0$.", r"Differentiating gives \[ x^2 - 1 = 0. \]", "differentiating"),
        (r"Let $c_1 > 0$. Then \[ c_1 + c_2 > 0. \]", "", "c_2"),
        (r"Let $x > 0$. Then \[ x R(T) \le 2x R(T). \]", "", "R(T)"),
        (r"For $n \ge 2$, \[ n^2 \lesssim n. \]", "", "hidden constant"),
        (r"Let $x > 0$.", r"By symmetry, \[ x \le 1. \]", "symmetry"),
        (r"Let $x > 0$.", r"We need \[ x \le 1. \]", "need"),
        (r"Let $x > 0$.", r"We solve \[ x^2 = 2. \]", "solve"),
        (r"Let $x > 0$.", r"Now \[ x^2 \le x \] is equivalent to this.", "about the display"),
        (r"Let $x > 0$.", r"If $x \le 1$, then \[ x < 2. \]" "\n\n" r"So \[ x < 3. \]", "may still apply"),
        (r"Let $x > 0$.", r"If $D > 0$, then \[ D < x. \]", "does not introduce D"),
        ("% symlearn: gvien $x > 0$\nFor real $x$, \\[ x > 0. \\]", "", "comment"),
        ("% symlearn: int n\nFor large $n$, \\[ n > 9. \\]", "", "large"),
    ],
)
def test_what_was_not_read_is_a_doubt(lemma, statement, proof, doubt):
    assert doubt in " ".join(lemma(statement, proof).steps[-1].doubts)


@pytest.mark.parametrize(
    ("words", "law"),
    [
        ("a Bernoulli random variable with parameter $1/3$", "bernoulli(1/3)"),
        ("binomial with parameters $4$ and $1/3$", "binomial(4, 1/3)"),
        ("Gaussian with mean $1$ and variance $2$", "normal(1, 2)"),
        ("uniformly distributed on $[0, 2]$", "uniform(0, 2)"),
        (r"a $\mathcal{N}(0, 1)$ random variable", "normal(0, 1)"),
    ],
)
def test_laws_in_words(lemma, words, law):
    [step] = lemma(rf"Let $X$ be {words}. Then \[ \Pr(X > 0) < 1. \]").steps
    assert (step.claim.table["random"], step.doubts) == ([f"X ~ {law}"], ())


def test_a_number_of_samples_is_not_random(lemma):
    [step] = lemma(r"Given $n$ i.i.d. training examples, we have \[ n^2 \ge n. \]").steps
    assert step.claim.sentence() == "for all integer n with n >= 1: n^2 >= n"


def test_a_lemma_may_reuse_a_letter_of_an_earlier_section(paper):
    found = paper(
        r"""\section{Introduction} The loss $L$ is small. \section{Tools}
        \begin{lemma} Let $L \ge m > 0$. Then \[ L > 1. \] \end{lemma}
        \begin{lemma} Let $m > 0$. Then \[ L + m > 1. \] \end{lemma}"""
    )
    assert [bool(step.doubts) for step in found.steps] == [False, True]


def test_a_hypothesis_at_another_index_is_named_for_it(lemma):
    [step] = lemma(r"Suppose that $a_{s+1} \le a_s$. Then \[ a_{t+1} \le a_t. \]").steps
    assert step.claim.table["given"] == ["a_t_plus_1 <= a_t"]


@pytest.mark.parametrize(
    "where", [r"for $i \notin S$", r"for all $i \in S$", r"for even $i$", r"if $i \in S$"]
)
def test_a_hypothesis_on_some_indices_is_not_assumed_of_all(lemma, where):
    [step] = lemma(rf"Suppose that $y_i = 0$ {where}. Then \[ \sum_{{i=1}}^9 y_i = 0. \]").steps
    assert step.doubts and not hypotheses(step)


@pytest.mark.parametrize(
    "statement",
    [
        r"Suppose that it is not the case that $x > 0$. Then \[ x > 0. \]",
        r"Let $x$ be real, possibly positive. Then \[ x > 0. \]",
        r"Let $x$ be real (for example $x = 1$). Then \[ x > 0. \]",
        r"Let $x, y$ be reals, at least one of which is positive. Then \[ x > 0. \]",
        r"Let $x, y$ be reals with positive sum. Then \[ x > 0. \]",
        r"Suppose that $x > 0$ whenever $y > 0$. Then \[ x > 0. \]",
        r"Let $x$ be real. Then \[ x > 0 \] only if $x > 1$.",
    ],
)
def test_no_more_is_assumed_than_was_said(lemma, statement):
    [step] = lemma(statement).steps
    assert step.doubts and not hypotheses(step)


def test_an_unknown_that_cancels_leaves_no_doubt(lemma):
    found = lemma(r"Let $h \in H$ and $n \ge 1$. Then \[ L(h) \le \hat L(h) + 1/n \le \hat L(h) + 1/n^2. \]")
    [step], [skipped] = found.steps, found.skipped
    assert (step.meanings, step.doubts) == ({"hat_L_h": r"\hat{L}(h)"}, ())
    assert "L(h) is not read" in skipped.reason


def test_an_unknown_varies_with_its_index_and_is_random_in_an_expectation(lemma):
    summed, averaged = lemma(
        r"\[ \sum_{t=1}^T f(x_t) \le T f(x_1), \qquad \mathbb{E}[g(Z)] \le g(Z) \]"
    ).steps
    assert summed.claim.table["show"] == "sum(f_x_t[t], (t, 1, T)) <= T*f_x_t[1]"
    assert averaged.claim.table["random"] == ["g_Z"]


def test_matrices_do_not_commute(lemma):
    found = lemma(r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ AB = BA. \]")
    assert not found.steps and len(found.skipped) == 1


def test_functions_and_vectors(lemma):
    [step] = lemma(
        r"Let $f\colon \mathbb{R}^d \to \mathbb{R}$ be convex and $L$-smooth, with minimizer $z$. "
        r"For all $x \in \mathbb{R}^d$, \[ \|\nabla f(x)\|^2 \le 2L (f(x) - f(z)). \]"
    ).steps
    assert (step.claim.table["function"], step.doubts) == (["f: convex, smooth(L)"], ())
    assert hypotheses(step) == {"L > 0", "grad(f, z) == 0"}


def test_which_lemma_a_display_belongs_to(paper):
    found = paper(
        r"""\newtheorem{satz}{Lemma}
        Throughout, $c \ge 1$. Let $x$ be the output.
        \begin{satz}\label{a} Let $x > 0$. Then \[ cx > 0. \] \end{satz}
        \begin{satz} Let $x < 0$. Then \[ x < 1. \] \end{satz}
        \begin{satz} Under the assumptions of Lemma~\ref{a}, \[ x > -1. \] \end{satz}
        \begin{proof}[Proof of \hyperref[a]{Lemma 1}] \[ x > -2. \] \end{proof}
        \begin{proof}[Proof of Lemma 7] For $x > 0$, \[ x > 1. \] \end{proof}"""
    )
    assert list(map(hypotheses, found.steps[:4])) == [{"c >= 1", "x > 0"}, {"x < 0"}, {"x > 0"}, {"x > 0"}]
    assert [bool(step.doubts) for step in found.steps] == [False, True, False, False, True]


def test_a_comment_holds_to_the_end_of_its_environment(paper):
    found = paper(
        "\\begin{lemma}\n% symlearn: given $x > 0$\n% symlearn: skip\n\\[ x > 1 \\]\\end{lemma}\n"
        "\\begin{proof} \\[ x > 2 \\] \\[ x > 3 % symlearn: skip\n \\]"
        "\\[ x > 4 \\] \\end{proof} \\[ x > 5 \\]"
    )
    shown = [(step.claim.table["show"], hypotheses(step)) for step in found.steps]
    assert shown == [("x > 2", {"x > 0"}), ("x > 4", {"x > 0"}), ("x > 5", set())]


@pytest.mark.parametrize(
    ("chance", "expected"),
    [("$1/2$", set()), (r"at least $1 - \delta$", set()), ("one", {"X >= 0"}), ("$1$", {"X >= 0"})],
)
@pytest.mark.parametrize("opening", ["Let $X$ be a random variable such that", "Suppose that"])
def test_what_holds_with_some_probability_is_not_read_as_almost_sure(lemma, opening, chance, expected):
    [step] = lemma(rf"{opening} $X \ge 0$ with probability {chance}. Then \[ \mathbb{{E}}[X] \ge 0. \]").steps
    assert hypotheses(step) == expected
    assert expected or step.doubts
