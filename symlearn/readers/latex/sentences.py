"""Read one sentence: add what it assumes to the context, and find the relations that it asserts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.conditions import read_condition
from symlearn.notation.tex.factors import unread
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.nodes import Node, families, make, walk
from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.clauses import Clause, spoken
from symlearn.readers.latex.displays import has_relation
from symlearn.readers.latex.hypotheses import Hypothesis, bind_ranges, notes_of, read_clause, share_plurals
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import EVERYTHING, RANDOMNESS, Context, Note, Role, doubt, given, opposes
from symlearn.readers.latex.vocabulary import ASSUMING, Mode

Genre = Literal["text", "statement", "proof", "assumption", "definition"]


@dataclass
class Scope:
    """An environment, or the document."""

    number: int
    genre: Genre
    context: Context
    name: str = ""  # of the environment
    title: str = ""  # such as "Lemma at line 12"
    own: set[int] = field(default_factory=set)  # the scopes whose notes are this one's too
    mode: Mode = Mode.NARRATE  # at the start of each sentence
    skips: bool = False
    has_cases: bool = False
    has_display: bool = False


@dataclass
class Sentence:
    items: list[Item]
    clauses: list[Clause]
    scope: Scope
    paragraph: int
    grammar: Grammar
    labelled: Mapping[str, Scope]
    passing: list[Note] = field(default_factory=list)  # notes that hold only for this sentence
    existing: set[str] = field(default_factory=set)  # names that it says to exist

    def __post_init__(self) -> None:
        self.context, self.text, self.place = self.scope.context, spoken(self.items), self.items[0].place
        self.is_standing = self.scope.genre == "assumption" or (
            self.scope.genre == "text" and vocabulary.STANDING.search(self.text) is not None
        )

    def add(self, note: Note, **lasting: bool) -> None:
        where = {"scope": self.scope.number, "paragraph": self.paragraph}
        self.context.add(replace(note, is_standing=self.is_standing, **where, **lasting))  # type: ignore[arg-type]

    def assume(self) -> None:
        """Take in every clause but the conclusions, wherever in the sentence it stands."""
        read, previous = list[Hypothesis](), None
        for clause in self.clauses:
            if clause.mode in ASSUMING:
                self.import_references(clause)
                read.append(previous := read_clause(clause, self.place, self.grammar, previous))
            else:
                previous = None
        share_plurals(read)
        conclusions = [
            x
            for clause in self.clauses
            if clause.mode not in (*ASSUMING, Mode.SINCE)
            for x in clause.formulas
        ]
        bind_ranges(read, frozenset().union(*(families(self.term(x)) for x in conclusions)))
        self.end_cases(read)
        for hypothesis in read:
            if not hypothesis.is_absorbed:
                self.take(hypothesis)
        for clause in self.clauses:
            if clause.mode not in ASSUMING:
                self.overhear(clause)
        self.hedge()

    def term(self, item: Item) -> Node:
        """Enough of a formula's structure to tell its free names."""
        said = read_condition(item.row, self.grammar)
        return make("and", *said.formulas) if said.whole and said.formulas else unread(item.row)

    def import_references(self, clause: Clause) -> None:
        """ "Under the assumptions of Lemma 2" brings that lemma's hypotheses."""
        references = [x for x in clause.items if x.kind == Kind.REFERENCE]
        scopes = [self.labelled[x.text] for x in references if x.text in self.labelled]
        is_plain = re.fullmatch(
            r"(?:(?:the|same|of|in|as|and|setting|assumptions?|conditions?|hypothes[ie]s|notation|"
            r"lemma|theorem|proposition|corollary|that|#) ?)+",
            clause.text,
        )
        if (
            references
            and len(scopes) == len(references)
            and is_plain
            and self.scope.genre in ("statement", "proof")
        ):
            for scope in scopes:
                for note in scope.context:
                    if note.scope in scope.own and note.role != Role.FACT and note not in self.context.notes:
                        self.context.add(replace(note, scope=self.scope.number))
            clause.items = []

    def end_cases(self, read: list[Hypothesis]) -> None:
        """A new case ends the one before, and "otherwise" assumes its negation."""
        own = self.scope.own if self.scope.genre != "proof" else {self.scope.number}
        cases = [x for x in self.context if x.is_case and x.scope in own and x.role == Role.GIVEN]
        new = [formula for x in read if x.clause.mode != Mode.WHERE for formula in x.formulas]
        self.context.drop(
            lambda x: (
                x.scope == self.scope.number
                and not x.is_directive
                and any(opposes(x.formula, y) for y in new)
            )
        )
        if vocabulary.CASES_END.search(self.text):
            self.context.drop(lambda x: x.is_case and x.scope == self.scope.number and "case" in self.text)
        changes = vocabulary.CASE_CHANGES.match(self.text) or vocabulary.CASES_END.search(self.text)
        if cases and (changes or any(self.is_case(x) and not x.clause.trailing for x in read)):
            self.context.lapse(lambda x: x.scope in own)
            self.scope.has_cases = True
        if re.search(r"\b(otherwise|else|(other|second|remaining|latter) case)\b", self.text) and not new:
            formulas = [x.formula for x in cases if x.formula is not None]
            if formulas and not any(x.doubt for x in cases) and self.text.startswith(("otherwise", "else")):
                self.context.drop(lambda x: x.formula in formulas)
                self.add(given(self.place, make("not", make("and", *formulas))), is_case=True)
            else:
                self.add(doubt(self.place, [EVERYTHING], "a case of the argument was not read"))

    def is_case(self, read: Hypothesis) -> bool:
        """Whether it narrows variables that are already there, for a part of the argument."""
        if read.clause.mode == Mode.FOR:
            return bool(read.formulas) and any(self.is_own(x.family) for x in read.subjects)
        return read.clause.mode == Mode.IF

    def is_own(self, name: str) -> bool:
        here = (x for x in self.context if self.scope.genre != "text" or x.paragraph == self.paragraph)
        return any(x.introduces and name in x.names and x.scope in self.scope.own for x in here)

    def take(self, read: Hypothesis) -> None:
        mode, genre = read.clause.mode, self.scope.genre
        is_case = self.is_case(read) or (genre == "text" and mode in (Mode.FOR, Mode.CHOOSE))
        is_new = mode in (Mode.LET, Mode.FOR, Mode.EXISTS) or (
            mode == Mode.WHERE and bool(read.description.sort)
        )
        if genre == "statement" and all(x.is_letter for x in read.subjects):  # as in "if n is an integer"
            is_new = True
        if mode == Mode.EXISTS:
            self.existence(read)
        for subject in read.subjects if is_new and read.said else ():
            is_bound_only = read.formulas and all(
                x.text in ("<", "<=") and x.args[0] == subject for x in read.formulas
            )
            if not is_bound_only and not self.is_own(subject.family):
                self.context.forget(
                    subject.family,
                    lambda x: (
                        x.scope not in self.scope.own or (genre == "text" and x.paragraph != self.paragraph)
                    ),
                )
        # In a proof, "if D > 0" speaks of a quantity that is there already, whatever it is.
        found = notes_of(
            read, self.context, introduces=is_new or genre in ("statement", "assumption") or self.is_standing
        )
        if genre == "statement":
            strangers = [
                x
                for x in read.names
                if not self.context.knows(x) and not any(x in y.names for y in found if y.introduces)
            ]
            found += [
                Note(read.place, frozenset([x]), introduces=True, is_loose=True) for x in sorted(strangers)
            ]
        is_generic = (
            mode == Mode.FOR
            and read.clause.trailing
            and genre == "proof"
            and is_case
            and re.search("all|any|every", read.clause.text)
        )
        for note in found:
            if is_generic or (
                genre == "text"
                and note.doubt
                and note.names & {EVERYTHING, RANDOMNESS}
                and mode != Mode.SUPPOSE
            ):
                self.passing.append(note)
            else:
                self.add(
                    note,
                    is_case=is_case and (genre == "text" or not note.introduces),
                    is_supposed=mode == Mode.SUPPOSE,
                )

    def existence(self, read: Hypothesis) -> None:
        """Only an absolute constant can be searched for."""
        if read.description.sort != Sort.CONSTANT and "constant" in read.clause.text:
            if not re.search("absolute|universal|numerical", read.clause.cue):
                read.description.rest.append("depending")
            read.description.sort = Sort.CONSTANT
        if read.description.sort != Sort.CONSTANT:
            self.existing |= {x.family for x in read.subjects}
            read.description.rest.append("exists")

    def overhear(self, clause: Clause) -> None:
        """A formula in the text that assumes nothing is a fact, and outside lemmas it may describe a
        variable.
        """
        is_qualified = re.search(r"\b(for|if|when|with|not|or|where|whenever|unless)\b", clause.text)
        for item in clause.formulas:
            if item.display is not None and not item.is_aside:
                continue
            said = read_condition(item.row, self.grammar)
            if self.scope.genre in ("text", "definition") or (
                self.scope.genre == "statement"
                and clause.mode != Mode.CONCLUDE
                and not has_relation(item.row)
            ):
                self.add(
                    doubt(
                        item.place,
                        said.names,
                        f"the text says more about "
                        f"{', '.join(sorted(x.removesuffix('[]') for x in said.names)[:4])}",
                    )
                )
            if self.scope.genre == "statement":
                continue
            for formula in said.formulas if said.whole else ():
                if (
                    formula.text == "=="
                    and formula.args[0].op == "name"
                    and not self.context.is_defined(formula.args[0])
                ):
                    self.add(
                        doubt(item.place, families(formula.args[0]), "the text gives a variable a value")
                    )
                if said.defines:
                    self.take(read_clause(Clause(Mode.LET, "let", [item]), item.place, self.grammar, None))
                elif not is_qualified and not any(x.op in ("either", "O") for x in walk(formula)):
                    self.add(given(item.place, formula, Role.FACT))

    def hedge(self) -> None:
        """Some words mean that a display is not asserted for all values."""
        free = " ".join(f"{x.cue} {x.text}" for x in self.clauses if x.mode not in ASSUMING or not x.formulas)
        if found := vocabulary.HEDGE.search(free):
            self.passing.append(doubt(self.place, [EVERYTHING], f'the sentence says "{found[0]}"'))
        if found := vocabulary.CHANCE.search(self.text):
            self.add(doubt(self.place, [RANDOMNESS], f'the text speaks of a "{found[0]}"'))
        if self.scope.genre != "text" and (found := vocabulary.NARROWING.search(free)):
            self.add(doubt(self.place, [EVERYTHING], f'the text says "{found[0]}"'))
        if self.scope.genre == "statement" and "#" in " ".join(
            x.text for x in self.clauses if x.mode not in ASSUMING
        ):
            self.add(doubt(self.place, [EVERYTHING], "the statement refers to another part of the paper"))

    def asserted(self) -> Iterator[tuple[Clause, Item]]:
        for clause in self.clauses:
            for item in clause.formulas if clause.mode in (Mode.NARRATE, Mode.CONCLUDE) else ():
                if item.display is not None and not item.is_aside:
                    yield clause, item
