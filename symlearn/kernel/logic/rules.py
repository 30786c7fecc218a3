"""The rules of format 2, by the names and with the choices that certificates use. None may ever change."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from symlearn.kernel.logic import probability, quantifiers, sums, theorems, vectors
from symlearn.kernel.logic.analysis import integrals, quantities, series
from symlearn.kernel.logic.inference import Inference


class Kind(Enum):
    """How a choice is written."""

    TERM = auto()  # a number or a vector
    NUMBER = auto()
    NUMBERS = auto()
    FORMULA = auto()
    FORMULAS = auto()
    WORD = auto()
    FLAG = auto()
    PLACE = auto()  # in a list, from 0
    THEOREM = auto()  # a place in `using`
    VALUES = auto()  # for the variables of that theorem


class Rule(NamedTuple):
    infer: Callable[..., Inference]
    choices: Mapping[str, Kind]


_OF = {"of": Kind.TERM}
_AT = {"of": Kind.FORMULA, "at": Kind.TERM}
_NAMING = {"of": Kind.FORMULA, "name": Kind.WORD}
_OF_NUMBER = {"of": Kind.NUMBER}
_POINTS = {"function": Kind.WORD, "x": Kind.TERM, "y": Kind.TERM}

RULES = {
    "logic": Rule(quantifiers.logic, {"given": Kind.FORMULAS, "then": Kind.FORMULA}),
    "assume": Rule(quantifiers.assume, {"that": Kind.FORMULA, "then": Kind.FORMULA}),
    "instance": Rule(quantifiers.instance, _AT),
    "witness": Rule(quantifiers.witness, _AT),
    "obtain": Rule(quantifiers.obtain, _NAMING),
    "generalise": Rule(quantifiers.generalise, _NAMING),
    "induction": Rule(quantifiers.induction, _NAMING),
    "equal": Rule(quantifiers.equal, {"old": Kind.TERM, "new": Kind.TERM, "then": Kind.FORMULA}),
    "rewrite": Rule(quantifiers.rewrite, {"old": Kind.TERM, "new": Kind.TERM, "of": Kind.FORMULA}),
    "lemma": Rule(theorems.lemma, {"claim": Kind.THEOREM, "values": Kind.VALUES}),
    "empty": Rule(sums.empty, _OF),
    "peel": Rule(sums.peel, {**_OF, "last": Kind.FLAG}),
    "split": Rule(sums.split, {**_OF, "after": Kind.NUMBER}),
    "reindex": Rule(sums.reindex, {**_OF, "by": Kind.NUMBER, "reverse": Kind.FLAG}),
    "swap": Rule(sums.swap, _OF),
    "count": Rule(sums.count, {"first": Kind.NUMBER, "last": Kind.NUMBER}),
    "termwise": Rule(sums.termwise, {**_OF, "relation": Kind.WORD}),
    "logarithms": Rule(sums.logarithms, _OF),
    "extreme": Rule(sums.extreme, _OF),
    "indicator": Rule(sums.indicator, _OF),
    "length": Rule(vectors.length, _OF),
    "pair": Rule(vectors.pair, {**_POINTS, "property": Kind.PLACE}),
    "interpolation": Rule(vectors.interpolation, {**_POINTS, "lower": Kind.PLACE, "upper": Kind.PLACE}),
    "stationary": Rule(vectors.stationary, {"function": Kind.WORD, "at": Kind.TERM}),
    "linear": Rule(probability.linear, {"weights": Kind.NUMBERS, "of": Kind.NUMBERS}),
    "expectation": Rule(
        probability.expectation, {"weights": Kind.NUMBERS, "of": Kind.NUMBERS, "relation": Kind.WORD}
    ),
    "dominated": Rule(probability.dominated, {**_OF_NUMBER, "weights": Kind.NUMBERS, "by": Kind.NUMBERS}),
    "vanishing": Rule(probability.vanishing, _OF_NUMBER),
    "mean-of-sum": Rule(probability.mean_of_sum, _OF_NUMBER),
    "mean-of-product": Rule(probability.mean_of_product, _OF_NUMBER),
    "independent": Rule(probability.independent, {"first": Kind.NUMBER, "second": Kind.NUMBER}),
    "union": Rule(probability.union, {"of": Kind.FORMULA}),
    "tail": Rule(probability.tail, _OF_NUMBER),
    "law": Rule(probability.law, {**_OF_NUMBER, "fact": Kind.WORD, "at": Kind.NUMBER}),
    "density": Rule(probability.density, _OF_NUMBER),
    "pointwise": Rule(
        quantities.pointwise, {"weights": Kind.NUMBERS, "of": Kind.NUMBERS, "relation": Kind.WORD}
    ),
    "combination": Rule(quantities.combination, {**_OF_NUMBER, "weights": Kind.NUMBERS, "by": Kind.NUMBERS}),
    "majorant": Rule(quantities.majorant, {**_OF_NUMBER, "by": Kind.NUMBER}),
    "converges": Rule(quantities.converges, _OF_NUMBER),
    "cut": Rule(quantities.cut, {**_OF_NUMBER, "at": Kind.NUMBER}),
    "enclosure": Rule(quantities.enclosure, {**_OF_NUMBER, "low": Kind.NUMBER, "high": Kind.NUMBER}),
    "standard": Rule(quantities.standard, {"fact": Kind.WORD, "at": Kind.NUMBERS}),
    "shift": Rule(series.shift, {**_OF_NUMBER, "by": Kind.NUMBER}),
    "telescope": Rule(series.telescope, {**_OF_NUMBER, "by": Kind.NUMBER, "relation": Kind.WORD}),
    "partial-sums": Rule(series.partial_sums, {**_OF_NUMBER, "bound": Kind.NUMBER}),
    "integral-test": Rule(series.integral_test, {**_OF_NUMBER, "falling": Kind.FLAG, "before": Kind.FLAG}),
    "reverse": Rule(integrals.reverse, _OF_NUMBER),
    "antiderivative": Rule(
        integrals.antiderivative, {**_OF_NUMBER, "by": Kind.NUMBER, "relation": Kind.WORD}
    ),
    "rescale": Rule(
        integrals.rescale, {**_OF_NUMBER, "to": Kind.NUMBER, "origin": Kind.NUMBER, "scale": Kind.NUMBER}
    ),
    "finitely-many": Rule(integrals.finitely_many, {"of": Kind.FORMULA, "points": Kind.NUMBERS}),
}
