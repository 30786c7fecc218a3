"""Every numeric function of the claim language. To add one, add its record to the file of its family."""

from symlearn.kernel.functions import (
    angles,
    binomial_law,
    counting,
    exponentials,
    gamma,
    gaussian,
    hypergeometric,
    information,
    operators,
    piecewise,
    trigonometry,
)
from symlearn.kernel.functions.record import Function

_FAMILIES = (
    operators.FUNCTIONS,
    exponentials.FUNCTIONS,
    piecewise.FUNCTIONS,
    counting.FUNCTIONS,
    binomial_law.FUNCTIONS,
    hypergeometric.FUNCTIONS,
    information.FUNCTIONS,
    trigonometry.FUNCTIONS,
    angles.FUNCTIONS,
    gaussian.FUNCTIONS,
    gamma.FUNCTIONS,
)

# By the `op` of a term, so with the operators + * neg / ^ and the constants e and pi.
REGISTRY: dict[str, Function] = {function.name: function for family in _FAMILIES for function in family}

# Those that a claim writes as name(arguments).
CALLED = {name: f for name, f in REGISTRY.items() if name.isidentifier() and f.arity and name != "neg"}
