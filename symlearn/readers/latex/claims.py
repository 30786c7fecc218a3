"""One relation of a paper as a claim, with every reason to doubt that its hypotheses were all read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symlearn.claims.statements import checked_claim
from symlearn.kernel.errors import InputError
from symlearn.kernel.language import terms
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.drafts import Draft, draft
from symlearn.notation.tex.indices import index_letters
from symlearn.notation.tex.nodes import BINDERS, Node, families, free_names, summands, walk
from symlearn.notation.tex.orders import has_order
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.tokens import Unread
from symlearn.readers.latex.notes import DEMANDS, EQUATIONS, RANDOMNESS, Role, as_doubt
from symlearn.readers.latex.settings import Setting, upper_limits
from symlearn.readers.latex.steps import Step
from symlearn.readers.latex.vocabulary import COUNTING_LETTERS

_MOST_FACTS = 6
_BEYOND_NUMBERS = ("all", "norm", "dot", "grad", "apply", "unread", "E", "Var", "Pr", "transpose")


def _uncancelled(show: Node) -> list[Node]:
    """The summands of the two sides, less those that they share."""
    if show.text not in ("<", "<=", "==", "!=", ">=", ">"):
        return [show]
    ours, rest = summands(show.args[0]), list[Node]()
    for pair in summands(show.args[1]):
        if pair in ours:
            ours.remove(pair)
        else:
            rest.append(pair[1])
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


def _is_about_numbers(node: Node, problem: Problem) -> bool:
    sorts = {problem.sorts.get(family, Sort.REAL) for family in families(node)}
    has_members = any(x.args for part in walk(node) if part.op in BINDERS for x in free_names(part))
    is_plain = not any(part.op in _BEYOND_NUMBERS for part in walk(node))
    return is_plain and not has_members and sorts <= {Sort.REAL, Sort.INT}


def _core(problem: Problem, claim: Claim) -> Claim | None:
    """The claim with only its hypotheses on numbers, if that is simpler."""
    given = tuple(x for x in problem.given if _is_about_numbers(x, problem))
    if len(given) == len(problem.given) or claim.named(Sort.CONSTANT):
        return None
    return _variant(lambda: replace(problem, given=given), claim)


def _is_demand(problem: Problem) -> bool:
    """Whether one side is a variable that no hypothesis ties to another, as in a choice of n."""
    tied = [names for node in problem.given if len(names := families(node)) > 1]
    ties = frozenset().union(*tied, families(*problem.definitions, *problem.definitions.values()))
    sides = problem.show.args
    return any(x.is_letter and families(x) - ties - families(y) for x, y in (sides, sides[::-1]))


def make_step(show: Node, premises: Sequence[Node], setting: Setting, place: Place) -> Step:
    """Unread if the relation cannot be stated, or has unknowns about which nothing could be proved."""
    problem = setting.problem(show, premises)
    found = draft(problem)
    # What the text has said before helps only where the hypotheses do not describe a variable in full.
    unknown = families(*(symbol.node for symbol in found.symbols.values() if symbol.is_unknown))
    shaky = unknown | set(filter(setting.is_doubted, families(show)))
    facts = [x for x in setting.of(Role.FACT) if x.names & shaky and x.formula != show][-_MOST_FACTS:]
    lone = found.lone_unknowns
    if lone and facts:
        with suppress(Unread):
            lone = draft(setting.problem(show, premises, facts)).lone_unknowns
    if lone:
        raise Unread(f"{lone[0][:80]} is not read, and is on one side only")
    claim, names = _claim(found), setting.closure(families(*_uncancelled(show), *premises))[0]
    # What holds on an event may be assumed of numbers. Of a random variable it would be read as almost sure.
    random = families(*(found.symbols[x].node for x in claim.named(Sort.RANDOM) if x in found.symbols))
    if unsure := [x for x in setting.notes if x.on_an_event and x.names & random]:
        why = "a hypothesis holds only on an event"
        notes = [as_doubt(x, why) if x in unsure else x for x in setting.notes]
        return make_step(show, premises, replace(setting, notes=notes), place)
    kinds = {RANDOMNESS} if claim.named(Sort.RANDOM) else set()
    kinds |= {EQUATIONS} if show.text == "==" else set()
    kinds |= {DEMANDS} if _is_demand(problem) else set()
    doubts = [
        *setting.doubts(names, families(*upper_limits(*problem.nodes)), kinds),
        *_own_doubts(found, claim, problem, names),
    ]
    body = problem.definitions.get(show.args[0]) if show.text == "==" else None
    if body and (setting.paragraph is not None or not families(body)):
        doubts.append("the equation may define its left side anew")
    if has_order(show) and not setting.absolute_constants:
        doubts.append("the hidden constant may depend on a variable, or the bound may hold only in the limit")
    named = {name: x.node.family for name, x in found.symbols.items() if not x.is_unknown}
    numbers = [name for name in (*claim.integers, *claim.reals) if name in named]
    loose = [x for x in numbers if not (note := setting.introductions.get(named[x])) or note.is_loose]
    cases = [*facts, *(x for x in setting.of(Role.LAPSED) if x.formula is not None and x.names & names)]
    cases += setting.of(Role.EXCLUDED)
    return Step(
        "",
        claim,
        place=place,
        doubts=tuple(dict.fromkeys(doubts)),
        meanings=dict(found.meanings),
        unbounded=tuple(loose),
        counting=tuple(x for x in claim.reals if x in COUNTING_LETTERS and x not in problem.sorts),
        core=partial(_core, problem, claim),
        usual=partial(_variant, partial(setting.problem, show, premises, setting.of(Role.EXCLUDED)), claim),
        with_facts=partial(_variant, partial(setting.problem, show, premises, facts), claim),
        with_cases=partial(_variant, partial(setting.problem, show, premises, cases), claim),
    )


def _own_doubts(found: Draft, claim: Claim, problem: Problem, names: frozenset[str]) -> Iterator[str]:
    """Those that come from how the relation was written as a claim."""
    matter = _variables_that_matter(claim)
    assumed = {part for node in problem.given if families(node) & names for part in walk(node)}
    hidden = {name for name in found.meanings if not assumed.isdisjoint(found.symbols[name].uses.values())}
    if unknown := [latex for name, latex in found.meanings.items() if name in matter | hidden]:
        yield f"{unknown[0][:60]} is taken as an unknown"
    if any(families(node) & names for node in found.dropped):
        yield "a hypothesis could not be written as a formula"
    is_typical = any(x.text not in problem.fixed and x.text in names for x in index_letters(problem.show))
    # One step of a recursion does not see its start.
    has_start = any(x.args and x.args[0].op == "number" for node in problem.given for x in free_names(node))
    if found.merges_members or (is_typical and has_start):
        yield "the members of a sequence were taken as separate variables"
    # That c_1 is introduced does not introduce c_2.
    bounded = terms.variables(terms.And(claim.given))
    kin = families(*(x.node for name, x in found.symbols.items() if name in bounded and x.node.args))
    if free := [
        x for x in sorted(matter - bounded) if x in found.symbols and found.symbols[x].node.family in kin
    ]:
        yield f"no hypothesis speaks of {free[0]}"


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
