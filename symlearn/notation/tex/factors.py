"""The grammar of one factor: a name, a bracket, a fraction, a function with its argument."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass, replace

from symlearn.kernel.language.terms import fresh
from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Box, Row, listed, source
from symlearn.notation.tex.lexicon import Lexicon, is_operator
from symlearn.notation.tex.names import is_letter, is_transposition, label, lifted, stem, word
from symlearn.notation.tex.nodes import INFINITY, ONE, ZERO, Node, families, free_names, make, name, number
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.unread import unread

Rest = deque[Box]  # what remains of a product
GROUPING = ("()", "[]", "\\{\\}", "{}")
_FENCED = {"\\lvert\\rvert": "abs", "\\lfloor\\rfloor": "floor", "\\lceil\\rceil": "ceil"}
_ORDERS = {"O": "O", "O_cal": "O", "Omega": "Omega", "Theta": "Theta"}


def call(function: str, *args: Node) -> Node:
    return Node("call", args, function)


def either(doubt: str, first: Node, second: Node) -> Node:
    return Node("either", (first, second), doubt)


def is_grouping(box: Box) -> bool:
    return box.text + box.close in GROUPING


@dataclass(frozen=True)
class Factors(ABC):
    lexicon: Lexicon

    @abstractmethod
    def expression(self, row: Row) -> Node: ...

    @abstractmethod
    def operator(self, box: Box, rest: Rest) -> Node | None:
        """A factor that starts with a sum, an expectation or the like; None if it starts otherwise."""

    def factor(self, rest: Rest) -> Node:
        if not rest:
            raise Unread("a factor is missing")
        before = tuple(rest)
        box = lifted(rest.popleft())
        found = self.operator(box, rest) or self.operand(box, rest)
        if rest and rest[0].text == "!":
            found = self.scripted(call("factorial", found), rest.popleft())
            if rest and rest[0].text == "!":
                raise Unread("a double factorial")
        return found.spelt(source(before[: len(before) - len(rest)]))

    def operand(self, box: Box, rest: Rest) -> Node:
        if word(box) in symbols.FUNCTIONS:
            return self.function(box, rest)
        if (
            box.text == "{"
            and len(box.inside) == 1
            and not box.inside[0].sub
            and box.inside[0].sup
            and box.sub
        ):
            box = replace(box.inside[0], sub=box.sub) if not box.sup else box  # {x^*}_t
        if stem(box):
            return self.named(box, rest)
        if box.text == "\\lVert":
            return self.norm(box)
        if box.text == "\\lvert" and [(x.text, x.sub, x.sup) for x in box.inside] == [("\\lvert", (), ())]:
            return self.norm(replace(box, parts=box.inside[0].parts))  # ||x||
        return self.scripted(self.atom(box), box)

    def atom(self, box: Box) -> Node:
        fence, items = box.text + box.close, listed(box.inside)
        if box.is_number and not (box.text[0] == "0" and box.text[1:2].isdigit()):
            return number(box.text)
        if source((box.bare,)) == "\\mathbf{0}":
            return ZERO
        if box.text == "\\infty":
            return INFINITY
        if box.text == "\\frac":
            if any(part and part[0].text in ("\\partial", "\\mathrm") for part in box.parts[1:]) or all(
                len(part) > 1 and part[0].text == "d" for part in (box.parts[1], (*box.inside, box))
            ):
                raise Unread("a derivative")
            return make("/", *map(self.expression, box.parts))
        if box.text == "\\binom" and box.parts[1][1:] and box.parts[1][0].text == "\\le":
            top, most = self.expression(box.inside), self.expression(box.parts[1][1:])
            index = name(fresh("i", families(top, most)))
            return make("sum", call("binomial", top, index), index, ZERO, most)
        if box.text == "\\binom":
            return call("binomial", *map(self.expression, box.parts))
        if box.text == "\\sqrt":
            radicand, *degree = map(self.expression, box.parts)
            return make("^", radicand, make("/", ONE, *degree)) if degree else call("sqrt", radicand)
        if fence == "\\langle\\rangle" and len(items) == 2:
            return make("dot", *map(self.expression, items))
        if fence == "\\lvert\\rvert" and len(box.inside) == 1 and box.inside[0].text == "\\mathcal":
            members = self.expression(box.inside)
            if members.op == "name":
                return replace(members, text=f"size_{members.text.removesuffix('_cal')}")
        if fence in _FENCED:
            return call(_FENCED[fence], self.expression(box.inside))
        if fence == "{}" and any(part.text in ("+", "-", "/") for part in box.inside):
            raise Unread("the braces cannot be seen on the page")
        if fence in GROUPING:
            return self.expression(box.inside)
        raise Unread(f"{box.text} is not read")

    def scripted(self, base: Node, box: Box) -> Node:
        sub, sup = source(box.sub), source(box.sup)
        if box.close and "+" in (sub, sup):
            base = call("max", base, ZERO)
            return base if sup in ("", "+") else make("^", base, self.expression(box.sup))
        if sub:
            raise Unread("a subscript")
        return self.raised(base, box.sup)

    def raised(self, base: Node, script: Row) -> Node:
        if not script:
            return base
        if is_transposition(script):
            return make("transpose", base)
        if label(script, raised=True) not in ("", "pi"):
            raise Unread("a mark on a term")
        exponent = self.expression(script)
        return call("exp", exponent) if base == name("e") else make("^", base, exponent)

    def norm(self, box: Box) -> Node:
        if box.close not in ("\\rVert", "\\rvert"):
            raise Unread("the brackets do not match")
        if source(box.sub) in ("", "2", "{\\ell_2}", "\\ell_2"):
            found = make("norm", self.expression(box.inside))
        else:
            found = make("norm", unread((replace(box, sup=()),)), text="other")
        return self.raised(replace(found, source=source((replace(box, sup=()),))), box.sup)

    def symbol(self, box: Box) -> tuple[Node, Row]:
        """A name with its marks and subscripts, and what is left of its superscript."""
        text, indices, power = stem(box), list[Node](), box.sup
        if suffix := label(box.sub, raised=False):
            text += f"_{suffix}"
        elif box.sub:
            for item in listed(box.sub):
                is_pair = len(item) == 2 and all(is_letter(part) for part in item)
                indices += map(self.expression, [item[:1], item[1:]] if is_pair else [item])
        while power and power[0].text in ("\\prime", "*") and not (power[0].sub or power[0].sup):
            text, power = f"{text}_{label(power[:1], raised=True)}", power[1:]
        if is_transposition(power) or (text == "e" and not indices):
            pass
        elif suffix := label(power, raised=True):
            text, power = f"{text}_{suffix}", ()
        elif power and self.is_upper_index(text, power):
            inner = power[0].inside if power[0].text == "(" else power
            text, power = f"{text}_up", ()
            indices += map(self.expression, listed(inner))
        return Node(
            "name", tuple(indices), text, source((replace(box, sup=() if power else box.sup),))
        ), power

    def is_upper_index(self, text: str, script: Row) -> bool:
        """As in x^{(t+1)}, and in V^{\\pi_k}."""
        if script[0].text == "\\pi" and len(script) == 1:
            return True
        if len(script) > 1 or script[0].text != "(" or script[0].sup or text in self.lexicon.numbers:
            return False
        return all(is_letter(box) or box.is_number or box.text in "+-," for box in script[0].inside)

    def named(self, box: Box, rest: Rest) -> Node:
        head, power = self.symbol(box)
        bracket = rest[0] if rest and is_grouping(rest[0]) else Box("")
        if not power and bracket.text and (known := self.known_function(head, bracket)):
            return self.scripted(known, rest.popleft())
        role = self.lexicon.role(box, bracket, source(power))
        if role == "product":
            if (
                is_operator(box)
                and rest
                and (stem(rest[0]) or box.text == "\\operatorname")
                and rest[0].is_operand
            ):
                raise Unread("an operator without brackets")
            return self.raised(head, power)
        if power:
            raise Unread("a power or an inverse of a function")
        arguments = [self.expression(item) for item in listed(rest.popleft().inside)]
        applied = self.scripted(
            Node("apply", (head, *arguments), source=source((box, bracket.bare))), bracket
        )
        if role == "call":
            return applied
        product = make("*", head, self.scripted(arguments[0], bracket))
        return either(f"{head.source} may be a function or a factor", product, applied)

    def known_function(self, head: Node, bracket: Box) -> Node | None:
        """An order of growth, the divergence of two coins, or a function that the paper has named."""
        lexicon, text = self.lexicon, head.text if head.is_letter else ""
        if text in _ORDERS and text not in lexicon.numbers | lexicon.functions:
            return make("O", self.expression(bracket.inside), text=_ORDERS[text])
        if text in lexicon.special and len(listed(bracket.inside)) == 1:
            return call(lexicon.special[text], self.expression(bracket.inside))
        halves = list(map(self.expression, _halves(bracket.inside))) if text in ("kl", "KL") else []
        are_numbers = all(x.text in lexicon.numbers for half in halves for x in free_names(half))
        return call("kl", *halves) if halves and (text == "kl" or are_numbers) else None

    def function(self, box: Box, rest: Rest) -> Node:
        """A function such as \\ln, whose argument may have no brackets."""
        function = symbols.FUNCTIONS[word(box)]
        if source(box.sup).startswith("-") or label(box.sup, raised=True) or source(box.sup).startswith("("):
            raise Unread("an inverse or an iterate")
        if box.sub and function != "log":
            raise Unread("a subscript")

        def applied(argument: Node) -> Node:
            if source(box.sub) in ("2", "e"):
                return self.raised(call("log2" if source(box.sub) == "2" else "ln", argument), box.sup)
            base = [self.expression(box.sub)] if box.sub else []
            return self.raised(call(function, argument, *base), box.sup)

        if rest and is_grouping(rest[0]):
            bracket = rest.popleft()
            if bracket.text == "{" and len(bracket.inside) > 1 and bracket.sup:
                raise Unread("the braces cannot be seen on the page")
            inner = self.expression(bracket.inside)
            if not bracket.sup or bracket.sub or function == "exp" or source(bracket.sup) == "2":
                return self.scripted(applied(inner), bracket)
            doubt = f"the power may apply to {box.text} or to its argument"
            return either(
                doubt, self.scripted(applied(inner), bracket), applied(self.scripted(inner, bracket))
            )
        first = rest[0] if rest else Box("")
        argument = self.factor(rest)
        if argument == ONE and rest and rest[0].text == "/":  # the logarithm of 1 is never meant
            rest.popleft()
            argument = make("/", ONE, self.factor(rest))
        more = list[Box]()
        while rest and self.may_continue(first, rest[0], bool(more)):
            more.append(rest.popleft())
        if not more:
            return applied(argument)
        doubt = f"it is not clear where the argument of {box.text} ends"
        if more[0].text == "/":
            divisor = self.expression(tuple(more[1:]))
            if argument.is_letter and argument in free_names(divisor):  # nobody writes ln(n/n) or ln(K/(TK))
                return make("/", applied(argument), divisor)
            return either(doubt, make("/", applied(argument), divisor), applied(make("/", argument, divisor)))
        others = self.expression(tuple(more))
        return either(doubt, make("*", applied(argument), others), applied(make("*", argument, others)))

    def may_continue(self, first: Box, box: Box, begun: bool) -> bool:
        """Whether a box may belong to an argument without brackets that starts with `first`."""
        if word(first) in symbols.FUNCTIONS:
            return False
        if begun:
            return box.text == "/" or bool(stem(lifted(box))) or box.is_number or is_grouping(box)
        if first.text == "\\frac" or box.text in ("\\sqrt", "\\frac"):
            return first.is_number
        return (
            box.text == "/"
            or is_letter(box)
            or box.is_number
            or is_grouping(box)
            or box.text in symbols.ACCENTS
        )


def _halves(row: Row) -> list[Row]:
    """The two arguments of a divergence."""
    cuts = [k for k, box in enumerate(row) if box.text in (",", "\\mid")]
    if cuts and cuts[-1] - cuts[0] == len(cuts) - 1 and 0 < cuts[0] <= cuts[-1] < len(row) - 1:
        return [row[: cuts[0]], row[cuts[-1] + 1 :]]
    return []
