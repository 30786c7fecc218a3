"""Claims from Python, where a formula is text or a SymPy relation."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from symlearn.claims.cautions import ClaimWarning
from symlearn.claims.results import Proved, Result
from symlearn.claims.settle import settle
from symlearn.claims.statements import as_text, checked_invariants, declarations, is_plain, open_claim
from symlearn.kernel.errors import InputError
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_scalar
from symlearn.kernel.language.terms import And, Formula, variables

LONGEST_TIMEOUT = 1e6  # seconds
_RANGE_SECONDS = 5  # to show that the range of a SymPy sum is not reversed
_REDUCED = (
    "SymPy reduced the conclusion to {} as it was written, perhaps in floats, so the verdict is SymPy's; "
    "to have it checked, write it as text, or as sympy.Le(a, b, evaluate=False)"
)

Names = str | Iterable[object]  # names or SymPy symbols, or one string that lists them


def prove(
    show: object,
    given: object = (),
    *,
    integers: Names = (),
    classes: Names = (),
    real: Names = (),
    vector: Names = (),
    function: Names = (),
    random: Names = (),
    independent: Names = (),
    exists: Names = (),
    let: Mapping[Any, object] | None = None,
    log_base: object = None,
    using: Proved | Iterable[Proved] = (),
    invariant: object = (),
    timeout: float = 10,
    strict: bool = False,
) -> Result:
    """Prove or refute `show` for all values that meet `given`. Formulas are text or SymPy relations.

    A name is real unless it is declared. The assumptions of a SymPy symbol, such as `integer` or `positive`,
    join the hypotheses. `using` lists earlier results as lemmas, and `invariant` guides an induction.

    >>> result = prove("2^n >= n^2", given="n >= 1", integers="n")
    >>> result.verdict, result.counterexample
    ('refuted', {'n': 3})
    """
    check_timeout(timeout)
    stated = state(
        show, given, integers=integers, classes=classes, real=real, vector=vector, function=function,
        random=random, independent=independent, exists=exists, let=let, log_base=log_base,
    )  # fmt: skip
    hints = checked_invariants(stated.claim, (as_text(x, {}) for x in _listed(invariant)))
    result = settle(stated.claim, timeout, proofs_of(using), strict, hints)
    if result.counterexample is not None:
        stated.check_whole()
    issue((*stated.warnings, *result.warnings))
    return result


def check_timeout(timeout: float) -> None:
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise InputError(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:.0f} seconds")


def proofs_of(using: Proved | Iterable[Proved]) -> list[Json]:
    lemmas = [lemma.certificate if isinstance(lemma, Proved) else None for lemma in _listed(using)]
    if None in lemmas:
        raise InputError("using must list results whose verdict is 'proved'")
    return list(filter(None, lemmas))


def issue(found: Iterable[str]) -> None:
    """Warn the caller of the public function that calls this one."""
    for warning in found:
        warnings.warn(warning, ClaimWarning, stacklevel=3)


@dataclass(frozen=True)
class Stated:
    claim: Claim
    # If SymPy had already reduced a condition to True or False: the variables that it may have been about.
    unconstrained: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def check_whole(self) -> None:
        """A proof stands if a hypothesis was lost, but a counterexample does not."""
        if self.unconstrained:
            raise InputError(
                "SymPy reduced a condition to True or False from the assumptions of its symbols, which do "
                f"not reach the {self.unconstrained[0]} in the text; write the condition as text too"
            )


def state(
    show: object,
    given: object = (),
    *,
    integers: Names = (),
    classes: Names = (),
    let: Mapping[Any, object] | None = None,
    log_base: object = None,
    **declared: Names,
) -> Stated:
    """The claim that the arguments of `prove` make."""
    names = {key: _listed(own) for key, own in {"int": integers, "class": classes, **declared}.items()}
    lists = {key: declarations(key, map(str, own)) for key, own in names.items()}
    conditions, lets = [show, *_listed(given)], {str(name): body for name, body in (let or {}).items()}
    base = None if log_base is None else as_text(log_base, {})
    if all(map(is_plain, (*conditions, *lets.values(), *(x for own in names.values() for x in own)))):
        goal, *hypotheses = (as_text(condition, {}) for condition in conditions)
        bodies = {name: as_text(body, {}) for name, body in lets.items()}
        return Stated(open_claim(goal, hypotheses, (), (), bodies, base, **lists))
    listed = [x for own in names.values() for x in own if not is_plain(x)]
    return _from_sympy(conditions, lets, base, lists, listed)


def _from_sympy(
    conditions: list[Any],
    lets: Mapping[str, Any],
    base: str | None,
    lists: dict[str, list[str]],
    listed: list[Any],
) -> Stated:
    from symlearn.solvers import sympy_bridge as bridge

    symbols: dict[str, Any] = {}
    for formula in (*conditions, *lets.values()):
        as_text(formula, symbols)
    for symbol in listed:
        bridge.declare(symbol, symbols)
    assumed: list[str] = []
    for name, symbol in symbols.items():
        if name not in lets:
            declaration, is_integer, facts = bridge.declaration(symbol)
            taken = {
                line.partition("[")[0] for key in ("int", "vector", "random") for line in lists.get(key, ())
            }
            if is_integer and name not in taken:
                lists["int"].append(declaration)
            assumed += map(text, facts)
    # Only what has no SymPy sum in it can show that such a sum runs forwards.
    known = assumed + [as_text(x, {}) for x in conditions[1:] if is_plain(x) or not bridge.has_range(x)]
    bodies = {name: as_text(body, {}) for name, body in lets.items()}

    def follows(demand: Formula, indices: list[str]) -> bool:
        whole = list(dict.fromkeys([*lists["int"], *indices]))
        with suppress(InputError):
            claim = open_claim(text(demand), known, (), (), bodies, base, **{**lists, "int": whole})
            captured = variables(And(claim.given)) & set(indices)
            return not captured and isinstance(settle(_on_numbers(claim), _RANGE_SECONDS), Proved)
        return False

    def written(formula: Any) -> str:
        return as_text(formula, {}) if is_plain(formula) else text(bridge.from_sympy(formula, {}, follows))

    goal, *hypotheses = map(written, conditions)
    claim = open_claim(goal, assumed + hypotheses, (), (), {x: written(lets[x]) for x in lets}, base, **lists)
    lost = any(map(bridge.is_decided, conditions))
    unconstrained = tuple(name for name in claim.variables if lost and name not in symbols)
    reduced = (_REDUCED.format(conditions[0]),) if bridge.is_decided(conditions[0]) else ()
    return Stated(claim, unconstrained, reduced)


def _on_numbers(claim: Claim) -> Claim:
    """The claim with only its hypotheses on numbers."""
    given = [text(part) for part in claim.given if is_scalar(part)]
    return open_claim(
        text(claim.show), given, [x for x in claim.integers if not claim.sorts[x].indices], claim.classes
    )


def _listed(items: object) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]
