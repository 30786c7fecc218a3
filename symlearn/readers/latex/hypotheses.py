"""Turn the clauses of a sentence that assume something into notes."""

import itertools
import re
from dataclasses import dataclass, field, replace

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.boxes import Box, source
from symlearn.notation.tex.conditions import Said, read_condition
from symlearn.notation.tex.factors import unread
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.nodes import (
    INFINITY,
    ONE,
    ZERO,
    Node,
    compare,
    families,
    free_names,
    make,
    walk,
)  # fmt: skip
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.problems import ANY, index_letters
from symlearn.readers.latex.clauses import Clause, spoken
from symlearn.readers.latex.descriptions import Description, describe
from symlearn.readers.latex.displays import has_relation
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import EVERYTHING, RANDOMNESS, Context, Note, doubt, given
from symlearn.readers.latex.vocabulary import REFERRING, Mode

COUNTING_LETTERS = frozenset("dijklmnKMNT")
_GENERIC_LETTERS = frozenset("abcstuvwxyz")  # these may be negative without anyone's saying so
_WITHIN = re.compile(
    r"(?:(?:taking |takes? |with )?values |bounded |supported |lying |lies? )?(?:in|on|from)(?: "
    r"the)?(?: interval)?$"
)
_COUNTED = re.compile(
    r"\$(\d+) (?:samples|points|examples|rounds|steps|iterations|arms|experts|trials)\b|of (?:size|"
    r"length) \$(\d+)"
)
_MINIMISER = re.compile(
    r"\$0 (?:be|is|denotes?) (?:an?|the|any)(?: global| unique)? minimi[sz]er(?: of \$1)?$"
)
_NEGATING = frozenset(("not", "or", "unless", "except", "either", "neither", "no", "if"))


@dataclass
class Hypothesis:
    """One clause, read."""

    clause: Clause
    place: Place
    description: Description
    said: list[Said] = field(default_factory=list)
    subjects: list[Node] = field(default_factory=list)
    members: tuple[Node, Node, Node] | None = None  # the index and the ends, if the subjects are a list
    formulas: list[Node] = field(default_factory=list)
    counts: list[Node] = field(default_factory=list)
    is_absorbed: bool = False  # as the range of another hypothesis

    @property
    def names(self) -> frozenset[str]:
        terms = (*self.subjects, *self.description.parameters, *self.formulas)
        return families(*terms).union(*(said.names for said in self.said))

    @property
    def quoted(self) -> str:
        words = [
            f"${source(x.row)}$" if x.kind == Kind.MATH else x.text
            for x in self.clause.items
            if x.kind != Kind.REFERENCE
        ]
        text = " ".join([self.clause.cue, *words]).replace("$ -", "$-").strip()
        return f'"{text if len(text) <= 80 else text[:77] + "..."}"'


def _with_sets_joined(items: list[Item]) -> list[Item]:
    """Read "$x$ in $[0, 1]$" and "$X$ with values in $[a, b]$" as one formula."""
    places = [k for k, item in enumerate(items) if item.kind == Kind.MATH]
    for before, k in itertools.pairwise(places):
        within = _WITHIN.search(spoken(items[before + 1 : k]))
        if within and not has_relation(items[k].row) and not has_relation(items[before].row):
            joined = replace(items[before], row=(*items[before].row, Box("\\in"), *items[k].row))
            return [*items[:before], joined, *items[before + 1 : k - len(within[0].split())], *items[k + 1 :]]
    return items


def read_clause(clause: Clause, place: Place, grammar: Grammar, previous: Hypothesis | None) -> Hypothesis:
    continues = previous is not None and (not clause.cue or clause.mode == Mode.WHERE)
    items = clause.items
    if (
        continues
        and previous
        and previous.clause.formulas
        and _WITHIN.match(spoken(items[:-1]))
        and clause.formulas
    ):
        items = [previous.clause.formulas[0], *items]
    items = _with_sets_joined(items)
    rows, text = [x.row for x in items if x.kind == Kind.MATH], spoken(items)
    terms = [unread(row) if has_relation(row) else grammar.expression(row) for row in rows]
    counted = [int(a or b) for a, b in _COUNTED.findall(text) if terms[int(a or b)].is_letter]
    is_minimiser = _MINIMISER.match(text) is not None and terms[0].op == "name"
    description = describe("" if is_minimiser else _COUNTED.sub("", text) if counted else text, terms)
    found = Hypothesis(
        clause, items[0].place if items else place, description, counts=[terms[k] for k in counted]
    )
    for k, row in enumerate(rows):
        if k not in description.used and k not in counted and not (is_minimiser and k):
            found.said.append(said := read_condition(row, grammar))
            found.subjects += said.subjects
            found.formulas += said.formulas
            found.counts += said.counts
            found.members = found.members or said.members
    if is_minimiser:
        functions = terms[1:] or [Node("name", text=x) for x in grammar.lexicon.functions]
        description.flags.add("minimiser" if len(functions) == 1 else "unread")
        description.parameters += functions[:1]
    if not found.said and continues and previous:
        found.subjects, found.members = previous.subjects, previous.members
    if description.rest == ["or"] and all(said.whole and said.formulas for said in found.said):
        found.formulas, description.rest = [make("or", *(make("and", *x.formulas) for x in found.said))], []
    elif _NEGATING & set(description.rest):
        found.formulas, description.facts, description.sort, description.qualities = [], [], None, []
    return found


def share_plurals(read: list[Hypothesis]) -> None:
    """In "let $n > 0$ and $k > 0$ be integers", the last word speaks of both."""
    for k, own in enumerate(read):
        if not own.description.is_plural or len(own.subjects) != 1 or own.members or not own.clause.formulas:
            continue
        is_after = own.clause.items[0].kind == Kind.MATH
        step = -1 if is_after else 1
        for j in range(k + step, -1 if is_after else len(read), step):
            other, later = read[j], read[max(j, j - step)]
            if later.clause.cue or any(item.kind != Kind.MATH for item in other.clause.items):
                break
            is_counting = all(x.text in COUNTING_LETTERS for x in other.subjects)
            if not other.formulas or (own.description.sort == Sort.INT and is_counting):
                other.description = own.description


def bind_ranges(read: list[Hypothesis], concluded: frozenset[str]) -> None:
    """In "suppose a_t > 0 for all t in [T]", the range belongs to the hypothesis alone."""
    for ranging in (x for x in read if x.clause.mode == Mode.FOR and x.clause.governed):
        for variable in (x for x in ranging.subjects if x.is_letter):
            is_universal = re.search(
                r"\b(all|every|each|any)\b", f"{ranging.clause.cue} {ranging.clause.text}"
            )
            ends = _ends(variable, ranging)
            for own in (
                x for x in read if x.clause.mode != Mode.FOR and x.clause.trailing == ranging.clause.trailing
            ):
                is_index = any(variable in index_letters(x) for x in (*own.formulas, *own.subjects))
                if is_index and variable not in own.subjects:
                    own.formulas = [_over(x, variable, ends or (ANY, ANY)) for x in own.formulas]
                    own.members = own.members or (variable, *(ends or (ANY, ANY)))
                    own.counts += ranging.counts + [x for x in (ends or ())[1:] if x.is_letter]
                    own.description.rest += (
                        []
                        if ends
                        or not (
                            ranging.formulas
                            or ranging.description.rest
                            or not all(x.whole for x in ranging.said)
                        )
                        else ["range"]
                    )
                elif (
                    is_universal
                    and variable.text in families(*own.formulas)
                    and not any(map(_is_equation, own.formulas))
                ):
                    if variable in own.subjects:
                        continue
                    own.formulas = [x for x in own.formulas if variable.text not in families(x)]
                    own.description.rest.append("quantified")
                else:
                    continue
                ranging.is_absorbed = variable.text not in concluded


def _is_equation(formula: Node) -> bool:
    return formula.text == "==" and formula.args[0].op in ("name", "apply")


def _over(formula: Node, variable: Node, ends: tuple[Node, Node]) -> Node:
    return make("all", formula, variable, *ends) if variable in free_names(formula) else formula


def _ends(variable: Node, ranging: Hypothesis) -> tuple[Node, Node] | None:
    for said in ranging.said:
        if variable in said.ranges:
            return said.ranges[variable]
    low, high = None, INFINITY
    for formula in (x for x in ranging.formulas if x.text in ("<", "<=", ">", ">=")):
        lesser, greater = formula.args[:: 1 if formula.text[0] == "<" else -1]
        if greater == variable:
            low = lesser if "=" in formula.text else make("+", lesser, ONE)
        elif lesser == variable:
            high = greater if "=" in formula.text else make("+", greater, make("neg", ONE))
    if low is None and high != INFINITY:
        low = ONE
    return None if low is None else (low, high)


def _has_lower_bound(subject: Node, formulas: list[Node]) -> bool:
    for formula in (x for whole in formulas for x in walk(whole) if x.op == "compare"):
        sides = {"<": formula.args[1:], ">": formula.args[:1], "=": formula.args[:1]}.get(formula.text[0], ())
        if any(subject.family == side.family and side.op == "name" for side in sides):
            return True
        if formula.text[0] == "<" and formula.args[0].text == "abs" and subject in formula.args[0].args:
            return True
    return False


def definition(formula: Node, context: Context, may_be_function: bool) -> Node | None:
    """What an equation defines, if it can be used to replace a name."""
    formula = formula.args[0] if formula.op == "all" else formula
    if formula.op != "compare" or formula.text != "==":
        return None
    head, body = formula.args
    defined = head.args[0] if head.op == "apply" else head
    parameters = [*defined.args, *(head.args[1:] if head.op == "apply" else ())]
    if defined.op != "name" or not any(free_names(defined)) or (head.op == "apply" and not may_be_function):
        return None
    if parameters and not (all(x.is_letter for x in parameters) and set(parameters) & set(free_names(body))):
        return None
    reached = set(families(body))
    for _ in range(3):
        reached |= {
            name
            for x in context
            if x.head is not None and families(x.head) & reached - families(*x.head.args[1:])
            for name in x.names
        }
    is_integer = context.sorts().get(defined.family) == Sort.INT and body.text not in ("ceil", "floor")
    return None if defined.family in reached or is_integer else head


def notes_of(read: Hypothesis, context: Context, introduces: bool) -> list[Note]:
    """`introduces` says whether its subjects are new variables, and not quantities that are known already."""
    place, description, found = read.place, read.description, list[Note]()
    described = [fact(subject) for fact in description.facts for subject in read.subjects]
    if "minimiser" in description.flags:
        described.append(compare(make("grad", description.parameters[0], read.subjects[0]), "==", ZERO))
    formulas = [
        *read.formulas,
        *(_over(x, read.members[0], read.members[1:]) if read.members else x for x in described),
    ]
    for count in read.counts:
        if not context.knows(count.text):
            found += [
                given(place, compare(count, ">=", ONE)),
                Note(place, families(count), introduces=introduces),
            ]
        found.append(Note(place, families(count), sort=Sort.INT, is_fixed=True))
    for subject in read.subjects:
        found += _about(subject, read, formulas, introduces)
    fixed = context.fixed().union(*(x.names for x in found if x.is_fixed))
    may_be_function = read.clause.mode in (Mode.LET, Mode.WHERE, Mode.CHOOSE) or any(
        x.defines for x in read.said
    )
    is_integer = description.sort == Sort.INT
    for formula in formulas:
        if not is_integer and (head := definition(formula, context, may_be_function)):
            equation = formula.args[0] if formula.op == "all" else formula
            parameters = families(*head.args[1:]) if head.op == "apply" else families(*head.args)
            found.append(Note(place, families(equation) - parameters, formula=equation, head=head))
            continue
        for letter in index_letters(formula):
            formula = formula if letter.text in fixed else make("all", formula, letter, ANY, ANY)
        found.append(given(place, formula))
    for parameter in (
        x for term in description.parameters for x in free_names(term) if not context.knows(x.family)
    ):
        found.append(Note(place, families(parameter), introduces=introduces, is_loose=True))
        if description.sort == Sort.FUNCTION:
            found += [
                given(place, compare(parameter, ">", ZERO)),
                Note(place, families(parameter), sort=Sort.REAL),
            ]
    return found + _doubts(read)


def _about(subject: Node, read: Hypothesis, formulas: list[Node], introduces: bool) -> list[Note]:
    description, family = read.description, subject.family
    sorts = [said.sorts[family] for said in read.said if family in said.sorts]
    sort = (
        description.sort
        if description.sort and sorts[:1] in ([], [Sort.REAL], [Sort.FUNCTION])
        else next(iter(sorts), None)
    )
    is_bounded = _has_lower_bound(subject, formulas)
    if sort == Sort.REAL and formulas and not description.sort:  # an interval may hold integers too
        sort = None
    is_generic = (
        subject.text in _GENERIC_LETTERS
        or sort not in (None, Sort.INT)
        or (sort == Sort.INT and subject.text not in COUNTING_LETTERS)
    )
    note = Note(
        read.place,
        frozenset([family]),
        sort=sort,
        introduces=introduces,
        is_loose=not (is_bounded or is_generic),
    )
    note = replace(note, is_fixed=subject.is_letter and (is_bounded or read.clause.mode == Mode.LET))
    laws = [said.laws[family] for said in read.said if family in said.laws]
    if sort == Sort.RANDOM:
        law = next(iter([*laws, *description.qualities]), None)
        note = replace(
            note, law=law and (subject, law), independent=bool(description.flags & {"independent", "alike"})
        )
    elif sort == Sort.FUNCTION and (description.qualities or "differentiable" in description.flags):
        note = replace(note, properties=tuple(description.qualities))
    return [note]


def _doubts(read: Hypothesis) -> list[Note]:
    description, why = read.description, f"{read.quoted} was not read in full"
    has_law = bool(description.qualities) or any(said.laws for said in read.said)
    is_partial = (
        description.rest or not all(said.whole for said in read.said) or "unread" in description.flags
    )
    is_partial = (
        is_partial or "minimiser" in description.flags or ("alike" in description.flags and not has_law)
    )
    found = [doubt(read.place, [RANDOMNESS], why)] if "chance" in description.flags else []
    if read.names and (is_partial or _has_untranslatable(read.formulas)):
        found.append(doubt(read.place, read.names, why))
    is_general = (
        read.clause.mode in (Mode.SUPPOSE, Mode.IF) and not read.clause.formulas and not read.subjects
    )
    if description.rest and (
        is_general or (REFERRING.search(" ".join(description.rest)) and not read.subjects)
    ):
        found.append(doubt(read.place, [EVERYTHING], why))
    return found


def _has_untranslatable(formulas: list[Node]) -> bool:
    return any(x.op in ("either", "O") for formula in formulas for x in walk(formula))
