"""Go through a paper sentence by sentence, keeping track of what is assumed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symlearn.kernel.errors import InputError
from symlearn.notation.tex.boxes import set_boxes, source
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.lexicon import Lexicon
from symlearn.notation.tex.macros import Expander
from symlearn.notation.tex.tokens import DIRECTIVE, Unread, written
from symlearn.readers.latex import vocabulary
from symlearn.readers.latex.chains import Chain
from symlearn.readers.latex.clauses import Clause, clauses, spoken
from symlearn.readers.latex.directives import Directives
from symlearn.readers.latex.displays import is_bound, pieces
from symlearn.readers.latex.items import Item, Kind
from symlearn.readers.latex.notes import EVERYTHING, doubt
from symlearn.readers.latex.outline import Outline
from symlearn.readers.latex.sentences import Sentence
from symlearn.readers.latex.settings import Setting
from symlearn.readers.latex.steps import Display, Skipped, Step
from symlearn.readers.latex.vocabulary import Mode

_IN_SENTENCES = (Kind.WORD, Kind.MARK, Kind.MATH, Kind.DISPLAY, Kind.REFERENCE)
_WITHIN_SENTENCES = ("subequations", "center", "small", "footnotesize", "document")  # environments
_DRAWING = ("which", "hence", "thus", "so", "whence")  # after a display, these start another thought
_CONDITION_IN_TAG = re.compile(r"\\tag\*?\{\s*((for|if|when) |\$\\?\w+ ?(\\[lg]eq?|[<>]) ?[\d./]+\$\})")
_MAX_SENTENCE = 400  # words and formulas
_LOOKAHEAD = 8


def _is_inline_bound(item: Item) -> bool:
    return item.display is None and is_bound(item.row)


class Reader:
    def __init__(self, expander: Expander, items: list[Item], log_base: str | None) -> None:
        self.expander, self.outline = expander, Outline()
        self.displays, self.steps, self.skipped = list[Display](), list[Step](), list[Skipped]()
        self.sentence: list[Item] = []
        # A paper states its conventions once, anywhere.
        said = (x for x in items if x.kind in (Kind.WORD, Kind.MATH))
        prose = " ".join(x.text or f"${source(x.row)}$" for x in said)
        stated = [base for base, phrase in vocabulary.LOG_BASES.items() if phrase.search(prose)]
        self.log_base = log_base or (stated[0] if len(stated) == 1 else None)
        self.absolute = bool(vocabulary.ABSOLUTE.search(prose) and not vocabulary.LOGARITHMIC.search(prose))
        special = {
            x: name for x, (name, phrase) in vocabulary.SPECIAL_FUNCTIONS.items() if phrase.search(prose)
        }
        self.lexicon = Lexicon(called=Lexicon().seeing(*(x.row for x in items)).called, special=special)

    def read(self, items: list[Item]) -> None:
        for k, item in enumerate(items):
            ahead = items[k + 1 : k + 1 + _LOOKAHEAD]
            if item.kind in _IN_SENTENCES:
                self.sentence += self.parts(item)
                if self.sentence and self.ends_sentence(item, ahead):
                    self.finish(ahead)
            elif item.kind == Kind.DIRECTIVE:
                if self.has_display:
                    self.finish(ahead)
                if self.sentence:  # it may correct the words before it
                    self.sentence.append(item)
                else:
                    self.obey(item)
            elif item.kind == Kind.LABEL:
                self.outline.label(item.text)
            elif not self.goes_on(item, ahead):
                self.outline.follow(item, self.finish(ahead))
        self.finish([])

    @property
    def has_display(self) -> bool:
        return any(item.display is not None for item in self.sentence)

    def goes_on(self, item: Item, ahead: list[Item]) -> bool:
        """Whether the sentence goes on past a blank line or the edge of an environment."""
        if item.kind != Kind.PARAGRAPH:
            return item.kind in (Kind.BEGIN, Kind.END) and item.text in _WITHIN_SENTENCES
        following = next((x for x in ahead if x.kind not in (Kind.PARAGRAPH, Kind.LABEL)), item)
        is_lower_case = following.kind == Kind.WORD and not following.is_capital
        return bool(self.sentence) and (following.kind == Kind.DISPLAY or is_lower_case)

    def ends_sentence(self, item: Item, ahead: list[Item]) -> bool:
        last, following = self.sentence[-1], next((x for x in ahead if x.kind != Kind.LABEL), None)
        if following is None or len(self.sentence) > _MAX_SENTENCE:
            return True
        is_stop = last.kind == Kind.MARK and last.text in ".?!"
        if (is_stop or item.kind == Kind.DISPLAY) and following.kind == Kind.WORD and self.has_display:
            if vocabulary.EXPLAINING.match(spoken(ahead)):  # as "Here, c is ..." does
                return False
            return is_stop or following.is_capital or following.text in _DRAWING
        return is_stop

    def parts(self, item: Item) -> list[Item]:
        """The formulas and words in an item."""
        if item.kind != Kind.DISPLAY:
            return pieces(item.row, "", None) if item.kind == Kind.MATH else [item]
        number = len(self.displays)
        self.displays.append(Display(item.place, written(item.tokens), self.outline.scope.title))
        try:
            found = pieces(set_boxes(list(item.tokens)), item.text, number)
        except Unread as problem:
            self.skipped.append(Skipped(item.place, "unread", str(problem), display=number))
            # It may have been a hypothesis.
            self.outline.suspect(self.outline.scope, item, "a display was not read")
            return []
        if not any(x.display is not None for x in found):
            self.skipped.append(Skipped(item.place, "unread", "it has no relation", display=number))
        if _CONDITION_IN_TAG.search(self.displays[-1].latex):
            self.outline.suspect(self.outline.scope, item, "a condition in a tag was not read")
        comments = (token for token in item.tokens if token.text[0] == DIRECTIVE)
        return [*(Item(Kind.DIRECTIVE, x.text[1:], x.place, display=number) for x in comments), *found]

    def obey(self, directive: Item) -> None:
        scope, place = self.outline.scope, directive.place
        key, _, rest = re.sub(r"^(\w+):?\s*", r"\1 ", directive.text).partition(" ")
        if key == "skip":
            scope.skips = True
            return
        grammar = Grammar(scope.context.lexicon(self.lexicon))
        try:
            notes = Directives(self.expander, grammar, scope.context, place).obey(key, rest.strip())
        except InputError as problem:
            self.skipped.append(Skipped(place, "unread", f"the comment is ignored: {problem}"))
            notes = [replace(doubt(place, [EVERYTHING], "a comment was not read"), is_directive=True)]
        for note in notes:
            scope.context.add(replace(note, scope=scope.number, paragraph=self.outline.paragraph))

    def finish(self, ahead: list[Item]) -> Mode:
        """Read the sentence so far, and give the mode in which it ends."""
        items, scope, self.sentence = self.sentence, self.outline.scope, []
        words = [x for x in items if x.kind != Kind.DIRECTIVE]
        if not words:
            return Mode.NARRATE
        unmarked = [x for x in words if x.kind != Kind.MARK]
        if scope.genre == "proof" and len(unmarked) == 1 and _is_inline_bound(unmarked[0]):
            words.insert(0, Item(Kind.WORD, "if", words[0].place))  # a bound on its own heads a case
        then_follows = spoken(ahead).startswith("then")
        parsed = clauses(words, scope.mode, then_follows)
        grammar = Grammar(scope.context.lexicon(self.lexicon).seeing(*(x.row for x in words)))
        sentence = Sentence(
            words, parsed, scope, self.outline.paragraph, grammar, self.outline.labelled, then_follows
        )
        try:
            sentence.assume()
            directives = [x for x in items if x.kind == Kind.DIRECTIVE]
            for directive in (x for x in directives if x.display is None):
                self.obey(directive)
            self.conclude(sentence, directives)
            sentence.end()
        except (Unread, RecursionError) as problem:
            reason = str(problem) if isinstance(problem, Unread) else "it is nested too deeply"
            self.skipped.append(Skipped(sentence.place, "unread", f"the sentence is not read: {reason}"))
            self.outline.suspect(scope, words[0], "a sentence was not read")
        return parsed[-1].mode if parsed else Mode.NARRATE

    def conclude(self, sentence: Sentence, directives: list[Item]) -> None:
        """The directives stand inside a display, and hold only for it."""
        scope, asserted = sentence.scope, list(sentence.asserted())
        listed = {item.display for _, item in asserted}
        for item in (x for x in sentence.items if x.display is not None and x.display not in listed):
            listed.add(item.display)
            if any(box.text in ("=", ":=") for box in item.row):
                self.skipped.append(Skipped(item.place, "definition", "a definition", display=item.display))
            else:
                self.skipped.append(Skipped(item.place, "hypothesis", "a hypothesis", display=item.display))
        scope.has_display = scope.has_display or bool(asserted)
        if scope.genre == "statement" and not scope.has_display:
            asserted = list(self.inline_conclusions(sentence))
        for clause, item in asserted:
            own = [directive for directive in directives if directive.display == item.display]
            notes, skips = list(scope.context), scope.skips
            for directive in own:
                self.obey(directive)
            for found in self.outcomes(sentence, clause, item):
                if isinstance(found, Step):
                    self.steps.append(replace(found, display=item.display or 0, statement=scope.title))
                else:
                    self.skipped.append(replace(found, display=item.display))
            if own:
                scope.context.notes, scope.skips = notes, skips

    def outcomes(self, sentence: Sentence, clause: Clause, item: Item) -> list[Step | Skipped]:
        scope = sentence.scope
        if scope.skips:
            return [Skipped(item.place, "skip", "a comment says so")]
        if scope.genre == "definition":
            return [Skipped(item.place, "definition", "part of a definition")]
        if sentence.is_alternative(item):
            return [Skipped(item.place, "unread", "it is one of several alternatives")]
        paragraph = self.outline.paragraph if scope.genre == "text" else None
        setting = Setting([*scope.context, *sentence.passing], self.log_base, self.absolute, paragraph)
        return Chain(sentence, clause, item, setting).read()

    def inline_conclusions(self, sentence: Sentence) -> Iterator[tuple[Clause, Item]]:
        """A lemma may state its conclusion in the text. That is then taken for a display."""
        for clause in filter(sentence.concludes, sentence.clauses):
            for item in clause.formulas:
                if item.display is None:
                    self.displays.append(Display(item.place, source(item.row), sentence.scope.title))
                    yield clause, replace(item, display=len(self.displays) - 1)
