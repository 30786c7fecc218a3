"""Each rule of format 2 for quantifiers, sums and vectors: a sound use, and near misses that are false."""

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.logic.rules import RULES

NAMES = {
    "int": ["n", "m", "k[t]"],
    "real": ["c", "a[t]", "L[t, i]"],
    "vector": ["u", "v", "x[t]"],
    "function": ["f: convex, smooth(2)", "g: smooth(2), lipschitz(3)", "h: strongly_convex(1)"],
    "random": ["X", "Y[i]"],
}
POSITIVE = "all(a[t] > 0, (t, 1, n))"
SUM, MAX = "sum(a[t], (t, 1, n))", "max(a[t], (t, 1, n))"
HALVES = f"{SUM} == sum(a[t], (t, 1, m)) + sum(a[t], (t, m + 1, n))"
GAP = "2*(f(u) - f(v) - dot(grad(f, v), u - v))"
CHANGE = "norm(grad(f, u) - grad(f, v))^2"


def scalar(show, *given, **sorts):
    """A proof of format 1 that the signs alone settle."""
    claim = {**sorts, "given": list(given), "show": show}
    return {"format": 1, "kind": "proof", "claim": claim, "steps": []}


SQUARE = scalar("y^2 >= 0", real=["y"])
ABOVE = scalar("j >= 1", "j > 0", int=["j"])
FIRST = {
    "format": 2, "kind": "proof",
    "claim": {"real": ["b[i]"], "given": ["all(b[i] > 0, (i, 1, 2))"], "show": "b[1] > 0"},
    "steps": [{"rule": "instance", "of": "all(b[i] > 0, (i, 1, 2))", "at": "1"}],
}  # fmt: skip
TANGENT = {
    "format": 2, "kind": "proof",
    "claim": {"vector": ["y", "z"], "function": ["p: convex"],
              "show": "p(y) >= p(z) + dot(grad(p, z), y - z)"},
    "steps": [{"rule": "pair", "function": "p", "property": 0, "x": "y", "y": "z"}],
}  # fmt: skip
USING = [SQUARE, ABOVE, FIRST, TANGENT]


def step(rule, **choices):
    return {"rule": rule, **choices}


def at(value, of=POSITIVE):
    return step("instance", of=of, at=value)


def tangent_of(function):
    show = f"{function}(u) >= {function}(v) + dot(grad({function}, v), u - v)"
    return [], show, [step("lemma", claim=3, values={"p": function, "y": "u", "z": "v"})]


def curvature(function, lower=0, upper=1):
    return step("interpolation", function=function, lower=lower, upper=upper, x="u", y="v")


def pair(function, number):
    return step("pair", function=function, property=number, x="u", y="v")


def of(rule, term, **choices):
    return step(rule, of=term, **choices)


EITHER = "c > 0 or n < 0"
SOME = "any(a[t] > 0, (t, 1, n))"
INDUCTIVE = "all(all(a[s] > 0, (s, 1, t - 1)) implies a[t] > 0, (t, 1, n))"
INDUCTION = [
    at("j", INDUCTIVE),
    step(
        "logic",
        given=["all(a[s] > 0, (s, 1, j - 1)) implies a[j] > 0", "all(a[s] > 0, (s, 1, j - 1))"],
        then="a[j] > 0",
    ),
]
NAMED = [of("obtain", SOME, name="j"), of("witness", "any(2*a[t] > 0, (t, 1, n))", at="j")]

SOUND = [
    ([EITHER, "c <= 0"], "n < 0", [step("logic", given=[EITHER, "c <= 0"], then="n < 0")]),
    ([], "c > 1 implies 2*c > 2", [step("assume", that="c > 1", then="2*c > 2", steps=[])]),
    ([POSITIVE, "1 <= m <= n"], "a[m] > 0", [at("m")]),
    (["all(norm(w) >= c, w)"], "norm(u - v) >= c", [at("u - v", "all(norm(w) >= c, w)")]),
    (["a[1] > 0", "n >= 1"], SOME, [of("witness", SOME, at="1")]),
    ([SOME], "any(2*a[t] > 0, (t, 1, n))", NAMED),
    ([], "all(t <= n, (t, 1, n))", [of("generalise", "all(t <= n, (t, 1, n))", name="j", steps=[])]),
    ([INDUCTIVE], POSITIVE, [of("induction", POSITIVE, name="j", steps=INDUCTION)]),
    (["n == m", "a[m] > 0"], "a[n] > 0", [step("equal", old="n", new="m", then="a[n] > 0")]),
    (["u == 0"], "dot(u, v) == 0", [step("equal", old="u", new="0", then="dot(u, v) == 0")]),
    (["u == v", "f(u) > 0"], "f(v) > 0", [step("rewrite", old="u", new="v", of="f(u) > 0")]),
    ([], "a[n]^2 >= 0", [step("lemma", claim=0, values={"y": "a[n]"})]),
    (["k[n] > 0"], "k[n] >= 1", [step("lemma", claim=1, values={"j": "k[n]"})]),
    (["all(L[n, i] > 0, (i, 1, 2))"], "L[n, 1] > 0", [step("lemma", claim=2, values={"b[t]": "L[n, t]"})]),
    tangent_of("h"),
    (["n < 1"], f"{SUM} == 0", [of("empty", SUM)]),
    (["n >= 1"], f"{SUM} == sum(a[t], (t, 1, n - 1)) + a[n]", [of("peel", SUM, last=True)]),
    (["n >= 1"], f"{SUM} == sum(a[t], (t, 2, n)) + a[1]", [of("peel", SUM, last=False)]),
    (["0 <= m <= n"], HALVES, [of("split", SUM, after="m")]),
    ([], f"{SUM} == sum(a[t + m], (t, 1 - m, n - m))", [of("reindex", SUM, by="m", reverse=False)]),
    ([], f"{SUM} == sum(a[n - t], (t, 0, n - 1))", [of("reindex", SUM, by="n", reverse=True)]),
    (
        [], "sum(sum(L[t, i], (i, 1, m)), (t, 1, n)) == sum(sum(L[t, i], (t, 1, n)), (i, 1, m))",
        [of("swap", "sum(sum(L[t, i], (i, 1, m)), (t, 1, n))")],
    ),
    (["n >= 0"], "sum(1, (t, 1, n)) == n", [step("count", first="1", last="n")]),
    ([POSITIVE, "n >= 1"], f"{SUM} > 0", [of("termwise", SUM, relation=">")]),
    (["n >= 1"], f"a[n] <= {MAX}", [of("extreme", MAX), at("n", f"all(a[t] <= {MAX}, (t, 1, n))")]),
    (
        ["c > 0"], "indicator(c > 0) == 1",
        [
            of("indicator", "indicator(c > 0)"),
            step(
                "logic", then="indicator(c > 0) == 1",
                given=["c > 0", "c > 0 and indicator(c > 0) == 1 or c <= 0 and indicator(c > 0) == 0"],
            ),
        ],
    ),
    ([], "dot(u, u) + dot(v, v) >= 2*dot(u, v)", [of("length", "u - v")]),
    ([], f"0 <= {GAP} <= 2*norm(u - v)^2", [pair("f", 0), pair("f", 1)]),
    ([], "g(u) - g(v) <= 3*norm(v - u)", [pair("g", 1)]),
    ([], f"2*{GAP} >= {CHANGE}", [curvature("f")]),
    (["all(f(w) >= f(u), w)"], "grad(f, u) == 0", [step("stationary", function="f", at="u")]),
]  # fmt: skip

RANDOM = "all(E[exp(s*X)] <= 2, s)"
UNSOUND = [
    (["c > 0 or c < -1"], "c < -1", [step("logic", given=["c > 0 or c < -1"], then="c < -1")]),
    ([], "c < -1", [step("logic", given=["c < -1"], then="c < -1")]),
    ([], "c > 1", [step("assume", that="c > 1", then="c > 1", steps=[])]),
    ([], "c > 1 implies c > 2", [step("assume", that="c > 1", then="c > 2", steps=[])]),
    ([], "X > 0 implies X > 0", [step("assume", that="X > 0", then="X > 0", steps=[])]),
    ([POSITIVE, "1 <= m"], "a[m] > 0", [at("m")]),
    ([POSITIVE, "m <= n"], "a[m] > 0", [at("m")]),
    (["all(t != c, (t, 1, 2))", "1 <= c <= 2"], "c != c", [at("c", "all(t != c, (t, 1, 2))")]),
    ([SOME, "n >= 1"], "a[1] > 0", [at("1", SOME)]),
    ([RANDOM], "E[exp(X*X)] <= 2", [at("X", RANDOM)]),
    (["a[1] > 0"], SOME, [of("witness", SOME, at="1")]),
    ([SOME], "a[m] > 0", [of("obtain", SOME, name="m")]),
    ([POSITIVE], SOME, [of("obtain", POSITIVE, name="j"), of("witness", SOME, at="j")]),
    (
        ["any(Y[i] > 0, (i, 1, 2))"], "0 == 0",
        [of("obtain", "any(Y[i] > 0, (i, 1, 2))", name="j")],
    ),
    (["a[m] > 0"], POSITIVE, [of("generalise", POSITIVE, name="m", steps=[])]),
    ([], "all(t < n, (t, 1, n))", [of("generalise", "all(t < n, (t, 1, n))", name="j", steps=[])]),
    ([], "all(X + s == s + X, s)", [of("generalise", "all(X + s == s + X, s)", name="j", steps=[])]),
    ([INDUCTIVE], POSITIVE, [of("generalise", POSITIVE, name="j", steps=INDUCTION)]),
    ([], POSITIVE, [of("induction", POSITIVE, name="j", steps=[at("j", "all(a[t] > 0, (t, 1, j - 1))")])]),
    ([], "all(0 > 1, (t, -oo, 0))", [of("induction", "all(0 > 1, (t, -oo, 0))", name="j", steps=[])]),
    (["n >= m", "a[m] > 0"], "a[n] > 0", [step("equal", old="n", new="m", then="a[n] > 0")]),
    (
        ["n == 0"], "sum(n, (n, 1, 2)) == 0",
        [step("equal", old="n", new="0", then="sum(n, (n, 1, 2)) == 0")],
    ),
    (
        ["c == n", "sum(c, (n, 1, 2)) == 0"], "sum(n, (n, 1, 2)) == 0",
        [step("rewrite", old="c", new="n", of="sum(c, (n, 1, 2)) == 0")],
    ),
    ([], "a[n]^2 > 0", [step("lemma", claim=0, values={"y": "a[n]"})]),
    (["c > 0"], "c >= 1", [step("lemma", claim=1, values={"j": "c"})]),
    ([], "n >= 1", [step("lemma", claim=1, values={"j": "n"})]),
    (["all(L[i, i] > 0, (i, 1, 2))"], "L[n, 1] > 0", [step("lemma", claim=2, values={"b[t]": "L[n, t]"})]),
    tangent_of("g"),
    (["n <= 1"], f"{SUM} == 0", [of("empty", SUM)]),
    (["n < 1"], "prod(a[t], (t, 1, n)) == 0", [of("empty", "prod(a[t], (t, 1, n))")]),
    (["n >= 0"], f"{SUM} == sum(a[t], (t, 1, n - 1)) + a[n]", [of("peel", SUM, last=True)]),
    (["n >= 1"], "0 == 0", [of("peel", MAX, last=True)]),
    (["m <= n"], HALVES, [of("split", SUM, after="m")]),
    (["0 <= c <= n"], "0 == 0", [of("split", SUM, after="c")]),
    ([], f"{SUM} == sum(a[t + m], (t, 1 + m, n + m))", [of("reindex", SUM, by="m", reverse=False)]),
    ([], "0 == 0", [of("reindex", "sum(t, (t, 1, n))", by="c", reverse=False)]),
    ([], "0 == 0", [of("swap", "sum(sum(L[t, i], (i, 1, t)), (t, 1, n))")]),
    (["n >= -1"], "sum(1, (t, 1, n)) == n", [step("count", first="1", last="n")]),
    ([POSITIVE], f"{SUM} > 0", [of("termwise", SUM, relation=">")]),
    (["all(a[t] != 0, (t, 1, n))"], f"{SUM} != 0", [of("termwise", SUM, relation="!=")]),
    (["all(a[t] >= 0, (t, 1, oo))"], "0 == 0", [of("termwise", "sum(a[t], (t, 1, oo))", relation=">=")]),
    (["all(a[t] >= 0, (t, 1, n))"], "0 == 0", [of("logarithms", "prod(a[t], (t, 1, n))")]),
    ([], "0 == 0", [of("extreme", MAX)]),
    (["n >= 1"], f"a[n] >= {MAX}", [of("extreme", MAX), at("n", f"all(a[t] >= {MAX}, (t, 1, n))")]),
    ([], "indicator(c > 0) == 1", [of("indicator", "indicator(c > 0)")]),
    ([], "dot(u, u) > 0", [of("length", "u")]),
    ([], f"{GAP} <= norm(u - v)^2", [pair("f", 1)]),
    ([], f"{GAP} >= 0".replace("f", "g"), [pair("g", 0)]),
    ([], f"2*{GAP} >= {CHANGE}".replace("f", "g"), [curvature("g", lower=0, upper=0)]),
    ([], "0 == 0", [curvature("g", lower=1, upper=0)]),
    ([], "0 == 0", [curvature("f", lower=0, upper=0)]),
    (["f(v) >= f(u)"], "grad(f, u) == 0", [step("stationary", function="f", at="u")]),
]  # fmt: skip


def check(given, show, steps, **more):
    claim = {**NAMES, "given": given, "show": show}
    return verify({"format": 2, "kind": "proof", "claim": claim, "steps": steps, "using": USING, **more})


def label(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(("given", "show", "steps"), SOUND, ids=label)
def test_a_sound_step_is_accepted_and_needed(given, show, steps):
    assert not check(given, show, steps).unchecked
    if not show.startswith(("c > 1 implies", "any(2*")):  # these two are known from their normal forms
        with pytest.raises(Rejected):
            check(given, show, [])


@pytest.mark.parametrize(("given", "show", "steps"), UNSOUND, ids=label)
def test_a_near_miss_is_rejected(given, show, steps):
    with pytest.raises(Rejected):
        check(given, show, steps)


def test_each_rule_has_a_near_miss():
    core = {
        name
        for name, rule in RULES.items()
        if rule.infer.__module__.split(".")[-1] in ("quantifiers", "sums", "vectors", "theorems")
    }
    assert core <= {own["rule"] for _, _, steps in UNSOUND for own in steps}


@pytest.mark.parametrize(
    ("given", "show"),
    [
        ([], "1/c == 1/c"),
        ([], "0*ln(c) == 0"),
        ([], "u/c == u/c"),
        ([], f"{MAX} == {MAX}"),
        ([], "a[2^n] == a[2^n]"),
        ([], "sum(1/a[t], (t, 1, n)) == sum(1/a[t], (t, 1, n))"),
        ([], "sum(1, (t, 1, c)) == sum(1, (t, 1, c))"),
        ([], "indicator(1/c > 0) == indicator(1/c > 0)"),
        (["1/c == 1/c"], "0 == 0"),
        (["all(a[t]/a[t] == 1, (t, 1, n))"], "0 == 0"),
    ],
)
def test_a_term_must_be_shown_to_have_a_value(given, show):
    with pytest.raises(Rejected, match="not known"):
        check(given, show, [])


def test_a_guard_on_the_left_gives_a_value():
    check([], "c == 0 or 1/c == 1/c", [step("logic", given=[], then="c == 0 or c != 0")])


def test_the_parameter_of_a_property_must_not_be_negative():
    claim = {"real": ["b"], "function": ["f: smooth(b)"], "show": "0 == 0"}
    verify({"format": 2, "kind": "proof", "claim": {**claim, "given": ["b >= 0"]}, "steps": []})
    with pytest.raises(Rejected):
        verify({"format": 2, "kind": "proof", "claim": claim, "steps": []})


@pytest.mark.parametrize(
    ("given", "constants", "valid"),
    [
        (["C < 3 and y > C"], {"C": "2"}, True),
        (["C < 2 and y > C"], {"C": "2"}, False),
        (["C < 2", "y > C", "y < y"], {"C": "2"}, False),  # a contradiction does not meet a demand
        (["y > -C"], {"C": "-2"}, False),
        (["y > 2"], {}, False),
    ],
)
def test_constants_are_positive_and_meet_their_demands(given, constants, valid):
    claim = {"exists": ["C"], "real": ["y"], "given": given, "show": "y > 2"}
    certificate = {"format": 2, "kind": "proof", "claim": claim, "constants": constants, "steps": []}
    if valid:
        assert verify(certificate).statement.startswith("for some positive C")
    else:
        with pytest.raises(Rejected):
            verify(certificate)


def test_a_step_must_show_what_it_says():
    with pytest.raises(Rejected, match="step 0"):
        check([], "0 == 0", [of("length", "u", shows="dot(u, u) > 0")])


def test_a_name_ends_with_its_block():
    inner = of("generalise", "all(t <= n, (t, 1, n))", name="j", steps=[])
    with pytest.raises(InputError, match="not declared"):
        check([], "0 == 0", [inner, step("logic", given=["j <= n"], then="j <= n")])
