"""What the words of a hypothesis say about its subjects: "a positive integer", "L-smooth", "with mean m"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex.conditions import OTHER
from symlearn.notation.tex.factors import call
from symlearn.notation.tex.nodes import ONE, ZERO, Node, compare, make, number
from symlearn.readers.latex.vocabulary import AGGREGATES, COUNTED, NEUTRAL

Fact = Callable[..., Node]  # of a subject, and of the formulas that the phrase names


@dataclass(frozen=True)
class _Phrase:
    pattern: str  # $ stands for a formula or a numeral
    sort: str | None = None
    fact: Fact | None = None
    quality: Callable[..., Node] | None = None  # a property of a function, or a law
    flag: str = ""


def _compared(sign: str, bound: Node | None = None) -> Fact:
    return lambda subject, other=bound: compare(subject, sign, other)


def _named(text: str, *fixed: Node) -> Callable[..., Node]:
    return lambda *parameters: call(text, *fixed, *parameters)


def _law(law: str, word: str, parameters: str) -> _Phrase:
    pattern = f"{word}( distributed)?( random)?( variables?)? with {parameters}"
    return _Phrase(pattern, Sort.RANDOM, quality=_named(law))


_PHRASES = (
    _law("bernoulli", "bernoulli", r"(parameter|mean|(success )?probability) \$"),
    _law("binomial", "binomial", r"parameters \$ \$"),
    _law("poisson", "poisson", r"(parameter|mean|rate) \$"),
    _law("normal", "(gaussian|normal|normally)", r"mean \$ variance \$"),
    _Phrase(
        r"(high )?(probability(?! (vector|distribution|weights))|wp)"
        r"(( at least| at most| greater than| of| exceeding)? \$)?( over .*)?(?<!a probability)",
        flag="chance",
    ),
    _Phrase(r"probability (vector|distribution|weights)", fact=_compared(">=", ZERO), flag="normalised"),
    _Phrase(r"(sums?|summing|adds? up|adding up) to (one|1)", flag="normalised"),
    _Phrase(r"(real )?(hilbert|euclidean|inner[- ]product) space", Sort.VECTOR),
    _Phrase(r"finite(?= (mean|expectation|variance) \S*\d)|(square-)?integrable"),
    _Phrase(r"finite( (mean|expectation|variance|second|moments?))+"),
    _Phrase(
        r"((convex|finite) )?(sub)?sets?|class|family|collection|space|distributions?", OTHER, flag="unread"
    ),
    _Phrase(r"almost surely|as|real-valued|twice|continuously|continuous"),
    _Phrase(
        r"(zero[- ]mean|mean[- ]zero|cent(e?red|ered))",
        Sort.RANDOM,
        lambda x: compare(make("E", x), "==", ZERO),
    ),
    _Phrase(r"(mean|expectation) \$", Sort.RANDOM, lambda x, m: compare(make("E", x), "==", m)),
    _Phrase(r"variance at most \$", Sort.RANDOM, lambda x, v: compare(make("Var", x), "<=", v)),
    _Phrase(r"variance \$", Sort.RANDOM, lambda x, v: compare(make("Var", x), "==", v)),
    _Phrase(r"standard (normal|gaussian)s?", Sort.RANDOM, quality=_named("normal", ZERO, ONE)),
    _Phrase(r"rademachers?( signs)?", Sort.RANDOM, quality=_named("rademacher")),
    _Phrase(r"(iid|independent identically distributed|identically distributed)", Sort.RANDOM, flag="alike"),
    _Phrase(r"(mutually )?independent(?! of)", Sort.RANDOM, flag="independent"),
    _Phrase(r"random vectors?|(symmetric |square )?matri(x|ces)", OTHER, flag="unread"),
    _Phrase(r"random( variables?)?|rvs?|-?distributed$", Sort.RANDOM),
    _Phrase(r"\$ -strongly[- ]convex", Sort.FUNCTION, quality=_named("strongly_convex")),
    _Phrase(r"\$ -smooth", Sort.FUNCTION, quality=_named("smooth")),
    _Phrase(r"\$ -lipschitz(?! gradient)", Sort.FUNCTION, quality=_named("lipschitz")),
    _Phrase(
        r"convex(?! (set|subset|body|domain|hull|cone|combination))", Sort.FUNCTION, quality=_named("convex")
    ),
    _Phrase(r"differentiable", Sort.FUNCTION, flag="differentiable"),
    _Phrase(r"unit vectors?", Sort.VECTOR, lambda x: compare(make("norm", x), "==", ONE)),
    _Phrase(r"(?<!probability )vectors?", Sort.VECTOR),
    _Phrase(r"(absolute|universal|numerical)( positive)? constants?", Sort.CONSTANT),
    _Phrase(r"natural numbers?|naturals", Sort.INT, _compared(">=", ONE)),
    _Phrase(f"number of ({COUNTED})", Sort.INT),
    _Phrase(r"integers?|whole numbers?", Sort.INT),
    _Phrase(r"non-?negative", fact=_compared(">=", ZERO)),
    _Phrase(r"non-?positive", fact=_compared("<=", ZERO)),
    _Phrase(r"non-?zero", fact=_compared("!=", ZERO)),
    _Phrase(r"(strictly )?positive(?! (semi-?)?definite)", fact=_compared(">", ZERO)),
    _Phrase(r"negative(?! (semi-?)?definite)", fact=_compared("<", ZERO)),
    _Phrase(r"real( numbers?)?|reals|scalars?", Sort.REAL),
    _Phrase(r"(numbers?|constants?)(?! of)", flag="number"),
    _Phrase(r"at least (?!one of)\$", fact=_compared(">=")),
    _Phrase(r"at most (?!one of)\$", fact=_compared("<=")),
    _Phrase(r"(greater|larger) than \$", fact=_compared(">")),
    _Phrase(r"(less|smaller) than \$", fact=_compared("<")),
)
_NUMERALS = {"zero": "0", "one": "1", "two": "2"}
_OPERAND = r"\$\d+|\d+|zero|one|two"


def _compiled(pattern: str) -> re.Pattern[str]:
    first, *rest = pattern.split(r"\$")
    operands = "".join(f"(?P<operand{k}>{_OPERAND}){after}" for k, after in enumerate(rest))
    return re.compile(rf"(?<!\S)(?:{first}{operands})(?!\S)")


_COMPILED = [(_compiled(phrase.pattern), phrase) for phrase in _PHRASES]
_PLURAL = re.compile(r"\b(integers|numbers|reals|scalars|vectors|variables|constants|are)\b")


@dataclass
class Description:
    sort: str | None = None
    facts: list[Callable[[Node], Node]] = field(default_factory=list)
    qualities: list[Node] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)
    used: set[int] = field(default_factory=set)  # the formulas that are parameters, and so no subjects
    parameters: list[Node] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)  # the words that were not understood
    is_plural: bool = False

    @property
    def says_something(self) -> bool:
        return bool(self.sort or self.facts or self.flags)


def describe(text: str, terms: Sequence[Node]) -> Description:
    """`text` has $k for the k-th formula, and `terms` has those formulas as terms.

    >>> found = describe("$0 be an even positive integer", [number(0)])
    >>> found.sort.value, len(found.facts), found.rest
    ('int', 1, ['even'])
    """
    found = Description(is_plural=_PLURAL.search(text) is not None)
    text = re.sub(r"strictly between (\$\d+) (\$\d+)", r"greater than \1 less than \2", text)
    text = re.sub(r"between (\$\d+) (\$\d+)", r"at least \1 at most \2", text)
    for pattern, phrase in _COMPILED:
        while match := pattern.search(text):
            text = text[: match.start()] + text[match.end() :]
            operands = list(_operands(match, terms, found))
            found.sort = found.sort or phrase.sort
            is_sure = phrase.flag == "chance" and operands == [ONE] and "at most" not in match[0]
            found.flags |= set() if is_sure else {phrase.flag} - {""}
            found.parameters += operands if phrase.flag != "chance" else []
            if phrase.fact:
                found.facts.append(_bound(phrase.fact, operands))
            if phrase.quality:
                found.qualities.append(phrase.quality(*operands))
    found.rest = [word for word in text.split() if word[0] != "$" and word not in NEUTRAL]
    is_about_other = (found.rest and len(terms) > 1) or not AGGREGATES.isdisjoint(found.rest)
    if found.sort == OTHER or is_about_other:  # the words may be about something else
        found.facts = []
    return found


def _bound(fact: Fact, operands: list[Node]) -> Callable[[Node], Node]:
    return lambda subject: fact(subject, *operands)


def _operands(match: re.Match[str], terms: Sequence[Node], found: Description) -> Iterator[Node]:
    for text in filter(None, match.groupdict().values()):
        if text[0] == "$":
            found.used.add(int(text[1:]))
        yield terms[int(text[1:])] if text[0] == "$" else number(_NUMERALS.get(text, text))
