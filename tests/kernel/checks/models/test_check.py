"""Each accepted certificate stands beside near misses, which differ from it in one respect."""

import pytest

import symlearn as sl
from symlearn.claims.refute.models.evidence import Referee
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.language.claims import read_claim
from symlearn.runtime.budget import SECOND


def claim(show, *given, **declared):
    return {"show": show, "given": list(given)} | {key: x.split("; ") for key, x in declared.items()}


def certificate(table, model, verdict="refuted", **more):
    return {"format": 2, "kind": "counterexample", "claim": table, "verdict": verdict, "model": model, **more}


def accepts(*parts, **more):
    try:
        verify(certificate(*parts, **more))
    except Rejected:
        return False
    return True


def with_proofs(table, model, verdict="refuted", witnesses=()):
    """The certificate with every side claim proved that the prover can prove, if it is then accepted."""
    referee = Referee(read_claim(table))
    referee.patience = SECOND
    found = referee.certified(model, list(witnesses), verdict)
    return None if found is None else found.certificate


def values(**numbers):
    """a_1=2 stands for "a[1]": "2"."""
    written = {}
    for key, x in numbers.items():
        name, *index = key.split("_")
        written[f"{name}[{', '.join(index)}]" if index else name] = (
            list(map(str, x)) if isinstance(x, tuple) else str(x)
        )
    return {"values": written}


def law(probabilities, **members):
    rows = values(**members)["values"]
    return {"probabilities": probabilities.split(), "values": rows}


SUM = claim("sum(a[t], (t, 1, T)) <= 3", "all(0 <= a[t] <= 2, (t, 1, T))", int="T", real="a[t]")


@pytest.mark.parametrize(
    ("model", "accepted"),
    [
        (values(T=2, a_1=2, a_2=2), True),
        (values(T=2, a_1=2, a_2=1), False),
        (values(T=2, a_1=1, a_2=3), False),  # the last instance of the hypothesis
        (values(T=2, a_1=3, a_2=1), False),
        (values(T=2, a_0=9, a_1=2, a_2=2, a_3=9), True),
        (values(T="5/2", a_1=2, a_2=2), False),
        (values(a_1=2, a_2=2), False),
        (values(T=2, a_1=2, a_2="1/0"), False),
        (values(T=5) | {"rest": {"a": "2/3"}}, True),
        (values(T=6) | {"rest": {"a": "2/3"}}, True),
        (values(T=6) | {"rest": {"a": "1/2"}}, False),
        (values(T=1000, a_700=3) | {"rest": {"a": "1"}}, False),  # an entry hides the rest
        (values(T=1000) | {"rest": {"a": "t/500"}}, True),
        (values(T=1001) | {"rest": {"a": "t/500"}}, False),
        (values(T=10**30) | {"rest": {"a": "1"}}, True),
        (values(T=3, a_1=1) | {"rest": {"a": "a[t - 1] + 1/2"}}, True),
        (values(T=4, a_1=1) | {"rest": {"a": "a[t - 1] + 1/2"}}, False),
        (values(T=3, a_1=1) | {"rest": {"a": "a[t] + 1"}}, False),
    ],
)
def test_sequences(model, accepted):
    assert accepts(SUM, model) == accepted


def test_a_sequence_of_integers_has_integer_members():
    table = claim("sum(k[i], (i, 1, n)) != 5", int="n; k[i]")
    assert accepts(table, values(n=2, k_1=2, k_2=3))
    assert not accepts(table, values(n=2, k_1="5/2", k_2="5/2"))
    assert not accepts(table, values(n=10) | {"rest": {"k": "1/2"}})
    assert not accepts(table, values(n=10) | {"rest": {"k": "i/11"}})


def test_a_bound_variable_hides_a_declared_one_and_is_not_captured():
    table = claim("sum(sum(a[t + s], (s, 1, 10)), (t, 1, 10)) + t != 1107", int="t", real="a[s]")
    assert accepts(table, values(t=7) | {"rest": {"a": "s"}})
    assert accepts(table, values(t=7) | {"rest": {"a": "s + t - 7"}})
    assert not accepts(table, values(t=8) | {"rest": {"a": "s"}})


@pytest.mark.parametrize(
    ("table", "model", "accepted"),
    [
        (claim("1/a[1] > 0", real="a[t]"), values(a_1=0), True),
        (claim("1/a[1] > 0", real="a[t]"), values(a_1="1/0"), False),  # the fault is the model's
        (claim("a[1] > 0", real="a[t]"), {"rest": {"a": "1/(t - 1)"}}, False),
        (claim("all(a[t]^2 >= 0, (t, 1, oo))", real="a[t]"), {"rest": {"a": "1/(t - 3)"}}, False),
        (claim("a[1] == 0 or 1/a[1] != 0", real="a[t]"), values(a_1=0), False),
        (claim("1/a[1] > 0", "a[1] > 0", real="a[t]"), values(a_1=0), False),
        (claim("1 > 0", "1/a[1] > 0", real="a[t]"), values(a_1=0), True),
        (claim("1 > 0", "1/a[1] > 0", "a[2] > 0", real="a[t]"), values(a_1=0), False),
        (claim("1 > 0", "all(1/a[t] > 0, (t, 1, 2))", real="a[t]"), values(a_1=0, a_2=-1), True),
        (claim("1 > 0", "all(1/a[t] > 0, (t, 1, 2))", real="a[t]"), values(a_1=-1, a_2=0), False),
        (claim("max(a[i], (i, 1, n)) > 0", int="n", real="a[i]"), values(n=0), True),
        (claim("sum(1/a[i], (i, 1, n)) >= 0", int="n", real="a[i]"), values(n=0), False),
        (claim("a[2^n] == 0", int="n", real="a[i]"), values(n=-1), True),
        (claim("sum(a[i], (i, 1, x)) == 0", real="x; a[i]"), values(x="1/2"), True),
        (claim("0*(1/x)*u == 0", real="x", vector="u"), values(x=0, u=(1,)), True),
        (claim("E[1/X] > 0", random="X"), {"laws": [law("1/2 1/2", X=(1, 0))]}, True),
        (claim("E[1/X] > 0", random="X"), {"laws": [law("1 0", X=(1, 0))]}, False),
        (claim("1 > 0", "1/X > 0", random="X"), {"laws": [law("1/2 1/2", X=(0, 1))]}, True),
        (claim("1 > 0", "1/X > 0", random="X"), {"laws": [law("1/2 1/2", X=(0, -1))]}, False),
        (claim("E[1/X] > 0", real="p", random="X ~ bernoulli(p)"), values(p="1/2"), True),
        (claim("E[1/X] > 0", real="p", random="X ~ bernoulli(p)"), values(p=1), False),
        (claim("E[1/X] > 0", real="p", random="X ~ binomial(3, p)"), values(p=1), False),
        (claim("E[Z] == 0", real="v", random="Z ~ normal(0, v)"), values(v=0), True),
        (claim("E[Z] == 0", real="v", random="Z ~ normal(0, v)"), values(v=1), False),
        (claim("v <= 0 or E[Z] == 0", real="v", random="Z ~ normal(0, v)"), values(v=0), False),
        (claim("Pr[v <= 0 or Z > 0] > 0", real="v", random="Z ~ normal(0, v)"), values(v=0), False),
        (claim("E[Z] == 0", "v > 0", real="v", random="Z ~ normal(0, v)"), values(v=0), False),
        (claim("E[X[2]] > 0", random="X[i] ~ exponential(i - 1)"), {}, False),
        (claim("E[X[1]] > 0", random="X[i] ~ exponential(i - 1)"), {}, True),
        (claim("Pr[U <= 2 or U > 1/t] == 1", real="t", random="U ~ uniform(0, 1)"), values(t=0), False),
        (claim("E[exp(X) - exp(X)] == 0", random="X ~ exponential(1)"), {}, False),
        (claim("E[Y*exp(X)] >= 0", random="X ~ exponential(1); Y"), {"laws": [law("1", Y=(1,))]}, False),
    ],
)
def test_undefined(table, model, accepted):
    assert accepts(table, model, "undefined") == accepted
    assert not (accepted and accepts(table, model, "refuted"))


def test_vectors():
    table = claim("norm(u + v) == norm(u) + norm(v)", "dot(u, v) >= 0", "u != v", vector="u; v")
    assert accepts(table, {"dimension": 2} | values(u=(1, 0), v=(1, 1)))
    assert not accepts(table, {"dimension": 2} | values(u=(1, 1), v=(2, 2)))  # an irrational tie
    assert not accepts(table, {"dimension": 2} | values(u=(1, 0), v=(-1, 1)))
    assert not accepts(table, values(u=(1, 0), v=(1, 1)))
    assert not accepts(table, {"dimension": 0} | values(u=(), v=()))


def function(properties, f, show="1 < 0", dimension=1, verdict="refuted"):
    table = claim(show, function=f"f: {properties}" if properties else "f", vector="x")
    return accepts(
        table, {"dimension": dimension, "functions": {"f": f}} | values(x=(1,) * dimension), verdict
    )


@pytest.mark.parametrize(
    ("properties", "slope", "curvature", "accepted"),
    [
        ("convex", "5 5", "0 1", True),
        ("convex", "5 5", "1 -1/9", False),
        ("strongly_convex(2)", "0 0", "2 3", True),
        ("strongly_convex(2)", "0 0", "3 1.9", False),
        ("smooth(2)", "0 0", "2 -2", True),
        ("smooth(2)", "0 0", "2.1 0", False),
        ("smooth(2)", "0 0", "0 -2.1", False),
        ("lipschitz(5)", "3 4", "0 0", True),
        ("lipschitz(5)", "3 4.1", "0 0", False),
        ("lipschitz(5)", "0 0", "0 1/9", False),
        ("lipschitz(-5)", "3 4", "0 0", False),
        ("strongly_convex(2), smooth(1)", "0 0", "1 1", False),
    ],
)
def test_quadratics(properties, slope, curvature, accepted):
    f = {"height": "0", "slope": slope.split(), "curvature": curvature.split()}
    assert function(properties, f, dimension=2) == accepted


def samples(*rows):
    return [{"at": [str(x)], "value": str(y), "gradient": [str(g)]} for x, y, g in rows]


@pytest.mark.parametrize(
    ("properties", "second", "accepted"),
    [
        ("", (1, 9, -9), True),
        ("", (0, 0, 0), True),
        ("", (0, 1, 0), False),
        ("", (0, 0, 1), False),
        ("convex", (1, "1/100", 1), True),
        ("convex", (1, 0, 0), True),
        ("convex", (1, 0, 1), False),  # it would need a corner
        ("convex", (1, 1, 1), False),
        ("convex", (0, 0, 1), False),
        ("strongly_convex(1)", (1, "1/2", 1), True),
        ("strongly_convex(1)", (1, 0.49, 1), False),
        ("convex, smooth(1)", (1, "1/2", 1), True),
        ("convex, smooth(1)", (1, 0.49, 1), False),
        ("convex, smooth(1)", (2, "3/2", 1), True),
        ("convex, smooth(1)", (2, 1.51, 1), False),
        ("smooth(1)", (2, 1, 0), True),
        ("smooth(1)", (2, 1.01, 0), False),  # though each end is within the other's quadratic bound
        ("smooth(0)", (1, 0, 0), True),
        ("smooth(0)", (1, 1, 0), False),
        ("strongly_convex(1), smooth(1)", (1, "1/2", 1), True),
        ("strongly_convex(1), smooth(1)", (1, 1, 1), False),
        ("lipschitz(1)", (1, 0.99, -1), True),
        ("lipschitz(1)", (1, 1, 1), False),
        ("lipschitz(1)", (1, 0, 1.01), False),
        ("convex, lipschitz(1)", (1, "1/2", 1), True),
        ("convex, lipschitz(1)", (1, "1/2", 1.01), False),
        ("strongly_convex(1/9), lipschitz(1)", (1, "1/2", 1), False),
        ("smooth(1), lipschitz(1/9)", (2, 1, 0), False),
    ],
)
def test_interpolation_between_the_origin_and_a_second_sample(properties, second, accepted):
    assert function(properties, samples((0, 0, 0), second)) == accepted


def test_a_function_is_known_only_at_its_samples():
    assert function("", samples((2, 5, 0)), "f(2*x) != 5")
    assert function("", samples(("sqrt(2)^2", 5, 0)), "f(2*x) != 5")
    assert not function("", samples((1, 5, 0)), "f(2*x) != 5")
    assert not function("strongly_convex(2), smooth(1)", samples((0, 0, 0)))


def test_a_negative_property_is_undefined_only_for_a_function_with_the_others():
    bent = {"height": "0", "slope": ["0"], "curvature": ["-1"]}
    assert function("smooth(-1)", bent, "1 > 0", verdict="undefined")
    assert not function("convex, smooth(-1)", bent, "1 > 0", verdict="undefined")
    assert not function("smooth(1)", bent, "1 > 0", verdict="undefined")


PRODUCT = law("1/4 1/4 1/4 1/4", X=(0, 0, 1, 1), Y=(0, 1, 0, 1))


@pytest.mark.parametrize(
    ("declared", "model", "accepted"),
    [
        ({}, {"laws": [law("1/2 1/2", X=(0, 1), Y=(0, 1))]}, True),
        ({}, {"laws": [law("1/2 1/3", X=(0, 1), Y=(0, 1))]}, False),
        ({}, {"laws": [law("3/2 -1/2", X=(0, 1), Y=(0, 1))]}, False),
        ({}, {"laws": [law("1", X=(1,)), law("1", X=(1,), Y=(1,))]}, False),
        ({"independent": "X; Y"}, {"laws": [law("1/2 1/2", X=(0, 1), Y=(0, 1))]}, False),
        ({"independent": "X"}, {"laws": [law("1/2 1/2", X=(0, 1), Y=(0, 1))]}, True),
        ({"independent": "X; Y"}, {"laws": [law("1/2 1/2", X=(0, 1)), law("1/2 1/2", Y=(0, 1))]}, True),
        ({"independent": "X; Y"}, {"laws": [PRODUCT]}, True),
        (
            {"independent": "X; Y"},
            {"laws": [PRODUCT | {"probabilities": ["1/3", "1/6", "1/6", "1/3"]}]},
            False,
        ),
        ({"random": "X ~ bernoulli(1/2); Y"}, {"laws": [PRODUCT]}, True),
        ({"random": "X ~ bernoulli(1/3); Y"}, {"laws": [PRODUCT]}, False),
        ({"random": "X ~ rademacher; Y"}, {"laws": [PRODUCT]}, False),
        ({"random": "X ~ normal(0, 1); Y"}, {"laws": [PRODUCT]}, False),
        ({"random": "X ~ normal(0, 1); Y ~ normal(0, 4)"}, {}, False),
        ({"random": "X ~ normal(0, 1); Y ~ normal(0, 4)"}, {"coupled": {"X": 1, "Y": -1}}, True),
        ({"random": "X ~ normal(0, 1); Y ~ normal(0, 4)"}, {"coupled": {"X": 1, "Y": 2}}, False),
        ({"random": "X ~ exponential(1); Y ~ exponential(1)"}, {"coupled": {"X": 1, "Y": -1}}, False),
        (
            {"random": "X ~ normal(0, 1); Y ~ normal(0, 1)", "independent": "X; Y"},
            {"coupled": {"X": 1, "Y": 1}},
            False,
        ),
    ],
)
def test_laws(declared, model, accepted):
    assert accepts(claim("E[X*Y] == 0", **{"random": "X; Y"} | declared), model) == accepted


def test_pairwise_independence_is_not_enough():
    parity = PRODUCT | {"values": PRODUCT["values"] | {"Z": ["0", "1", "1", "0"]}}
    assert accepts(claim("1 < 0", random="X; Y; Z", independent="X; Y"), {"laws": [parity]})
    assert not accepts(claim("1 < 0", random="X; Y; Z", independent="X; Y; Z"), {"laws": [parity]})


def test_the_members_of_an_independent_sequence_cannot_be_one_variable():
    table = claim("Var[sum(X[i], (i, 1, 100))] <= 100", random="X[i] ~ rademacher")
    same = {"laws": [law("1/2 1/2", X=(-1, 1))]}
    assert accepts(table, same)
    assert not accepts(table, {})
    assert not accepts(table | {"independent": ["X"]}, same)


def test_a_random_hypothesis_must_hold_at_every_outcome():
    table = claim("E[X] < 1/2", "X <= 1", random="X")
    assert accepts(table, {"laws": [law("1/2 1/2", X=(0, 1))]})
    assert not accepts(table, {"laws": [law("999/1000 1/1000", X=(1, 2))]})
    assert accepts(claim("1 < 0", "X >= 0", random="X ~ exponential(2)"), {})
    assert not accepts(claim("1 < 0", "X <= 40", random="X ~ normal(0, 1)"), {})


SUB_GAUSSIAN = claim("Var[X] < v", "all(E[exp(s*X)] <= exp(v*s^2/2), s)", real="v", random="X")
SIGN = {"laws": [law("1/2 1/2", X=(-1, 1))]}


def test_a_quantified_hypothesis_needs_the_proof_of_that_very_claim():
    found = with_proofs(SUB_GAUSSIAN, values(v=1) | SIGN)
    assert verify(found).unchecked == ()
    assert not accepts(SUB_GAUSSIAN, values(v=1) | SIGN)
    assert not accepts(SUB_GAUSSIAN, values(v="1/2") | SIGN, proofs=found["proofs"])
    (proof,) = found["proofs"]
    relabelled = proof | {"claim": proof["claim"] | {"show": "1/2*exp(-s) + 1/2*exp(s) <= exp(s^2/4)"}}
    assert not accepts(SUB_GAUSSIAN, values(v="1/2") | SIGN, proofs=[relabelled])


@pytest.mark.parametrize(
    ("show", "witness", "verdict", "accepted"),
    [
        ("all(s^2 >= s, s)", ["1/2"], "refuted", True),
        ("all(s^2 >= s, s)", ["2"], "refuted", False),
        ("all(s^2 >= 0, s)", ["1/0"], "undefined", False),
        ("all(1/s^2 >= 0, s)", ["0"], "undefined", True),
        ("all(t^2 >= t, (t, -oo, oo))", ["1/2"], "refuted", False),
        ("all(t < 100, (t, 1, oo))", ["100"], "refuted", True),
        ("all(t > 0, (t, 1, oo))", ["0"], "refuted", False),
        ("all(t < 50 or 1/(t - 99) > 9, (t, 1, oo)) or 1 > 0", ["99"], "undefined", False),
        ("any(s^2 < s, s)", ["2"], "refuted", False),
        ("all(dot(y, y) >= norm(y), y)", ["1/2"], "refuted", True),
    ],
)
def test_witnesses(show, witness, verdict, accepted):
    assert accepts(claim(show), {}, verdict, witnesses=[witness]) == accepted


def endless(hypothesis, rest, invariant=None, first="1"):
    table = claim("a[1] < 0", f"all({hypothesis}, (t, 1, oo))", real="a[t]")
    model = {"values": {"a[1]": first}, "rest": {"a": rest}} | ({"invariant": invariant} if invariant else {})
    return with_proofs(table, model) is not None


def test_the_rest_of_a_sequence_must_meet_an_endless_hypothesis():
    assert endless("0 < a[t + 1] < a[t]", "1/t")
    assert not endless("0 < a[t + 1] < a[t]", "1/t", first="1/2")  # where the table meets the rest
    assert not endless("0 < a[t + 1] < a[t]", "1/t - 1/1000")


def test_a_recurrence_must_be_defined_for_ever():
    assert endless("a[t + 1] == a[t] + 1/a[t]", "a[t - 1] + 1/a[t - 1]", "a[t] > 0")
    assert not endless("a[t + 1] == a[t] + 1/a[t]", "a[t - 1] + 1/a[t - 1]")
    assert not endless("a[t + 1] == a[t] - 1 + 0/a[t]", "a[t - 1] - 1 + 0/a[t - 1]", "a[t] > 0", first="99")


def test_an_invariant_must_hold_at_first_and_be_kept():
    assert endless("a[t] > 0", "a[t - 1]/2", "a[t] > 0")
    assert not endless("a[t] > 0", "a[t - 1] - 1", "a[t] > 0", first="99")
    assert not endless("a[t] > 0", "a[t - 1] - 1", "1 < 0", first="99")
    assert not endless("a[t] > 0", "a[t - 1] - 1", "a[t + 1] > 0", first="99")


def test_a_recurrence_takes_no_witness():
    table = claim("all(a[t] > 0, (t, 1, oo))", "a[1] == 1", "all(a[t + 1] == a[t], (t, 1, oo))", real="a[t]")
    model = values(a_1=1) | {"rest": {"a": "a[t - 1]"}}
    assert with_proofs(table, model, witnesses=[["99", "-1", "-1"]]) is None


@pytest.mark.parametrize(
    ("table", "model", "accepted"),
    [
        (claim("x <= C", exists="C", real="x"), values(x="C + 1"), True),
        (claim("x <= C", exists="C", real="x"), values(x="1000"), False),
        (claim("x <= C", exists="C", real="x"), values(x="C^2 + 1/5"), False),
        (claim("x <= C", "C <= 5", exists="C", real="x"), values(x="6"), True),
        (claim("x <= C", "C <= 5 and x < 9", exists="C", real="x"), values(x="6"), True),
        (claim("x <= C", "C <= x - 1 <= 5", exists="C", real="x"), values(x="6"), False),  # no demand
        (claim("x <= C", "x <= 1000", exists="C", real="x"), values(x="C + 1"), False),
        (claim("n <= C", exists="C", int="n"), values(n="ceil(C) + 1"), True),
        (claim("n <= C", exists="C", int="n"), values(n="C + 1"), False),
        (claim("x <= C", exists="C", real="x"), values(x="C + 1/(C - 1)^2"), False),
        (claim("Pr[X > 0] >= c", exists="c", random="X"), {"laws": [law("1", X=("-c",))]}, True),
        (claim("Var[X] <= C", exists="C", random="X"), {"laws": [law("1/2 1/2", X=(0, "2*C+2"))]}, True),
        (claim("E[X] <= C", "X <= 1", exists="C", random="X"), {"laws": [law("C+1 -C", X=(1, 0))]}, False),
    ],
)
def test_a_model_must_fail_for_all_constants(table, model, accepted):
    assert (with_proofs(table, model) is not None) == accepted


@pytest.mark.parametrize(
    "model",
    [
        {"value": {}},
        {"values": {"T": 2}},
        {"values": {"a[01]": "1"}},
        {"values": {"a[1/2]": "1"}},
        {"values": {"a[1, 2]": "1"}},
        {"values": {"T": "a[1]"}},
        {"dimension": "2"},
        {"laws": [{"values": {}}]},
        {"rest": {"a": "b[t]"}},
    ],
)
def test_a_malformed_model_is_an_input_error(model):
    with pytest.raises(InputError):
        verify(certificate(SUM, model))


@pytest.mark.parametrize(
    ("show", "p", "refuted"),
    [("X == 0", 0, False), ("X == 1", 1, False), ("X == 0", "1/9", True), ("X == 1", 0, True)],
)
def test_an_outcome_of_probability_0_refutes_nothing(show, p, refuted):
    assert accepts(claim(show, real="p", random="X ~ bernoulli(p)"), values(p=p)) == refuted


@pytest.mark.parametrize("last", ["exp(ln(k))", "sqrt(k)^2", "k - 2^(10^7)"])
def test_a_limit_that_is_not_plainly_rational_is_not_infinite(last):
    table = claim(f"all(k < 0 or all(i <= 8, (i, 1, {last})), (k, 2, 8))")
    assert not accepts(table, {})


@pytest.mark.parametrize("number", ["C + 1/0", "ln(-1)*C"])
def test_a_number_with_a_constant_in_it_must_have_a_value(number):
    assert with_proofs(claim("x^2 >= 0", exists="C", real="x"), values(x=number), "undefined") is None
    assert not accepts(claim("x^2 >= 0", exists="C", real="x"), values(x=number), "undefined")


@pytest.mark.filterwarnings("ignore:oo is a variable")
def test_a_variable_named_oo_is_not_the_end_of_a_series():
    """Each partial sum is below 2, and the series is not."""
    table = claim("0 == 1", "all(sum(2^(-k), (k, 0, inf)) < 2 + 0*exp(oo), (oo, 1, inf))")
    side = {"integers": ["oo"], "given": ["oo >= 1"], "show": "sum(2^(-k), (k, 0, oo)) < 2 + 0*exp(oo)"}
    assert not accepts(table, {}, proofs=[sl.prove(**side, timeout=600).certificate])


@pytest.mark.parametrize(
    ("table", "more"),
    [
        (claim("all(sum(1, (i, 1, s)) != 1/2, s)"), {"witnesses": [["1/2"]]}),
        (claim("all(a[2^k] > 0, (k, -1, 9))", real="a[t]"), {}),
        (claim("Pr[exp(ln(Z)) > 0] < 1", random="Z ~ normal(0, 1)"), {}),
        (claim("Pr[Z + ln(Z) - ln(Z) > 0] < 1/3", random="Z ~ normal(0, 1)"), {}),
        (claim("Pr[1/0 > 0 or Z > 0 or Z <= 0] < 1", random="Z ~ normal(0, 1)"), {}),
        (claim("E[Z*(Z + ln(Z) - ln(Z))] < 1", random="Z ~ normal(0, 1)"), {}),
    ],
)
def test_a_short_cut_does_not_give_a_value_to_a_term_that_has_none(table, more):
    assert not accepts(table, {}, **more)


@pytest.mark.parametrize("key", ["laws", "each"])
def test_a_law_has_an_outcome(key):
    empty = {"laws": [law("", X=())], "each": {"X": {"probabilities": [], "values": []}}}
    assert not accepts(claim("X > 0", random="X"), {key: empty[key]})


@pytest.mark.parametrize(("last", "refuted"), [("6", True), ("9", False), ("oo", False)])
def test_an_index_needs_a_value_although_all_members_are_alike(last, refuted):
    table = claim("0 == 1", f"all(a[floor(1/(t - 7))] == 0, (t, 1, {last}))", real="a[t]")
    assert accepts(table, {}) == refuted


def test_an_integer_that_is_too_large_to_write_out_is_not_undefined(monkeypatch):
    monkeypatch.setattr("symlearn.kernel.numbers.arithmetic._EXACT_BITS_PER_PRECISION_BIT", 1 / 32)
    assert not accepts(claim("a[2^n] == 0", int="n", real="a[t]"), values(n=4), "undefined")


@pytest.mark.parametrize(
    ("law", "refuted"), [("normal(0, 1)", True), ("rademacher", True), ("exponential(1)", False)]
)
def test_a_witness_does_not_hide_an_infinite_expectation(law, refuted):
    """With the exponential law the mean is infinite at s = 1, so the claim is about no X at all."""
    table = claim("all(E[exp(s*Z) + X^2] > 2, s)", random=f"X; Z ~ {law}")
    assert accepts(table, {}, witnesses=[["0"]]) == refuted


@pytest.mark.parametrize(("chances", "accepted"), [("1/2 1/2", True), ("1/3 2/3", False)])
def test_a_listed_variable_has_its_law_although_it_is_not_reached(chances, accepted):
    table = claim("0 == 1 and N == 0", random="N ~ bernoulli(1/2)")
    assert accepts(table, {"laws": [law(chances, N=(0, 1))]}) == accepted
