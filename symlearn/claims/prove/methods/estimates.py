"""Standard estimates, and where each might apply to an atom. The trusted ones are in the kernel's library."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from symlearn.claims.prove.methods.plans import DEAD_ENDS
from symlearn.claims.prove.methods.sampling import likely
from symlearn.claims.prove.methods.shapes import limits, symbol
from symlearn.claims.prove.methods.tidying import atoms
from symlearn.kernel.evidence import Json, load_json
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.scalar.algebra import ONE, Atom, Expr, lift, together
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim
from symlearn.kernel.scalar.logic import linear

Instance = tuple[Claim, dict[str, Expr]]
FOLDER = Path(__file__).with_name("derived")


@cache
def _stored() -> dict[str, Json]:
    return {path.stem: load_json(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.json"))}


def completed(proof: Json | str) -> Json:
    """In a proof that ships, a name under `using` stands for the derived estimate of that name."""
    if isinstance(proof, str):
        return completed(_stored()[proof])
    return {**proof, "using": list(map(completed, proof["using"]))} if "using" in proof else proof


@cache
def derived() -> dict[str, Json]:
    """Estimates with their proofs. They are not trusted: a certificate that uses one carries its proof.

    One with a name from the kernel's library proves that lemma, so that no new proof has to cite it.
    """
    return {name: completed(name) for name in _stored()}


@cache
def estimate(name: str) -> Claim:
    return lemma_claim(name) if name in LEMMAS else read_claim(derived()[name]["claim"])


def _ratio(top: Expr, bottom: Expr) -> list[Expr]:
    try:
        return [together(top / bottom)]
    except DEAD_ENDS:
        return []


def _unrounded(e: Expr) -> Expr:
    """A free parameter of an estimate need only be near its best value."""
    return PLAIN.substitute(e, {a: a.args[0] for a in e.atoms if a.op in ("floor", "ceil")})


def balanced(goal: Goal, a: Atom) -> Iterator[Expr]:
    """Points c at which the tangent to ln(x) takes half of the conclusion's linear term in x."""
    x, parts = a.args[0].lone, linear(goal.show.expr, a)
    if x and parts and (slope := linear(parts[1], x)):
        yield from _ratio(parts[0] * -2, slope[0])


def _comparable_tails(goal: Goal, a: Atom) -> Iterator[tuple[str, dict[str, Expr]]]:
    """Compare a tail with the goal's other tails, and with itself at a bound of one of its variables."""
    others = [b.args for b in atoms(goal) if b.op == a.op and b != a]
    for name in sorted(a.free):
        for end in (*limits(goal, symbol(name), below=True), *limits(goal, symbol(name), below=False)):
            with suppress(*DEAD_ENDS):
                others.append(tuple(goal.context.substitute(x, {name: end}) for x in a.args))
    for other in others:
        for (n, p, t), (k, q, s) in ((a.args, other), (other, a.args)):
            if likely(goal, fact(q - p, ">=")) and goal.context.is_integer(n - k):
                if likely(goal, fact(k - n, ">=")) and likely(goal, fact(t - s, ">=")):
                    yield "tail-monotone", {"n": n, "p": p, "t": t, "N": k, "q": q, "s": s}
                elif likely(goal, fact(n - k, ">=")) and likely(goal, fact(k - s - n + t, ">=")):
                    yield "tail-monotone-failures", {"N": n, "q": p, "s": t, "n": k, "p": q, "t": s}


def for_series(a: Atom) -> Iterator[Instance]:
    """Remainders of the exponential series, if the sum has its terms."""
    body, index, _, last = a.args
    x = PLAIN.substitute(body, {index.atoms[0]: ONE})
    if together(PLAIN.apply("^", x, index) / PLAIN.apply("factorial", index)) == body:
        for name in ("exp-partial-sum", "exp-alternating", "exp-next-term", "exp-geometric", "exp-lagrange"):
            yield estimate(name), {"x": x, "n": last}


def _named(goal: Goal, a: Atom) -> Iterator[tuple[str, dict[str, Expr]]]:
    match a.op, a.args:
        case "floor" | "ceil", (x,):
            yield a.op, {"x": x}
        case "ln", (x,) if x.lone and x.lone.op == "gamma":
            yield "gamma-series", {"x": x.lone.args[0]}
        case "polygamma", (k, x) if k.rational in (0, 1):
            yield "trigamma-series" if k.terms else "digamma-series", {"x": x}
        case "atan", (x,):
            yield "atan-range", {"x": x}
        case "hypergeom_ge", (size, marked, n, t):
            draw = {"N": size, "K": marked, "n": n, "t": t}
            yield "hypergeometric-divergence", draw
            for x in (*_ratio(t * size, n * marked), lift(2)):
                yield "hypergeometric-moment", {**draw, "x": x}
        case "ln", (x,):
            others = [b.args[0] for b in goal.show.expr.inside if b.op == "ln" and b != a and b.free]
            assumed = [
                b.args[0] for f in goal.facts for b in f.expr.inside if b.op == "ln" and b != a and b.free
            ]
            nearby = (c * k for c in (*others, *assumed) for k in (1, 2))
            terms = [Expr({m: c}) for m, c in x.terms.items() if c > 0 and len(x.terms) == 2]
            constants = (lift(2), goal.context.apply("e"))
            for c in dict.fromkeys([ONE, *nearby, *terms, *balanced(goal, a), *constants]):
                yield "ln-tangent", {"x": x, "c": c}
            for c in (ONE, *others):
                yield from ((name, {"x": x, "c": c}) for name in ("ln-above", "ln-below"))
        case "factorial", (n,):
            yield from ((name, {"n": n}) for name in ("factorial-linear", "stirling", "stirling-series"))
        case "binomial", (n, k):
            for name in ("falling-factorial", "binomial-ratios"):
                yield name, {"n": n, "k": k}
            for x in (ONE, *_ratio(k, n), *_ratio(k, n - k)):
                yield "binomial-theorem", {"n": n, "k": k, "x": x}
        case "sauer", (n, d):
            yield "sauer-power", {"n": n, "d": d}
            near = _unrounded(d)
            for x in (ONE, *_ratio(near, n), *_ratio(near, n - near)):
                yield "sauer-moment", {"n": n, "d": d, "x": x}
        case "binom_ge", (n, p, t):
            tail = {"n": n, "p": p, "t": t}
            yield from _comparable_tails(goal, a)
            yield from (
                (name, tail) for name in ("tail-gaussian", "tail-divergence", "tails", "cantelli", "markov")
            )
            yield from (
                ("tail-moment", {**tail, "x": x})
                for x in (*_ratio(t, n * p), *_ratio(n - n * p, n - t), lift(2))
            )
            yield from (("tail-above", {**tail, "x": x}) for x in _ratio(t, n * p))
            yield from (("tail-below", {**tail, "x": x}) for x in _ratio(n - n * p, n - t))
            yield from ((name, tail) for name in ("tail-majority", "tail-median", "tail-mean"))
            if goal.context.is_integer(t):
                yield from (
                    (name, {"n": n, "p": p, "k": t})
                    for name in ("tail-union", "tail", "slud", "slud-polya", "tail-type")
                )
        case "sum", (_, _, _, last):
            yield "basel-remainder", {"n": last}


def for_atom(goal: Goal, a: Atom) -> Iterator[Instance]:
    return ((estimate(name), values) for name, values in _named(goal, a))


def for_exponential(u: Expr) -> Iterator[Instance]:
    return ((estimate(name), {"x": u}) for name in derived() if name.startswith("exp-"))
