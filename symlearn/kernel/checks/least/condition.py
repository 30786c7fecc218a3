"""Whether a condition on one integer is true, false or undefined throughout a range."""

from flint import fmpq

from symlearn.kernel.errors import InputError
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.range_truth import Judge
from symlearn.kernel.evaluation.range_truth import Truth as Truth
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar.ranges import truth_on


class Condition:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> condition = Condition(read_claim({"int": ["n"], "show": "2^n >= n^2"}), Effort())
    >>> condition.on(3, 3), condition.on(2, 4), condition.on(100, None)
    ('false', None, 'true')
    """

    def __init__(self, claim: Claim, effort: Effort, sharp: bool = True) -> None:
        if claim.variables != claim.integers[:1] or not claim.integers or claim.given:
            raise InputError("a condition has one variable, an integer, and no hypotheses")
        self.name = claim.integers[0]
        self.judge = Judge(claim.show, self.name, whole=True, effort=effort, sharp=sharp)
        self.lemmas = self.judge.lemmas  # the cited facts that its answers have used

    def on(self, first: int, last: int | None) -> Truth | None:
        """For first <= n <= last, where None is infinity. The answer None says nothing.

        At a single integer there is an answer, or else Undecided is raised.
        """
        return truth_on(self.judge, fmpq(first), None if last is None else fmpq(last))
