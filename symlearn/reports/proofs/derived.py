"""A proof of format 2: each line states a fact and what it follows from. Bookkeeping is left out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Not,
    Or,
    Quantified,
    Term,
    Var,
    add,
    app,
    mul,
    variables,
)
from symlearn.kernel.logic.inference import Block
from symlearn.kernel.logic.normal import expand, normal
from symlearn.kernel.logic.replay import Derivation, Step
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.algebra import Expr, primitive
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.authors import Vocabulary
from symlearn.notation.respelling import Respeller, margin_of
from symlearn.notation.tidy import with_decimals
from symlearn.reports.proofs.leaves import leaf_lines
from symlearn.reports.proofs.lines import Line, Words, listed, say
from symlearn.reports.proofs.rules import LINKS, rule_words
from symlearn.reports.proofs.sources import Known, conclusions, worth_lines

ROUTINE = "ranges of indices, signs and finiteness are left out here, and symlearn has checked them"
_CAUCHY_SCHWARZ = "by the Cauchy-Schwarz inequality"
_TELESCOPING = {"taking off an end term", "shifting the index"}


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
    if weight == ONE:
        return ()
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
        self.proof, self.known, self.respeller = proof, known, Respeller(known, _counts(proof))
        # In an induction, that the index is at most the first is that it is the first.
        self.starts: dict[Formula, Formula] = {}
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
        if _TELESCOPING.issubset(devices):
            devices = ["telescoping" if word in _TELESCOPING else word for word in devices]
        how = listed((word,) for word in dict.fromkeys(devices))
        if start == "by " and not sources:
            return [("by ", *(how or ("algebra",)))]
        cited: _Reason = [(start,), *_joined(list(map(self._cited, sources)))] if sources else []
        return [*cited, (", ", *how)] if how else cited

    def _is_absorbed(self, source: Known, known: Known) -> bool:
        """Whether the line of a fact's only source would say what the fact's own does."""
        is_new = source not in self.entries and source.depth == known.depth
        has_more = source.devices and any(x not in source.devices for x in known.devices)
        return is_new and (source.is_algebra or source.rule == "termwise") and not has_more

    def _statement(self, known: Known, formula: Formula) -> Words:
        match formula:
            case Or((Not(guard), body)) if known.rule == "instance":
                return say(
                    "if {guard}, {body}",
                    guard=self.respeller.formula(guard),
                    body=self.respeller.formula(body),
                )
        return (self.respeller.formula(with_decimals(formula) if known.rule == "enclosure" else formula),)

    def _entry(self, known: Known, formula: Formula) -> _Entry:
        step = known.step
        for name in sorted(variables(formula) & known.chosen.keys()):  # it is chosen before it is used
            self.told(known.chosen[name])
        if step and step.inference.block:
            return self._block(known, step, step.inference.block)
        if known.rule in ("", "instance", "length", "pair"):
            self.respeller.learn(formula)
        reason = self._reason(known, formula)
        entry = _Entry(self._statement(known, formula), reason)
        if step and isinstance(known.lemma, Replay) and not (known.is_algebra or known.is_cauchy_schwarz):
            earlier = self.proved.setdefault(id(known.lemma), entry)
            if earlier is entry:
                entry.under += leaf_lines(known.lemma, step, self.known, self.respeller)
            else:
                entry.reason = [("as for ",), earlier, *self._by(known.weighty, known.devices, ", from ")]
        return entry

    def _reason(self, known: Known, formula: Formula) -> _Reason:
        step = known.step
        if step is None:
            return [(_assumed(known),)]
        if known.is_cauchy_schwarz:
            return [(_CAUCHY_SCHWARZ,)]
        if step.rule == "instance":
            return self._instance(known, step)
        if known.summands and known.is_algebra and (sum_ := self._combination(known, formula)):
            return sum_
        if known.restates or known.is_algebra:
            sources = known.weighty
            if len(sources) == 1 and self._is_absorbed(only := sources[0], known):
                more = [x for x in known.devices if x not in only.devices]
                return [*self._reason(only, only.formula), *self._by([], more, "")]
            return self._by(sources, known.devices)
        if isinstance(known.lemma, Replay):
            cited = self._by(known.weighty, known.devices, "from ")
            return [*cited, (", as follows",)] if known.weighty else [("as follows",)]
        link = LINKS.get(step.rule, ", from ")
        named = rule_words(step, known.lemma, self.proof, self.respeller)
        return [named, *self._by(known.weighty, known.devices, link)]

    def _instance(self, known: Known, step: Step) -> _Reason:
        every = step.choices["of"]
        sources = known.premises[every]
        at = self.respeller.plain(step.choices["at"])
        if len(sources) == 1 and sources[0].step is None:
            return [say("{source} at {at}", source=_assumed(sources[0]), at=at)]
        return [*self._by(worth_lines(sources), ()), say(" at {at}", at=at)]

    def _combination(self, known: Known, formula: Formula) -> _Reason:
        """The inequalities that are added, each with the weight of its margin in that of the sum."""
        total = sum((expand(mul(x.weight, x.margin)) for x in known.summands), expand(ZERO))
        scale = _ratio(margin_of(formula) or total, total)
        added, others, devices = dict[Known, Term](), list[Known](), list[str]()
        for weight, margin, premise in known.summands:
            for source in known.premises.get(premise, ()) if expand(weight).terms else ():
                unit = _ratio(expand(margin), margin_of(source.formula))
                is_shown = source.has_line or worth_lines([source])
                if is_shown and scale and unit and not source.is_equation and source not in added:
                    added[source] = self.respeller.term(mul(scale * unit, weight))
                else:
                    others += worth_lines([source])
                    devices += [] if source.has_line else source.devices
        facts = {x.premise for x in known.summands}
        others += worth_lines(y for x, own in known.premises.items() if x not in facts for y in own)
        if [*added.values()] in ([], [ONE]):
            return []
        if len(added) == 1:
            ((source, times),) = added.items()
            start: _Reason = [("multiply ",), *self._cited(source), (" by ", times)]
        else:
            start = [("add ",), *_joined([[_times(w), *self._cited(x)] for x, w in added.items()])]
        return [*start, *self._by(list(dict.fromkeys(others)), devices, ", using ")]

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
            last = self.conclude(block.goal, known.inner)
            if step.rule == "induction" and isinstance(every := step.inference.conclusion, Quantified):
                self._mention_start(entry, last, Var(step.choices["name"]), every.limits[0])
        self.blocks.pop()
        return entry

    def _mention_start(self, induction: _Entry, last: _Entry, k: Var, first: Term) -> None:
        """If only the later indices have a case of their own."""
        start, later = (self.respeller.formula(Cmp(op, k, first)) for op in ("==", ">"))
        conditions = [x.statement[1:] for x in induction.under if isinstance(x, _Entry)]
        if (later,) in conditions and (start,) not in conditions:
            last.reason.append(say("; the case {start} is immediate", start=start))

    def _heading(self, step: Step, block: Block) -> Words:
        every, new = step.inference.conclusion, step.inference.variable
        if step.rule == "assume":
            that = self.starts.get(normal(step.choices["that"])) or step.choices["that"]
            return say("if {that}", that=self.respeller.formula(that))
        if not (new and isinstance(every, Quantified)):
            return (self.respeller.formula(every),)
        words = say("for each {name}", name=Var(new[0]))
        for link, limit in zip((" from ", " to "), every.limits, strict=False):
            words += () if is_infinite(limit) else (link, self.respeller.plain(limit))
        if step.rule != "induction":
            return words
        k, first = Var(new[0]), every.limits[0]
        self.starts[normal(Cmp("<=", k, first))] = Cmp("==", k, first)
        return (*words, ", ", self.respeller.formula(block.goal))


def _assumed(known: Known) -> str:
    if known.origin is None:
        return "by hypothesis"
    is_earlier = known.origin.rule == "induction" and isinstance(known.formula, Quantified)
    return "by the induction hypothesis" if is_earlier else "as assumed"


def _cited_by(entries: Sequence[_Entry | Line]) -> set[_Entry]:
    own = (x for x in entries if isinstance(x, _Entry))
    return {y for x in own for y in (*x.reason, *_cited_by(x.under)) if isinstance(y, _Entry)}


def _flattened(
    entries: Sequence[_Entry | Line], depth: int, cited: Collection[_Entry]
) -> Iterator[tuple[int, _Entry | Line]]:
    """A block of one line shares the line of its heading."""
    for entry in entries:
        if isinstance(entry, Line):
            yield depth + entry.depth, entry
            continue
        while not entry.reason and len(entry.under) == 1:
            if not isinstance(only := entry.under[0], _Entry) or only in cited:
                break
            entry.statement += (", ", *only.statement)
            entry.reason, entry.under = only.reason, only.under
        yield from ((depth, entry), *_flattened(entry.under, depth + 1, cited))


def _counts(proof: Derivation) -> Iterator[tuple[Term, Term]]:
    """Each sum of ones that the proof counts under the claim's hypotheses alone, and its value."""
    for step in proof.steps:
        if step.rule == "count":
            first, last = step.choices["first"], step.choices["last"]
            yield app("sum", 1, Var("#"), first, last), add(last, app("neg", first), 1)


def derived_lines(proof: Derivation, known: Vocabulary) -> list[Line]:
    narrator, facts = _Narrator(proof, known), conclusions(proof)
    last = narrator.conclude(proof.statement.show, facts)
    cited = _cited_by(narrator.blocks[0])
    entries = list(_flattened(narrator.blocks[0], 0, cited))
    numbers = {x: f"({k})" for k, x in enumerate((x for _, x in entries if x in cited), 1)}
    lines = []
    for depth, entry in entries:
        if isinstance(entry, Line):
            lines.append(replace(entry, depth=depth))
            continue
        reason = [y for x in entry.reason for y in ((numbers[x],) if isinstance(x, _Entry) else x)]
        label = [f"{numbers[entry]} "] if entry in numbers else []
        words = (*label, *entry.statement, ": " if reason else ":", *reason)
        lines.append(Line(depth, words, is_final=entry is last))
    if proof.unchecked:  # it may be in a part that has no line
        lines.append(Line(0, ("a step rests on Z3's word, unchecked",)))
    return [*lines, Line(0, (ROUTINE,))]
