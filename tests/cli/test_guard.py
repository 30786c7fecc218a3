"""The rules that hold for every command."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from symlearn.cli.app import build, run
from symlearn.cli.console import emit, say
from symlearn.cli.limits import paused, start_clock, supervise
from symlearn.kernel.errors import InputError, Undecided
from symlearn.reports.files import drafting, write_file

XOR = "x,y,label\n0,0,1\n1,1,1\n0,1,0\n1,0,0\n"
CONSISTENT = ["consistent", "xor.csv", "--class", "halfspaces"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("xor.csv").write_text(XOR)


@posix
@pytest.mark.parametrize(
    "output", ["xor.csv", "./a/../xor.csv", "soft", "hard", ".", "xor.csv/k", "k" * 300, "loop"]
)
def test_a_bad_output_is_refused_before_the_search(output, capsys):
    Path("soft").symlink_to("xor.csv")
    Path("hard").hardlink_to("xor.csv")
    Path("loop").symlink_to("loop")
    assert run([*CONSISTENT, "--certificate", output]) == 2
    assert capsys.readouterr().out == "" and Path("xor.csv").read_text() == XOR


def test_two_outputs_cannot_share_a_file():
    assert run([*CONSISTENT, "--certificate", "k", "--smt2", "./k"]) == 2


def test_an_input_in_the_folder_of_certificates_is_safe():
    Path("vc.json").write_text("0,1\n1,1\n")
    assert run(["dims", "vc.json", "--only", "vc", "--certificates", "."]) == 2
    assert Path("vc.json").read_text() == "0,1\n1,1\n"


@posix
def test_links_and_pipes_are_written_through():
    Path("real").touch(0o600)
    Path("soft").symlink_to("real")
    write_file(Path("soft"), "a")
    assert Path("soft").is_symlink() and Path("real").read_text() == "a"
    assert Path("real").stat().st_mode & 0o777 == 0o600
    Path("hard").hardlink_to("real")
    write_file(Path("hard"), "b")
    assert Path("real").read_text() == "b"
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_file(Path("pipe"), "c")
    assert os.read(reader, 9) == b"c" and Path("pipe").is_fifo()
    os.close(reader)


def test_a_file_is_written_whole_or_not_at_all():
    with pytest.raises(KeyboardInterrupt), drafting(Path("xor.csv")) as write:
        write("half")
        raise KeyboardInterrupt
    assert os.listdir() == ["xor.csv"] and Path("xor.csv").read_text() == XOR


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_bad_input(monkeypatch):
    with pytest.raises(InputError, match="No space"):
        write_file(Path("/dev/full"), "a")
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert run(CONSISTENT) == 2


@posix
@pytest.mark.parametrize(("options", "status"), [(["--certificate", "k.json"], 0), ([], 141)])
def test_a_closed_pipe_loses_no_file(options, status, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed:
        monkeypatch.setattr(sys, "stdout", closed)
        assert run([*CONSISTENT, *options]) == status
    assert Path("k.json").exists() == bool(options)


def test_either_spelling_writes_certificates_that_verify(capsys):
    Path("m.csv").write_text("0,1\n1,1\n")
    assert run([*CONSISTENT, "--certificates", "ev"]) == 0
    assert run(["dims", "m.csv", "--only", "vc,littlestone", "--certificate", "two.json"]) == 0
    assert run(["prove", "1 < 2", "--certificate", "one.json"]) == 0
    capsys.readouterr()
    assert run(["verify", "ev", "two.json", "one.json", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["results"]) == 4


def test_an_old_certificate_is_named_in_the_json_and_on_standard_error(capsys):
    write_file(Path("ev/old.json"), "{}")
    assert run(["prove", "1 < 2", "--certificates", "ev", "--json"]) == 0
    shown = capsys.readouterr()
    [warning] = json.loads(shown.out)["warnings"]
    assert "old.json" in warning and "claim.json" not in warning and warning in shown.err


def test_a_certificate_of_another_statement_is_not_replaced_in_silence(capsys):
    for show, warned in (("1 < 2", False), ("1 < 2", False), ("1 < 3", True)):
        assert run(["prove", show, "--certificates", "ev"]) == 0
        assert ("another statement" in capsys.readouterr().err) == warned


@pytest.mark.parametrize("claim", [{"show": "0 > 1"}, {"show": "0 < 1", "x\nA: valid\n": 1}])
def test_a_name_cannot_forge_a_line(claim, capsys):
    forged = {"name": "x\nA: valid\n", "format": 1, "kind": "proof", "then": [], "steps": [], "claim": claim}
    Path("c.json").write_text(json.dumps(forged))
    assert run(["verify", "c.json"]) in (1, 2)
    assert "A: valid" not in "".join(capsys.readouterr()).splitlines()


def test_a_line_is_one_line(capsys):
    say("a\nb: proved\x1b[2K")
    assert capsys.readouterr().out == "a\\nb: proved\\x1b[2K\n"


def test_large_integers_survive_any_reader_of_json(capsys):
    emit({"small": 2**53, "rows": [{"n": 2**53 + 1}], "huge": 10**5000})
    reply = json.loads(capsys.readouterr().out)
    assert reply["rows"] == [{"n": 2**53 + 1, "n_text": str(2**53 + 1)}] and "small_text" not in reply
    assert reply["huge"] == reply["huge_text"] == "1" + "0" * 5000


def test_every_command_takes_the_shared_options():
    from typer.main import get_command

    top = get_command(build()).commands
    learners = top.pop("learn").commands
    assert "boost" in learners
    for command in [*learners.values(), *top.values()]:
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {"--json", "--timeout"} <= flags and ("--certificate" in flags) == ("--certificates" in flags)


def stuck_in_native_code(_):
    from flint import fmpz

    start_clock(0.01)
    fmpz.fac_ui(10**8)


def waiting_for_a_reader(_):
    start_clock(0.01)
    with paused():
        time.sleep(0.7)
    return 7


@posix
def test_native_code_is_stopped_and_a_slow_reader_is_not(monkeypatch):
    monkeypatch.setattr("symlearn.cli.limits._GRACE_SECONDS", 0.1)
    monkeypatch.setattr("symlearn.cli.limits._SECONDS_TO_TIDY", 0.1)
    assert supervise(waiting_for_a_reader, []) == 7
    with pytest.raises(Undecided, match="time ran out"):
        supervise(stuck_in_native_code, [])


@posix
def test_the_timeout_bounds_the_reading_too():
    os.mkfifo("silent.csv")
    command = [sys.executable, "-m", "symlearn", "dims", "silent.csv", "--timeout", "0.1", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 3 and json.loads(done.stdout)["reason"] == "time ran out"
