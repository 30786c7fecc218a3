"""Export certificates to a folder: a Coq file for each that is within reach, and the prelude."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Literal

from symlearn.kernel.errors import InputError, Outcome, Rejected, SymlearnError, Undecided
from symlearn.kernel.evidence import Json
from symlearn.readers.certificates import read_certificates
from symlearn.reports.coq.sources import PRELUDE, Source, prelude, source
from symlearn.reports.coq.syntax import KEYWORDS
from symlearn.reports.files import check_writable, protect, write_file
from symlearn.runtime.workers import Crew, run

_LONGEST_STEM = 100
_NOT_MODULES = frozenset(word.casefold() for word in (*KEYWORDS, PRELUDE, "Coq", "Interval"))


@dataclass(frozen=True)
class Exported(Outcome):
    """What became of one certificate. Without a `file`, the `reason` says what is missing or wrong."""

    name: str
    verdict: Literal["exported", "out of reach", "rejected", "malformed"]
    file: Path | None = None
    reason: str | None = None
    premises: tuple[str, ...] = ()  # the lemmas that the theorem assumes


def stems(names: Sequence[str]) -> list[str]:
    """Coq takes a file's name for that of a module, so it must be an identifier. No two are the same.

    >>> stems(["Lemma 6", "lemma-6", "../2", "Symlearn", "Hölder"])
    ['Lemma_6', 'lemma_6_2', 'claim_2', 'claim_Symlearn', 'Holder']
    """
    found: dict[str, str] = {}
    for name in names:
        letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        plain = re.sub(r"[^A-Za-z0-9_]+", "_", letters).strip("_")[:_LONGEST_STEM]
        if not plain[:1].isalpha() or plain.casefold() in _NOT_MODULES:
            plain = f"claim_{plain}"
        stem, copies = plain, 1
        while stem.casefold() in found:  # as some file systems compare
            copies += 1
            stem = f"{plain}_{copies}"
        found[stem.casefold()] = stem
    return list(found.values())


def gather(sources: Iterable[Path]) -> list[tuple[str, Json]]:
    """The named certificates in these files and folders, none of which may then be written to."""
    paths = [file for p in sources for file in (sorted(p.glob("*.json")) if p.is_dir() else []) or [p]]
    protect(paths)
    return [named for path in paths for named in read_certificates(path)]


def _translated(name: str, certificate: Json) -> Source:
    try:
        return source(name, certificate)
    except (SymlearnError, MemoryError):
        raise
    except RecursionError:
        raise Undecided("the proof is nested too deeply to translate") from None
    except Exception as error:  # the other certificates still get their files
        raise Undecided(f"a fault in the exporter: {error!r:.200}") from error


def export_all(
    certificates: Sequence[tuple[str, Json | None]], folder: Path, seconds: float, warnings: list[str]
) -> Iterator[Exported]:
    """No one certificate may take more than half of the time that is left, unless it is the last."""
    deadline = monotonic() + seconds
    paths = [folder / f"{stem}.v" for stem in stems([name for name, _ in certificates])]
    for path in paths:
        check_writable(path)
    write_file(folder / f"{PRELUDE}.v", prelude())
    with Crew() as crew:
        for (name, certificate), path in zip(certificates, paths, strict=True):
            share = (deadline - monotonic()) / (1 if path is paths[-1] else 2)
            result = _export(name, certificate, path, share, crew)
            if result.file is None and path.exists():
                warnings.append(f"{path} is left from an earlier run, and no evidence for this one")
            yield result


def _export(name: str, certificate: Json | None, path: Path, seconds: float, crew: Crew) -> Exported:
    if certificate is None:
        return Exported(name, "out of reach", reason="the claim is not settled, and has no certificate")
    if seconds <= 0:
        return Exported(name, "out of reach", reason="time ran out")
    try:
        found = run(_translated, name, certificate, seconds=seconds, crew=crew)
    except InputError as problem:
        return Exported(name, "malformed", reason=str(problem))
    except Rejected as problem:
        return Exported(name, "rejected", reason=str(problem))
    except SymlearnError as problem:
        return Exported(name, "out of reach", reason=str(problem))
    write_file(path, found.text)
    return Exported(name, "exported", path, premises=found.premises)
