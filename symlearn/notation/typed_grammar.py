"""The grammar of typed mathematics: scripts, roots, bars, factorials, floor division, arrows and commas.

It finds only the operands of these signs. All else passes through, for the kernel's parser to judge.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.tokens import KEYWORDS, error_at
from symlearn.notation.typed_words import Piece, Word, script

# Each opening bracket: the one that closes it, and the function that the pair stands for.
_BRACKETS = {
    "(": (")", ""), "[": ("]", ""), "⌈": ("⌉", "ceil"), "⌊": ("⌋", "floor"), "⟨": ("⟩", "dot"),
    "|": ("|", "abs"), "‖": ("‖", "norm"),
}  # fmt: skip
_BELOW, _ABOVE = ("<", "<=", "≤", "⩽"), (">", ">=", "≥", "⩾")
_COMPARISONS = (*_BELOW, *_ABOVE, "==", "!=", "≠")
_SIGNS, _POWERS, _DIVISIONS = ("+", "-", "−"), ("^", "**"), ("/", "//")
_PRODUCTS = ("*", "×", "·", "⋅", "/")
_BARE_FUNCTIONS = ("ln", "log", "log2", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")  # as in ln|x|


def _joined(first: Word, *rest: Piece | Word, before: str = "") -> Word:
    """One operand. The space in front of its first word moves in front of it."""
    space, first.space = first.space, ""
    return Word("operand", first.start, [Piece(before, first.start), first, *rest], space)


def _call(function: str, first: Word, *rest: Piece | Word) -> Word:
    return _joined(first, *rest, Piece(")", first.start), before=f"{function}(")


@dataclass
class _Group:
    """What has been read since a bracket opened."""

    opening: Word | None
    words: list[Word] = field(default_factory=list)

    @property
    def closing(self) -> str:
        return _BRACKETS[self.opening.kind][0] if self.opening else ""


@dataclass(frozen=True)
class Rewriter:
    typed: str
    declared: Mapping[str, Declared]

    def fail(self, word: Word, problem: str) -> InputError:
        return error_at(self.typed, word.start, problem)

    def formula(self, words: list[Word], commas: bool) -> list[Word]:
        groups = [_Group(None)]
        for word in words:
            group = groups[-1]
            last = group.words[-1] if group.words else None
            after_operand = last is not None and last.is_operand and not self.is_function(last)
            is_bar = word.kind in ("|", "‖")
            if word.kind == group.closing and (after_operand or not is_bar):
                groups.pop()
                self.append(groups[-1].words, self.closed(group, word))
            elif word.kind in _BRACKETS and not (
                is_bar and after_operand and not _is_coefficient(last, word)
            ):
                groups.append(_Group(word))
            else:
                self.append(group.words, word)
        for group in groups[1:]:
            if group.opening and _BRACKETS[group.opening.kind][1]:
                raise self.fail(group.opening, f"{group.opening.kind} is not closed by {group.closing}")
        if len(groups) > 1:  # the parser will say which bracket is missing
            return [word for group in groups for word in (group.opening, *self.inside(group.words)) if word]
        return self.conditions(self.inside(groups[0].words), commas)

    def is_function(self, word: Word) -> bool:
        return word.kind == "name" and word.text in _BARE_FUNCTIONS and word.text not in self.declared

    def closed(self, group: _Group, closing: Word) -> Word:
        opening, inside = group.opening or closing, self.inside(group.words)
        if not (function := _BRACKETS[opening.kind][1]):
            return Word(
                "operand",
                opening.start,
                [Piece(opening.text, opening.start), *inside, closing],
                opening.space,
                opening.text,
            )
        alone = self.declared.get(inside[0].text) if len(inside) == 1 else None
        if function == "abs" and alone and alone.sort == Sort.CLASS:
            function = "concepts"
        if function == "abs" and len(inside) == 1 and inside[0].text == "abs" and self.has_vectors:
            function, inside[0].parts[0] = "norm", Piece("(", opening.start)  # ||u||
        parts: list[Piece | Word] = [Piece(f"{function}(", opening.start), *inside, Piece(")", closing.start)]
        return Word("operand", opening.start, parts, opening.space, function)

    @property
    def has_vectors(self) -> bool:
        return any(own.sort == Sort.VECTOR for own in self.declared.values())

    def append(self, words: list[Word], word: Word) -> None:
        """Add a word, and join it to the operand on its left if it belongs there."""
        last = words[-1] if words else None
        if last and last.text == "Q" and word.kind == ".":
            raise self.fail(
                last, "SymPy's predicates are not read in text; write a comparison, such as x > 0"
            )
        if last is None or not last.is_operand:
            words.append(word)
        elif word.kind in ("power", "!"):
            if self.is_function(last) and word.kind == "power":
                raise self.fail(word, f"write the power after the argument, as in {last.text}(x)^2")
            if last.raised:
                raise self.fail(word, "this can be read in two ways; add brackets")
            words[-1] = _call("factorial", last) if word.kind == "!" else _joined(last, word)
            words[-1].raised = True
        elif word.kind in _POWERS and last.raised and last.parts[0] != Piece("factorial(", last.start):
            raise self.fail(word, "this can be read in two ways; add brackets")
        elif word.kind == "index" or (last.kind == "name" and word.text in ("(", "[") and word.is_operand):
            words[-1] = _joined(last, word)
        elif (
            last.text.isdigit()
            and word.kind == "operand"
            and script(self.typed[word.start])
            and not word.space
        ):
            words[-1] = _call("", last, Piece(" + ", word.start), word)  # 1½
        else:
            words.append(word)

    def inside(self, words: list[Word]) -> list[Word]:
        return self.floor_divisions(self.juxtaposed(self.roots(words)))

    def roots(self, words: list[Word]) -> list[Word]:
        done = list[Word]()  # from the right
        for word in reversed(words):
            if word.kind == "√":
                if not done or not done[-1].is_operand:
                    raise self.fail(word, "write √ before a number, a name or a bracket")
                if done[-1].raised or (len(done) > 1 and done[-2].kind in _POWERS):
                    raise self.fail(word, "it is not clear how far the root extends; add brackets")
                radicand = done.pop()
                ends = ("sqrt", "") if radicand.text == "(" else ("sqrt(", ")")
                parts: list[Piece | Word] = [Piece(ends[0], word.start), radicand, Piece(ends[1], word.start)]
                word = Word("operand", word.start, parts, word.space, "sqrt")
            done.append(word)
        return done[::-1]

    def juxtaposed(self, words: list[Word]) -> list[Word]:
        """ln|x| is a call, and 2√x and ½x are products. The parser refuses other neighbours."""
        done = list[Word]()
        for word in words:
            last = done[-1] if done else None
            if last and last.is_operand and word.is_operand:
                fenced = self.typed[word.start] in "√⌈⌊⟨|∣‖∥"
                is_fraction = script(self.typed[last.start]) == "<fraction>"
                if fenced and self.is_function(last) and not word.raised:
                    done[-1] = _joined(last, _call("", word))
                    continue
                if is_fraction or (fenced and last.kind == "number"):
                    before = next((x.kind for x in done[-2:-4:-1] if x.kind not in _SIGNS), "")
                    if before in (*_DIVISIONS, *_POWERS):
                        raise self.fail(word, "this can be read in two ways; add brackets, and write the *")
                    done.append(Word.of("*", "*", word.start))
                else:
                    word.space = word.space or " "  # or x²2 would be x^22
            done.append(word)
        return done

    def floor_divisions(self, words: list[Word]) -> list[Word]:
        """As in Python, a // b takes the whole product on its left, and one power on its right."""
        done, product, place = list[Word](), 0, 0  # `product` is where the current one starts
        while place < len(words):
            word, place = words[place], place + 1
            after_operand = bool(done) and done[-1].is_operand
            if word.kind == "//":
                end = _power_end(words, place)
                if not after_operand or end == place:
                    raise self.fail(word, "// needs a number on each side")
                slash = Word.of("/", "/", word.start, word.space)
                quotient = _call("floor", done[product], *done[product + 1 :], slash, *words[place:end])
                done[product:], place = [quotient], end
                continue
            done.append(word)
            is_sign = word.kind in _SIGNS and not after_operand
            if not (word.is_operand or is_sign or word.kind in (*_PRODUCTS, *_POWERS)):
                product = len(done)
        return done

    def conditions(self, words: list[Word], commas: bool) -> list[Word]:
        """Commas join hypotheses: those of a list, or those before an arrow."""
        arrow = next((k for k, word in enumerate(words) if word.kind == "implies" and k), None)
        if (arrow is None and not commas) or not any(word.kind == "," for word in words):
            return words
        head, tail = (words, []) if arrow is None else (words[:arrow], words[arrow:])
        for word in (*(x for x in head if x.kind == "or"), *(x for x in tail if x.kind == ",")):
            raise self.fail(word, "beside commas this can be read in two ways; write and, with brackets")
        parts = [list(part) for is_comma, part in groupby(head, lambda x: x.kind == ",") if not is_comma]
        for left, right in pairwise(parts):
            self.check_comma(left, right)
        for left, right in reversed(list(pairwise(parts))):
            if len(left) == 1 and left[0].kind == "name" and _is_bound(right):
                left += right[1:]  # a, b > 0
        joined = parts[0] if parts else []
        for part in parts[1:]:
            joined += [Word("and", part[0].start, [Piece(" and ", part[0].start, arrow is None)]), *part]
        return joined + tail

    def check_comma(self, left: list[Word], right: list[Word]) -> None:
        if left[-1].kind == "number" and re.fullmatch(r"[0-9]{3}", right[0].text) and not right[0].space:
            raise self.fail(left[-1], "write a number without commas")
        # 0 < a, b < 1 may bound each of a and b on both sides, or on one.
        names = [word for word in (left[-1], right[0]) if word.kind == "name"]
        if len(names) == 2 and names[0].text != names[1].text and len(left) > 2:
            signs = {left[-2].kind, *(word.kind for word in right[1:2])}
            if signs <= set(_BELOW) or signs <= set(_ABOVE):
                raise self.fail(
                    left[-1], "the bounds may apply to both names or to one; write and, not a comma"
                )


def _is_coefficient(last: Word | None, bar: Word) -> bool:
    """As the 2 of 2|x| is."""
    return last is not None and last.kind == "number" and not bar.space


def _is_bound(words: list[Word]) -> bool:
    """Whether it is a name compared with one term."""
    breaks = [k for k, word in enumerate(words) if word.kind in (*_COMPARISONS, *KEYWORDS)]
    return words[0].kind == "name" and breaks == [1]


def _power_end(words: list[Word], start: int) -> int:
    """The end of the signed power, such as -a^-b, that starts there."""
    end = place = start
    while place < len(words):
        if words[place].is_operand:
            end = place + 1
            if end == len(words) or words[end].kind not in _POWERS:
                break
        elif words[place].kind not in (*_SIGNS, *_POWERS):
            break
        place += 1
    return end
