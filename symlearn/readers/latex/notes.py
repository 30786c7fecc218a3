"""What the text has said so far about the variables, and what it has said that could not be read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.lexicon import Lexicon
from symlearn.notation.tex.nodes import Node, families
from symlearn.notation.tex.places import Place

MAX_NOTES = 400  # the oldest go first, and leave a doubt in their place
EVERYTHING, RANDOMNESS = "*", "~"  # what a doubt may be about, besides names
_OPPOSED = {"<": ">", "<=": ">", ">": "<", ">=": "<", "==": "!", "!=": "="}


class Role(Enum):
    GIVEN = auto()
    FACT = auto()  # stated as a reason, or displayed earlier; it may be false
    LAPSED = auto()  # assumed for a case that seems to have ended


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
    doubt: str = ""
    # How long it lasts.
    scope: int = 0
    paragraph: int = 0
    is_case: bool = False
    is_standing: bool = False
    is_supposed: bool = False  # rather than introduced
    is_directive: bool = False


def doubt(place: Place, names: Iterable[str], why: str) -> Note:
    return Note(place, frozenset(names), doubt=why)


def given(place: Place, formula: Node, role: Role = Role.GIVEN) -> Note:
    return Note(place, families(formula), role, formula)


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
        if note.head is not None:
            self.drop(
                lambda old: old.head is not None and note.head is not None and _same_head(old.head, note.head)
            )
        if note.doubt:  # one is enough for each name
            self.drop(
                lambda old: (
                    bool(old.doubt)
                    and old.scope == note.scope
                    and old.names <= note.names
                    and old.role == note.role
                    and not old.is_standing
                )
            )
        self.notes.append(note)
        if len(self.notes) > MAX_NOTES:
            old, self.notes = self.notes[: MAX_NOTES // 4], self.notes[MAX_NOTES // 4 :]
            names = frozenset().union(*(x.names for x in old if x.role != Role.FACT))
            self.notes.insert(
                0,
                replace(
                    doubt(old[-1].place, names, "too much was assumed to keep track of"), scope=old[-1].scope
                ),
            )

    def forget(self, name: str, outer: Callable[[Note], bool]) -> None:
        """The name is introduced afresh, so what `outer` notes said of it was about something else."""
        kept = []
        for note in self.notes:
            is_used = note.head is not None and name not in families(note.head)
            if (
                name not in note.names
                or not outer(note)
                or note.is_directive
                or is_used
                or (note.is_standing and note.formula is not None and note.head is None)
            ):
                kept.append(note)
            elif note.doubt:
                kept += [replace(note, names=note.names - {name})] if len(note.names) > 1 else []
            elif note.formula is not None and note.role == Role.GIVEN and note.head is None:
                others = note.names if note.is_supposed and len(note.names) > 1 else note.names - {name}
                why = "an earlier hypothesis may still apply"
                kept += (
                    [replace(doubt(note.place, others, why), scope=note.scope)]
                    if others and note.is_supposed
                    else []
                )
        self.notes = kept

    def lapse(self, ended: Callable[[Note], bool]) -> None:
        self.notes = [
            replace(x, role=Role.LAPSED) if x.is_case and x.role == Role.GIVEN and ended(x) else x
            for x in self.notes
        ]

    def knows(self, name: str) -> bool:
        return any(
            name in x.names and (x.introduces or x.head is not None) and x.role == Role.GIVEN
            for x in self.notes
        )

    def is_defined(self, head: Node) -> bool:
        return any(x.head is not None and _same_head(x.head, head) for x in self.notes)

    def sorts(self) -> dict[str, str]:
        return {name: x.sort for x in self.notes if x.sort and x.role == Role.GIVEN for name in x.names}

    def fixed(self) -> frozenset[str]:
        return frozenset(name for x in self.notes if x.is_fixed for name in x.names)

    def lexicon(self, document: Lexicon) -> Lexicon:
        kinds: dict[str, str] = {}
        for note in self.notes:
            if note.head is not None:
                is_function = note.head.op == "apply"
                head = note.head.args[0] if is_function else note.head
                kinds[head.text] = Sort.FUNCTION if is_function else kinds.get(head.text, "defined")
            elif note.sort or (note.introduces and not note.is_loose):
                for name in note.names:
                    kinds[name.removesuffix("[]")] = note.sort or kinds.get(
                        name.removesuffix("[]"), Sort.REAL
                    )

        def named(*sorts: str) -> frozenset[str]:
            return frozenset(name for name, sort in kinds.items() if sort in sorts)

        numbers = named(Sort.INT, Sort.REAL, Sort.CONSTANT)
        return replace(
            document,
            numbers=numbers,
            functions=named(Sort.FUNCTION),
            vectors=named(Sort.VECTOR),
            bare=named("defined", Sort.RANDOM),
        )


def _same_head(old: Node, new: Node) -> bool:
    if old.op == new.op == "apply":
        return _same_head(old.args[0], new.args[0])
    is_general = all(x.is_letter for x in (*old.args, *new.args))
    return old == new or (old.op == new.op and old.family == new.family and is_general)
