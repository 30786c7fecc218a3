"""The kernel under test. No other file of the generator imports symlearn, and only text crosses this one.

It also finds the kernel of the first release, whose modules had other names, if that is first on the path.
"""

import sys
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple
from unittest.mock import patch

from flint import fmpq

from symlearn.kernel.errors import InputError, Rejected, Undecided, Undefined

FIRST_RELEASE = find_spec("symlearn.kernel.scalar") is None
REFUSALS = (InputError, Rejected, Undecided, Undefined)


def _module(name, at_first):
    return import_module(f"symlearn.kernel.{at_first if FIRST_RELEASE else name}")


_claims = _module("language.claims", "claims")
_parser = _module("language.parser", "parser")
_evaluate = _module("evaluation.evaluate", "evaluate")
_replay = _module("scalar.replay", "proof.replay")
_domains = _module("scalar.domains", "proof.domains")
_context = _module("scalar.context", "proof.context")
_least = _module("checks.least.condition", "least.condition")
verify = _module("checks.verify", "verify").verify
replay = _module("checks.proof", "proof.replay").replay
RULES = _replay.RULES
LEMMAS = _module("scalar.library", "proof.library").LEMMAS
FUNCTIONS = {*_parser.SIGNATURES, *(() if FIRST_RELEASE else _module("functions.registry", "").REGISTRY)}

if not FIRST_RELEASE:
    from symlearn.kernel.checks.models import check as _models
    from symlearn.kernel.language.printer import text as _text
    from symlearn.kernel.logic import normal as _normal
    from symlearn.kernel.logic import replay as _derivations
    from symlearn.kernel.logic import theorems as _theorems

    FORMAT_2_RULES = _derivations.RULES

# Each constant that switches from one algorithm to another, with values that small inputs get past.
THRESHOLDS = {
    "long_sums.LONG": [2, 6],
    "long_sums.TERMS_PER_BLOCK": [1],
    "long_sums._SHORT": [1, 2],
    "long_sums.ORDER": [2, 6],
    "long_sums._TOLERANCE": [fmpq(1, 4), fmpq(1, 2**12)],
    "MAX_UNROLLED": [1, 2],
    "MAX_FACTORED_DEGREE": [1, 2],
    "MAX_REGROUPED": [3],
    "intervals.PRECISION": [12],
    "_EXACT_BITS": [4],
    "_EXACT_BITS_PER_PRECISION_BIT": [Fraction(1, 32)],
    "SHORT_TAIL": [1, 2],
    "binomial_tail._DEEPEST": [1],
    "moving_tails.NARROW": [1],
    "spanner._BLOCKS": [2],
    "spanner._FEW": [2, 4],
    "growth._SHORT": [2],
    "instances._ROUGH": [1],
}
PATIENCE = {"models.ranges._LONGEST": 12}  # always lowered, since nested endless ranges would take minutes
FORMAT_2_THRESHOLDS = {"models.ranges._SHORT": [0, 1], "normal.MAX_POWER": [1, 2], "truth._OPENING": [1]}


def _kernel_modules():
    return [module for name, module in sorted(sys.modules.items()) if name.startswith("symlearn.kernel.")]


def holders(threshold):
    """The module that defines the constant, and those that import it."""
    home, _, name = threshold.rpartition(".")
    having = [module for module in _kernel_modules() if name in vars(module)]
    values = [vars(module)[name] for module in having if module.__name__.endswith(home)]
    shared = not name.startswith("_")
    return [m for m in having if m.__name__.endswith(home) or (shared and vars(m)[name] in values)]


def _forget():
    for module in _kernel_modules():
        for found in vars(module).values():
            if hasattr(found, "cache_clear"):
                found.cache_clear()
    _context.PLAIN.__init__(frozenset(), ())


@contextmanager
def lowered(thresholds):
    """Run the kernel with these constants, and with nothing remembered from other values of them."""
    with ExitStack() as patches:
        for threshold, low in thresholds.items():
            for module in holders(threshold):
                patches.enter_context(patch.object(module, threshold.rpartition(".")[2], low))
        _forget()
        patches.callback(_forget)
        yield


def value(text, point, bits):
    """The ends of an interval around the term's value; "undefined"; or "huge"."""
    term = _parser.parse_term(text, _parser.Scope(classes=["H"]))
    point = {name: tuple(map("".join, x)) if type(x) is frozenset else x for name, x in point.items()}
    try:
        found = _evaluate.value(term, point, _evaluate.Effort(precisions=(128, 512), terms=5000), bits)
    except Undefined:
        return "undefined"
    if isinstance(found, Fraction):
        return found, found
    parts = [part.man_exp() for part in (found.mid(), found.rad())]
    if any(abs(exponent) > 100_000 for _, exponent in parts):
        return "huge"
    middle, radius = (int(mantissa) * Fraction(2) ** int(exponent) for mantissa, exponent in parts)
    return middle - radius, middle + radius


def lemma_sorts(name):
    claim = _module("scalar.library", "proof.library").lemma_claim(name)
    return {"int": claim.integers, "real": claim.reals, "class": claim.classes}


def truth_on_range(claim, first, last):
    """Whether a condition on one integer is "true", "false" or "undefined" throughout the range."""
    found = _least.Condition(_claims.read_claim(claim), _evaluate.Effort(terms=5000)).on(first, last)
    if found is None:
        raise Undecided("it may vary")
    return found


def with_side_proofs(certificate):
    """A model's certificate, with a proof of each side claim that needs no step."""
    claim, proofs = _claims.read_claim(certificate["claim"]), []

    def proved(side):
        if plain := not _domains.obligations(side):
            proofs.append({"format": 1, "kind": "proof", "claim": side.table, "steps": []})
        return plain

    truth = _models.Truth(proved=proved, witnesses=_models.read_witnesses(claim, certificate))
    model = _models.read_model(claim, certificate["model"])
    with suppress(*REFUSALS):
        _models.verdict(claim, model, truth, exact=certificate["verdict"] == "undefined")
    return {**certificate, "proofs": proofs}


def _statement(claim):
    return _theorems.theorem(_claims.read_claim(claim), {})


def normal_form(claim, term):
    return _text(_normal.normal_term(_parser.parse_term(term, _statement(claim).scope)))


def assumed_and_owed(claim):
    """What a proof of format 2 starts from, and what it must show."""
    statement = _statement(claim)
    return [list(map(_text, part(statement))) for part in (_theorems.assumptions, _theorems.obligations)]


class Inference(NamedTuple):
    premises: list[str]
    conclusion: str
    variable: str | None
    assumed: list[str]  # by its block
    goal: str | None


def inference(claim, step, lemmas):
    """What a step of format 2 needs and gives. The lemmas are taken as proved."""
    used = []
    if step["rule"] == "lemma":
        lemma = lemmas[step["claim"]]
        used, step = (
            [_derivations.Derivation(_claims.read_claim(lemma), _statement(lemma))],
            {**step, "claim": 0},
        )
    _, found = _derivations.infer(step, _statement(claim).scope, used)
    block = (list(map(_text, found.block.assumed)), _text(found.block.goal)) if found.block else ([], None)
    name = found.variable and found.variable[0]
    return Inference(list(map(_text, found.premises)), _text(found.conclusion), name, *block)


class Proof:
    """A proof that has been begun: the goals that the claim starts from."""

    def __init__(self, claim, using):
        self.claim, read = claim, _claims.read_claim(claim)
        self._replay = _replay.Replay(read, used=[replay(lemma) for lemma in using])
        self.goals = [Goal(goal) for goal in _domains.obligations(read)]

    def infer(self, step, goal):
        """The goals that the step leaves, and whether it was recorded as unchecked."""
        before = len(self._replay.unchecked)
        left = _replay.infer(step, goal.original, self._replay).subgoals
        return [Goal(later) for later in left], len(self._replay.unchecked) > before


class Goal:
    """A goal of the kernel, as text."""

    def __init__(self, original):
        self.original, self.op = original, original.show.op
        self.names, self.integers = original.free, original.integers
        self.numbers = sorted(self.names - {"H"})

    @cached_property
    def given(self):
        return list(map(condition_text, self.original.given))

    @cached_property
    def expression(self):
        return expression_text(self.original.show.expr)

    @property
    def show(self):
        return f"{self.expression} {self.op} 0"

    @property
    def expressions(self):
        """What the hypotheses compare with 0."""
        return [expression_text(known.expr) for known in self.original.facts]

    @cached_property
    def atoms(self):
        """The operator and the text of each variable and function's value outside the bodies of sums."""
        found = [a for known in (self.original.show, *self.original.facts) for a in known.expr.inside]
        return [(a.op, f"sqrt{_atom_text(a)}" if a.op == "root" else _atom_text(a)) for a in found]

    def __str__(self):
        return goal_text(self.original)


def expression_text(e):
    """A normal form in the claim language, with the same domain. It does not use the kernel's printer."""
    summands = []
    for monomial, coefficient in sorted(e.terms.items(), key=lambda term: (not term[0], term[0])):
        factors = [_power_text(atom, exponent) for atom, exponent in monomial]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, str(abs(coefficient)))
        summands.append(("- " if coefficient < 0 else "+ ") + "*".join(factors))
    return " ".join(summands).removeprefix("+ ") or "0"


def _power_text(atom, exponent):
    if exponent == 1:
        return _atom_text(atom)
    return f"{_atom_text(atom)}^({exponent})"


def _atom_text(atom):
    args = [expression_text(arg) for arg in atom.args]
    if atom.op == "var":
        return str(atom)
    if atom.op in ("root", "poly"):  # these stand for their arguments, and carry the exponent
        return f"({args[0]})"
    if atom.op == "^":
        return f"(({args[0]})^({args[1]}))"
    if atom.op in ("sum", "prod"):
        return f"{atom.op}({args[0]}, ({', '.join(args[1:])}))"
    return f"{atom.op}({', '.join(args)})" if args else atom.op


def condition_text(condition):
    if hasattr(condition, "expr"):
        return f"{expression_text(condition.expr)} {condition.op} 0"
    if not condition.parts:
        return "0 == 0" if condition.every else "0 != 0"
    return "(" + (" and " if condition.every else " or ").join(map(condition_text, condition.parts)) + ")"


def goal_text(goal):
    parts = [condition_text(goal.show)]
    if goal.given:
        parts.append("given " + "; ".join(map(condition_text, goal.given)))
    if goal.integers:
        parts.append("integer " + ", ".join(sorted(goal.integers)))
    return " | ".join(parts)
