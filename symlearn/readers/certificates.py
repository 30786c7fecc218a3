"""Read a certificate, and find the claim that it settles."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from symlearn.claims.results import Entry
from symlearn.kernel.errors import Rejected, excerpt, located
from symlearn.kernel.evidence import Json, field, items, load_json
from symlearn.kernel.language.claims import read_claim
from symlearn.readers.files import read_text

MAX_BYTES = 500_000_000
_VERDICTS = {"proof": "proved", "counterexample": "refuted"}


def read_certificates(path: Path) -> list[tuple[str, Json]]:
    """Each certificate of a file, and apart from it its name, which is only a label."""
    source = read_text(path, MAX_BYTES)
    with located(str(path)):
        top = load_json(source)
        listed = items(top, "certificates", dict) if "kind" not in top and top.get("certificates") else [top]
        return [
            (
                field(found, "name", str, unquote(path.stem)),
                {key: x for key, x in found.items() if key != "name"},
            )
            for found in listed
        ]


def matching_entry(name: str, certificate: Json, entries: Sequence[Entry]) -> Entry:
    """The claim that a certificate settles: the one of its name, or else any that says the same."""
    if certificate["kind"] not in _VERDICTS:
        raise Rejected("it is not the certificate of a claim")
    claim, named = read_claim(certificate["claim"]), [entry for entry in entries if entry.name == name]
    entry = next((entry for entry in named or entries if entry.claim == claim), None)
    if entry is None:
        raise Rejected(f"the claim {excerpt(name)} says something else" if named else "no claim says this")
    if entry.expect not in (None, _VERDICTS[certificate["kind"]]):
        raise Rejected(f"it shows the claim {_VERDICTS[certificate['kind']]}, not {entry.expect} as expected")
    return entry
