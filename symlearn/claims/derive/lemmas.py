"""Use a claim that was proved earlier, with values for its variables that make it speak of the goal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, Lemma
from symlearn.claims.derive.shapes import all_unknowns, free_parts, is_ground, unknowns
from symlearn.kernel.language.sorts import Declared, Sort, is_vector
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Term,
    Var,
    bound_name,
    children,
    nodes,
    substitute,
    variables,
)
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.theorems import Value, instantiated

_MOST_MATCHES, _MOST_USED = 300, 6
Values = dict[str, Value]


def by_lemmas(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    facts: list[Fact] = []
    for lemma in context.session.lemmas:
        for values in _instances(context, lemma, goal):
            if fact := context.by("lemma", effort, claim=lemma, values=values):
                facts.append(fact)
                if found := context.using(*facts).prove(goal, effort):
                    return found
    return None


def _instances(context: Context, lemma: Lemma, goal: Formula) -> list[Values]:
    """Those that share most unknown terms with the goal, and bring in fewest others."""
    statement = lemma.statement
    known = [goal, *(fact.formula for fact in context.facts())]
    patterns = [x for part in (statement.show, *statement.given) for x in free_parts(part)]
    targets = list(dict.fromkeys(x for part in known for x in free_parts(part)))
    partial: list[Values] = [{}]
    for pattern in sorted(dict.fromkeys(patterns), key=lambda x: -x.size):
        grown = [
            new
            for values in partial
            for target in targets
            if (new := _match(pattern, target, values, {}, statement.sorts)) and new != values
        ]
        partial = list({tuple(sorted(v.items(), key=repr)): v for v in (*grown, *partial)}.values())[
            :_MOST_MATCHES
        ]
    complete = (full for values in partial for full in _completed(context, statement.sorts, values))
    wanted = all_unknowns([goal])

    def distance(values: Values) -> int:
        own = {
            x
            for part in nodes(instantiated(statement.show, values))
            if isinstance(part, Formula) and is_ground(part)
            for x in unknowns(part)
        }
        return len(own - wanted.keys()) - 2 * len(own & wanted.keys())

    return sorted(islice(complete, _MOST_MATCHES), key=distance)[:_MOST_USED]


def _match(
    pattern: Term | Formula,
    target: Term | Formula,
    values: Values,
    bound: Mapping[str, str],
    sorts: Mapping[str, Declared],
) -> Values | None:
    """Extend the values so that the pattern becomes the target. `bound` pairs their bound variables."""
    match pattern:
        case Var(name) if name in bound:
            return values if target == Var(bound[name]) else None
        case Var(name) | App("vector" | "random", (Var(name),)) if name in sorts and not sorts[name].indices:
            return _assigned(values, name, target, (), bound, sorts)
        case App("entry" | "vector" | "random", (Var(name), *indices)) if name in sorts:
            if all(isinstance(i, Var) and i.name in bound for i in indices) and len(set(indices)) == len(
                indices
            ):
                return _assigned(
                    values,
                    name,
                    target,
                    tuple(bound[i.name] for i in indices if isinstance(i, Var)),
                    bound,
                    sorts,
                )
            if name in values:
                return values
            if not (
                isinstance(target, App) and target.op == pattern.op and len(target.args) == len(pattern.args)
            ):
                return None
            own = tuple(f"place{k}" for k in range(len(indices)))
            values = {**values, name: Value(App(target.op, (target.args[0], *map(Var, own))), own)}
            return _all(indices, target.args[1:], values, bound, sorts)
    if type(pattern) is not type(target) or getattr(pattern, "op", "") != getattr(target, "op", ""):
        return None
    if not children(pattern):
        return values if pattern == target else None
    if (name_here := bound_name(pattern)) and (name_there := bound_name(target)):
        inside = _match(
            children(pattern)[0], children(target)[0], values, {**bound, name_here: name_there}, sorts
        )
        return (
            None
            if inside is None
            else _all(children(pattern)[2:], children(target)[2:], inside, bound, sorts)
        )
    return _all(children(pattern), children(target), values, bound, sorts)


def _all(
    patterns: Sequence[Term | Formula],
    targets: Sequence[Term | Formula],
    values: Values,
    bound: Mapping[str, str],
    sorts: Mapping[str, Declared],
) -> Values | None:
    found: Values | None = values if len(patterns) == len(targets) else None
    for pattern, target in zip(patterns, targets, strict=False):
        found = None if found is None else _match(pattern, target, found, bound, sorts)
    return found


def _assigned(
    values: Values,
    name: str,
    target: Term | Formula,
    indices: tuple[str, ...],
    bound: Mapping[str, str],
    sorts: Mapping[str, Declared],
) -> Values | None:
    if not isinstance(target, Term) or is_vector(target) != (sorts[name].sort == Sort.VECTOR):
        return None
    if variables(target) & (set(bound.values()) - set(indices)):
        return None
    own = tuple(f"place{k}" for k in range(len(indices)))
    value = Value(normal_term(substitute(target, dict(zip(indices, map(Var, own), strict=True)))), own)
    return {**values, name: value} if values.get(name, value) == value else None


def _completed(context: Context, sorts: Mapping[str, Declared], values: Values) -> Iterator[Values]:
    """A variable that nothing matched takes one of the claim's of its sort, first that of its own name."""
    missing = [name for name in sorts if name not in values]
    choices = []
    for name in missing:
        wanted = sorts[name]
        alike = [
            x
            for x, own in context.session.declared.items()
            if own.sort == wanted.sort and len(own.indices) == len(wanted.indices)
        ]
        choices.append([_itself(x, wanted) for x in ([name] if name in alike else alike)])
    for chosen in islice(product(*choices), _MOST_USED):
        yield {**values, **dict(zip(missing, chosen, strict=True))}


def _itself(name: str, declared: Declared) -> Value:
    own = tuple(f"place{k}" for k in range(len(declared.indices)))
    op = {Sort.VECTOR: "vector", Sort.RANDOM: "random"}.get(declared.sort, "entry" if own else "")
    return Value(App(op, (Var(name), *map(Var, own))) if op else Var(name), own)
