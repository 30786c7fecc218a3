"""The links of a displayed chain, each as a step to check or with the reason why it is not."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, source, split
from symlearn.notation.tex.conditions import read_condition
from symlearn.notation.tex.drafts import readings
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.nodes import Node, compare, families, free_names, walk
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.translation import Ambiguous
from symlearn.readers.latex.claims import make_step
from symlearn.readers.latex.clauses import Clause
from symlearn.readers.latex.displays import is_bound
from symlearn.readers.latex.hypotheses import read_clause
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import Note, Role, given
from symlearn.readers.latex.sentences import Sentence
from symlearn.readers.latex.settings import Setting
from symlearn.readers.latex.steps import Skipped, Step
from symlearn.readers.latex.vocabulary import Mode

_EXTREMA = {"\\sup": True, "\\max": True, "\\inf": False, "\\min": False}  # whether each is a greatest value


@dataclass
class Chain:
    sentence: Sentence
    clause: Clause
    item: Item
    setting: Setting

    def __post_init__(self) -> None:
        own = [x.row for x in self.sentence.items if x.display == self.item.display]
        self.grammar = Grammar(self.sentence.context.lexicon(self.sentence.grammar.lexicon).seeing(*own))
        self.facts: list[Note] = []

    def read(self) -> list[Step | Skipped]:
        """If one link can be read in two ways, so may the others, and the whole chain is skipped."""
        found = list(self.links())
        ambiguous = [x for x in found if isinstance(x, Skipped) and x.kind == "ambiguous"]
        if not ambiguous:
            for fact in self.facts:
                self.sentence.add(fact)
        return [*ambiguous[:1]] or found

    def links(self) -> Iterator[Step | Skipped]:
        sides, signs = split(self.item.row, lambda box: box.text in symbols.RELATIONS)
        if not signs:
            yield Skipped(self.item.place, "unread", "it has no relation")
            return
        conditions = [read_condition(x.row, self.grammar) for x in self.clause.premises]
        if not all(said.whole and said.formulas for said in conditions):
            yield Skipped(signs[0].place, "unread", "the left side of the implication is not read")
            return
        premises = [formula for said in conditions for formula in said.formulas]
        terms = [self.grammar.expression(side) if side else None for side in sides]
        own = list[Node]()  # definitions within the chain
        for k, (sign, (left, right)) in enumerate(zip(signs, pairwise(terms), strict=True)):
            if left is None or right is None:
                yield Skipped(sign.place, "unread", "a side of the relation is missing")
            elif sign.text in symbols.DEFINING or (
                not k and sign.text == "=" and self.is_definition(left, right)
            ):
                pair = replace(self.item, row=(*sides[k], sign, *sides[k + 1]))
                self.sentence.take(
                    read_clause(Clause(Mode.LET, "let", [pair]), sign.place, self.grammar, None)
                )
                defined = right if sign.text == "=:" else left
                is_used = defined.op == "name" and 0 < k + (sign.text == "=:") < len(signs)
                own += [compare(left, "==", right)] if is_used else []
                yield Skipped(sign.place, "definition", "a definition")
            elif sign.text == "\\in" and (bounds := self.grammar.interval(left, sides[k + 1])):
                yield from (self.step(bound, premises, sign.place) for bound in bounds)
            elif sign.text not in symbols.COMPARISONS and sign.text not in symbols.UP_TO_CONSTANTS:
                yield Skipped(sign.place, "unread", f"the relation {source([sign.bare])} is not read")
            elif step := self.everywhere(sides[k], sign, sides[k + 1], [*premises, *own]):
                yield step
            else:
                show = compare(left, symbols.COMPARISONS.get(sign.text, sign.text), right)
                yield from self.directions(show, [*premises, *own], sign.place)

    def everywhere(self, left: Row, sign: Box, right: Row, premises: list[Node]) -> Step | Skipped | None:
        """A supremum is at most c exactly if each value is; likewise for an infimum. None for other links."""
        extreme, other = (left, right) if left[0].text in _EXTREMA else (right, left)
        is_lesser = (sign.text == "\\le") == (extreme is left)
        if (
            sign.text not in ("\\le", "\\ge")
            or _EXTREMA.get(extreme[0].text) != is_lesser
            or self.clause.arrow
        ):
            return None
        if not extreme[1:] or not is_bound(extreme[0].sub) or self.grammar.expression(extreme).op != "unread":
            return None
        said, bound = read_condition(extreme[0].sub, self.grammar), self.grammar.expression(other)
        names = families(*said.subjects)
        is_taken = names & families(bound) or any(names & note.names for note in self.setting.notes)
        if not said.whole or not said.formulas or said.ranges or is_taken:
            return None
        note = Note(sign.place, names, introduces=True, paragraph=self.sentence.paragraph)
        value = self.grammar.expression(extreme[1:])
        own = replace(self, setting=replace(self.setting, notes=[*self.setting.notes, note]))
        return own.step(
            compare(value, "<=" if is_lesser else ">=", bound), [*premises, *said.formulas], sign.place
        )

    def directions(self, show: Node, premises: list[Node], place: Place) -> Iterator[Step | Skipped]:
        if self.clause.arrow != "\\impliedby":
            yield self.step(show, premises, place)
        if (
            self.clause.arrow in ("\\iff", "\\impliedby")
            and len(split(self.item.row, lambda x: x.text in symbols.RELATIONS)[1]) == 1
        ):
            yield from (self.step(premise, [show], place) for premise in premises if premise.op == "compare")

    def is_definition(self, left: Node, right: Node) -> bool:
        """An equation for a new name is one, unless the text concludes it or has no words at all."""
        head = left.args[0] if left.op == "apply" and all(x.is_letter for x in left.args[1:]) else left
        if head.op != "name" or not any(free_names(head)) or self.clause.arrow:
            return False
        context = self.sentence.context
        is_known = context.is_defined(left) or (head.is_letter and context.knows(head.family))
        is_cited = any(
            x.mode in (Mode.SINCE, Mode.CONCLUDE) and not x.trailing for x in self.sentence.clauses
        )
        has_words = any(x.kind == Kind.WORD for x in self.sentence.items)
        return has_words and not is_known and not is_cited and not any(x.op == "O" for x in walk(right))

    def step(self, show: Node, premises: list[Node], place: Place) -> Step | Skipped:
        if self.sentence.existing & families(show):
            self.facts.append(given(place, show, Role.FACT))
            return Skipped(place, "unread", "it says that something exists")
        if (
            not premises
            and show.text in symbols.COMPARISONS.values()
            and not any(x.op == "O" for x in walk(show))
        ):
            self.facts.append(given(place, show, Role.FACT))
        try:
            return make_step(show, premises, self.setting, place)
        except Ambiguous as problem:
            return Skipped(place, "ambiguous", str(problem), tuple(readings(show, self.setting.log_base)))
        except Unread as problem:
            return Skipped(place, "unread", str(problem))
        except RecursionError:
            return Skipped(place, "unread", "it is nested too deeply")
