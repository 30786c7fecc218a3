"""The chance of an event about one variable with a named law: from its distribution, or simpler events."""

from collections.abc import Iterator

from symlearn.claims.derive.context import SIDE_WORK, Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability import named
from symlearn.claims.derive.probability.finiteness import compared
from symlearn.claims.derive.probability.forms import body_of, factors, is_op, linear
from symlearn.claims.derive.probability.steps import among_events, briefly, chance, plainly, sign
from symlearn.claims.derive.shapes import unknowns
from symlearn.kernel.language.terms import (
    ONE,
    OPPOSITE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Or,
    Term,
    add,
    app,
    compare,
    indicator,
    mul,
    subterms,
)
from symlearn.kernel.logic.normal import expand, normal_term


def chances(context: Context, event: Formula, member: App) -> Iterator[Fact | None]:
    """Equations for an event in normal form."""
    if isinstance(event, And | Or):  # two events that cover everything, or that exclude each other
        first, rest = event.parts[0], type(event)(event.parts[1:])
        parts = [(-1, indicator(event)), (1, indicator(first)), (1, indicator(rest))]
        yield compared(context, [*parts, (-1 if isinstance(event, And) else 0, ONE)], "==", 2 * SIDE_WORK)
    if not isinstance(event, Cmp) or len((own := linear(event.left)).parts) != 1:
        return
    ((weight, x),) = own.parts
    if (signed := sign(context, weight, (">", "<"))) is None:
        return
    t = normal_term(app("/", app("neg", own.constant), weight))
    op = event.op if signed[0] == ">" else event.op.replace(">", "<")
    if expand(weight).rational is None:
        edge = briefly(context, Cmp("==", add(mul(weight, t), own.constant), ZERO))
        events, given = {f"w*x + c {event.op} 0": -1, f"x {op} t": 1}, [f"w {signed[0]} 0", "w*t + c == 0"]
        yield among_events(context, given, events, 0, [signed[1], edge], w=weight, x=x, c=own.constant, t=t)
    elif x == member:
        yield from _of_a_threshold(context, member, op, t)
    elif is_op(x, "abs") and op not in ("==", "!="):
        yield _of_a_size(context, body_of(x), op, t)
    elif factors(x) == [(member, 2)]:
        events, root = {f"x^2 {op} t": -1, f"abs(x) {op} sqrt(t)": 1}, plainly(context, compare(t, ">=", 0))
        yield among_events(context, ["t >= 0"], events, 0, [root], x=member, t=t)


def _of_a_size(context: Context, x: Term, op: str, t: Term) -> Fact | None:
    outside = op if op[0] == ">" else OPPOSITE[op]
    apart, weight = ">" if outside == ">=" else ">=", 1 if outside == op else -1
    events = {f"abs(x) {op} t": -1, f"x {outside} t": weight, f"-x {outside} t": weight}
    wide = plainly(context, compare(t, apart, 0))
    return among_events(context, [f"t {apart} 0"], events, int(outside != op), [wide], x=x, t=t)


def _of_a_threshold(context: Context, member: App, op: str, t: Term) -> Iterator[Fact | None]:
    citations = [
        named.Citation(member, x, t) for x in ("distribution", "mass") if named.has(context, member, x)
    ]
    stated = (x for citation in citations for x in subterms(named.statement(context, citation)))
    outright = {x.condition.op for x in stated if isinstance(x, Indicator) and isinstance(x.condition, Cmp)}
    if op in outright:
        wanted = normal_term(chance(Cmp(op, member, t)))
        facts = filter(None, (named.cite(context, citation) for citation in citations))
        yield from (x for fact in facts for x in fact.parts() if wanted in unknowns(x.formula))
    elif OPPOSITE[op] in outright or op == "!=":
        yield among_events(context, [], {f"x {op} t": -1, f"x {OPPOSITE[op]} t": -1}, 1, [], x=member, t=t)
    elif op == "==":
        yield among_events(context, [], {"x == t": -1, "x <= t": 1, "x < t": -1}, 0, [], x=member, t=t)
    elif "<=" in outright:  # the values are integers
        events = {f"n {op} t": -1, "n <= ceil(t) - 1": 1 if op == "<" else -1}
        integer = named.cite(context, named.Citation(member, "support"))
        yield among_events(context, [], events, int(op != "<"), [integer], n=member, t=t)
