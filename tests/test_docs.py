"""Run the examples in the README and the manual.

A `pycon` block is a doctest. In a `console` block each `$` command is run and its output compared, with
`...` as a wildcard. A block after `<!-- file: NAME -->` is first written to the page's own folder.

A command's exit status must be the one that its output on the page implies, or that `$ echo $?` then shows.
"""

import doctest
import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PROGRAMS = {"symlearn": ["-m", "symlearn"], "pytest": ["-m", "pytest"], "python": []}
# The first that matches the output gives the status.
STATUSES = {
    r"^(symlearn|Error): ": 2,
    r"^(\S.*: )?(refuted|undefined|rejected)$|^\S.*: (?!unknown)\w+, but was expected|^\d+ failed": 1,
    r"^(\S.*: )?unknown\b|^\S.*: valid only if": 3,
}


def implied_status(output):
    return next((status for mark, status in STATUSES.items() if re.search(mark, output, re.MULTILINE)), 0)


def run(command):
    program, *args = shlex.split(command.replace("\\\n", " "))
    typed = ""
    if "<" in args[-2:-1]:
        args, typed = args[:-2], Path(args[-1]).read_text("utf-8")
    line = [sys.executable, *PROGRAMS[program], *args]
    return subprocess.run(line, input=typed, capture_output=True, encoding="utf-8", timeout=300)


def check(command, expected, status):
    done = run(command)
    # A page shows standard error only where it shows a warning, or where nothing else is printed.
    shown = done.stdout + done.stderr if "warning: " in expected else done.stdout or done.stderr
    assert doctest.OutputChecker().check_output(expected, shown, FLAGS), f"$ {command}\n{shown}"
    assert done.returncode == status, f"$ {command}\n{shown}"


def test_a_wrong_exit_status_is_noticed():
    with pytest.raises(AssertionError):
        check("symlearn prove '1 < 0'", "...\n", implied_status("...\n"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for file, language, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(body, "utf-8")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for (command, expected), (after, echoed) in pairwise([*COMMAND.findall(body), ("", "")]):
                if command != "echo $?":
                    check(command, expected, int(echoed) if after == "echo $?" else implied_status(expected))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
