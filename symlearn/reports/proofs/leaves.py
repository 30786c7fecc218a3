"""The proof of a fact about numbers, inside a proof of format 2."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symlearn.kernel.language.terms import App, Cmp, Term, Var, fresh, nodes, substitute, variables
from symlearn.kernel.logic.replay import Step
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.authors import Vocabulary, vocabulary
from symlearn.notation.respelling import Respeller
from symlearn.notation.tidy import spelt, with_products
from symlearn.reports.proofs.lines import Line, listed, mathematics, say
from symlearn.reports.proofs.naming import with_names
from symlearn.reports.proofs.scalar import acted_on, scalar_lines

_SHORT = 12  # characters of a term that needs no letter
_FEW = 2  # uses of a sum that needs none
_LOCAL_NAMES = "UVWPYZ"  # apart from those of the proof around it


def leaf_lines(lemma: Replay, step: Step, known: Vocabulary, respeller: Respeller) -> list[Line]:
    """A long term gets a letter. So does one that is varied, unless it is a variable in no other term."""
    values = {name: respeller.term(x.body) for name, x in step.choices["values"].items()}
    lines = scalar_lines(
        lemma, replace(vocabulary(lemma.claim, tidied=True), is_ascending=known.is_ascending)
    )
    names = dict.fromkeys(name for x in mathematics(lines) for name in sorted(variables(x)))
    uses = Counter(part for x in mathematics(lines) for part in nodes(x))
    varied, taken = acted_on(lemma), {*known.names.union(*map(variables, values.values()))}

    def needs_letter(name: str) -> bool:
        value = values[name]
        if name not in varied:
            is_sum = isinstance(value, App) and value.op == "+"
            return len(spelt(value)) > _SHORT or (is_sum and uses[Var(name)] > _FEW)
        others = (values[x] for x in names if x in values and x != name)
        return not isinstance(value, Var) or any(value.name in variables(x) for x in others)

    letters: dict[str, Term] = {}
    for name in (x for x in names if x not in values or needs_letter(x)):
        letter = next((x for x in "xyzuvwst" if x not in taken), fresh("x", taken))
        letters[name] = Var(letter)
        taken.add(letter)
    named = [say("{x} for {value}", x=x, value=values[name]) for name, x in letters.items() if name in values]
    start = [Line(0, ("write ", *listed(named)))] if named else []
    lines = [line.changed(lambda x: with_products(substitute(x, values | letters))) for line in lines]
    lines = with_names(list(_without_idle_steps(lines)), taken, _LOCAL_NAMES)
    return start + [replace(line, is_final=True) for line in lines]


def _without_idle_steps(lines: Sequence[Line]) -> Iterator[Line]:
    """Two variables of the lemma may stand for one term. The step that equates them then says nothing."""
    waiting = deque(lines)
    while waiting:
        line = waiting.popleft()
        match line.words:
            case (*goal, ": ", "use ", Cmp("==", left, right)) if left == right and waiting:
                if (after := waiting[0]).depth == line.depth and after.words[0] == "then":
                    waiting[0] = replace(line, words=(*goal, *after.words[after.words.index(": ") :]))
                    continue
        yield line
