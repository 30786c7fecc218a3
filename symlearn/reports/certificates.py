"""Write certificates as files."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from symlearn.claims.results import Entry
from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.evidence import FORMAT, Json
from symlearn.readers.certificates import read_certificates
from symlearn.reports.files import check_writable, write_file

_LONGEST_FILE_NAME = 230  # bytes; file systems allow 255, and a draft's name is longer


def file_name(name: str) -> str:
    """
    >>> file_name("../Lemma 6: ξ")
    '%2E.%2FLemma 6%3A ξ.json'
    """
    safe = "".join(c if c.isalnum() else quote(c, safe=" ()+,=") for c in name)
    return ("%2E" + safe[1:] if safe.startswith(".") else safe) + ".json"


def certificate_paths(entries: Sequence[Entry], folder: Path) -> dict[Entry, Path]:
    """Make the folder, and refuse before any search what would lose a certificate after it."""
    taken = set()
    for entry in entries:
        name = file_name(entry.name).casefold()  # as some file systems do
        if name in taken:
            raise InputError(f"two claims named {excerpt(entry.name)} would share a certificate; rename one")
        if len(name.encode()) > _LONGEST_FILE_NAME:
            raise InputError(f"the name {excerpt(entry.name)} is too long for a certificate's file")
        taken.add(name)
    paths = {entry: folder / file_name(entry.name) for entry in entries}
    for path in paths.values():
        check_writable(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make the folder: {error.strerror}") from None
    return paths


def replacement_warnings(path: Path, certificate: Json) -> list[str]:
    """Claims of two files may have one name, and then one's certificate pushes out the other's."""
    with suppress(InputError):  # there is none, or it is no certificate
        if path.is_file() and read_certificates(path)[0][1].get("claim") != certificate.get("claim"):
            return [f"{path} was the certificate of another statement, and is replaced"]
    return []


def write_certificate(path: Path, name: str, certificate: Json) -> None:
    write_file(path, json.dumps({"name": name, **certificate}) + "\n")


def write_certificates(folder: Path | None, named: Mapping[str, Json | None]) -> None:
    """Write those that there are, if a folder was asked for."""
    for name, certificate in named.items():
        if folder and certificate:
            write_certificate(folder / file_name(name), name, certificate)


def bundle(files: Sequence[Path], path: Path) -> None:
    """Put these certificates into one file. A single one is copied as it is, and none makes no file."""
    texts = [file.read_text("utf-8") for file in files]
    if len(texts) > 1:
        write_file(path, f'{{"format": {FORMAT}, "certificates": [\n{",".join(texts)}]}}\n')
    elif texts:
        write_file(path, texts[0])
