"""A proof of format 2: each line states a fact and what it follows from. Bookkeeping is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    App,
    Cmp,
    Formula,
    Num,
    Quantified,
    Term,
    Var,
    fresh,
    mul,
    substitute,
    variables,
)
from symlearn.kernel.logic.inference import Block
from symlearn.kernel.logic.normal import expand, normal
from symlearn.kernel.logic.replay import Derivation, Step
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.algebra import Expr, primitive
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.authors import Vocabulary, vocabulary
from symlearn.reports.proofs.lines import Line, Words, listed, say
from symlearn.reports.proofs.respelling import Respeller
from symlearn.reports.proofs.scalar import acted_on, scalar_lines
from symlearn.reports.proofs.sources import RESTATING, Known, conclusions, margin_of, worth_lines

ROUTINE = "the kernel also checked what is left out: ranges of indices, signs, and that each term has a value"
_REASONS = {
    "length": "a norm is not negative",
    "interpolation": "by the interpolation inequality for {function} at {x} and {y}",
    "stationary": "the gradient vanishes at a minimum",
    "logarithms": "a product of positive factors is the exponential of a sum",
    "extreme": "by the meaning of {of}",
    "witness": "take {at}",
    "obtain": "choose such a {name}",
    "termwise": "add up",
    "expectation": "take expectations",
    "vanishing": "a term that is never negative and has mean 0 is 0 almost surely",
    "mean-of-product": "by independence",
    "independent": "by independence",
    "union": "by the union bound",
    "tail": "the mean is the integral of the tail",
    "law": "by the law of {of}",
    "density": "by the density",
    "antiderivative": "by the antiderivative {by}",
    "telescope": "compare with the telescope {by}",
    "integral-test": "compare each term with an integral",
    "partial-sums": "by the bound {bound} on the partial sums",
    "rescale": "change the variable",
}
_PROPERTIES = {"convex": "convexity", "strongly_convex": "strong convexity", "smooth": "smoothness"}
_SHORT = 12  # characters of a term that stands for a variable in a proof about numbers


@dataclass(eq=False)
class _Entry:
    """A line, with the lines that are indented under it."""

    statement: Words
    reason: list["Words | _Entry"] = field(default_factory=list)  # an entry is cited by its number
    under: list["_Entry | Line"] = field(default_factory=list)


_Reason = list[Words | _Entry]


def _joined(items: Sequence[_Reason]) -> _Reason:
    found: _Reason = []
    for place, item in enumerate(items):
        found += [*([] if not place else [(" and " if place == len(items) - 1 else ", ",)]), *item]
    return found


def _times(weight: Term) -> Words:
    is_sum = isinstance(weight, App) and weight.op == "+"
    return say("({weight}) times " if is_sum else "{weight} times ", weight=weight)


def _ratio(e: Expr, unit: Expr | None) -> Fraction | None:
    """The number c with e = c*unit, if there is one."""
    if unit is None or not e.terms or not unit.terms:
        return None
    (a, core), (b, other) = primitive(e), primitive(unit)
    return to_fraction(a / b) if core == other else None


class _Narrator:
    def __init__(self, proof: Derivation, known: Vocabulary) -> None:
        self.proof, self.known, self.respeller = proof, known, Respeller(known)
        self.blocks: list[list[_Entry | Line]] = [[]]  # those that are open, the outermost first
        self.entries: dict[Known, _Entry] = {}
        self.proved: dict[object, _Entry] = {}  # lemmas and inductions whose proofs have been told

    def conclude(self, goal: Formula, facts: Sequence[Known]) -> _Entry:
        """The last line of a block, or of the proof."""
        depth = len(self.blocks) - 1
        if len(facts) == 1 and (only := facts[0]).step and only.depth == depth:
            is_same = normal(only.formula) == normal(goal)
            if is_same and (only.step.inference.block or only in self.entries):
                return self.told(only)
            if not only.step.inference.block:
                # A standard inequality is best shown as its rule states it.
                is_standard = is_same and depth > 0 and only.rule in ("interpolation", "pair", "length")
                return self._add(depth, self._entry(only, only.formula if is_standard else goal))
        devices = [word for x in facts if not x.has_line for word in x.devices]
        return self._add(
            depth, _Entry((self.respeller.formula(goal),), self._by(worth_lines(facts), devices))
        )

    def _add(self, depth: int, entry: _Entry) -> _Entry:
        self.blocks[depth].append(entry)
        return entry

    def told(self, known: Known) -> _Entry:
        """The fact's line, which is written after those that it cites."""
        if known not in self.entries:
            inner, self.blocks = self.blocks[known.depth + 1 :], self.blocks[: known.depth + 1]
            self.entries[known] = self._add(known.depth, self._entry(known, known.formula))
            self.blocks += inner
        return self.entries[known]

    def _cited(self, known: Known) -> _Reason:
        is_assumed = known.origin is not None and known.origin.rule == "assume"
        return [("the assumption",)] if is_assumed else [self.told(known)]

    def _by(self, sources: Sequence[Known], devices: Sequence[str], start: str = "by ") -> _Reason:
        """The lines that are cited, and the bookkeeping. With the usual start, this is a whole reason."""
        cited = [(start,), *_joined(list(map(self._cited, sources)))] if sources else []
        if start == "by " and not sources:
            cited = [("by algebra",)]
        return (
            [*cited, (", after ", *listed((word,) for word in dict.fromkeys(devices)))] if devices else cited
        )

    def _entry(self, known: Known, formula: Formula) -> _Entry:
        step = known.step
        if step and step.inference.block:
            return self._block(known, step, step.inference.block)
        if known.rule in ("", "instance", "length", "pair"):
            self.respeller.learn(formula)
        reason = self._reason(known, formula)
        entry = _Entry((self.respeller.formula(formula),), reason)
        if step and isinstance(known.lemma, Replay) and not known.is_algebra:
            if (earlier := self.proved.setdefault(id(known.lemma), entry)) is entry:
                entry.under += self._leaf(known.lemma, step)
            else:
                entry.reason = [("as for ",), earlier, *self._by(known.weighty, known.devices, ", from ")]
        return entry

    def _reason(self, known: Known, formula: Formula) -> _Reason:
        step = known.step
        if step is None:
            return [(_assumed(known),)]
        if step.rule == "instance":
            return self._instance(known, step)
        if known.summands and known.is_algebra and (sum_ := self._combination(known, formula)):
            return sum_
        if step.rule in RESTATING or known.is_algebra:
            sources = known.weighty
            if len(sources) == 1 and (only := sources[0]) not in self.entries and only.depth == known.depth:
                if only.is_algebra or only.rule == "termwise":  # the two would say the same
                    return [
                        *self._reason(only, only.formula),
                        *self._by([], [x for x in known.devices if x not in only.devices], ""),
                    ]
            return self._by(sources, known.devices)
        if isinstance(known.lemma, Replay):
            cited = self._by(known.weighty, known.devices, "from ")
            return [*cited, (", as follows",)] if known.weighty else [("as follows",)]
        link = " " if step.rule == "termwise" else ", from "
        return [self._named(known, step), *self._by(known.weighty, known.devices, link)]

    def _named(self, known: Known, step: Step) -> Words:
        if isinstance(known.lemma, Derivation):
            return say("by the lemma {show}, which has its own checked proof", show=known.lemma.claim.show)
        choices = {
            key: self.respeller.plain(x) if isinstance(x, Term) else Var(x) if isinstance(x, str) else str(x)
            for key, x in step.choices.items()
        }
        if step.rule == "pair":
            own = self.proof.statement.sorts[step.choices["function"]].properties[step.choices["property"]]
            name = _PROPERTIES.get(own.op, "Lipschitz continuity")
            return say(f"by the {name} of {{function}} at {{x}} and {{y}}", **choices)
        return say(_REASONS[step.rule], **choices) if step.rule in _REASONS else (f"by the rule {step.rule}",)

    def _instance(self, known: Known, step: Step) -> _Reason:
        every = step.choices["of"]
        sources = known.premises[every]
        at = self.respeller.plain(step.choices["at"])
        if len(sources) == 1 and sources[0].step is None:
            return [say("{source} at {at}", source=_assumed(sources[0]), at=at)]
        return [*self._by(worth_lines(sources), ()), say(" at {at}", at=at)]

    def _combination(self, known: Known, formula: Formula) -> _Reason:
        """The facts that are added, each with the weight of its margin in that of the sum."""
        total = sum((expand(mul(x.weight, x.margin)) for x in known.summands), expand(Num(Fraction(0))))
        scale = _ratio(margin_of(formula) or total, total)
        parts, others, devices = list[_Reason](), list[Known](), list[str]()
        for weight, margin, premise in known.summands:
            for source in known.premises.get(premise, ()):
                unit = _ratio(expand(margin), margin_of(source.formula))
                is_equation = isinstance(source.formula, Cmp) and source.formula.op == "=="
                is_shown = source.has_line or (worth_lines([source]) and not is_equation)
                if not expand(weight).terms:
                    continue
                if is_shown and scale and unit:
                    times = self.respeller.term(mul(scale * unit, weight))
                    parts.append([*([] if times == ONE else [_times(times)]), *self._cited(source)])
                else:
                    others += worth_lines([source])
                    devices += [] if source.has_line else source.devices
        if not parts or (len(parts) == 1 and len(parts[0]) == 1):
            return []
        rest = self._by(list(dict.fromkeys(others)), devices, ", using ")
        return [("add " if len(parts) > 1 else "take ",), *_joined(parts), *rest]

    def _block(self, known: Known, step: Step, block: Block) -> _Entry:
        self.respeller.learn(block.goal)
        entry = _Entry(self._heading(step, block))
        if step.rule == "induction":
            if (earlier := self.proved.setdefault(normal(known.formula), entry)) is not entry:
                return _Entry(entry.statement, [("as for ",), earlier])
            entry.reason = [say("by induction on {name}", name=Var(step.choices["name"]))]
        self.blocks.append(entry.under)
        cases = [x for last in known.inner if last.rule == "logic" for x in last.direct]
        if (
            len(known.inner) == 1
            and len(cases) > 1
            and all(x.rule == "assume" and x.depth > known.depth for x in cases)
        ):
            for case in cases:
                self.told(case)
        else:
            self.conclude(block.goal, known.inner)
        self.blocks.pop()
        return entry

    def _heading(self, step: Step, block: Block) -> Words:
        every, new = step.inference.conclusion, step.inference.variable
        if step.rule == "assume":
            return say("if {that}", that=self.respeller.formula(step.choices["that"]))
        if not (new and isinstance(every, Quantified)):
            return (self.respeller.formula(every),)
        words = say("for each {name}", name=Var(new[0]))
        for link, limit in zip((" from ", " up to "), every.limits, strict=False):
            words += () if is_infinite(limit) else (link, self.respeller.plain(limit))
        return (*words, ", ", self.respeller.formula(block.goal)) if step.rule == "induction" else words

    def _leaf(self, lemma: Replay, step: Step) -> list[Line]:
        """The proof of a fact about numbers. A long term, or one that is varied, gets a letter."""
        values = {name: self.respeller.term(x.body) for name, x in step.choices["values"].items()}
        known = replace(vocabulary(lemma.claim, tidied=True), is_ascending=self.known.is_ascending)
        lines, varied = scalar_lines(lemma, known), acted_on(lemma)
        names = [
            y for line in lines for x in line.words if not isinstance(x, str) for y in sorted(variables(x))
        ]
        taken, letters, named = (
            self.known.names.union(*map(variables, values.values())),
            dict[str, Term](),
            [],
        )
        for name in dict.fromkeys(names):
            value = values.get(name)
            is_alone = [name] == [
                x for x in values if x in names and variables(values[x]) & variables(value or ONE)
            ]
            if value and (
                (isinstance(value, Var) and is_alone) or (name not in varied and len(text(value)) <= _SHORT)
            ):
                letters[name] = value
                continue
            letters[name] = Var(letter := next((x for x in "xyzuvwst" if x not in taken), fresh("x", taken)))
            taken |= {letter}
            named += [say("{x} for {value}", x=letters[name], value=value)] if value else []
        start = [Line(0, ("write ", *listed(named)))] if named else []
        return start + [line.changed(lambda x: substitute(x, letters)) for line in lines]


def _assumed(known: Known) -> str:
    if known.origin is None:
        return "by hypothesis"
    is_earlier = known.origin.rule == "induction" and isinstance(known.formula, Quantified)
    return "by the induction hypothesis" if is_earlier else "as assumed"


def _flattened(entries: Sequence[_Entry | Line], depth: int) -> list[tuple[int, _Entry | Line]]:
    found: list[tuple[int, _Entry | Line]] = []
    for entry in entries:
        found += [(depth, entry), *(_flattened(entry.under, depth + 1) if isinstance(entry, _Entry) else ())]
    return found


def derived_lines(proof: Derivation, known: Vocabulary) -> list[Line]:
    narrator = _Narrator(proof, known)
    last = narrator.conclude(proof.statement.show, conclusions(proof))
    entries = _flattened(narrator.blocks[0], 0)
    cited = {
        x for _, entry in entries if isinstance(entry, _Entry) for x in entry.reason if isinstance(x, _Entry)
    }
    numbers = {x: f"({k})" for k, x in enumerate((x for _, x in entries if x in cited), 1)}
    lines = []
    for depth, entry in entries:
        if isinstance(entry, Line):
            lines.append(Line(depth + entry.depth, entry.words))
            continue
        reason = [y for x in entry.reason for y in ((numbers[x],) if isinstance(x, _Entry) else x)]
        label = [f"{numbers[entry]} "] if entry in numbers else []
        lines.append(
            Line(depth, (*label, *entry.statement, ": " if reason else ":", *reason), has_claim=entry is last)
        )
    return [*lines, Line(0, (ROUTINE,))]
