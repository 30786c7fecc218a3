"""Random terms, claims and points. A shape is text with holes such as <r>, each filled by a smaller term."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import floor

from .evaluator import SIGNS, free, parse, status, value
from .reals import NoValue, Unsure, ends

NUMBERS = ["0", "0", "1", "1", "1", "2", "2", "3", "(1/2)", "(-1)", "(-2)", "0.1"]
ARITHMETIC = ["(<r> + <r>)", "(<r> - <r>)", "(<r>*<r>)", "(<r>)^2", "(-<r>)", "(<r>)^3"]
SMOOTH = ["(<r>/<r>)", "(1/<r>)", "ln(<r>)", "exp(<r>)", "sqrt(<r>)", "(<r>)^(1/3)", "(<r>)^(-2)", "2^(<r>)"]
SMOOTH += ["(<v>*ln(<v>))", "ln(1 + <v>)", "(<r>)^(3/2)"]
PIECEWISE = ["abs(<r>)", "max(<r>, <r>)", "min(<r>, <r>, <r>)", "floor(<r>)", "ceil(<r>)"]
COUNTING = ["factorial(<k>)", "binomial(<k>, <k>)", "sauer(<k>, <k>)", "(<r>)^(<k>)", "floor(<k>/2)"]
OTHERS = ["e", "pi", "(<r>)^(<r>)", "log2(<r>)", "log(<r>, <r>)", "sinh(<r>)", "cosh(<r>)", "tanh(<r>)"]
OTHERS += ["kl(<p>, <p>)", "entropy(<p>)", "binom_ge(<k>, <p>, <r>)", "binom_le(<k>, <p>, <r>)"]
OTHERS += [
    "binom_le(<n>, 1/2, 0.4*<n>)",
    "binom_ge(<n>, <p>, <p>*<n>)",
    "exp(-10^<k>)",
    "(<r>*1e-60)",
    "(<r> + 1e60)",
]
OTHERS += ["concepts(<c>)", "points(<c>)", "vc(<c>)", "littlestone(<c>)"]
LATER = ["sin(<r>)", "cos(<r>)", "tan(<r>)", "asin(<p>)", "acos(<p>)", "atan(<r>)", "sign(<r>)"]
LATER += ["erf(<r>)", "erfc(<r>)", "Phi(<r>)", "gamma(<r>)", "lambertw(<r>)", "asin(<r>)", "acos(<r>)"]
LATER += ["hypergeom_le(<k> + 4, <k>, <k>, <r>)", "hypergeom_ge(<k> + 4, <k>, <k>, <r>)"]
LATER += [
    "gamma(<k>/2)",
    "polygamma(<k>, <r>)",
    "polygamma(1, <r>)",
    "sin(<k>*pi/2 + <r>)",
    "cos(<r> - <k>*pi/3)",
]
LATER += ["rademacher(<c>)", "covering(<c>, <p>)", "packing(<c>, <p>)"]
# Laws of algebra, most of which hold only on part of the line. <a> + <b> is 1 or 2.
LAWS = [
    ("(<s>)^<a>*(<s>)^<b>", "(<s>)^(<a> + <b>)"),
    ("exp(<a>*ln(<s>))*exp(<b>*ln(<s>))", "(<s>)^(<a> + <b>)"),
    ("((<s>)^<a>)^(1/<a>)", "<s>"),
    ("ln((<s>)^<a>)", "<a>*ln(<s>)"),
    ("ln(<s>*<t>)", "ln(<s>) + ln(<t>)"),
    ("sqrt(<s>*<t>)", "sqrt(<s>)*sqrt(<t>)"),
    ("exp(<s> + <t>)", "exp(<s>)*exp(<t>)"),
    ("max(<s>, <t>) + min(<s>, <t>)", "<s> + <t>"),
    ("floor(<s> + <t>)", "floor(<s>) + <t>"),
    ("factorial(<s> + 1)", "(<s> + 1)*factorial(<s>)"),
]
FOLDS = ["<sum>", "<prod>"]
# Terms that are zero, or never positive, plainly or in disguise. Each <s> is the same term, as is each <t>.
ZEROS = ["0", "(0*<r>)", "(<s> - <s>)", "(abs(<s>)^2 - (<s>)^2)", "(sqrt(<s>)^2 - <s>)", "(<s>/<s> - 1)"]
ZEROS += [f"({left} - ({right}))" for left, right in LAWS]
NEGATIVES = ["(-1)", "(-<v>)", "(-abs(<r>))", "(-(<r>)^2)", "(-exp(<r>))", "(-1 - (<r>)^2)", "(-sqrt(<r>))"]
NOWHERE = ["(1/<zero>)", "(<r>/<zero>)", "ln(<zero>)"] * 2
NOWHERE += ["ln(<negative>)", "sqrt(<negative>)", "factorial(<negative>)"]
SPECIAL = {
    "k": ["<n>"] * 6 + ["(<n> + 1)", "(<n> - 1)", "(2*<n>)", "(<n> - <n>)", "0", "1", "2", "5", "<r>"],
    "p": ["<v>", "<v>", "0", "1", "(1/2)", "(1/3)", "(1 - <v>)", "(1/(1 + (<v>)^2))", "<r>"],
    "c": ["H", "H", "dual(H)", "dual(dual(H))"],
    "zero": ZEROS,
    "negative": NEGATIVES,
    "nowhere": NOWHERE,
}
DEGENERATE = ["<zero>", "<negative>", "<nowhere>", "<nowhere>"]
BODIES = ["<r>"] * 6 + ["(<r>*<r>)", "(1 + (<r>)^2)", *DEGENERATE]
RANGES = ["1, <n>"] * 4 + ["0, <n>", "<n>, 3", "<k>, <k>", "<n> + 1, <n>", "1, 0", "3, 1", "2, 2", "1, 3"]
RANGES += ["-2, 2", "1, 9", "<n>, <n> + 6", "0, 2*<n>", "3, 36"]

REALS = [Fraction(k, 6) for k in (-18, -12, -6, -3, 0, 0, 1, 2, 3, 4, 6, 6, 9, 12, 18, 30)]
REALS += [Fraction(1, 100), Fraction(99, 100)]
INTEGERS = [Fraction(k) for k in (-3, -2, -1, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7)]
CLASSES = ["0", "1 0", "01 10", "00 01 10 11", "000 100 110 111", "100 010 001", "011 011 110", "0101 0011"]
CLASSES = [frozenset(map(tuple, rows.split())) for rows in CLASSES]
BOUNDED = ["0 <= # <= 1", "0 < # < 1", "-1 <= # <= 2", "1 <= # <= 3", "0 < # <= 2", "-2 < # < 0"]
OPEN = ["# > 0", "# >= 0", "# >= 1", "# > -1", "# != 0", "# <= 1", "(# < 0 or # >= 1)", "# == 1", "", ""]
FINITE = ["0 <= # <= 3", "1 <= # <= 5", "-2 < # < 2", "-1/2 <= # <= 5/2", "# == 0", "1 <= 2*# < 7"]


@dataclass(frozen=True)
class Sort:
    """The variables that a claim declares under one key, the values that they take, and bounds on them."""

    names: tuple[str, ...]
    values: list
    hypotheses: list[str]


SORTS = {
    "real": Sort(("x", "y"), REALS, BOUNDED + OPEN),
    "int": Sort(("n", "i"), INTEGERS, ["# >= 0", "# >= 1"] * 3 + FINITE[:3] + OPEN),
    "class": Sort(("H",), CLASSES, [""]),
}


@dataclass(frozen=True)
class Style:
    """What a claim is made of. A name or a shape that is listed twice is twice as likely."""

    names: tuple[str, ...]
    shapes: list[str]
    hypotheses: list[str] = field(default_factory=list)  # instead of those of each variable's sort
    slack: tuple[str, ...] = ("0", "0", "0", "1/32", "1/2", "-1/4", "-1")  # added to a bound that is just met


def everything(functions):
    """The whole language, as far as the kernel has these functions."""
    later = [shape for shape in LATER if shape.partition("(")[0] in functions]
    usual = ARITHMETIC * 3 + SMOOTH + PIECEWISE + COUNTING + OTHERS + later + FOLDS * 5
    return Style(("x", "x", "y", "n", "n", "i"), [*usual, "<zero>", "<zero>", "<negative>"])


def term(rng, depth, names, shapes):
    if depth <= 0 or rng.random() < 0.12:
        return rng.choice(names if names and rng.random() < 0.65 else NUMBERS)
    return fill(rng, rng.choice(shapes), depth - 1, names, shapes)


def fill(rng, shape, depth, names, shapes):
    shared = {}
    if "<s>" in shape:
        simple = [f"({rng.choice(names or NUMBERS)} + {rng.choice([1, 2, -1])})" for _ in "st"]
        a = rng.choice([2, 3, 4, 5])
        shared = {
            key: rng.choice([x, term(rng, depth, names, shapes)]) for key, x in zip("st", simple, strict=True)
        }
        shared |= {"a": str(a), "b": f"({rng.choice([1, 2]) - a})"}

    def hole(match):
        kind = match[1]
        if kind == "r":
            return term(rng, depth, names, shapes)
        if kind in shared:
            return shared[kind]
        if kind == "v":
            return rng.choice(names or NUMBERS)
        if kind == "n":
            return rng.choice([name for name in names if name in "nij"] or ["2", "3"])
        if kind in SPECIAL:
            return fill(rng, rng.choice(SPECIAL[kind]), depth, names, shapes)
        return fold(rng, kind, depth, names, shapes)

    return re.sub(r"<(\w+)>", hole, shape)


def fold(rng, op, depth, names, shapes):
    """The index may shadow a variable or another index, and the body may do without it."""
    index = rng.choice("iiijjnx")
    inside = names if rng.random() < 0.2 else (*names, index, index, index)
    shape = rng.choice(BODIES)
    body = fill(rng, shape, rng.choice([depth, 1]), inside, shapes)
    return f"{op}({body}, ({index}, {fill(rng, rng.choice(RANGES), 0, names, shapes)}))"


def comparison(rng, depth, names, shapes):
    left, right = term(rng, depth, names, shapes), term(rng, rng.choice([0, 0, depth]), names, shapes)
    return f"{left} {rng.choice([*SIGNS, '<=', '>='])} {right}"


def formula(rng, depth, names, shapes):
    shape = rng.choice(["{}"] * 5 + ["({} and {})", "({} or {})", "not ({})", "not ({} and {} or {})"])
    return shape.format(*(comparison(rng, depth, names, shapes) for _ in range(shape.count("{}"))))


def declared(given, show, extra=()):
    """The table of a claim, in which each variable has the sort that its name says."""
    names = set(extra).union(*(free(parse(text)) for text in (*given, show)))
    sorts = {key: [name for name in sort.names if name in names] for key, sort in SORTS.items()}
    return {key: found for key, found in {**sorts, "given": list(given), "show": show}.items() if found}


def hypotheses(rng, style, names):
    found = []
    for sort in SORTS.values():
        choices = sort.hypotheses if sort is SORTS["class"] else style.hypotheses or sort.hypotheses
        found += [rng.choice(choices).replace("#", name) for name in sort.names if name in names]
    numbers = sorted(set(names) & set(style.names))
    if len(numbers) > 1 and rng.random() < 0.3:
        a, b = rng.sample(numbers, 2)
        found.append(f"{a} {rng.choice(['<=', '<', '==', '!='])} {rng.choice(['', '2*', '1 - '])}{b}")
    if numbers and rng.random() < 0.15:
        found.append(formula(rng, 1, numbers, style.shapes))
    rng.shuffle(found)
    return [text for text in found if text]


@lru_cache(maxsize=4096)
def _allowed(key, name, given):
    own = [parse(text) for text in given if free(parse(text)) == {name}]
    values = SORTS[key].values
    return [x for x in values if all(status(part, {name: x}) != "false" for part in own)] or values


def sample(rng, claim, count):
    """Up to so many points, each meeting the hypotheses that are about one variable."""
    given = () if "log_base" in claim else tuple(claim.get("given", ()))
    axes = {name: _allowed(key, name, given) for key in SORTS for name in claim.get(key, ())}
    rows = dict.fromkeys(tuple(map(rng.choice, axes.values())) for _ in range(count))
    return [dict(zip(axes, row, strict=True)) for row in rows]


def least_value(text, points):
    """A rational at, or just below, the least value that the term has at the points."""
    found = []
    for point in points:
        try:
            found.append(ends(value(parse(text), point))[0])
        except (NoValue, Unsure):
            continue
    least = max(-(10**6), min(min(found, default=Fraction(0)), 10**6))
    return least if Fraction(least).denominator <= 1000 else Fraction(floor(least * 64), 64)


def claim_about(rng, style, text, tries=5):
    """A bound on the term that is nearly true or barely true, with points at which to try it."""
    claim = declared(hypotheses(rng, style, free(parse(text))), f"{text} >= 0")
    points, side = sample(rng, claim, tries), rng.choice([1, -1])
    bound = side * (least_value(f"{side}*{text}", points) + Fraction(rng.choice(style.slack)))
    op = rng.choice([">=", ">=", ">=", ">", ">", "==", "!="])
    return {**claim, "show": f"{text} {op if side == 1 else op.replace('>', '<')} ({bound})"}, points


def random_claim(rng, style):
    if rng.random() < 0.75:
        return claim_about(rng, style, term(rng, rng.choice([1, 2, 2]), style.names, style.shapes))
    show = formula(rng, rng.choice([1, 2]), style.names, style.shapes)
    claim = declared(hypotheses(rng, style, free(parse(show))), show)
    return claim, sample(rng, claim, 5)


def abbreviated(rng, claim):
    """Sometimes the same claim, with a `let` that a sum may capture, or with a `log_base`."""
    names = [*claim.get("real", ()), *claim.get("int", ())]
    if not names or rng.random() < 0.85:
        return claim
    body = term(rng, 1, names, ARITHMETIC + SMOOTH)
    show = re.sub(r"(?<![\w.])[123](?![\w.])", "t", claim["show"], count=1).replace("log2(", "log(")
    return {**claim, "show": show, "let": {"t": body}, "log_base": rng.choice(["2", "e", "1/2"])}


EDITS = [("<=", "<"), (">=", ">"), (" > ", " >= "), (" < ", " <= "), ("<=", ">="), (">=", "<="), ("+", "-")]
EDITS += [(" - ", " + "), ("1", "2"), ("1", "0"), ("2", "3"), ("2", "1"), ("0", "(-1)"), ("4", "3")]
EDITS += [("ln(", "exp("), (" and ", " or "), ("floor", "ceil"), ("max", "min")]


def edited(rng, text):
    """The text with one small slip."""
    spots = [
        (found.start(), old, new)
        for old, new in EDITS
        for found in re.finditer(rf"(?<![\w.]){old}(?![\w.])" if old.isdigit() else re.escape(old), text)
    ]
    start, old, new = rng.choice(spots) if spots else (0, "", "")
    return text[:start] + new + text[start + len(old) :]
