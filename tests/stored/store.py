"""Stored certificates, and the goals that their steps leave. Add to these files, and never regenerate them.

To add certificates that `symlearn check --certificates DIR` wrote, run this from the repository's root:

    python -m tests.stored.store SHELF DIR/*.json

It appends them to SHELF.jsonl, and their goals to SHELF.goals.txt. It changes no line that is there.
"""

import json
import sys
from pathlib import Path

from ..soundness.subject import goal_text, replay, verify

HERE = Path(__file__).parent


def rows(shelf):
    """Each has a `certificate`, and the number of its steps that are `unchecked`."""
    path = HERE / f"{shelf}.jsonl"
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def pinned_goals(shelf):
    """The lines under each `## name` of the shelf's goals."""
    path = HERE / f"{shelf}.goals.txt"
    sections = path.read_text("utf-8").split("## ")[1:] if path.exists() else []
    return {name: lines for name, *lines in map(str.splitlines, sections)}


def goal_lines(proof):
    """What the claim and each step of a replayed proof leave, with the steps that prove those goals."""
    lines = [f"using {k}: {line}" for k, lemma in enumerate(proof.used) for line in goal_lines(lemma)]
    if proof.instances is not None:
        return [f"evaluated at {proof.instances} points"]
    seen = set()

    def visit(heading, tasks):
        lines.append(f"{heading} leaves {len(tasks)}")
        lines.extend(f"  to step {number}: {goal_text(goal)}" for number, goal in tasks)
        for task in tasks:
            if task not in seen:
                seen.add(task)
                inference, left = proof.inferences[task]
                visit(f"step {task[0]}, {inference.rule},", left)

    visit("the claim", proof.roots)
    return lines


def replayed(certificate):
    """Check a certificate. Return the number of its unchecked steps, and the lines of its goals."""
    if certificate["kind"] == "proof" and certificate["format"] == 1:
        proof = replay(certificate)
        return len(set(proof.unchecked)), goal_lines(proof)
    proofs = [replay(part["proof"]) for part in certificate.get("ranges", ()) if "proof" in part]
    return len(verify(certificate).unchecked), [line for proof in proofs for line in goal_lines(proof)]


def append(name, text):
    with (HERE / name).open("a", encoding="utf-8", newline="\n") as file:
        file.write(text + "\n")


def add(shelf, certificates):
    taken = {row["certificate"]["name"] for row in rows(shelf)}
    for certificate in certificates:
        name = certificate["name"]
        if name in taken:
            sys.exit(f"{shelf} already has a certificate named {name}")
        taken.add(name)
        unchecked, lines = replayed(certificate)
        append(f"{shelf}.jsonl", json.dumps({"unchecked": unchecked, "certificate": certificate}))
        if lines:
            append(f"{shelf}.goals.txt", "\n".join([f"## {name}", *lines]))


if __name__ == "__main__":
    add(sys.argv[1], [json.loads(Path(path).read_text("utf-8")) for path in sys.argv[2:]])
