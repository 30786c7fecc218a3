"""Write out the steps that a result needs, each once in each block."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from itertools import count

from symlearn.kernel.language.terms import Cmp
from symlearn.reports.coq.decision import condition, impossible
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.steps import Block, Linear, Piece, Step, given

# At any of these limits Coq needs about half a minute. Its time for a numeral is quadratic in the length.
MAX_STEPS, MAX_CHARACTERS, MAX_SQUARED_DIGITS = 3000, 400_000, 8_000_000
_Labels = ChainMap[str, str]  # the hypothesis that says each statement


def script(result: Step, premises: Sequence[Step] = (), lemmas: Sequence[Step] = ()) -> list[str]:
    """The tactics that prove the result from the premises, with the lemmas proved first."""
    lines, size, squares = [], 0, 0
    for line in _Writer().body((), premises, [*lemmas, result], ChainMap(), "  "):
        lines.append(line)
        size += len(line)
        squares += sum(len(numeral) ** 2 for numeral in re.findall(r"\d{10,}", line))
        if squares > MAX_SQUARED_DIGITS:
            raise OutOfReach("the proof's numbers would have too many digits for Coq")
        if len(lines) > MAX_STEPS or size > MAX_CHARACTERS:
            raise OutOfReach(
                f"the proof would have over {MAX_STEPS:,} steps or {MAX_CHARACTERS:,} characters"
            )
    # Variables are numbered in order of appearance, so that one certificate always gives one text.
    numbers: dict[str, str] = {}
    return [
        re.sub(r"#\d+", lambda x: numbers.setdefault(x[0], str(len(numbers) + 1)), line) for line in lines
    ]


def follows(step: Step, reasons: Sequence[Step]) -> bool:
    """Whether linear arithmetic gives the step's formula."""
    denial = condition(step.formula, step.names, False)
    return impossible([denial, *(condition(why.formula, why.names) for why in reasons)])


def _is_convex(step: Step) -> bool:
    return isinstance(step.formula, Cmp) and step.formula.op != "!="


class _Writer:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._reasons: dict[Linear, list[Step]] = {}

    def reasons(self, step: Linear) -> list[Step]:
        """Without those that say nothing, and with a mere restatement replaced by what it restates."""
        if step not in self._reasons:
            found = []
            for why in step.reasons:
                if (
                    isinstance(why, Linear)
                    and len(inner := self.reasons(why)) < 2
                    and all(map(_is_convex, inner))
                ):
                    found += inner
                elif not (
                    isinstance(same := why.formula, Cmp) and same.op == "==" and same.left == same.right
                ):
                    found.append(why)
            self._reasons[step] = list(dict.fromkeys(found))
        return self._reasons[step]

    def tactic(self, step: Step) -> Sequence[Piece]:
        return [*given(self.reasons(step)), "linear"] if isinstance(step, Linear) else step.tactic

    def body(
        self,
        variables: Sequence[str],
        assumptions: Sequence[Step],
        results: list[Step],
        outer: _Labels,
        indent: str,
    ) -> Iterator[str]:
        known, labels = outer.new_child(), [f"h{next(self._numbers)}" for _ in assumptions]
        known.update(zip((step.statement for step in assumptions), labels, strict=True))
        if variables or labels:
            yield f"{indent}intros {' '.join([*variables, *labels])}."
        pending, last = results[::-1], results[-1]
        while pending:
            step = pending[-1]
            if step.statement in known:
                pending.pop()
            elif missing := [
                x for x in self.tactic(step) if isinstance(x, Step) and x.statement not in known
            ]:
                pending += reversed(missing)
            elif isinstance(step, Block) and len(pending) == 1:
                yield from self.body(step.variables, step.assumptions, [step.result], known, indent)
                return
            else:
                label = f"h{next(self._numbers)}"
                yield from self.assertion(pending.pop(), label, known, indent)
                known[step.statement] = label
        yield f"{indent}exact {known[last.statement]}."

    def assertion(self, step: Step, label: str, known: _Labels, indent: str) -> Iterator[str]:
        head = f"{indent}assert ({label} : {step.statement})"
        if isinstance(step, Block):
            yield f"{head}. {{"
            yield from self.body(step.variables, step.assumptions, [step.result], known, indent + "  ")
            yield f"{indent}}}"
            return
        if isinstance(step, Linear) and not follows(step, self.reasons(step)):
            raise OutOfReach(f"linear arithmetic does not give {step.statement[:200]}")
        if not (tactic := self.tactic(step)):
            raise OutOfReach(f"{step.statement[:200]} is needed where it is not assumed")
        words = " ".join(known[x.statement] if isinstance(x, Step) else step.word(x) for x in tactic)
        yield f"{head} by ({words.replace('( ', '(').replace(' )', ')').replace(' ;', ';')})."
