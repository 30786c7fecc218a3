"""A claim: for all values of the variables that meet `given`, `show` is defined and true."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, field, items, typed
from symlearn.kernel.language.declarations import read_declarations, read_heads
from symlearn.kernel.language.families import BUILT_IN, Family, built_in, read_family
from symlearn.kernel.language.parser import check_abbreviations, parse_formula, parse_term
from symlearn.kernel.language.scope import Scope, check_names, split_head
from symlearn.kernel.language.sentences import sentence
from symlearn.kernel.language.sorts import Declared, Sort, is_scalar
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    And,
    App,
    Formula,
    Term,
    Var,
    conjunction,
    conjuncts,
    subterms,
    variables,
)

KEYS = (
    "int", "real", "class", "vector", "function", "random", "independent", "exists",
    "let", "given", "show", "log_base", "classes",
)  # fmt: skip
_SCALARS = tuple(Declared(sort) for sort in (Sort.CLASS, Sort.INT, Sort.REAL))


@dataclass(frozen=True)
class Claim:
    """Two claims are equal when they say the same, however they were spaced or abbreviated."""

    sorts: Mapping[str, Declared] = dataclasses.field(hash=False)  # in the order of Sort, then as written
    independent: tuple[str, ...]
    given: tuple[Formula, ...]
    show: Formula
    families: Mapping[str, Family] = dataclasses.field(hash=False)  # the named classes that it uses
    scope: Scope = dataclasses.field(compare=False, repr=False)  # in which its formulas were read
    table: Json = dataclasses.field(compare=False)  # as written; certificates store this

    def named(self, sort: Sort) -> tuple[str, ...]:
        """The variables of one sort, with or without an index."""
        return tuple(name for name, declared in self.sorts.items() if declared.sort == sort)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.sorts)

    @cached_property
    def integers(self) -> tuple[str, ...]:
        return self.named(Sort.INT)

    @cached_property
    def reals(self) -> tuple[str, ...]:
        return self.named(Sort.REAL)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return self.named(Sort.CLASS)

    @cached_property
    def is_scalar(self) -> bool:
        """Whether format 1 can express it."""
        return all(own in _SCALARS for own in self.sorts.values()) and is_scalar(
            And((*self.given, self.show))
        )

    def family(self, name: str, dimension: int) -> Family:
        """The class that `restrict` means by this name, on a grid of this dimension."""
        found = self.families.get(name) or built_in(name, [f"x{i + 1}" for i in range(dimension)])
        if len(found.vars) != dimension:
            raise InputError(f"{name} has {len(found.vars)} variables, but the grid has {dimension}")
        return found

    def sentence(self) -> str:
        """The claim in one line. It is printed from the terms that are checked, not from their text."""
        lets = dict(_closed_abbreviations(self.scope))
        return sentence(self.sorts, self.independent, self.given, self.show, lets, self.families)


def _closed_abbreviations(scope: Scope) -> Iterator[tuple[str, Term]]:
    for name in scope.abbreviations:
        with suppress(InputError):  # it is a condition, or needs an index
            yield name, parse_term(name, scope, "nvcp")


def read_claim(table: Json) -> Claim:
    """Build a claim from the keys in KEYS.

    >>> read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n > n"}).sentence()
    'for all integer n with n >= 1: 2^n > n'
    """
    for key in sorted(table.keys() - KEYS):
        raise InputError(f"unknown key {excerpt(key)}{suggestion(key, KEYS)}")
    scope = _scope(table)
    check_abbreviations(scope)
    sorts, (*given, show) = read_declarations(table, scope), _formulas(table, scope)
    independent = tuple(items(table, "independent", str, required=False))
    for name in independent:
        if name not in sorts or sorts[name].sort != Sort.RANDOM:
            raise InputError(f"independent: {excerpt(name)} is not the name of a random variable")
    with located("independent"):
        check_names(independent)
    named = field(table, "classes", dict, {})
    families = _families(And((*given, show)), named)
    kept = {**table, "classes": {name: named[name] for name in families}}
    written = {key: x for key, x in kept.items() if x}
    return Claim(sorts, independent, tuple(given), show, families, replace(scope, declared=sorts), written)


def read_scalar_claim(table: Json) -> Claim:
    """The claim of a certificate of format 1, whose checkers know only numbers and finite classes."""
    claim = read_claim(table)
    if not claim.is_scalar:
        raise InputError("format 1 cannot state a claim with quantifiers or with sorts other than numbers")
    return claim


def split_demands(claim: Claim) -> tuple[list[Formula], list[Formula]]:
    """The parts of `given` that mention only constants, which must be met, and the hypotheses.

    >>> claim = read_claim({"exists": ["C"], "real": ["x"], "given": ["x > C and C < 2"], "show": "x > 1"})
    >>> [[part.op for part in parts] for parts in split_demands(claim)]
    [['<'], ['>']]
    """
    constants, demands, hypotheses = set(claim.named(Sort.CONSTANT)), [], []
    for condition in claim.given:
        parts = list(conjuncts(condition))
        own = [part for part in parts if variables(part) and variables(part) <= constants]
        demands += own
        if not own:
            hypotheses.append(condition)
        elif rest := [part for part in parts if part not in own]:
            hypotheses.append(conjunction(rest))
    return demands, hypotheses


def undeclared(table: Json) -> list[str]:
    """What to add under `real`, so that each name in the claim is declared.

    >>> undeclared({"int": ["n"], "show": "sum(a[i], (i, 1, n)) <= c*sum(2^(-k), (k, 0, oo))"})
    ['a[i]', 'c']
    """
    scope = replace(_scope(table), numbers=None)
    found: dict[str, str] = {}
    parts: list[tuple[Term | Formula, tuple[str, ...]]] = [(part, ()) for part in _formulas(table, scope)]
    for own in read_declarations(table, scope).values():
        parts += [(part, own.indices) for part in (own.law, *own.properties) if part is not None]
    for part, indices in parts:
        free = variables(part) - {*scope.sorts, *indices}
        for term in subterms(part):
            match term:
                case App("entry", (Var(name), *rest)) if name in free:
                    letters = [x for x in "ijklmn" if x != name][: len(rest)]
                    found[name] = f"{name}[{', '.join(letters)}]"
                case Var(name) if name in free:
                    found.setdefault(name, name)
    return list(found.values())


def _scope(table: Json) -> Scope:
    heads = read_heads(table)
    lets = {name: typed(body, str, f"let {name}") for name, body in field(table, "let", dict, {}).items()}
    check_names([*heads, *(split_head(name)[0] for name in lets)])
    with located("log_base"):
        base = parse_term(field(table, "log_base", str), Scope(())) if "log_base" in table else None
    return Scope(
        (), frozenset(name for name, own in heads.items() if own.sort == Sort.CLASS), lets, base, heads
    )


def _formulas(table: Json, scope: Scope) -> list[Formula]:
    """The hypotheses, and then the conclusion."""
    given = items(table, "given", str, required=False)
    sources = {f"given {number}": source for number, source in enumerate(given, 1)}
    found = []
    for place, source in (sources | {"show": field(table, "show", str)}).items():
        with located(place):
            found.append(parse_formula(source, scope))
    return found


def _families(formula: Formula, named: Json) -> dict[str, Family]:
    families = {}
    for node in subterms(formula):
        if isinstance(node, App) and node.op.startswith(CLASS_PREFIX):
            name = node.op.removeprefix(CLASS_PREFIX)
            if name in named:
                with located(f"class {name}"):
                    families[name] = read_family(typed(named[name], dict, "a class"))
            elif name.partition(":")[0] in BUILT_IN:
                built_in(name, ["x"])
            else:
                raise InputError(f"{excerpt(name)} is not a class{suggestion(name, [*named, *BUILT_IN])}")
    return families
