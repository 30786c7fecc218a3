"""Letters for the long terms that recur in an explanation."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_infinite, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    App,
    Term,
    Var,
    app,
    bound_name,
    children,
    nodes,
    substitute,
    variables,
    with_children,
)
from symlearn.reports.proofs.lines import Line, Mathematics, mathematics, say

_SHORT, _SAVING = 13, 45  # a term is named if its repetitions exceed that length by so much in all
_LETTERS, _INDICES = "ABCDFGKLMQRS", "kjmlnrpq"
_REMEMBERED = 4096
_HOLES = ("#", "##")  # no claim has these names
# Until the order of the definitions is known, characters for private use stand for the letters.
_MARKS = [chr(0xE000 + k) for k in range(len(_LETTERS))]


class _Use(NamedTuple):
    """A term, as a pattern and what fills its holes. So a sum up to k and the same up to k - 1 are alike."""

    pattern: App
    filling: tuple[Term, ...]


@lru_cache(maxsize=_REMEMBERED)
def _anonymous(node: Mathematics, depth: int = 0) -> Mathematics:
    """With each bound variable named by its depth."""
    parts = list(children(node))
    if name := bound_name(node):
        parts[:2] = (substitute(x, {name: Var(f"@{depth}")}) for x in parts[:2])
    return with_children(node, (_anonymous(x, depth + 1) for x in parts))


@lru_cache(maxsize=_REMEMBERED)
def _use(node: Mathematics, fixed: frozenset[str]) -> _Use | None:
    """`fixed` are the names that mean the same in every line."""
    if not isinstance(node, App) or node.op == "neg" or len(text(node)) <= _SHORT:
        return None
    if node.op in BINDERS and not is_infinite(node.args[-1]):
        open_ended = App(node.op, (*node.args[:-1], Var(_HOLES[0])))
        if open_ended.free <= fixed | {_HOLES[0]}:
            return _Use(open_ended, node.args[-1:])
    local = tuple(map(Var, sorted(node.free - fixed)))
    has_vector = any(isinstance(x, App) and x.op == "vector" and x.args[0] in local for x in nodes(node))
    if len(local) > len(_HOLES) or has_vector:  # an index cannot be a vector
        return None
    return _Use(substitute(node, {x.name: Var(hole) for x, hole in zip(local, _HOLES, strict=False)}), local)


def _parts(node: Mathematics, fixed: frozenset[str]) -> Iterator[tuple[Mathematics, frozenset[str]]]:
    name = bound_name(node)
    return ((x, fixed - {name} if place < 2 else fixed) for place, x in enumerate(children(node)))


def _is_event(node: Mathematics) -> bool:
    return isinstance(node, App) and node.op == "Pr"


def _uses(node: Mathematics, fixed: frozenset[str], can_be_named: bool = True) -> Iterator[_Use]:
    if can_be_named and (found := _use(node, fixed)):
        yield found
    for part, own in _parts(node, fixed):
        yield from _uses(part, own, not _is_event(node))


def _all_names(parts: Iterator[Mathematics]) -> set[str]:
    return {x.name for whole in parts for x in nodes(whole) if isinstance(x, Var)}


def _filled(use: _Use) -> App:
    return substitute(use.pattern, dict(zip(_HOLES, use.filling, strict=False)))


def _naming(lines: Sequence[Line], uses: Sequence[_Use], name: Var, fixed: frozenset[str]) -> list[Line]:
    """The definition stands before the first use, outside any block that does not hold all the uses."""
    model, key = uses[0], _anonymous(uses[0].pattern)
    is_constant = all(x.filling == model.filling and fixed >= _filled(x).free for x in uses)

    def head(filling: Sequence[Term]) -> Term:
        indices = () if is_constant else filling
        if is_vector(model.pattern):
            return app("vector", name, *indices)
        return app("entry", name, *indices) if indices else name

    def shortened(node: Mathematics, own: frozenset[str] = fixed, can_be_named: bool = True) -> Mathematics:
        if can_be_named and (found := _use(node, own)) and _anonymous(found.pattern) == key:
            return head(found.filling)
        return with_children(node, (shortened(*x, not _is_event(node)) for x in _parts(node, own)))

    if not is_constant:
        taken = fixed | _all_names(iter([model.pattern]))
        spare = (Var(x) for x in (*_INDICES, *(f"k{n}" for n in range(len(taken) + 2))) if x not in taken)
        is_plain = all(isinstance(x, Var) and x.name not in taken for x in model.filling)
        model = model if is_plain else model._replace(filling=tuple(next(spare) for _ in model.filling))
    shorter = [line if line.is_final else line.changed(shortened) for line in lines]
    changed = [k for k, line in enumerate(lines) if line != shorter[k]]
    depth = min(line.depth for line in lines[changed[0] : changed[-1] + 1])
    start = max(k for k in range(changed[0] + 1) if lines[k].depth <= depth)
    definition = Line(depth, say("write {name} for {term}", name=head(model.filling), term=_filled(model)))
    return [*shorter[:start], definition, *shorter[start:]]


def _saving(uses: Sequence[_Use]) -> int:
    return (len(uses) - 1) * (len(text(uses[0].pattern)) - _SHORT)


def with_names(lines: Sequence[Line], taken: Collection[str], alphabet: str = _LETTERS) -> list[Line]:
    """Give a letter to each long term that recurs. It has indices for what differs between its uses."""
    found, fixed = list(lines), frozenset(taken).union(_MARKS)
    used = {*taken, *_all_names(mathematics(lines))}
    letters = [x for x in alphabet if x not in used]
    for mark in _MARKS[: len(letters)]:
        groups = defaultdict[Mathematics, list[_Use]](list)
        for whole in mathematics(line for line in found if not line.is_final):
            for use in _uses(whole, fixed):
                groups[_anonymous(use.pattern)].append(use)
        if not groups or _saving(uses := max(groups.values(), key=_saving)) < _SAVING:
            break
        found = _naming(found, uses, Var(mark), fixed)
    in_order = dict.fromkeys(y for x in mathematics(found) for y in _MARKS if y in variables(x))
    names = dict(zip(in_order, letters, strict=False))
    # The search numbers an index whose letter is taken.
    numbered = sorted(x for x in used - {*taken} if x[-1].isdigit())
    names |= zip(numbered, (x for x in _INDICES if x not in used), strict=False)
    return [line.changed(lambda x: _renamed(x, names)) for line in found]


def _renamed(node: Mathematics, names: dict[str, str]) -> Mathematics:
    """Bound variables too. The new names are nowhere in use."""
    if isinstance(node, Var):
        return Var(names.get(node.name, node.name))
    return with_children(node, (_renamed(x, names) for x in children(node)))
