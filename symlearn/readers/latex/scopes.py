"""An environment of a paper, with what holds in it."""

from dataclasses import dataclass, field
from typing import Literal

from symlearn.readers.latex.notes import Context, Note
from symlearn.readers.latex.vocabulary import Mode

Genre = Literal["text", "statement", "proof", "assumption", "definition"]


@dataclass
class Scope:
    number: int  # 0 for the document
    genre: Genre
    context: Context
    name: str = ""  # of the environment
    title: str = ""  # such as "Lemma at line 12"
    own: set[int] = field(default_factory=set)  # the scopes whose notes are this one's too
    mode: Mode = Mode.NARRATE  # at the start of each sentence
    skips: bool = False
    has_cases: bool = False
    has_display: bool = False
    parts: list[Note] = field(default_factory=list)  # what the items of a list assumed, each for itself
