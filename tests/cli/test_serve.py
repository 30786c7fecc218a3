import json
import subprocess
import sys

from symlearn.kernel.checks.verify import verify

BAD = [
    b"not json",
    b"\xff\xfe",
    b"[1]",
    b"[" * 100_000,
    b'{"op": "pop"}',
    b'{"op": "quit"}',
    b'{"op": ["add"]}',
    b'{"op": "push", "op": "push"}',
    b'{"op": "push", "format": 2}',
    b'{"op": "push", "id": 1.5}',
    b'{"op": "add", "positve": [[0]]}',
    b'{"op": "add", "positive": [[0]], "negative": [[1, 2]]}',
    b'{"op": "add", "positive": [[NaN]]}',
    b'{"op": "add", "positive": [[null]]}',
    b'{"op": "add", "positive": [[1e999999999]]}',
    b'{"op": "add", "positive": [[%b]]}' % (b"9" * 200_000),
    b'{"op": "add", "positive": [[[1e9999]]]}',
    b'{"op": "add", "positive": %b}' % (b"[" * 900 + b"]" * 900),
    b'{"op": "add", "positive": "12"}',
    b'{"op": "check", "timeout": 0}',
    b'{"op": "check", "timeout": true}',
    b'{"op": "new", "class": "boxes", "vars": ["x"], "engine": "linear"}',
    b'{"op": "new", "class": "x >= ", "vars": ["x"]}',
    b'{"op": "new", "class": "balls", "vars": ["\\ud800"]}',
    b'{"op": "new", "class": "balls"}',
]


def test_a_dialogue_in_which_bad_requests_change_nothing():
    command = [sys.executable, "-m", "symlearn", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def ask(line=None, **request):
            server.stdin.write((line or json.dumps(request).encode()) + b"\r\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        assert "new" in ask(op="check")["error"]
        assert ask(op="new", vars=["x"], **{"class": "thresholds"})["parameters"] == ["t"]
        assert ask(op="add", positive=[[0.3]], negative=[["1/10"]], id="a")["id"] == "a"
        before = ask(op="check", certificate=True, timeout=59.5)
        assert before["certificate"]["positive"] == [["3/10"]] and not verify(before["certificate"]).unchecked
        for line in BAD:
            reply = ask(line)
            assert reply["ok"] is False and 0 < len(reply["error"]) < 300, line[:80]
        assert ask(op="pop", id=7)["id"] == 7
        assert ask(op="check", certificate=True) == before
        assert ask(op="push") == {"format": 1, "ok": True, "points": 2, "depth": 1}
        ask(op="add", negative=[[10**40]])
        assert ask(op="check")["indices"] == {"positive": [0], "negative": [1]}
        ask(op="pop")
        assert ask(op="check")["concept"] == before["concept"]
    assert server.returncode == 0


def test_requests_from_a_file_with_a_class_that_needs_workers(symlearn, tmp_path):
    requests = "\n".join(f'{{"op": "add", "positive": [{x}]}}\n\n{{"op": "check"}}' for x in (0, 5))
    (path := tmp_path / "requests.jsonl").write_text(requests)
    with path.open() as file:
        done = symlearn("serve", "--class", "(x - a)^2 <= 1", "--vars", "x", stdin=file)
    verdicts = [json.loads(line).get("verdict") for line in done.stdout.splitlines()]
    assert verdicts == [None, "consistent", None, "inconsistent"]


def test_a_class_needs_its_variables(symlearn):
    assert symlearn("serve", "--class", "balls", input="").returncode == 2


def test_the_possible_labels_of_a_point(symlearn):
    requests = [{"op": "add", "positive": [[5]], "negative": [[1]]}]
    requests += [{"op": "labels", "point": [x], "certificate": True} for x in (0, 2.5, "six")]
    done = symlearn(
        "serve", "--class", "thresholds", "--vars", "x", input="\n".join(map(json.dumps, requests))
    )
    _, below, between, bad = map(json.loads, done.stdout.splitlines())
    assert (below["labels"], between["labels"], bad["ok"]) == ([False], [False, True], False)
    assert verify(below["positive"]["certificate"]).statement.startswith("no concept")
