"""Random steps of format 2. Each rule has shapes for its choices, in the language of `sorted_claims`."""

from .sorted_claims import BOUND_NAMES, CHANCE, THEMES, VECTORS, claim_of, fill

# True claims, each with shapes for the values of its variables.
_INSTANCES = [
    ({"int": ["i"], "given": ["i > 0"], "show": "i >= 1"}, {"i": "<r>"}),
    ({"real": ["y"], "given": ["y != 0"], "show": "y*(1/y) == 1"}, {"y": "<r>"}),
    ({"real": ["y"], "show": "sum(y*i, (i, 1, 2)) == 3*y and all(y - t < y, (t, 1, 2))"}, {"y": "<r>"}),
    ({"real": ["y"], "show": "Var[y] == 0"}, {"y": "<r>"}),
    ({"int": ["b[t]"], "show": "floor(b[1]) == b[1]"}, {"b[#]": "<R>"}),
    (
        {"int": ["j"], "real": ["b[t]"], "given": ["all(b[i] <= 0, (i, 0, 2))", "0 <= j <= 2"],
         "show": "b[j] <= 0"},
        {"j": "<r>", "b[#]": "<R>"},
    ),
    ({"vector": ["p[t]"], "show": "dot(p[1], p[2])^2 <= norm(p[1])^2*norm(p[2])^2"}, {"p[#]": "<V>"}),
    (
        {"real": ["b"], "vector": ["p"], "function": ["h: smooth(b)"], "given": ["b >= 0"],
         "show": "norm(grad(h, p) - grad(h, 0))^2 <= b^2*norm(p)^2"},
        {"b": "<number>", "p": "<v>", "h": "f"},
    ),
    (
        {"vector": ["p"], "function": ["h: convex"], "show": "h(p) >= h(0) + dot(grad(h, 0), p)"},
        {"p": "<v>", "h": "f"},
    ),
    ({"real": ["y"], "random": ["U"], "show": "E[y*U] == y*E[U]"}, {"y": "<r>", "U": "<r>"}),
    (
        {"random": ["U", "V"], "independent": ["U", "V"], "show": "E[U*V] == E[U]*E[V]"},
        {"U": "<r>", "V": "<r>"},
    ),
    ({"random": ["U[t]"], "independent": ["U"], "show": "E[U[1]*U[2]] == E[U[1]]*E[U[2]]"}, {"U[#]": "<R>"}),
    (
        {"real": ["p[t]"], "random": ["U[i] ~ bernoulli(p[i])"], "given": ["0 <= p[2] <= 1"],
         "show": "E[U[2]] == p[2]"},
        {"p[#]": ["1/2", "1/3", "x", "1/x", "1/#"], "U[#]": ["B[<NAME>]", "B[<K>]", "N"]},
    ),
]  # fmt: skip
LEMMAS = [claim for claim, _ in _INSTANCES]

_ALL, _ANY = "all(<C>, (#, <range>))", "any(<C>, (#, <range>))"
_SUM, _PRODUCT = "sum(<R>, (#, <range>))", "prod(<R>, (#, <range>))"
_EXTREMES = ["max(<R>, (#, <range>))", "min(<R>, (#, <range>))"]
_AMOUNT, _FLAG, _PLACE = ["<k>", "<k>", "<r>"], [False, True], [0, 0, 1]
_NEW, _RELATION = ["z", "z", "j", "t", "n"], [">=", ">", "=="]
_OLD = ["x", "n", "i", "<number>", "a[<k>]", "X", "n + 1"]
_COMBINATION = {"weights": ("<number>", "<r>"), "of": ("<r>", "<r>")}
_MEMBER = ["N", "B[<k>]"]

# A list offers alternatives, and a tuple is a choice that is itself a list.
STEPS = {
    "logic": {"given": ("<c>", "<c>"), "then": "<c>"},
    "assume": {"that": "<c>", "then": "<c>"},
    "instance": {"of": [_ALL, "all(<C>, (#, <k>, oo))"], "at": _AMOUNT},
    "witness": {"of": _ANY, "at": _AMOUNT},
    "obtain": {"of": _ANY, "name": _NEW},
    "generalise": {"of": _ALL, "name": _NEW},
    "induction": {"of": _ALL, "name": _NEW},
    "equal": {"old": _OLD, "new": [*_OLD, "<r>"], "then": "<c>"},
    "rewrite": {"old": _OLD, "new": [*_OLD, "<r>"], "of": "<c>"},
    "lemma": {},
    "empty": {"of": [_SUM, _PRODUCT, *_EXTREMES]},
    "peel": {"of": [_SUM, _PRODUCT, *_EXTREMES], "last": _FLAG},
    "split": {"of": [_SUM, _PRODUCT], "after": _AMOUNT},
    "reindex": {"of": [_SUM, _PRODUCT, *_EXTREMES], "by": _AMOUNT, "reverse": _FLAG},
    "swap": {
        "of": ["sum(sum(<R>*j, (j, <range>)), (#, <range>))", "sum(sum(<R>, (j, 1, <K>)), (#, <range>))"]
    },
    "count": {"first": _AMOUNT, "last": _AMOUNT},
    "termwise": {"of": _SUM, "relation": _RELATION},
    "logarithms": {"of": _PRODUCT},
    "extreme": {"of": _EXTREMES},
    "indicator": {"of": "indicator(<c>)"},
    "length": {"of": "<v>"},
    "pair": {"function": "f", "property": _PLACE, "x": "<v>", "y": "<v>"},
    "interpolation": {"function": "f", "lower": _PLACE, "upper": [1, 1, 0], "x": "<v>", "y": "<v>"},
    "linear": _COMBINATION,
    "expectation": {**_COMBINATION, "relation": _RELATION},
    "vanishing": {"of": ["<r>", "(<r>)^2"]},
    "mean-of-sum": {"of": _SUM},
    "mean-of-product": {"of": [_PRODUCT, "prod(Z[<K>] + <R>, (#, <range>))"]},
    "independent": {"first": "<r>", "second": "<r>"},
    "union": {"of": _ANY},
    "law": {"of": _MEMBER, "fact": ["mass", "mass", "support", "distribution", "moments"], "at": "<r>"},
    "density": {"of": ["N*<r>", "sum(N*<R>, (#, <range>))", "indicator(N > <r>)"]},
}
_ON_VECTORS = ("length", "pair", "interpolation")
_ON_CHANCE = list(STEPS)[list(STEPS).index("linear") :]


def random_step(rng, name):
    """The declarations of a claim, and a step in their scope."""
    theme = VECTORS if name in _ON_VECTORS else CHANCE if name in _ON_CHANCE else rng.choice(THEMES)
    theme = theme.partial if rng.random() < 0.4 else theme
    index, texts = rng.choice(BOUND_NAMES), []

    def choice(shape):
        if isinstance(shape, tuple):
            return list(map(choice, shape))
        if isinstance(shape, list):
            return choice(rng.choice(shape))
        if isinstance(shape, str):
            texts.append(fill(rng, shape, theme, rng.choice([0, 1, 1, 2]), index=index))
            return texts[-1]
        return shape

    step = {key: choice(shape) for key, shape in STEPS[name].items()}
    if name == "logic":  # few formulas follow from others by chance
        a, b, c = texts
        step["given"] = [rng.choice([a, f"{a} or {b}"]), rng.choice([f"not ({a}) or {c}", f"not ({b})"])]
        step["then"] = rng.choice([a, c, f"{b} or {c}", f"not ({b}) and {a}"])
    if name == "lemma":
        number = rng.randrange(len(_INSTANCES))
        theme = CHANCE if "random" in LEMMAS[number] else theme
        values = {head.replace("#", index): choice(shape) for head, shape in _INSTANCES[number][1].items()}
        step = {"claim": number, "values": values}
    return claim_of(rng, [], "0 == 0", *(x for x in texts if x not in _RELATION)), {"rule": name, **step}
