"""A long paper is read and checked in good time. With `pytest -s`, this prints the figures."""

import time
from collections import Counter

from symlearn.readers.latex.paper import read_paper

CHECK = "import sys, symlearn; print(*(x.verdict for x in symlearn.check(sys.argv[1], jobs=2).values()))"
SECTIONS = 40  # each is about a page: 3,000 characters and four displays
PROSE = r"""The iterates $w_t$ stay in the set $\mathcal{W}$, and the loss $\ell(w; z)$ is convex in $w$
for each example $z$, so the argument of the last section applies with few changes. We first bound the bias,
and then the variance, and at last choose the step that balances the two. None of this needs the horizon.
"""
SECTION = r"""
\section{Part @}
PROSE

PROSE

\begin{lemma}\label{a@}
Let $\eps \in (0,1)$, let $n \ge @$ be an integer, and set $\eta = \eps/@$. Then
\begin{equation} (1 - \eta)^n \le \frac{1}{1 + n\eta}. \end{equation}
\end{lemma}
\begin{proof}
By the tangent bound, used twice,
\begin{align*}
  (1 - \eta)^n &\le e^{-n\eta} \\
  &\le \frac{1}{1 + n\eta} \\
  &\le 1 - \frac{n\eta}{2}.
\end{align*}
\end{proof}
PROSE

PROSE

\begin{lemma}
Let $u, v \in \mathbb{R}^d$. Then \[ \norm{u + @v}^2 \le 2\norm{u}^2 + 2 \cdot @^2 \norm{v}^2. \]
\end{lemma}
PROSE

PROSE
With probability at least $1 - \delta$, the risk then satisfies
\begin{align}
  L(\hat h) &\le \hat L(\hat h) + \sqrt{\frac{\ln(1/\delta) + @}{n}} \\
  &\le \hat L(\hat h) + \sqrt{\frac{\ln(1/\delta)}{n}} + \sqrt{\frac{@}{n}}.
\end{align}
PROSE
""".replace("PROSE", PROSE)


def test_a_paper_of_forty_pages(tmp_path, metered):
    sections = (SECTION.replace("@", str(k + 1)) for k in range(SECTIONS))
    (path := tmp_path / "paper.tex").write_text(r"\newcommand{\eps}{\varepsilon}" + "".join(sections))
    started = time.process_time()
    paper = read_paper(path)
    reading = time.process_time() - started
    lines, checking, _ = metered("-c", CHECK, path)
    verdicts = Counter(lines[-1].decode().split())
    print(f"\n{path.stat().st_size:,} bytes, {len(paper.steps)} steps: read in {reading:.1f} s of CPU")
    print(f"checked in {checking:.0f} s of CPU: {dict(verdicts)}")
    assert (verdicts["refuted"], verdicts["proved"]) == (SECTIONS, 4 * SECTIONS)
    assert reading < 5 and checking < 2 * 5 * 60
