"""The facts of a declared law that bear on an expectation."""

from collections.abc import Iterator
from typing import NamedTuple

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.probability.forms import factors, linear, only_member
from symlearn.claims.derive.probability.steps import plainly, remembered, step
from symlearn.kernel.language.sorts import is_random
from symlearn.kernel.language.terms import ZERO, App, Formula, Term, app, term
from symlearn.kernel.logic import laws
from symlearn.kernel.logic.normal import normal_term
from symlearn.kernel.logic.probability import law as law_rule


class Citation(NamedTuple):
    member: App
    fact: str
    at: Term = ZERO


def lone_member(context: Context, node: Term | Formula) -> tuple[App, App] | None:
    """The only random variable in the node, if it has a law, and that law."""
    member = only_member(node)
    law = member and laws.law_of(member, context.scope)
    return (member, law) if member and law else None


def has(context: Context, member: App, fact: str) -> bool:
    law = laws.law_of(member, context.scope)
    return law is not None and fact in laws.LAWS[law.op].facts


def conditions(context: Context, citation: Citation) -> Formula:
    """What the fact asks of its argument."""
    return law_rule(context.scope, *citation).premises[-1]


def statement(context: Context, citation: Citation) -> Formula:
    return law_rule(context.scope, *citation).conclusion


def cite(context: Context, citation: Citation) -> Fact | None:
    def derive(site: Context) -> Fact | None:
        premises = [plainly(site, x) for x in law_rule(site.scope, *citation).premises]
        return step(site, "law", premises, of=citation.member, fact=citation.fact, at=citation.at)

    return remembered(context, citation, derive) if has(context, citation.member, citation.fact) else None


def citations(context: Context, product: Term) -> Iterator[Citation]:
    """Those that may give the mean of a product of atoms."""
    if (found := lone_member(context, product)) is None or len(own := factors(product)) != 1:
        return
    member, ((atom, power),) = found[0], own
    listed = []
    match atom:
        case App("random"):
            listed = [Citation(member, "moments") if power <= 4 else Citation(member, "power", term(power))]
        case App("abs"):
            listed = [Citation(member, "power", term(power))]
        case App("sqrt") if power == 1:
            listed = [Citation(member, "power", app("/", 1, 2))]
        case App("/") if atom.args[1] == member:
            listed = [Citation(member, "power", term(-power))]
        case App("^", (_, exponent)) if power == 1 and not is_random(exponent):
            listed = [Citation(member, "power", exponent)]
        case App("exp", (exponent,)) if power == 1:
            names = {member: "mgf", normal_term(app("^", member, 2)): "square-mgf"}
            weight, part = linear(exponent).parts[-1]
            listed = [Citation(member, names[part], weight)] if part in names else []
    yield from (x for x in listed if has(context, member, x.fact))
