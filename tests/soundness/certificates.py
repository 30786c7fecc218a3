"""Whole questions to the kernel: values, and certificates of each kind about a claim."""

import copy
import json
import re
from fractions import Fraction
from functools import cache
from itertools import groupby, product
from pathlib import Path

from . import subject
from .claims import (
    ARITHMETIC,
    COUNTING,
    FINITE,
    FOLDS,
    SMOOTH,
    Style,
    abbreviated,
    claim_about,
    declared,
    edited,
    fill,
    formula,
    random_claim,
    sample,
    term,
)
from .evaluator import parse, status, value, verdict
from .reals import NoValue, Unsure, ends
from .rules import EVERYTHING, RULES, instance
from .steps import opened, random_step, some_rule, take

FINITE_CLAIMS = Style(("n", "n", "i"), EVERYTHING.shapes, FINITE)
CONDITIONS = [shape for shape in EVERYTHING.shapes if "<c>" not in shape] + (ARITHMETIC + SMOOTH + COUNTING)
IRRATIONALS = {
    "sqrt(2)": {"polynomial": ["-2", "0", "1"], "lower": "1", "upper": "2"},
    "-sqrt(2)": {"polynomial": ["-2", "0", "1"], "lower": "-2", "upper": "0"},
    "(sqrt(5) - 1)/2": {"polynomial": ["-1", "1", "1"], "lower": "0", "upper": "1"},
    **{
        text: {"equals": text}
        for text in ("ln(3)", "1/e", "sqrt(4)", "pi - pi", "1/0", "sum(1/0, (i, 1, 0))")
    },
}
JUNK = [None, True, -1, 10**30, "", "z3", "x", "1/0", "9^9^9", "H", [], {}, [[]], [0], "\x1b"]


def certificate(kind, claim, **fields):
    return {"format": 1, "kind": kind, "claim": claim, **fields}


def verified(tally, kind, evidence):
    return tally.submit(kind, evidence, lambda: subject.verify(evidence))


def values(rng, tally):
    """The kernel's value of a term meets the second evaluator's, and is undefined just where that is."""
    names, shapes = EVERYTHING.names, EVERYTHING.shapes
    if rng.random() < 0.15:
        text = fill(rng, rng.choice(FOLDS), 1, names, ARITHMETIC + SMOOTH)
    else:
        text = term(rng, rng.choice([1, 2, 2, 3]), names, shapes)
    bits = rng.choice([60, -(10**6)])  # the second takes the first ball, however wide
    for point in sample(rng, declared([], text), 3):
        found = tally.submit("value", text, lambda point=point: subject.value(text, point, bits))
        try:
            low, high = ends(value(parse(text), point))
        except Unsure:
            continue
        except NoValue:
            if found:
                tally.compare("value", found == "undefined", "it has no value, but got one", text, point)
            continue
        if found not in (None, "huge"):
            agreed = found != "undefined" and found[0] <= high and low <= found[1]
            shown = "undefined" if found == "undefined" else "another value"
            tally.compare("value", agreed, f"it has a value, but the kernel says {shown}", text, point)
            tally.reached(text)


def counterexamples(rng, tally):
    """A counterexample is accepted only with the verdict that the claim has at its point."""
    claim, points = random_claim(rng, EVERYTHING)
    claim = abbreviated(rng, claim)
    for point in points[:2] + sample(rng, {**claim, "given": []}, 1):
        written = {k: sorted(map("".join, x)) if type(x) is frozenset else str(x) for k, x in point.items()}
        try:
            if point and rng.random() < 0.2:
                name, text = rng.choice(sorted(point)), rng.choice(sorted(IRRATIONALS))
                written[name] = IRRATIONALS[text]
                point = {**point, name: value(parse(text), {})}
            legal = all(type(point[name]) is frozenset for name in claim.get("class", ()))
            legal &= all(type(point[name]) is Fraction for name in claim.get("int", ()))
            truly = verdict(claim, point) if legal else "not a point"
        except NoValue:
            truly = "not a point"
        for said in (
            ["refuted", "undefined"] if rng.random() < 0.3 else [rng.choice(["refuted", "undefined"])]
        ):
            evidence = certificate("counterexample", claim, verdict=said, point=written)
            if verified(tally, said, evidence) is not None and truly != "unsure":
                tally.compare(said, truly == said, f"the point's verdict is {truly}", evidence, point)


def check_proved(tally, kind, evidence, points):
    """A proof without holes is of a claim that fails at none of the points. Return whether it is one."""
    found = verified(tally, kind, evidence)
    if found is None or found.unchecked:
        return False
    held = False
    for point in points():
        truly = verdict(evidence["claim"], point)
        if truly in ("refuted", "undefined"):
            tally.compare(kind, False, f"the claim is proved, but {truly}", evidence, point)
            return True
        held |= truly == "holds"
    tally.compared[kind] += held
    return True


def evaluations(rng, tally):
    """A proof by evaluation must miss no point, so this also looks outside the range that was meant."""
    claim, _ = random_claim(rng, FINITE_CLAIMS)
    names = claim.get("int", [])
    grid = product(map(Fraction, range(-3, 7)), repeat=len(names))
    evidence = certificate("proof", abbreviated(rng, claim), restrictions=[])
    if "class" not in claim:
        check_proved(tally, "evaluation", evidence, lambda: (dict(zip(names, x, strict=True)) for x in grid))


def search(rng, tally, proof, goals, first, steps, depth=2):
    """Append random steps that close the goals, and return their numbers. A goal left open gets a hole."""
    numbers = []
    for goal in goals:
        numbers.append(len(steps))
        steps.append({"rule": "z3"})
        closing = ["roots", "bisect", "combination", "values", "monotone"]
        for name in [first, *rng.sample(closing, 2)] if depth and len(goals) <= 3 else []:
            step = random_step(rng, name, goal)
            left, _ = take(rng, tally, proof, goal, step)
            if left is not None and (not left or (depth > 1 and len(left) <= 2)):
                then = search(rng, tally, proof, left, rng.choice(closing), steps, depth - 1)
                steps[numbers[-1]] = {**step, "then": then}
                break
    return numbers


def proofs(rng, tally):
    """Whole proofs by random steps, and the use of each that passes as a lemma."""
    name = some_rule(rng)
    claim, points = RULES[name].draft(rng)
    proof, _ = opened(rng, tally, claim, points)
    if not proof:
        return
    steps = []
    evidence = certificate(
        "proof", claim, then=search(rng, tally, proof, proof.goals, name, steps), steps=steps
    )
    holes = [number for number, step in enumerate(steps) if step["rule"] == "z3"]
    cheat = rng.choice(["none", "no step", "a circle", "another goal's step"])
    for number in holes:
        if cheat == "no step":
            evidence["then"] = [k for k in evidence["then"] if k != number]
        elif cheat == "a circle":
            steps[number] = {"rule": "scale", "by": "1", "then": [number]}
        elif cheat == "another goal's step":
            steps[number] = rng.choice(steps)
    if check_proved(tally, "proof", evidence, lambda: points + sample(rng, claim, 8)) or rng.random() < 0.1:
        lemma_use(rng, tally, evidence)


def stored_lemmas(rng, tally):
    """Random proofs are mostly of plain claims, so real ones serve as lemmas too."""
    lemma = rng.choice(short_stored_proofs())
    if (
        "steps" in lemma
        and lemma["claim"].keys().isdisjoint(["let", "class", "log_base"])
        and len(lemma["steps"]) <= 2
    ):
        lemma_use(rng, tally, lemma)


def lemma_use(rng, tally, lemma):
    """A claim that is the lemma's, often with one slip, proved by an instance of the lemma."""
    known = lemma["claim"]
    written = ";".join([*known.get("given", []), known["show"]])
    *given, show = rng.choice([written, edited(rng, written), edited(rng, written)]).split(";")
    claim = {**known, "given": [text for text in given if rng.random() < 0.9], "show": show}
    points = sample(rng, claim, 6)
    proof, witness = opened(rng, tally, claim, points, [lemma])
    if not proof or not proof.goals:
        return
    goal, point = witness or (proof.goals[-1], None)
    names = [*known.get("class", []), *known.get("int", []), *known.get("real", [])]
    chosen = {name: name if name in goal.names | {"H"} else "1" for name in names}
    if rng.random() < 0.3:
        chosen = instance(rng, goal, names)
    step = {"rule": "lemma", "claim": 0, "values": chosen}
    if all(inner["rule"] != "z3" for inner in lemma["steps"]):
        take(rng, tally, proof, goal, step, point)
    evidence = certificate("proof", claim, using=[lemma], then=[0] * len(proof.goals), steps=[step])
    check_proved(tally, "proof using", evidence, lambda: points + sample(rng, claim, 8))


@cache
def short_stored_proofs():
    lines = (Path(__file__).parents[1] / "stored" / "format-1.jsonl").read_text("utf-8").splitlines()
    unreadable = re.compile(r"lambda|restrict\(|\\u|[^ -~]")  # to the second evaluator
    short = [json.loads(line) for line in lines if len(line) < 700 and not unreadable.search(line)]
    return [row["certificate"] for row in short if row["certificate"]["kind"] == "proof"]


def forged(rng, original):
    """A certificate with one value edited, replaced by junk, or removed."""
    found = copy.deepcopy(original)
    node = found["claim"] if rng.random() < 0.6 else found
    while True:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9):
            break
        node = node[key]
    old, chance = node[key], rng.random()
    if chance < 0.15:
        del node[key]
    elif chance < 0.3:
        node[key] = copy.deepcopy(rng.choice(JUNK))
    elif isinstance(old, str):
        node[key] = edited(rng, old)
    else:
        node[key] = not old if isinstance(old, bool) else old ^ 1 if isinstance(old, int) else []
    return found


def forgeries(rng, tally):
    evidence = forged(rng, rng.choice(short_stored_proofs()))
    check_proved(tally, "forgery", evidence, lambda: sample(rng, evidence["claim"], 10))


def check_range(tally, kind, question, show, first, last, said):
    """Compare near both ends of the range, and further and further into an endless one."""
    inside = [first + step for step in (0, 1, 2, 3, 5, 9, 30, 200, 5000, 10**6)]
    if last is not None:
        inside = [*inside, last - 1, last, (first + last) // 2]
    sure = False
    for n in sorted({n for n in inside if first <= n and (last is None or n <= last)}):
        truly = status(parse(show), {"n": Fraction(n)})
        if truly not in (said, "unsure"):
            tally.fault(kind, f"the condition is {truly}, not {said}", question, {"n": n})
            break
        sure |= truly == said
    return sure


def least(rng, tally):
    """A condition on a range of integers, and a certificate that lists such ranges, some of them too long."""
    if rng.random() < 0.5:
        show = formula(rng, rng.choice([1, 2]), ("n",), CONDITIONS)
    else:
        show = claim_about(rng, Style(("n",), CONDITIONS), term(rng, 2, ("n",), CONDITIONS))[0]["show"]
    claim, start = {"int": ["n"], "show": show}, rng.choice([-3, 0, 0, 1, 1, 2, 5, 16])
    for length in rng.sample([0, 1, 3, 8, 40, None], 2):
        first = start + rng.randrange(3)
        last = None if length is None else first + length
        question = {"show": show, "first": first, "last": last}
        said = tally.submit("range", question, lambda a=first, b=last: subject.truth_on_range(claim, a, b))
        if said:
            tally.compared["range"] += check_range(tally, "range", question, show, first, last, said)

    ranges, last = [], start - 1
    for truth, run in groupby(status(parse(show), {"n": Fraction(n)}) for n in range(start, start + 5)):
        last += len(list(run))
        ranges.append({"to": last + rng.choice([0] * 8 + [1, -1]), "truth": truth})
    if rng.random() < 0.6:
        del ranges[-1]["to"]
    if len(ranges) == 1 and "to" not in ranges[0] and rng.random() < 0.3:
        given = [f"n >= {start + rng.choice([0, 0, 3])}"]
        shown = show if rng.random() < 0.5 else f"not ({show})"
        ranges[0]["proof"] = certificate("proof", {**claim, "given": given, "show": shown}, steps=[])
    evidence = certificate("least", claim, ranges=ranges, **{"from": start})
    if (found := verified(tally, "least", evidence)) is not None:
        firsts = [start, *(part["to"] + 1 for part in ranges[:-1])]
        runs = [(first, part.get("to"), part["truth"]) for first, part in zip(firsts, ranges, strict=True)]
        sure = [check_range(tally, "least", evidence, show, *run) for run in runs]
        answer = next((f"{first} is the least" for first, _, truth in runs if truth == "true"), "no integer")
        if any(sure):
            tally.compare("least", found.statement.startswith(answer), found.statement, evidence, {})
