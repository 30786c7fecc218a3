"""Write the facts that proved a claim as the steps of a certificate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from symlearn.claims.derive.facts import Fact, Lemma
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import ORIGIN, is_vector
from symlearn.kernel.language.terms import (
    App,
    Formula,
    Node,
    Term,
    Var,
    children,
    fresh,
    substitute,
    variables,
    with_children,
)
from symlearn.kernel.logic.normal import normal, normal_term
from symlearn.kernel.logic.rules import RULES, Kind
from symlearn.kernel.logic.theorems import Value


@dataclass
class _Block:
    names: dict[str, Term]  # the search numbers its variables apart; here each gets the shortest free name
    done: set[Fact | Formula]
    steps: list[Json] = field(default_factory=list)


class Writer:
    def __init__(self, declared: Sequence[str], witnesses: Mapping[str, Fact]) -> None:
        self.declared, self.witnesses = declared, witnesses
        self.lemmas: dict[Lemma, int] = {}

    def steps(self, facts: Sequence[Fact]) -> list[Json]:
        block = _Block({}, set())
        for fact in facts:
            self._write(fact, block)
        return block.steps

    def _write(self, fact: Fact, block: _Block) -> None:
        if fact in block.done or normal(fact.formula) in block.done:
            return
        block.done.add(fact)
        for premise in fact.premises:
            self._write(premise, block)
        if not fact.rule:
            return
        kinds = RULES[fact.rule].choices
        mentioned = variables(fact.formula).union(*map(_variables, fact.choices.values()))
        for name in sorted(mentioned & self.witnesses.keys()):
            self._write(self.witnesses[name], block)
        own = block if fact.block is None else _Block(dict(block.names), set(block.done))
        choices = dict(fact.choices)
        if "name" in choices:
            taken = [*self.declared, *(text(name) for name in block.names.values())]
            choices["name"] = fresh(_stem(choices["name"]), taken)
            own.names[fact.choices["name"]] = Var(choices["name"])
        step = {"rule": fact.rule, "shows": _text(fact.formula, block)}
        step |= {key: self._choice(choices[key], kind, block) for key, kind in kinds.items()}
        if fact.block is not None:
            self._write(fact.block, own)
        block.steps.append(step if fact.block is None else {**step, "steps": own.steps})
        block.done.add(normal(fact.formula))

    def _choice(self, choice: Any, kind: Kind, block: _Block) -> Any:
        match kind:
            case Kind.TERM | Kind.NUMBER | Kind.FORMULA:
                return _text(choice, block)
            case _ if isinstance(choice, list):
                return [_text(part, block) for part in choice]
            case Kind.THEOREM:
                return self.lemmas.setdefault(choice, len(self.lemmas))
            case Kind.VALUES:
                return dict(_value(name, value, block) for name, value in choice.items())
        return choice


def _variables(choice: object) -> frozenset[str]:
    if isinstance(choice, dict | list):
        return frozenset().union(*map(_variables, choice.values() if isinstance(choice, dict) else choice))
    if isinstance(choice, Value):
        return variables(choice.body) - set(choice.indices)
    return variables(choice) if isinstance(choice, Term | Formula) else frozenset()


def _value(name: str, value: Value, block: _Block) -> tuple[str, str]:
    taken = {name, *variables(substitute(value.body, block.names))}
    indices = {index: Var(fresh(f"i{place}_", taken)) for place, index in enumerate(value.indices)}
    head = f"{name}[{', '.join(map(text, indices.values()))}]" if indices else name
    return head, text(_readable(substitute(value.body, {**block.names, **indices})))


def _text(node: Term | Formula, block: _Block) -> str:
    return text(_readable(substitute(node, block.names)))


def _readable(node: Node) -> Node | Term:
    """The zero vector is written 0, which would be read as a number inside a product or a sum."""
    if isinstance(node, App) and is_vector(node) and ORIGIN in node.args:
        return normal_term(node)
    return with_children(node, map(_readable, children(node)))


def _stem(name: str) -> str:
    return name.rstrip("_0123456789")
