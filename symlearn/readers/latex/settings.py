"""What holds at one display: the hypotheses that bear on its variables, and the doubts about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.nodes import BINDERS, Node, compare, families, free_names, walk
from symlearn.notation.tex.problems import Problem
from symlearn.readers.latex.notes import EVERYTHING, Note, Role, listed_names


@dataclass(frozen=True)
class Setting:
    """The notes that hold at a display."""

    notes: Sequence[Note]
    log_base: str | None
    absolute_constants: bool  # the paper says that O(...) and the like hide only absolute constants
    paragraph: int | None  # outside lemmas and proofs, only this paragraph can introduce a variable

    def of(self, role: Role) -> list[Note]:
        return [note for note in self.notes if note.role == role]

    def closure(self, names: frozenset[str], more: Sequence[Note] = ()) -> tuple[frozenset[str], list[Note]]:
        """The names that hypotheses tie to these, and those hypotheses."""
        waiting, found = [*self.of(Role.GIVEN), *more], set[int]()
        ties = [(k, *_tie(note)) for k, note in enumerate(waiting) if not note.doubt]
        while new := [(k, brings) for k, about, brings in ties if k not in found and about & names]:
            found.update(k for k, _ in new)
            names = names.union(*(brings for _, brings in new))
        return names, [note for k, note in enumerate(waiting) if k in found]

    def problem(self, show: Node, premises: Sequence[Node], more: Sequence[Note] = ()) -> Problem:
        notes = self.closure(families(show, *premises), more)[1]
        sorts, properties = dict[str, str](), dict[str, tuple[Node, ...]]()
        for note, family in ((x, name) for x in notes for name in x.names):
            if note.sort and (note.is_directive or note.sort != Sort.REAL or family not in sorts):
                sorts[family] = note.sort
            if note.properties is not None:
                properties[family] = tuple(dict.fromkeys((*properties.get(family, ()), *note.properties)))
        formulas = [note.formula for note in notes if note.formula is not None and note.head is None]
        definitions = {note.head: note.formula.args[1] for note in notes if note.head and note.formula}
        limits = upper_limits(show, *formulas, *definitions.values())
        # Nobody means a sum up to T to be empty, unless a hypothesis speaks of T.
        spoken = families(
            *(x for x in (*formulas, *premises) if x.op != "all" and not upper_limits(x)), *definitions
        )
        nonempty = [compare(last, ">=", first) for last, first in limits.items() if last.text not in spoken]
        return Problem(
            show,
            (*nonempty, *formulas, *premises),
            sorts,
            {family: note.law for note in notes if note.law for family in note.names},
            properties,
            tuple(family for note in notes if note.independent for family in note.names),
            definitions,
            frozenset(x for note in self.notes if note.is_fixed for x in note.names) | families(*limits),
            self.log_base,
        )

    @cached_property
    def introductions(self) -> dict[str, Note]:
        """For each variable, the note that says most about where it comes from."""
        near = [
            x
            for x in self.of(Role.GIVEN)
            if self.paragraph in (None, x.paragraph) or x.is_standing or x.is_directive
        ]
        return {name: note for note in sorted(near, key=lambda x: not x.is_loose) for name in note.introduced}

    def is_doubted(self, name: str) -> bool:
        return name not in self.introductions or any(note.doubt and name in note.names for note in self.notes)

    def doubts(self, names: frozenset[str], limits: frozenset[str], kinds: set[str]) -> Iterator[str]:
        """`limits` are ends of sums, and need no introduction. `kinds` are general doubts that apply."""
        for note in reversed(self.notes):
            # A comment answers for what was not read in its own environment, or around that.
            vouching = (
                [x.names for x in self.notes if x.vouches and x.scope >= note.scope] if note.doubt else []
            )
            open_names = names.difference(*vouching)
            general = {EVERYTHING, *kinds} if open_names or not vouching else set()
            if note.doubt and note.names & (open_names | general):
                yield f"{note.doubt} (line {note.place.line})"
            elif note.role == Role.LAPSED and note.formula is not None and note.names & names:
                yield f"the hypothesis at line {note.place.line} may still apply"
        if strangers := names - limits - self.introductions.keys():
            yield f"the text does not introduce {listed_names(strangers)}"


def _tie(note: Note) -> tuple[frozenset[str], frozenset[str]]:
    """The names that make a note relevant, and those that it then brings in."""
    if note.head is not None:
        return note.introduced, note.names
    described = (*(note.properties or ()), *(note.law or ())[1:])
    return note.only_for or note.names, note.names | families(*described)


def upper_limits(*nodes: Node) -> dict[Node, Node]:
    """Each letter that is the last index of a sum, with the first index."""
    binders = (x for node in nodes for x in walk(node) if x.op in BINDERS[:4])
    free = {x for node in nodes for x in free_names(node)}
    return {
        x.args[3]: x.args[2]
        for x in binders
        if x.args[3].is_letter and x.args[3] in free and x.args[2].op == "number"
    }
