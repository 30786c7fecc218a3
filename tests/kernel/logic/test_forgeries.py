"""Whole proofs of false claims, each of which gets past the rules but for one check."""

import pytest

from symlearn.claims.restrictions import Recorder
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected, SymlearnError
from symlearn.kernel.language.claims import read_claim


def proof(claim, *steps, **more):
    return {"format": 2, "kind": "proof", "claim": claim, "steps": list(steps), **more}


def step(rule, **choices):
    return {"rule": rule, **choices}


def by_logic(then, *given):
    return step("logic", given=list(given), then=then)


def test_a_lemma_puts_no_random_index_under_an_expectation():
    """With N random, a[N] for a[t] = E[t*X] is not E[N*X]. A sign with chance 1/2 meets the hypotheses."""
    both = "all(a[i] <= 0, (i, 0, 1))"
    lemma = proof(
        {"int": ["n"], "real": ["a[t]"], "given": [both, "0 <= n <= 1"], "show": "a[n] <= 0"},
        step("instance", of=both, at="n"),
    )
    given = ["all(E[i*X] <= 0, (i, 0, 1))", "0 <= indicator(X > 0) <= 1"]
    use = step("lemma", claim=0, values={"n": "indicator(X > 0)", "a[t]": "E[t*X]"})
    claim = {"random": ["X"], "given": given, "show": "E[indicator(X > 0)*X] <= 0"}
    with pytest.raises(Rejected, match="random"):
        verify(proof(claim, use, using=[lemma]))


def test_a_sum_is_not_reindexed_by_a_random_amount():
    shift = step("reindex", of="sum(E[i*X], (i, 0, 0))", by="indicator(X > 0)", reverse=False)
    with pytest.raises(Rejected, match="random"):
        verify(proof({"random": ["X"], "show": "0 == 0"}, shift))


def test_an_expectation_in_a_property_makes_a_lemma_one_about_chance():
    """In the lemma E[b] is b. For a random b it is not."""
    slope = "norm(grad(f, u))^2 <= {}^2"
    names = {"vector": ["u"], "function": ["f: lipschitz(E[b])"]}
    lemma = proof(
        {"real": ["b"], **names, "given": ["b >= 0"], "show": slope.format("b")},
        step("pair", function="f", property=0, x="u", y="u"),
    )
    claim = {"random": ["X"], "vector": ["u"], "function": ["f: lipschitz(1)"]}
    claim |= {"given": ["X >= 0", "E[X] == 1"], "show": slope.format("X")}
    use = step("lemma", claim=0, values={"b": "X", "u": "u", "f": "f"})
    with pytest.raises(Rejected, match="random"):
        verify(proof(claim, use, using=[lemma]))


def test_two_lemmas_do_not_give_one_name_to_two_classes():
    size = "concepts(restrict(C, grid(2, 1)))"

    def counted(formula, number):
        claim = {"classes": {"C": {"vars": ["x"], "formula": formula}}, "show": f"{size} == {number}"}
        recorder = Recorder(read_claim(claim))
        recorder("C", 2, 1)
        return {"format": 1, "kind": "proof", "claim": claim, "restrictions": recorder.evidence}

    using = [counted("x >= a", 3), counted("x^2 + a^2 >= 0", 1)]
    uses = [step("lemma", claim=k, values={}) for k in range(2)]
    absurd = step("rewrite", old=size, new="3", of=f"{size} == 1")
    with pytest.raises(Rejected, match="class"):
        verify(proof({"show": "0 == 1"}, *uses, absurd, using=using))


def test_a_demand_is_not_met_by_an_empty_class_of_functions():
    """No C works. With C = 1/2 there is no such function, and that must not excuse C from its demand."""
    claim = {"exists": ["C"], "vector": ["u"], "function": ["f: strongly_convex(1), smooth(C)"]}
    claim |= {"given": ["C > 5"], "show": "0 == 1"}
    empty = step("interpolation", function="f", lower=0, upper=1, x="u", y="u")
    with pytest.raises(SymlearnError):
        verify(proof(claim, empty, constants={"C": "1/2"}, demands=[empty]))


FLAT = "norm(grad(f, u))^2 <= (1/c)^2"
BOUNDED = proof(
    {"real": ["b"], "vector": ["u"], "function": ["f: lipschitz(b)"], "given": ["b >= 0"],
     "show": "norm(grad(f, u))^2 <= b^2"},
    step("pair", function="f", property=0, x="u", y="u"),
)  # fmt: skip


@pytest.mark.parametrize(
    "bound",
    [
        step("pair", function="f", property=0, x="u", y="u"),
        step("lemma", claim=0, values={"b": "1/c", "u": "u", "f": "f"}),
    ],
)
def test_a_property_says_nothing_where_its_argument_has_no_value(bound):
    """At c = 0 the claim is undefined. The logic's 1/0 = 0 must not make the function constant."""
    steep = "norm(grad(f, u))^2 > 0"
    claim = {"real": ["c"], "vector": ["u"], "function": ["f: lipschitz(1/c)"]}
    claim |= {"given": ["c == 0", steep], "show": "0 == 1"}
    steps = [
        step("equal", old="c", new="0", then="1/c >= 0"),
        bound,
        step("rewrite", old="c", new="0", of=FLAT),
        *(by_logic(then, steep, "norm(grad(f, u))^2 <= 0") for then in ("c != 0", "0 == 1")),
    ]
    with pytest.raises(Rejected, match="step 1"):
        verify(proof(claim, *steps, using=[BOUNDED]))
