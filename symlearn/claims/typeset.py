"""Claims and their verdicts as lines of LaTeX mathematics, for notebooks and letters."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Protocol

from symlearn.claims.values import Comparison, Expression, Irrational, Number, Scalar, Values
from symlearn.claims.wording import Wording
from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.declarations import LAWS
from symlearn.kernel.language.parser import Scope, parse_formula, parse_term
from symlearn.kernel.language.scope import split_head
from symlearn.kernel.language.sentences import has_open_expectation
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import TRUE, And, App, Num, Var, add, app
from symlearn.notation.authors import as_written
from symlearn.notation.latex import cell, latex, root, symbol, words
from symlearn.notation.numbers import trimmed

_MOST_CELLS = 64
_ROW = 100  # characters of LaTeX on one line of a model
_SHORT = 10**8  # a side with a larger numerator or denominator is given as a decimal alone
_RANGES = {
    Sort.CLASS: r"\text{ (a finite class)}",
    Sort.INT: r"\in \mathbb{Z}",
    Sort.REAL: r"\in \mathbb{R}",
    Sort.VECTOR: r"\text{ (in one Euclidean space)}",
    Sort.FUNCTION: r"\text{ (differentiable)}",
    Sort.RANDOM: r"\text{ (random)}",
}


class Settled(Protocol):
    """What is shown of a result."""

    @property
    def claim(self) -> Claim: ...
    @property
    def verdict(self) -> str: ...
    @property
    def counterexample(self) -> Values | None: ...
    @property
    def failures(self) -> tuple[Comparison, ...]: ...
    @property
    def remark(self) -> str: ...
    @property
    def warnings(self) -> tuple[str, ...]: ...
    @property
    def relies_on(self) -> tuple[str, ...]: ...


def _head(name: str, indices: tuple[str, ...]) -> str:
    return latex(app("entry", Var(name), *map(Var, indices))) if indices else symbol(name)


def _named(law: App) -> str:
    parameters = rf"\left({', '.join(map(latex, law.args))}\right)" if law.args else ""
    return words(law.op.replace("_", " ")) + parameters


def _scope_lines(claim: Claim, scope: Scope) -> Iterator[str]:
    if constants := claim.named(Sort.CONSTANT):
        yield rf"\text{{there are }} {', '.join(map(symbol, constants))} > 0 \text{{ such that}}"
    groups: dict[str, list[str]] = {}
    for name, own in claim.sorts.items():
        if own.law is not None:
            groups.setdefault(rf"\sim {_named(own.law)}", []).append(_head(name, own.indices))
        elif own.properties:
            groups.setdefault(rf"\ ({', '.join(map(_named, own.properties))})", []).append(symbol(name))
        elif own.sort in _RANGES:
            groups.setdefault(_RANGES[own.sort], []).append(_head(name, own.indices))
    head = []
    if groups:
        head.append(
            r"\text{for all } " + r",\ ".join(f"{', '.join(own)} {sort}" for sort, own in groups.items())
        )
    if claim.independent:
        head.append(rf"\ ({', '.join(map(symbol, claim.independent))} \text{{ independent}})")
    if given := claim.table.get("given"):
        head.append(r"\text{ with } " + r",\quad ".join(latex(parse_formula(part, scope)) for part in given))
    if has_open_expectation(And((*claim.given, claim.show)), claim.sorts):
        head.append(words(", if each expectation is finite"))
    if head:
        yield " ".join(head)


def statement_lines(claim: Claim) -> list[str]:
    r"""The claim with its scope and its author's abbreviations.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> print(*statement_lines(read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n > n"})), sep="\n")
    \text{for all } n \in \mathbb{Z} \text{ with } n \ge 1
    2^{n} > n
    """
    scope, kept = as_written(claim)
    where = [f"{_head(*split_head(x))} = {latex(parse_term(body, scope, 'nv'))}" for x, body in kept.items()]
    for name, family in claim.families.items():
        condition = "" if family.condition == TRUE else words(" with ") + latex(family.condition)
        where.append(words(f"{name} is ") + latex(family.written) + condition)
    show = latex(parse_formula(claim.table["show"], scope))
    return [*_scope_lines(claim, scope), show, *(rf"\text{{where }} {line}" for line in where)]


def _decimal(shown: str) -> str:
    mantissa, _, exponent = trimmed(shown).partition("e")
    return rf"{mantissa} \cdot 10^{{{exponent}}}" if exponent else mantissa


def _finite_class(rows: Matrix) -> str:
    if len(rows) * len(rows[0]) > _MOST_CELLS:
        return words(f"a class of {len(rows):,} concepts on {len(rows[0]):,} points")
    return rf"\{{{', '.join(rows)}\}}"


def _wording(claim: Claim) -> Wording:
    def term(source: str) -> str:
        try:
            return latex(parse_term(source, replace(claim.scope, numbers=None, lets={}), "nv"))
        except InputError:
            return words(source)

    def number(x: Scalar) -> str:
        if isinstance(x, Expression):
            return term(x.text)
        if isinstance(x, Irrational):
            exactly = root(x.root) if x.root else term(x.equals) if x.equals else r"\ldots"
            return rf"{exactly} \approx {_decimal(x.decimal)}"
        whole = Fraction(round(x))
        return min(latex(Num(Fraction(x))), latex(add(whole, x - whole)), key=len)  # 1 - 1/10^300 stays short

    def law_or_term(source: str) -> str:
        return words(source) if source.partition("(")[0] in LAWS else term(source)

    return Wording(words, symbol, law_or_term, number, _finite_class, member="{{{}}}_{{{}}}", has_law=r"\sim")


def _side(x: Number) -> str:
    rounded = rf"\approx {_decimal(x.decimal)}"
    if x.exact is None or max(abs(x.exact.numerator), x.exact.denominator) > _SHORT:
        return rounded
    exactly = f"= {latex(Num(x.exact))}"
    if x.exact.denominator == 1:
        return exactly
    return f"{exactly} = {_decimal(x.decimal)}" if Fraction(x.decimal) == x.exact else f"{exactly} {rounded}"


def _wrapped(facts: list[str]) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    for fact in facts:
        if rows[-1] and sum(map(len, (*rows[-1], fact))) > _ROW:
            rows.append([])
        rows[-1].append(fact)
    return rows


def evidence_lines(result: Settled) -> list[str]:
    r"""The counterexample and both sides' values there, or what else qualifies the verdict.

    >>> from symlearn import prove
    >>> print(evidence_lines(prove("x^2 >= x", timeout=60))[0])
    \text{at } x = \frac{1}{2}
    """
    lines = []
    if values := result.counterexample:
        facts = _wording(result.claim).facts(values)
        rows = [facts] if result.claim.is_scalar else _wrapped(facts)
        lines += [(r"\text{at } " if row is rows[0] else "") + r",\quad ".join(row) for row in rows]
    for failure in result.failures:
        part = parse_formula(failure.text, replace(result.claim.scope, numbers=None))
        if not isinstance(result.claim.show, type(part)):
            lines.append(rf"\text{{in }} {latex(part)}")
        lines.append(
            rf"\text{{left side}} {_side(failure.left)},\quad \text{{right side}} {_side(failure.right)}"
        )
    remarks = [result.remark, *(f"warning: {warning}" for warning in result.warnings)]
    return lines + [words(remark) for remark in remarks if remark]


def notebook(result: Settled) -> str:
    r"""
    >>> from symlearn import prove
    >>> print(notebook(prove("1 < 2", timeout=60)))
    $\begin{array}{l} \displaystyle \textbf{proved} \\ \displaystyle 1 < 2 \end{array}$
    """
    lines = [words(result.verdict, "textbf"), *statement_lines(result.claim), *evidence_lines(result)]
    return cell(lines, result.relies_on)
