"""Read one sentence: add what it assumes to the context, and find the relations that it asserts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import OPPOSITE
from symlearn.notation.tex.conditions import read_condition
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.nodes import families, free_names, make, walk
from symlearn.readers.latex import hedges, vocabulary
from symlearn.readers.latex.assumptions import notes_of
from symlearn.readers.latex.clauses import Clause, spoken
from symlearn.readers.latex.displays import has_relation, is_bound
from symlearn.readers.latex.hypotheses import (
    Hypothesis,
    drop_conditionals,
    read_clause,
    share_chances,
    share_plurals,
)
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import (
    EARLIER,
    EVERYTHING,
    RANDOMNESS,
    Note,
    Role,
    doubt,
    given,
    listed_names,
    opposes,
)
from symlearn.readers.latex.ranges import bind_ranges, is_universal
from symlearn.readers.latex.scopes import Scope
from symlearn.readers.latex.vocabulary import ASSUMING, Mode


@dataclass
class Sentence:
    items: list[Item]
    clauses: list[Clause]
    scope: Scope
    paragraph: int
    grammar: Grammar
    labelled: Mapping[str, Scope]
    then_follows: bool  # the next sentence starts with "Then"
    passing: list[Note] = field(default_factory=list)  # notes that hold only for this sentence
    existing: set[str] = field(default_factory=set)  # names that it says to exist

    def __post_init__(self) -> None:
        self.context, self.genre = self.scope.context, self.scope.genre
        self.text, self.place = spoken(self.items), self.items[0].place
        is_general = self.genre == "text" and vocabulary.STANDING.search(self.text) is not None
        self.is_standing = is_general or self.genre == "assumption"
        own = (note for note in self.context if note.introduces and self.is_own(note))
        self.introduced = frozenset().union(*(note.names for note in own))  # before this sentence

    def add(self, note: Note) -> None:
        is_standing = self.is_standing
        if self.genre == "text" and EVERYTHING in note.names:  # as in "throughout, we use the usual notation"
            is_standing = is_standing and vocabulary.SWEEPING.search(self.text) is not None
            note = replace(note, is_case=True)
        self.context.add(
            replace(note, scope=self.scope.number, paragraph=self.paragraph, is_standing=is_standing)
        )

    def asserted(self) -> Iterator[tuple[Clause, Item]]:
        for clause in self.clauses:
            for item in clause.formulas if clause.mode in (Mode.NARRATE, Mode.CONCLUDE) else ():
                if item.display is not None and not item.is_aside:
                    yield clause, item

    def is_alternative(self, formula: Item) -> bool:
        """Whether an "or" stands beside a formula."""
        items = [x for x in self.items if x.kind not in (Kind.MARK, Kind.RESUME)]
        return "or equivalently" not in self.text and any(
            formula in pair and "or" in (pair[0].text, pair[1].text) for pair in pairwise(items)
        )

    def concludes(self, clause: Clause) -> bool:
        """Whether a clause is a relation in the text, and the point of its sentence."""
        if clause.text not in ("$0", "that $0", "also $0") or not has_relation(clause.formulas[0].row):
            return False
        leads_on = self.then_follows or any(self.asserted()) or any(x.cue == "then" for x in self.clauses)
        return clause.mode == Mode.CONCLUDE or (clause.mode == Mode.NARRATE and not leads_on)

    def assume(self) -> None:
        """Take in every clause but the conclusions, wherever in the sentence it stands."""
        read, previous = list[Hypothesis](), None
        for clause in self.clauses:
            if clause.mode in ASSUMING and not self.imports_hypotheses(clause):
                read.append(previous := read_clause(clause, self.place, self.grammar, previous))
            else:
                previous = None
        share_plurals(read)
        share_chances(read)
        drop_conditionals(read)
        bind_ranges(read, self.concluded)
        self.change_case(read)
        # In "a_i > 0 for some i", the index must be fixed before the bound is taken to hold at every index.
        for hypothesis in sorted(read, key=lambda x: x.clause.cue != "for some"):
            if not hypothesis.is_absorbed:
                self.take(hypothesis)
        for clause in self.clauses:
            for item in clause.formulas if clause.mode not in (*ASSUMING, Mode.REMARK) else ():
                if item.display is None or item.is_aside:
                    self.overhear(clause, item)
        self.hedge(read)

    def concluded(self) -> frozenset[str]:
        rows = (x.row for c in self.clauses if c.mode in (Mode.NARRATE, Mode.CONCLUDE) for x in c.formulas)
        return frozenset().union(*(read_condition(row, self.grammar).names for row in rows))

    def imports_hypotheses(self, clause: Clause) -> bool:
        """A clause such as "under the assumptions of Lemma 2" brings that lemma's hypotheses."""
        labels = [x.text for x in clause.items if x.kind == Kind.REFERENCE]
        is_plain = set(clause.text.split()) <= vocabulary.CITING and set(labels) <= self.labelled.keys()
        if self.introduced and clause.text in ("these assumptions", "these conditions", "these hypotheses"):
            return True
        if not labels or not is_plain or self.genre not in ("statement", "proof"):
            return False
        for scope in map(self.labelled.__getitem__, labels):
            own = [x for x in scope.context if x.scope in scope.own and x.role != Role.FACT]
            for name in frozenset().union(*(note.introduced for note in own)):
                self.context.forget(name, lambda note: not self.is_own(note))
            for note in own:
                self.context.add(replace(note, scope=self.scope.number))
        return True

    def is_own(self, note: Note) -> bool:
        """Whether it was made in this lemma, or else in this paragraph."""
        return note.scope in self.scope.own and (self.genre != "text" or note.paragraph == self.paragraph)

    def has_introduced(self, name: str) -> bool:
        return any(note.introduces and name in note.names and self.is_own(note) for note in self.context)

    def is_fresh(self, name: str) -> bool:
        """Within one sentence of a lemma, a use may come before the introduction."""
        return not self.has_introduced(name) or (self.genre == "statement" and name not in self.introduced)

    def is_case(self, read: Hypothesis) -> bool:
        """Whether it narrows variables that are already there, for a part of the argument."""
        if read.clause.mode == Mode.FOR:
            return bool(read.formulas) and any(self.has_introduced(x.family) for x in read.subjects)
        return read.clause.mode == Mode.IF

    def change_case(self, read: list[Hypothesis]) -> None:
        """A new case ends the one before, and "otherwise" assumes its negation."""
        context, here = self.context, self.scope.number
        cases = [x for x in context if x.is_case and x.scope == here and x.role == Role.GIVEN]
        new = [formula for x in read if x.clause.mode != Mode.WHERE for formula in x.formulas]
        if new and self.genre != "statement":
            context.drop(
                lambda x: x.scope == here and not x.is_directive and any(opposes(x.formula, y) for y in new)
            )
        if vocabulary.EITHER_CASE.search(self.text):
            context.drop(lambda x: x.is_case and x.scope == here)
        begins_case = any(self.is_case(x) and not x.clause.trailing for x in read)
        if cases and (begins_case or vocabulary.CASE_ENDS.search(self.text)):
            context.lapse(lambda x: x.scope == here)
            context.drop(lambda x: x.role == Role.LAPSED and any(opposes(x.formula, y) for y in new))
            self.scope.has_cases = True
        if vocabulary.OTHERWISE.search(self.text) and not new and self.genre != "text":
            formulas = [x.formula for x in cases if x.formula is not None]
            if formulas and not any(x.doubt for x in cases) and self.text.startswith(("otherwise", "else")):
                context.drop(lambda x: x.formula in formulas)
                self.add(replace(given(self.place, make("not", make("and", *formulas))), is_case=True))
            else:
                self.add(doubt(self.place, [EVERYTHING], "a case of the argument was not read"))

    def end(self) -> None:
        """After a case that is dismissed, a proof is about the rest. One value lasts one sentence."""
        here = self.scope.number
        cases = [x for x in self.context if x.is_case and x.scope == here and x.role == Role.GIVEN]
        formulas = [x.formula for x in cases if x.formula is not None]
        is_value = any(x.text == "==" for x in formulas)
        is_argued = any(x.mode in (Mode.NARRATE, Mode.CONCLUDE) and x.formulas for x in self.clauses)
        if self.genre != "proof" or not (self.is_dismissing or (is_value and is_argued)):
            return
        if len(formulas) == 1 and formulas[0].op == "compare":
            self.context.drop(lambda note: note in cases)
            rest = replace(formulas[0], text=OPPOSITE[formulas[0].text])
            self.add(given(self.place, rest, Role.EXCLUDED if is_value else Role.GIVEN))
        else:
            self.context.lapse(lambda note: note.scope == here)

    @property
    def is_dismissing(self) -> bool:
        """As "if x = 0 the claim is trivial" is."""
        has_case = any(x.mode in (Mode.IF, Mode.FOR) and x.formulas for x in self.clauses)
        return has_case and not any(self.asserted()) and vocabulary.DISMISSING.search(self.text) is not None

    def introduces(self, read: Hypothesis) -> bool:
        """In a proof, "if D > 0" speaks of a quantity that is there already, whatever it is."""
        if read.clause.mode in (Mode.LET, Mode.FOR, Mode.EXISTS):
            return True
        if self.genre == "statement":
            return all(subject.is_letter for subject in read.subjects)
        return read.clause.mode == Mode.WHERE and bool(read.description.sort)

    def take(self, read: Hypothesis) -> None:
        mode, is_case, is_new = read.clause.mode, self.is_case(read), self.introduces(read)
        if mode == Mode.EXISTS:
            self.note_existence(read)
        is_capped = read.formulas and all(
            x.text[:1] == "<" and x.args[0] in read.subjects for x in read.formulas
        )
        parameters = [x for term in read.description.parameters for x in free_names(term)]
        for subject in (
            [*(read.subjects if read.said else ()), *parameters] if is_new and not is_capped else ()
        ):
            if self.is_fresh(subject.family):
                self.context.forget(subject.family, lambda note: not self.is_own(note))
        if self.genre == "statement" and mode == Mode.LET:  # the L of L > m > 0, and the n of a_1, ..., a_n
            ends = (x for formula in read.formulas if formula.op == "compare" for x in formula.args)
            for name in families(*read.counts, *(x for x in ends if x.is_letter)):
                self.context.forget(name, lambda note: note.doubt == EARLIER)
        found = notes_of(read, self.context, is_new or self.genre == "statement" or self.is_standing)
        if self.genre == "statement":  # a lemma is about every variable that its hypotheses mention
            introduced = frozenset().union(*(note.names for note in found if note.introduces))
            strangers = [x for x in sorted(read.names - introduced) if not self.context.knows(x)]
            found += [Note(read.place, frozenset([x]), introduces=True, is_loose=True) for x in strangers]
        # A "for all x" after a display in a proof only reuses the letter.
        is_passing = self.genre == "proof" and is_case and read.clause.trailing and is_universal(read)
        # And a condition after a conclusion that is not displayed is about that conclusion alone.
        is_passing |= self.genre == "proof" and is_case and read.clause.trailing and not any(self.asserted())
        is_ranging = self.genre == "proof" and mode == Mode.FOR and not is_case
        for note in found:
            if is_ranging and note.formula is not None and note.head is None:
                note = replace(note, only_for=families(*read.subjects) & note.names)
            if self.genre != "text":
                lasts = not is_case or note.introduces
            else:
                lasts = not is_case and mode not in (Mode.FOR, Mode.CHOOSE)
            if is_passing:
                self.passing.append(note)
            else:
                self.add(replace(note, is_case=not lasts, is_supposed=mode == Mode.SUPPOSE))

    def note_existence(self, read: Hypothesis) -> None:
        """Only an absolute constant can be searched for."""
        description = read.description
        if description.sort != Sort.CONSTANT and "constant" in read.clause.text:
            description.sort = Sort.CONSTANT
            description.rest += (
                [] if re.search("absolute|universal|numerical", read.clause.cue) else ["depending"]
            )
        if description.sort != Sort.CONSTANT:
            self.existing |= {subject.family for subject in read.subjects}
            description.rest.append("exists")

    def announces_display(self, term: Item) -> bool:
        """As the term does in "the sum $s$ is at most", which assumes nothing."""
        later = self.items[self.items.index(term) + 1 :]
        after = next((x for x in later if x.kind != Kind.WORD or x.text == "and"), None)
        return not has_relation(term.row) and after is not None and after.display is not None

    def overhear(self, clause: Clause, item: Item) -> None:
        """A formula that neither assumes nor is displayed is a fact, and may describe a variable."""
        said = read_condition(item.row, self.grammar)
        is_mention = self.genre == "statement" and clause.mode != Mode.CONCLUDE and not self.concludes(clause)
        is_mention &= bool(said.subjects) or not self.announces_display(item)
        if said.names and (is_mention or self.genre in ("text", "definition")):
            # That A_t is in [K] says nothing of t, or of K.
            terms = (*said.subjects, *said.formulas)
            outer = {x.family for term in terms for x in free_names(term, subscripts=False)}
            about = outer - families(*said.counts) if said.whole else said.names
            self.add(doubt(item.place, about, f"the text says more about {listed_names(about)}"))
        if self.genre == "statement" or not said.whole:
            return
        if said.defines:
            self.take(read_clause(Clause(Mode.LET, "let", [item]), item.place, self.grammar, None))
            return
        for formula in said.formulas:
            left = formula.args[0]
            if formula.text == "==" and left.op == "name" and not self.context.is_defined(left):
                self.add(doubt(item.place, [left.family], f"the text gives {left.text} a value"))
            elif self.text.startswith("recall") and is_bound(item.row):
                self.add(doubt(item.place, families(formula), "the text recalls a bound from elsewhere"))
            is_vague = any(x.op in ("either", "O") for x in walk(formula))
            if not is_vague and not vocabulary.QUALIFYING.search(clause.text):
                self.add(given(item.place, formula, Role.FACT))

    def hedge(self, read: list[Hypothesis]) -> None:
        """Some words mean that a display is not asserted for all values."""
        others, free = hedges.narrating(self.clauses), hedges.free_text(self.clauses)
        has_choice = any(note.head and self.is_own(note) for note in self.context)
        for kind, why in (
            *hedges.known_words(self.clauses, read, has_choice),
            *hedges.other_words(self.items, self.clauses, read, self.genre == "statement"),
        ):
            self.passing.append(doubt(self.place, [kind], why))
        if self.is_standing and (found := vocabulary.SWEEPING.search(self.text)):
            self.add(doubt(self.place, [EVERYTHING], f'the text says "{found[0]}"'))
        if found := vocabulary.CHANCE.search(self.text):
            self.add(doubt(self.place, [RANDOMNESS], f'the text says "{found[0]}"'))
        if self.genre != "text" and not self.is_dismissing and (found := vocabulary.NARROWING.search(free)):
            self.add(doubt(self.place, [EVERYTHING], f'the text says "{found[0]}"'))
        if self.genre == "statement" and any("#" in x.text for x in others):
            self.add(doubt(self.place, [EVERYTHING], "the statement refers to another part of the paper"))
