"""Seeded batches of cases. A batch is the same on every machine, and does not depend on those before it."""

from contextlib import nullcontext, suppress
from random import Random

from . import certificates, format_2, steps, subject
from .reals import Unsure
from .tally import Tally

# Each draws one term or claim, and hands the kernel a few cases about it. The numbers are their weights.
ROUNDS = {
    certificates.values: 45,
    certificates.counterexamples: 15,
    certificates.evaluations: 5,
    certificates.least: 8,
    certificates.proofs: 5,
    certificates.forgeries: 2,
    certificates.stored_lemmas: 1,
    steps.walk: 33,
    steps.degenerate_folds: 12,
}
FORMATS = {1: ROUNDS, 2: format_2.ROUNDS}
ROUNDS_PER_BATCH = 100


def thresholds(seed):
    """Batches take turns: the kernel as it is, every threshold lowered, and a random half of them."""
    rng = Random(f"thresholds {seed}")
    share = (0, 1, 0.5)[seed % 3]
    every = subject.THRESHOLDS | subject.FORMAT_2_THRESHOLDS
    return {name: rng.choice(lows) for name, lows in every.items() if rng.random() < share}


def batch(seed, tally=None, rounds=ROUNDS, guard=nullcontext):
    """Each round runs inside `guard(tally)`, by which a long run drops a round that takes too long."""
    tally = tally or Tally()
    with subject.lowered(subject.PATIENCE | thresholds(seed)):
        for number in range(ROUNDS_PER_BATCH):
            rng, known = Random(f"{seed} {number}"), len(tally.faults)
            (play,) = rng.choices(list(rounds), list(rounds.values()))
            with guard(tally), suppress(Unsure):  # as when a goal is too long to read
                play(rng, tally)
            for fault in tally.faults[known:]:
                fault["seed"] = seed
    return tally
