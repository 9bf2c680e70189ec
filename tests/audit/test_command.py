import json
import platform
import shutil
from unittest import mock

import pytest
from pairc import cli
from pairc.kernels import BACKENDS, backends_here
from support.auditing import SCALARS, with_planted_code
from support.commands import pairc, pairc_json

# The curve that builds soonest.
SMALL = SCALARS.replace("\n", "\ncurve mnt6_160\n", 1)
FOREIGN = next(name for name, backend in BACKENDS.items() if not backend.is_native)


@pytest.fixture
def spec(tmp_path):
    (tmp_path / "scalars.pair").write_text(SMALL + "algorithm idle(sk: K) -> Zr {\n    return sk.x\n}\n")
    return tmp_path / "scalars.pair"


@pytest.mark.needs("valgrind")
def test_json(spec):
    result = pairc_json("audit", spec)
    assert result["findings"] == [] and result["not_called"] == ["idle"]
    assert "-fvisibility=hidden" in result["compiler"]
    assert all(each["tainted_operations"] > 5 and each["stack_bytes"] for each in result["backends"].values())
    assert list(result["backends"].values())[-1]["injected_failures"] > 20
    assert result["reveals"]["double"] == {"verdict": 1}


@pytest.mark.exhaustive
@pytest.mark.needs("valgrind")
def test_signatures_on_every_back_end():
    result = pairc_json("audit", "bls", "--test", "one_signature")
    assert result["findings"] == [] and set(result["backends"]) >= set(backends_here())
    if platform.machine() == "x86_64":
        assert result["backends"]["ifma"]["twin"] and result["instructions"]["avx512"] > 1000


@pytest.mark.parametrize(("setting", "locked"), [("n=2", True), ("width=2", False)])
def test_the_lock_holds_whatever_the_tests_size(spec, setting, locked):
    spec.write_text(SMALL.replace("test t", "const width = 1\ntest t(n = 1)"))
    spec.with_suffix(".lock").write_text("not a lock")
    result = pairc("audit", spec, "--set", setting, "--backend", "mmx", status=1 if locked else 2)
    assert ("scalars.lock" in result.stderr) == locked


@pytest.mark.exhaustive
@pytest.mark.needs("valgrind", "libfuzzer")
def test_what_it_prints(spec):
    result = pairc("audit", spec, "--backend", "portable", "--fuzz", 1)
    assert "warning: not audited, as no test that ran calls them: idle" in result.stderr
    for part in (
        "  portable: ",
        "  double: whether it succeeded\n",
        "  scalars_m_decode_raw: ",
        "\n0 findings\n",
    ):
        assert part in result.stdout
    assert "adx" not in result.stdout


@pytest.mark.needs("valgrind")
def test_a_finding_fails_the_command(spec, capsys, monkeypatch):
    leaky = with_planted_code("static volatile int sink; if (x->opaque[0] & 1) sink++;", "mnt6_160")
    with mock.patch("pairc.audit.auditor.Library.of", return_value=leaky):
        assert cli.main(["audit", str(spec), "--backend", "portable", "--json", "--timing", "20"]) == 1
    result = json.loads(capsys.readouterr().out)
    finding = result["findings"][0]
    assert (finding["check"], finding["backend"]) == ("taint", "portable")
    assert finding["places"][0] == {"function": "planted", "file": "src/scalars.c", "line": 4}
    assert set(result["backends"]["portable"]["timing"]["double"]) == {"runs", "t", "excused"}


def test_without_valgrind(spec, tmp_path):
    (tmp_path / "cc").symlink_to(shutil.which("cc"))
    assert "`valgrind` was not found" in pairc("audit", spec, status=2, PATH=str(tmp_path)).stderr


@pytest.mark.parametrize(
    ("text", "words", "status", "message"),
    [
        (SMALL, ["--backend", "mmx"], 2, "`mmx` is not a back end"),
        (SMALL.partition("test t")[0], [], 1, "the spec has no test"),
        pytest.param(
            SMALL.replace("assert not", "assert"),
            [],
            1,
            "the test `t` fails",
            marks=pytest.mark.needs("valgrind"),
        ),
        (SMALL, ["--backend", FOREIGN], 2, f"`{FOREIGN}` cannot run here; audit it on an"),
    ],
    ids=["back end", "no test", "failing test", "another architecture"],
)
def test_what_cannot_be_audited(spec, text, words, status, message):
    spec.write_text(text)
    assert message in pairc("audit", spec, *words, status=status).stderr
