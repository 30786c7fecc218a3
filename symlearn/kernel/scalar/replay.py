"""Check a proof certificate. It names rules and choices; every goal is derived here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import get_args, get_origin

from symlearn.kernel import evidence
from symlearn.kernel.errors import InputError, Rejected, Undecided, Undefined, excerpt, located
from symlearn.kernel.evaluation.evaluate import Effort, Restrictions
from symlearn.kernel.evidence import Json, demand, items, typed
from symlearn.kernel.language.claims import Claim, read_scalar_claim
from symlearn.kernel.language.parser import Scope, parse_formula, parse_term
from symlearn.kernel.language.scope import check_names
from symlearn.kernel.scalar.algebra import Expr, together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import obligations
from symlearn.kernel.scalar.exhaustion import exhaust
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim
from symlearn.kernel.scalar.ranges import Text
from symlearn.kernel.scalar.rules import CHOICES, RULES, Kind
from symlearn.kernel.scalar.rules import Rule as Rule
from symlearn.kernel.scalar.rules import z3 as z3

MAX_STEPS = 100_000


@dataclass(frozen=True)
class Inference:
    """A checked step: by this rule and these choices, the subgoals suffice."""

    rule: str
    choices: Json
    subgoals: list[Goal]


# Checks the evidence for a claim's restricted classes; returns them, and its steps that are unchecked.
Tabulate = Callable[[Claim, Sequence[Json]], tuple[Restrictions, tuple[str, ...]]]
Task = tuple[int, Goal]  # a goal, with the number of the step that must prove it


@dataclass
class Replay:
    """A checked proof, kept so that it can be explained."""

    claim: Claim
    used: list["Replay"] = field(default_factory=list)
    roots: list[Task] = field(default_factory=list)
    inferences: dict[Task, tuple[Inference, list[Task]]] = field(default_factory=dict)
    instances: int | None = None  # if each was evaluated instead
    lemmas: set[str] = field(default_factory=set)
    unchecked: list[str] = field(default_factory=list)


def replay(certificate: Json, tabulate: Tabulate) -> Replay:
    claim = read_scalar_claim(evidence.field(certificate, "claim", dict))
    proof = Replay(claim)
    if "steps" not in certificate:
        tables, unchecked = tabulate(claim, items(certificate, "restrictions", dict))
        proof.instances, proof.unchecked = exhaust(claim, Effort(restrictions=tables)), list(unchecked)
        return proof
    for lemma in items(certificate, "using", dict, required=False):
        proof.used.append(earlier := replay(lemma, tabulate))
        proof.lemmas |= earlier.lemmas
        proof.unchecked += earlier.unchecked
    steps = items(certificate, "steps", dict)
    proof.roots = _paired(certificate, obligations(claim), -1, steps)
    pending = list(proof.roots)
    while pending:
        number, goal = pending.pop()
        if (number, goal) not in proof.inferences:
            demand(len(proof.inferences) < MAX_STEPS, f"the proof has more than {MAX_STEPS:,} steps")
            try:
                with located(f"step {number}"):
                    inference = infer(steps[number], goal, proof)
                    tasks = _paired(steps[number], inference.subgoals, number, steps)
            except (Rejected, Undecided, Undefined) as problem:
                raise Rejected(f"step {number}: {problem}; the goal was {str(goal)[:300]}") from None
            proof.inferences[number, goal] = inference, tasks
            pending += tasks
    return proof


def _paired(step: Json, goals: Sequence[Goal], number: int, steps: list[Json]) -> list[Task]:
    """Only later steps may be named, so no proof is circular."""
    then = items(step, "then", int, required=False)
    demand(len(then) == len(goals), f"{len(goals)} goals remain, but {len(then)} steps are named for them")
    demand(all(number < k < len(steps) for k in then), "a goal must be proved by a later step")
    return list(zip(then, goals, strict=True))


def infer(step: Json, goal: Goal, proof: Replay) -> Inference:
    rule = evidence.field(step, "rule", str)
    demand(rule in RULES, f"{excerpt(rule)} is not a rule")
    keys = CHOICES[rule].keys()
    if step.keys() - {"rule", "then"} != keys:
        raise InputError(f"the rule {rule} takes the choices {sorted(keys)}")
    if rule == "lemma":
        choices = _instance(step, proof)
    else:
        choices = {name: _choice(step[name], kind, name, proof.claim) for name, kind in CHOICES[rule].items()}
    if rule == "ranges":
        demand(set(step["cites"]) <= LEMMAS.keys(), "a cited lemma is not in the library")
        proof.lemmas.update(step["cites"])
    if rule == "z3":
        proof.unchecked.append(f"Z3's word for {goal}")
    subgoals = RULES[rule](goal, **choices)
    return Inference(rule, {**choices, "source": step["claim"]} if rule == "lemma" else choices, subgoals)


def _choice(raw: object, kind: Kind, role: str, claim: Claim) -> object:
    """Read a choice as the type that its rule declares."""
    if get_origin(kind) is list:
        return [_choice(item, get_args(kind)[0], role, claim) for item in typed(raw, list, role)]
    if kind is int or kind is bool:
        return typed(raw, kind, role)
    text, scope = typed(raw, str, role), Scope(classes=claim.classes)
    if kind is Text:
        return Text(text)
    if kind is Expr:
        return together(PLAIN.expr(parse_term(text, scope)))
    if kind is Fact:
        found = PLAIN.condition(parse_formula(text, scope))
        demand(isinstance(found, Fact), f"{role} must be one comparison")
        return found
    check_names([*claim.classes, text] if text or role != "tree" else [])
    return text


def _instance(step: Json, proof: Replay) -> Json:
    """A lemma is named in the library, or is numbered among the proofs under `using`."""
    source = step["claim"]
    if type(source) is int:
        demand(0 <= source < len(proof.used), f"there is no earlier proof {source}")
        claim = proof.used[source].claim
    else:
        demand(typed(source, str, "a lemma's name") in LEMMAS, "the lemma is not in the library")
        claim = lemma_claim(source)
        proof.lemmas |= {source} if LEMMAS[source].citation else set()
    values = {}
    for name, raw in evidence.field(step, "values", dict).items():
        if name in claim.classes:
            text = typed(raw, str, "a class")
            values[name] = PLAIN.expr(parse_term(text, Scope(classes=proof.claim.classes), sort="c"))
        else:
            values[name] = typed(_choice(raw, Expr, name, proof.claim), Expr, name)
    return {"claim": claim, "values": values}
