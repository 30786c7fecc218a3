"""What a run has tried and found."""

from collections import Counter
from dataclasses import dataclass, field

from .evaluator import operators, parse
from .subject import REFUSALS


@dataclass
class Tally:
    """A case is one generated input that is handed to the kernel.

    It is accepted if the kernel answers, rather than refuse it or give up. It is compared if the second
    evaluator then reaches a certain answer that could have contradicted the kernel's.
    """

    cases: Counter = field(default_factory=Counter)  # each by kind; that of a step is "step RULE"
    accepted: Counter = field(default_factory=Counter)
    compared: Counter = field(default_factory=Counter)
    functions: Counter = field(default_factory=Counter)  # the compared values in which each occurs
    faults: list = field(default_factory=list)
    latest: object = None

    def submit(self, kind, question, ask):
        """The kernel's answer, or None. It may refuse anything, but only with one of its own errors."""
        self.cases[kind] += 1
        self.latest = question
        try:
            answer = ask()
        except REFUSALS:
            return None
        except Exception as error:
            self.fault(kind, f"the kernel raised {error!r}", question)
            return None
        self.accepted[kind] += 1
        return answer

    def compare(self, kind, agreed, problem, question, point):
        self.compared[kind] += 1
        if not agreed:
            self.fault(kind, problem, question, point)

    def fault(self, kind, problem, question, point=None):
        place = {name: str(sorted(x) if type(x) is frozenset else x) for name, x in (point or {}).items()}
        found = {"kind": kind, "problem": problem, "input": question, "point": place}
        self.faults.append({**found, "case": self.cases.total()})

    def reached(self, text):
        self.functions.update(operators(parse(text)))
