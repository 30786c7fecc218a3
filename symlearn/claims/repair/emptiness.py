"""Tell a repair that mends a claim from one that only empties it, or that adds nothing to another."""

from symlearn.claims.repair.trials import Guess, Trials
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import ONE, ZERO, And, Cmp, Formula, Term, variables


def says_little(variant: Claim, trials: Trials) -> bool:
    """A guess at whether the variant of an inequality is true for a trivial reason.

    It is if it assumes its conclusion, if new hypotheses leave only the case of equality, or if 0 or 1 has
    come to lie between its sides, as when a bound on a probability is never below 1.

    >>> claim = read_claim({"real": ["x"], "given": ["x >= 0"], "show": "exp(-x) <= 1/(1 + x^3)"})
    >>> says_little(read_claim({**claim.table, "given": ["x == 0"]}), Trials(claim, 60))
    True
    """
    if (sides := _ordered(variant.show)) is None:
        return False
    smaller, larger = sides

    if any(_ordered(part) == sides for part in variant.given):
        return True
    if not (variables(smaller) and variables(larger)):
        return False
    between = (And((Cmp("<=", smaller, k), Cmp("<=", k, larger))) for k in (ZERO, ONE))
    is_narrowed = variant.given != trials.claim.given  # a constant that makes the sides equal is the best one
    if is_narrowed and _seems_to_follow(Cmp("==", smaller, larger), variant, trials):
        return True
    return any(_seems_to_follow(x, variant, trials) for x in between)


def is_special_case(variant: Claim, other: Claim, trials: Trials) -> bool:
    """A guess at whether the variant only assumes more than another does.

    >>> claim = read_claim({"real": ["x"], "given": ["x >= 0"], "show": "abs(x) <= x"})
    >>> is_special_case(read_claim({**claim.table, "given": ["x > 1"]}), claim, Trials(claim, 60))
    True
    """
    if {**variant.table, "given": []} != {**other.table, "given": []}:
        return False
    return all(x in variant.given or _seems_to_follow(x, variant, trials) for x in other.given)


def _seems_to_follow(formula: Formula, variant: Claim, trials: Trials) -> bool:
    return trials.guess(read_claim({**variant.table, "show": text(formula)})) is Guess.PLAUSIBLE


def _ordered(formula: Formula) -> tuple[Term, Term] | None:
    """The smaller and the larger side of an inequality."""
    match formula:
        case Cmp("<" | "<=", smaller, larger) | Cmp(">" | ">=", larger, smaller):
            return smaller, larger
    return None
