"""Split a sentence into clauses, each of which assumes, gives a reason or concludes."""

import re
from dataclasses import dataclass, field, replace

from symlearn.notation.tex.boxes import split
from symlearn.notation.tex.indices import INDEX_LETTERS
from symlearn.notation.tex.symbols import RELATIONS
from symlearn.readers.latex.displays import has_relation, is_bound, is_naming
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.vocabulary import ASSUMING, CUE, LINKING, NAMED_LAWS, REMARKING, Mode

_STRONG = (Mode.LET, Mode.SUPPOSE, Mode.IF)
_ANNOUNCING = (
    "suppose", "assume", "define", "let", "if", "such that", "where", "satisfying", "defined by",
    "defined as", "given by",
)  # fmt: skip
_PREPOSITIONS = ("given", "under", "with", "assuming", "defining", "denoting", "writing")
_FIRST_PARAMETER = re.compile(rf"({'|'.join(NAMED_LAWS)}) ([a-z]+ )*with (mean|parameters) \S+$")
_REMINDING = ("recall", "note", "observe", "notice")
_LOOKAHEAD = 4  # words in the longest cue


@dataclass
class Clause:
    mode: Mode
    cue: str = ""  # empty if it only goes on with the clause before, after a comma or an `and`
    items: list[Item] = field(default_factory=list)
    governed: bool = (
        False  # it is part of a "suppose" or the like, as the `for all` of "suppose that ... for all t"
    )
    is_attached: bool = False  # no comma parts it from the clause before
    trailing: bool = False  # it comes after the conclusion
    premises: tuple[Item, ...] = ()  # the formulas before an arrow
    arrow: str = ""

    @property
    def formulas(self) -> list[Item]:
        return [item for item in self.items if item.kind == Kind.MATH]

    @property
    def text(self) -> str:
        return spoken(self.items)


def spoken(items: list[Item] | tuple[Item, ...]) -> str:
    """The words, with $k for the k-th formula and # for a reference."""
    parts, count = [], 0
    for item in items:
        if item.kind == Kind.MATH:
            parts.append(f"${count}")
            count += 1
        elif item.kind in (Kind.WORD, Kind.REFERENCE):
            parts.append(item.text if item.kind == Kind.WORD else "#")
    return " ".join(parts)


class _Parser:
    def __init__(self, items: list[Item], mode: Mode, then_follows: bool) -> None:
        self.items, self.then_follows = items, then_follows
        self.clauses = [Clause(mode)]
        self.opening = mode  # of the part of the sentence that is being read
        self.is_pending = mode == Mode.SUPPOSE  # an assumption has been announced, and not yet stated
        self.has_concluded = self.is_remarking = False
        # The mode and the opening at the last display, to return to after a remark beside it.
        self.displayed = mode, mode

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def begin(self, mode: Mode, cue: str = "") -> None:
        mode = Mode.REMARK if self.is_remarking else mode
        governed = self.opening in (*_STRONG, Mode.WHERE) and mode == Mode.FOR
        self.clauses.append(Clause(mode, cue, governed=governed, trailing=self.has_concluded))

    def parse(self) -> list[Clause]:
        k = 0
        while k < len(self.items):
            item = self.items[k]
            if item.kind == Kind.WORD and (length := self.cue(k)):
                k += length
                continue
            if item.kind == Kind.RESUME:
                mode, self.opening = self.displayed
                self.begin(mode)
            elif item.kind == Kind.ARROW:
                self.arrow(k)
            elif item.text in (",", ";", ":", "and") and item.kind != Kind.REFERENCE:
                self.separator(k)
            elif item.kind == Kind.MATH:
                self.formula(k)
            elif item.kind != Kind.MARK:
                self.is_pending = self.is_pending or (item.text == "that" and self.opening in _STRONG)
                self.clause.items.append(item)
                # "The last equality holds for x > 0" is about a step, and "equality holds if x = 0" is not.
                is_step = any(
                    x.text in ("first", "second", "third", "last", "final") for x in self.clause.items
                )
                is_exception = self.clause.text == "all but"
                if self.has_concluded and item.text in REMARKING and not (is_step or is_exception):
                    self.is_remarking, self.clause.mode = True, Mode.REMARK
            k += 1
        return [clause for clause in self.clauses if clause.items or clause.cue]

    def cue(self, k: int) -> int:
        """Start a clause if a cue starts here, and give its number of words."""
        ahead = " ".join(x.text if x.kind == Kind.WORD else "$" for x in self.items[k : k + _LOOKAHEAD])
        if not (found := CUE.match(ahead)) or self.is_ordinary(found[0]):
            return 0
        mode, cue, current = Mode[found.lastgroup or ""], found[0], self.clause
        if ahead.startswith("so that") and current.mode in (Mode.LET, Mode.CHOOSE):
            mode, cue = Mode.WHERE, "such that"
        if cue == "for some" and self.opening in _STRONG and self.names_parameter(k + 2):
            mode = Mode.WHERE
        if current.mode == Mode.SINCE and mode in (Mode.FOR, Mode.IF, Mode.WHERE):
            if current.cue not in _REMINDING or current.formulas:  # it qualifies the reason, and not the step
                return 0
            self.opening = Mode.NARRATE
        if mode == Mode.CONCLUDE and self.opening in (Mode.SUPPOSE, Mode.IF):
            if cue.startswith("hold") or (self.is_pending and cue.startswith(("we ", "one "))):
                return len(cue.split())  # as in "suppose that the following holds"
        elif mode == Mode.SUPPOSE and current.mode == Mode.CONCLUDE and not current.items:
            self.clauses.pop()  # as in "we may assume"
        is_subordinate = (mode == Mode.WHERE and self.opening in _STRONG) or (
            mode == Mode.EXISTS and self.is_pending
        )
        if mode != Mode.FOR:
            self.opening = self.opening if is_subordinate else mode
            self.is_pending = cue in _ANNOUNCING
        self.begin(mode, cue)
        self.clause.is_attached = bool(current.items)
        return len(cue.split())

    def names_parameter(self, k: int) -> bool:
        """To assume something for some c is to let c be any that fits. For an index, it is not."""
        rows = [item.row for item in self.items[k : k + 3] if item.kind == Kind.MATH]
        return bool(rows) and not self.has_concluded and rows[0][0].text not in INDEX_LETTERS

    def is_ordinary(self, word: str) -> bool:
        """Whether a word that may be a cue is none here, as in "the set" or "for every"."""
        clause = self.clause
        has_begun, last = bool(clause.items or clause.cue), clause.items[-1].text if clause.items else None
        if word == "if":
            return last == "only" and clause.mode != Mode.IF
        if word == "case" and clause.text.endswith("not the"):
            return True
        if word == "with":  # as in "Bernoulli with parameter p"
            return not NAMED_LAWS.isdisjoint(item.text for item in clause.items[-3:])
        if word in ("moreover", "furthermore", "hence", "thus", "therefore", "then"):
            return clause.mode in _STRONG and bool(clause.cue) and not clause.items  # "if moreover x > 0"
        if word in ("any", "every", "each", "all"):
            return has_begun
        if word in ("as", "by", "from", "note", "set", "case") and clause.mode in ASSUMING and has_begun:
            return word != "case" or clause.mode == Mode.IF or last not in (None, "the")
        if word in ("set", "write", "given", "setting"):
            return last not in (None, "we", "now", "first", "next", "also", "by")
        return word == "case" and last not in (None, "the", "in")

    def separator(self, k: int) -> None:
        clause, mark = self.clause, self.items[k].text
        following = self.items[k + 1] if k + 1 < len(self.items) else self.items[k]
        last = clause.items[-1] if clause.items else None
        is_name = last and (last.text == "dots" or (last.kind == Kind.MATH and not has_relation(last.row)))
        goes_on = (following.kind == Kind.MATH and following.display is None) or following.text in (
            "and",
            "dots",
        )
        if (is_name and goes_on) or (
            not last and (mark == "and" or clause.mode == Mode.IF)
        ):  # a bare list of names stays in one clause
            return
        if mark == "and" and _FIRST_PARAMETER.search(clause.text):
            return
        if clause.cue == "case" and not clause.formulas:  # as in "Case 1: x > 0"
            clause.items = []
            return
        mode, is_comma = clause.mode, "and" not in (mark, following.text)
        if is_comma and mode == Mode.SINCE:
            mode = self.opening = Mode.NARRATE
        elif is_comma and mode in (Mode.FOR, Mode.IF, Mode.CHOOSE) and not self.is_listed(k + 1):
            mode = self.opening if self.is_pending and mode == Mode.FOR else Mode.NARRATE
        elif is_comma and self.starts_main_clause(k + 1):
            mode = self.opening = Mode.NARRATE
        self.begin(mode)

    def starts_main_clause(self, k: int) -> bool:
        """As "the tail is" does in "given n > 0, the tail is ..."."""
        cues = [x.cue for x in self.clauses if x.cue and x.mode != Mode.FOR]
        is_opened = bool(cues) and cues[0] in _PREPOSITIONS and self.opening in ASSUMING
        is_subject = [x.text for x in self.items[k : k + 1]] in (["the"], ["it"])
        return is_opened and is_subject and not self.has_concluded and not self.is_listed(k)

    def is_listed(self, k: int) -> bool:
        """After "for x > 0," comes either another hypothesis or the conclusion."""
        rest = self.items[k:]
        phrase = rest[: next((j for j, x in enumerate(rest) if x.kind == Kind.MARK), len(rest))]
        formulas = [x for x in phrase if x.kind == Kind.MATH]
        if not formulas or formulas[0].display is not None or phrase.index(formulas[0]) > 3:
            return False
        if not has_relation(formulas[0].row):
            return len(phrase) <= 3 or phrase[0].text in ("a", "an", "any", "every", "all")
        sides = split(formulas[0].row, lambda box: box.text in RELATIONS)[0]
        if self.clause.mode == Mode.FOR and min(map(len, sides[:-1])) > 1 and not is_bound(formulas[0].row):
            return False
        later = rest[rest.index(formulas[0]) + 1 :]
        concludes_later = any(x.display is not None or x.text in ("then", "we", "it") for x in later)
        return concludes_later or (self.has_concluded and is_bound(formulas[0].row))

    def formula(self, k: int) -> None:
        item, clause = self.items[k], self.clause
        if item.display is not None and not item.is_aside and not clause.arrow:
            self.is_remarking = False
            if not self.is_assumed(k):
                self.begin(Mode.CONCLUDE if Mode.CONCLUDE in (clause.mode, self.opening) else Mode.NARRATE)
                self.opening = self.clause.mode if self.opening != Mode.EXISTS else self.opening
            elif clause.mode not in ASSUMING or clause.mode == Mode.FOR:
                self.begin(self.opening if self.opening in ASSUMING else Mode.WHERE)
            elif clause.formulas:
                self.begin(clause.mode)
            self.displayed = self.clause.mode, self.opening
        elif clause.mode not in ASSUMING and clause.text.endswith("the function") and is_naming(item.row):
            self.clauses[-1:] = [Clause(Mode.LET, "let", [item]), clause]
            return
        self.clause.items.append(item)
        if self.clause.mode == Mode.CONCLUDE or (
            self.clause.mode == Mode.NARRATE and item.display is not None
        ):
            self.has_concluded = True
        if has_relation(item.row) and self.clause.mode != Mode.FOR:
            self.is_pending = False

    def is_assumed(self, k: int) -> bool:
        """Whether a display is a hypothesis."""
        clause = self.clause
        earlier = [x for x in self.items[:k] if x.kind != Kind.RESUME]
        if earlier and any(x.display == self.items[k].display and not x.is_aside for x in earlier):
            return self.displayed[0] in ASSUMING
        if self.opening == Mode.EXISTS or (self.opening not in ASSUMING and clause.mode not in ASSUMING):
            return False
        last = earlier[-1].text if earlier else ""
        if self.opening in _STRONG and (self.then_follows or any(x.text == "then" for x in self.items[k:])):
            return True
        if self.opening == Mode.WHERE and any(x.kind == Kind.WORD for x in clause.items):
            is_demand = last in ("that", "satisfy", "satisfies") and clause.cue != "with"
            return is_demand or is_naming(self.items[k].row)  # as in "where the potential is"
        if self.is_pending and self.opening != Mode.IF and not (self.opening == Mode.WHERE and last == ","):
            return True
        if clause.mode not in ASSUMING or last == "," or clause.cue == "here":
            return False
        if self.opening not in _STRONG and last in ("satisfy", "satisfies", "obey", "obeys", "is", "by"):
            return False  # as in "descent with this step satisfies"
        if clause.mode == Mode.FOR:
            return last == "that" or clause.text.endswith(("that satisfy", "that satisfies"))
        is_direct = not clause.items and clause.cue not in ("", "write", "writing", "consider")
        return is_direct or (last in LINKING and not any(x.cue in ("write", "writing") for x in self.clauses))

    def arrow(self, k: int) -> None:
        """The formulas of the same display that stand before an arrow are its premises."""
        display = next((x.display for x in self.items[k:] if x.kind == Kind.MATH), None)
        premises = list[Item]()
        for clause in reversed(self.clauses if display is not None else []):
            own = [x for x in clause.formulas if x.display == display and not x.is_aside]
            premises[:0] = own
            if clause.arrow:  # it is concluded from its own premises
                break
            clause.items = [x for x in clause.items if x not in own]
        self.begin(Mode.CONCLUDE if display is not None else Mode.SINCE)
        self.clause.premises, self.clause.arrow = tuple(premises), self.items[k].text
        self.displayed = Mode.CONCLUDE, Mode.CONCLUDE
        if display is None:  # in the text, neither side is asserted
            self.clause.items = [replace(self.items[k], kind=Kind.WORD, text="if")]
            self.clauses[-2].items.append(self.clause.items[0])


def clauses(items: list[Item], mode: Mode, then_follows: bool) -> list[Clause]:
    """`mode` holds until the first cue. `then_follows` says whether the next sentence starts with "Then"."""
    return _Parser(items, mode, then_follows).parse()
