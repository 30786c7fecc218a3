"""A long run: `python -m tests.soundness RESULTS.jsonl --cases 1000000`, from the repository's root.

Each batch appends a line to the file. A run goes on from the seeds that the file lacks, and runs with
different `--first-seed` may share one. It ends by printing the file's totals, with status 1 after a fault.
"""

import argparse
import json
import signal
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from .run import FORMATS, batch

COLUMNS = ("cases", "accepted", "compared")
PATIENCE = 2  # seconds of CPU for one round


class TooSlow(BaseException):
    """Not an Exception, so that nothing takes it for a fault of the kernel."""


def interrupt(*_):
    raise TooSlow


def record(seed, rounds):
    dropped = []

    @contextmanager
    def guard(tally):
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        try:
            yield
        except TooSlow:
            dropped.append(tally.latest)
        except Exception as error:  # a fault of the tests is reported too, and does not end the run
            tally.fault("generator", repr(error), tally.latest)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    start = time.process_time()
    tally = batch(seed, rounds=rounds, guard=guard)
    counts = {column: getattr(tally, column) for column in COLUMNS}
    seconds = round(time.process_time() - start, 3)
    return {"seed": seed, "seconds": seconds, **counts, "dropped": dropped, "faults": tally.faults}


def report(records):
    totals = {column: sum((Counter(row[column]) for row in records), Counter()) for column in COLUMNS}
    print(f"{'':24}", *(f"{column:>10}" for column in COLUMNS))
    for kind in sorted(totals["cases"]):
        print(f"{kind:24}", *(f"{totals[column][kind]:10,}" for column in COLUMNS))
    print(f"{'all':24}", *(f"{totals[column].total():10,}" for column in COLUMNS))
    seconds, dropped = sum(row["seconds"] for row in records), sum(len(row["dropped"]) for row in records)
    faults = [fault for row in records for fault in row["faults"]]
    print(
        f"{len(records)} batches, {seconds:.0f} s of CPU, {dropped} slow rounds dropped, {len(faults)} faults"
    )
    for fault in faults[:20]:
        print(json.dumps(fault))
    return 1 if faults else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--cases", type=int, default=0, help="go on until the file has so many")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--format", type=int, choices=FORMATS, default=1, help="of the certificates")
    parser.add_argument("--only", help="the name of one kind of round")
    options = parser.parse_args()
    every = FORMATS[options.format]
    if not (rounds := {play: every[play] for play in every if options.only in (None, play.__name__)}):
        parser.error(f"the kinds of round are {', '.join(play.__name__ for play in every)}")
    signal.signal(signal.SIGVTALRM, interrupt)
    options.results.touch()
    records = [json.loads(line) for line in options.results.read_text("utf-8").splitlines()]
    done, cases = {row["seed"] for row in records}, sum(sum(row["cases"].values()) for row in records)
    seeds = (seed for seed in count(options.first_seed) if seed not in done)
    while cases < options.cases:
        records.append(row := record(next(seeds), rounds))
        cases += row["cases"].total()
        with options.results.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")
    return report(records)


if __name__ == "__main__":
    sys.exit(main())
