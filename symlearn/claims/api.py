"""`prove`, for Python."""

from collections.abc import Iterable, Mapping
from typing import Any

from symlearn.claims.results import Proved, Result
from symlearn.claims.settle import settle
from symlearn.claims.statements import as_text, open_claim
from symlearn.kernel.errors import InputError

_SIGNS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def prove(
    show: Any,
    given: Any = (),
    *,
    integers: Any = (),
    classes: str | Iterable[str] = (),
    let: Mapping[Any, Any] | None = None,
    log_base: Any = None,
    using: Iterable[Proved] = (),
    timeout: float = 10,
    strict: bool = False,
) -> Result:
    """Prove or refute `show` for all values that meet `given`. Formulas are text or SymPy relations.

    A name is real unless it is in `integers` or `classes`. The assumptions of a SymPy symbol, such as
    `integer` or `positive`, join the hypotheses. `using` lists earlier results to use as lemmas.

    >>> result = prove("2^n >= n^2", given="n >= 1", integers="n")
    >>> result.verdict, result.counterexample
    ('refuted', {'n': 3})
    """
    if not 0 < timeout <= 1e6:
        raise InputError("the timeout must be above 0 and at most 1000000 seconds")
    lemmas = [lemma.certificate if isinstance(lemma, Proved) else None for lemma in _listed(using)]
    if None in lemmas:
        raise InputError("using must list results whose verdict is 'proved'")
    symbols: dict[str, Any] = {}
    goal, hypotheses = as_text(show, symbols), [as_text(part, symbols) for part in _listed(given)]
    lets = {str(name): as_text(body, symbols) for name, body in (let or {}).items()}
    base = None if log_base is None else as_text(log_base, symbols)
    whole, assumed = _names(integers), []
    for name, symbol in symbols.items():
        if symbol.is_real is False or symbol.is_irrational or (symbol.is_rational and not symbol.is_integer):
            raise InputError(f"the symbol {name} must range over the reals or the integers")
        if name not in lets:
            whole += [name] if symbol.is_integer and name not in whole else []
            assumed += _assumed(name, symbol)
    claim = open_claim(goal, [*assumed, *hypotheses], whole, _names(classes), lets, base)
    return settle(claim, timeout, list(filter(None, lemmas)), strict)


def _assumed(name: str, symbol: Any) -> list[str]:
    facts = [f"{name} {op} 0" for key, op in _SIGNS.items() if getattr(symbol, f"is_{key}")][:1]
    if symbol.is_prime or symbol.is_composite or (symbol.is_integer is False and symbol.is_real):
        raise InputError(f"the claim language cannot state the assumptions of the symbol {name}")
    parity = [f"{name} {'==' if symbol.is_even else '!='} 2*floor({name}/2)"]
    return facts + (parity if symbol.is_even or symbol.is_odd else [])


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _names(names: Any) -> list[str]:
    return [name for item in _listed(names) for name in str(item).replace(",", " ").split()]
