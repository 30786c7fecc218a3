"""The numeric variables of a claim, and the places near which they are worth trying."""

from flint import arb, ctx, fmpq

from symlearn.claims.refute.landmarks import STEP, Jump, landmarks
from symlearn.claims.refute.metered import TAILS
from symlearn.claims.refute.probe import PRECISION, Place, Probe, Reading, Scale
from symlearn.claims.refute.views import View
from symlearn.kernel.language.expansion import conjuncts
from symlearn.kernel.language.terms import And, App, Cmp, Var, subterms, variables
from symlearn.kernel.numbers.arithmetic import Value

Trial = tuple[Place, Reading]
MAX_BITS = 14_000  # of a coordinate's magnitude: about 10^4200
_NUDGE = fmpq(1, 2**60)


class Space:
    """The numeric variables of a claim, and what is known of where they may lie."""

    def __init__(self, view: View, probe: Probe) -> None:
        self.names, self.integers, self.probe = view.names, frozenset(view.integers), probe
        self.marks = landmarks(self.names, view.given, view.show)
        hypotheses = [(part, variables(part)) for part in conjuncts(And(view.given))]
        self._exclusions = [(probe.exclusion(part), free) for part, free in hypotheses]
        tails = any(isinstance(t, App) and t.op in TAILS for t in subterms(view.show))
        self.scales = (Scale.DIFFERENCE, Scale.RATIO, Scale.RATIO, *[Scale.EXPONENT] * (4 if tails else 1))
        # A variable that stands alone against a long term, such as a sample size, is best chosen late.
        self.lateness = dict.fromkeys(self.names, 0)
        for part, free in hypotheses:
            for side in (part.left, part.right) if isinstance(part, Cmp) else ():
                if isinstance(side, Var):
                    self.lateness[side.name] = max(self.lateness[side.name], len(free))

    def allows(self, name: str, place: Place) -> bool:
        """Whether the variable's value suits the hypotheses that the place settles."""
        settled = (test for test, free in self._exclusions if name in free and free <= place.keys())
        return not any(excludes(place) for excludes in settled)

    def rational(self, name: str, x: Value | None, side: int) -> fmpq | None:
        """A value for the variable at x, or just on the given side of it."""
        if isinstance(x, arb):
            with ctx.workprec(PRECISION):
                x = x.upper() if side > 0 else x.lower()
            if not x.is_finite() or abs(int(x.man_exp()[1])) > MAX_BITS:
                return None
            x = x.fmpq()
        if x is None or x.height_bits() > MAX_BITS + PRECISION:
            return None
        return fmpq(x.ceil() if side > 0 else x.floor()) if name in self.integers else x

    def nearest_step(self, jump: Jump, place: Place) -> fmpq | None:
        argument = self.rational(STEP, self.probe.value(jump.argument, place), 1)
        return None if argument is None else fmpq((argument + fmpq(1, 2)).floor())

    def at_step(self, name: str, jump: Jump, step: fmpq, nudge: int, place: Place) -> fmpq | None:
        """The value at which the jump's argument is this integer, or just on one side of it."""
        at = self.probe.value(jump.position, {**place, STEP: step + nudge * _NUDGE})
        return self.rational(name, at, nudge)

    def at_jump(self, name: str, jump: Jump, nudge: int, place: Place) -> fmpq | None:
        step = self.nearest_step(jump, place)
        return None if step is None else self.at_step(name, jump, step, nudge, place)
