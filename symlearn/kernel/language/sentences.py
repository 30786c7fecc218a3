"""A claim as one line of text, printed from its terms."""

from collections.abc import Iterator, Mapping, Sequence

from symlearn.kernel.language.declarations import declaration_text
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import (
    TRUE,
    And,
    App,
    Formula,
    Node,
    Num,
    Or,
    Term,
    Var,
    app,
    bound_name,
    children,
    subterms,
    variables,
    with_children,
)

_WORDS = {Sort.INT: "integer"}


def sentence(
    sorts: Mapping[str, Declared],
    independent: Sequence[str],
    given: Sequence[Formula],
    show: Formula,
    lets: Mapping[str, Term],
    families: Mapping[str, Family],
) -> str:
    # A value that is only a number or a name stays written out: it may occur by chance.
    names: dict[App, str] = {body: name for name, body in lets.items() if isinstance(body, App)}
    *hypotheses, conclusion = parts = [_as_written(part, names) for part in (*given, show)]
    bodies = {name: with_children(body, _inside(body, names)) for name, body in lets.items()}
    used = _used(frozenset().union(*map(variables, parts)), bodies)
    where = [f"{name} = {text(body)}" for name, body in bodies.items() if name in used]
    where += [_family(name, family) for name, family in families.items()]

    demands = [f"({text(part)})" if isinstance(part, Or) else text(part) for part in hypotheses]
    head = " ".join(_quantifiers(sorts, independent))
    if demands:
        head += f" with {' and '.join(demands)}"
    if has_open_expectation(And((*given, show)), sorts):
        head += ", if each expectation is finite"
    line = f"{head.strip()}: {text(conclusion)}" if head else text(conclusion)
    return f"{line}, where {', '.join(where)}" if where else line


def _quantifiers(sorts: Mapping[str, Declared], independent: Sequence[str]) -> Iterator[str]:
    groups: dict[Sort, list[str]] = {}
    for name, declared in sorts.items():
        written = declaration_text(name, declared)
        groups.setdefault(declared.sort, []).append(f"({written})" if declared.properties else written)
    if constants := groups.pop(Sort.CONSTANT, None):
        yield f"for some positive {', '.join(constants)}" + ("," if groups else "")
    if groups:
        yield "for all " + "; ".join(
            f"{_WORDS.get(sort, sort)} {', '.join(own)}" for sort, own in groups.items()
        )
    if independent:
        yield f"({', '.join(independent)} independent)"


def _family(name: str, family: Family) -> str:
    condition = "" if family.condition == TRUE else f" with ({text(family.condition)})"
    return f"{name} is {{{', '.join(family.vars)}: {text(family.written)}}}{condition}"


def has_open_expectation(formula: Formula, sorts: Mapping[str, Declared]) -> bool:
    """Whether a mean or variance involves a random variable whose law is not fixed."""
    lawless = {name for name, own in sorts.items() if own.sort == Sort.RANDOM and own.law is None}
    return any(isinstance(t, App) and t.op in ("E", "Var") and t.free & lawless for t in subterms(formula))


def _used(names: frozenset[str], bodies: Mapping[str, Term]) -> set[str]:
    found, pending = set[str](), list(names)
    while pending:
        if (name := pending.pop()) in bodies and name not in found:
            found.add(name)
            pending += variables(bodies[name])
    return found


def _as_written(node: Node, names: Mapping[App, str]) -> Node | Term:
    """For printing only: decimals as they were spelt, and abbreviations by their names."""
    if isinstance(node, Num) and node.spelling:
        return app("neg", Var(node.spelling)) if node.value < 0 else Var(node.spelling)
    if isinstance(node, App) and node in names:
        return Var(names[node])
    return with_children(node, _inside(node, names))


def _inside(node: Term | Formula, names: Mapping[App, str]) -> list[Term | Formula]:
    parts, bound = children(node), bound_name(node)
    if bound is None:
        return [_as_written(part, names) for part in parts]
    # Under a binder, an abbreviation that mentions its variable, or has its name, would mean something else.
    inner = {body: name for body, name in names.items() if bound not in {name, *body.free}}
    return [
        *(_as_written(part, inner) for part in parts[:2]),
        *(_as_written(part, names) for part in parts[2:]),
    ]
