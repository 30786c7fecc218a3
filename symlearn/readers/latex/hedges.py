"""The signs in a sentence that its display is not asserted for all values."""

from collections.abc import Iterator
from itertools import pairwise

from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.clauses import Clause
from symlearn.readers.latex.hypotheses import Hypothesis
from symlearn.readers.latex.items import Item, Kind, states_relation
from symlearn.readers.latex.notes import DEMANDS, EQUATIONS, EVERYTHING
from symlearn.readers.latex.vocabulary import ASSUMING, Mode

Hedge = tuple[str, str]  # the kind of display that it is about, and the reason
_QUOTED_WORDS = 4


def narrating(clauses: list[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.mode not in (*ASSUMING, Mode.REMARK)]


def free_text(clauses: list[Clause]) -> str:
    """The words that are no part of a hypothesis."""
    others = narrating(clauses)
    return " ".join(f"{x.cue} {x.text}" for x in clauses if x in others or not x.formulas)


def known_words(clauses: list[Clause], read: list[Hypothesis], has_choice: bool) -> Iterator[Hedge]:
    """`has_choice` says whether a value has been given, to which "this choice" may refer."""
    has_range = any(x.clause.mode == Mode.FOR and x.subjects for x in read)
    has_reason = any(x.mode == Mode.SINCE and x.formulas for x in clauses)
    phrases = [(EVERYTHING, vocabulary.HEDGE), (EQUATIONS, vocabulary.SOLVING)]
    phrases += [] if has_range or has_reason else [(EVERYTHING, vocabulary.QUOTING)]
    phrases += [] if has_choice else [(EVERYTHING, vocabulary.CHOOSING)]
    text = free_text(clauses)
    for kind, phrase in phrases:
        if found := phrase.search(text):
            yield kind, f'the sentence says "{found[0].strip()}"'


def other_words(
    items: list[Item], clauses: list[Clause], read: list[Hypothesis], in_statement: bool
) -> Iterator[Hedge]:
    """Words that are not understood still matter, by where they stand."""
    others = narrating(clauses)
    formulas = [item for clause in others for item in clause.formulas]
    for item, after in pairwise(x for x in items if x.kind != Kind.RESUME):
        is_stated = item.display is not None or (
            in_statement and item in formulas and states_relation([item])
        )
        if is_stated and after.text in vocabulary.VERBS:  # as in "[display] implies"
            yield EVERYTHING, "the sentence speaks about the display"
    if any(box.text == "\\to" for item in formulas for box in item.row):
        yield EVERYTHING, "the sentence speaks of a limit"
    has_aside = any(item.kind == Kind.RESUME for item in items)  # such as the name of an inequality
    for clause in () if has_aside else others:
        shown = [k for k, item in enumerate(clause.items) if item.display is not None]
        if shown and (words := _telling(clause.items[shown[0] :])):
            yield EVERYTHING, f'the sentence goes on with "{words}"'
    loose = [*(x for x in others if x.mode != Mode.SINCE), *(x.clause for x in read if not x.subjects)]
    if words := _telling([item for clause in loose for item in clause.items]):
        yield DEMANDS, f'it may be a condition, beside "{words}"'


def _telling(items: list[Item]) -> str:
    words = [x.text for x in items if x.kind == Kind.WORD and x.text not in vocabulary.NEUTRAL]
    return " ".join(words[:_QUOTED_WORDS])
