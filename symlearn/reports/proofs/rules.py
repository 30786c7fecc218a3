"""The rules of format 2 in words, but for those that only restate."""

from symlearn.kernel.language.terms import App, Term, Var, conjunction, fold_parts
from symlearn.kernel.logic.replay import Derivation, Step
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.respelling import Respeller
from symlearn.reports.proofs.lines import Citation, Mathematics, Words, say

TEMPLATES = {
    "length": "a norm is not negative",
    "pair": "by the {property} of {function} at {x} and {y}",
    "interpolation": "by the interpolation inequality for {function} at {x} and {y}",
    "stationary": "the gradient vanishes at a minimum",
    "logarithms": "a product of positive factors is the exponential of a sum",
    "extreme": "by the meaning of {of}",
    "witness": "take {at}",
    "obtain": "choose such a {name}",
    "termwise": "add up",
    "expectation": "take expectations",
    "dominated": "it is dominated by terms with finite means",
    "vanishing": "a term that is never negative and has mean 0 is 0 almost surely",
    "mean-of-product": "by independence",
    "independent": "by independence",
    "union": "by the union bound",
    "tail": "the mean is the integral of the tail",
    "law": "by the law of {of}",
    "density": "by the density",
    "pointwise": "compare them at each point",
    "majorant": "by the comparison test",
    "converges": "compare it with powers and logarithms at each end",
    "enclosure": "by interval arithmetic",
    "standard": "a standard formula",
    "antiderivative": "by the antiderivative {by}",
    "telescope": "compare each term with the difference of {by} at {index} and the next index",
    "integral-test": "compare each term with an integral",
    "partial-sums": "by the bound {bound} on the partial sums",
    "rescale": "change the variable linearly",
    "finitely-many": "it holds at finitely many points at most",
}
LINKS = {"termwise": " ", "expectation": " in "}  # before the lines that are cited
_PROPERTIES = {"convex": "convexity", "strongly_convex": "strong convexity", "smooth": "smoothness"}


def rule_words(
    step: Step, lemma: Replay | Derivation | None, proof: Derivation, respeller: Respeller
) -> Words:
    if isinstance(lemma, Derivation):
        credits = map(Citation, sorted(lemma.lemmas))
        given = lemma.claim.given
        condition = say(" if {given}", given=conjunction(given)) if given else ()
        return (*say("by the proved lemma {show}", show=lemma.claim.show), *condition, *credits)
    choices: dict[str, str | Mathematics] = {
        key: respeller.plain(x) if isinstance(x, Term) else Var(x) if isinstance(x, str) else str(x)
        for key, x in step.choices.items()
    }
    if step.rule == "pair":
        own = proof.statement.sorts[step.choices["function"]].properties[step.choices["property"]]
        choices["property"] = _PROPERTIES.get(own.op, "Lipschitz continuity")
    if step.rule in ("antiderivative", "telescope") and isinstance(by := choices["by"], App):
        body, index, _, _ = fold_parts(by)  # the certificate gives the function as the body of a quantity
        choices |= {"by": body, "index": Var(index)}
    words = say(TEMPLATES[step.rule], **choices) if step.rule in TEMPLATES else (f"by the rule {step.rule}",)
    return (*words, Citation(step.inference.cited)) if step.inference.cited else words
