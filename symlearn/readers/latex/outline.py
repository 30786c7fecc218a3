"""Follow the structure of a document: which environment is open, and which lemma a proof belongs to."""

import re
from dataclasses import dataclass, field, replace

from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.clauses import spoken
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import EVERYTHING, RANDOMNESS, Context, Note, Role, doubt
from symlearn.readers.latex.sentences import Genre, Scope, Sentence
from symlearn.readers.latex.vocabulary import Mode

_GENRES: dict[str, Genre] = {
    **dict.fromkeys((*vocabulary.THEOREMS, *vocabulary.REMARKS), "statement"),
    **dict.fromkeys(vocabulary.ASSUMPTIONS, "assumption"),
    **dict.fromkeys(vocabulary.DEFINITIONS, "definition"),
    **dict.fromkeys(vocabulary.PROOFS, "proof"),
}
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
_SECTIONS = ("part", "chapter", "section")
_MAX_DEPTH = 50


@dataclass
class _List:
    mode: Mode  # of the scope around it
    notes: list[Note] = field(default_factory=list)  # as they were before its first item


class Outline:
    def __init__(self) -> None:
        self.scopes = [Scope(0, "text", Context(), own={0})]
        self.kinds: dict[str, str] = {}  # the title of each kind of theorem
        self.labelled: dict[str, Scope] = {}
        self.unproved: list[Scope] = []
        self.is_adjacent = False  # nothing has been assumed or displayed since the last of them ended
        self.announced: tuple[Item, ...] = ()  # a heading such as "Proof of Lemma 2"
        self.lists: list[_List] = []
        self.plain: list[tuple[str, bool]] = []  # other environments, each with whether `skip` held before it
        self.paragraph = self.count = 0
        self.is_setting = False  # the section is one such as "Preliminaries"

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    def label(self, name: str) -> None:
        if self.scope.genre in ("statement", "assumption"):
            self.labelled[name] = self.scope

    def heard(self, sentence: Sentence) -> None:
        if any(item.kind == Kind.MATH for item in sentence.items) and len(self.scopes) == 1:
            self.is_adjacent = False

    def follow(self, item: Item, mode: Mode) -> None:
        """`mode` is that in which the text before the item ended."""
        if item.kind == Kind.THEOREM:
            self.kinds[item.text] = spoken(item.title)
        elif item.kind == Kind.HEADING:
            self.heading(item)
        elif item.kind == Kind.BEGIN:
            self.begin(item, mode)
        elif item.kind == Kind.END:
            self.end(item.text)
        elif item.kind in (Kind.PARAGRAPH, Kind.ITEM) and not (
            self.lists and self.scope.mode == Mode.SUPPOSE
        ):
            self.new_paragraph(is_item=item.kind == Kind.ITEM)

    def new_paragraph(self, is_item: bool = False) -> None:
        scope = self.scope
        self.paragraph += 1
        if scope.genre == "text":
            scope.context.drop(
                lambda x: (
                    not (x.is_standing or x.is_directive)
                    and (x.is_case or x.role == Role.FACT or bool(x.names & {RANDOMNESS}))
                )
            )
        elif is_item and self.lists:
            old = {id(x) for x in self.lists[-1].notes}
            scope.context.notes = [
                x
                if id(x) in old or x.role == Role.FACT or x.formula is None or x.head
                else replace(x, role=Role.LAPSED)
                for x in scope.context
            ]
            scope.has_cases = True
        elif scope.genre == "proof":
            scope.context.lapse(lambda x: x.scope == scope.number)

    def heading(self, item: Item) -> None:
        title = spoken(item.title)
        if self.scope.name == "heading" and item.text != "paragraph":
            self.scopes.pop()
        self.new_paragraph()
        if len(self.scopes) > 1:
            if "case" in title:
                self.scope.context.add(
                    replace(
                        doubt(item.place, [EVERYTHING], "a case in a heading was not read"),
                        scope=self.scope.number,
                    )
                )
            return
        if item.text in _SECTIONS:
            self.leave_section()
            self.is_setting = vocabulary.SETTING.search(title) is not None
        self.is_adjacent = False
        if title.startswith("proof") and any(x.kind == Kind.REFERENCE for x in item.title):
            self.begin(replace(item, text="proof"), Mode.NARRATE)
            self.scope.name = "heading"

    def leave_section(self) -> None:
        """What a section assumed in passing is not carried on, but its variables are no longer free."""
        context = self.scope.context
        if self.is_setting:
            context.notes = [replace(x, paragraph=-1) for x in context]
        passing = [x for x in context if not (x.is_standing or x.is_directive or x.paragraph < 0)]
        context.drop(lambda x: not (x.is_standing or x.is_directive or x.paragraph < 0))
        if names := frozenset().union(*(x.names for x in passing)) - {EVERYTHING, RANDOMNESS}:
            context.add(doubt(passing[-1].place, names, "an earlier section says more about a variable"))

    def genre(self, name: str) -> Genre | None:
        words = [*self.kinds.get(name, "").split(), name.lower().rstrip("*")]
        words += [self.kinds.get(words[0], "")]
        return next(
            (_GENRES[word] for word in words if word in _GENRES), "statement" if name in self.kinds else None
        )

    def begin(self, item: Item, mode: Mode) -> None:
        genre, outer = self.genre(item.text), self.scope
        if item.text in _LISTS:
            self.lists.append(_List(outer.mode, list(outer.context)))
            outer.mode = Mode.SUPPOSE if mode in (Mode.SUPPOSE, Mode.LET, Mode.IF, Mode.WHERE) else outer.mode
        if genre is None or len(self.scopes) > _MAX_DEPTH:
            self.plain.append((item.text, outer.skips))
            return
        self.new_paragraph()
        self.count += 1
        noun = (self.kinds.get(item.text) or item.text.rstrip("*")).capitalize()
        scope = Scope(
            self.count,
            genre,
            outer.context.copy(),
            item.text,
            f"{noun} at line {item.place.line}",
            {self.count},
            skips=outer.skips,
        )
        if genre == "assumption":
            scope.mode = Mode.SUPPOSE
        if genre == "proof":
            self.attach(scope, item)
        else:
            scope.own |= outer.own - {0}
            scope.context.drop(
                lambda x: (
                    x.role == Role.FACT
                    or (
                        x.scope == 0
                        and bool(x.doubt)
                        and EVERYTHING in x.names
                        and not x.is_standing
                        and x.paragraph < self.paragraph - 2
                    )
                )
            )
        self.scopes.append(scope)

    def attach(self, proof: Scope, item: Item) -> None:
        """A proof has the hypotheses of the lemma that its title names, or else of the one before it."""
        references = [x.text for x in item.title if x.kind == Kind.REFERENCE]
        lemma, is_sure = next((self.labelled[x] for x in references if x in self.labelled), None), True
        if lemma is None and not references and not re.search(r"of (the )?\w+ \d", spoken(item.title)):
            if self.scope.name == "heading" and not (
                self.unproved and self.unproved[-1].number > self.scope.number
            ):
                lemma = self.scope
            elif self.unproved:
                lemma, is_sure = (
                    self.unproved[-1],
                    self.is_adjacent or self.unproved[-1].number == proof.number - 1,
                )
        if lemma is not None:
            self.unproved = [x for x in self.unproved if x is not lemma]
            directives = [x for x in proof.context if x.is_directive and x not in lemma.context.notes]
            proof.context = Context([*lemma.context, *directives])
            proof.own |= lemma.own
            proof.title = (
                lemma.title
                if lemma.genre == "proof"
                else f"Proof of the {lemma.title[0].lower()}{lemma.title[1:]}"
            )
            proof.context.drop(lambda x: x.role == Role.FACT)
            if lemma.has_cases:
                proof.context.lapse(lambda x: x.scope == lemma.number)
        if lemma is None or not is_sure:
            proof.context.add(
                replace(
                    doubt(item.place, [EVERYTHING], "it is not clear which statement the proof is for"),
                    scope=proof.number,
                )
            )

    def end(self, name: str) -> None:
        if name in _LISTS and self.lists:
            if self.scope.mode != Mode.SUPPOSE:
                self.new_paragraph(is_item=True)
            self.scope.mode = self.lists.pop().mode
        if self.plain and self.plain[-1][0] == name:
            self.scope.skips = self.plain.pop()[1]
        elif name in (scope.name for scope in self.scopes[1:]):
            while (scope := self.scopes.pop()).name != name:
                pass
            self.closed(scope)

    def closed(self, scope: Scope) -> None:
        self.paragraph += 1
        self.is_adjacent = scope.genre == "statement"
        if scope.genre == "statement" and not (
            set(scope.title.lower().split()[:1]) & {"remark", "example", "note", "rem"}
        ):
            self.unproved.append(scope)
        if scope.genre in ("assumption", "definition"):
            for note in scope.context:
                if note.scope == scope.number and not note.names & {EVERYTHING, RANDOMNESS}:
                    shown = (
                        note
                        if scope.genre == "assumption" or note.head
                        else doubt(note.place, note.names, "a definition says more about a variable")
                    )
                    self.scope.context.add(
                        replace(
                            shown,
                            scope=self.scope.number,
                            is_standing=False,
                            is_directive=False,
                            paragraph=-1 if scope.genre == "assumption" else note.paragraph,
                            is_supposed=True,
                        )
                    )
