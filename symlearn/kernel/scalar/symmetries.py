"""One normal form for sin(x), -sin(-x) and cos(x - pi/2), by the symmetries in a function's record."""

from collections.abc import Callable

from flint import fmpq

from symlearn.kernel.functions.record import Symmetry
from symlearn.kernel.scalar.algebra import Expr, atom, primitive, raised

_QUARTER_TURN = raised(atom("pi")) * fmpq(1, 2)


def reduction(op: str, symmetry: Symmetry, x: Expr, is_integer: Callable[[Expr], bool]) -> tuple[str, Expr]:
    """A formula in `x` and a value for that, which together give op(x). The value is x if that is standard.

    A standard argument has a positive leading coefficient. For a periodic function that is asked of the part
    other than the multiple of pi, which must lie in [0, pi/2), and no term may be a multiple of 2*pi.
    """
    itself, rest = f"{op}(x)", x
    if symmetry.turned is not None:
        ((pi, half),) = _QUARTER_TURN.terms.items()
        quarters = x.terms.get(pi, fmpq(0)) / half
        others = {m: c for m, c in x.terms.items() if m != pi}
        rest = Expr({m: c for m, c in others.items() if not is_integer(Expr({m: c}) / _QUARTER_TURN / 4)})
    if rest.terms and primitive(rest)[0] < 0:
        return symmetry.mirrored, -x
    if symmetry.turned is None:
        return itself, x
    quarters -= 4 * (quarters / 4).floor()
    if quarters < 1:
        return itself, rest + _QUARTER_TURN * quarters
    return symmetry.turned, rest + _QUARTER_TURN * (quarters - 1)
