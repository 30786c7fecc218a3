"""The reason for a whole claim, or for its negation, by following a checked certificate."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import prod

from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import FALSE, App, Not, Num, Term, Var, compare, substitute
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.exhaustion import axes
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.instances import Coordinate
from symlearn.kernel.scalar.replay import Replay, Task
from symlearn.reports.coq import bisection, calculus, discrete, polynomials, rules, syntax
from symlearn.reports.coq.scope import Knowledge, Scope
from symlearn.reports.coq.shapes import shape, stated
from symlearn.reports.coq.statements import OutOfReach, Statement, translated, whole
from symlearn.reports.coq.steps import Piece, Place, Step, block, new_variable
from symlearn.reports.coq.work import Work

MAX_INSTANCES = 200
_RULES: dict[str, Callable[..., Step]] = {
    "have": rules.have,
    "cases": rules.cases,
    "either": rules.conclude,
    "contrapose": rules.contrapose,
    "forget": rules.conclude,
    "rewrite": rules.rewrite,
    "generalise": rules.generalise,
    "change": rules.change,
    "eliminate": rules.eliminate,
    "scale": rules.scale,
    "exceeds": rules.exceeds,
    "tighten": rules.tighten,
    "both_sides": rules.both_sides,
    "combination": rules.combination,
    "differences": polynomials.differences,
    "roots": polynomials.roots,
    "bisect": bisection.bisect,
    "taylor": bisection.taylor,
    "monotone": calculus.monotone,
    "concave": calculus.concave,
    "values": discrete.values,
    "induction": discrete.induction,
    "cut": discrete.cut,
    "logarithms": discrete.logarithms,
    "termwise": discrete.termwise,
}
# The lemmas of the library that the prelude proves. Any other becomes a premise of the theorem.
PROVED = {
    "floor": "exact floor_spec",
    "ceil": "exact ceil_spec",
    "sign": "intros x; generalize (sign_spec x) (abs_spec x); nra",
    "pythagoras": "intros x; generalize (sin2_cos2 x); unfold Rsqr; lra",
    "sine-of-sum": "intros; rewrite sin_plus; ring",
    "cosine-of-sum": "intros; rewrite cos_plus; ring",
    "atan-range": "intros x; generalize (atan_bound x); lra",
    "binomial": "exact binomial_factorials",
    "sauer": "split; [ lra | apply sauer_step, whole_IZR ]",
    "tail": "split; [ lra | apply tail_step; apply whole_IZR ]",
    "tail-ceiling": "split; [ lra | apply tail_ceiling ]",
}


def _instance(work: Work, statement: Statement, why: Step, values: Mapping[str, Term]) -> Step:
    """The conclusion of a claim at these values, after showing that no hypothesis is false there."""
    scope, proof = work.scope, list[Piece]([why])
    for k, name in enumerate(statement.integers):
        # What is left of the claim, as a property of this variable, with the earlier ones at their values.
        later = {x: new_variable(x) for x in (*statement.integers[k:], *statement.reals)}
        names = {x: syntax.argument(values[x], scope.names) for x in statement.integers[:k]} | later
        names |= {x: f"IZR {later[x]}" for x in statement.integers[k + 1 :]}
        binders = "".join(
            f"forall {later[x]} : {'R' if x in statement.reals else 'Z'}, " for x in later if x != name
        )
        rest = f"(fun {later[name]} : R => {binders}{syntax.text(statement.body, names)})"
        proof = ["(at_whole", rest, *proof, work.show(whole(values[name])), ")"]
    proof += [values[name] for name in statement.reals]
    proof += [work.establish(substitute(premise, values)) for premise in statement.premises]
    return scope.by(substitute(statement.conclusion, values), *proof)


class Translator:
    def __init__(self) -> None:
        self.premises: dict[str, Step] = {}  # lemmas of the library, by name
        self.lemmas: list[Step] = []  # earlier proofs, each after those that it uses
        self._proofs: dict[int, Step] = {}

    def proof(self, replay: Replay) -> Step:
        statement = Statement(replay.claim)
        if missing := sorted({step.rule for step, _ in replay.inferences.values()} - {*_RULES, "lemma"}):
            raise OutOfReach(f"the rule {missing[0]} is not translated")
        own = {name: new_variable(name) for name in replay.claim.variables}
        place = Place(own | {name: f"IZR {own[name]}" for name in statement.integers})
        wholes: dict[Term, Step] = {
            Var(n): place.by(whole(Var(n)), "whole_IZR", own[n]) for n in statement.integers
        }
        scope = Scope(Knowledge(place.names, wholes=wholes))
        work = Work(scope, replay.roots, lambda task, inner: self._follow(replay, task, inner))
        assumptions = [place.assumed(premise) for premise in statement.premises]
        work.learn(*zip(statement.premises, assumptions, strict=True))
        result = (
            work.show(statement.conclusion)
            if replay.instances is None
            else _exhausted(work, replay.claim, statement)
        )
        return block(
            assumptions, result, [own[x] for x in statement.reals], [own[n] for n in statement.integers]
        )

    def _follow(self, replay: Replay, task: Task, scope: Scope) -> Step:
        inference, tasks = replay.inferences[task]
        work = Work(scope, tasks, lambda later, inner: self._follow(replay, later, inner))
        if why := scope.holds(stated(task[1].show)):
            return why
        if scope.conflict:
            return rules.conclude(work, task[1])
        if inference.rule == "lemma":
            return self._lemma(replay, work, task[1], **inference.choices)
        return _RULES[inference.rule](work, task[1], **inference.choices)

    def _lemma(
        self, replay: Replay, work: Work, goal: Goal, claim: Claim, values: dict[str, Expr], source: int | str
    ) -> Step:
        statement, place = Statement(claim), Place({})
        if isinstance(source, int):
            if id(used := replay.used[source]) not in self._proofs:
                self._proofs[id(used)] = self.proof(used)
                self.lemmas.append(self._proofs[id(used)])
            why = self._proofs[id(used)]
        elif source in PROVED:
            why = place.tactic([statement.text], "clear;", PROVED[source])
        else:
            why = self.premises.setdefault(source, place.tactic([statement.text]))
        terms = {name: shape(value) for name, value in values.items()}
        work.define(*terms.values())
        instance = _instance(work, statement, why, terms)
        work.learn((substitute(statement.conclusion, terms), instance))
        work.bound_tails(substitute(statement.show, terms))
        return rules.conclude(work, goal)


def _exhausted(work: Work, claim: Claim, statement: Statement) -> Step:
    """Take each value of each variable in turn."""
    ranges = axes(claim) or {}
    if prod(map(len, ranges.values())) > MAX_INSTANCES:
        raise OutOfReach(f"a proof by evaluating over {MAX_INSTANCES} instances is not translated")

    def rest(inner: Work, names: Sequence[str]) -> Step:
        if not names or not (axis := ranges[names[0]]):
            return inner.show(statement.conclusion)
        x = Var(names[0])
        if len(axis) == 1:
            rules.replace_atom(inner, x, Num(Fraction(axis[0])), inner.show(compare(x, "==", axis[0])))
            return rest(inner, names[1:])
        return discrete.each_value(
            inner, x, int(axis[0]), int(axis[-1]), statement.conclusion, lambda w: rest(w, names[1:])
        )

    return rest(work, list(ranges))


def refutation(statement: Statement, point: Mapping[str, Coordinate]) -> Step:
    """The claim would give its conclusion at the point, where that is false."""
    values: dict[str, Term] = {}
    for name, x in point.items():
        if not isinstance(x, Fraction | App):
            raise OutOfReach("a counterexample at a root of a polynomial is not translated")
        values[name] = Num(x) if isinstance(x, Fraction) else translated(x)
    scope = Scope(Knowledge({}))
    work, supposed = Work(scope, (), lambda task, inner: inner.assumed(FALSE)), scope.tactic([statement.text])
    false = work.show(Not(substitute(statement.conclusion, values)))
    return block([supposed], scope.by(FALSE, false, _instance(work, statement, supposed, values)))
