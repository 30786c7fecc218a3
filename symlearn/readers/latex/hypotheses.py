"""Read a clause that assumes something: its subjects, its formulas, and what its words say of them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.boxes import Box, Row, source, split
from symlearn.notation.tex.conditions import Said, read_condition
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.nodes import Node, families, make, name
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.symbols import RELATIONS
from symlearn.notation.tex.unread import unread
from symlearn.readers.latex.clauses import Clause, spoken
from symlearn.readers.latex.descriptions import Description, describe
from symlearn.readers.latex.displays import has_relation, is_naming
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.vocabulary import COUNTED, COUNTING_LETTERS, RESTRICTING, WEAKENING, Mode

_WITHIN = re.compile(
    r"(?:(?:taking |takes? |with )?values |bounded |lying |lies? |\bsupported on |(?<!\S))"
    r"(?:in|from|(?<=on ))(?: the)?(?: interval)?$"
)
_COUNTED = re.compile(rf"\$(\d+) (?:{COUNTED})\b|of (?:size|length) \$(\d+)")
_HOW_MANY = re.compile(  # as in "$n$ independent random variables"
    rf"\$(\d+) (?!be |are )(?:[a-z-]+ ){{0,3}}?(?:numbers|reals|vectors|variables|copies|draws|{COUNTED})\b"
)
_MINIMISER = re.compile(
    r"\$0 (be|is|denotes?) (an?|the|any)( global| unique)? minimi[sz]er( of \$1)?|minimi[sz]er \$0"
)
_NAMING = re.compile(
    r"\$0 (be|is|denote) an?( [a-z-]+){1,3}|((an?|any|every|each|all) )?((?!the )[a-z-]+ ){1,3}\$0"
)
_UNIFORM = re.compile(r"(uniform(?:ly)?(?: distributed| random| variables?)* (?:on|over|in)) \$1")
_WHOLE_SPACE = re.compile(r"\\mathbb\{R\}\^[a-zA-Z]")
_LONGEST_QUOTE = 80


@dataclass
class Hypothesis:
    clause: Clause
    place: Place
    description: Description
    said: list[Said] = field(default_factory=list)
    subjects: list[Node] = field(default_factory=list)
    members: tuple[Node, Node, Node] | None = None  # the index and the ends, if the subjects are a list
    formulas: list[Node] = field(default_factory=list)
    counts: list[Node] = field(default_factory=list)  # such as the n of "n samples"
    is_absorbed: bool = False  # as the range of another hypothesis

    @property
    def names(self) -> frozenset[str]:
        terms = (*self.subjects, *self.description.parameters, *self.formulas)
        return families(*terms).union(*(said.names for said in self.said))

    @property
    def is_whole(self) -> bool:
        """Whether every word and formula was read."""
        return not self.description.rest and all(said.whole for said in self.said)

    @property
    def quoted(self) -> str:
        items = [x for x in self.clause.items if x.kind != Kind.REFERENCE]
        words = [f"${source(x.row)}$" if x.kind == Kind.MATH else x.text for x in items]
        text = " ".join([self.clause.cue, *words]).replace("$ -", "$-").strip()
        return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}..."'


def read_clause(clause: Clause, place: Place, grammar: Grammar, previous: Hypothesis | None) -> Hypothesis:
    """`previous` is the clause before, if it assumes something too: this one may share its subjects."""
    goes_on = previous is not None and (not clause.cue or clause.mode == Mode.WHERE)
    earlier = previous.clause.formulas[:1] if previous and goes_on else []
    items = _with_sets_joined(_with_law_joined(clause.items), earlier)
    rows, text = [x.row for x in items if x.kind == Kind.MATH], spoken(items)
    terms = [_term(row, grammar) for row in rows]
    place = items[0].place if items else place
    if _MINIMISER.fullmatch(text) and terms[0].op == "name":
        described = previous.subjects if previous and previous.description.sort == Sort.FUNCTION else []
        functions = terms[1:] or described or [name(x) for x in grammar.lexicon.functions]
        flag = "minimiser" if len(functions) == 1 else "unread"
        description = Description(flags={flag}, parameters=functions[:1])
        return Hypothesis(clause, place, description, [Said(terms[:1])], terms[:1])
    counted = [k for pair in _COUNTED.findall(text) if terms[k := int("".join(pair))].is_letter]
    words = _COUNTED.sub("", text) if counted else text
    counted += [k for k in map(int, _HOW_MANY.findall(text)) if source(rows[k]) in COUNTING_LETTERS]
    description = describe(words, terms)
    found = Hypothesis(clause, place, description, counts=[terms[k] for k in dict.fromkeys(counted)])
    for k, row in enumerate(rows):
        is_domain = description.sort == Sort.FUNCTION and _WHOLE_SPACE.fullmatch(source(row))
        is_operand = k in description.used or k in counted
        if is_domain or (is_operand and not has_relation(row)):
            continue
        said = read_condition(row, grammar)
        if is_operand and "chance" not in description.flags:  # as in "with mean $m > 0$"
            said.subjects = []
        if found.said and description.sort == Sort.FUNCTION and f"on ${k}" in text:
            said = Said(names=said.names, whole=False)  # a domain
        found.said.append(said)
        found.subjects += said.subjects
        found.formulas += said.formulas
        found.counts += said.counts
        found.members = found.members or said.members
    is_bounded = found.formulas and all(subject.is_letter for subject in found.subjects)
    is_defined = len(rows) == 1 and is_naming(rows[0]) and clause.mode in (Mode.LET, Mode.WHERE, Mode.CHOOSE)
    if is_defined or (is_bounded and _NAMING.fullmatch(text) and not RESTRICTING.search(text)):
        description.rest = [word for word in description.rest if word in WEAKENING]
    if (
        previous
        and not found.subjects
        and (goes_on or found.said)
        and (description.used or not found.formulas)
    ):
        found.subjects, found.members = previous.subjects, previous.members
    _mind_negations(found)
    return found


def _term(row: Row, grammar: Grammar) -> Node:
    """The formula as a term; or, if it is a relation, its left side."""
    side = split(row, lambda box: box.text in RELATIONS)[0][0]
    return grammar.expression(side) if side else unread(row)


def _with_sets_joined(items: list[Item], earlier: list[Item]) -> list[Item]:
    """Read "$x$ in $[0, 1]$" and "$X$ with values in $[a, b]$" as one formula."""
    if earlier and items[-1:] and items[-1].kind == Kind.MATH and _WITHIN.match(spoken(items[:-1])):
        items = [*earlier, *items]
    for before, k in pairwise(k for k, item in enumerate(items) if item.kind == Kind.MATH):
        between = spoken(items[before + 1 : k])
        within = None if between.startswith("-") else _WITHIN.search(between)
        if within and not has_relation(items[k].row) and not has_relation(items[before].row):
            joined = replace(items[before], row=(*items[before].row, Box("\\in"), *items[k].row))
            words = items[before + 1 : k - len(within[0].split())]
            return [*items[:before], joined, *words, *items[k + 1 :]]
    return items


def _with_law_joined(items: list[Item]) -> list[Item]:
    r"""Read "$X$ is uniform on $[0, 1]$" and "$X$ is a $N(0, 1)$ random variable" as $X \sim ...$."""
    places, text = [k for k, item in enumerate(items) if item.kind == Kind.MATH], spoken(items)
    if len(places) != 2 or any(has_relation(items[k].row) for k in places):
        return items
    subject, law = (items[k] for k in places)
    if uniform := _UNIFORM.search(text):
        row, start = (Box("U"), *law.row), places[1] - len(uniform[1].split())
    elif re.search(r"\$1 (random variables?|-?distributed)", text):
        row, start = law.row, places[1]
    else:
        return items
    joined = replace(subject, row=(*subject.row, Box("\\sim"), *row))
    return [*items[: places[0]], joined, *items[places[0] + 1 : start], *items[places[1] + 1 :]]


def _mind_negations(found: Hypothesis) -> None:
    description = found.description
    if description.rest == ["or"] and found.said and all(x.whole and x.formulas for x in found.said):
        found.formulas = [make("or", *(make("and", *said.formulas) for said in found.said))]
        description.rest = []
    elif WEAKENING & set(description.rest):
        found.formulas, found.description = [], Description(rest=description.rest)


def drop_conditionals(read: list[Hypothesis]) -> None:
    """In "suppose that $y > 0$ whenever $x > 0$", neither is assumed."""
    for own, condition in pairwise(read):
        is_conditional = condition.clause.mode == Mode.IF and condition.clause.is_attached
        if is_conditional and own.clause.mode in (Mode.LET, Mode.SUPPOSE, Mode.WHERE) and own.formulas:
            for part in (own, condition):
                part.formulas = []
                part.description.rest.append("if")


def share_chances(read: list[Hypothesis]) -> None:
    """In "$X > 0$ with probability $1/2$", the second clause qualifies the first."""
    for own, chance in pairwise(read):
        if "chance" in chance.description.flags and chance.clause.cue == "with":
            own.description.flags.add("chance")


def share_plurals(read: list[Hypothesis]) -> None:
    """In "let $n > 0$ and $k > 0$ be integers", the last word speaks of both."""
    for k, own in enumerate(read):
        if not own.description.is_plural or len(own.subjects) != 1 or own.members or not own.clause.formulas:
            continue
        step = -1 if own.clause.items[0].kind == Kind.MATH else 1
        for j in range(k + step, -1 if step < 0 else len(read), step):
            other, later = read[j], read[max(j, j - step)]
            if later.clause.cue or any(item.kind != Kind.MATH for item in other.clause.items):
                break
            is_counting = all(x.text in COUNTING_LETTERS for x in other.subjects)
            if not other.formulas or (own.description.sort == Sort.INT and is_counting):
                other.description = own.description
