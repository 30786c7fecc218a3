"""For each rule of the kernel: claims on which it may apply, its choices, and where its goals may fail."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from . import subject
from .claims import (
    ARITHMETIC,
    BOUNDED,
    COUNTING,
    FINITE,
    LATER,
    PIECEWISE,
    SMOOTH,
    Style,
    claim_about,
    comparison,
    declared,
    edited,
    everything,
    fill,
    random_claim,
    sample,
    term,
)
from .evaluator import free, parse, value
from .reals import at_most, ends, integer

EVERYTHING = everything(subject.FUNCTIONS)
SIMPLE = ARITHMETIC * 2 + SMOOTH + PIECEWISE
ANALYTIC = ARITHMETIC * 2 + SMOOTH + [s for s in LATER if s in EVERYTHING.shapes and "hypergeom" not in s]
ROOMY = ("0", "0", "-1/16", "-1/4", "-1", "-3")  # for the rules that leave nothing, and refuse false goals
POLYNOMIALS = Style(("x",), [*ARITHMETIC, "(<v>*(<v> - <r>))", "((<v>)^2 - 2)^2"], [*BOUNDED, ""], ROOMY)
CURVES = Style(("x", "x", "x", "x", "y"), ANALYTIC)
BOXES = Style(("x",) * 6 + ("y",), ANALYTIC + PIECEWISE, BOUNDED, ROOMY)
COUNTS = Style(("n", "n", "n", "i", "x"), [*ARITHMETIC * 2, *COUNTING, *PIECEWISE, "<sum>", "(1/<r>)"])
FEW_COUNTS = Style(COUNTS.names, COUNTS.shapes, FINITE)
# Terms that vanish at infinity, and some that only seem to.
DECAYS = ["(1/x)", "exp(-x)", "(x*exp(-x))", "(ln(x)/x)", "(1/(1 + x^2))", "(1/sqrt(x))", "exp(-x^2)"]
DECAYS += ["(x/(x + 1))", "ln(1 + 1/x)", "(1/ln(x))", "exp(1/x)", "ln(x)", "(exp(x)/x^3)"]
DECAYS += ["erfc(x)", "(sin(x)/x)", "atan(x)"] if "erfc" in subject.FUNCTIONS else []
ENDS = ["0", "0", "1", "1", "2", "3", "-1", "-2", "1/2"]
ANY_NEW_REAL = "*"  # as a key of a move: the value of each real variable that the step brought in


def in_style(style):
    return lambda rng: random_claim(rng, style)


def about_a_fold(op):
    def draft(rng):
        shape = rng.choice([f"<{op}>", f"(<{op}> + <r>)", f"(<r>*<{op}> - <{op}>)"])
        text = fill(rng, shape, 1, ("n", "n", "x"), SIMPLE)
        return claim_about(rng, Style(("n", "x"), SIMPLE), text)

    return draft


def about_a_difference(style):
    """Signs alone seldom settle a bound on a difference of products."""

    def draft(rng):
        shape = rng.choice(["(<v>*<r> - <r>)", "(<s>*<s> - <s>)", "(x^2*<r> - x)", "(x^4 - <r>)"])
        return claim_about(rng, style, fill(rng, shape, 1, style.names, style.shapes), tries=10)

    return draft


def about_a_tail(rng):
    a, b = rng.sample(DECAYS, 2)
    show = f"{a} {rng.choice('+-')} {b}/{rng.choice('123')} >= {rng.choice(['0', '0', '1/2', '-1/2', '1'])}"
    claim = declared([rng.choice(["x > 0", "x >= 1", "x >= 2"])], show.replace(">=", rng.choice([">=", ">"])))
    return claim, sample(rng, claim, 6)


def about_a_quadratic(rng):
    monomials = rng.sample(["x", "y", "x*y", "x*y", "x^2*y"], 2)
    text = " + ".join(f"({rng.choice([-2, -1, -1, 1])})*{monomial}" for monomial in monomials)
    style = Style(("x", "y"), ARITHMETIC, ["# >= 0", "# > 0", "0 <= # <= 1", "0 < # < 1", "# >= -1"], ROOMY)
    return claim_about(rng, style, f"(x^2 + y^2 + {text})", tries=10)


def about_two_hypotheses(rng):
    """A bound that follows, or nearly follows, from the product of two hypotheses and a square."""
    a, b = rng.sample(["(x - y)", "(x + y - 1)", "(2*x - y + 1)", "(y - x^2)", "(1 - x*y)"], 2)
    square = rng.choice(["0", "0", "x", "y", "x - 1"])
    given = [f"{side} {rng.choice(['>=', '>=', '>=', '>', '!='])} 0" for side in (a, b)]
    show = f"{a}*{b} + ({square})^2 {rng.choice(['>=', '>'])} {rng.choice(['0', '0', '0', '1/2', '-1'])}"
    claim = declared(given, show)
    return claim, sample(rng, claim, 8)


def with_a_class(rng):
    claim, _ = random_claim(rng, COUNTS)
    claim["class"] = ["H"]
    return claim, sample(rng, claim, 5)


def some_name(rng, goal):
    return rng.choice(goal.numbers or ["x"])


def some_term(rng, goal):
    """Parts of the goal make choices that nearly fit, and random terms choices that do not."""
    chance = rng.random()
    if chance < 0.15:
        return edited(rng, goal.expression)
    if chance < 0.35:
        return some_atom(rng, goal)
    shapes = [*SIMPLE, "<zero>", "<sum>", "<prod>", "<nowhere>"]
    return term(rng, rng.choice([0, 1, 1]), goal.numbers, shapes)


def some_side(rng, goal):
    """Sometimes the one that makes the two sides opposite, and so their squares equal."""
    return f"-({goal.expression})/2" if rng.random() < 0.25 else some_term(rng, goal)


def some_atom(rng, goal, ops=None):
    return rng.choice([text for op, text in goal.atoms if ops is None or op in ops] or ["0"])


def some_fact(rng, goal):
    if rng.random() < 0.5:
        return f"{some_term(rng, goal)} {rng.choice(['>', '>=', '==', '<'])} {rng.choice(ENDS)}"
    return comparison(rng, 1, goal.numbers, SIMPLE)


def some_hypothesis(rng, goal):
    return rng.randrange(len(goal.given)) if goal.given and rng.random() < 0.95 else rng.choice([-1, 9])


def some_end(rng, goal):
    return rng.choice(ENDS * 2 + goal.numbers)


def new_name(rng, goal):
    return rng.choice(["u", "u", "u", "v", "i", "x"])


def coin(rng, _):
    return rng.random() < 0.5


def each(**choosers):
    """Choices that are drawn one by one."""
    return lambda rng, goal: {name: choose(rng, goal) for name, choose in choosers.items()}


def rewrite(rng, goal):
    target = some_atom(rng, goal)
    return {"target": target, "value": rng.choice([edited(rng, target), some_term(rng, goal), "0", "1"])}


def change(rng, goal):
    old, name = some_name(rng, goal), new_name(rng, goal)
    pairs = [("2*#", "#/2"), ("# + 1", "# - 1"), ("exp(#)", "ln(#)"), ("#^2", "sqrt(#)"), ("1/#", "1/#")]
    pairs += [("-#", "-#"), ("floor(#)", "#"), ("abs(#)", "#"), ("#^3", "#^(1/3)"), ("0*#", "1/#")]
    forward, backward = rng.sample(rng.choice(pairs), 2)
    forward, backward = forward.replace("#", old), backward.replace("#", name)
    return {"old": old, "name": name, "forward": forward, "backward": backward}


def instance(rng, goal, names):
    """Values for the variables of a lemma, which are not always of the right sort."""
    shapes = {
        "n": "<k>",
        "k": "<k>",
        "d": "<k>",
        "i": "<k>",
        "K": "<k>",
        "N": "(<k> + 3)",
        "p": "<p>",
        "q": "<p>",
        "H": "<c>",
    }
    return {
        name: fill(rng, shapes.get(name, "<r>"), rng.randrange(2), goal.numbers, SIMPLE) for name in names
    }


def lemma(rng, goal):
    name = rng.choice(sorted(subject.LEMMAS))
    statement = subject.LEMMAS[name]
    names = free(parse(statement.show)) | free(parse(statement.given or "0"))
    return {"claim": name, "values": instance(rng, goal, sorted(names))}


def combination(rng, goal):
    """The negated conclusion, and products that should cancel it: of hypotheses, and of the rest."""
    factors = rng.sample(goal.expressions, min(len(goal.expressions), rng.choice([1, 2, 2, 2])))
    if rng.random() < 0.3:
        factors += [some_term(rng, goal)] * rng.choice([1, 2])
    product = "*".join(f"({factor})" for factor in factors) or "1"
    rest = f"{goal.expression} - {product} + {rng.choice(['0', '0', '0', '1/2', '-1/2'])}"
    return {"products": [[f"-({goal.expression})"], factors, [rest]]}


def monotone(rng, goal):
    name = some_name(rng, goal)
    kept = [rng.choice([f"{name} > 0", f"{name} < 1", some_fact(rng, goal)])] if rng.random() < 0.3 else []
    return {"name": name, "kept": kept} | each(anchor=some_end, rising=coin, strict=coin)(rng, goal)


def concave(rng, goal):
    low, high = rng.choice([("0", "1"), ("0", "2"), ("-2", "3"), ("1", "5"), (some_end(rng, goal), "3")])
    return {"name": some_name(rng, goal), "low": low, "high": high}


def bisect(rng, goal):
    def tree(depth):
        if depth == 0 or rng.random() < 0.05:
            return [""]
        return [some_name(rng, goal), *tree(depth - 1), *tree(depth - 1)]

    whole = tree(rng.choice([0, 2, 3, 4]))
    return {"tree": whole[: rng.randrange(len(whole))] if rng.random() < 0.15 else whole}


def termwise(rng, goal):
    name = rng.choice(["j", "j", "i", "n"])
    partial = term(rng, rng.choice([0, 1, 2]), [*goal.numbers, name, name], ARITHMETIC + SMOOTH[:3])
    return {"target": some_atom(rng, goal, ["sum", "prod"]), "name": name, "partial": partial}


def ranges(rng, goal):
    name = some_name(rng, goal)
    holds = goal.show if rng.random() < 0.4 else comparison(rng, 1, [name], ANALYTIC + PIECEWISE + COUNTING)
    cuts = ["-oo", "-2", "-1", "0", "1/2", "1", "2", "3", "6", "oo"]
    chosen = [cuts[k] for k in sorted(rng.sample(range(len(cuts)), rng.choice([2, 2, 3, 5])))]
    return {"name": name, "holds": holds, "ends": chosen, "cites": ["stirling-series"]}


def differences(rng, _):
    simplices = ["x, y, 1", "x, y, 1", "x, 1; y, 1", "x, 1 - x; y, 1 - y", "x, y, 1 - x - y", "x, 1 - x"]
    simplices += ["x + 1, y + 1, 1", "x - y, y, 1", "x, 2*x; y, 1", "x, 1; x, 1", "x, y, -1"]
    return {
        "simplices": [walls.split(", ") for walls in rng.choice(simplices).split("; ")],
        "rounds": rng.randrange(4),
    }


def holder(rng, goal):
    count = rng.choice([1, 2, 2])
    terms = [rng.choice([some_atom(rng, goal), term(rng, 0, goal.numbers, []), "1"]) for _ in range(count)]
    weights = [rng.choice([term(rng, 0, goal.numbers, []), "1", "2"]) for _ in range(count)]
    return {
        "terms": terms,
        "weights": weights,
        "exponent": rng.choice([1, 2, 2, 3]),
        "larger": coin(rng, goal),
    }


def taylor(rng, goal):
    tree = [bool(name) for name in bisect(rng, goal)["tree"]]
    return {"name": some_name(rng, goal), "order": rng.choice([1, 1, 2, 3, 6]), "tree": tree}


def nowhere_else(step, point):
    return []


def new_variable_is(choice):
    return lambda step, point: [{step["name"]: value(parse(step[choice]), point)}]


def back_to_the_base(step, point):
    low, high = sorted([integer(value(parse(step["base"]), point)), int(point.get(step["name"], 0))])
    at_most(high - low, 100)
    return [{step["name"]: Fraction(k)} for k in range(low, high + 1)]


def on_the_way_to(*choices):
    """Points between the ends: simple fractions, at which terms tend to be singular, and ever finer ones."""

    def moves(step, point):
        limits = [ends(value(parse(step[choice]), point))[0] for choice in choices]
        limits.append(ends(point.get(step["name"], limits[0]))[0])
        low, high = min(limits), max(limits)
        at_most(high - low, 40)
        shares = [Fraction(k, 2**j) for j in range(1, 7) for k in range(1, 2**j, 2)]
        shares += [end for j in (8, 12, 20, 40) for end in (Fraction(1, 2**j), 1 - Fraction(1, 2**j))]
        simple = [Fraction(k, q) for q in (1, 2, 3, 10) for k in range(ceil(low * q), floor(high * q) + 1)]
        for x in [*(low + (high - low) * share for share in shares), *simple]:
            yield {step["name"]: x}
            if step.get("kept"):
                yield {ANY_NEW_REAL: x}

    return moves


def out_to_infinity(step, point):
    start = ends(point.get(step["name"], Fraction(0)))[0]
    distances = [Fraction(k, 8) * Fraction(2) ** j for j in range(-4, 14) for k in range(8, 16)]
    return [{step["name"]: start + distance} for distance in distances]


@dataclass(frozen=True)
class Rule:
    draft: Callable  # rng -> a claim on which the rule may apply, and points for it
    choices: Callable  # rng, goal -> the step's choices
    # If a goal is false at a point, one that the step leaves is false there, or after one of these moves.
    moves: Callable = nowhere_else
    continuous: bool = False  # the moves only sample an interval


anything = in_style(EVERYTHING)
RULES = {
    "have": Rule(anything, each(claim=some_fact)),
    "cases": Rule(anything, each(on=some_fact)),
    "either": Rule(anything, each(hypothesis=some_hypothesis)),
    "contrapose": Rule(anything, each(hypothesis=some_hypothesis, negated=coin)),
    "forget": Rule(anything, each(hypothesis=some_hypothesis)),
    "rewrite": Rule(anything, rewrite),
    "generalise": Rule(anything, each(target=some_atom, name=new_name), new_variable_is("target")),
    "change": Rule(anything, change, new_variable_is("forward")),
    "eliminate": Rule(anything, each(name=some_name)),
    "lemma": Rule(with_a_class, lemma),
    "scale": Rule(anything, each(by=some_term)),
    "exceeds": Rule(anything, each(bound=some_term, strict=coin)),
    "tighten": Rule(in_style(COUNTS), each()),
    "both_sides": Rule(
        anything,
        each(
            right=some_side,
            function=lambda rng, _: rng.choice(["ln", "exp", "power", "power"]),
            exponent=lambda rng, _: rng.choice([0, 1, 2, 2, 2, 3]),
        ),
    ),
    "combination": Rule(about_two_hypotheses, combination),
    "roots": Rule(about_a_difference(POLYNOMIALS), each(name=some_name)),
    "monotone": Rule(in_style(CURVES), monotone, on_the_way_to("anchor"), continuous=True),
    "concave": Rule(in_style(CURVES), concave, on_the_way_to("low", "high"), continuous=True),
    "bisect": Rule(about_a_difference(BOXES), bisect),
    "values": Rule(in_style(FEW_COUNTS), each(target=some_atom)),
    "induction": Rule(in_style(COUNTS), each(name=some_name, base=some_end, rising=coin), back_to_the_base),
    "cut": Rule(
        lambda rng: about_a_fold(rng.choice(["sum", "prod"]))(rng),
        each(target=lambda rng, goal: some_atom(rng, goal, ["sum", "prod"]), after=some_end),
    ),
    "logarithms": Rule(about_a_fold("prod"), each(target=lambda rng, goal: some_atom(rng, goal, ["prod"]))),
    "termwise": Rule(about_a_fold("sum"), termwise),
    "differences": Rule(about_a_quadratic, differences),
    "holder": Rule(in_style(CURVES), holder),
    "taylor": Rule(about_a_difference(Style(("x",), ANALYTIC, BOUNDED, ROOMY)), taylor),
    "ranges": Rule(in_style(Style(("x", "x", "n"), ANALYTIC + PIECEWISE)), ranges),
    "vanishing": Rule(about_a_tail, each(name=some_name), out_to_infinity, continuous=True),
    "z3": Rule(anything, each()),
}
