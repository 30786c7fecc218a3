"""Each rule of format 1 in words. The margin is the larger side less the smaller."""

from collections import Counter
from contextlib import suppress

from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.language.terms import ZERO, Cmp, Var, add
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.algebra import ONE, Expr, factor, primitive, product, together, total, variable
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import Fact, Junction, fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS
from symlearn.kernel.scalar.logic import bounds, proper
from symlearn.kernel.scalar.replay import Inference
from symlearn.kernel.scalar.signs import product_signs
from symlearn.notation.authors import Phrasing
from symlearn.notation.tidy import product_of, spelt
from symlearn.reports.proofs.lines import Citation, Mathematics, Words, listed, say
from symlearn.reports.proofs.roles import estimate_of, main_of, value_at

_MOST_SUMMANDS = 8  # of a linear combination that is written out
_FAR_SHORTER = 0.7
_TEMPLATES = {
    "have": "first show {claim}",
    "cases": "split on whether {on}",
    "either": "take each alternative in turn",
    "forget": "by the hypotheses",
    "rewrite": "replace {target} by {value}",
    "generalise": "write {name} for {target}",
    "change": "put {name} = {forward}, so that {old} = {backward}",
    "tighten": "both sides are integers",
    "roots": "check the signs at and between the real roots in {name}",
    "concave": "the margin is concave in {name}, so least at {name} = {low} or {name} = {high}",
    "values": "try each value of {target}",
    "cut": "split {target} after the index {after}",
    "logarithms": "write the product as the exponential of a sum",
    "termwise": "compare the terms with those of the telescope {partial}, in {name}",
    "differences": "order the variables and write them by their differences; no coefficient is then negative",
    "taylor": "by Taylor models of order {order} in {name}",
    "ranges": "by interval arithmetic on ranges of {name}",
    "vanishing": "the margin falls as {name} grows, and its limit is not negative",
    "z3": "on Z3's word, unchecked",
}


def scaling(by: Expr, phrasing: Phrasing) -> Words:
    _, powers = factor(by)
    if powers and max(powers.values()) < 0:
        return say("multiply by {x}", x=Cmp(">", phrasing.term(together(ONE / by)), ZERO))
    return say("divide by {x}", x=Cmp(">", phrasing.term(by), ZERO))


def instance(inference: Inference, phrasing: Phrasing) -> Words:
    """The instance that is used. A lemma of the library without a citation only defines a function."""
    claim, source = inference.choices["claim"], inference.choices["source"]
    used = phrasing.instance(claim.show, inference.choices["values"])
    if source not in LEMMAS:
        # One that the search made up is stated in normal form, and is far shorter in the author's terms.
        stated = PLAIN.condition(claim.show, True, inference.choices["values"])
        if isinstance(stated, Fact) and stated.expr.atoms:
            own = phrasing.comparison(stated)
            used = own if len(spelt(own)) < _FAR_SHORTER * len(spelt(used)) else used
        return (used, " (proved separately)")
    return (used, Citation(source)) if LEMMAS[source].citation else (used,)


def bare_estimate(goal: Goal, inference: Inference) -> Fact:
    """The inequality that the rule `exceeds` uses, without its factors of known sign."""
    whole = estimate_of(goal, inference)
    constant, powers = factor(whole.expr)
    sign, kept = 1 if constant > 0 else -1, []
    for part, k in powers.items():
        signs = goal.context.signs(part)
        if signs in ({1}, {-1}):
            sign *= min(signs) if k % 2 else 1
        else:
            kept.append(part**k)
    return fact(product(kept) * sign, whole.op) if kept else whole


def _margin_as_sum(goal: Goal, products: list[list[Expr]], phrasing: Phrasing) -> Words | None:
    """The combination solved for the margin, if the hypotheses alone then give each term its sign."""
    margin, by = goal.show.expr, phrasing.rescaling(goal.show)
    if goal.show.op not in (">", ">=") or not margin.atoms:
        return None

    def has_margin(part: list[Expr]) -> bool:
        return any(x.atoms and primitive(x)[1] == primitive(margin)[1] for x in part)

    weight = together(-total(product(part) for part in products if has_margin(part)) / margin)
    rest = [part for part in products if not has_margin(part)]
    rest += [[left]] if (left := together(-total(map(product, products)))).terms else []
    signs = [product_signs((goal.context.signs(x), k) for x, k in Counter(part).items()) for part in rest]
    is_strict_enough = goal.show.op == ">=" or {1} in signs
    if goal.context.signs(weight) != {1} or any(-1 in x for x in signs) or not (rest and is_strict_enough):
        return None
    if weight.rational is None:
        start = say("{weight} times the margin", weight=phrasing.term(weight))
        start = ("(", start[0], ")", *start[1:]) if len(weight.terms) > 1 else start
    else:
        start, by = ("the margin",), by / weight.rational
    terms = [product_of(to_fraction(by), *map(phrasing.term, part)) for part in rest]
    ending = ", term by term" if len(terms) > 1 else ""
    return (*start, *say(" is {sum}{ending}", sum=Cmp(goal.show.op, add(*terms), ZERO), ending=ending))


def _combination(goal: Goal, products: list[list[Expr]], phrasing: Phrasing) -> Words:
    if len(products) > _MOST_SUMMANDS and all(sum(bool(x.atoms) for x in part) <= 1 for part in products):
        return ("add up the hypotheses, with constant weights",)
    with suppress(SymlearnError):
        if direct := _margin_as_sum(goal, products, phrasing):
            return direct
    summands = [product_of(*map(phrasing.term, part)) for part in products]
    identity = Cmp("==", add(*summands), phrasing.term(together(total(map(product, products)))))
    return say("otherwise {identity}, which the signs of its terms forbid", identity=identity)


def _eliminated(goal: Goal, name: str, phrasing: Phrasing) -> Words:
    for _, bound in bounds(goal, proper(variable(name))):
        if bound.op == "==":
            return say("use {equation}", equation=Cmp("==", Var(name), phrasing.term(bound.value)))
    return say("eliminate {name} from the hypotheses", name=Var(name))


def _monotone(goal: Goal, inference: Inference, phrasing: Phrasing) -> Words:
    c = inference.choices
    x, anchor, slope = Var(c["name"]), phrasing.term(c["anchor"]), derivative(goal.show.expr, c["name"])
    op = (">" if c["rising"] else "<") + ("" if c["strict"] else "=")
    if slope.rational is not None:
        return say("use {bound}", bound=Cmp(op, x, anchor))
    template = "the margin has slope {slope}, so is least at {x} = {anchor}"
    by = phrasing.rescaling(goal.show)
    words = say(template, slope=Cmp(op, phrasing.term(slope * by), ZERO), x=x, anchor=anchor)
    if main_of(goal, inference) is None and (least := value_at(goal, c["name"], c["anchor"])) is not None:
        return (*words, ", where it is ", phrasing.term(least * by))
    return words


def reason(goal: Goal, inference: Inference, phrasing: Phrasing) -> Words:
    def shown(choice: object) -> str | Mathematics:
        if isinstance(choice, Expr):
            return phrasing.term(choice)
        if isinstance(choice, Fact | Junction):
            return phrasing.formula(choice)
        return Var(choice) if isinstance(choice, str) else str(choice)

    c = inference.choices
    match inference.rule:
        case "eliminate" | "contrapose" if not inference.subgoals:
            return ("by the hypotheses",)
        case "eliminate":
            return _eliminated(goal, c["name"], phrasing)
        case "termwise" if not c["partial"].terms:
            return ("compare the sums term by term",)
        case "both_sides":
            power = (
                "square both sides"
                if c["exponent"] == 2
                else f"raise both sides to the power {c['exponent']}"
            )
            return ({"ln": "take logarithms", "exp": "exponentiate both sides"}.get(c["function"], power),)
        case "contrapose":
            start = "suppose not, and refute" if c["negated"] else "refute"
            return say(start + " the hypothesis {known}", known=shown(goal.given[c["hypothesis"]]))
        case "combination":
            return _combination(goal, c["products"], phrasing)
        case "lemma":
            return ("use ", *instance(inference, phrasing))
        case "holder":
            weights = listed((phrasing.term(w),) for w in c["weights"])
            return say("clear the roots by Hölder's inequality, with the weights {weights}", weights=weights)
        case "monotone":
            return _monotone(goal, inference, phrasing)
        case "bisect":
            return (f"by interval arithmetic on {c['tree'].count('')} boxes",)
        case "induction":
            template = f"by induction on {{name}}, {'up' if c['rising'] else 'down'} from {{base}}"
            return say(template, name=Var(c["name"]), base=shown(c["base"]))
    if inference.rule not in _TEMPLATES:
        return (f"by the rule {inference.rule}",)
    return say(
        _TEMPLATES[inference.rule], **{key: shown(x) for key, x in c.items() if not isinstance(x, list)}
    )
