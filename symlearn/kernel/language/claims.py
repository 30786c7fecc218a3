"""A claim: for all values of the variables that meet `given`, `show` is defined and true."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

from symlearn.kernel.errors import InputError, excerpt, located, suggestion
from symlearn.kernel.evidence import Json, field, items, typed
from symlearn.kernel.language.families import BUILT_IN, Family, built_in, check_names, read_family
from symlearn.kernel.language.parser import Scope, check_abbreviations, parse_formula, parse_term
from symlearn.kernel.language.terms import CLASS_PREFIX, And, App, Formula, subterms

KEYS = ("int", "real", "class", "let", "given", "show", "log_base", "classes")


@dataclass(frozen=True)
class Claim:
    """Two claims are equal when they say the same, however they were spaced or abbreviated."""

    integers: tuple[str, ...]
    reals: tuple[str, ...]
    classes: tuple[str, ...]
    given: tuple[Formula, ...]
    show: Formula
    families: Mapping[str, Family] = dataclasses.field(hash=False)  # the named classes that it uses
    table: Json = dataclasses.field(compare=False)  # as written; certificates store this

    @property
    def variables(self) -> tuple[str, ...]:
        return (*self.classes, *self.integers, *self.reals)

    def family(self, name: str, dimension: int) -> Family:
        """The class that `restrict` means by this name, on a grid of this dimension."""
        found = self.families.get(name) or built_in(name, [f"x{i + 1}" for i in range(dimension)])
        if len(found.vars) != dimension:
            raise InputError(f"{name} has {len(found.vars)} variables, but the grid has {dimension}")
        return found

    def sentence(self) -> str:
        """The claim in one line, in its author's notation."""
        sorts = (("class", self.classes), ("integer", self.integers), ("real", self.reals))
        scope = "; ".join(f"{sort} {', '.join(names)}" for sort, names in sorts if names)
        given = " and ".join(f"({g})" if " or " in g else g for g in self.table.get("given", []))
        where = [f"{name} = {body}" for name, body in self.table.get("let", {}).items()]
        where += [f"log is to base {self.table['log_base']}"] if "log_base" in self.table else []
        where += [f"{name} is {c['formula']}" for name, c in self.table.get("classes", {}).items()]
        head = f"for all {scope}" * bool(scope) + f" with {given}" * bool(given)
        line = f"{head}: " * bool(head) + self.table["show"] + f", where {', '.join(where)}" * bool(where)
        return " ".join(line.split())


def read_claim(table: Json) -> Claim:
    """Build a claim from the keys in KEYS.

    >>> read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n > n"}).sentence()
    'for all integer n with n >= 1: 2^n > n'
    """
    for key in sorted(table.keys() - KEYS):
        raise InputError(f"unknown key {excerpt(key)}{suggestion(key, KEYS)}")
    integers, reals, classes = (tuple(items(table, key, str, required=False)) for key in KEYS[:3])
    lets = {name: typed(body, str, f"let {name}") for name, body in field(table, "let", dict, {}).items()}
    check_names([*integers, *reals, *classes, *lets])
    with located("log_base"):
        base = parse_term(field(table, "log_base", str), Scope(())) if "log_base" in table else None
    scope = Scope(frozenset((*integers, *reals)), frozenset(classes), lets, base)
    check_abbreviations(scope)
    given = []
    for number, condition in enumerate(items(table, "given", str, required=False), 1):
        with located(f"given {number}"):
            given.append(parse_formula(condition, scope))
    goal = field(table, "show", str)
    with located("show"):
        show = parse_formula(goal, scope)
    named = field(table, "classes", dict, {})
    families = _families(And((*given, show)), named)
    kept = {**table, "classes": {name: named[name] for name in families}}
    return Claim(integers, reals, classes, tuple(given), show, families, {k: v for k, v in kept.items() if v})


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
