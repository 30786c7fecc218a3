"""The tokens of a paper, with its macros expanded and the files that it includes read in."""

from dataclasses import dataclass, field
from pathlib import Path

from symlearn.kernel.errors import InputError, excerpt, located
from symlearn.notation.tex.macros import Expander
from symlearn.notation.tex.places import Place
from symlearn.notation.tex.tokens import SPACE, Stream, Token, Tokens, tokenize
from symlearn.readers.files import read_bytes

MAX_BYTES = 10_000_000  # of all files together, each as often as it is included
MAX_FILES = 1000
_END_OF_FILE = "\\symlearnendoffile"


@dataclass
class Sources:
    """Only files in the folder of the paper, or below it, are opened."""

    path: Path
    problems: list[tuple[Place, str]] = field(default_factory=list)
    size: int = 0
    opened: list[Path] = field(default_factory=list)
    reading: list[Path] = field(default_factory=list)  # the files that are open, the outermost first
    packages: set[Path] = field(default_factory=set)

    def __post_init__(self) -> None:
        inputs = dict.fromkeys(
            ("\\input", "\\include", "\\subfile", "\\import", "\\subimport"), self._include
        )
        packages = dict.fromkeys(("\\usepackage", "\\RequirePackage"), self._use_packages)
        self.expander = Expander({**inputs, **packages, _END_OF_FILE: self._close})

    def tokens(self) -> Tokens:
        return list(self.expander.expand(self._open(self.path)))

    def _open(self, path: Path) -> Tokens:
        with located(str(path)):
            data = read_bytes(path, MAX_BYTES)
            self.size += len(data)
            self.opened.append(path)
            if self.size > MAX_BYTES or len(self.opened) > MAX_FILES:
                raise InputError(f"the paper is past the limit of {MAX_BYTES:,} bytes or {MAX_FILES:,} files")
            if b"\0" in data:
                raise InputError("the file is not UTF-8 text; save it as UTF-8")
        self.reading.append(path.resolve())
        # An accent in another encoding spoils only a word of prose, or a formula that is then not read.
        found = tokenize(data.decode("utf-8-sig", errors="replace"), str(path))
        end = Place(str(path), found[-1].place.line if found else 1)
        return [*found, Token(SPACE, end), Token(_END_OF_FILE, end)]

    def _close(self, _: Token, __: Stream) -> Tokens:
        self.reading.pop()
        return []

    def _find(self, name: str, suffix: str, near: Place) -> Path | str:
        """The file, or why it is not read."""
        root = self.path.parent
        try:
            for folder in dict.fromkeys((root, Path(near.file).parent)):
                for path in (folder / f"{name}{suffix}", folder / name):
                    if not path.resolve().is_relative_to(root.resolve()):
                        return "is outside the paper's folder"
                    if path.is_file():
                        return "includes itself" if path.resolve() in self.reading else path
        except (OSError, RuntimeError, ValueError):  # no file can have this name
            pass
        return "was not found"

    def _include(self, command: Token, stream: Stream) -> Tokens:
        name = stream.word() if stream.peek() == "{" else _bare_name(stream)
        if command.text.endswith("import"):
            name = str(Path(name) / stream.word())
        found = self._find(name, ".tex", command.place)
        if isinstance(found, Path):
            return self._open(found)
        self.problems.append((command.place, f"the file {excerpt(name)} {found}"))
        return []

    def _use_packages(self, command: Token, stream: Stream) -> Tokens:
        """The author's own package holds macros. Any other is none of our business."""
        stream.optional()
        paths = [self._find(name.strip(), ".sty", command.place) for name in stream.word().split(",")]
        new = [path for path in paths if isinstance(path, Path) and path not in self.packages]
        self.packages.update(new)
        return [token for path in new for token in self._theorems(path)]

    def _theorems(self, package: Path) -> Tokens:
        """Take in a package's macros, and keep only its kinds of theorem.

        It is expanded apart, so that what it leaves open does not swallow the paper.
        """
        depth, found = len(self.reading), Tokens()
        stream = Stream(list(self.expander.expand(self._open(package))))
        del self.reading[depth:]
        for token in (x for x in stream if x.text == "\\newtheorem"):
            _, name, _, title = stream.skip("*"), stream.argument(), stream.optional(), stream.argument()
            left, right = (Token(brace, token.place) for brace in "{}")
            found += [token, left, *name, right, left, *title, right]
        return found


def _bare_name(stream: Stream) -> str:
    r"""Without braces, the name of a file ends at a space or a command."""
    name = "".join(token.text for token in filter(None, [stream.take()]))
    while (ahead := stream.ahead(1)) and ahead[0] != SPACE and len(ahead[0]) == 1:
        name += ahead[0]
        stream.drop(1)
    return name
