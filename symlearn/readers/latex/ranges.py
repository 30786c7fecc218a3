"""In "suppose that a_t > 0 for all t in [T]", give the range to the hypothesis, and not to the conclusion."""

import re
from collections.abc import Callable
from itertools import pairwise

from symlearn.notation.tex.indices import ANY, index_letters
from symlearn.notation.tex.nodes import INFINITY, ONE, Node, families, free_names, make
from symlearn.readers.latex.hypotheses import Hypothesis
from symlearn.readers.latex.vocabulary import RESTRICTING, Mode


def over(formula: Node, variable: Node, first: Node, last: Node) -> Node:
    return make("all", formula, variable, first, last) if variable in free_names(formula) else formula


def is_universal(read: Hypothesis) -> bool:
    return re.search(r"\b(all|every|each|any)\b", f"{read.clause.cue} {read.clause.text}") is not None


def bind_ranges(read: list[Hypothesis], concluded: Callable[[], frozenset[str]]) -> None:
    """`concluded` gives the free names of the sentence's conclusions, for which a range must stay too."""
    for first, second in pairwise(read):
        if _is_unread_range(second):
            _drop_pointwise(first, second.names)
        if _is_unread_range(first):
            _drop_pointwise(second, first.names)
    for ranging in (x for x in read if x.clause.mode == Mode.FOR and x.clause.governed):
        near = [x for x in read if x.clause.mode != Mode.FOR and x.clause.trailing == ranging.clause.trailing]
        for variable in (x for x in ranging.subjects if x.is_letter):
            if [own for own in near if variable not in own.subjects and _bind(variable, ranging, own)]:
                ranging.is_absorbed = variable.text not in concluded()


def _is_unread_range(read: Hypothesis) -> bool:
    is_restricted = RESTRICTING.search(" ".join(read.description.rest)) is not None
    return read.clause.mode == Mode.FOR and (is_restricted or not all(said.whole for said in read.said))


def _drop_pointwise(own: Hypothesis, indices: frozenset[str]) -> None:
    """What holds on a range that was not read must not be assumed at every index."""
    kept = [x for x in own.formulas if indices.isdisjoint(families(*index_letters(x)))]
    if kept != own.formulas:
        own.formulas = kept
        own.description.rest.append("range")


def _bind(variable: Node, ranging: Hypothesis, own: Hypothesis) -> bool:
    """Quantify a hypothesis over the variable, if it speaks of it; and say whether it does."""
    if any(variable in index_letters(x) for x in (*own.formulas, *own.subjects)):
        first, last = _ends(variable, ranging) or (ANY, ANY)
        own.formulas = [over(formula, variable, first, last) for formula in own.formulas]
        own.members = own.members or (variable, first, last)
        own.counts += [last] if last.is_letter else []
        if not ranging.is_whole or (first == ANY and ranging.formulas):
            own.description.rest.append("range")
        return True
    is_definition = any(x.text == "==" and x.args[0].op in ("name", "apply") for x in own.formulas)
    if is_universal(ranging) and variable.text in families(*own.formulas) and not is_definition:
        own.formulas = [x for x in own.formulas if variable.text not in families(x)]
        own.description.rest.append("quantified")
        return True
    return False


def _ends(variable: Node, ranging: Hypothesis) -> tuple[Node, Node] | None:
    for said in ranging.said:
        if variable in said.ranges:
            return said.ranges[variable]
    first, last = ONE, INFINITY
    for formula in (x for x in ranging.formulas if x.text in ("<", "<=", ">", ">=")):
        lesser, greater = formula.args if formula.text[0] == "<" else formula.args[::-1]
        if greater == variable:
            first = lesser if "=" in formula.text else make("+", lesser, ONE)
        elif lesser == variable:
            last = greater if "=" in formula.text else make("+", greater, make("neg", ONE))
    return (first, last) if any(variable in x.args for x in ranging.formulas) else None
