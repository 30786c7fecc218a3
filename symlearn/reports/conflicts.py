"""Answers to consistency queries, as JSON and in words that a reader can check by hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import cast

from symlearn.concepts.consistency.answers import Answer, Impossible, Realized
from symlearn.kernel.checks.geometry.facts import Choice, Example, Fact, Inequality, facts
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.expansion import polynomial_term
from symlearn.kernel.language.families import Family, read_family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import Formula, compare, conjunction, disjunction
from symlearn.kernel.numbers.polynomials import combine, evaluate, times
from symlearn.kernel.numbers.rationals import parse_rational, rational_text
from symlearn.notation.numbers import decimal_text
from symlearn.reports.tables import table

_MAX_COLUMNS = 10  # coordinates, or sums, that are shown
_MAX_LINES = 40  # of a refutation
_MAX_WIDTH = 160


def answer_json(answer: Answer) -> Json:
    """
    >>> import symlearn as sl
    >>> answer_json(sl.consistent(sl.thresholds(), positive=[1], negative=[2]))["conflict"]
    {'positive': [['1']], 'negative': [['2']]}
    """
    head = {"verdict": answer.verdict, "engine": answer.engine}
    if isinstance(answer, Realized):
        parameters = {name: real_json(x) for name, x in answer.parameters.items()}
        return {**head, "concept": str(answer.concept), "parameters": parameters}
    if not isinstance(answer, Impossible):
        return {**head, "reason": answer.reason}
    weights, cut = [rational_text(w) for w in answer.weights or ()], len(answer.positive)
    return {
        **head,
        "conflict": {side: answer.certificate[side] for side in ("positive", "negative")},
        "indices": {"positive": list(answer.positive), "negative": list(answer.negative)},
        "weights": {"positive": weights[:cut], "negative": weights[cut:]} if weights else None,
        "relies_on": list(answer.relies_on),
    }


def conflict_lines(answer: Impossible, lines: Sequence[int], noun: str = "line") -> list[str]:
    """The rows of a conflict, which are on the given lines of a file, and why no concept fits them.

    >>> import symlearn as sl
    >>> print(*conflict_lines(sl.consistent(sl.thresholds(), [1], [2]), lines=[7, 9]), sep="\\n")
      line     label  weight  x
         7  positive       1  1
         9  negative       1  2
    These rows demand of the parameters:
      line 7:  1 - t >= 0
      line 9:  -2 + t > 0
      Together they give -1 > 0, which is false.
    """
    family = read_family(answer.certificate["class"])
    examples = [(p, side == "positive") for side, points in answer.conflict.items() for p in points]
    rows = [[noun, "label", "weight", *family.vars]] + [
        [str(line), "positive" if label else "negative", rational_text(weight), *map(decimal_text, point)]
        for line, (point, label), weight in zip(lines, examples, answer.weights or lines, strict=True)
    ]
    shown = [0, 1, 2] if answer.weights else [0, 1]
    shown += range(3, len(rows[0])) if len(family.vars) <= _MAX_COLUMNS else ()
    listed = table(([row[j] for j in shown] for row in rows), ">" * len(shown)) if examples else []
    return [f"  {line}" for line in listed] + _reason(
        family, examples, answer, [f"{noun} {line}" for line in lines]
    )


def _reason(family: Family, examples: list[Example], answer: Impossible, places: list[str]) -> list[str]:
    if answer.relies_on:
        return ["That no concept fits these rows rests on Z3's word: no refutation was found for the kernel."]
    if answer.weights and (balance := _balance(family, examples, answer.weights)):
        return balance
    # Every example of one label has as many facts.
    extra = len(facts(family, []))
    one_of_each = {label: (point, label) for point, label in examples}
    counts = {label: len(facts(family, [example])) - extra for label, example in one_of_each.items()}
    origins = [
        place for place, (_, label) in zip(places, examples, strict=True) for _ in range(counts[label])
    ]
    known = list(zip(origins + ["where"] * extra, facts(family, examples), strict=True))
    steps = list(islice(_steps(known, answer.certificate["refutation"], "  "), _MAX_LINES + 1))
    if len(steps) > _MAX_LINES or max(map(len, steps)) > _MAX_WIDTH:
        return ["What these rows demand of the parameters is contradictory; --certificate writes out why."]
    return ["These rows demand of the parameters:", *steps]


def _balance(family: Family, examples: list[Example], weights: Sequence[int]) -> list[str]:
    """The plainest reason, if it applies: each feature has the same weighted sum on both sides."""
    form = lifting(family)
    if form is None or form.conditions:
        return []
    points = [dict(zip(family.vars, point, strict=True)) for point, _ in examples]
    signed = [(w, point, label) for w, point, (_, label) in zip(weights, points, examples, strict=True)]
    sums = []
    for feature in filter(None, form.features):
        feature = combine([(1 / next(iter(feature.values())), feature)])
        inside, outside = (
            sum((w * evaluate(feature, point) for w, point, label in signed if label == side), Fraction(0))
            for side in (True, False)
        )
        if inside != outside:
            return []
        sums.append(f"  {text(polynomial_term(feature))}: {decimal_text(inside)}")
    if len(sums) > _MAX_COLUMNS + 1:
        sums[3:] = [f"  and {len(sums) - 3:,} more"]
    above, below = (">", "<=") if form.strict else (">=", "<")
    return [
        "With these weights, each term has the same sum over the positive rows as over the negative rows:",
        *sums,
        f"So has any combination p of the terms. It cannot be {above} 0 on each positive row and {below} 0 "
        "on each negative one.",
    ]


def _formula(known: Sequence[Fact]) -> Formula:
    return conjunction(
        compare(polynomial_term(fact.side), ">" if fact.strict else ">=", 0)
        if isinstance(fact, Inequality)
        else disjunction(map(_formula, fact.parts))
        for fact in known
    )


def _steps(known: list[tuple[str, Fact]], step: Json, indent: str) -> Iterator[str]:
    """The lines of a step that the kernel has accepted. Each fact comes with its origin."""
    if "like" in step:
        pairs = ", ".join(f"{first} and {second}" for first, second in step["swap"])
        yield f"{indent}As in case {step['like'] + 1}, with these exchanged: {pairs}."
        return
    if "split" in step:
        origin, choice = known[step["split"]]
        yield f"{indent}{origin}:  {text(_formula([choice]))}"
        for part, case in zip(cast(Choice, choice).parts, step["cases"], strict=True):
            yield f"{indent}If {text(_formula(part))}:"
            yield from _steps(known + [(origin, fact) for fact in part], case, indent + "  ")
        return
    total, strict = [], False
    for weight, *indices in step["sum"]:
        factors = [cast(Inequality, known[i][1]) for i in indices]
        total.append((parse_rational(weight), reduce(times, (fact.side for fact in factors))))
        strict |= all(fact.strict for fact in factors)
        shown = [text(_formula([fact])) for fact in factors]
        notes = ["squared"] if shown[1:] == shown[:1] else [f"times {other}" for other in shown[1:]]
        if weight != "1":
            notes.append(f"times {weight}")
        yield f"{indent}{known[indices[0]][0]}:  {', '.join([shown[0], *notes])}"
    if len(total) > 1:
        result = Inequality(combine(total), strict)
        yield f"{indent}Together they give {text(_formula([result]))}, which is false."
    else:
        yield f"{indent}That is false."
