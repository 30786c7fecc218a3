import json
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def symlearn():
    """Run the command as a user would. With --json, the parsed output is the result's `reply`."""

    def run(*args, **options):
        command = [sys.executable, "-m", "symlearn", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        done.reply = json.loads(done.stdout) if "--json" in args and done.stdout else None
        return done

    return run


@pytest.fixture
def z3_in_process(monkeypatch):
    """For tests that list splittings many times, where starting the workers would cost more than Z3 does."""
    monkeypatch.setattr("symlearn.concepts.splittings.general.run", lambda job, *args, seconds: job(*args))


_LEAVES = ["x", "x", "x", "y", "y", "n", "n", "0", "1", "1", "2", "3", "(1/2)", "(-1)", "e"]
_SHAPES = [
    *["({} + {})", "({} - {})", "({}*{})"] * 4,
    *["({}/{})", "({})^2", "ln({})", "exp({})", "sqrt({})"] * 2,
    *[
        "({})^({})",
        "({})^(-1)",
        "({})^(1/3)",
        "abs({})",
        "max({}, {})",
        "min({}, {})",
        "floor({})",
        "ceil({})",
    ],
    *[
        "log2({})",
        "tanh({})",
        "cosh({})",
        "kl({}, {})",
        "entropy({})",
        "factorial(n + {})",
        "binomial(n, {})",
    ],
    *["sauer(n, {})", "binom_ge(n, {}, {})", "binom_le(n, 1/2, {})", "sum({}*x, (x, 1, n))"],
    *["sum(binomial(n, i)/{}, (i, 0, n - 2))", "sum({}/(i + y), (i, n, 3))", "prod(i + {}, (i, 0, n))"],
]


@pytest.fixture(scope="session")
def random_term():
    """The text of a term in the reals x and y and the integer n. Many are undefined somewhere."""

    def term(rng, depth=3):
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(_LEAVES)
        shape = rng.choice(_SHAPES)
        return shape.format(*(term(rng, depth - 1) for _ in range(shape.count("{}"))))

    return term


@pytest.fixture(scope="session")
def damaged():
    """Each copy of some JSON in which one part has the wrong type."""

    def copies(node):
        yield from (None, True, [[None]], {"?": 1}, "?")
        if isinstance(node, dict):
            yield from ({**node, key: x} for key in node for x in copies(node[key]))
        elif isinstance(node, list):
            yield from ([*node[:i], x, *node[i + 1 :]] for i in range(len(node)) for x in copies(node[i]))

    return copies
