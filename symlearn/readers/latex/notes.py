"""What the text has said so far about the variables, and what it has said that could not be read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.lexicon import Lexicon
from symlearn.notation.tex.nodes import Node, families
from symlearn.notation.tex.places import Place

MAX_NOTES = 400  # the oldest go first, and leave a doubt in their place
# What a doubt may be about, besides names. A demand bounds a variable that nothing else ties down.
EVERYTHING, RANDOMNESS, EQUATIONS, DEMANDS = GENERAL = "*", "~", "=", "<"
EARLIER = "earlier text says more about a variable"
_OPPOSED = {"<": ">", "<=": ">", ">": "<", ">=": "<", "==": "!", "!=": "="}


class Role(Enum):
    GIVEN = auto()
    FACT = auto()  # stated as a reason, or displayed earlier; it may be false
    LAPSED = auto()  # assumed for a case that seems to have ended
    EXCLUDED = auto()  # that a variable is not at a value that was dealt with apart


@dataclass(frozen=True)
class Note:
    place: Place
    names: frozenset[str]  # the families that it is about
    role: Role = Role.GIVEN
    formula: Node | None = None
    head: Node | None = None  # if the formula is a definition, what it defines
    sort: str | None = None  # these four describe its one name
    law: tuple[Node, Node] | None = None
    properties: tuple[Node, ...] | None = None
    independent: bool = False
    introduces: bool = False
    is_loose: bool = False  # the name is introduced with no lower bound, and may be meant as positive
    is_fixed: bool = False  # the name stands for one value, even as a subscript
    on_an_event: bool = False  # the formula holds only with some probability
    doubt: str = ""
    only_for: frozenset[str] = frozenset()  # if set, it bears only on a display with one of these names
    vouches: bool = False  # a comment takes responsibility for its names
    # How long it lasts.
    scope: int = 0
    paragraph: int = 0
    is_case: bool = False
    is_standing: bool = False
    is_supposed: bool = False  # rather than introduced
    is_directive: bool = False

    @cached_property
    def introduced(self) -> frozenset[str]:
        """The names that it introduces or defines."""
        if self.head is not None:
            return frozenset([defined_name(self.head).family])
        return self.names if self.introduces else frozenset()


def doubt(place: Place, names: Iterable[str], why: str) -> Note:
    return Note(place, frozenset(names), doubt=why)


def given(place: Place, formula: Node, role: Role = Role.GIVEN) -> Note:
    return Note(place, families(formula), role, formula)


def listed_names(names: Iterable[str]) -> str:
    return ", ".join(sorted({name.removesuffix("[]") for name in names})[:6])


def defined_name(head: Node) -> Node:
    """The g of g(x)."""
    return head.args[0] if head.op == "apply" else head


def as_doubt(note: Note, why: str) -> Note:
    """All that is kept of a note that may no longer hold."""
    return Note(note.place, note.names, doubt=why, scope=note.scope, paragraph=note.paragraph)


def opposes(old: Node | None, new: Node | None) -> bool:
    """As x <= 1 does x > 1: the one is a case, and the other the rest."""
    if old is None or new is None or not old.op == new.op == "compare" or set(old.args) != set(new.args):
        return False
    sign = new.text if new.args == old.args else new.text.translate(str.maketrans("<>", "><"))
    return sign[0] == _OPPOSED.get(old.text)


@dataclass
class Context:
    notes: list[Note] = field(default_factory=list)

    def __iter__(self) -> Iterator[Note]:
        return iter(self.notes)

    def copy(self) -> "Context":
        return Context(list(self.notes))

    def drop(self, unwanted: Callable[[Note], bool]) -> None:
        self.notes = [note for note in self.notes if not unwanted(note)]

    def add(self, note: Note) -> None:
        self.drop(lambda old: _supersedes(note, old))
        self.notes.append(note)
        if len(self.notes) > MAX_NOTES:
            old, self.notes = self.notes[: MAX_NOTES // 4], self.notes[MAX_NOTES // 4 :]
            names = frozenset().union(*(x.names for x in old if x.role != Role.FACT))
            self.notes.insert(0, as_doubt(replace(old[-1], names=names), "earlier text says more about it"))

    def forget(self, name: str, is_outer: Callable[[Note], bool]) -> None:
        """The name is introduced afresh, so what outer notes said of it was about something else."""
        kept = []
        for note in self.notes:
            is_condition = note.formula is not None and note.head is None and note.role == Role.GIVEN
            merely_uses = note.head is not None and name != defined_name(note.head).family
            is_general = note.is_directive or (note.is_standing and is_condition)
            if name not in note.names or not is_outer(note) or is_general or merely_uses:
                kept.append(note)
            elif note.doubt and len(note.names) > 1:
                kept.append(replace(note, names=note.names - {name}))
            elif is_condition and note.is_supposed and len(note.names) > 1:
                kept.append(as_doubt(note, "an earlier hypothesis may still apply"))
        self.notes = kept

    def lapse(self, has_ended: Callable[[Note], bool]) -> None:
        self.notes = [
            replace(x, role=Role.LAPSED) if x.is_case and x.role == Role.GIVEN and has_ended(x) else x
            for x in self.notes
        ]

    def knows(self, name: str) -> bool:
        return any(x.role == Role.GIVEN and name in x.introduced for x in self.notes)

    def is_defined(self, head: Node) -> bool:
        return any(x.head is not None and _same_head(x.head, head) for x in self.notes)

    def underlying(self, names: frozenset[str]) -> frozenset[str]:
        """These names, and all in terms of which they are defined."""
        while more := [x.names for x in self.notes if x.head and x.introduced & names and x.names - names]:
            names = names.union(*more)
        return names

    def sorts(self) -> dict[str, str]:
        return {name: x.sort for x in self.notes if x.sort and x.role == Role.GIVEN for name in x.names}

    def fixed(self) -> frozenset[str]:
        return frozenset(name for x in self.notes if x.is_fixed for name in x.names)

    def lexicon(self, document: Lexicon) -> Lexicon:
        sorts, defined = dict[str, str](), set[str]()
        for note in self.notes:
            if note.head is not None and note.head.op == "apply":
                sorts[defined_name(note.head).text] = Sort.FUNCTION
            elif note.head is not None:
                defined.add(note.head.text)
            elif note.sort or (note.introduces and not note.is_loose):
                for name in (x.removesuffix("[]") for x in note.names):
                    sorts[name] = note.sort or sorts.get(name, Sort.REAL)

        def named(*wanted: str) -> frozenset[str]:
            return frozenset(name for name, sort in sorts.items() if sort in wanted)

        return replace(
            document,
            numbers=named(Sort.INT, Sort.REAL, Sort.CONSTANT),
            functions=named(Sort.FUNCTION),
            vectors=named(Sort.VECTOR),
            bare=named(Sort.RANDOM) | defined,
        )


def _supersedes(new: Note, old: Note) -> bool:
    """A definition replaces the one before, and one doubt is enough for each name."""
    if new.head is not None:
        return old.head is not None and _same_head(old.head, new.head)
    if not (new.doubt and old.doubt and old.names <= new.names):
        return False
    return (old.scope, old.role, old.is_case, old.is_standing) == (new.scope, new.role, new.is_case, False)


def _same_head(old: Node, new: Node) -> bool:
    if old.op == new.op == "apply":
        return _same_head(old.args[0], new.args[0])
    is_general = all(x.is_letter for x in (*old.args, *new.args))
    return old == new or (old.op == new.op and old.family == new.family and is_general)
