from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symlearn.kernel.errors import InputError
from symlearn.readers.claim_files import MAX_BYTES, parse_claim_file, read_claim_files

HEAD = '[[claim]]\nname = "a"\n'
CLEAN = (
    HEAD
    + 'real = ["x", "y"]\nlet = { c = "1/10" }\ngiven = ["x >= c"]\nshow = "x*y <= 1"\nexpect = "refuted"\n'
)


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('["x", "y"]', '"x, y"').replace('["x >= c"]', '"x ≥ c"'),
        CLEAN.replace('"1/10"', "0.1").replace("refuted", "Refuted"),
        CLEAN.replace("[[claim]]", "[claim]").replace("x*y <= 1", "x·y ≤ 1"),
        CLEAN.replace('"a"', '"Лемма 👨\u200d🔧"'),
    ],
)
def test_a_file_as_people_type_it_says_the_same(tmp_path, source):
    (tmp_path / "a.toml").write_bytes(source.encode())
    (entry,) = read_claim_files([tmp_path])[0].entries
    assert (entry.claim, entry.expect) == (parse_claim_file(CLEAN, tmp_path).entries[0].claim, "refuted")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "there is no claim"),
        (CLEAN.replace("given", "givne"), "claim 'a': unknown key 'givne'; did you mean 'given'"),
        (CLEAN.replace("[[claim]]", "[[claims]]"), "did you mean 'claim'"),
        (CLEAN.replace("x*y", "x*z"), "claim 'a': show: column 3.*'z' is not declared"),
        (CLEAN.replace("refuted", "false"), "must be one of proved, refuted"),
        (CLEAN.replace('"1/10"', "nan"), "'nan' is not declared"),
        (CLEAN.replace('name = "a"', ""), "claim 1: the key 'name' is missing"),
        (CLEAN.replace('"a"', '"a\\u001b[2J"'), "a name is one line"),
        (CLEAN.replace('"', "“"), "straight quotes"),
        (f"```toml\n{CLEAN}```", "remove the ```"),
        (CLEAN.replace("\n", "\r"), "line ends"),
        (CLEAN + CLEAN, "an earlier claim has this name"),
        (CLEAN + 'using = ["a"]', "circular"),
        (CLEAN + 'using = ["b"]\n' + CLEAN.replace('"a"', '"b"'), "only claims above it"),
        (HEAD + 'show = "vc(restrict(disks, grid(2, 2))) > 0"', "'disks' is not a class"),
        (HEAD + 'show = "0 < 1"\n[classes.c]\nvars = "x"\nformula = "exp(x) > a"', "class 'c'.*polynomial"),
        (HEAD + "given = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_is_named_with_its_place(source, message):
    with pytest.raises(InputError, match=f"^a.toml: .*{message}"):
        parse_claim_file(source, Path("a.toml"))


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a.toml").write_text(CLEAN + "#" * MAX_BYTES)
    with pytest.raises(InputError, match="larger than the limit"):
        read_claim_files([tmp_path])


@given(
    st.sampled_from(["name", "int", "class", "let", "given", "show", "using", "expect", "log_base", "note"]),
    st.sampled_from(
        ["1", "true", "1.5", '""', "[]", "[1]", '[["x"]]', "{}", "{ a = [] }", "2020-01-01", '"x"']
    ),
)
def test_a_value_of_any_type_is_read_or_refused(key, value):
    fields = {"name": '"a"', "show": '"0 < 1"', key: value}
    try:
        file = parse_claim_file(
            "[[claim]]\n" + "".join(f"{k} = {v}\n" for k, v in fields.items()), Path("a.toml")
        )
    except InputError as error:
        assert str(error).startswith("a.toml: claim")
    else:
        assert "0 < 1" in file.entries[0].claim.sentence()


def test_typed_mathematics_new_sorts_and_invariants():
    source = """
    [classes.C]
    vars = "x₁"
    formula = "a*x₁² >= b"
    where = "a > 0, b > 0"

    [[claim]]
    name = "a"
    int = "n"
    real = "L[t, i], s"
    function = "f: convex, smooth(s²)"
    random = "X[i] ~ normal(0, s²), Y"
    show = "vc(restrict(C, grid(3, 1))) <= n!"
    invariant = "|L[n, 1]| ≥ 0"
    """
    (entry,) = parse_claim_file(source, Path("a.toml")).entries
    table = entry.claim.table
    assert table["classes"]["C"] == {"vars": ["x1"], "formula": "a*x1^2 >= b", "where": "a > 0 and  b > 0"}
    assert (table["real"], table["random"]) == (["L[t, i]", "s"], ["X[i] ~ normal(0, s^2)", "Y"])
    assert (table["function"], entry.invariants) == (["f: convex, smooth(s^2)"], ("abs(L[n, 1]) ≥ 0",))


@pytest.mark.parametrize(
    ("line", "message"),
    [('invariant = "m > 0"', "invariant 1: column 1"), ('random = "X, Y ~ normal(0, 1)"', "of its own")],
)
def test_a_bad_hint_or_a_law_for_a_list_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        parse_claim_file(f'[[claim]]\nname = "a"\nshow = "1 < 2"\n{line}', Path("a.toml"))
