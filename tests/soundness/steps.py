"""Proofs, a step at a time: a false goal must leave a false goal."""

from contextlib import suppress
from fractions import Fraction

from . import subject
from .claims import ARITHMETIC, DEGENERATE, SORTS, declared, fill, sample
from .evaluator import SIGNS, free, goal_status, hypothesis_status, parse, verdict
from .reals import NoValue, Unsure, integer
from .rules import ANY_NEW_REAL, RULES

MAX_TEXT = 160  # longer claims and goals cost the kernel much time
NEAR = [Fraction(k) for k in sorted(range(-4, 10), key=abs)]
FAR = [Fraction(k) for k in range(-400, 401)]


def completions(goal, point, indices):
    """The point with values for the goal's new variables. New integers are indices of sums."""
    missing = sorted(goal.names - point.keys())
    if not missing:
        yield point
        return
    name = missing[0]
    tests = [part for part in map(parse, goal.given) if name in free(part) <= {name, *point}]
    for x in indices if name in goal.integers else [point.get(ANY_NEW_REAL, Fraction(1))]:
        wider = {**point, name: x}
        if all(hypothesis_status(test, wider) != "false" for test in tests):
            yield from completions(goal, wider, indices)


def status_at(goal, point):
    try:
        for name in goal.integers & goal.names:
            integer(point[name])
    except NoValue:
        return "true"  # the goal is not about this point
    except Unsure:
        return "unsure"
    return goal_status(goal, point)


def false_goal(goals, point, moves):
    """One of the goals and a point where it is false; or None. Raise Unsure if one may be false."""
    unsure, tried = False, []

    def attempts():
        for move in moves():
            tried.append(move)
            yield move, NEAR
        if not unsure:
            yield from ((move, FAR) for move in tried)

    for move, indices in attempts():
        moved = point | move
        for goal in sorted(goals, key=lambda goal: len(goal.names - moved.keys())):
            if move and ANY_NEW_REAL not in move and goal.names.isdisjoint(move):
                continue  # it was tried before the move
            if indices is FAR and goal.names <= moved.keys():
                continue
            for where in completions(goal, moved, indices):
                found = status_at(goal, where)
                if found == "false":
                    return goal, where
                unsure |= found == "unsure"
    if unsure:
        raise Unsure
    return None


def own(goal, point):
    """The part of the point that the goal is about. A lemma may also bring in a class."""
    return {name: x for name, x in point.items() if name in goal.names or name in SORTS["class"].names}


def opened(rng, tally, claim, points, using=()):
    """Check the goals that a claim starts from. Return the proof, and a false goal with its point, if any."""
    if len(claim["show"]) > MAX_TEXT:
        return None, None
    proof = tally.submit("claim", claim, lambda: subject.Proof(claim, using))
    if proof is None:
        return None, None
    if not proof.goals:
        points = points + sample(rng, claim, 10)
    verdicts = [(verdict(claim, point), point) for point in points]
    witness = None
    # One point for each way to fail, since different goals answer for them.
    for found, point in {found: x for found, x in verdicts if found in ("refuted", "undefined")}.items():
        with suppress(Unsure):
            witness = false_goal(proof.goals, point, lambda: [{}])
            if witness is None:
                tally.fault("claim", f"the claim is {found}, but no goal is false", claim, point)
    if witness or (not proof.goals and any(found == "holds" for found, _ in verdicts)):
        tally.compared["claim"] += 1
    return proof, witness


def goal_points(rng, goal, count):
    reals = sorted(goal.names - goal.integers - set(SORTS["class"].names))
    sorts = {"int": sorted(goal.names & goal.integers), "real": reals, "class": SORTS["class"].names}
    return sample(rng, {**sorts, "given": goal.given}, count)


def take(rng, tally, proof, goal, step, point=None):
    """Check one step on a goal that is false at the point, if one is given.

    Return the goals that it leaves, or None if it is refused; and a false one with its point, if any.
    """
    kind, rule = f"step {step['rule']}", RULES[step["rule"]]
    question = {"goal": str(goal), "step": step, "claim": proof.claim}
    answer = tally.submit(kind, question, lambda: proof.infer(step, goal))
    if answer is None:
        return None, None
    left, on_trust = answer
    if step["rule"] == "z3" or on_trust:
        tally.compare(kind, on_trust and step["rule"] == "z3", "a hole is misreported", question, point)
        return left, None
    if point is None and not left:
        statuses = [(status_at(goal, where), where) for where in goal_points(rng, goal, 12)]
        point = next((where for found, where in statuses if found == "false"), None)
        if point is None and any(found == "true" for found, _ in statuses):
            tally.compared[kind] += 1
    if point is None:
        return left, None
    point = own(goal, point)

    def moves():
        yield {}
        with suppress(NoValue):  # the goal that the choice is defined is then false where we stand
            yield from rule.moves(step, point)

    try:
        witness = false_goal(left, point, moves)
    except Unsure:
        return left, None
    if witness is None and rule.continuous and any(later.op == "!=" for later in left):
        return left, None  # no sample can rule out a pole
    question["left"] = list(map(str, left))
    tally.compare(kind, witness, "a false goal leaves no false goal", question, point)
    return left, witness


def some_rule(rng):
    """One that the kernel under test has."""
    return rng.choice(sorted(RULES.keys() & subject.RULES.keys()))


def random_step(rng, name, goal):
    return {"rule": name, **RULES[name].choices(rng, goal)}


def walk(rng, tally, name=None):
    """Open a claim that suits one rule, try that rule, and follow a false goal through other rules."""
    name = name or some_rule(rng)
    proof, witness = opened(rng, tally, *RULES[name].draft(rng))
    if not proof or not proof.goals:
        return
    goal, point = witness or (proof.goals[-1], None)
    drawn = [random_step(rng, name, goal) for _ in range(3 if witness else 2)]
    for step in {repr(step): step for step in drawn}.values():
        _, found = take(rng, tally, proof, goal, step, point)
        witness = found or witness
    for _ in range(2):
        if witness and len(witness[0].show) <= MAX_TEXT:
            goal, point = witness
            step = random_step(rng, some_rule(rng), goal)
            witness = take(rng, tally, proof, goal, step, point)[1]


def degenerate_folds(rng, tally):
    """Open a claim about a sum or product that may be empty, with a zero, negative or undefined body."""
    body = fill(rng, rng.choice(DEGENERATE), 0, ("j", "j", "j", "x"), ARITHMETIC)
    limits = rng.choice(["1, n", "1, n", "0, n", "n, 1", "n + 1, n", "1, 0", "1, 9"])
    fold = f"{rng.choice(['sum', 'prod'])}({body}, (j, {limits}))"
    given = [rng.choice(["n <= 0", "n >= 0", "n >= 2", "-2 <= n <= 2"])]
    claim = declared(given, f"{fold} {rng.choice(sorted(SIGNS))} {rng.choice([-1, 0, 1, 2])}")
    opened(rng, tally, claim, sample(rng, claim, 6))
