"""Comments of the form `% symlearn: given $n \\ge 1$`, by which an author adds or corrects a hypothesis."""

import re
from dataclasses import replace

from symlearn.claims.statements import checked_claim, declarations
from symlearn.kernel.errors import InputError, excerpt, suggestion
from symlearn.kernel.language.declarations import split_commas
from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.boxes import Row, set_boxes
from symlearn.notation.tex.conditions import read_condition
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.macros import Expander
from symlearn.notation.tex.nodes import Node, families, name, plain
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.tokens import tokenize
from symlearn.readers.latex.assumptions import definition
from symlearn.readers.latex.notes import Context, Note, given

SORTS = tuple(sort.value for sort in Sort if sort != Sort.CLASS)
KEYS = ("given", "let", *SORTS, "independent", "forget", "skip")
_DECLARATION = re.compile(r"(\w+)\s*(?:\[([\w\s,]+)\])?\s*(?:[:~](.+))?")
_CALL = re.compile(r"(\w+)\s*(?:\((.*)\))?")


class Directives:
    def __init__(self, expander: Expander, grammar: Grammar, context: Context, place: Place) -> None:
        self.expander, self.grammar, self.context, self.place = expander, grammar, context, place

    def obey(self, key: str, text: str) -> list[Note]:
        """The notes of any directive but `skip`. The names in them are the author's responsibility."""
        if key not in KEYS:
            raise InputError(
                f"{excerpt(key)} is not a directive{suggestion(key, KEYS) or '; use ' + ', '.join(KEYS)}"
            )
        if not text:
            raise InputError(f"{key} needs a formula or a name")
        found = self.conditions(text, key == "let") if key in ("given", "let") else self.declared(key, text)
        names = frozenset().union(*(note.names for note in found))
        if key == "forget":
            self.context.drop(lambda note: bool(note.names & names))
            return []
        states = key in ("given", "let")
        loose = key == Sort.INT
        introduced = [
            Note(self.place, frozenset([x]), introduces=True, is_loose=loose) for x in sorted(names)
        ]
        return [replace(note, is_directive=True, vouches=states) for note in (*introduced, *found)]

    def rows(self, text: str) -> list[Row]:
        if re.sub(r"\$[^$]+\$|,|\band\b|\s|\.$", "", text):
            raise InputError(
                f"{excerpt(text)}: put each formula between dollars, with commas or `and` between them"
            )
        return [set_boxes(list(self.expander.expand(tokenize(x)))) for x in re.findall(r"\$([^$]+)\$", text)]

    def conditions(self, text: str, defines: bool) -> list[Note]:
        if "$" not in text:
            text = re.sub(r"(?<![<>=!]):?=(?![=>])", "==", text)
            trial = {**self.sorted_names(text), "given": [text], "show": "0 <= 1", "log_base": "2"}
            checked_claim(trial, declare=True)  # to name a fault here
            return [given(self.place, plain(text))]
        found = list[Note]()
        for row in self.rows(text):
            said = read_condition(row, self.grammar)
            if not said.whole or not (said.formulas or said.sorts):
                raise InputError(f"{excerpt(text)} is not a condition that can be read")
            for formula in said.formulas:
                defining = definition(self.place, formula, self.context, defines or said.defines)
                found.append(defining or given(self.place, formula))
            for subject in said.subjects:
                law = said.laws.get(subject.family)
                sort = said.sorts.get(subject.family)
                sort = None if sort == Sort.REAL and said.formulas else sort
                found.append(
                    Note(
                        self.place,
                        frozenset([subject.family]),
                        sort=sort,
                        law=(subject, law) if law else None,
                        is_fixed=subject.is_letter,
                    )
                )
        return found

    def sorted_names(self, text: str) -> dict[str, list[str]]:
        """The declarations that a condition in the claim language needs."""
        found: dict[str, list[str]] = {}
        sorts = self.context.sorts()
        for family in families(plain(text)):
            if sorts.get(family) in SORTS:
                found.setdefault(sorts[family], []).append(family.replace("[]", "[index]"))
        return found

    def declared(self, key: str, text: str) -> list[Note]:
        if "$" in text:
            described = [
                (x, "") for row in self.rows(text) for x in read_condition(row, self.grammar).subjects
            ]
        else:
            described = []
            for line in declarations(key, [text]):
                if not (parts := _DECLARATION.fullmatch(line)):
                    raise InputError(f"{excerpt(line)} is not a name")
                indices = tuple(name(x.strip()) for x in parts[2].split(",")) if parts[2] else ()
                described.append((Node("name", indices, parts[1]), (parts[3] or "").strip()))
        if not described:
            raise InputError(f"{excerpt(text)} has no name")
        return [self.declaration(key, subject, rest) for subject, rest in described]

    def declaration(self, key: str, subject: Node, rest: str) -> Note:
        note = Note(
            self.place,
            frozenset([subject.family]),
            sort=key if key in SORTS else None,
            is_fixed=subject.is_letter,
        )
        if key == "independent":
            return replace(note, names=note.names | {f"{subject.text}[]"}, independent=True)
        qualities = tuple(map(self.quality, split_commas(rest))) if rest else ()
        if key == Sort.FUNCTION:
            return replace(note, properties=qualities)
        return replace(note, law=(subject, qualities[0])) if qualities and key == Sort.RANDOM else note

    def quality(self, text: str) -> Node:
        """A law or a property, whose parameters are in the claim language."""
        if not (parts := _CALL.fullmatch(text)):
            raise InputError(f"{excerpt(text)} is not a law or a property")
        return Node("call", tuple(plain(x) for x in split_commas(parts[2])) if parts[2] else (), parts[1])
