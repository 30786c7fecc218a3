"""Tell a repair that mends a claim from one that only empties it."""

from symlearn.claims.repair.trials import Guess, Trials
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import ONE, ZERO, And, Cmp, Formula, Term, variables


def says_little(variant: Claim, trials: Trials) -> bool:
    """A guess at whether the variant of an inequality is true for a trivial reason.

    It is if it assumes its conclusion, if its sides are always equal, or if 0 or 1 has come to lie between
    them, as when a bound on a probability is never below 1.

    >>> claim = read_claim({"real": ["x"], "given": ["x >= 0"], "show": "exp(-x) <= 1/(1 + x^3)"})
    >>> says_little(read_claim({**claim.table, "given": ["x == 0"]}), Trials(claim, 60))
    True
    """
    if (sides := _ordered(variant.show)) is None:
        return False
    smaller, larger = sides

    def seems_true(formula: Formula) -> bool:
        return trials.guess(read_claim({**variant.table, "show": text(formula)})) is Guess.PLAUSIBLE

    if any(_ordered(part) == sides for part in variant.given):
        return True
    if not (variables(smaller) and variables(larger)):
        return False
    between = (And((Cmp("<=", smaller, k), Cmp("<=", k, larger))) for k in (ZERO, ONE))
    return seems_true(Cmp("==", smaller, larger)) or any(map(seems_true, between))


def _ordered(formula: Formula) -> tuple[Term, Term] | None:
    """The smaller and the larger side of an inequality."""
    match formula:
        case Cmp("<" | "<=", smaller, larger) | Cmp(">" | ">=", larger, smaller):
            return smaller, larger
    return None
