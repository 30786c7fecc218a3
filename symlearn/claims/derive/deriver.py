"""Find a proof of format 2: rounds of the search, each with more work, and values for the constants."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from flint import ctx

from symlearn.claims.derive.bounds import learn_signs
from symlearn.claims.derive.context import Context, Effort, OutOfWork, Session
from symlearn.claims.derive.facts import Fact, Lemma, positive, together
from symlearn.claims.derive.leaves import Leaves
from symlearn.claims.derive.probability import method as probability
from symlearn.claims.derive.recurrences import learn_invariants
from symlearn.claims.derive.search import search
from symlearn.claims.derive.shapes import is_plain
from symlearn.claims.derive.writing import Writer
from symlearn.claims.prove.methods.sampling import PRECISION
from symlearn.claims.prove.strategy import Stuck
from symlearn.kernel.errors import Rejected, Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim, read_claim, split_demands
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import (
    TRUE,
    Formula,
    Not,
    Num,
    Or,
    conjuncts,
    substitute,
    subterms,
)
from symlearn.kernel.logic.replay import FORMAT, constants_of
from symlearn.kernel.logic.theorems import Theorem, assumptions, demanded, obligations, theorem
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.respelling import formula_text
from symlearn.runtime.budget import SECOND, Steps, Task


class _Round(NamedTuple):
    effort: Effort
    leaf: int  # the work for one scalar claim
    method: int  # for one method on one goal
    total: int


_ROUNDS = (
    _Round(Effort.METHOD, leaf=SECOND // 5, method=3 * SECOND // 2, total=5 * SECOND),
    _Round(Effort.METHOD, leaf=SECOND // 2, method=4 * SECOND, total=8 * SECOND),
    _Round(Effort.NESTED, leaf=SECOND // 2, method=3 * SECOND, total=6 * SECOND),
    _Round(Effort.METHOD, leaf=3 * SECOND, method=10 * SECOND, total=20 * SECOND),
    _Round(Effort.NESTED, leaf=3 * SECOND, method=20 * SECOND, total=60 * SECOND),
    _Round(Effort.NESTED, leaf=20 * SECOND, method=100 * SECOND, total=300 * SECOND),
)
# A generous constant is easier to prove than the best one, so these are far apart.
_VALUES = tuple(map(Fraction, ("4", "1/4", "32", "1/32", "1", "256", "1/256", "4096", "1/4096")))
_SOURCES = (probability.of_unknown,)
_MOST_CHOICES, _MOST_OPEN = 200, 3


class Deriver:
    """The search for a proof of one claim, which goes on as far as it is given work.

    >>> from symlearn.kernel.checks.verify import verify
    >>> claim = read_claim({"int": ["n"], "real": ["a[i]"], "show": "sum(a[i]^2, (i, 1, n)) >= 0"})
    >>> verify(Deriver(claim).run(SECOND)).statement
    'for all integer n; real a[i]: sum(a[i]^2, (i, 1, n)) >= 0'
    """

    def __init__(self, claim: Claim, using: Sequence[Json] = (), invariants: Sequence[str] = ()) -> None:
        self.claim, self._hints = claim, [parse_formula(source, claim.scope) for source in invariants]
        self._leaves = Leaves([proof for proof in using if proof["format"] != FORMAT])
        self._lemmas = [
            Lemma(theorem(read_claim(proof["claim"]), constants_of(proof)), proof) for proof in using
        ]
        self._obstacle, self._task = "", Task(self._steps())

    @property
    def spent(self) -> int:
        return self._task.spent

    def run(self, work: float) -> Json | Stuck:
        """Spend so much more work. The kernel has not yet checked the certificate."""
        with ctx.workprec(PRECISION):
            found = self._task.run(work)
        return Stuck("time ran out", final=False) if found is None else found

    def obstacle(self) -> str:
        """The step that has resisted most."""
        return self._obstacle

    def _steps(self) -> Steps[Json | Stuck]:
        choices = list(_constants(self.claim))
        exhausted: list[tuple[Effort, Mapping[str, Fraction]]] = []  # more work would find no more
        for own in _ROUNDS:
            undecided = 0
            for constants in (x for x in choices if (own.effort, x) not in exhausted):
                before, self._leaves.cut_short = self._leaves.spent, False
                try:
                    found = self._round(constants, own)
                except (Rejected, Undecided) as problem:
                    return Stuck(str(problem))
                if found:
                    return found
                yield 1 + self._leaves.spent - before
                if not self._leaves.cut_short:
                    exhausted += [(effort, constants) for effort in Effort if effort <= own.effort]
                if (undecided := undecided + int(self._leaves.cut_short)) == _MOST_OPEN:
                    break
        return Stuck("no method applies", self._obstacle)

    def _round(self, constants: Mapping[str, Fraction], own: _Round) -> Json | None:
        statement = theorem(self.claim, constants)
        values = {name: Num(value) for name, value in constants.items()}
        # Each fact about vectors is one about many inner products.
        scale = 2 if any(x.sort == Sort.VECTOR and x.indices for x in statement.sorts.values()) else 1
        session = Session(
            statement.scope,
            statement.sorts,
            self._leaves,
            search,
            own.leaf,
            scale * own.method,
            self._leaves.spent + scale * own.total,
            self._lemmas,
            _SOURCES,
        )
        try:
            bare = Context(session)
            demands = [bare.prove(goal, Effort.DIRECT) for goal in demanded(statement)]
            facts = all(demands) and _prove(
                session, statement, [substitute(x, values) for x in self._hints], own.effort
            )
        except OutOfWork:
            self._leaves.cut_short, facts = True, None
        if not facts:
            if session.obstacles:
                _, role, goal = max(session.obstacles, key=lambda obstacle: (bool(obstacle[1]), obstacle[0]))
                self._obstacle = formula_text(goal, self.claim) + (f", as {role}" if role else "")
            return None
        writer = Writer(list(statement.sorts), session.witnesses)
        written = {
            "constants": {name: rational_text(value) for name, value in constants.items()},
            "demands": writer.steps(list(filter(None, demands))),
        }
        steps, used = writer.steps(facts), [lemma.certificate for lemma in writer.lemmas]
        head = {"format": FORMAT, "kind": "proof", "claim": self.claim.table}
        return {**head, **{key: x for key, x in written.items() if x}, "steps": steps, "using": used}


def _prove(
    session: Session, statement: Theorem, hints: Sequence[Formula], effort: Effort
) -> list[Fact] | None:
    context = Context(
        session, [Fact(formula) for formula in assumptions(statement) if not _guarded(formula, statement)]
    )
    pending = [Fact(formula) for formula in assumptions(statement) if _guarded(formula, statement)]
    # A hypothesis can be used once it is known to have a value, which may take the other hypotheses.
    for own in (Effort.SIDE, Effort.SIDE, effort, effort):
        for fact in list(pending):
            guard, hypothesis = _guarded(fact.formula, statement) or (TRUE, TRUE)
            if found := context.logic(hypothesis, fact, _valued(context, guard, own)):
                context.learn(found)
                pending.remove(fact)
    context.learn(*pending)
    learn_signs(context)
    learn_invariants(context)
    for hint in hints:
        context.role = "the invariant"
        context.learn(*filter(None, [context.prove(hint, effort)]))
        context.memory.clear()
    facts = []
    for goal in obligations(statement):
        context.role = "" if goal == statement.show else "a condition for the terms to have values"
        found = context.prove(goal, effort) if goal == statement.show else _valued(context, goal, effort)
        if found is None:
            return None
        facts.append(found)
        if goal != statement.show:
            plain = (part for part in found.parts() if is_plain(part.formula))
            context.learn(*[part for part in plain if not context.prove(part.formula, Effort.GLANCE)])
    return facts


def _guarded(assumption: Formula, statement: Theorem) -> tuple[Formula, Formula] | None:
    """The guard and the formula of an assumption that is an implication, and is not itself a hypothesis."""
    match assumption:
        case Or((Not(guard), formula)) if assumption not in statement.given:
            return guard, formula
    return None


def _valued(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """A condition of definedness, part by part. Most are easy."""
    found = []
    for part in conjuncts(positive(goal)):
        found.append(context.prove(part, Effort.SIDE) or context.prove(part, effort))
        if found[-1] is None:
            return None
    return together(goal, *found)


def _constants(claim: Claim) -> Iterator[dict[str, Fraction]]:
    """Values to try. The demands may confine a constant to near a number that they mention."""
    names = claim.named(Sort.CONSTANT)
    stated = [
        x.value
        for demand in split_demands(claim)[0]
        for x in subterms(demand)
        if isinstance(x, Num) and x.value > 0
    ]
    near = [y for x in stated for y in (x, x * Fraction(15, 16), x * Fraction(17, 16))]
    values = list(dict.fromkeys([*_VALUES, *near]))
    places = sorted(product(range(len(values)), repeat=min(len(names), 3)), key=sum)[:_MOST_CHOICES]
    for place in places:
        yield {name: values[place[min(k, 2)]] for k, name in enumerate(names)}
