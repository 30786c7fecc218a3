r"""What a formula says as a hypothesis: a, b > 0, or t \in [T], or X \sim N(0, 1), or \eta := 1/L."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, listed, source, split
from symlearn.notation.tex.factors import call
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.names import lifted, stem
from symlearn.notation.tex.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Node,
    compare,
    families,
    free_names,
    make,
    number,
    substituted,
)
from symlearn.notation.tex.patterns import general_term
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.unread import unread

OTHER = "other"  # the sort of a matrix, a set or anything else that the claim language lacks
_NUMBER_SET = re.compile(r"(?:\\math(?:bb|bf|rm)\{([RNZ])\}|\\Re)(.*)")
_SIGNED = {"+": ">=", "++": ">", ">0": ">", "\\ge0": ">=", "0": ">=", "0+": ">=", "*": ">", "+*": ">"}
_LAWS = {
    "normal": "N N_cal Normal Gaussian", "bernoulli": "Ber Bern Bernoulli", "binomial": "Bin Binom Binomial",
    "poisson": "Poi Pois Poisson", "uniform": "U U_cal Unif Uniform", "exponential": "Exp Exponential",
    "laplace": "Lap Laplace",
}  # fmt: skip
_ONE_PARAMETER = ("bernoulli", "poisson", "exponential")


@dataclass
class Said:
    subjects: list[Node] = field(default_factory=list)  # the names that it is about
    formulas: list[Node] = field(default_factory=list)
    sorts: dict[str, str] = field(default_factory=dict)  # by family
    laws: dict[str, Node] = field(default_factory=dict)
    ranges: dict[Node, tuple[Node, Node]] = field(default_factory=dict)  # of integers, as in t = 1, ..., T
    counts: list[Node] = field(default_factory=list)  # the n of a_1, ..., a_n
    members: tuple[Node, Node, Node] | None = None  # the index and the ends of such a list
    names: frozenset[str] = frozenset()  # every family that it mentions
    defines: bool = False  # it has :=
    whole: bool = True  # nothing was left unread

    def add(self, formulas: list[Node]) -> None:
        """A formula about the members of a list holds for each of them."""
        for formula in formulas:
            is_general = self.members and self.members[0] in free_names(formula)
            self.formulas.append(
                make("all", formula, *self.members) if self.members and is_general else formula
            )


def read_condition(row: Row, grammar: Grammar) -> Said:
    said = Said(names=families(unread(row)))
    try:
        for part in conjuncts(row):
            _read(part, grammar, said)
    except Unread:
        said.whole = False
    said.names = families(*said.subjects, *said.formulas, *said.counts) if said.whole else said.names
    return said


def conjuncts(row: Row) -> list[Row]:
    """Commas part `x > 0, y > 0`, but not `x, y > 0`, `0 < x, y < 1` or `t = 1, ..., T`."""
    parts, waiting = list[Row](), list[Row]()  # `waiting` has the items since the last relation
    for item in filter(None, split(row, lambda box: box.text in (",", ";", "\\quad"))[0]):
        if not _signs(item):
            waiting.append(item)
            continue
        if parts and _shares_bounds(parts[-1], item):
            parts[-1] = _with_commas([parts[-1], *waiting, item])
        elif parts and waiting and not _is_name(waiting[0]):  # they end a range
            parts[-1:] = [_with_commas([parts[-1], *waiting]), item]
        else:
            parts.append(_with_commas([*waiting, item]))
        waiting = []
    return [*parts[:-1], _with_commas([*parts[-1:], *waiting])] if waiting else parts


def _with_commas(items: list[Row]) -> Row:
    return tuple(box for item in items for box in (Box(",", item[0].place), *item))[1:]


def _signs(row: Row) -> list[str]:
    return [box.text for box in row if box.text in symbols.RELATIONS]


def _is_name(row: Row) -> bool:
    return len(row) == 1 and bool(stem(lifted(row[0])))


def _shares_bounds(left: Row, right: Row) -> bool:
    """As 0 < a and b < 1 do in 0 < a, b < 1."""
    signs = {*_signs(left), *_signs(right)}
    before, after = (split(row, lambda box: box.text in signs)[0] for row in (left, right))
    are_names = len(before) == 2 and not _is_name(before[0]) and _is_name(before[1]) and _is_name(after[0])
    return are_names and before[1] != after[0] and (signs <= {"<", "\\le"} or signs <= {">", "\\ge"})


def _terms(row: Row, grammar: Grammar, said: Said) -> list[Node]:
    """The items of a list, or its general member."""
    if len(row) == 1 and row[0].text in ("(", "\\{") and row[0].close:
        box = row[0]
        if box.sub:  # (a_t)_{t=1}^T
            members = _terms(box.inside, grammar, said)
            try:
                (index, *_), first, last = grammar.limits(replace(box, text="\\sum"), ())
                if not last.text.startswith("last_"):
                    said.members = index, first, last
                    said.counts += [last] if last.is_letter else []
            except Unread:
                pass
            return members
        if box == box.bare and len(listed(box.inside)) > 1:
            raise Unread("a tuple")
    pieces, dots = split(row, lambda box: box.text == "\\dots")
    start, *end = ([grammar.expression(item) for item in listed(piece) if item] for piece in pieces)
    if not dots or not start or any(box.text in ("+", "\\cdot") for box in row):
        return [grammar.expression(item) for item in listed(row)]
    if len(dots) > 1 or not (end[0] or start[1:]):
        raise Unread("the list is not read")
    term, index, first, last = general_term(start[:1], end[0][-1] if end[0] else start[-1])
    said.members = index, first, last if end[0] else INFINITY
    said.counts += [last] if last.is_letter else []
    return [term]


def _read(row: Row, grammar: Grammar, said: Said) -> None:
    if len(row) > 2 and row[1].text == ":" and any(box.text in ("\\to", "\\mapsto") for box in row):
        _function(row, grammar, said)
        return
    sides, boxes = split(row, lambda box: box.text in symbols.RELATIONS)
    signs = [box.text for box in boxes]
    if not all(sides):
        raise Unread("a side is missing")
    if signs == ["="] and _is_name(sides[0]) and _lists_members(sides[0][0], sides[1]):
        _read(sides[1][0].inside, grammar, said)
        return
    is_range = signs == ["="] and grammar.integer_range(sides[1]) and len(listed(sides[1])) > 1
    if is_range or signs[-1:] == ["\\in"] or signs == ["\\sim"]:
        members = _terms(sides[0] if signs[0] in symbols.DEFINING else sides[-2], grammar, said)
        said.subjects += [x for x in members if x.op == "name"]
        if len(signs) > 1:
            _read(row[: -len(sides[-1]) - 1], grammar, said)
        for member in members:
            (_law if signs == ["\\sim"] else _member)(member, sides[-1], grammar, said)
        return
    if any(source(side) == "\\dots" for side in sides):
        _monotone(sides, signs, grammar, said)
        return
    terms = [_terms(side, grammar, said) for side in sides]
    lone = [[x for x in side if x.op == "name" and any(free_names(x))] for side in terms]
    said.subjects += [x for side in lone[1:-1] for x in side] or lone[0] or lone[-1]
    if not signs and not all(x.op in ("name", "apply") for x in terms[0]):
        raise Unread("a term alone says nothing")
    for (lefts, rights), sign in zip(pairwise(terms), signs, strict=True):
        if sign in symbols.DEFINING:
            said.defines = True
            lefts, rights = (rights, lefts) if sign == "=:" else (lefts, rights)
        elif sign not in symbols.COMPARISONS:
            raise Unread("the relation is not read")
        op = symbols.COMPARISONS.get(sign, "==")
        if op == "==" and len(rights) > 1:
            raise Unread("a list of values")
        is_finiteness = sign == "<" and rights == [INFINITY]  # true of every real number
        said.add([] if is_finiteness else [compare(a, op, b) for a in lefts for b in rights])


def _lists_members(whole: Box, row: Row) -> bool:
    r"""As in p = (p_1, \dots, p_n)."""
    items = listed(row[0].inside) if len(row) == 1 and row[0].text == "(" else []
    return {source(x.bare for x in item) for item in items} == {source([whole]), "\\dots"}


def _monotone(sides: list[Row], signs: list[str], grammar: Grammar, said: Said) -> None:
    r"""A chain such as a_1 \ge a_2 \ge \dots \ge a_n > 0."""
    gap = [source(side) for side in sides].index("\\dots")
    if not 0 < gap < len(sides) - 1 or any(sign not in symbols.COMPARISONS for sign in signs):
        raise Unread("the chain is not read")
    terms = [grammar.expression(side) for side in sides]
    start = next(k for k in range(gap) if terms[k].family == terms[gap - 1].family)
    term, index, first, last = general_term(terms[start : start + 1], terms[gap + 1])
    step = compare(term, symbols.COMPARISONS[signs[gap]], substituted(term, {index: make("+", index, ONE)}))
    said.subjects.append(term)
    said.counts += [last] if last.is_letter else []
    said.formulas.append(make("all", step, index, first, make("+", last, make("neg", ONE))))
    outer = [k for k in range(len(signs)) if not start <= k <= gap]
    said.formulas += [compare(terms[k], symbols.COMPARISONS[signs[k]], terms[k + 1]) for k in outer]


def _function(row: Row, grammar: Grammar, said: Said) -> None:
    subject = grammar.expression(row[:1])
    domain, *_, values = split(row[2:], lambda box: box.text in ("\\to", "\\mapsto"))[0]
    said.subjects.append(subject)
    on_vectors = (found := _NUMBER_SET.fullmatch(source(domain))) and re.fullmatch(r"\^[a-zA-Z]", found[2])
    to_numbers = (found := _NUMBER_SET.fullmatch(source(values))) and not found[2].startswith("^")
    said.sorts[subject.family] = Sort.FUNCTION if to_numbers else OTHER
    if not on_vectors or not found or found[2]:
        raise Unread("only a function from all vectors to the reals is read whole")


def _member(member: Node, row: Row, grammar: Grammar, said: Said) -> None:
    sort, formulas = Sort.REAL.value, list[Node]()
    if (bounds := grammar.interval(member, row)) is not None:
        formulas = bounds
    elif ends := grammar.integer_range(row):
        sort, said.ranges[member] = Sort.INT, ends
        formulas = [
            compare(ends[0], "<=", member),
            *([] if ends[1] == INFINITY else [compare(member, "<=", ends[1])]),
        ]
        said.counts += [ends[1]] if ends[1].is_letter else []
    elif found := _NUMBER_SET.fullmatch(source(row)):
        sort, formulas = _number_set(member, found[1] or "R", found[2])
        if sort == Sort.INT and formulas:
            said.ranges[member] = (
                ZERO if formulas[0].args[1] == ZERO and formulas[0].text == ">=" else ONE,
                INFINITY,
            )
    elif len(row) == 1 and row[0].text == "\\{" and row[0] == row[0].bare:
        values = [x for item in listed(row[0].inside) for x in _values(item, grammar)]
        formulas = [make("or", *(compare(member, "==", value) for value in values))]
    else:
        if member.op == "name" and row[-1].sup and row[-1].close and len(row) == 1:  # [0, 1]^d
            said.sorts[member.family] = Sort.VECTOR
        raise Unread("the set is not read")
    said.add(formulas)
    if member.op == "name":
        said.sorts[member.family] = sort
    if sort == OTHER:
        raise Unread("a matrix")


def _values(item: Row, grammar: Grammar) -> list[Node]:
    signs = 2 if item and item[0].text == "\\pm" else 1
    value = grammar.expression(item[signs - 1 :])
    if value.op == "unread":
        raise Unread("the set is not read")
    return [make("neg", value), value][-signs:]


def _number_set(member: Node, letter: str, scripts: str) -> tuple[str, list[Node]]:
    """Authors differ on whether 0 is natural or in R_+. It is left out of N, and kept in R_+."""
    mark = re.sub(r"[_^{} ]", "", scripts)
    if least := re.fullmatch(r"(\\ge|>)([0-9]+)", mark):
        bounds = [compare(member, symbols.COMPARISONS[least[1]], number(least[2]))]
    elif (letter != "R" and mark in ("+", "*", "++")) or (letter == "N" and not mark):
        bounds = [compare(member, ">=", ONE)]
    elif mark in _SIGNED and (letter, mark) != ("R", "*"):
        bounds = [compare(member, _SIGNED[mark], ZERO)]
    elif letter == "N" and mark == "\\cup\\0\\":
        bounds = [compare(member, ">=", ZERO)]
    elif not mark:
        bounds = []
    elif letter == "R" and scripts.startswith("^"):
        return (OTHER if "\\times" in mark else Sort.VECTOR), []
    else:
        raise Unread("the set is not read")
    return (Sort.REAL if letter == "R" else Sort.INT), bounds


def _law(member: Node, row: Row, grammar: Grammar, said: Said) -> None:
    if member.op != "name":
        raise Unread("the law is not read")
    said.sorts.setdefault(member.family, Sort.RANDOM)
    if source(row[:1]).startswith("\\chi") and source(row[0].sup) == "2" and (row[0].sub or row[1:]):
        said.laws[member.family] = call("chi2", grammar.expression(row[0].sub or row[1].inside))
        return
    law = next((law for law, spellings in _LAWS.items() if stem(row[0]) in spellings.split()), None)
    if not law or len(row) != 2 or row[1].text not in ("(", "[") or row[0] != row[0].bare:
        raise Unread("the law is not read")
    inside = row[1].inside[0].inside if [box.text for box in row[1].inside] == ["["] else row[1].inside
    parameters = [grammar.expression(item) for item in listed(inside)]
    if any(x.partition("_")[0] in ("I", "I[]", "Sigma") for x in families(*parameters)):
        said.sorts[member.family] = OTHER
        raise Unread("a random vector")
    if len(parameters) != (1 if law in _ONE_PARAMETER else 2):
        raise Unread("the law is not read")
    said.laws[member.family] = call(law, *parameters)
