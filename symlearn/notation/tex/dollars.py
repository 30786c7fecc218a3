"""A claim whose formulas may be LaTeX between dollars."""

import re

from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.sorts import Sort
from symlearn.notation.tex import symbols
from symlearn.notation.tex.boxes import Row, set_boxes, split
from symlearn.notation.tex.conditions import read_condition
from symlearn.notation.tex.drafts import draft, readings
from symlearn.notation.tex.grammar import Grammar
from symlearn.notation.tex.lexicon import Lexicon
from symlearn.notation.tex.macros import Expander
from symlearn.notation.tex.nodes import Node, compare, families, make, name, plain
from symlearn.notation.tex.problems import Problem
from symlearn.notation.tex.tokens import Unread, tokenize
from symlearn.notation.tex.translation import Ambiguous

_DOLLARS = re.compile(r"\s*(\$\$?)([^$]*)\1\s*")
_HEAD = re.compile(r"\s*(\w+)\s*(\[)?")
_LETTER_SORTS = (Sort.INT, Sort.REAL)


def _row(source: str, expander: Expander) -> Row | None:
    if "$" not in source:
        return None
    if not (found := _DOLLARS.fullmatch(source)):
        raise InputError(f"{excerpt(source)}: put the whole formula between one pair of dollars")
    row = set_boxes(list(expander.expand(tokenize(found[2]))))
    row = tuple(box for box in row if box.text not in ("&", "\\\\"))
    return row[:-1] if row and row[-1].text in (".", ",") else row


def without_latex(table: Json) -> Json:
    r"""The same claim in the claim language. Its declarations must already be lists with one name a line.

    >>> without_latex({"given": [r"$n \in \mathbb{N}$"], "show": r"$\ln n \le \sum_{k=1}^n \frac1k$"})
    {'int': ['n'], 'given': ['n >= 1'], 'show': 'ln(n) <= sum(1/k, (k, 1, n))'}
    """
    heads = [(sort, found) for sort in Sort for line in table.get(sort, ()) if (found := _HEAD.match(line))]
    sorts: dict[str, str] = {found[1] + ("[]" if found[2] else ""): sort for sort, found in heads}
    lets, expander = dict(table.get("let", {})), Expander()
    sources = [table["show"], *table.get("given", ()), *lets.values()]
    rows = {source: _row(source, expander) for source in sources}
    lexicon = Lexicon(
        numbers=frozenset({*lets, *(x[1] for sort, x in heads if sort in _LETTER_SORTS)}),
        functions=frozenset(x[1] for sort, x in heads if sort == Sort.FUNCTION),
        vectors=frozenset(x[1] for sort, x in heads if sort == Sort.VECTOR),
    )
    grammar = Grammar(lexicon.seeing(*filter(None, rows.values())))
    given, laws = list[Node](), dict[str, tuple[Node, Node]]()
    for k, source in enumerate(table.get("given", ()), 1):
        with located(f"given {k}"):
            if (row := rows[source]) is None:
                given.append(plain(source))
                continue
            said = read_condition(row, grammar)
            if not said.whole:
                raise InputError(f"{excerpt(source)} is not a condition that can be read")
            given += said.formulas
            sorts = said.sorts | sorts
            laws |= {x.family: (x, said.laws[x.family]) for x in said.subjects if x.family in said.laws}
    with located("show"):
        premises, show = (
            ([], plain(table["show"])) if (row := rows[table["show"]]) is None else _statement(row, grammar)
        )
    definitions = {
        name(head): grammar.expression(row) for head, body in lets.items() if (row := rows[body]) is not None
    }
    sorts |= {head: Sort.REAL for head, body in lets.items() if rows[body] is None}
    problem = Problem(
        show,
        (*given, *premises),
        sorts,
        laws,
        properties=dict.fromkeys(lexicon.functions, ()),
        definitions=definitions,
        fixed=frozenset(x for x in families(show, *given) if x in sorts),
        log_base=table.get("log_base"),
        sequences=frozenset(x[1] + "[]" for _, x in heads if x[2]),
    )
    return _merged(table, _table(problem), {x[1] for _, x in heads} | set(lets), rows)


def _statement(row: Row, grammar: Grammar) -> tuple[list[Node], Node]:
    *premises, conclusion = split(row, lambda box: box.text == "\\implies")[0]
    sides, signs = split(conclusion, lambda box: box.text in symbols.UP_TO_CONSTANTS)
    if len(signs) == 1:
        show = compare(grammar.expression(sides[0]), signs[0].text, grammar.expression(sides[1]))
    elif not any(box.text in symbols.RELATIONS for box in conclusion):
        raise InputError("expected a relation, such as \\le")
    else:
        show = grammar.event(conclusion)
    return [make("and", *map(grammar.event, premises))] if premises else [], show


def _table(problem: Problem) -> Json:
    try:
        found = draft(problem)
    except Ambiguous as doubt:
        both = " or ".join(readings(problem.show, problem.log_base))
        raise InputError(f"{doubt}; add brackets. It may mean {both}") from None
    for latex in (*found.meanings.values(), *(x.source or x.args[0].source for x in found.dropped)):
        raise Unread(f"{latex[:80]} cannot be read, or can be read in two ways")
    return found.table


def _merged(table: Json, found: Json, declared: set[str], rows: dict[str, Row | None]) -> Json:
    """The user's own declarations stand."""
    merged = {key: value for key, value in table.items() if key not in ("given", "show")}
    for sort in Sort:
        new = [
            line for line in found.get(sort, ()) if (head := _HEAD.match(line)) and head[1] not in declared
        ]
        merged[sort.value] = [*table.get(sort, ()), *new]
    merged["let"] = {
        head: body for head, body in table.get("let", {}).items() if rows[body] is None
    } | found.get("let", {})
    merged |= {"given": found.get("given"), "show": found["show"]}
    return {key: value for key, value in merged.items() if value}
