"""Check a proof of format 2: a list of steps, each of which adds a formula to what is known."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from symlearn.kernel import evidence
from symlearn.kernel.errors import InputError, Rejected, Undecided, excerpt, located
from symlearn.kernel.evidence import Json, demand, items, typed
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.scope import Scope, split_head
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import TRUE, And, Formula, Or, Var, conjuncts
from symlearn.kernel.logic.inference import Inference
from symlearn.kernel.logic.normal import normal
from symlearn.kernel.logic.rules import RULES, Kind
from symlearn.kernel.logic.theorems import Theorem, Value, assumptions, demanded, obligations, theorem
from symlearn.kernel.numbers.rationals import parse_rational
from symlearn.kernel.scalar.replay import Replay

FORMAT = 2


@dataclass(frozen=True)
class Step:
    """A checked step, kept so that it can be explained."""

    rule: str
    choices: Json
    inference: Inference
    shows: Formula
    inner: Sequence["Step"]


@dataclass
class Derivation:
    """A checked proof."""

    claim: Claim
    statement: Theorem
    used: list["Replay | Derivation"] = field(default_factory=list)
    steps: Sequence[Step] = ()
    lemmas: set[str] = field(default_factory=set)
    unchecked: list[str] = field(default_factory=list)


class _Context:
    """The names in scope and the formulas that are known, in normal form."""

    def __init__(self, scope: Scope, outer: "_Context | None" = None) -> None:
        self.scope, self.outer, self.known = scope, outer, set[Formula]()

    def learn(self, formulas: Iterable[Formula]) -> None:
        self.known.update(part for formula in formulas for part in conjuncts(normal(formula)))

    def need(self, formulas: Iterable[Formula]) -> None:
        for formula in formulas:
            if not self._has(normal(formula)):
                raise Rejected(f"it is not known that {text(formula)[:300]}")

    def _has(self, formula: Formula) -> bool:
        if formula in self.known or (self.outer is not None and self.outer._lists(formula)):
            return True
        if isinstance(formula, And | Or):
            return (all if isinstance(formula, And) else any)(map(self._has, formula.parts))
        return False

    def _lists(self, formula: Formula) -> bool:
        return formula in self.known or (self.outer is not None and self.outer._lists(formula))


def replay(certificate: Json, scalar: Callable[[Json], Replay]) -> Derivation:
    """`scalar` replays a proof of format 1."""
    claim = read_claim(evidence.field(certificate, "claim", dict))
    proof = Derivation(claim, theorem(claim, constants_of(certificate)))
    for number, lemma in enumerate(items(certificate, "using", dict, required=False)):
        with located(f"using {number}"):
            version = evidence.field(lemma, "format", int)
            demand(version in (1, FORMAT), "a lemma must have format 1 or 2")
            earlier = replay(lemma, scalar) if version == FORMAT else scalar(lemma)
        proof.used.append(earlier)
        proof.lemmas |= earlier.lemmas
        proof.unchecked += earlier.unchecked
    # Declarations are hypotheses too: a class of functions may be empty for some values of the constants.
    bare = _Context(Theorem({}, (), (), TRUE).scope)
    _steps(items(certificate, "demands", dict, required=False), bare, proof, "demands ")
    bare.need(demanded(proof.statement))
    context = _Context(proof.statement.scope)
    context.learn(assumptions(proof.statement))
    proof.steps = _steps(items(certificate, "steps", dict), context, proof, "")
    context.need(obligations(proof.statement))
    return proof


def constants_of(certificate: Json) -> dict[str, Fraction]:
    written = evidence.field(certificate, "constants", dict, {})
    return {name: parse_rational(typed(x, str, "a constant")) for name, x in written.items()}


def statement_of(proof: Replay | Derivation) -> Theorem:
    return proof.statement if isinstance(proof, Derivation) else theorem(proof.claim, {})


def _steps(steps: list[Json], context: _Context, proof: Derivation, prefix: str) -> list[Step]:
    checked = []
    for number, step in enumerate(steps):
        place = f"{prefix}{number}"
        try:
            with located(f"step {place}"):
                checked.append(_step(step, context, proof, place))
        except (Rejected, Undecided) as problem:
            inner = str(problem).startswith("step ")
            raise Rejected(str(problem) if inner else f"step {place}: {problem}") from None
    return checked


def infer(step: Json, scope: Scope, used: Sequence[Replay | Derivation]) -> tuple[Json, Inference]:
    """A step's choices, and what its rule makes of them. Nothing is yet checked against what is known."""
    name = evidence.field(step, "rule", str)
    demand(name in RULES, f"{excerpt(name)} is not a rule")
    rule, choices = RULES[name], Json()
    if step.keys() - {"rule", "shows", "steps"} != rule.choices.keys():
        raise InputError(f"the rule {name} takes the choices {sorted(rule.choices)}")
    for key, kind in rule.choices.items():
        if kind is Kind.THEOREM:
            demand(0 <= typed(step[key], int, key) < len(used), "there is no such proof under using")
            choices[key] = statement_of(used[step[key]])
        elif kind is Kind.VALUES:
            choices[key] = _values(typed(step[key], dict, key), choices["claim"], scope)
        else:
            choices[key] = _choice(step[key], kind, key, scope)
    return choices, rule.infer(scope, **choices)


def _step(step: Json, context: _Context, proof: Derivation, place: str) -> Step:
    choices, inference = infer(step, context.scope, proof.used)
    name = step["rule"]
    context.need(inference.premises)
    scope = context.scope.with_name(*inference.variable) if inference.variable else context.scope
    inner: list[Step] = []
    if inference.block is None:
        demand("steps" not in step, f"the rule {name} takes no steps")
        context.scope = scope
    else:
        block = _Context(scope, context)
        block.learn(inference.block.assumed)
        inner = _steps(items(step, "steps", dict), block, proof, f"{place}.")
        block.need([inference.block.goal])
    context.learn([inference.conclusion])
    # What a step says that it shows adds nothing. It ties the certificate to the meaning of its rules.
    shows = (
        parse_formula(evidence.field(step, "shows", str), context.scope)
        if "shows" in step
        else inference.conclusion
    )
    context.need([shows])
    proof.lemmas |= {inference.cited} - {""}
    source = {"source": step["claim"]} if name == "lemma" else {}
    return Step(name, choices | source, inference, shows, inner)


def _choice(raw: object, kind: Kind, role: str, scope: Scope) -> object:
    match kind:
        case Kind.FLAG:
            return typed(raw, bool, role)
        case Kind.PLACE:
            return typed(raw, int, role)
        case Kind.FORMULAS | Kind.NUMBERS:
            each = Kind.FORMULA if kind is Kind.FORMULAS else Kind.NUMBER
            return [_choice(part, each, role, scope) for part in typed(raw, list, role)]
    written = typed(raw, str, role)
    if kind is Kind.WORD:
        return written
    with located(role):
        if kind is Kind.FORMULA:
            return parse_formula(written, scope)
        return parse_term(written, scope, "nv" if kind is Kind.TERM else "n")


def _values(written: Json, lemma: Theorem, scope: Scope) -> dict[str, Value]:
    """A key is a name, with indices such as a[t] if the value depends on them."""
    values = {}
    for head, raw in written.items():
        (name, indices), body, inner = split_head(head), typed(raw, str, "a value"), scope
        demand(
            name in lemma.sorts and name not in values, f"{excerpt(name)} is not a variable to give a value"
        )
        for index in indices:
            inner = inner.with_name(index, Sort.INT)
        sort = lemma.sorts[name].sort
        letter = {Sort.CLASS: "c", Sort.VECTOR: "v"}.get(sort, "n")
        with located(name):
            values[name] = Value(
                Var(body) if sort == Sort.FUNCTION else parse_term(body, inner, letter), indices
            )
    return values
