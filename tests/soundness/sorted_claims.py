"""Random claims about sequences, vectors, functions and random variables, and random models of them.

A shape has holes: <r> is a number, <v> a vector, <c> a condition, <k> an integer that is not random, and
<range> two limits. # is a new bound variable, which the holes in capitals may mention.
"""

import re
from dataclasses import dataclass, replace

from .evaluator import SIGNS, free, operators, parse
from .models import declarations, written

NUMBERS = ["0", "0", "1", "1", "2", "3", "(1/2)", "(-1)", "(-2)"]
BOUND_NAMES = [
    "i",
    "i",
    "i",
    "j",
    "t",
    "n",
    "x",
    "i1",
    "w",
]  # some hide a variable, or a name of the kernel's
PLAIN = ["(<r> + <r>)", "(<r> - <r>)", "(<r>*<r>)", "(<r>)^2", "(-<r>)", "abs(<r>)", "max(<r>, <r>)"]
PLAIN += ["sum(<R>, (#, <range>))"] * 4 + ["prod(<R>, (#, <range>))", "indicator(<c>)", "floor(<r>)"]
PARTIAL = ["(<r>/<r>)", "(1/<r>)", "(<r>)^(-2)", "(<r>)^(<k>)", "sqrt(<r>)", "factorial(<r>)", "ln(<r>)"]
PARTIAL += ["max(<R>, (#, <range>))", "min(<R>, (#, <range>))", "a[floor(1/<k>)]", "a[2^<k>]"]
COMMON = {
    "k": ["<name>"] * 8
    + ["(<name> + 1)", "(<name> - 1)", "(3 - <name>)", "2*<name>", "0", "1", "2", "m[<name>]"],
    "range": ["1, <k>"] * 4 + ["0, 2", "1, 3", "<k>, 3", "<k>, <k>", "2, 1", "2, 2", "1, 6"],
    "c": ["<r> <op> <r>"] * 8
    + ["(<c> and <c>)", "(<c> or <c>)", "not (<c>)"]
    + ["all(<C>, (#, <range>))", "any(<C>, (#, <range>))"] * 2,
    "op": [*SIGNS, "<=", ">="],
    "v": ["(<v> + <v>)", "(<v> - <v>)", "(<r>*<v>)", "(-<v>)", "sum(<V>, (#, <range>))", "grad(f, <v>)"],
}
LEAVES = {
    "r": ["<name>", "<name>", "x", "<number>", "<number>"],
    "v": ["u", "v", "g[<k>]"],
    "c": ["<r> <op> <r>"],
}
ENDLESS = ["all(<C>, (#, <k>, oo))", "any(<C>, (#, 1, oo))", "all(<C>, (#, 1, oo))"]
ON_REALS = ["all(<r> <op> y*<r>, y)", "any(y^2 <op> <r>/y, y)", "all(y <= 0 or <r> <op> <r>*y^2, y)"]


@dataclass(frozen=True)
class Theme:
    shapes: dict
    leaves: dict

    def plus(self, **shapes):
        return replace(self, shapes={**self.shapes, **{k: self.shapes[k] + x for k, x in shapes.items()}})

    @property
    def partial(self):
        """With terms that may have no value."""
        return self.plus(r=PARTIAL, v=["(<v>/<r>)"], range=["1, <k>/2", "x, 3"])


def _theme(shapes, leaves, conditions=()):
    return Theme(COMMON | {"r": PLAIN + shapes}, LEAVES | {"r": LEAVES["r"] + leaves}).plus(
        c=list(conditions)
    )


SEQUENCES = _theme([], ["a[<k>]"] * 4 + ["m[<k>]", "L[<k>, <k>]"])
VECTORS = _theme(
    ["dot(<v>, <v>)"] * 6 + ["norm(<v>)", "norm(<v>)^2", "f(<v>)"] * 2,
    ["a[<k>]", "dot(<v>, <v>)"],
    ["<v> == <v>", "<v> != 0"],
)
CHANCE = _theme(
    ["E[<r>]"] * 6 + ["Pr[<c>]"] * 4 + ["Var[<r>]"], ["X", "X", "Y", "N", *["Z[<k>]", "B[<k>]"] * 3]
)
THEMES = [SEQUENCES, SEQUENCES, VECTORS, CHANCE, CHANCE]


def fill(rng, shape, theme, depth=2, names=("n", "i"), index=None):
    index = index or rng.choice(BOUND_NAMES)

    def hole(match):
        kind, inside = match[1].lower(), (*names, index, index, index) if match[1].isupper() else names
        if kind in ("name", "number"):
            return rng.choice(inside if kind == "name" else NUMBERS)
        if kind in theme.leaves and (depth <= 0 or rng.random() < 0.15):
            return fill(rng, rng.choice(theme.leaves[kind]), theme, depth - 1, inside)
        chosen = rng.choice(theme.shapes[kind])
        return fill(rng, chosen, theme, depth if chosen == "<r> <op> <r>" else depth - 1, inside)

    return re.sub(r"<(\w+)>", hole, shape.replace("#", index))


PROPERTIES = ["convex", "smooth(2)", "convex, smooth(1)", "strongly_convex(1), smooth(2)", "lipschitz(2)"]
PROPERTIES += ["smooth(x), convex", "strongly_convex(1/x), smooth(2)", "smooth(2), smooth(1)"]
LAWS_OF_B = [
    "bernoulli(1/2)",
    "bernoulli(1/3)",
    "rademacher",
    "bernoulli(x)",
    "bernoulli(1/i)",
    "bernoulli(1/x)",
]
LAWS_OF_N = ["binomial(2, 1/3)", "binomial(n, 1/2)", "binomial(2, x)", "bernoulli(1/2)"]


def claim_of(rng, given, show, *others):
    """A table that declares the names in these formulas."""
    trees = [parse(text) for text in (*given, show, *others)]
    used = {"x", "n", "i"}.union(*map(free, trees), *map(operators, trees))
    lines = {
        "exists": ["C"],
        "int": ["n", "i", "m[t]"],
        "real": ["x", "a[t]", "L[t, i]"],
        "vector": ["u", "v", "g[t]"],
        "function": [f"f: {rng.choice(PROPERTIES)}"],
        "random": ["X", "Y", "Z[t]", f"B[i] ~ {rng.choice(LAWS_OF_B)}", f"N ~ {rng.choice(LAWS_OF_N)}"],
        "independent": [name for name in "XYZBN" if rng.random() < 0.7],
    }
    table = {key: [line for line in found if line[0] in used] for key, found in lines.items()}
    return {key: x for key, x in {**table, "given": list(given), "show": show}.items() if x}


VALUES = ["0", "0", "1", "1", "1", "2", "3", "-1", "-2", "1/2", "1/2"]
WHOLE = ["0", "1", "1", "2", "2", "3", "3", "4", "-1"]
CHANCES = [["1/2", "1/2"], ["1/3", "2/3"], ["1/4"] * 4, ["1/2", "1/3", "1/6"]]
RESTS = ["1", "-1", "#", "#^2", "(-1)^#", "1/2 - #"]
RECURRENCES = [
    "@[# - 1]",
    "@[# - 1] + 1",
    "-@[# - 1]",
    "2*@[# - 1] - @[# - 2]",
    "@[# - 1]^2/(1 + @[# - 1]^2)",
]


def random_model(rng, claim, values=VALUES):
    """One that nearly always meets the declarations. It may not meet the hypotheses."""
    dimension, chances = rng.choice([1, 2, 2, 3]), rng.choice(CHANCES)
    model = {"dimension": dimension, "values": {}, "rest": {}, "functions": {}, "each": {}}
    joint = {}

    def row(length, pool=VALUES):
        return rng.choices(pool, k=length)

    def one(sort):
        if sort == "vector":
            return row(dimension)
        return rng.choice(WHOLE if sort == "int" and rng.random() < 0.99 else values)

    for sort, name, indices, named in declarations(claim):
        listed = [
            [k, *(rng.choice([1, k]) for _ in indices[1:])]
            for k in range(rng.choice([0, 1]), rng.randrange(5))
        ]
        members = [written(name, at) for at in listed] if indices else [name]
        if sort == "function":
            flat = ["0"] if any(own[0] == "lipschitz" for own in named) else ["1", "1", "1", "2", "0", "-1"]
            model["functions"][name] = {
                "height": one("real"),
                "slope": row(dimension),
                "curvature": row(dimension, flat),
            }
        elif sort != "random":
            model["values"] |= {member: one(sort) for member in members}
            if indices and rng.random() < 0.7:
                rules = RESTS + (RECURRENCES if members and len(indices) == 1 and sort == "real" else [])
                rest = row(dimension, RESTS) if sort == "vector" else rng.choice(rules)
                model["rest"][name] = _spelt(rest, name, indices[0])
        elif named:
            if named[0][0] == "bernoulli" and rng.random() < 0.15:
                joint |= {member: row(len(chances), ["0", "1"]) for member in members[:2]}
        elif rng.random() < (0.85 if name in claim.get("independent", ()) else 0.3):
            own = rng.choice(CHANCES[:2] * 20 + [["1/2", "1/3"], ["0", "1"]])
            model["each"][name] = {"probabilities": own, "values": row(2)}
        else:
            joint |= {member: row(len(chances)) for member in rng.choice([members, members, [name]])}
    return model | ({"laws": [{"probabilities": chances, "values": joint}]} if joint else {})


def _spelt(rest, name, index):
    if isinstance(rest, list):
        return [_spelt(part, name, index) for part in rest]
    return rest.replace("#", index).replace("@", name)
