"""One relation of a paper as a claim, with every reason to doubt that its hypotheses were all read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from symlearn.claims.statements import checked_claim
from symlearn.kernel.errors import InputError
from symlearn.kernel.language import terms
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import Sort, is_scalar
from symlearn.notation.tex.drafts import Draft, draft
from symlearn.notation.tex.nodes import BINDERS, Node, compare, families, free_names, summands, walk
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.problems import Problem, index_letters
from symlearn.notation.tex.tokens import Unread
from symlearn.readers.latex.hypotheses import COUNTING_LETTERS
from symlearn.readers.latex.notes import EVERYTHING, RANDOMNESS, Note, Role
from symlearn.readers.latex.steps import Step

_MOST_FACTS = 6
_BEYOND_NUMBERS = ("all", "norm", "dot", "grad", "apply", "unread", "E", "Var", "Pr", "transpose")


@dataclass(frozen=True)
class Setting:
    """The notes that hold at a display."""

    notes: Sequence[Note]
    log_base: str | None
    absolute_constants: bool  # the paper says that O(...) and the like hide only absolute constants
    paragraph: int | None  # outside lemmas and proofs, only this paragraph can introduce a variable

    def of(self, role: Role) -> list[Note]:
        return [note for note in self.notes if note.role == role]

    def closure(self, names: frozenset[str], more: Sequence[Note] = ()) -> tuple[frozenset[str], list[Note]]:
        """The names that hypotheses tie to these, and those hypotheses."""
        waiting, found = [*self.of(Role.GIVEN), *more], set[int]()
        ties = [(k, *_tie(note)) for k, note in enumerate(waiting) if not note.doubt]
        while new := [(k, brings) for k, about, brings in ties if k not in found and about & names]:
            found.update(k for k, _ in new)
            names = names.union(*(brings for _, brings in new))
        return names, [note for k, note in enumerate(waiting) if k in found]

    def problem(self, show: Node, premises: Sequence[Node], more: Sequence[Note] = ()) -> Problem:
        notes = self.closure(families(show, *premises), more)[1]
        sorts, properties = dict[str, str](), dict[str, tuple[Node, ...]]()
        for note, family in ((x, name) for x in notes for name in x.names):
            if note.sort and (note.is_directive or note.sort != Sort.REAL or family not in sorts):
                sorts[family] = note.sort
            if note.properties is not None:
                properties[family] = tuple(dict.fromkeys((*properties.get(family, ()), *note.properties)))
        formulas = [note.formula for note in notes if note.formula is not None and note.head is None]
        definitions = {note.head: note.formula.args[1] for note in notes if note.head and note.formula}
        limits = _limits(show, *formulas, *definitions.values())
        # Nobody means a sum up to T to be empty, unless a hypothesis speaks of T.
        spoken = families(
            *(x for x in (*formulas, *premises) if x.op != "all" and not _limits(x)), *definitions
        )
        nonempty = [compare(last, ">=", first) for last, first in limits.items() if last.text not in spoken]
        return Problem(
            show,
            (*nonempty, *formulas, *premises),
            sorts,
            {family: note.law for note in notes if note.law for family in note.names},
            properties,
            tuple(family for note in notes if note.independent for family in note.names),
            definitions,
            frozenset(x for note in self.notes if note.is_fixed for x in note.names) | families(*limits),
            self.log_base,
        )

    def introduction(self, family: str) -> Note | None:
        """The note that says most about where the variable comes from."""
        found = [
            note
            for note in self.of(Role.GIVEN)
            if (note.introduces and family in note.names) or (note.head and family in _heads(note.head))
            if self.paragraph in (None, note.paragraph) or note.is_standing or note.is_directive
        ]
        return min(found, key=lambda note: note.is_loose, default=None)

    def doubts(self, names: frozenset[str], limits: frozenset[str], is_random: bool) -> Iterator[str]:
        vouched = all((note := self.introduction(x)) and note.is_directive for x in names)
        general = {RANDOMNESS} if is_random else set()
        if not vouched or not names:
            general.add(EVERYTHING)
        for note in reversed(self.notes):
            if note.doubt and note.names & (names | general):
                yield f"{note.doubt} (line {note.place.line})"
            elif note.role == Role.LAPSED and note.formula is not None and note.names & names:
                yield f"the hypothesis at line {note.place.line} may still apply"
        if strangers := sorted(x.removesuffix("[]") for x in names - limits if not self.introduction(x)):
            yield f"the text does not introduce {', '.join(dict.fromkeys(strangers))}"


def _heads(head: Node) -> frozenset[str]:
    return frozenset([head.args[0].family if head.op == "apply" else head.family])


def _tie(note: Note) -> tuple[frozenset[str], frozenset[str]]:
    """The names that make a note relevant, and those that it then brings in."""
    if note.head is not None:
        return _heads(note.head), note.names
    described = (*(note.properties or ()), *(note.law or ())[1:])
    return note.names, note.names | families(*described)


def _limits(*nodes: Node) -> dict[Node, Node]:
    """Each letter that is the last index of a sum, with the first index."""
    binders = (x for node in nodes for x in walk(node) if x.op in BINDERS[:4])
    free = {x for node in nodes for x in free_names(node)}
    return {
        x.args[3]: x.args[2]
        for x in binders
        if x.args[3].is_letter and x.args[3] in free and x.args[2].op == "number"
    }


def _uncancelled(show: Node) -> list[Node]:
    """The summands of the two sides, less those that they share."""
    if show.text not in ("<", "<=", "==", "!=", ">=", ">"):
        return [show]
    ours, rest = summands(show.args[0]), list[Node]()
    for pair in summands(show.args[1]):
        ours.remove(pair) if pair in ours else rest.append(pair[1])
    return [term for _, term in ours] + rest


def _claim(found: Draft) -> Claim:
    try:
        return checked_claim(found.table, declare=True)
    except InputError as problem:
        raise Unread(f"the claim language cannot state it: {problem}") from None


def _variant(problem: Callable[[], Problem], base: Claim) -> Claim | None:
    with suppress(Unread):
        if (claim := _claim(draft(problem()))) != base:
            return claim
    return None


def _numbers_only(problem: Problem) -> Problem:
    def is_plain(node: Node) -> bool:
        sorts = {problem.sorts.get(x, Sort.REAL) for x in families(node)}
        has_members = any(x.args for part in walk(node) if part.op in BINDERS for x in free_names(part))
        return (
            sorts <= {Sort.REAL, Sort.INT}
            and not has_members
            and not any(x.op in _BEYOND_NUMBERS for x in walk(node))
        )

    return replace(problem, given=tuple(filter(is_plain, problem.given)), laws={}, properties={})


def make_step(show: Node, premises: Sequence[Node], setting: Setting, place: Place) -> Step:
    """Unread if the relation cannot be stated, or has unknowns about which nothing could be proved."""
    problem = setting.problem(show, premises)
    found = draft(problem)
    in_unknowns = families(*(x.node for x in found.symbols.values() if x.is_unknown))
    shaky = in_unknowns | {
        x for x in families(show) if any(setting.doubts(frozenset([x]), frozenset(), False))
    }
    facts = [x for x in setting.of(Role.FACT) if x.names & shaky and x.formula != show][-_MOST_FACTS:]
    lone = found.lone_unknowns
    if lone and facts:
        with suppress(Unread):
            lone = draft(setting.problem(show, premises, facts)).lone_unknowns
    if lone:
        raise Unread(f"{lone[0][:80]} is not read, and is on one side only")
    claim, remaining = _claim(found), _uncancelled(show)
    names = setting.closure(families(*remaining, *premises))[0]
    limits = families(*_limits(*problem.nodes))
    is_random = bool(claim.named(Sort.RANDOM))
    doubts = [
        *_own_doubts(show, found, claim, problem, setting, names),
        *setting.doubts(names, limits, is_random),
    ]
    variables = {
        name: symbol.node
        for name, symbol in found.symbols.items()
        if name in claim.sorts and not symbol.is_unknown
    }
    numbers = {name: node for name, node in variables.items() if name in (*claim.reals, *claim.integers)}
    cases = [*facts, *(x for x in setting.of(Role.LAPSED) if x.formula is not None and x.names & names)]
    return Step(
        "",
        claim,
        place=place,
        doubts=tuple(dict.fromkeys(doubts)),
        meanings=dict(found.meanings),
        unbounded=tuple(
            x
            for x, node in numbers.items()
            if not (note := setting.introduction(node.family)) or note.is_loose
        ),
        counting=tuple(
            x for x in numbers if x in claim.reals and x in COUNTING_LETTERS and x not in problem.sorts
        ),
        core=_variant(partial(_numbers_only, problem), claim)
        if is_scalar(claim.show) and not claim.is_scalar and not claim.named(Sort.CONSTANT)
        else None,
        with_facts=partial(_variant, partial(setting.problem, show, premises, facts), claim),
        with_cases=partial(_variant, partial(setting.problem, show, premises, cases), claim),
    )


def _own_doubts(
    show: Node, found: Draft, claim: Claim, problem: Problem, setting: Setting, names: frozenset[str]
) -> Iterator[str]:
    """Those that come from how the relation was written as a claim."""
    matter = _variables_that_matter(claim)
    if unknown := [latex for name, latex in found.meanings.items() if name in matter]:
        yield f"{unknown[0][:60]} is taken as an unknown"
    if any(families(node) & names for node in found.dropped):
        yield "a hypothesis could not be written as a formula"
    members = {x.family for x in free_names(show) if x.args} & names
    if found.merges_members or (members and any(x.text not in problem.fixed for x in index_letters(show))):
        yield "the members of a sequence were taken as separate variables"
    is_hidden = show.text.startswith("\\") or any(x.op == "O" for x in walk(show))
    if is_hidden and not setting.absolute_constants:
        yield "the hidden constant may depend on a variable, or the bound may hold only in the limit"


def _variables_that_matter(claim: Claim) -> frozenset[str]:
    """An unknown that cancels between the two sides has no part in a counterexample."""

    def parts(term: terms.Term, sign: int) -> list[tuple[int, terms.Term]]:
        if isinstance(term, terms.App) and term.op in ("+", "neg"):
            return [x for arg in term.args for x in parts(arg, -sign if term.op == "neg" else sign)]
        return [(sign, term)]

    names = terms.variables(claim.show)
    if isinstance(claim.show, terms.Cmp):
        signed = [*parts(claim.show.left, 1), *parts(claim.show.right, -1)]
        left = (x for _, x in signed if sum(sign for sign, y in signed if y == x))
        names = frozenset().union(*map(terms.variables, left))
    for _ in claim.given:
        names = names.union(*(own for own in map(terms.variables, claim.given) if own & names))
    return names
