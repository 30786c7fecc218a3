"""Warnings that a claim may not say what its author meant, each with the likely meaning."""

import unicodedata
from collections.abc import Iterator
from itertools import combinations

from symlearn.kernel.checks.counterexample import Instance, read_point
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    And,
    App,
    Formula,
    Not,
    Or,
    Var,
    bound_name,
    children,
    nodes,
    subterms,
    variables,
)

# Greek and Cyrillic letters, and the Latin ones from which most fonts do not tell them.
_TWINS = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухіјѕ∆ɛ", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxijsΔε")
_SPELT = {"eps": "epsilon", "lamda": "lambda"}  # the second is Unicode's spelling
_NOT_CONSTANTS = {"Pi": "write pi", "PI": "write pi", "oo": "", "inf": "", "infty": "", "infinity": ""}
_EFFORT = Effort((128, 512), terms=20_000)
_MOST_OF_A_KIND = 5


class ClaimWarning(UserWarning):
    """A claim may not say what its author meant."""


def claim_warnings(claim: Claim) -> tuple[str, ...]:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim_warnings(read_claim({"real": ["E", "t"], "show": "1 + t <= E^t"}))
    ("E is a variable here, and not Euler's number; for that, write exp(t)",)
    """
    whole = And((*claim.given, claim.show))
    kinds = (
        _frozen_indices(whole),
        _mistaken_constants(claim, whole),
        _lookalikes(claim, whole),
        _called(claim, whole),
    )
    return tuple(warning for kind in kinds for warning in list(dict.fromkeys(kind))[:_MOST_OF_A_KIND])


def _subscripts(name: str) -> tuple[str, list[str]]:
    """
    >>> _subscripts("L_t_i"), _subscripts("aₜ")
    (('L', ['t', 'i']), ('a', ['t']))
    """
    written = "".join(
        f"_{unicodedata.normalize('NFKC', c)}" if unicodedata.decomposition(c).startswith("<sub>") else c
        for c in name
    )
    stem, *subscripts = written.split("_")
    return stem, subscripts


def _frozen_indices(whole: Formula) -> Iterator[str]:
    indices = {bound_name(node) for node in nodes(whole)}
    for node in nodes(whole) if len(indices) > 1 else ():
        if (index := bound_name(node)) is None:
            continue
        for name in sorted(variables(children(node)[0]) - indices):
            stem, subscripts = _subscripts(name)
            if len(subscripts) == 1 and set(subscripts[0]) <= indices:  # as in a_ij
                subscripts = list(subscripts[0])
            if stem and index in subscripts:
                entry = f"{stem}[{', '.join(subscripts)}]"
                yield f"{name} is one variable, and does not vary with {index}; for a sequence, write {entry}"


def _mistaken_constants(claim: Claim, whole: Formula) -> Iterator[str]:
    def bases(formula: Formula) -> list[App]:
        return [t for t in subterms(formula) if isinstance(t, App) and t.op == "^" and t.args[0] == Var("E")]

    hypotheses = And(claim.given)
    if "E" in claim.sorts and sum(t == Var("E") for t in subterms(hypotheses)) == len(bases(hypotheses)):
        for power in bases(whole)[:1]:
            yield f"E is a variable here, and not Euler's number; for that, write exp({text(power.args[1])})"
    for name in sorted(claim.sorts.keys() & _NOT_CONSTANTS):
        advice = _NOT_CONSTANTS[name] or "infinity can only be a limit of a sum, an integral or a quantifier"
        yield f"{name} is a variable here, and not a constant; {advice}"


def _look(name: str) -> str:
    return unicodedata.normalize("NFKC", name).translate(_TWINS)


def _sound(name: str) -> str:
    """A Greek letter by its name."""
    words = unicodedata.name(name, "").lower().split() if len(name) == 1 else []
    if words[:1] != ["greek"]:
        return _SPELT.get(name, name)
    spelt = _SPELT.get(words[-1], words[-1])
    return spelt.title() if name.isupper() else spelt


def _described(name: str) -> str:
    unusual = [f"U+{ord(c):04X} {unicodedata.name(c, '').lower()}" for c in name if not c.isascii()]
    return f"{name} ({', '.join(unusual[:2])})" if unusual else name


def _lookalikes(claim: Claim, whole: Formula) -> Iterator[str]:
    names = [*claim.sorts, *claim.scope.abbreviations, *filter(None, map(bound_name, nodes(whole))), "e"]
    groups: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        groups.setdefault(_sound(_look(name)), []).append(name)
    for a, b in (pair for group in groups.values() for pair in combinations(group[:3], 2)):
        if _look(a) == _look(b):
            yield f"{_described(a)} and {_described(b)} look alike, but are two names; use only one"
        elif not (a + b).isascii():
            yield f"{a} and {b} are read as two names; if they are one, spell it in one way"


def _called(claim: Claim, whole: Formula) -> Iterator[str]:
    for term in subterms(whole):
        if (
            isinstance(term, App)
            and term.op in claim.sorts
            and (call := text(term)).startswith(f"{term.op}(")
        ):
            product = call.replace("(", "*(", 1)
            if len(term.args) == 1:
                yield f"{call} calls the function {term.op}; to multiply by the variable, write {product}"


def order_warnings(claim: Claim, certificate: Json | None) -> Iterator[str]:
    """If a claim is undefined at a point only because a guard comes after the term that it should guard."""
    if certificate is None or not claim.is_scalar:
        return
    instance, guards = Instance(read_point(claim, certificate), _EFFORT), list[Formula]()
    try:
        outside = any(_truth(part, instance, guards) is False for part in claim.given)
        if not outside:
            guards.clear()
        if (outside or _truth(claim.show, instance, guards) is not None) and guards:
            yield (
                "the order decides this verdict, since and and or guard from the left; "
                f"write {text(guards[-1])} first"
            )
    except Undecided:
        return


def _truth(formula: Formula, instance: Instance, guards: list[Formula]) -> bool | None:
    """The truth in Kleene's logic, where order plays no part. A part that decides too late joins `guards`."""
    match formula:
        case Not(part):
            return None if (inner := _truth(part, instance, guards)) is None else not inner
        case And(parts) | Or(parts):
            decisive, undefined = isinstance(formula, Or), False
            for part in parts:
                if (found := _truth(part, instance, guards)) is decisive:
                    guards += [part] if undefined else []
                    return decisive
                undefined = undefined or found is None
            return None if undefined else not decisive
    try:
        return instance.holds(formula)
    except Undefined:
        return None
