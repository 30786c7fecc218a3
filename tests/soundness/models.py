"""What a model means, for the second evaluator. It follows docs/counterexamples.md, for finite laws."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from math import prod

from .evaluator import Undrawn, parse, status, value, verdict
from .functions import ONE, ZERO, binomial_masses
from .reals import NoValue, Unsure, exact, sign
from .vectors import Quadratic, Vector

SORTS = ("int", "real", "vector", "function", "random")


class NoModel(Exception):
    """It breaks a declaration, or a number in it has no value."""


def must(condition):
    if not condition:
        raise NoModel


def declarations(claim):
    """The sort, name and indices of each variable, and the terms of its law or properties."""
    for sort in SORTS:
        for line in claim.get(sort, ()):
            head, _, rest = line.replace("~", ":").partition(":")
            _, name, *indices = parse(head) if "[" in head else (None, head.strip())
            named = parse(f"listed({rest})")[1:]
            yield sort, name, indices, [(x,) if type(x) is str else x for x in named]


def written(name, at):
    return f"{name}[{', '.join(map(str, at))}]" if at else name


class Meaning:
    """`point` gives each name of the claim its meaning. It raises NoModel as late as a member is reached."""

    def __init__(self, claim, model, constants=(), total=False):
        self.claim, self.model, self.in_range = claim, model, True
        self.point = {**dict(constants), **({"total": True} if total else {})}
        self.entry = cache(self.entry)
        declared = list(declarations(claim))
        for sort, name, indices, named in declared:
            if sort == "random":
                self.point[name] = partial(self.random, name, tuple(indices), named and named[0])
            elif sort != "function":
                self.point[name] = lambda _, *at, own=(sort, name, tuple(indices)): self.entry(*own, at)
        for sort, name, _, properties in declared:
            if sort == "function":
                self.point[name] = self.function(model["functions"][name], properties)
        for law in (*model.get("laws", ()), *model.get("each", {}).values()):
            chances = self.numbers(law["probabilities"])
            must(all(p > 0 for p in chances) and sum(chances) == 1)
        for law in model.get("laws", ()):
            self.check_independence(law)

    def numbers(self, texts, **indices):
        try:
            return Vector(value(parse(text), {**self.point, **indices}) for text in texts)
        except NoValue:
            raise NoModel from None

    def entry(self, sort, name, indices, at):
        text = self.model["values"].get(written(name, at))
        if text is None:
            text = self.model.get("rest", {}).get(name, "0")
            if type(text) is str and "[" in text:  # a recurrence, which starts after the last listed member
                listed = [
                    int(key[len(name) + 1 : -1]) for key in self.model["values"] if key.startswith(f"{name}[")
                ]
                must(listed)
                text = text if at[0] > max(listed) else "0"
        bound = dict(zip(indices, map(Fraction, at), strict=True))
        if type(text) is list:
            return self.numbers(text, **bound)
        (found,) = self.numbers([text], **bound)
        must(sort != "int" or (exact(found) and found.denominator == 1))
        return found

    def function(self, table, properties):
        found = Quadratic(
            *self.numbers([table["height"]]), *(self.numbers(table[x]) for x in ("slope", "curvature"))
        )
        strictly = {name: x for name, x in self.point.items() if name != "total"}
        for name, *args in properties:
            if all(status((">=", x, ZERO), strictly) == "true" for x in args):
                sizes = [value(x, strictly) for x in args]
                if not all(map(exact, sizes)):
                    raise Unsure
                must(found.has(name, *sizes))
            else:
                self.in_range = False
        return found

    def distribution(self, law, keys):
        """The probability of each row of values that these members of a joint law take."""
        found, rows = Counter(), zip(*(self.numbers(law["values"][key]) for key in keys), strict=True)
        for p, row in zip(self.numbers(law["probabilities"]), rows, strict=True):
            found[row] += p
        return found

    def check_independence(self, law):
        keys = [key for key in law["values"] if key.partition("[")[0] in self.claim.get("independent", ())]
        must(not any(indices and name in keys for _, name, indices, _ in declarations(self.claim)))
        apart = [self.distribution(law, [key]) for key in keys]
        for row, p in self.distribution(law, keys).items() if keys else ():
            must(p == prod(own[x,] for own, x in zip(apart, row, strict=True)))

    def fixed_law(self, law, bound):
        """Its values and their probabilities. It raises NoValue if a parameter is out of range."""
        name, *args = law
        parameters = [value(x, {**self.point, **bound}) for x in args]
        if name == "rademacher":
            return {-ONE: ONE / 2, ONE: ONE / 2}
        if name not in ("bernoulli", "binomial"):
            raise Unsure
        masses = binomial_masses(*([ONE] if name == "bernoulli" else []), *parameters)
        return {Fraction(k): p for k, p in enumerate(masses) if sign(p)}

    def random(self, name, indices, law, point, *at):
        def outcome(source, chances, values):
            if source not in point["drawn"]:
                raise Undrawn(source, chances)
            return values[point["drawn"][source]]

        try:
            atoms = law and self.fixed_law(law, dict(zip(indices, map(Fraction, at), strict=True)))
        except NoValue:
            if "total" in point:
                return ZERO
            raise
        for key in (written(name, at), name):
            for number, joint in enumerate(self.model.get("laws", ())):
                if key in joint["values"]:
                    must(not law or self.distribution(joint, [key]) == {(x,): p for x, p in atoms.items()})
                    return outcome(
                        number, self.numbers(joint["probabilities"]), self.numbers(joint["values"][key])
                    )
        if law:
            return outcome((name, at), list(atoms.values()), list(atoms))
        own = self.model.get("each", {}).get(name, {"probabilities": ["1"], "values": ["0"]})
        return outcome((name, at), self.numbers(own["probabilities"]), self.numbers(own["values"]))


def model_verdict(claim, model, constants=()):
    """As `verdict`, or "not a model". A property with an argument out of range is an undefined hypothesis."""
    try:
        meaning = Meaning(claim, model, constants)
        broken = [] if meaning.in_range else ["1/0 > 0"]
        return verdict({**claim, "given": [*claim.get("given", ()), *broken]}, meaning.point)
    except NoModel:
        return "not a model"
    except Unsure:
        return "unsure"
