"""A model: a meaning for each name of a claim, and how a certificate writes one.

Each number in it is a term, which may mention the claim's constants.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symlearn.kernel.checks.models.folding import Vector
from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.evidence import Json, demand, items, typed
from symlearn.kernel.evidence import field as read
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Sort, is_random
from symlearn.kernel.language.terms import TRUE, App, Formula, Num, Term, Var, variables

MAX_DIMENSION = 1000
Index = tuple[int, ...]


class Member(NamedTuple):
    """A variable, or one member of a sequence. With no index, a sequence stands for its other members."""

    name: str
    at: Index = ()

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.at))}]" if self.at else self.name


@dataclass(frozen=True)
class Quadratic:
    """height + dot(slope, u) + the sum of curvature[j]*u[j]^2/2."""

    height: Term
    slope: Vector
    curvature: Vector


class Sample(NamedTuple):
    """The value and the gradient of a function at one point."""

    at: Vector
    value: Term
    gradient: Vector


@dataclass(frozen=True, eq=False)
class JointLaw:
    """Finitely many outcomes, and the value of some random variables at each."""

    probabilities: tuple[Term, ...]
    values: dict[Member, tuple[Term, ...]]


class Atom(NamedTuple):
    probability: Term
    value: Term


@dataclass
class Model:
    """A number is held as a vector with one coordinate.

    The searches fill one in while it is read, so all reading goes through the methods.
    """

    dimension: int = 1
    entries: dict[str, dict[Index, Vector]] = field(default_factory=dict)
    rest: dict[str, Vector] = field(
        default_factory=dict
    )  # terms in the indices, or one term that is a vector
    invariant: Formula = TRUE  # of the sequences whose rest is a recurrence
    functions: dict[str, Quadratic | list[Sample]] = field(default_factory=dict)
    laws: list[JointLaw] = field(default_factory=list)  # independent of each other
    each: dict[str, tuple[Atom, ...]] = field(default_factory=dict)  # the law of independent members
    coupled: dict[Member, int] = field(default_factory=dict)  # the sign of the draw that they share

    def entry(self, member: Member) -> Vector | None:
        return self.entries.get(member.name, {}).get(member.at)

    def law(self, member: Member) -> JointLaw | None:
        return next((law for law in self.laws if member in law.values), None)

    def last_indices(self, name: str) -> Index | None:
        """In each position, the greatest index of a member that is listed; None if none is."""
        random = (*(member for law in self.laws for member in law.values), *self.coupled)
        listed = [*self.entries.get(name, ()), *(m.at for m in random if m.name == name and m.at)]
        return tuple(map(max, zip(*listed, strict=True))) if listed else None

    def samples(self, name: str, wanted: Vector) -> list[Sample]:
        """Those of a function, among which the point must be."""
        found = self.functions[name]
        return [] if isinstance(found, Quadratic) else found

    def guess(self, condition: Formula) -> bool:
        """Whether a condition on the constants is taken to hold. The guess must then be proved."""
        return True


def is_recurrence(claim: Claim, rest: Vector) -> bool:
    names = frozenset().union(*map(variables, rest))
    return any(claim.sorts[name].indices for name in names & claim.sorts.keys())


def index_scope(claim: Claim, name: str) -> Scope:
    """The scope of a sequence's rest: the claim's, with the indices under which it was declared."""
    scope = claim.scope
    for index in claim.sorts[name].indices:
        scope = scope.with_name(index, Sort.INT)
    return scope


def recurrent(claim: Claim, model: Model) -> list[str]:
    return [name for name, rest in model.rest.items() if is_recurrence(claim, rest)]


class _Reader:
    def __init__(self, claim: Claim, dimension: int) -> None:
        self.claim, self.dimension = claim, dimension
        self.constants = Scope(claim.named(Sort.CONSTANT))

    def numbers(self, written: object, count: int | None = None, scope: Scope | None = None) -> Vector:
        listed = [typed(x, str, "a number") for x in typed(written, list, "a row of numbers")]
        demand(count in (None, len(listed)), f"a row has {len(listed)} numbers, not {count}")
        return tuple(parse_term(x, scope or self.constants) for x in listed)

    def number(self, table: Json, key: str) -> Term:
        return parse_term(read(table, key, str), self.constants)

    def vector(self, table: Json, key: str) -> Vector:
        return self.numbers(read(table, key, list), self.dimension)

    def sort(self, name: str, *sorts: Sort) -> Sort:
        demand(name in self.claim.sorts, f"{excerpt(name)} is not declared")
        demand(self.claim.sorts[name].sort in sorts, f"{name} is not declared under {' or '.join(sorts)}")
        return self.claim.sorts[name].sort

    def member(self, written: str) -> Member:
        match parse_term(written, Scope(declared={})):
            case Var(name):
                return Member(name)
            case App("entry", (Var(name), *indices)):
                whole = [int(i.value) for i in indices if isinstance(i, Num) and i.value.denominator == 1]
                own = self.claim.sorts[name].indices if name in self.claim.sorts else ()
                if len(whole) == len(indices) == len(own) and str(Member(name, tuple(whole))) == written:
                    return Member(name, tuple(whole))
        raise InputError(f"{excerpt(written)} is not a variable or a member such as a[3] or L[1, 2]")

    def random(self, written: str) -> Member:
        member = self.member(written)
        demand(str(member) == written, f"{excerpt(written)} is not the name of a random variable")
        self.sort(member.name, Sort.RANDOM)
        return member

    def value(self, name: str, written: object, scope: Scope | None = None) -> Vector:
        if self.sort(name, Sort.INT, Sort.REAL, Sort.VECTOR) != Sort.VECTOR:
            return self.numbers([written], 1, scope)
        if scope and isinstance(written, str):
            return (parse_term(written, scope, "v"),)
        return self.numbers(written, self.dimension, scope)

    def entries(self, table: Json) -> Iterator[tuple[Member, Vector]]:
        for written, value in table.items():
            with located(written[:60]):
                member = self.member(written)
                found = self.value(member.name, value)
                wanted = len(self.claim.sorts[member.name].indices)
                demand(len(member.at) == wanted and str(member) == written, f"{member} is no entry")
                yield member, found

    def rest(self, name: str, written: object) -> Vector:
        self.sort(name, Sort.INT, Sort.REAL, Sort.VECTOR)
        indices = self.claim.sorts[name].indices
        with located(f"the rest of {name}"):
            found = self.value(name, written, index_scope(self.claim, name))
        demand(bool(indices) and not any(map(is_random, found)), f"{name} cannot have this rest")
        demand(len(indices) == 1 or not is_recurrence(self.claim, found), "a recurrence takes one index")
        return found

    def function(self, name: str, written: object) -> Quadratic | list[Sample]:
        self.sort(name, Sort.FUNCTION)
        if isinstance(written, dict):
            rows = (self.vector(written, key) for key in ("slope", "curvature"))
            return Quadratic(self.number(written, "height"), *rows)
        return [
            Sample(self.vector(row, "at"), self.number(row, "value"), self.vector(row, "gradient"))
            for row in items({name: written}, name, dict)
        ]

    def chances(self, table: Json) -> Vector:
        found = self.numbers(read(table, "probabilities", list))
        demand(bool(found), "a law has no outcome")
        return found

    def law(self, table: Json) -> JointLaw:
        chances = self.chances(table)
        values = read(table, "values", dict)
        return JointLaw(chances, {self.random(x): self.numbers(values[x], len(chances)) for x in values})

    def atoms(self, name: str, table: Json) -> tuple[Atom, ...]:
        self.sort(name, Sort.RANDOM)
        demand(self.claim.sorts[name].law is None, f"the claim fixes the law of {name}")
        chances = self.chances(table)
        return tuple(map(Atom, chances, self.numbers(read(table, "values", list), len(chances))))


KEYS = ("dimension", "values", "rest", "invariant", "functions", "laws", "each", "coupled")


def read_model(claim: Claim, table: Json) -> Model:
    for key in sorted(table.keys() - KEYS):
        raise InputError(f"{excerpt(key)} is not a key of a model")
    dimension = read(table, "dimension", int, 1)
    demand(1 <= dimension <= MAX_DIMENSION, f"the dimension must be from 1 to {MAX_DIMENSION:,}")
    reader = _Reader(claim, dimension)
    model = Model(
        dimension,
        rest={name: reader.rest(name, x) for name, x in read(table, "rest", dict, {}).items()},
        functions={name: reader.function(name, x) for name, x in read(table, "functions", dict, {}).items()},
        laws=[reader.law(law) for law in items(table, "laws", dict, required=False)],
        each={
            x: reader.atoms(x, typed(law, dict, "a law")) for x, law in read(table, "each", dict, {}).items()
        },
        coupled={
            reader.random(x): typed(s, int, "a sign") for x, s in read(table, "coupled", dict, {}).items()
        },
    )
    for member, value in reader.entries(read(table, "values", dict, {})):
        model.entries.setdefault(member.name, {})[member.at] = value
    for name in claim.named(Sort.FUNCTION):
        demand(name in model.functions, f"the model has no function {name}")
    if "invariant" in table:
        names = recurrent(claim, model)
        demand(bool(names), "an invariant needs a recurrence")
        invariant = parse_formula(read(table, "invariant", str), index_scope(claim, names[0]))
        demand(not is_random(invariant), "an invariant cannot be random")
        model = replace(model, invariant=invariant)
    return model
