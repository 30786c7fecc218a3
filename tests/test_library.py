"""The commands as Python functions."""

import numpy as np
import pytest

import symlearn as sl

CLAIMS = """
[[claim]]
name = "z"
real = "x"
show = "x² ≥ 0"

[[claim]]
name = "a"
real = "E, t"
show = "E^t > 1"
"""


def test_check_keeps_the_order_warns_and_writes_evidence(tmp_path):
    (tmp_path / "c.toml").write_text(CLAIMS, "utf-8")
    with pytest.warns(sl.ClaimWarning, match="a: E is a variable") as caught:
        results = sl.check(tmp_path / "c.toml", jobs=1, timeout=60, certificates=tmp_path / "ev")
    assert list(results) == ["z", "a"] and isinstance(results["z"], sl.Proved)
    assert caught[0].filename == __file__
    assert {path.name for path in (tmp_path / "ev").iterdir()} == {"a.json", "z.json"}


def test_a_result_is_not_lost_to_another_files_claim_of_its_name(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text(CLAIMS, "utf-8")
    with pytest.raises(sl.InputError, match="two files"):
        sl.check(tmp_path)


def test_repair_takes_a_result_and_never_passes_unknown_for_true():
    assert sl.repair("1 < 2", timeout=60) == ()
    assert sl.repair(sl.prove("n^2 > 0", integers="n", timeout=60), timeout=60)[0].proved
    unknown = sl.prove("floor(ln(n)) != ln(n)", "n >= 2", integers="n", timeout=0.05)
    assert isinstance(unknown, sl.Unknown)
    with pytest.raises(sl.Undecided):
        sl.repair(unknown)


def test_exact_numbers_of_any_type_and_size_are_values():
    assert sl.prove("a > b", let={"a": 10**5000, "b": np.int64(7)}, timeout=60).verdict == "proved"
    with pytest.raises(sl.InputError, match="not exact"):
        sl.samples(0.1, "0.05")
