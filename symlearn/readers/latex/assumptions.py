"""Turn a hypothesis into notes: what it declares, defines and assumes, and what it leaves in doubt."""

from collections.abc import Iterator
from dataclasses import replace

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.indices import ANY, index_letters
from symlearn.notation.tex.nodes import ONE, ZERO, Node, compare, families, free_names, make, walk
from symlearn.notation.tex.places import Place
from symlearn.readers.latex.hypotheses import Hypothesis
from symlearn.readers.latex.notes import (
    EVERYTHING,
    RANDOMNESS,
    Context,
    Note,
    Role,
    defined_name,
    doubt,
    given,
)
from symlearn.readers.latex.ranges import over
from symlearn.readers.latex.vocabulary import COUNTING_LETTERS, REFERRING, Mode

_GENERIC_LETTERS = frozenset("abcstuvwxyz")  # these may be negative without anyone's saying so


def notes_of(read: Hypothesis, context: Context, introduces: bool) -> list[Note]:
    """`introduces` says whether its subjects are new variables, and not quantities that are there already."""
    place, description, found = read.place, read.description, list[Note]()
    described = [fact(subject) for fact in description.facts for subject in read.subjects]
    if "minimiser" in description.flags:
        described.append(compare(make("grad", description.parameters[0], read.subjects[0]), "==", ZERO))
    formulas = [*read.formulas, *(over(x, *read.members) if read.members else x for x in described)]
    if "normalised" in description.flags and read.members:
        formulas += [compare(make("sum", subject, *read.members), "==", ONE) for subject in read.subjects]
    for count in read.counts:
        if not context.knows(count.text):
            found += [
                given(place, compare(count, ">=", ONE)),
                Note(place, families(count), introduces=introduces),
            ]
        found.append(Note(place, families(count), sort=Sort.INT, is_fixed=True))
    found += [replace(_about(subject, read, formulas), introduces=introduces) for subject in read.subjects]
    fixed = context.fixed().union(*(note.names for note in found if note.is_fixed))
    may_be_function = read.clause.mode in (Mode.LET, Mode.WHERE, Mode.CHOOSE) or any(
        x.defines for x in read.said
    )
    for formula in formulas:
        if _is_opaque_definition(formula):
            found += [
                given(place, formula, Role.FACT),
                doubt(place, families(formula.args[0]), _partly(read)),
            ]
            continue
        defining = (
            None if description.sort == Sort.INT else definition(place, formula, context, may_be_function)
        )
        for letter in (x for x in index_letters(formula) if x.text not in fixed):
            formula = make("all", formula, letter, ANY, ANY)
        found.append(defining or replace(given(place, formula), on_an_event="chance" in description.flags))
    for parameter in (x for term in description.parameters for x in free_names(term)):
        if not context.knows(parameter.family):
            is_modulus = description.sort == Sort.FUNCTION  # as the L of "L-smooth"
            found.append(Note(place, families(parameter), introduces=introduces, is_loose=not is_modulus))
            found += [given(place, compare(parameter, ">", ZERO))] if is_modulus else []
    return [*found, *_doubts(read, context)]


def _is_opaque_definition(formula: Node) -> bool:
    """As w_t := argmin ... is. The author's name is a better unknown than the term."""
    return formula.text == "==" and formula.args[0].op in ("name", "apply") and formula.args[1].op == "unread"


def _partly(read: Hypothesis) -> str:
    return f"{read.quoted} was not read in full"


def definition(place: Place, formula: Node, context: Context, may_be_function: bool) -> Note | None:
    """The note of an equation that can be used to replace a name, as those of eta, eta_t and g(x) can."""
    equation = formula.args[0] if formula.op == "all" else formula
    if equation.op != "compare" or equation.text != "==":
        return None
    head, body = equation.args
    if head.op != "name" and not (head.op == "apply" and may_be_function):
        return None
    defined = defined_name(head)
    parameters = [*defined.args, *(head.args[1:] if head.op == "apply" else ())]
    is_general = all(x.is_letter for x in parameters) and not set(parameters).isdisjoint(free_names(body))
    # An abbreviation would lose the fact that its value is an integer.
    is_integer = context.sorts().get(defined.family) == Sort.INT and body.text not in ("ceil", "floor")
    if not any(free_names(defined)) or (parameters and not is_general) or is_integer:
        return None
    if defined.family in context.underlying(families(body)):
        return None
    return Note(place, families(equation) - families(*parameters), formula=equation, head=head)


def _has_lower_bound(subject: Node, formulas: list[Node]) -> bool:
    for formula in (x for whole in formulas for x in walk(whole) if x.op == "compare"):
        left, right = formula.args
        bounded = {"<": [right, *(left.args if left.text == "abs" else ())], ">": [left], "=": [left]}
        if any(x.op == "name" and x.family == subject.family for x in bounded.get(formula.text[0], ())):
            return True
    return False


def _sort(subject: Node, read: Hypothesis) -> str | None:
    """Words win over a set of numbers, since an integer or a random variable may lie in an interval."""
    by_set = next((x.sorts[subject.family] for x in read.said if subject.family in x.sorts), None)
    if by_set in (None, Sort.REAL, Sort.FUNCTION) and read.description.sort:
        return read.description.sort
    return None if by_set == Sort.REAL and read.formulas else by_set


def _about(subject: Node, read: Hypothesis, formulas: list[Node]) -> Note:
    description, sort = read.description, _sort(subject, read)
    is_bounded = _has_lower_bound(subject, formulas)
    if sort == Sort.INT:
        is_generic = subject.text not in COUNTING_LETTERS
    else:
        is_generic = sort is not None or subject.text in _GENERIC_LETTERS
    note = Note(
        read.place,
        frozenset([subject.family]),
        sort=sort,
        is_loose=not (is_bounded or is_generic),
        is_fixed=subject.is_letter and (is_bounded or read.clause.mode in (Mode.LET, Mode.EXISTS)),
    )
    if sort == Sort.RANDOM:
        laws = [
            *(x.laws[subject.family] for x in read.said if subject.family in x.laws),
            *description.qualities,
        ]
        independent = bool(description.flags & {"independent", "alike"})
        return replace(note, law=(subject, laws[0]) if laws else None, independent=independent)
    if sort == Sort.FUNCTION and (description.qualities or "differentiable" in description.flags):
        return replace(note, properties=tuple(description.qualities))
    return note


def _doubts(read: Hypothesis, context: Context) -> Iterator[Note]:
    description, flags = read.description, read.description.flags
    has_law = bool(description.qualities) or any(said.laws for said in read.said)
    is_vague = any(x.op in ("either", "O") for formula in read.formulas for x in walk(formula))
    # A point where the gradient vanishes is a minimiser only of a convex function.
    convex = {
        name for x in context if any("convex" in y.text for y in x.properties or ()) for name in x.names
    }
    is_weakened = "minimiser" in flags and not families(*description.parameters) <= convex
    is_weakened |= "unread" in flags or ("alike" in flags and not has_law)
    is_weakened |= "normalised" in flags and not read.members
    about = set(read.names if not read.is_whole or is_vague or is_weakened else ())
    if "chance" in flags:
        about.add(RANDOMNESS)
    if description.rest and not read.subjects:
        is_supposed = read.clause.mode in (Mode.SUPPOSE, Mode.IF) and not read.clause.formulas
        if is_supposed or REFERRING.search(" ".join(description.rest)):
            about.add(EVERYTHING)
    if about:
        yield doubt(read.place, about, _partly(read))
