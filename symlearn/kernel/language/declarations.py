"""Read and print declarations, such as `a[t]`, `f: convex, smooth(beta)` and `Z ~ normal(0, s^2)`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, items
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import Scope, check_names, split_head
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import App, variables

LAWS = {
    "normal": ("mean", "variance"),
    "laplace": ("centre", "scale"),
    "exponential": ("rate",),
    "uniform": ("lo", "hi"),
    "chi2": ("k",),
    "bernoulli": ("p",),
    "binomial": ("n", "p"),
    "poisson": ("mean",),
    "rademacher": (),
}
PROPERTIES = {"convex": (), "strongly_convex": ("a",), "smooth": ("b",), "lipschitz": ("L",)}
_MARKS = {Sort.FUNCTION: ":", Sort.RANDOM: "~"}
_INDEXED = (Sort.INT, Sort.REAL, Sort.VECTOR, Sort.RANDOM)
_CALL = re.compile(r"(\w+)\s*(?:\((.*)\))?", re.DOTALL)


def split_commas(listed: str) -> list[str]:
    """
    >>> split_commas("L[t, i], f(a, b), x")
    ['L[t, i]', 'f(a, b)', 'x']
    """
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[()\[\],]", listed):
        if mark[0] != ",":
            depth += 1 if mark[0] in "([" else -1
        elif depth == 0:
            parts.append(listed[start : mark.start()].strip())
            start = mark.end()
    return [*parts, listed[start:].strip()]


def _written(table: Json) -> Iterator[tuple[str, Declared, str | None]]:
    """Each name, its sort and indices, and the text of its law or properties."""
    for sort in Sort:
        for line in items(table, sort, str, required=False):
            head, mark, rest = line.partition(_MARKS[sort]) if sort in _MARKS else (line, "", "")
            name, indices = split_head(head.strip() if mark else head)
            if indices and sort not in _INDEXED:
                raise InputError(f"{excerpt(head)}: a name under {sort} takes no index")
            yield name, Declared(sort, indices), rest if mark else None


def read_heads(table: Json) -> dict[str, Declared]:
    """The sorts and indices, without laws and properties, which can only be read in a scope."""
    written = list(_written(table))
    check_names([name for name, _, _ in written])
    return {name: declared for name, declared, _ in written}


def read_declarations(table: Json, scope: Scope) -> dict[str, Declared]:
    found = {}
    for name, declared, rest in _written(table):
        with located(f"{declared.sort} {name}"):
            if rest is not None and declared.sort == Sort.RANDOM:
                inner = {**scope.sorts, **dict.fromkeys(declared.indices, Declared(Sort.INT))}
                declared = replace(declared, law=_named(rest.strip(), LAWS, replace(scope, declared=inner)))
            elif rest is not None:
                listed = tuple(_named(part, PROPERTIES, scope) for part in split_commas(rest))
                declared = replace(declared, properties=listed)
        found[name] = declared
    return found


def _named(written: str, known: Mapping[str, tuple[str, ...]], scope: Scope) -> App:
    call = _CALL.fullmatch(written)
    if call is None or call[1] not in known:
        hint = suggestion(call[1] if call else written, known)
        raise InputError(f"{excerpt(written)} is not one of {', '.join(known)}{hint}")
    name, wanted = call[1], known[call[1]]
    args = split_commas(call[2]) if call[2] else []
    if len(args) != len(wanted):
        raise InputError(f"write {name}({', '.join(wanted)})" if wanted else f"{name} takes no parameter")
    made = App(name, tuple(parse_term(arg, scope) for arg in args))
    for other in sorted(variables(made) & scope.sorts.keys()):
        if scope.sorts[other].sort in _MARKS:
            raise InputError(f"a parameter cannot depend on the random variable or function {other}")
    return made


def declaration_text(name: str, declared: Declared) -> str:
    """The text that is read as this declaration.

    >>> declaration_text("X", Declared(Sort.RANDOM, ("i",), App("rademacher")))
    'X[i] ~ rademacher'
    """
    head = f"{name}[{', '.join(declared.indices)}]" if declared.indices else name
    if declared.law is not None:
        return f"{head} ~ {text(declared.law)}"
    return f"{head}: {', '.join(map(text, declared.properties))}" if declared.properties else head
