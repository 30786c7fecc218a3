"""Follow the structure of a document: which environment is open, and which lemma a proof belongs to."""

import re
from dataclasses import dataclass, replace

from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.clauses import spoken
from symlearn.readers.latex.items import Item, Kind, states_relation
from symlearn.readers.latex.notes import (
    EARLIER,
    EVERYTHING,
    GENERAL,
    RANDOMNESS,
    Context,
    Note,
    Role,
    as_doubt,
    doubt,
)
from symlearn.readers.latex.scopes import Genre, Scope
from symlearn.readers.latex.vocabulary import Mode

_GENRES: dict[str, Genre] = {
    **dict.fromkeys((*vocabulary.THEOREMS, *vocabulary.REMARKS), "statement"),
    **dict.fromkeys(vocabulary.ASSUMPTIONS, "assumption"),
    **dict.fromkeys(vocabulary.DEFINITIONS, "definition"),
    **dict.fromkeys(vocabulary.PROOFS, "proof"),
}
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
_SECTIONS = ("part", "chapter", "section")
_NEVER_PROVED = ("remark", "rem", "example", "note")
_MAX_DEPTH = 50
_LASTING = -1  # as a note's paragraph: it outlasts its section
_REACH = 2  # paragraphs, for which a hypothesis in the text that ties variables together is applied


@dataclass(frozen=True)
class _Environment:
    """One that has no scope of its own, such as a list, with the state in which it found the scope."""

    name: str
    mode: Mode
    skips: bool
    notes: list[Note]

    def added(self, context: Context) -> list[Note]:
        old = set(map(id, self.notes))
        return [note for note in context if id(note) not in old]


class Outline:
    def __init__(self) -> None:
        self.scopes = [Scope(0, "text", Context(), own={0})]
        self.plain: list[_Environment] = []
        self.kinds: dict[str, str] = {}  # the title of each kind of theorem
        self.labelled: dict[str, Scope] = {}
        self.unproved: list[Scope] = []
        self.paragraph = self.count = 0
        self.is_setting = False  # the section is one such as "Preliminaries"

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    def label(self, name: str) -> None:
        if self.scope.genre in ("statement", "assumption"):
            self.labelled[name] = self.scope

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
            self.in_list and self.scope.mode == Mode.SUPPOSE
        ):
            self.new_item() if item.kind == Kind.ITEM and self.in_list else self.new_paragraph()

    @property
    def in_list(self) -> bool:
        return bool(self.plain) and self.plain[-1].name in _LISTS

    def suspect(self, scope: Scope, item: Item, why: str) -> None:
        scope.context.add(replace(doubt(item.place, [EVERYTHING], why), scope=scope.number))

    def new_paragraph(self) -> None:
        scope, context = self.scope, self.scope.context
        self.paragraph += 1
        if scope.genre == "proof":
            context.lapse(lambda note: note.scope == scope.number)
        elif scope.genre == "text":
            context.drop(
                lambda x: _is_passing(x) and (x.is_case or x.role == Role.FACT or RANDOMNESS in x.names)
            )
            context.notes = [as_doubt(x, EARLIER) if self.is_stale(x) else x for x in context]

    def is_stale(self, note: Note) -> bool:
        ties = note.formula is not None and note.head is None and len(note.names) > 1
        return ties and _is_passing(note) and not self.is_setting and note.paragraph < self.paragraph - _REACH

    def new_item(self) -> None:
        """What one item assumes does not hold in the next. A lemma's proof may still rely on it."""
        scope = self.scope
        own = [
            x
            for x in self.plain[-1].added(scope.context)
            if x.role == Role.GIVEN and x.formula and not x.head
        ]
        for note in (x for x in self.plain[-1].added(scope.context) if x.head):
            why = "an earlier item of the list defines it"
            scope.context.add(replace(doubt(note.place, note.introduced, why), scope=scope.number))
        scope.context.drop(lambda note: note in own)
        lapsed = [replace(note, role=Role.LAPSED) for note in own]
        (scope.parts if scope.genre == "statement" else scope.context.notes).extend(lapsed)
        self.new_paragraph()

    def heading(self, item: Item) -> None:
        title = spoken(item.title)
        if self.scope.name == "heading" and item.text != "paragraph":
            self.scopes.pop()
        self.new_paragraph()
        if len(self.scopes) > 1:
            if "case" in title:
                self.suspect(self.scope, item, "a case in a heading was not read")
            return
        if item.text in _SECTIONS:
            self.leave_section()
            self.is_setting = vocabulary.SETTING.search(title) is not None
        if title.startswith("proof") and any(x.kind == Kind.REFERENCE for x in item.title):
            self.begin(replace(item, text="proof"), Mode.NARRATE)
            self.scope.name = "heading"

    def leave_section(self) -> None:
        """What a section assumed in passing is not carried on, but its variables are no longer free."""
        context = self.scope.context
        if self.is_setting:
            context.notes = [replace(note, paragraph=_LASTING) for note in context]
        passing = list(filter(_is_passing, context))
        context.drop(_is_passing)
        if names := frozenset().union(*(note.names for note in passing)).difference(GENERAL):
            context.add(doubt(passing[-1].place, names, EARLIER))

    def genre(self, name: str) -> Genre | None:
        words = [*self.kinds.get(name, "").split(), name.lower().rstrip("*")]
        words.append(self.kinds.get(words[0], ""))  # a restatable theorem names its kind
        known = [_GENRES[word] for word in words if word in _GENRES]
        return known[0] if known else "statement" if name in self.kinds else None

    def begin(self, item: Item, mode: Mode) -> None:
        genre, outer = self.genre(item.text), self.scope
        if genre is None or len(self.scopes) > _MAX_DEPTH:
            self.plain.append(_Environment(item.text, outer.mode, outer.skips, list(outer.context)))
            if self.in_list and mode in (Mode.SUPPOSE, Mode.LET, Mode.IF, Mode.WHERE):
                outer.mode = Mode.SUPPOSE
            return
        self.new_paragraph()
        self.count += 1
        title = (
            f"{(self.kinds.get(item.text) or item.text.rstrip('*')).capitalize()} at line {item.place.line}"
        )
        scope = Scope(
            self.count, genre, outer.context.copy(), item.text, title, {self.count}, skips=outer.skips
        )
        if genre == "proof":
            self.attach(scope, item)
        else:
            scope.own |= outer.own - {0}
            scope.mode = Mode.SUPPOSE if genre == "assumption" else scope.mode
        scope.context.drop(lambda note: note.role == Role.FACT)
        if states_relation(item.title):
            self.suspect(scope, item, "a condition in the title was not read")
        self.scopes.append(scope)

    def proved_by(self, proof: Scope, item: Item) -> tuple[Scope | None, bool]:
        """The lemma that the title names, or else the last without a proof; and whether that is sure."""
        references = [x.text for x in item.title if x.kind == Kind.REFERENCE]
        if references or re.search(r"of (the )?\w+ \d", spoken(item.title)):
            return next((self.labelled[x] for x in references if x in self.labelled), None), True
        last = self.unproved[-1] if self.unproved else None
        if self.scope.name == "heading" and (last is None or last.number < self.scope.number):
            return self.scope, True
        return last, last is not None and last.number == proof.number - 1

    def attach(self, proof: Scope, item: Item) -> None:
        lemma, is_sure = self.proved_by(proof, item)
        if lemma is not None:
            self.unproved = [scope for scope in self.unproved if scope is not lemma]
            directives = [x for x in proof.context if x.is_directive and x not in lemma.context.notes]
            proof.context = Context([*lemma.context, *lemma.parts, *directives])
            proof.own |= lemma.own
            proof.title = lemma.title if lemma.genre == "proof" else f"Proof of the {lemma.title.lower()}"
            if lemma.has_cases:
                proof.context.lapse(lambda note: note.scope == lemma.number)
        if lemma is None or not is_sure:
            self.suspect(proof, item, "it is not clear which statement the proof is for")

    def end(self, name: str) -> None:
        if self.plain and self.plain[-1].name == name:
            if self.in_list and self.scope.mode != Mode.SUPPOSE:
                self.new_item()
            environment = self.plain.pop()
            directives = [note for note in environment.added(self.scope.context) if note.is_directive]
            self.scope.context.drop(lambda note: note in directives)
            self.scope.mode, self.scope.skips = environment.mode, environment.skips
        elif name in (scope.name for scope in self.scopes[1:]):
            while (scope := self.scopes.pop()).name != name:
                pass
            self.close(scope)

    def close(self, scope: Scope) -> None:
        """An assumption or a definition goes on holding, for lemmas that do not introduce its variables."""
        self.paragraph += 1
        if scope.genre == "statement" and scope.title.lower().split()[0] not in _NEVER_PROVED:
            self.unproved.append(scope)
        for note in scope.context if scope.genre in ("assumption", "definition") else ():
            if note.scope != scope.number or note.is_directive or not note.names.isdisjoint(GENERAL):
                continue
            if scope.genre == "assumption":
                note = replace(note, is_standing=False, is_supposed=True, paragraph=_LASTING)
            elif note.head is None:
                note = as_doubt(note, "a definition says more about a variable")
            self.scope.context.add(replace(note, scope=self.scope.number))


def _is_passing(note: Note) -> bool:
    return not (note.is_standing or note.is_directive or note.paragraph == _LASTING)
