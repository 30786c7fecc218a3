"""What is known of the letters, and whether a letter before a bracket is a function or a factor."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from symlearn.notation.tex.boxes import Box, Row, every_box, source
from symlearn.notation.tex.names import is_letter, lifted, stem

_FUNCTION_LETTERS = ("f", "g", "F", "phi", "varphi", "psi", "Phi", "Psi")
_NOT_READ = ("o", "O_tilde", "O_cal_tilde", "Omega_tilde", "Theta_tilde")  # orders of growth

Role = Literal["call", "product", "either"]


@dataclass(frozen=True)
class Lexicon:
    """The sets hold names without their scripts."""

    numbers: frozenset[str] = frozenset()  # a hypothesis bounds or declares them
    functions: frozenset[str] = frozenset()  # likewise
    vectors: frozenset[str] = frozenset()
    called: frozenset[str] = frozenset()  # the document applies them to something, as in h(x)
    bare: frozenset[str] = frozenset()  # the formula uses them with no bracket after them
    special: Mapping[str, str] = field(default_factory=dict)  # as Gamma, which may be the gamma function

    def seeing(self, *rows: Row) -> "Lexicon":
        uses = [use for row in rows for use in letter_uses(row)]
        return replace(
            self,
            bare=self.bare | {name for name, bracket in uses if bracket is None},
            called=self.called | {name for name, bracket in uses if bracket and is_argument(bracket)},
        )

    def role(self, head: Box, bracket: Box, power: str) -> Role:
        """How to read a name before a bracket. `power` is the name's superscript, if that is no mark."""
        name = stem(head)
        if bracket.text != "(":
            is_applied = bracket.text and (
                is_operator(head) or (bracket.text == "[" and is_argument(bracket))
            )
            return "call" if is_applied and not power else "product"
        if not power:
            return "call" if is_operator(head) else self.role_before_parenthesis(head, bracket)
        if name in ("f", "g", *self.functions) or (power == "-1" and name in self.called):
            return "call"
        # Compare h^2(x) with x^2(y/z), e^x(y) and u^T(v).
        is_applied = (
            is_argument(bracket) and not bracket.sup and power != "T" and name not in ("e", *self.numbers)
        )
        return "call" if is_applied else "product"

    def role_before_parenthesis(self, head: Box, bracket: Box) -> Role:
        name, inside = stem(head), [box.text for box in bracket.inside]
        is_factor = name in self.numbers or name in self.bare
        if name in self.functions or name in self.special or name in _NOT_READ:
            return "call"
        if is_argument(bracket) and not (is_factor and bracket.sup and len(inside) == 1):
            return "call"
        if _is_at_a_time(head, bracket):
            return "call" if name in self.called else "either"
        if name in self.numbers:
            return "product"
        if name == "f" or (name in self.called and (name == "g" or name not in self.bare)):
            return "call"
        if name in self.bare:
            return "product"
        if name.partition("_")[0] in _FUNCTION_LETTERS or head.text in ("\\mathcal", "\\mathrm", "\\text"):
            return "call"
        return "product" if bracket.sup or "+" in inside[1:] or "-" in inside[1:] else "either"


def _is_at_a_time(head: Box, bracket: Box) -> bool:
    """As T_i(t - 1) may be, whatever T is."""
    is_member = bool(head.sub) and all(map(is_letter, head.sub)) and not mentions(head.sub, "t")
    return is_member and not bracket.sup and source(bracket.inside) in ("t-1", "t+1")


def is_operator(box: Box) -> bool:
    """Whether it is set as the names of operators are."""
    is_word = box.text in ("\\mathrm", "\\text") and len(stem(box)) > 1
    return is_word or box.text in ("\\operatorname", "\\mathbb")


def is_argument(bracket: Box) -> bool:
    """Nobody brackets a list, or a lone name or number, to multiply by it."""
    inside = bracket.inside
    if len(inside) == 1:
        is_raised = any(box.is_number or is_letter(box) for box in inside[0].sup)
        return (inside[0].is_number or bool(stem(lifted(inside[0])))) and not is_raised
    return not inside or any(box.text in (",", ";", "\\mid") for box in inside)


def letter_uses(row: Row) -> Iterator[tuple[str, Box | None]]:
    """Each name that stands outside subscripts, with the round bracket after it if there is one."""
    for box, after in zip(row, (*row[1:], Box("")), strict=False):
        if name := stem(lifted(box)):
            yield name, after if after.text == "(" and after.close else None
        elif box.text != "\\text":
            for part in box.parts:
                yield from letter_uses(part)
        if box.text in ("\\sum", "\\prod") or [part.text for part in box.sup] != ["T"]:
            yield from letter_uses(box.sup)


def mentions(row: Row, letter: str) -> bool:
    return any(is_letter(box) and stem(box) == letter for box in every_box(row))
