"""Write the plans that proved a claim as the steps of a certificate."""

from collections.abc import Mapping, Sequence

from symlearn.claims.prove.methods.plans import Plan
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar.algebra import Expr
from symlearn.kernel.scalar.display import as_text
from symlearn.kernel.scalar.facts import Fact, condition_text
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim
from symlearn.kernel.scalar.rules import rule_name


def certify(
    claim: Claim, roots: Sequence[Plan | Goal], proofs: Mapping[Goal, Plan], known: Mapping[Claim, Json]
) -> Json:
    """A lemma has its certificate in `known`, or is in the library, or is proved aside by its step."""
    library = {lemma_claim(name): name for name in LEMMAS if lemma_claim(name) not in known}
    used: dict[Claim, int] = {}
    finished: list[Plan] = []  # each after its parts
    places: dict[int, int] = {}

    def visit(part: Plan | Goal) -> int:
        plan = part if isinstance(part, Plan) else proofs[part]
        if id(plan) not in places:
            for inner in plan.parts:
                visit(inner)
            places[id(plan)] = len(finished)
            finished.append(plan)
        return places[id(plan)]

    def written(choice: object) -> object:
        match choice:
            case Expr():
                return as_text(choice)
            case Fact():
                return condition_text(choice)
            case Claim():
                return library[choice] if choice in library else used.setdefault(choice, len(used))
            case dict():
                return {key: written(value) for key, value in choice.items()}
            case list():
                return list(map(written, choice))
        return str(choice) if isinstance(choice, str) else choice

    def numbers(parts: Sequence[Plan | Goal]) -> Json:
        return {"then": [len(finished) - 1 - visit(part) for part in parts]} if parts else {}

    for root in reversed(roots):
        visit(root)
    steps = [
        {
            "rule": rule_name(plan.rule),
            **{key: written(c) for key, c in plan.choices.items()},
            **numbers(plan.parts),
        }
        for plan in reversed(finished)
    ]
    asides = {plan.choices.get("claim"): plan.asides for plan in finished}
    lemmas = [known.get(lemma) or certify(lemma, asides[lemma], proofs, known) for lemma in used]
    using = {"using": lemmas} if used else {}
    return certificate("proof", claim=claim.table, **using, **numbers(roots), steps=steps)
