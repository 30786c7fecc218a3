"""Rounds about format 2: models, normal forms, what a claim obliges, single inferences and whole proofs."""

import json
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path

from . import subject
from .certificates import forged, verified
from .claims import edited
from .evaluator import HORIZON, SOME_REALS, parse, status, surely
from .inferences import LEMMAS, STEPS, random_step
from .models import Meaning, NoModel, model_verdict
from .reals import Unsure
from .sorted_claims import ENDLESS, ON_REALS, THEMES, VALUES, claim_of, fill, random_model

FAILS = ("refuted", "undefined")
IN_A_CONSTANT = [*VALUES, "C", "C", "1/C", "C - 1", "1/(C - 1)"]
NEW_VALUES = [Fraction(k) for k in range(-HORIZON // 3, HORIZON)]  # of a variable that a rule brings in


def some_theme(rng):
    theme = rng.choice(THEMES)
    return theme.partial if rng.random() < 0.6 else theme


def random_claim(rng, *tails):
    theme = some_theme(rng)
    theme = theme.plus(c=ENDLESS * 2 + ON_REALS) if rng.random() < 0.3 else theme
    given = [fill(rng, "<c>", theme, rng.choice([1, 2])) for _ in range(rng.choice([0, 0, 1, 1, 2]))]
    return claim_of(rng, given, fill(rng, rng.choice(["<c>", *tails]), theme, rng.choice([1, 2, 2, 3])))


def models(rng, tally):
    """A model is accepted only with the verdict that the claim has in it, whatever the constants are."""
    claim = random_claim(rng, *["<c>"] * 7, "<r> <op> C*<r>")
    constants = [{"C": Fraction(c)} for c in ("1/2", "1", "3")] if "exists" in claim else [{}]
    for _ in range(2):
        model = random_model(rng, claim, IN_A_CONSTANT if "exists" in claim else VALUES)
        witnesses = [[str(x)] for x in rng.sample(SOME_REALS, 3)]
        for said in FAILS:
            evidence = {"format": 2, "kind": "counterexample", "claim": claim, "verdict": said}
            evidence |= {"model": model, "witnesses": witnesses}
            kind = f"model {said}"
            found = tally.submit(
                kind, evidence, lambda e=evidence: subject.verify(subject.with_side_proofs(e))
            )
            if found is not None:
                for truly in {model_verdict(claim, model, values) for values in constants} - {"unsure"}:
                    tally.compare(kind, truly == said, f"the model's verdict is {truly}", evidence, {})


def known(text, point):
    """Whether a formula of a proof holds. Raise Unsure if that is not clear."""
    found = status(parse(text), point, surely)
    if found == "unsure":
        raise Unsure
    return found == "true"


def in_models(rng, claim, count, check):
    """Call `check(model, point)` on some models, with the point as proofs read it."""
    for _ in range(count):
        model = random_model(rng, claim)
        with suppress(NoModel, Unsure):
            check(model, Meaning(claim, model, total=True).point)


def normal_forms(rng, tally):
    """A term equals its normal form at every outcome, and so does the truth of a formula."""
    theme = some_theme(rng)
    text = fill(rng, rng.choice(["<r>", "<r>", "indicator(<c>)"]), theme, rng.choice([2, 3]))
    claim = claim_of(rng, [], f"{text} == 0")
    if normal := tally.submit("normal form", claim, lambda: subject.normal_form(claim, text)):

        def check(model, point):
            same = known(f"{text} == {normal}", point)
            tally.compare("normal form", same, f"it is not {normal}", [claim, model], {})

        in_models(rng, claim, 2, check)


def obligations(rng, tally):
    """Where a claim fails, what a proof may assume is true, and something that it must show is false."""
    claim = random_claim(rng)
    if found := tally.submit("obligations", claim, lambda: subject.assumed_and_owed(claim)):

        def check(model, point):
            if model_verdict(claim, model) in FAILS:
                assumed, owed = (all(known(text, point) for text in texts) for texts in found)
                tally.compare("obligations", assumed and not owed, "it could be proved", [claim, model], {})

        in_models(rng, claim, 3, check)


def inferences(rng, tally, name=None):
    """Where a rule's premises hold and its block could be proved, its conclusion holds."""
    name = name or rng.choice(list(STEPS))
    claim, step = random_step(rng, name)
    kind = f"infer {name}"
    if not (found := tally.submit(kind, [claim, step], lambda: subject.inference(claim, step, LEMMAS))):
        return

    def check(model, point):
        each = [{**point, found.variable: k} for k in NEW_VALUES] if found.variable else [point]
        if not all(known(text, point) for text in found.premises):
            return
        if found.goal is None:
            follows = any(known(found.conclusion, there) for there in each)
        elif all(known(found.goal, at) for at in each if all(known(text, at) for text in found.assumed)):
            follows = known(found.conclusion, point)
        else:
            return
        tally.compare(kind, follows, f"it is false that {found.conclusion}", [claim, step, model], {})

    in_models(rng, claim, 4, check)
    if found.variable is None and found.goal is None and name != "lemma" and rng.random() < 0.5:
        *given, show = edited(rng, ";".join([*found.premises, found.conclusion])).split(";")
        table = {**claim, "given": [text for text in given if rng.random() < 0.8], "show": show}
        check_proved(
            rng, tally, "derivation", {"format": 2, "kind": "proof", "claim": table, "steps": [step]}
        )


def check_proved(rng, tally, kind, evidence):
    """A proof without holes is of a claim that fails in none of some models."""
    found = verified(tally, kind, evidence)
    if found is None or found.unchecked:
        return
    claim, constants = evidence["claim"], {x: Fraction(c) for x, c in evidence.get("constants", {}).items()}
    held = False
    for _ in range(8):
        model = random_model(rng, claim)
        if (truly := model_verdict(claim, model, constants)) in FAILS:
            tally.compare(kind, False, f"the claim is proved, but {truly}", [evidence, model], {})
            return
        held |= truly == "holds"
    tally.compared[kind] += held


@cache
def stored_derivations():
    """Those that are short, and whose claims the second evaluator can read."""
    lines = (Path(__file__).parents[1] / "stored" / "format-2.jsonl").read_text("utf-8").splitlines()
    short = [json.loads(line)["certificate"] for line in lines if len(line) < 6000]
    unreadable = ("implies", "lambda", "integral", "oo", '"let"')
    readable = (x for x in short if not any(word in json.dumps(x["claim"]) for word in unreadable))
    return [found for found in readable if found["kind"] == "proof"]


def forgeries(rng, tally):
    """A real proof with one value edited, replaced by junk, or removed."""
    check_proved(rng, tally, "forged derivation", forged(rng, rng.choice(stored_derivations())))


ROUNDS = {models: 30, normal_forms: 15, obligations: 15, inferences: 40, forgeries: 8}
