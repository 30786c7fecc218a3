"""Each rule for expectations: a sound use, and near misses whose conclusions are false for some law."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.terms import conjuncts
from symlearn.kernel.logic.normal import normal
from symlearn.kernel.logic.rules import RULES, Kind
from symlearn.kernel.logic.theorems import theorem

NAMES = {
    "int": ["n", "m"],
    "real": ["c", "p", "r[i]"],
    "random": ["X", "Y", "U", "V", "A[i]", "D[i]", "Z ~ normal(0, 1)", "B[i] ~ exponential(r[i])"],
    "independent": ["U", "V", "A"],
}
SCOPE = theorem(read_claim({**NAMES, "show": "0 == 0"}), {}).scope
SUM, PRODUCT = "sum(D[i], (i, 1, n))", "prod(A[i], (i, 1, n))"
SOME, AREA = "any(D[i] > 0, (i, 1, n))", "integral(Pr[X > t], (t, 0, oo))"
BELL = "integral(x^2*exp(-x^2/2)/sqrt(2*pi), (x, -oo, oo))"


def finite(body):
    return f"finite(E[{body}]) == 1"


def each(formula):
    return f"all({formula}, (i, 1, n))"


def read(written, kind):
    if kind is Kind.NUMBERS:
        return [parse_term(x, SCOPE) for x in written]
    reader = {Kind.NUMBER: parse_term, Kind.FORMULA: parse_formula}.get(kind)
    return reader(written, SCOPE) if reader else written


def parts(formulas):
    return {part for formula in formulas for part in conjuncts(normal(formula))}


def follows(rule, choices, known, wanted):
    """Whether the rule gives what is wanted from just what is known."""
    kinds = RULES[rule].choices
    try:
        inference = RULES[rule].infer(SCOPE, **{name: read(x, kinds[name]) for name, x in choices.items()})
    except Rejected:
        return False
    have, want = (parts(parse_formula(x, SCOPE) for x in own) for own in (known, [wanted]))
    return parts(inference.premises) <= have and want <= parts([inference.conclusion])


# The choices, the premises and the conclusion of a sound use.
SOUND = {
    "linear": (
        {"weights": ["c", "2"], "of": ["X", "Y"]},
        [finite("X"), finite("Y")],
        f"{finite('c*X + 2*Y')} and E[c*X + 2*Y] == c*E[X] + 2*E[Y]",
    ),
    "expectation": (
        {"weights": ["c", "-1"], "of": ["X", "Y"], "relation": ">="},
        [finite("X"), finite("Y"), "c*X >= Y"],
        "c*E[X] >= E[Y]",
    ),
    "dominated": (
        {"of": "X", "weights": ["c"], "by": ["Y"]},
        [finite("Y"), "abs(X) <= c*abs(Y)"],
        finite("X"),
    ),
    "vanishing": ({"of": "X"}, [finite("X"), "X >= 0", "E[X] <= 0"], "X == 0"),
    "mean-of-sum": ({"of": SUM}, [each(finite("D[i]"))], f"E[{SUM}] == sum(E[D[i]], (i, 1, n))"),
    "mean-of-product": (
        {"of": PRODUCT},
        [each(finite("A[i]")), each("all(i != j, (j, i + 1, n))")],
        f"E[{PRODUCT}] == prod(E[A[i]], (i, 1, n))",
    ),
    "independent": (
        {"first": "U*A[n]", "second": "A[m]"},
        [finite("U*A[n]"), finite("A[m]"), "n != m"],
        "E[U*A[n]*A[m]] == E[U*A[n]]*E[A[m]]",
    ),
    "union": (
        {"of": "any(D[i] > 0, (i, 1, oo))"},
        ["finite(sum(Pr[D[i] > 0], (i, 1, oo))) == 1"],
        "Pr[any(D[i] > 0, (i, 1, oo))] <= sum(Pr[D[i] > 0], (i, 1, oo))",
    ),
    "tail": ({"of": "X"}, ["X >= 0"], f"E[X] == {AREA}"),
    "law": (
        {"of": "B[n]", "fact": "mgf", "at": "c"},
        ["r[n] > 0", "c < r[n]"],
        "E[exp(c*B[n])] == r[n]/(r[n] - c)",
    ),
    "density": (
        {"of": "B[n]^2"},
        ["r[n] > 0"],
        "E[B[n]^2] == integral(x^2*r[n]*exp(-r[n]*x), (x, 0, oo))",
    ),
}
ALL_FINITE = [finite(x) for x in ("X", "Y", "U", "V", "U^2", "A[n]", "Z", "A[1]", "U + V")]
WITHIN = [each(finite(x)) for x in ("A[i]", "D[i]", "A[i]*A[i + 1]", "U*A[i]", "A[1]")]
PLENTY = [*ALL_FINITE, *WITHIN, each("all(i != j, (j, i + 1, n))"), finite("sum(A[i], (i, 1, n))")]


def product_of(body):
    wanted = f"E[prod({body}, (i, 1, n))] == prod(E[{body}], (i, 1, n))"
    return "mean-of-product", {"of": f"prod({body}, (i, 1, n))"}, PLENTY, wanted


def pair(first, second):
    wanted = f"E[({first})*({second})] == E[{first}]*E[{second}]"
    return "independent", {"first": first, "second": second}, PLENTY, wanted


def signed(relation, premise, wanted, weight="1"):
    return "expectation", {"weights": [weight], "of": ["X"], "relation": relation}, [*PLENTY, premise], wanted


NEAR_MISSES = [
    ("linear", {"weights": ["Y"], "of": ["X"]}, PLENTY, "E[X*Y] == Y*E[X]"),
    ("linear", {"weights": ["1"], "of": ["X", "Y"]}, PLENTY, "E[X + Y] == E[X]"),
    signed(">=", "X >= 0", "E[X] > 0"),
    signed(">", "X >= 0", "E[X] > 0"),
    signed("!=", "X != 0", "E[X] != 0"),
    signed(">=", "X*X >= 0", "X*E[X] >= 0", weight="X"),
    ("dominated", {"of": "X^2", "weights": ["abs(X)"], "by": ["X"]}, [*PLENTY, "abs(X^2) <= abs(X)^2"],
     finite("X^2")),
    ("dominated", {"of": "-X^2", "weights": ["1"], "by": ["1"]}, ["-X^2 <= abs(1)"], finite("-X^2")),
    ("vanishing", {"of": "X"}, [*PLENTY, "X >= 0", "E[X] >= 0"], "X == 0"),
    ("mean-of-sum", {"of": "sum(D[i], (i, 1, oo))"}, [f"all({finite('D[i]')}, (i, 1, oo))"],
     "E[sum(D[i], (i, 1, oo))] == sum(E[D[i]], (i, 1, oo))"),
    ("mean-of-sum", {"of": "max(D[i], (i, 1, n))"}, PLENTY,
     "E[max(D[i], (i, 1, n))] == max(E[D[i]], (i, 1, n))"),
    ("mean-of-sum", {"of": "prod(D[i], (i, 1, n))"}, PLENTY,
     "E[prod(D[i], (i, 1, n))] == prod(E[D[i]], (i, 1, n))"),
    *map(product_of, ("D[i]", "A[i]*A[i + 1]", "U*A[i]", "A[1]")),
    pair("X", "Y"),
    pair("U", "X"),
    pair("U", "Z"),
    pair("U", "U^2"),
    pair("U + V", "V"),
    pair("A[n]", "A[1]"),
    pair("A[n]", "sum(A[i], (i, 1, n))"),
    ("union", {"of": each("D[i] > 0")}, [], f"Pr[{each('D[i] > 0')}] <= sum(Pr[D[i] > 0], (i, 1, n))"),
    ("union", {"of": SOME}, [], f"Pr[{SOME}] == sum(Pr[D[i] > 0], (i, 1, n))"),
    ("tail", {"of": "X"}, ["X >= 0"], finite("X")),
    ("law", {"of": "Z", "fact": "mgf", "at": "Z"}, [], "E[exp(Z*Z)] == exp(Z^2/2)"),
    ("law", {"of": "2*Z", "fact": "moments", "at": "0"}, [], "E[(2*Z)^2] == 1"),
    ("law", {"of": "X", "fact": "moments", "at": "0"}, [], "E[X] == 0"),
    ("law", {"of": "Z", "fact": "support", "at": "0"}, [], "Z > 0"),
    ("law", {"of": "B[n]", "fact": "mgf", "at": "c"}, ["r[n] > 0", "c <= r[n]"], finite("exp(c*B[n])")),
    ("law", {"of": "B[n]", "fact": "moments", "at": "0"}, ["r[n] > 0", "r[m] > 0"], "E[B[n]] == 1/r[m]"),
    ("density", {"of": "Z*X"}, [], f"E[Z*X] == {BELL}"),
    ("density", {"of": "B[n]*B[m]"}, ["r[n] > 0", "r[m] > 0"],
     SOUND["density"][2].replace("B[n]^2", "B[n]*B[m]")),
    ("density", {"of": "exp(Z^2)"}, [], finite("exp(Z^2)")),
]  # fmt: skip


@pytest.mark.parametrize("rule", SOUND)
def test_a_sound_use_needs_each_of_its_premises(rule):
    choices, known, wanted = SOUND[rule]
    assert follows(rule, choices, known, wanted)
    for dropped in known:
        assert not follows(rule, choices, [x for x in known if x != dropped], wanted), dropped


@pytest.mark.parametrize(("rule", "choices", "known", "wanted"), NEAR_MISSES, ids=[x[3] for x in NEAR_MISSES])
def test_a_near_miss_does_not_follow(rule, choices, known, wanted):
    assert not follows(rule, choices, known, wanted)


def test_the_near_misses_on_independence_lack_nothing_else():
    assert follows(*pair("U", "V")) and follows(*product_of("A[i]"))


@pytest.mark.parametrize("term", ["A[{}]", "sum(X, (i, 1, {}))", "indicator(any(X > 0, (i, 1, {})))"])
def test_no_step_can_have_a_random_index_or_limit(term):
    parse_term(term.format("n"), SCOPE)
    with pytest.raises(InputError, match="random"):
        parse_term(term.format("indicator(X > 0)"), SCOPE)


def test_each_rule_has_a_near_miss():
    rules = {name for name, rule in RULES.items() if rule.infer.__module__.endswith(".probability")}
    assert rules == SOUND.keys() == {rule for rule, *_ in NEAR_MISSES}


def checked(show, *steps, **claim):
    return verify({"format": 2, "kind": "proof", "claim": {**claim, "show": show}, "steps": list(steps)})


def test_a_claim_takes_as_finite_only_the_means_that_it_names():
    step = {"rule": "linear", "weights": ["1", "1"], "of": ["X", "Y"]}
    checked("E[X + Y] == E[X] + E[Y]", step, random=["X", "Y"])
    with pytest.raises(Rejected):
        checked("E[X + Y] == E[X + Y]", step, random=["X", "Y"])


def test_the_mean_of_a_fixed_law_must_be_shown_finite_and_a_theorem_on_the_law_is_cited():
    claim = {"random": ["Z ~ normal(0, 1)"]}
    with pytest.raises(Rejected):
        checked("E[Z] == E[Z]", **claim)
    moments = {"rule": "law", "of": "Z", "fact": "moments", "at": "0"}
    assert checked("E[Z] == 0", moments, **claim).lemmas == ("normal-moments",)


def test_no_case_is_assumed_of_a_random_variable():
    """Where X > 0 surely, E[X] > 0. It does not follow that E[X] > 0 at each outcome where X > 0."""
    inner = {"rule": "expectation", "weights": ["1"], "of": ["X"], "relation": ">"}
    block = {"rule": "assume", "that": "X > 0", "then": "E[X] > 0", "steps": [inner]}
    with pytest.raises(Rejected, match="random"):
        checked("X > 0 implies E[X] > 0", block, random=["X"], given=["E[X] <= 1"])
