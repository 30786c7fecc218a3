import json

import numpy as np

from symlearn.kernel.checks.verify import verify


def test_vc_with_a_certificate(symlearn, tmp_path):
    done = symlearn("vc", "balls", "--vars", "x,y", "--json", "--certificate", tmp_path / "c.json")
    assert (done.returncode, done.reply["lower"], done.reply["upper"]) == (0, 3, 3)
    assert len(done.reply["shattered"]) == 3 and len(done.reply["witnesses"]) == 8
    assert verify(json.loads((tmp_path / "c.json").read_text())).statement.endswith("is 3")


def test_bounds_that_differ_exit_3(symlearn):
    two_balls = " or ".join(f"(x - a{i})^2 + (y - b{i})^2 + (z - c{i})^2 <= r{i}" for i in (1, 2))
    done = symlearn("vc", two_balls, "--vars", "x,y,z", "--timeout", 1, "--json")
    assert done.returncode == 3 and done.reply["lower"] < done.reply["upper"]
    assert len(done.reply["witnesses"]) == 2 ** done.reply["lower"]


def test_points_go_by_their_headings(symlearn, tmp_path):
    (tmp_path / "p.csv").write_text("Y,X\n5,0\n5,1\n")
    done = symlearn(
        "vc", "halfspaces", "--vars", "x,y", "--points", tmp_path / "p.csv", "--point", "-1,5", "--json"
    )
    assert done.reply["points"] == [["0", "5"], ["1", "5"], ["-1", "5"]]
    assert done.reply["verdict"] == "not shattered" and done.reply["labelling"] in ("100", "011")


def test_a_formula_that_is_not_polynomial(symlearn):
    done = symlearn("vc", "sin(a*x) > 0", "--vars", "x")
    assert done.returncode == 2 and "polynomial" in done.stderr


def test_dims_computes_only_what_is_asked_for(symlearn, tmp_path):
    (tmp_path / "g.txt").write_text("hub a\nhub b\nhub A\n")
    flags = "--graph", "--open", "--only", "Dual-VC", "--growth", 2, "--certificates", tmp_path, "--json"
    done = symlearn("dims", tmp_path / "g.txt", *flags)
    assert done.reply.keys() == {
        "format",
        "concepts",
        "points",
        "merged",
        "read",
        "dual_vc",
        "growth",
        "warnings",
    }
    assert (done.reply["merged"], done.reply["dual_vc"]["upper"]) == (
        2,
        1,
    ) and "different nodes" in done.stderr
    verify(json.loads((tmp_path / "dual_vc.json").read_text()))


def test_dims_past_the_time_limit(symlearn, tmp_path):
    np.savetxt(tmp_path / "m.csv", np.random.default_rng(0).integers(0, 2, (600, 80)), fmt="%d")
    done = symlearn("dims", tmp_path / "m.csv", "--timeout", 0.2, "--json")
    assert done.returncode == 3 and done.reply["vc"]["lower"] < done.reply["vc"]["upper"]
