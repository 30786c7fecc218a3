"""Claims and their verdicts as lines of LaTeX mathematics, for notebooks and letters."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symlearn.claims.results import IllDefined, Irrational, Number, Proved, Refuted, Result, Unsettled
from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.parser import Scope, parse_formula, parse_term
from symlearn.kernel.language.terms import Num, add
from symlearn.notation.latex import cell, latex, root, symbol, words

_MOST_CELLS = 64
_SHORT = 10**8  # a side with a larger numerator or denominator is given as a decimal alone
_VACUOUS = {
    True: "the hypotheses contradict each other",
    None: "no point was found that meets the hypotheses",
}


def _as_written(claim: Claim) -> tuple[Scope, list[str]]:
    """A scope in which the abbreviations of numbers stay names, and those names."""
    lets, base = claim.table.get("let", {}), claim.table.get("log_base")
    scope, kept = Scope(None, claim.classes, lets, None if base is None else parse_term(base)), []
    for name in lets:
        with suppress(InputError):  # it stands for a class or a grid
            parse_term(name, scope)
            kept.append(name)
    return replace(scope, lets={name: lets[name] for name in lets.keys() - set(kept)}), kept


def statement_lines(claim: Claim) -> list[str]:
    r"""The claim with its scope and its author's abbreviations.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> print(*statement_lines(read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n > n"})), sep="\n")
    \text{for all } n \in \mathbb{Z} \text{ with } n \ge 1
    2^{n} > n
    """
    table, (scope, kept) = claim.table, _as_written(claim)
    sorts = {r"\text{ (a finite class)}": claim.classes, r"\in \mathbb{Z}": claim.integers}
    sorts[r"\in \mathbb{R}"] = claim.reals
    names = r",\ ".join(f"{', '.join(map(symbol, own))} {sort}" for sort, own in sorts.items() if own)
    given = r",\quad ".join(latex(parse_formula(part, scope)) for part in table.get("given", ()))
    head = rf"\text{{for all }} {names}" * bool(names) + rf" \text{{ with }} {given}" * bool(given)
    where = [f"{symbol(name)} = {latex(parse_term(table['let'][name], scope))}" for name in kept]
    where += [words(f"{name} is ") + latex(family.formula) for name, family in claim.families.items()]
    show = latex(parse_formula(table["show"], scope))
    return [*[head] * bool(head), show, *(rf"\text{{where }} {line}" for line in where)]


def _decimal(shown: str) -> str:
    mantissa, _, exponent = shown.partition("e")
    digits = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return digits + rf" \cdot 10^{{{exponent.lstrip('+')}}}" * bool(exponent)


def _coordinate(x: int | Fraction | Irrational | Matrix) -> str:
    if isinstance(x, tuple):
        if len(x) * len(x[0]) > _MOST_CELLS:
            return words(f"a class of {len(x):,} concepts on {len(x[0]):,} points")
        return rf"\{{{', '.join(x)}\}}"
    if isinstance(x, Irrational):
        exactly = root(x.root) if x.root else latex(parse_term(x.equals or ""))
        return rf"{exactly} \approx {_decimal(x.decimal)}"
    whole = Fraction(round(x))
    return min(latex(Num(Fraction(x))), latex(add(whole, x - whole)), key=len)  # 1 - 1/10^300 stays short


def _side(x: Number) -> str:
    if x.exact is None or max(abs(x.exact.numerator), x.exact.denominator) > _SHORT:
        return rf"\approx {_decimal(x.decimal)}"
    return f"= {latex(Num(x.exact))}" + rf" \approx {_decimal(x.decimal)}" * (x.exact.denominator > 1)


def evidence_lines(result: Result) -> list[str]:
    r"""The counterexample and both sides' values there, or what else qualifies the verdict.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "x^2 >= x"})
    >>> print(*evidence_lines(Refuted(claim=claim, counterexample={"x": Fraction(1, 2)})))
    \text{at } x = \frac{1}{2}
    """
    values = result.counterexample or {}
    point = r",\quad ".join(f"{symbol(name)} = {_coordinate(x)}" for name, x in values.items())
    lines = [rf"\text{{at }} {point}"] * bool(point)
    scope = Scope(None, result.claim.classes)
    match result:
        case Proved(vacuous=vacuous) if vacuous is not False:
            lines.append(words(_VACUOUS[vacuous]))
        case Refuted(failures=failures):
            for failure in failures:
                part = parse_formula(failure.text, scope)
                lines += [rf"\text{{in }} {latex(part)}"] * (not isinstance(result.claim.show, type(part)))
                left, right = _side(failure.left), _side(failure.right)
                lines.append(rf"\text{{left side}} {left},\quad \text{{right side}} {right}")
        case IllDefined():
            lines.append(words(f"{result.term} has no value: {result.reason}"))
        case Unsettled():
            lines.append(words(f"{result.reason}; it held on {result.instances:,} exact instances"))
    return lines


def notebook(result: Result) -> str:
    r"""
    >>> from symlearn.kernel.language.claims import read_claim
    >>> print(notebook(Proved(claim=read_claim({"show": "1 < 2"}))))
    $\begin{array}{l} \displaystyle \textbf{proved} \\ \displaystyle 1 < 2 \end{array}$
    """
    lines = [words(result.verdict, "textbf"), *statement_lines(result.claim), *evidence_lines(result)]
    return cell(lines, result.relies_on)
