"""Write a problem as the table of a claim: name its symbols, and declare them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import cast

from symlearn.kernel.evidence import Json
from symlearn.kernel.language import terms
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import App, Formula, Num, Term, Var
from symlearn.notation.tex.definitions import with_definitions_written_out
from symlearn.notation.tex.indices import with_indices_settled
from symlearn.notation.tex.names import slug
from symlearn.notation.tex.nodes import Node, walk
from symlearn.notation.tex.orders import with_constants
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.tokens import Unread
from symlearn.notation.tex.translation import LEAF, Symbol, Translator

_LEAVES: dict[str, str] = {Sort.VECTOR: "vector", Sort.RANDOM: "random"}
_RESERVED = ("e", "pi", "and", "or", "not", "implies", "oo", "inf")
_TOTAL = ("+", "*", "neg", LEAF, "abs", "min", "max", "exp", "norm", "dot")
_ROUNDING = ("floor", "ceil")

Part = Term | Formula


@dataclass(frozen=True)
class Draft:
    table: Json
    symbols: Mapping[str, Symbol]  # by the claim's names
    meanings: Mapping[str, str]  # the LaTeX that each unknown stands for
    dropped: tuple[Node, ...]  # hypotheses that could not be written
    merges_members: bool  # x_i and x_j are separate variables, although i may be j
    lone_unknowns: tuple[str, ...]  # the LaTeX of those that nothing ties to the other side


def draft(problem: Problem, choice: int | None = None) -> Draft:
    problem = with_indices_settled(with_constants(with_definitions_written_out(problem)))
    return _Writer(Translator(problem, choice)).draft()


def readings(show: Node, log_base: str | None) -> list[str]:
    """Both meanings of an ambiguous statement."""
    found = []
    for choice in (0, 1):
        try:
            found.append(draft(Problem(show, log_base=log_base or "e"), choice).table["show"])
        except Unread:
            continue
    return found


def _leaves(
    part: Part, around: tuple[tuple[Term, ...], ...] = ()
) -> Iterator[tuple[App, tuple[tuple[Term, ...], ...]]]:
    """Each use of a symbol, with the variable and the limits of each binder around it."""
    if isinstance(part, App) and part.op == LEAF:
        yield part, around
    children = terms.children(part)
    for k, child in enumerate(children):
        binds = not k and terms.bound_name(part)
        yield from _leaves(child, (*around, cast(tuple[Term, ...], children[1:])) if binds else around)


def _key(leaf: App) -> str:
    return cast(Var, leaf.args[0]).name


def _keys(part: Part) -> set[str]:
    return {name for name in terms.variables(part) if name.startswith("#")}


class _Writer:
    def __init__(self, translator: Translator) -> None:
        self.translator, self.problem, self.symbols = translator, translator.problem, translator.symbols
        self.plain = [x for x in (self.problem.show, *self.problem.given) if x.op == "plain"]
        self.sequences: set[str] = set()
        self.names: dict[tuple[str, tuple[Term, ...]], str] = {}

    def draft(self) -> Draft:
        problem, translator = self.problem, self.translator
        show = terms.TRUE if problem.show.op == "plain" else translator.formula(problem.show)
        given, dropped = list[Formula](), list[Node]()
        for node in (x for x in problem.given if x.op != "plain"):
            try:
                given.append(translator.formula(node))
            except Unread:
                dropped.append(node)
        for found in (x for node in self.plain for x in node.args):
            translator.symbol(found, False, translator.sorts.is_vector(found))
        lets = {head.text: translator.number(body) for head, body in problem.definitions.items()}
        lone = self.lone_unknowns(show, given)
        given = [*self.known_bounds([show, *given]), *sorted(given, key=_may_be_undefined)]
        described = self.descriptions()
        parts: list[Part] = [show, *given, *lets.values(), *(x for own in described.values() for x in own)]
        self.choose_names(parts)
        # The law binomial(n, p) is no coefficient.
        trials = [
            App("factorial", x.args[:1]) for own in described.values() for x in own if x.op == "binomial"
        ]
        integers = self.integers([show, *given, *lets.values(), *trials])
        table = self.declarations(integers, described, set(lets))
        table["let"] = {name: text(self.named(body)) for name, body in lets.items()}
        typed = [x.text for x in self.plain if x is not problem.show]
        first = [x for x in typed if not re.search(r"[/(^]", x)]  # these always have a value
        table["given"] = list(dict.fromkeys([*first, *(text(self.named(x)) for x in given), *typed]))
        table["show"] = problem.show.text if problem.show.op == "plain" else text(self.named(show))
        if any(
            isinstance(x, App) and x.op == "log" and len(x.args) == 1
            for part in parts
            for x in terms.nodes(part)
        ):
            table["log_base"] = problem.log_base
        symbols = {name: self.symbols[key] for (key, _), name in self.names.items()}
        meanings = {
            name: self.symbols[key].uses.get(indices, self.symbols[key].node).source
            for (key, indices), name in self.names.items()
            if self.symbols[key].is_unknown
        }
        table = {key: value for key, value in table.items() if value}
        return Draft(table, symbols, meanings, tuple(dropped), self.merges_members(), lone)

    def lone_unknowns(self, show: Formula, given: list[Formula]) -> tuple[str, ...]:
        """With no unknown on both sides or in a hypothesis, nothing could be proved about any of them."""
        unknown = {key for key in _keys(show) if self.symbols[key].is_unknown}
        sides = [_keys(side) for x in terms.comparisons(show) for side in (x.left, x.right)]
        tied = set.intersection(*sides) if sides else set()
        lone = unknown - tied.union(*map(_keys, given))
        # A norm or a probability has a sign, which is enough to drop it from a sum.
        if tied and all(self.symbols[key].bounds for key in lone):
            return ()
        return tuple(self.symbols[key].node.source for key in sorted(lone) if not unknown & tied)

    def known_bounds(self, parts: list[Formula]) -> list[Formula]:
        found: dict[Formula, None] = {}
        for leaf, around in (use for part in parts for use in _leaves(part)):
            for sign, bound in zip((">=", "<="), self.symbols[_key(leaf)].bounds, strict=False):
                fact: Formula = terms.compare(leaf, sign, bound)
                for variable, *limits in reversed(around):
                    if terms.variables(variable) & terms.variables(fact):
                        fact = terms.Quantified(True, fact, variable, tuple(limits))
                found[fact] = None
        return list(found)

    def descriptions(self) -> dict[str, tuple[App, ...]]:
        """The law of each random variable and the properties of each function, by key."""
        found: dict[str, tuple[App, ...]] = {}
        for key, symbol in list(self.symbols.items()):
            family = symbol.node.family
            if symbol.is_unknown:
                continue
            if symbol.sort == Sort.RANDOM and family in self.problem.laws:
                member, law = self.problem.laws[family]
                if not member.args or set(member.args).isdisjoint(walk(law)):
                    found[key] = (App(law.text, tuple(map(self.translator.number, law.args))),)
            elif symbol.sort == Sort.FUNCTION:
                own = self.problem.properties.get(family, ())
                found[key] = tuple(App(x.text, tuple(map(self.translator.number, x.args))) for x in own)
        return found

    def choose_names(self, parts: list[Part]) -> None:
        """A symbol is a sequence if an index of it is ever bound. Otherwise each member is a variable."""
        uses = [use for part in parts for use in _leaves(part)]
        in_plain = {x.family for node in self.plain for x in node.args}
        for leaf, _ in uses:
            symbol = self.symbols[_key(leaf)]
            is_bound = any(not name.startswith("#") for name in terms.variables(leaf))
            is_declared = not symbol.is_unknown and symbol.node.family in (
                *self.problem.independent,
                *self.problem.sequences,
                *in_plain,
            )
            if leaf.args[1:] and (is_bound or is_declared):
                self.sequences.add(_key(leaf))
        wanted = dict.fromkeys(self.member(leaf) for part in parts for leaf in self.visible(part))
        taken = {
            *_RESERVED,
            *(name for part in parts for x in terms.nodes(part) if (name := terms.bound_name(x))),
        }
        for key, indices in sorted(wanted, key=lambda pair: not self.is_own_name(pair[0])):
            symbol = self.symbols[key]
            name = self.spelling(symbol, key in self.sequences, symbol.uses.get(indices, symbol.node))
            while (
                name in _RESERVED
                or (name in taken and not self.is_own_name(key))
                or name in self.names.values()
            ):
                name += "_"
            self.names[key, indices] = name
        self.names = {member: self.names[member] for member in wanted}

    def is_own_name(self, key: str) -> bool:
        return self.symbols[key].node.is_letter and not self.symbols[key].is_unknown

    def member(self, leaf: App) -> tuple[str, tuple[Term, ...]]:
        return _key(leaf), () if _key(leaf) in self.sequences else leaf.args[1:]

    def visible(self, part: Part) -> Iterator[App]:
        """The uses of symbols, less those in a subscript that becomes part of a name."""
        if isinstance(part, App) and part.op == LEAF:
            yield part
            if _key(part) not in self.sequences:
                return
        for child in terms.children(part):
            yield from self.visible(child)

    def spelling(self, symbol: Symbol, is_sequence: bool, use: Node) -> str:
        if symbol.is_unknown:
            return slug(use.source or use.text or "term")
        marks = [x for x in use.args if not (is_sequence and self.translator.is_index(x))]
        return "_".join([use.text, *(slug(f"u {x.source or x.text}")[2:] or "sub" for x in marks)])

    def named(self, part: Part) -> Part:
        if not isinstance(part, App) or part.op != LEAF:
            return terms.with_children(part, map(self.named, terms.children(part)))
        variable, sort = Var(self.names[self.member(part)]), self.symbols[_key(part)].sort
        indices = (
            cast(list[Term], list(map(self.named, part.args[1:]))) if _key(part) in self.sequences else []
        )
        return (
            App(_LEAVES.get(sort, "entry"), (variable, *indices)) if indices or sort in _LEAVES else variable
        )

    def integers(self, parts: list[Part]) -> set[str]:
        """The keys of what must be an integer for the claim to have a value."""
        places: list[Term] = []
        for x in (x for part in parts for x in terms.nodes(part)):
            if terms.bound_name(x) and not (isinstance(x, App) and x.op == "integral"):
                places += cast(tuple[Term, ...], terms.children(x)[2:])
            elif isinstance(x, App) and x.op in ("factorial", "binomial"):
                places += x.args
            elif isinstance(x, App) and x.op == LEAF and _key(x) in self.sequences:
                places += x.args[1:]
        found = {key for place in places for key in _outside_rounding(place)}
        return {
            key
            for key in found
            if re.match(r"[a-zA-Z](_|$)|ell|tau|last_|size_", self.symbols[key].node.text)
        }

    def declarations(
        self, integers: set[str], described: Mapping[str, tuple[Term, ...]], lets: set[str]
    ) -> Json:
        table: Json = {key: [] for key in (*Sort, "independent")}
        for (key, _), name in self.names.items():
            symbol, sort = self.symbols[key], self.symbols[key].sort
            if name in lets:
                continue
            if sort == Sort.REAL and key in integers and not symbol.is_unknown:
                sort = Sort.INT
            count = len(next(iter(symbol.uses))) if key in self.sequences else 0
            letters = [x for x in "ijklmnpqrs" if x != name][:count]
            line = f"{name}[{', '.join(letters)}]" if letters else name
            if described.get(key):
                shown = ", ".join(text(self.named(x)) for x in described[key])
                line += f" ~ {shown}" if sort == Sort.RANDOM else f": {shown}"
            table[sort].append(line)
            if (
                sort == Sort.RANDOM
                and not symbol.is_unknown
                and symbol.node.family in self.problem.independent
            ):
                table["independent"].append(name)
        return {str(key): lines for key, lines in table.items()}

    def merges_members(self) -> bool:
        variables = {key for key, _ in self.names}
        for key in variables - self.sequences:
            letters = [frozenset().union(*map(_keys, indices)) for own, indices in self.names if own == key]
            if len(set(letters)) > 1 and any(own & variables for own in letters):
                return True
        return False


def _outside_rounding(part: Term) -> Iterator[str]:
    if isinstance(part, App) and part.op == LEAF:
        yield _key(part)
    elif isinstance(part, App) and part.op not in _ROUNDING:
        for arg in part.args:
            yield from _outside_rounding(arg)


def _may_be_undefined(formula: Formula) -> bool:
    """Each hypothesis guards the later ones, so those that always have a value go first."""
    return any(
        isinstance(x, App) and x.op not in _TOTAL and not all(isinstance(arg, Num) for arg in x.args)
        for x in terms.nodes(formula)
    )
