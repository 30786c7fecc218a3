"""What proofs may use without proof: the facts in the registry, and those about finite classes."""

from functools import cache

from symlearn.kernel.functions.record import Lemma
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.language.terms import variables

_INTEGERS = ("n", "k", "d", "N", "K")  # H is a class, and other names are real

LEMMAS: dict[str, Lemma] = {
    **{name: lemma for function in REGISTRY.values() for name, lemma in function.facts.items()},
    "subset": Lemma("", "vc(H) <= points(H)"),
    "shattered": Lemma("", "2^vc(H) <= concepts(H)"),
    "labellings": Lemma("", "concepts(H) <= 2^points(H)"),
    "dual": Lemma("", "points(dual(H)) == concepts(H) and concepts(dual(H)) <= points(H)"),
    "sauer-shelah": Lemma("", "concepts(H) <= sauer(points(H), vc(H))", "Sauer 1972; Shelah 1972"),
    "assouad": Lemma("", "vc(dual(H)) < 2^(vc(H) + 1)", "Assouad 1983"),
    "assouad-converse": Lemma("", "vc(H) < 2^(vc(dual(H)) + 1)", "Assouad 1983"),
    "mistake-tree": Lemma("", "vc(H) <= littlestone(H) <= points(H)", "Littlestone 1988"),
    "halving": Lemma("", "2^littlestone(H) <= concepts(H)", "Littlestone 1988"),
}


def statement(given: str, show: str) -> Claim:
    """A claim whose variables have the sorts that their names suggest."""
    names = sorted(variables(parse_formula(f"({given or '0 < 1'}) and ({show})", Scope(classes=["H"]))))
    sorts = {"int": [x for x in names if x in _INTEGERS], "class": [x for x in names if x == "H"]}
    reals = [x for x in names if x not in (*_INTEGERS, "H")]
    return read_claim({**sorts, "real": reals, "given": [given] if given else [], "show": show})


@cache
def lemma_claim(name: str) -> Claim:
    return statement(LEMMAS[name].given, LEMMAS[name].show)
