from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from multiprocessing import get_context
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symlearn import FiniteClass, InputError, Undecided
from symlearn.learning import pexact as px
from symlearn.learning.oracles import Examples, LyingOracle, OutsideClass
from symlearn.learning.pexact.boolean import mask

parse = px.Dnf.parse


def test_a_seed_gives_one_run_on_any_executor():
    learner, space = px.parallel_conjunctions(30, "1/10"), px.Product(30, "0.999")

    def learn(executor):
        oracle = px.PExactOracle(parse("x3"), space, Random(5))
        return px.run_parallel(learner, oracle, executor), oracle.replies

    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, get_context("spawn")) as processes:
        alone = learn(None)
        assert learn(threads) == learn(processes) == alone
    done, replies = alone
    assert len(done.hypotheses) > 2 and done.queries == len(replies) and done.processors == 30 * learner.batch


@pytest.mark.parametrize("target", ["false", "true", "x2", "x1..x5"])
def test_parallel_and_sequential_runs_agree_on_a_fixed_oracle(target):
    learner, order = px.parallel_conjunctions(5, "1/2"), px.cube(5)[::-1]
    together = px.run_parallel(learner, oracle := px.OrderedOracle(parse(target), order))
    in_turn = px.run(learner, px.OrderedOracle(parse(target), order))
    assert (together.hypothesis, together.queries) == (in_turn.hypothesis, in_turn.queries)
    assert together.queries == oracle.queries and together.confirmed == (oracle.replies[-1] is None)


def test_a_parallel_run_stops_when_time_runs_out():
    oracle = px.PExactOracle(parse("x1"), px.Product(3), Random(0))
    with pytest.raises(Undecided, match="time ran out"):
        px.run_parallel(px.parallel_conjunctions(3, "1/2"), oracle, timeout=-1)


def test_an_oracle_that_changes_its_mind():
    replies = iter([(1, 1, 1), None])
    with pytest.raises(LyingOracle):
        px.run_parallel(px.parallel_conjunctions(3, "1/2"), lambda hypothesis: next(replies))


@pytest.mark.parametrize(
    ("learner", "target"),
    [
        (px.CrossOff(), "x1 or x2"),
        (px.MonotoneDnf(), "not x1"),
        (px.parallel_conjunctions(3, "1/99"), "not x1"),
        (px.parallel_conjunctions(3, "1/99", monotone=False), "x1 xor x2"),
        (px.parallel_dnf(3, 1, "1/99"), "x1 and x2"),
        (px.Halving([[(1, 1, 1)], []]), "x1"),
    ],
)
def test_a_target_outside_the_class(learner, target):
    with pytest.raises(OutsideClass):
        px.run(learner, px.PExactOracle(parse(target), px.Product(3), Random(0)))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: px.parallel_conjunctions(2, "1/2"), "at least 3"),
        (lambda: px.parallel_conjunctions(3, 1), "delta"),
        (lambda: px.parallel_conjunctions(2000, "1e-99999"), "limit"),
        (lambda: px.parallel_dnf(100, 3, "1/2"), "more than 5,000"),
        (lambda: px.StairStep("ab", 3), "delta"),
        (lambda: px.StairStep("aa", "1/2"), "each point once"),
        (lambda: px.CrossOff.bound(3, 0), "delta"),
        (lambda: px.Product(3, ["1/2"]), "3 variables but 1"),
        (lambda: px.Density([0, 1, 2], ["1/2", "1/3"]), "sum to 1"),
        (lambda: px.Density([1, 0]), "rise"),
        (lambda: px.Intervals((1, 0)), "smaller first"),
        (lambda: px.interval_booster(10**9, "1/2"), "size of a batch"),
        (lambda: px.ConjunctionAdversary(3, irrelevant=3), "from 0 to 2"),
        (lambda: px.ConjunctionAdversary(3, irrelevant=1)(all), "only monotone conjunctions"),
        (lambda: px.BlumConcept(3, 8), "seed"),
        (lambda: px.BlumConcept(40, 8).positives, "listed"),
        (lambda: px.analyse(px.interval_booster(3, "1/2"), px.Intervals((0, 1)), px.Density()), "finite"),
    ],
)
def test_invalid_parameters(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_closure_needs_intersections():
    learner = px.closure_learner(FiniteClass(["110", "101"]), 3, "1/2")
    with pytest.raises(InputError, match="not closed under intersection"):
        px.run(learner, px.OrderedOracle(px.Subset.of(0b011), range(3)))


def test_a_routine_that_ignores_its_batch():
    learner = px.staged_learner(px.Subset.of(0), lambda old, sample: old, concepts=2, n=3, delta="1/2")
    with pytest.raises(OutsideClass, match="does not fit"):
        px.run(learner, px.OrderedOracle(px.Subset.of(1), [0]))


def test_the_booster_takes_unions_of_any_hypotheses_but_only_one_sided_ones():
    def boosted(learn):
        learner = px.one_sided_booster(learn, lambda epsilon, delta: 1, n=30, delta="1/2")
        return px.run_parallel(learner, px.OrderedOracle(lambda x: x < 3, range(9)))

    assert list(filter(boosted(lambda sample: sample[0][0].__eq__).hypothesis, range(9))) == [0, 1, 2]
    with pytest.raises(OutsideClass, match="one-sided"):
        boosted(lambda sample: lambda x: True)


def test_interval_errors_and_draws():
    space, target = px.Density([0, 1, 3], ["3/4", "1/4"]), px.Intervals(("1/2", 5))
    hypothesis = px.Intervals((0, "1/4"), ("1/2", 2))
    assert px.error(hypothesis, target, space) == Fraction(3, 16) + Fraction(1, 8)
    replies = px.PExactOracle(target, space, Random(0)).batch(hypothesis, 1000)
    assert 550 < sum(x < 1 for x in replies) < 650 and 250 < sum(8 * x < 1 for x in replies) < 350


@given(st.integers(1, 6), st.randoms(use_true_random=False))
def test_the_adversary_gives_any_learner_n_counterexamples(n, rng):
    adversary = px.ConjunctionAdversary(n)
    asked = [
        px.Subset(frozenset(x for x in px.cube(n) if bits >> mask(x) & 1))
        for bits in (rng.getrandbits(64) for _ in range(n))
    ]
    replies = list(map(adversary, asked))
    assert all(h(x) != adversary.target(x) for h, x in zip(asked, replies, strict=True))
    assert adversary(adversary.target) is None


def test_boosting_passes_the_error_of_the_learner():
    target, space, rng = parse("true"), px.Product(6, "49/50"), Random(0)
    weak = replace(px.parallel_conjunctions(6, "1/2"), stages=1, batch=6)
    assert px.analyse(weak, target, space).failure(error="1/100").lower > Fraction(99, 100)
    assert (
        100
        * px.error(px.boosted_pac(weak, Examples(target, space, rng), "1/100", "1/10", rng), target, space)
        < 1
    )
    with pytest.raises(Undecided, match="never reached"):
        px.boosted_pac(lambda oracle: parse("false"), Examples(target, space, rng), "1/2", "1/2", rng)


def test_the_wrapper_refuses_what_theorem_3_leaves_out():
    with pytest.raises(InputError, match="circle"):
        px.run(px.Remembering(px.Perceptron(2)), px.OrderedOracle(parse("x1 xor x2"), px.cube(2)))
    with pytest.raises(InputError, match="deterministic"):
        px.Remembering(lambda oracle, rng: rng.choice([any, all])).start()


@given(st.integers(1, 5), st.integers(0, 31))
def test_one_example_gives_away_the_later_leaves(k, seed):
    concept = px.BlumConcept(k, seed % 2**k)
    for example in concept.positives:
        hypothesis = px.Earliest(k).ask(example)
        assert hypothesis.positives == {x for x in concept.positives if x >= example}
        assert all(
            hypothesis(x) and not hypothesis(x ^ 1) and not concept(x ^ 1) for x in hypothesis.positives
        )


def test_blum_with_a_128_bit_seed():
    rng = Random(0)
    concept = px.BlumConcept(128, rng.getrandbits(128))

    def examples():
        return (x := concept.point(rng.getrandbits(128))), concept(x)

    hypothesis = px.Earliest(128).pac(examples, "1/10", "1/100")
    assert sum(hypothesis(x) != label for x, label in (examples() for _ in range(100))) < 10


@given(st.lists(st.booleans(), min_size=8, max_size=8))
def test_fourier_coefficients_by_their_definition(table):
    f = dict(zip(px.cube(3), table, strict=True))
    sums = {s: sum((1 if f[x] else -1) * (-1) ** (mask(x) & s).bit_count() for x in f) for s in range(8)}
    assert px.fourier_coefficients(f.get, 3) == {s: Fraction(total, 8) for s, total in sums.items() if total}


@pytest.mark.parametrize(
    ("text", "wrong"), [("x1..x3", 0), ("x1..x3", 1), ("x1 and x2 or x3", 0), ("x1 xor x2 and x3", 1)]
)
def test_least_parities_against_small_weights(text, wrong):
    f = parse(text)
    signed = [[(1 if f(x) else -1) * (-1) ** (mask(x) & s).bit_count() for s in range(8)] for x in px.cube(3)]
    found = px.least_parities(f, 3, error=Fraction(wrong, 8))
    assert found.lower == found.upper == len(found.witness.weights)
    assert 8 * px.error(found.witness, f, px.Product(3)) <= wrong
    # Up to three parities, every threshold has weights among these.
    for chosen in combinations(range(8), size := min(3, found.lower - 1)):
        for weights in product((-3, -1, 1, 3), repeat=size):
            assert (
                sum(sum(w * row[s] for w, s in zip(weights, chosen, strict=True)) <= 0 for row in signed)
                > wrong
            )
