"""The value of each function by name. `REGISTRY[name].value` replaces this."""

from collections.abc import Callable

from symlearn.kernel.errors import NoValue, Undefined
from symlearn.kernel.functions.record import Function
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.numbers.arithmetic import Value


def _guess(function: Function) -> Callable[..., Value]:
    def value(*args: Value) -> Value:
        try:
            return function.value(*args)
        except NoValue as problem:
            raise Undefined(str(problem)) from None

    return value


FUNCTIONS = {name: _guess(function) for name, function in REGISTRY.items()}  # for searches only
