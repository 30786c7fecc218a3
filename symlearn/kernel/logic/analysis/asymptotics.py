"""How a term behaves at one end of a range: its limit, and whether it is small enough to add up there.

The variable becomes t, -t, end + 1/t or end - 1/t, for a t that tends to infinity. The term must have a
value at all large t. Whatever is needed of its parameters is collected as premises.
"""

from fractions import Fraction
from typing import NamedTuple

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.sorts import INFINITY, MINUS_INFINITY, is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    And,
    App,
    Formula,
    Num,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    fresh,
    mul,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.analysis.derivatives import recorded, spelt_out
from symlearn.kernel.logic.definedness import in_domain
from symlearn.kernel.logic.normal import as_term, expand, normal_term, term_of
from symlearn.kernel.scalar.algebra import Expr, total

_E, _MINUS_ONE = App("e"), Num(Fraction(-1))
_LIKE_THE_ARGUMENT = ("sin", "tan", "asin", "atan", "tanh")  # near 0
_AT_INFINITY: dict[str, Term] = {"atan": app("/", App("pi"), 2), "tanh": ONE}  # of odd functions


class Lead(NamedTuple):
    """A term that is (factor + o(1)) * t^power * ln(t)^log_power. The factor may be 0.

    In place of one, None stands for a term that is smaller in the end than every power of t.
    """

    factor: Term
    power: Term = ZERO
    log_power: Term = ZERO

    def times(self, other: "Lead") -> "Lead":
        return Lead(
            mul(self.factor, other.factor), add(self.power, other.power), add(self.log_power, other.log_power)
        )

    def to(self, k: Term) -> "Lead":
        return Lead(app("^", self.factor, k), mul(self.power, k), mul(self.log_power, k))

    @property
    def is_steady(self) -> bool:
        return _is_zero(self.power) and _is_zero(self.log_power)


_CONSTANT, _LINEAR = Lead(ONE), Lead(ONE, ONE)
_LOGARITHM, _BOUNDED, _SMALL = Lead(ONE, ZERO, ONE), Lead(ZERO, ZERO, ONE), Lead(ZERO, _MINUS_ONE)


def _is_zero(term: Term) -> bool:
    return not expand(term).terms


class Approach:
    """
    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.language.printer import text
    >>> near = Approach(parse_term("x/(2*x + 1) + x^3*exp(-a*x)"), "x", INFINITY, from_above=False)
    >>> text(near.limit()), [text(premise) for premise in near.premises]
    ('1/2', ['2 != 0', '-1*a < 0'])
    """

    def __init__(self, term: Term, x: str, end: Term, from_above: bool) -> None:
        self.t = t = Var(fresh("t", variables(term) | variables(end)))
        self.finite_end = not is_infinite(end)
        near = add(end, app("/", 1 if from_above else -1, t))
        value = t if end == INFINITY else app("neg", t) if end == MINUS_INFINITY else near
        self.term = substitute(spelt_out(term, x), {x: value})
        self.premises: list[Formula] = []

    def limit(self) -> Term:
        """Summand by summand."""
        parts = []
        for lead in self._summands(self.term):
            if lead.is_steady:
                parts.append(lead.factor)
            else:
                self._demand_below(lead, ZERO, ZERO)
        return normal_term(add(*parts))

    def demand_convergence(self) -> None:
        """Summand by summand. At a finite end, dx is dt/t^2."""
        for lead in self._summands(self.term):
            self._demand_below(lead, ONE if self.finite_end else _MINUS_ONE, _MINUS_ONE)

    def _demand_below(self, lead: Lead, power: Term, log_power: Term) -> None:
        if _is_zero(sub(lead.power, power)):
            self.premises.append(compare(lead.log_power, "<", log_power))
        else:
            self.premises.append(compare(lead.power, "<", power))

    def _sign(self, term: Term) -> int:
        """Unless it is a rational, this is a guess from the coefficients, and a premise says so."""
        if (q := (e := expand(term)).rational) is not None:
            return (q > 0) - (q < 0)
        positive = sum(c for m, c in e.terms.items() if m) >= 0
        self.premises.append(compare(term, ">" if positive else "<", 0))
        return 1 if positive else -1

    def _order(self, x: Lead, y: Lead) -> int:
        """Which scale is the larger."""
        return self._sign(sub(x.power, y.power)) or self._sign(sub(x.log_power, y.log_power))

    def _largest(self, leads: list[Lead]) -> list[int]:
        """The places of those with the largest scale."""
        places = [0]
        for k, lead in enumerate(leads[1:], 1):
            order = self._order(lead, leads[places[0]])
            places = [k] if order > 0 else [*places, k] if order == 0 else places
        return places

    def _summands(self, term: Term) -> list[Lead]:
        """Since t is not 0, it cancels against 1/t."""
        (t,), (inverse,) = expand(self.t).atoms, expand(app("/", 1, self.t)).atoms
        reduced = []
        for m, c in expand(term).terms.items():
            common = min(dict(m).get(t, 0), dict(m).get(inverse, 0))
            powers = ((a, k - common if a in (t, inverse) else k) for a, k in m)
            reduced.append(Expr({tuple((a, k) for a, k in powers if k): c}))
        found = []
        for m, c in total(reduced).terms.items():
            if lead := self._product([term_of(a) for a, k in m for _ in range(int(k))]):
                found.append(lead.times(Lead(as_term(Expr({(): c})))))
        return found

    def _lead(self, term: Term) -> Lead:
        if not (leads := self._summands(term)):
            return _SMALL
        top = [leads[k] for k in self._largest(leads)]
        return Lead(*map(normal_term, (add(*(x.factor for x in top)), top[0].power, top[0].log_power)))

    def _exponential(self, part: Term) -> tuple[Term, Term] | None:
        """The fixed base and the exponent of a factor that is such a power, or is at most that in the end."""
        match part:
            case App("exp", (u,)):
                return _E, u
            case App("^", (base, u)) if self.t.name not in variables(base) and base != _MINUS_ONE:
                return base, u
            case App("/", (_, App("exp", (u,)))):
                return _E, app("neg", u)
            case App("/", (_, App("^", (base, u)))) if self.t.name not in variables(base):
                return app("/", 1, base), u
            case App("erfc", (u,)) if self._order(lead := self._lead(u), _CONSTANT) > 0:
                return (_E, app("neg", mul(u, u))) if self._sign(lead.factor) > 0 else None
        return None

    def _product(self, parts: list[Term]) -> Lead | None:
        found, bases, exponents, over_factorial = _CONSTANT, [], [], False
        for part in parts:
            if self.t.name not in variables(part):
                found = found.times(Lead(part))
            elif (power := self._exponential(part)) and self._order(
                u := self._lead(power[1]), _LOGARITHM
            ) > 0:
                bases.append(power[0])
                exponents.append(u)
            elif self._is_inverse_factorial(part):
                over_factorial = True
            else:
                found = found.times(self._atom(part))
        if over_factorial:
            demand(all(self._order(u, _LINEAR) <= 0 for u in exponents), "a power may outgrow a factorial")
        elif exponents:
            top = [(bases[k], exponents[k].factor) for k in self._largest(exponents)]
            if all(base == _E for base, _ in top):
                self.premises.append(compare(normal_term(add(*(c for _, c in top))), "<", 0))
            else:
                self.premises.append(compare(mul(*(app("^", app("abs", b), c) for b, c in top)), "<", 1))
        return None if over_factorial or exponents else found

    def _is_inverse_factorial(self, part: Term) -> bool:
        match part:
            case App("/", (_, App("factorial" | "gamma", (u,)))) if (
                self._order(lead := self._lead(u), _LINEAR) >= 0
            ):
                self.premises.append(compare(lead.factor, ">", 0))
                return True
        return False

    def _atom(self, part: Term) -> Lead:
        match part:
            case Var():
                return _LINEAR
            case App("indicator") | App("^", (Num(-1), _)):
                return _BOUNDED
            case App("/", (_, u)):
                lead = self._lead(u)
                self.premises.append(compare(lead.factor, "!=", 0))
                return lead.to(_MINUS_ONE)
            case App("^", (u, k)) if self.t.name not in variables(k):
                lead = self._lead(u)
                zero = And((compare(k, ">", 0), compare(lead.factor, ">=", 0)))
                self.premises.append(Or((zero, compare(lead.factor, ">", 0))))
                return lead.to(k)
            case App("^", (u, k)):
                base, exponent = (self._value(self._lead(x)) for x in (u, k))
                self.premises.append(compare(base, ">", 0))
                return Lead(app("^", base, exponent))
            case App("abs", (u,)):
                return (lead := self._lead(u))._replace(factor=app("abs", lead.factor))
            case App("ln", (u,)):
                lead = self._lead(u)
                self.premises.append(compare(lead.factor, ">", 0))
                if not lead.is_steady:
                    return Lead(lead.power, ZERO, ONE)
                return self._lead(sub(u, 1)) if lead.factor == ONE else Lead(app("ln", lead.factor))
            case App():
                return self._function(part)
        raise Rejected("a term has no order of growth")

    def _function(self, part: App) -> Lead:
        """One with a derivative, which is continuous on its domain."""
        recorded(part, self.t.name)
        lead = self._lead(part.args[-1])
        if (order := self._order(lead, _CONSTANT)) < 0 and part.op in _LIKE_THE_ARGUMENT:
            return lead
        if order <= 0:
            there = App(part.op, (*part.args[:-1], self._value(lead)))
            self.premises += in_domain(there)
            return Lead(there)
        if part.op in ("sin", "cos"):
            return _BOUNDED
        demand((sign := self._sign(lead.factor)) != 0, "an argument may have no limit")
        if part.op == "erfc":
            return Lead(Num(Fraction(1 - sign)))
        demand(part.op in _AT_INFINITY, f"the growth of {part.op} is not known")
        return Lead(mul(sign, _AT_INFINITY[part.op]))

    def _value(self, lead: Lead) -> Term:
        demand((order := self._order(lead, _CONSTANT)) <= 0, "an argument may have no limit")
        return lead.factor if order == 0 else ZERO
