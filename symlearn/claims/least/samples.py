"""Certified sample sizes for an error eps and a confidence 1 - delta, by each of the usual arguments."""

from dataclasses import dataclass

from symlearn.claims.least.search import condition_claim
from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.errors import InputError, Undecided, Undefined, excerpt, located
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.parser import Scope, parse_formula, parse_term
from symlearn.kernel.language.terms import substitute


@dataclass(frozen=True)
class Bound:
    """The least n that meets `condition` is enough, provided that what it `assumes` is so."""

    name: str
    title: str
    condition: str
    gives: str
    assumes: str
    uses: tuple[str, ...] = ()  # besides eps and delta


BOUNDS = (
    Bound(
        "binomial",
        "exact binomial",
        "binom_le(n, eps, k) <= delta",
        "a test that rejects a failure rate of eps or more: accept only if at most k of the n trials fail",
        "one system, fixed before the test; n and k chosen in advance",
        ("k",),
    ),
    Bound(
        "scenario",
        "scenario approach",
        "binom_le(n, eps, m - 1) <= delta",
        "a solution that violates a new constraint with probability at most eps",
        "a convex program in m variables, with one optimum for any n sampled constraints; none discarded",
        ("m",),
    ),
    Bound(
        "hoeffding",
        "Hoeffding",
        "2*exp(-2*n*eps^2) <= delta",
        "a sample mean within eps of the true mean",
        "one quantity in [0, 1], fixed before sampling",
    ),
    Bound(
        "finite",
        "finite class",
        "H*(1 - eps)^n <= delta",
        "error at most eps for every hypothesis that fits the sample",
        "H hypotheses, fixed before sampling; one of them makes no mistake on the sample",
        ("H",),
    ),
    Bound(
        "finite-agnostic",
        "finite class, agnostic",
        "2*H*exp(-2*n*eps^2) <= delta",
        "every hypothesis's error within eps of its error on the sample",
        "H hypotheses, fixed before sampling; any labels",
        ("H",),
    ),
    Bound(
        "lemma-7",
        "Lemma 7 (Blumer et al.)",
        "n >= 4/eps*(2*d*log2(13/eps) + log2(2/delta))",
        "error at most eps for every hypothesis that fits the sample",
        "hypotheses of VC dimension at most d, which include the target; no noise",
        ("d",),
    ),
)

_WHOLE = "x == floor(x) and x >= "
_RANGES = {
    "eps": ("the error", "0 < x < 1", "between 0 and 1, such as 0.05"),
    "delta": ("delta", "0 < x < 1", "between 0 and 1: 0.05 for a confidence of 95%"),
    "k": ("the number of failures", _WHOLE + "0", "an integer, at least 0"),
    "m": ("the number of variables", _WHOLE + "1", "an integer, at least 1"),
    "H": ("the number of hypotheses", _WHOLE + "1", "an integer, at least 1"),
    "d": ("the VC dimension", _WHOLE + "0", "an integer, at least 0"),
}


def check_values(values: dict[str, str]) -> None:
    """Each is a term without variables, such as 1e-9 or 2^100.

    >>> check_values({"eps": "5"})
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: the error must be between 0 and 1, such as 0.05, not '5'
    """
    for name, source in values.items():
        role, condition, wanted = _RANGES[name]
        with located(role):
            term = parse_term(source, Scope(()))
        try:
            fits = Instance({}).holds(substitute(parse_formula(condition), {"x": term}))
        except (Undefined, Undecided):
            fits = False
        if not fits:
            raise InputError(f"{role} must be {wanted}, not {excerpt(source)}")


def questions(values: dict[str, str]) -> dict[Bound, Claim]:
    """The condition of each bound for which there are values.

    >>> [bound.name for bound in questions({"eps": "0.1", "delta": "0.05", "k": "2"})]
    ['binomial', 'hoeffding']
    """
    check_values(values)
    return {
        bound: condition_claim("n", bound.condition, {x: values[x] for x in ("eps", "delta", *bound.uses)})
        for bound in BOUNDS
        if all(name in values for name in bound.uses)
    }
