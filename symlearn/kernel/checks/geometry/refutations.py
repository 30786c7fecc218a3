"""Check that facts about the parameters contradict each other."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cache, reduce

from symlearn.kernel.checks.geometry.facts import Choice, Fact, Inequality, content, renamed
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import Json, demand, field, items, rationals, typed
from symlearn.kernel.numbers.polynomials import Polynomial, combine, plainly_nonnegative, times

MAX_FACTORS = 4


def refute(known: list[Fact], step: Json) -> None:
    """Raise Rejected unless the step shows that no parameters meet all of the facts.

    >>> refute([Inequality({(): Fraction(-1)}, False)], {"sum": [["1", 0]]})
    """
    _Replay(known).cited(step)


class _Replay:
    def __init__(self, known: list[Fact]) -> None:
        self.known, self.given = list(known), len(known)
        self.content = cache(content)
        self.positions: dict[Hashable, int] = {}  # of the given facts, once a case needs them

    def fact(self, index: object) -> Fact:
        position = typed(index, int, "the number of a fact")
        demand(0 <= position < len(self.known), f"there is no fact {position}")
        return self.known[position]

    def cited(self, step: Json) -> set[int]:
        """Check the step. The facts with the numbers returned are contradictory by themselves."""
        if "split" not in step:
            return self.contradiction(items(step, "sum", list))
        choice, cases, count = self.fact(step["split"]), items(step, "cases", dict), len(self.known)
        if not isinstance(choice, Choice) or len(cases) != len(choice.parts):
            raise Rejected("a split needs a disjunction, and one case for each of its parts")
        cited, contradictory = {step["split"]}, list[list[Fact]]()
        for part, case in zip(choice.parts, cases, strict=True):
            self.known += part
            own = self.image(contradictory, case) if "like" in case else self.cited(case)
            contradictory.append([self.known[i] for i in own])
            cited.update(i for i in own if i < count)
            del self.known[count:]
        return cited

    def image(self, contradictory: list[list[Fact]], case: Json) -> set[int]:
        """Facts that contradict each other still do once their parameters have been permuted."""
        earlier, names = field(case, "like", int), dict[str, str]()
        demand(0 <= earlier < len(contradictory), "a case can only be like an earlier one of its split")
        for pair in items(case, "swap", list):
            demand(len(pair) == 2, "a swap is a pair of parameters")
            first, second = (typed(name, str, "a parameter") for name in pair)
            demand(first not in names and second not in names, "a parameter is swapped twice")
            names |= {first: second, second: first}
        if not self.positions:
            self.positions = {self.content(x): i for i, x in enumerate(self.known[: self.given])}
        assumed = {self.content(x): i for i, x in enumerate(self.known[self.given :], self.given)}
        images = [content(renamed(fact, names)) for fact in contradictory[earlier]]
        demand(
            all(x in self.positions or x in assumed for x in images), "a swapped fact is not among the facts"
        )
        return {self.positions[x] if x in self.positions else assumed[x] for x in images}

    def contradiction(self, summands: list[list[object]]) -> set[int]:
        """A positive combination of products of facts is not negative, unlike minus a sum of squares."""
        parts: list[tuple[Fraction, Polynomial]] = []
        strict = False
        for summand in summands:
            demand(
                2 <= len(summand) <= 1 + MAX_FACTORS, f"a summand is a weight and 1 to {MAX_FACTORS} facts"
            )
            (weight,) = rationals(summand[:1], "a sum")
            factors = [fact for index in summand[1:] if isinstance(fact := self.fact(index), Inequality)]
            demand(len(factors) == len(summand) - 1, "only comparisons can be summed")
            demand(weight > 0, "a weight is not positive")
            parts.append((-weight, reduce(times, (fact.side for fact in factors))))
            strict |= all(fact.strict for fact in factors)
        negated = combine(parts)
        demand(plainly_nonnegative(negated), "the weighted inequalities do not cancel")
        demand(strict or () in negated, "the weighted inequalities only add up to 0 >= 0")
        return {typed(index, int, "the number of a fact") for summand in summands for index in summand[1:]}
