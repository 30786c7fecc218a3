"""Each rule of format 1 in words. The margin is the larger side less the smaller."""

from symlearn.kernel.language.terms import ZERO, Cmp, Var, add, substitute
from symlearn.kernel.scalar.algebra import ONE, Expr, factor, product, together, total
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.facts import Fact, Junction, fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS
from symlearn.kernel.scalar.replay import Inference
from symlearn.notation.authors import Phrasing
from symlearn.notation.tidy import product_of, tidy
from symlearn.reports.proofs.lines import Citation, Mathematics, Words, listed, say
from symlearn.reports.proofs.roles import estimate_of, main_of, value_at

_TEMPLATES = {
    "have": "first show {claim}",
    "cases": "split on whether {on}",
    "either": "take each alternative in turn",
    "forget": "by the hypotheses",
    "eliminate": "eliminate {name} by the hypotheses",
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
    """The instance that is used. A lemma that the library does not cite has a checked proof of its own."""
    claim, source = inference.choices["claim"], inference.choices["source"]
    values = {name: phrasing.term(x) for name, x in inference.choices["values"].items()}
    credit = Citation(source) if source in LEMMAS and LEMMAS[source].citation else ""
    return say("{instance}{credit}", instance=tidy(substitute(claim.show, values)), credit=credit)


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


def _combination(products: list[list[Expr]], phrasing: Phrasing) -> Words:
    summands = [product_of(*map(phrasing.term, part)) for part in products]
    identity = Cmp("==", add(*summands), phrasing.term(together(total(map(product, products)))))
    return say("otherwise {identity}, which the signs of its terms forbid", identity=identity)


def _monotone(goal: Goal, inference: Inference, phrasing: Phrasing) -> Words:
    c = inference.choices
    x, anchor, slope = Var(c["name"]), phrasing.term(c["anchor"]), derivative(goal.show.expr, c["name"])
    op = (">" if c["rising"] else "<") + ("" if c["strict"] else "=")
    if slope.rational is not None:
        return say("use {bound}", bound=Cmp(op, x, anchor))
    template = "the margin has slope {slope}, so is least at {x} = {anchor}"
    words = say(template, slope=Cmp(op, phrasing.term(slope), ZERO), x=x, anchor=anchor)
    if main_of(goal, inference) is None and (least := value_at(goal, c["name"], c["anchor"])) is not None:
        return (*words, ", where it is ", phrasing.term(least))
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
        case "eliminate" if not inference.subgoals:
            return ("by the hypotheses",)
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
            return _combination(c["products"], phrasing)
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
