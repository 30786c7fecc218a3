"""The grammar of operators that take what follows them: sums, extrema, integrals, expectations, gradients."""

from abc import abstractmethod
from dataclasses import replace

from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, every_box, listed, source, split
from symlearn.notation.tex.factors import Factors, Rest, call, either, is_grouping
from symlearn.notation.tex.lexicon import mentions
from symlearn.notation.tex.names import is_letter, label, stem, word
from symlearn.notation.tex.nodes import INFINITY, ONE, Node, free_names, make, name, substituted
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.unread import unread

_BINDERS = {"\\sum": "sum", "\\prod": "prod", "\\max": "maximum", "\\min": "minimum"}
_BINDERS |= {"\\sup": "maximum", "\\inf": "minimum"}  # over a finite range
_MOMENTS = {
    **dict.fromkeys(("E_bb", "E_bold", "Ex", "Exp"), "E"),
    **dict.fromkeys(("P_bb", "P_bold", "Pr", "Prob", "Pr_bold", "Pr_bb"), "Pr"),
    **dict.fromkeys(("Var", "var", "V_bb", "Var_bold", "Var_bb"), "Var"),
}
_INDICATORS = ("\\mathbb{1}", "\\mathbf{1}", "\\mathbb{I}", "\\mathbf{I}", "1", "I", "\\chi")


def moment(box: Box, after: Box) -> str:
    """Which of E, Var and Pr the box is, if any."""
    letters = stem(box) or word(box)
    if letters == "E" and (after.text == "[" or not is_letter(box)):
        return "E"
    if letters == "P" and (_is_event(after) or not is_letter(box)):
        return "Pr"
    return _MOMENTS.get(letters, "")


def _is_event(box: Box) -> bool:
    return is_grouping(box) and any(part.text in symbols.RELATIONS for part in box.inside)


def bound_letters(box: Box) -> list[str]:
    r"""The variables of an operator such as \sum_{i=1}^n or \sup_{0 < x < 1}."""
    if box.text not in symbols.BIG_OPERATORS or box.text == "\\int":
        return []
    sides = split(box.sub, lambda part: part.text in symbols.RELATIONS or part.text in (":", "\\\\"))[0]
    is_between = len(sides) == 3 and all(
        x.text in ("<", "\\le") for x in box.sub if x.text in symbols.RELATIONS
    )
    chosen = sides[1] if is_between else sides[0]
    return [stem(part) for part in every_box(tuple(x.bare for x in chosen)) if is_letter(part)]


def depends_on(row: Row, letter: str) -> bool:
    """Whether the letter occurs outside the operators that bind it."""
    for box in row:
        if letter in bound_letters(box):
            return False
        if is_letter(box) and stem(box) == letter:
            return True
        scripts = [x for x, raised in ((box.sub, False), (box.sup, True)) if not label(x, raised)]
        if any(depends_on(inner, letter) for inner in (*(() if word(box) else box.parts), *scripts)):
            return True
    return False


class Operators(Factors):
    @abstractmethod
    def event(self, row: Row) -> Node: ...

    def operator(self, box: Box, rest: Rest) -> Node | None:
        after = rest[0] if rest else Box("")
        if box.text in ("\\max", "\\min") and not box.sub and is_grouping(after):
            items = listed(after.inside)
            if len(items) < 2:
                return self.scripted(unread((box, after.bare)), rest.popleft())
            return self.scripted(call(word(box), *map(self.expression, items)), rest.popleft())
        if box.text == "\\int" and box.parts:
            body, variable = self.expression(box.inside or (Box("1"),)), self.expression(box.parts[1])
            return make("integral", body, variable, self.expression(box.sub), self.expression(box.sup))
        if box.text in symbols.BIG_OPERATORS:
            return self.binder(box, rest)
        if kind := moment(box, after):
            return self.moment(kind, box, rest)
        if source((box.bare,)) in _INDICATORS:
            if (
                box.sub
                and not box.sup
                and (box.text != "I" or _is_event(Box("{", parts=(box.sub,), close="}")))
            ):
                return self.indicator(box.sub, (box,))
            if box == box.bare and _is_event(after):
                return self.indicator(after.inside, (box, rest.popleft().bare))
        if (
            box.text == "\\nabla"
            and box == box.bare
            and len(rest) > 1
            and stem(after)
            and rest[1].text == "("
        ):
            head, power = self.symbol(rest.popleft())
            bracket = rest.popleft()
            if power:
                raise Unread("a power of a function")
            found = make("grad", head, *map(self.expression, listed(bracket.inside)))
            return self.scripted(replace(found, source=source((box, after, bracket.bare))), bracket)
        return None

    def indicator(self, condition: Row, whole: Row) -> Node:
        try:
            return make("indicator", self.event(condition))
        except Unread:
            return make("indicator", unread(whole))

    def binder(self, box: Box, rest: Rest) -> Node:
        """It takes the rest of the product."""
        row = tuple(rest)
        rest.clear()
        if over_set := self.over_set(box, row):
            return over_set
        try:
            variables, first, last = self.limits(box, row)
        except Unread:
            return unread((box, *row))

        def bound(part: Row) -> Node:
            found = self.expression(part)
            for variable in reversed(variables):
                found = make(_BINDERS[box.text], found, variable, first, last)
            return found

        # A further factor without the index may be taken out of a sum, but not out of a product.
        end = _reach(row, variables[0].text)
        if box.text == "\\sum" or end == len(row):
            return bound(row)
        apart = self.expression((Box("(", box.place, ((box, *row[:end]),), ")"), *row[end:]))
        if not row[end].is_operand or row[end].text in symbols.BIG_OPERATORS:
            return apart
        return either(f"it is not clear where {box.text} ends", apart, bound(row))

    def over_set(self, box: Box, body: Row) -> Node | None:
        """A sum over a finite set S is one over its members S_1, ..., S_n, whatever those are."""
        if box.text != "\\sum" or box.sup or [part.text for part in box.sub[1:-1]] != ["\\in"] or not body:
            return None
        variable, members = box.sub[0], box.sub[-1]
        if (
            not is_letter(variable)
            or variable != variable.bare
            or not stem(members)
            or members.text == "\\mathbb"
        ):
            return None
        named, power = self.symbol(members)
        letter, index = named.text.removesuffix("_cal"), name(stem(variable))
        if power or index in free_names(named):
            return None
        member = Node("name", (*named.args, index), f"member_{letter}", source((variable,)))
        size = replace(named, text=f"size_{letter}")
        return make("sum", substituted(self.expression(body), {index: member}), index, ONE, size)

    def limits(self, box: Box, body: Row) -> tuple[list[Node], Node, Node]:
        """The indices, and their first and last values."""
        sides, signs = split(box.sub, lambda part: part.text in symbols.RELATIONS)
        pattern = " ".join(sign.text for sign in signs)
        indices = listed(sides[1] if len(sides) == 3 else sides[0])
        if box.text not in _BINDERS or not all(
            len(x) == 1 and is_letter(x[0]) and x[0] == x[0].bare for x in indices
        ):
            raise Unread("the range is not read")
        variables = [name(stem(x[0])) for x in indices]
        is_discrete = box.text in ("\\sum", "\\prod") or _only_in_subscripts(body, variables[0].text)
        if pattern == "=" and box.sup:
            first, last = self.expression(sides[1]), self.expression(box.sup)
        elif pattern in ("=", "\\in") and not box.sup and (ends := self.integer_range(sides[1])):
            first, last = ends
        elif pattern in ("\\le \\le", "\\le <", "< \\le") and is_discrete:
            first, last = self.expression(sides[0]), self.expression(sides[2])
            first = make("+", first, ONE) if signs[0].text == "<" else first
            last = make("+", last, make("neg", ONE)) if signs[1].text == "<" else last
        elif pattern == "\\ge" and box.text == "\\sum" and not box.sup and not mentions(sides[1], "j"):
            first, last = self.expression(sides[1]), INFINITY
        elif (
            not pattern
            and not box.sup
            and len(variables) == 1
            and _only_in_subscripts(body, variables[0].text)
        ):
            first, last = ONE, name(f"last_{variables[0].text}")
        else:
            raise Unread("the range is not read")
        if set(variables) & {*free_names(first), *free_names(last)}:
            raise Unread("the index is one of its own limits")
        return variables, first, last

    def integer_range(self, row: Row) -> tuple[Node, Node] | None:
        r"""The ends of [n], \{1, \dots, n\} or 0, 1, 2, \dots."""
        if len(row) == 1 and row[0].text + row[0].close == "[]" and row[0] == row[0].bare:
            return (ONE, self.expression(row[0].inside)) if len(listed(row[0].inside)) == 1 else None
        if len(row) == 1 and row[0].text == "\\{" and row[0] == row[0].bare:
            row = row[0].inside
        pieces, dots = split(row, lambda box: box.text == "\\dots")
        if len(dots) != 1:
            return None
        start, end = ([item for item in listed(piece) if item] for piece in pieces)
        if not _counts_up(list(map(source, start))):
            return None
        return self.expression(start[0]), self.expression(end[-1]) if end else INFINITY

    def moment(self, kind: str, box: Box, rest: Rest) -> Node:
        taken = [rest.popleft()] if rest else []
        if not taken or not taken[0].is_operand:
            raise Unread(f"{kind} has no argument")
        bracket = taken[0]
        is_sum = any(part.text in ("+", "-") for part in bracket.inside[1:])
        is_sum |= any(part.text == "\\sum" for part in bracket.inside)
        encloses = is_grouping(bracket) and not (
            kind == "E" and bracket.text == "(" and bracket.sup and is_sum
        )
        while (
            not encloses and rest and rest[0].is_operand and not moment(rest[0], rest[min(1, len(rest) - 1)])
        ):
            taken.append(rest.popleft())
        inside = bracket.inside if encloses else tuple(taken)
        whole = (box, bracket.bare) if encloses else (box, *taken)
        if box != box.bare or any(
            part.text == "\\mid" for part in inside
        ):  # conditional, or over some variables
            found = make(kind, unread(whole), text="other")
        elif kind != "Pr":
            found = make(kind, self.expression(inside))
        else:
            found = make(kind, *self.indicator(inside, whole).args)
        found = replace(found, source=source(whole))
        if not encloses:
            return found
        if kind == "E" and bracket.sup and (is_sum or bracket.text == "(") and not found.text:
            inner = make(kind, self.scripted(found.args[0], bracket))
            return either(
                "the power may be inside the expectation or outside", self.scripted(found, bracket), inner
            )
        return self.scripted(found, bracket)


def _reach(row: Row, letter: str) -> int:
    """Where the last factor with the letter ends, before another operator binds it."""
    rebound = next((k for k, box in enumerate(row) if k and letter in bound_letters(box)), len(row))
    end = max((k + 1 for k in range(rebound) if depends_on(row[k : k + 1], letter)), default=rebound)
    return end + 1 if source(row[end : end + 1]) == "!" else end


def _counts_up(first: list[str]) -> bool:
    """Whether the first items of a list go up by one, as far as they show."""
    if first and all(text.isdecimal() and len(text) < 10 for text in first):
        return list(map(int, first)) == list(range(int(first[0]), int(first[0]) + len(first)))
    return len(first) == 1 or (len(first) == 2 and first[1] == f"{first[0]}+1")


def _only_in_subscripts(row: Row, letter: str) -> bool:
    def occurs_outside(boxes: Row) -> bool:
        return any(
            (is_letter(box) and stem(box) == letter) or any(map(occurs_outside, (*box.parts, box.sup)))
            for box in boxes
        )

    return letter in "ijklmnst" and not occurs_outside(row)
