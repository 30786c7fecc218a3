"""Regenerate the certificates that ship with the provers. Run it from the repository's root:

    python -m tests.claims.rederive [--seconds S] [FILE ...]

A file is its own source: it states a lemma, and under `using` the lemmas on the way to it. To add one, write
a file with only `claim` and `using`. The search then proves each claim from those under it, and from the
shipped lemmas that do not rest on this one. Where it finds nothing better, the stored steps stay. A step that
cites a lemma of the library is turned to that lemma's derivation, if one ships.
"""

import argparse
import json
from pathlib import Path
from unittest.mock import patch

from symlearn.claims.derive.deriver import Deriver
from symlearn.claims.derive.probability import library
from symlearn.claims.prove.methods import estimates
from symlearn.claims.prove.strategy import Stuck, find_proof
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.language.claims import read_claim
from symlearn.runtime.budget import SECOND

FILES = sorted([*estimates.FOLDER.glob("*.json"), *library.FOLDER.glob("*.json")])


def linked(proof):
    """With names under `using` for the shipped estimates, whether they were cited or were written out."""
    if isinstance(proof, str) or "steps" not in proof:
        return proof
    names = {estimates.estimate(name): name for name in estimates.derived()}
    using = [
        x if isinstance(x, str) else names.get(read_claim(x["claim"])) or linked(x)
        for x in proof.get("using", ())
    ]

    def turned(step):
        if step.get("claim") not in list(estimates.derived()) or step["rule"] != "lemma":
            return step
        if step["claim"] not in using:
            using.append(step["claim"])
        return {**step, "claim": using.index(step["claim"])}

    steps = list(map(turned, proof["steps"]))
    head = {key: proof[key] for key in ("format", "kind", "claim", "then") if key in proof}
    return {**head, **({"using": using} if using else {}), "steps": steps}


def rests_on(proof, claim):
    return read_claim(proof["claim"]) == claim or any(rests_on(x, claim) for x in proof.get("using", ()))


def searched(proof, goal, seconds):
    """A new proof of the claim that does not rest on the goal, or None."""
    claim, using = read_claim(proof["claim"]), [estimates.completed(x) for x in proof.get("using", ())]
    later = {name for name, own in estimates.derived().items() if rests_on(own, goal)}
    offered = estimates.for_atom, estimates.for_series, estimates.for_exponential
    withheld = {goal, *map(estimates.estimate, later)}

    def without(offer):
        return lambda *arguments: (x for x in offer(*arguments) if x[0] not in withheld)

    with patch.multiple(estimates, **{offer.__name__: without(offer) for offer in offered}):
        if claim.is_scalar:
            found = find_proof(claim, seconds, using=using, strict=True)
        else:
            found = Deriver(claim, using).run(seconds * SECOND)
    return (
        None if isinstance(found, Stuck) or any(rests_on(x, goal) for x in found.get("using", ())) else found
    )


def cost(proof):
    """Fewer citations are better, and then a shorter text."""
    whole = estimates.completed(proof)
    return len(verify(whole).lemmas), len(json.dumps(whole))


def regenerated(proof, goal, seconds):
    if isinstance(proof, str):
        return proof
    if proof.get("format") != 2 and "using" in proof:  # the leaves of format 2 come with their proof
        proof = {**proof, "using": [regenerated(x, goal, seconds) for x in proof["using"]]}
    found = searched(proof, goal, seconds) if seconds else None
    print(f"  {'found' if found else 'kept '} {proof['claim']['show']}", flush=True)
    candidates = [linked(x) for x in (proof, found) if x and "format" in x]
    if not candidates:
        raise SystemExit("The search fails. Give it more seconds, or a lemma on the way under `using`.")
    return min(candidates, key=cost) if len(candidates) > 1 else candidates[0]


def written(proof, indent=""):
    """A line for each step."""
    if isinstance(proof, str) or not proof.get("steps"):
        return json.dumps(proof)
    inner = indent + "  "
    steps = ",".join(f"\n{inner}  {json.dumps(step)}" for step in proof["steps"])
    fields = {key: json.dumps(value) for key, value in proof.items()}
    fields["steps"] = f"[{steps}\n{inner}]"
    if "using" in proof:
        fields["using"] = f"[{', '.join(written(x, inner) for x in proof['using'])}]"
    return "{\n" + ",\n".join(f'{inner}"{key}": {text}' for key, text in fields.items()) + f"\n{indent}}}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--seconds", type=float, default=5, help="of work for one claim; 0 only links")
    options = parser.parse_args()
    for path in options.files:
        print(path.stem)
        source = json.loads(path.read_text("utf-8"))
        proof = regenerated(source, read_claim(source["claim"]), options.seconds)
        path.write_text(written(proof) + "\n", "utf-8")
    if options.files == FILES:
        laws = map(json.loads, library.SMALL_LAWS.read_text("utf-8").splitlines())
        proofs = [regenerated(law, read_claim(law["claim"]), options.seconds) for law in laws]
        library.SMALL_LAWS.write_text("".join(f"{json.dumps(proof)}\n" for proof in proofs), "utf-8")


if __name__ == "__main__":
    main()
