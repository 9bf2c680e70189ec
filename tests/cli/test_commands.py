"""Each command as a user meets it: what it prints, and its exit status."""

import pytest
from pairc.specs.search import examples, find_spec
from support.commands import pairc, pairc_json

BB1 = find_spec("bb1").read_text()


def line_of(text):
    return BB1[: BB1.index(text)].count("\n") + 1


def test_check_needs_no_c_compiler():
    assert (
        pairc("check", "waters11", CC="/no/such/compiler").stdout
        == "waters11: ok (4 algorithms, 2 tests, 2 games)\n"
    )


def test_test():
    assert pairc("test", "bb1").stdout.endswith("2 passed, 0 failed\n")
    result = pairc_json("test", "bb1", "--test", "round_trip", PAIRC_BACKEND="portable")
    assert (result["backend"], result["passed"]) == ("portable", ["round_trip"])


def test_bench():
    result = pairc_json("bench", "bb1", "--duration", 10, PAIRC_BACKEND="portable")
    assert result["backend"] == "portable"
    assert set(result["algorithms"]) == {"setup", "extract", "encrypt", "decrypt"}
    assert all(
        0 < t["min_us"] <= t["median_us"] and t["predicted_us"] > 0 for t in result["algorithms"].values()
    )
    assert result["records"]["Key"]["decode_min_us"] > 0 and result["records"]["Key"]["prepare_min_us"] > 0


@pytest.mark.parametrize("command", ["check", "test", "report", "bench"])
def test_a_wrong_spec_gets_its_place_and_a_caret(tmp_path, command):
    (tmp_path / "wrong.pair").write_text(BB1.replace("pp.gd *", "pp.gx *"))
    error = pairc(command, "wrong.pair", status=1, cwd=tmp_path).stderr
    assert f"wrong.pair:{line_of('pp.gd *')}:" in error and "^^" in error and "gx" in error


@pytest.mark.parametrize("command", ["check", "test"])
def test_a_failing_test_gets_its_line(tmp_path, command):
    (tmp_path / "wrong.pair").write_text(BB1.replace(") / e(", ") * e("))
    error = pairc(command, "wrong.pair", status=1, cwd=tmp_path).stderr
    assert f"wrong.pair:{line_of('assert decrypt')}:" in error


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        (["check", "waters1"], {}, "did you mean `waters11`"),
        (["check", "bb1", "--curve", "p256"], {}, "there is no curve"),
        (["check", "bb1", "--set", "n=3"], {}, "no constant or test size"),
        (["check", "bb1", "--set", "n"], {}, "as in n=20"),
        (["check", "bb1", "--test", "nothing"], {}, "round_trip"),
        (["check", "bb1", "--minimize", "time(sign)"], {}, "sign"),
        (["check", "bb1", "-O3"], {}, "invalid choice"),
        (["build", "bb1", "-o", "/dev/null"], {}, "a folder is needed"),
        (["test", "bb1"], {"CC": "/no/such/compiler"}, "no C compiler"),
        (["test", "bb1"], {"PAIRC_BACKEND": "abacus"}, "PAIRC_BACKEND"),
    ],
)
def test_bad_usage(arguments, environment, cause):
    assert cause in pairc(*arguments, status=2, **environment).stderr


def test_listings():
    assert {"bls12_381", "bn254", "bn254_nogami"} <= {curve["name"] for curve in pairc_json("curves")}
    assert [example["name"] for example in pairc_json("examples")] == list(examples())
    assert "bls12_381" in pairc("curves").stdout and "waters11" in pairc("examples").stdout


def test_an_example_is_copied_out_but_never_over_a_file(tmp_path):
    pairc("examples", "bb1", cwd=tmp_path)
    assert (tmp_path / "bb1.pair").read_text() == BB1
    (tmp_path / "bb1.pair").write_text("edited")
    pairc("examples", "bb1", cwd=tmp_path, status=2)
    assert (tmp_path / "bb1.pair").read_text() == "edited"


def test_fmt(tmp_path):
    untidy, broken = tmp_path / "untidy.pair", tmp_path / "broken.pair"
    untidy.write_text(text := BB1.replace(" <- ", "<-"))
    broken.write_text("scheme (")
    pairc("fmt", "--check", untidy, status=1)
    pairc("fmt", untidy, broken, status=1)
    assert untidy.read_text() == text
    pairc("fmt", untidy)
    assert untidy.read_text() == BB1
