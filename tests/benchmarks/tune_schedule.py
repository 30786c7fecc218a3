"""Tune the prover's schedule on files of true claims, and print the rows to change.

    python tests/benchmarks/tune_schedule.py tests/benchmarks/inequalities.toml --trials 200

First it measures the `cost` of each method. Then each trial moves one level a little, and keeps the move if
the claims take less time in all. What a method proposes for a goal is remembered, with its processor time,
so a trial pays only for goals that are new. Check the result on claims that it was not tuned on.
"""

import argparse
import math
import time
from collections import Counter
from pathlib import Path
from random import Random

from symlearn.claims.prove.difficulty import size
from symlearn.claims.prove.methods.plans import DEAD_ENDS, promising
from symlearn.claims.prove.schedule import TABLE
from symlearn.claims.prove.search import PLAN_WORK, PROPOSAL_WORK
from symlearn.claims.prove.strategy import Prover, Stuck
from symlearn.readers.claim_files import read_claim_files
from symlearn.runtime.budget import SECOND

ROWS = {f"{row.method.__module__.split('.')[-1]}.{row.method.__name__}": row for row in TABLE}
LEVELS = ("elementary", "combinatorial", "algebraic")
FACTORS = (0.8, 0.9, 1.1, 1.25)
FAILURE = 4  # a claim that is not proved counts as taking so many times the limit
QUICK = 0.05  # seconds; differences well below this do not matter


class Bench:
    def __init__(self, claims, limit):
        self.claims, self.limit = claims, limit
        self.memory, self.clock = {}, 0.0
        self.seconds, self.units = Counter(), Counter()  # by method, over the goals where it made attempts

    def remembered(self, name):
        def method(goal):
            if (name, goal) not in self.memory:
                self.memory[name, goal] = self.measured(name, goal)
            proposals, seconds = self.memory[name, goal]
            self.clock += seconds
            return iter(proposals)

        return method

    def measured(self, name, goal):
        start, proposals = time.process_time(), []
        try:
            for penalty, plan in ROWS[name].method(goal):
                proposals.append((penalty, plan))
                if promising(plan) and not plan.parts:
                    break
        except (*DEAD_ENDS, OverflowError):
            pass
        seconds = time.process_time() - start
        if proposals:
            holes = [hole for _, plan in proposals if plan for hole in plan.holes()]
            self.seconds[name] += seconds - PLAN_WORK * sum(map(size, holes)) / SECOND
            self.units[name] += len(proposals) * size(goal)
        return proposals, seconds

    def time_of(self, claim, table):
        prover, self.clock = Prover(claim, table=table), 0.0
        while self.clock < self.limit:
            if not isinstance(found := prover.run(SECOND / 100), Stuck):
                return self.clock
            if found.final:
                break
        return FAILURE * self.limit

    def score(self, table):
        """The geometric mean of the seconds."""
        rows = [row._replace(method=self.remembered(name)) for name, row in table.items()]
        logarithms = [math.log(QUICK + self.time_of(claim, rows)) for claim in self.claims]
        return math.exp(sum(logarithms) / len(logarithms))


def tuned(bench, trials, rng):
    table, best = dict(ROWS), bench.score(ROWS)
    for name, units in bench.units.items():
        cost = round(float(f"{max(SECOND * bench.seconds[name] / units, 1):.1g}"))
        if not 1 / 2 <= max(cost, PROPOSAL_WORK) / table[name].cost <= 2:
            print(f"{name}: cost={max(cost, PROPOSAL_WORK)}")
    for _ in range(trials):
        name, field = rng.choice(sorted(bench.units)), rng.choice(LEVELS)
        level = round((getattr(table[name], field) or table[name].elementary) * rng.choice(FACTORS), 2)
        trial = {**table, name: table[name]._replace(**{field: level})}
        if (score := bench.score(trial)) < 0.995 * best:
            print(f"{name}: {field}={level}  ({best:.4f} s to {score:.4f} s)", flush=True)
            table, best = trial, score
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--limit", type=float, default=2.0, help="seconds for each claim")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    claims = [entry.claim for file in read_claim_files(args.files) for entry in file.entries]
    tuned(Bench([claim for claim in claims if claim.is_scalar], args.limit), args.trials, Random(args.seed))


if __name__ == "__main__":
    main()
