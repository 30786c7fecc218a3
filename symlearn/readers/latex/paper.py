"""Walk through a paper, and turn each displayed relation into a claim under the hypotheses of its lemma."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from symlearn.kernel.errors import InputError, located
from symlearn.kernel.language.parser import Scope as Names
from symlearn.kernel.language.parser import parse_term
from symlearn.notation.tex.boxes import Box, set_boxes, source
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.lexicon import Lexicon
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.tokens import DIRECTIVE, Unread, written
from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.chains import Chain
from symlearn.readers.latex.claims import Setting
from symlearn.readers.latex.clauses import Clause, clauses, spoken
from symlearn.readers.latex.directives import Directives
from symlearn.readers.latex.displays import has_relation, pieces
from symlearn.readers.latex.items import Item, Kind, scan
from symlearn.readers.latex.notes import EVERYTHING, doubt
from symlearn.readers.latex.outline import Outline
from symlearn.readers.latex.sentences import Sentence
from symlearn.readers.latex.sources import Sources
from symlearn.readers.latex.steps import Skipped, Step
from symlearn.readers.latex.vocabulary import ASSUMING, Mode

_IN_SENTENCES = (Kind.WORD, Kind.MARK, Kind.MATH, Kind.DISPLAY, Kind.REFERENCE)
_MAX_SENTENCE = 400  # words and formulas
_LOG_BASES = {
    "e": r"logarithms? (are|is) (always |taken to be |the )*natural|(denotes?|is|for|means?) the "
    r"natural logarithm|logarithms? (are|is) (taken )?(to|in|with) (the )?base \$e\$",
    "2": r"logarithms? (are|is) (always |taken |to |in |with |the )*(base[- ]\$?(2|two)|binary)",
}
_SPECIAL = {
    "Gamma": ("gamma", r"gamma function"),
    "Phi": (
        "Phi",
        r"(normal|gaussian) (cdf|(cumulative )?distribution function)|(cdf|distribution function) of "
        r"(the|a) standard",
    ),
}


@dataclass(frozen=True)
class Display:
    place: Place
    latex: str  # with the macros expanded
    environment: str
    heading: str  # the lemma or proof that it is in


@dataclass(frozen=True)
class Paper:
    path: Path
    title: str
    displays: tuple[Display, ...]
    steps: tuple[Step, ...]
    skipped: tuple[Skipped, ...]
    files: tuple[Path, ...]  # all that were read


def read_paper(path: Path, log_base: str | None = None) -> Paper:
    r"""
    >>> _ = (path := getfixture("tmp_path") / "a.tex").write_text(r"For $x > 0$ we have \[ \ln x < x. \]")
    >>> read_paper(path).steps[0].claim.sentence()
    'for all real x with x > 0: ln(x) < x'
    """
    if log_base is not None:
        with located("the base of logarithms"):
            parse_term(log_base, Names(()))
    sources = Sources(path)
    items = list(scan(sources.tokens()))
    title = next((x.text for x in items if x.kind == Kind.TITLE), "")
    reader = _Reader(sources, items, log_base)
    reader.read(_body(items))
    skipped = [*(Skipped(place, "unread", why) for place, why in sources.problems), *reader.skipped]
    return Paper(
        path,
        title,
        tuple(reader.displays),
        tuple(_named(reader.steps, path.parent)),
        tuple(skipped),
        tuple(sources.opened),
    )


def _body(items: list[Item]) -> list[Item]:
    """Of the preamble, only the kinds of theorem and the directives matter."""
    ends = [k for k, x in enumerate(items) if x.text == "document" and x.kind in (Kind.BEGIN, Kind.END)]
    if not ends or items[ends[0]].kind != Kind.BEGIN:
        return items
    preamble = [x for x in items[: ends[0]] if x.kind in (Kind.THEOREM, Kind.DIRECTIVE)]
    depth = 0
    for end in ends:  # a subfile has a document of its own
        depth += 1 if items[end].kind == Kind.BEGIN else -1
        if not depth:
            return preamble + items[ends[0] + 1 : end]
    return preamble + items[ends[0] + 1 :]


def _named(steps: list[Step], folder: Path) -> Iterator[Step]:
    seen = Counter[Place]()
    for step in steps:
        seen[step.place] += 1
        name = f"{Path(step.place.file).relative_to(folder).as_posix()[-100:]}:{step.place.line}"
        yield replace(step, name=name if seen[step.place] == 1 else f"{name}.{seen[step.place]}")


class _Reader:
    def __init__(self, sources: Sources, items: list[Item], log_base: str | None) -> None:
        self.expander, self.outline = sources.expander, Outline()
        self.displays, self.steps, self.skipped = list[Display](), list[Step](), list[Skipped]()
        self.sentence: list[Item] = []
        prose = " ".join(
            f"${source(x.row)}$" if x.kind == Kind.MATH else x.text
            for x in items
            if x.kind in (Kind.WORD, Kind.MATH)
        )
        stated = [base for base, phrase in _LOG_BASES.items() if re.search(phrase, prose)]
        self.log_base = log_base or (stated[0] if len(stated) == 1 else None)
        self.absolute = bool(
            re.search("(absolute|universal|numerical) (positive )?constant", prose)
        ) and not re.search("logarithmic (factor|term)|polylog", prose)
        special = {
            letter: function for letter, (function, phrase) in _SPECIAL.items() if re.search(phrase, prose)
        }
        called = Lexicon().seeing(tuple(box for x in items for box in (*x.row, Box(",")))).called
        self.lexicon = Lexicon(called=called, special=special)

    def read(self, items: list[Item]) -> None:
        for k, item in enumerate(items):
            ahead = items[k + 1 : k + 9]
            if item.kind in _IN_SENTENCES:
                self.sentence += self.parts(item)
                if self.sentence and self.ends_sentence(item, ahead):
                    self.finish(ahead)
            elif item.kind == Kind.DIRECTIVE:
                if any(x.display is not None for x in self.sentence):
                    self.finish(ahead)
                self.obey(item.text, item.place)
            elif item.kind == Kind.LABEL:
                self.outline.label(item.text)
            elif not self.is_interrupted(item, ahead):
                announced = self.finish(ahead)
                self.outline.follow(item, announced)
        self.finish([])

    def is_interrupted(self, item: Item, ahead: list[Item]) -> bool:
        """Whether a sentence goes on past a blank line or past an environment such as `subequations`."""
        if item.kind == Kind.PARAGRAPH:
            following = next((x for x in ahead if x.kind not in (Kind.PARAGRAPH, Kind.LABEL)), item)
            return bool(self.sentence) and (
                following.kind == Kind.DISPLAY or (following.kind == Kind.WORD and not following.is_capital)
            )
        return item.kind in (Kind.BEGIN, Kind.END) and item.text in (
            "subequations",
            "center",
            "small",
            "footnotesize",
            "document",
        )

    def ends_sentence(self, item: Item, ahead: list[Item]) -> bool:
        last, following = self.sentence[-1], next((x for x in ahead if x.kind != Kind.LABEL), item)
        if len(self.sentence) > _MAX_SENTENCE:
            return True
        has_display = any(x.display is not None for x in self.sentence)
        if has_display and following.kind == Kind.WORD and vocabulary.EXPLAINING.match(spoken(ahead)):
            return False
        if (
            has_display
            and following.text in ("which", "hence", "thus", "so", "whence")
            and following is not item
        ):
            return True
        return (last.kind == Kind.MARK and last.text in ".?!") or (
            item.kind == Kind.DISPLAY and following.is_capital
        )

    def parts(self, item: Item) -> list[Item]:
        if item.kind == Kind.MATH:
            return pieces(item.row, "", None)
        if item.kind != Kind.DISPLAY:
            return [item]
        number = len(self.displays)
        self.displays.append(Display(item.place, written(item.tokens), item.text, self.outline.scope.title))
        try:
            found = pieces(set_boxes(list(item.tokens)), item.text, number)
        except Unread as problem:
            self.skipped.append(Skipped(item.place, "unread", str(problem), display=number))
            return [Item(Kind.WORD, "unread", item.place)]
        if not any(x.display is not None for x in found):
            self.skipped.append(Skipped(item.place, "unread", "it has no relation", display=number))
        inner = [
            Item(Kind.DIRECTIVE, x.text[1:], x.place, display=number)
            for x in item.tokens
            if x.text[0] == DIRECTIVE
        ]
        return inner + found

    def obey(self, text: str, place: Place) -> None:
        scope, (key, _, rest) = self.outline.scope, re.sub(r"^(\w+):?\s*", r"\1 ", text).partition(" ")
        if key == "skip":
            scope.skips = True
            return
        directives = Directives(
            self.expander, Grammar(scope.context.lexicon(self.lexicon)), scope.context, place
        )
        try:
            notes = directives.obey(key, rest.strip())
        except InputError as problem:
            self.skipped.append(Skipped(place, "unread", f"the comment is ignored: {problem}"))
            notes = [doubt(place, [EVERYTHING], "a comment for symlearn was not read")]
        for note in notes:
            scope.context.add(replace(note, scope=scope.number, paragraph=self.outline.paragraph))

    def finish(self, ahead: list[Item]) -> Mode:
        """Read the sentence so far, and give the mode in which it ends."""
        items, scope, self.sentence = self.sentence, self.outline.scope, []
        words = [x for x in items if x.kind != Kind.DIRECTIVE]
        if not words:
            return Mode.NARRATE
        inner = [x for x in items if x.kind == Kind.DIRECTIVE]
        parsed = clauses(words, scope.mode, then_follows=spoken(ahead).startswith("then"))
        rows = tuple(box for x in words for box in (*x.row, Box(",")))
        grammar = Grammar(scope.context.lexicon(self.lexicon).seeing(rows))
        sentence = Sentence(words, parsed, scope, self.outline.paragraph, grammar, self.outline.labelled)
        sentence.assume()
        outer, skips = scope.context.copy(), scope.skips
        for directive in inner:  # they hold only for their display
            self.obey(directive.text, directive.place)
        self.conclude(sentence)
        if inner:
            scope.context.notes, scope.skips = outer.notes, skips
        self.outline.heard(sentence)
        return parsed[-1].mode if parsed else Mode.NARRATE

    def conclude(self, sentence: Sentence) -> None:
        scope = sentence.scope
        asserted = list(sentence.asserted())
        is_premise = {id(x) for clause in sentence.clauses for x in clause.premises}
        checked = {item.display for _, item in asserted}
        for item in sentence.items:
            if item.display is not None and item.display not in checked and id(item) not in is_premise:
                checked.add(item.display)
                defines = any(x.text in ("=", ":=") for x in item.row)
                self.skipped.append(
                    Skipped(
                        item.place,
                        "definition" if defines else "hypothesis",
                        "a definition" if defines else "a hypothesis",
                        display=item.display,
                    )
                )
        scope.has_display = scope.has_display or bool(asserted)
        if scope.genre == "statement" and not scope.has_display:
            asserted = list(self.displayed(sentence))
        for clause, item in asserted:
            if scope.skips or scope.genre == "definition":
                found: list[Step | Skipped] = [
                    Skipped(item.place, "skip", "the author asks to skip it")
                    if scope.skips
                    else Skipped(item.place, "definition", "part of a definition")
                ]
            else:
                paragraph = self.outline.paragraph if scope.genre == "text" else None
                setting = Setting(
                    [*scope.context, *sentence.passing], self.log_base, self.absolute, paragraph
                )
                found = Chain(sentence, clause, item, setting).read()
            for outcome in found:
                if isinstance(outcome, Step):
                    self.steps.append(replace(outcome, display=item.display or 0, statement=scope.title))
                else:
                    self.skipped.append(replace(outcome, display=item.display))

    def displayed(self, sentence: Sentence) -> Iterator[tuple[Clause, Item]]:
        """A lemma may state its conclusion in the text."""
        for clause in sentence.clauses:
            is_plain = clause.mode not in (*ASSUMING, Mode.SINCE) and re.fullmatch(
                r"(that |also )?\$0", clause.text
            )
            for item in clause.formulas if is_plain else ():
                if has_relation(item.row) and item.display is None:
                    self.displays.append(
                        Display(item.place, source(item.row), "inline", sentence.scope.title)
                    )
                    yield clause, replace(item, display=len(self.displays) - 1)
