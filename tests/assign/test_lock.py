"""A lock keeps stored keys readable, whatever else changes."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from pairc.assign.lock import read_lock
from pairc.ir.diagnostics import SpecError, UsageError
from pairc.ir.types import G1, G2
from pairc.lower.compilation import Options
from pairc.specs.locking import Build, compile_for_build, compile_spec
from pairc.specs.search import find_spec
from support.locking import build, edit


@pytest.fixture
def spec(tmp_path):
    return shutil.copy(find_spec("bb1"), tmp_path / "ibe.pair")


def test_later_builds_obey_it(spec):
    first = build(spec, pins=("Key.d0=G1",))
    assert first.lock.path == spec.with_name("bb1.lock")
    assert build(spec, level=0).compilation.promise == first.compilation.promise
    assert compile_spec(str(spec), Options()).assignment["Key.d0"] is G1


def test_commands_that_store_nothing_may_try_other_choices(spec):
    build(spec)
    assert compile_spec(str(spec), Options(pins=("Key.d0=G1",))).assignment["Key.d0"] is G1
    assert compile_spec(str(spec), Options(minimize="size(Key)")).assignment["Key.d0"] is G1


@pytest.mark.parametrize("options", [{"pins": ("Key.d0=G1",)}, {"minimize": "size(Key)"}])
def test_a_build_may_not(spec, options):
    lock = build(spec).lock
    before = lock.path.read_bytes()
    with pytest.raises(SpecError, match="--relock"):
        build(spec, **options)
    assert lock.path.read_bytes() == before
    assert build(spec, relock=True, **options).compilation.assignment["Key.d0"] is G1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("c0: Bytes[32], c1, c2: G", "c1, c2: G, c0: Bytes[32]", "its fields have changed"),
        ("hash H2(Bytes) -> Zr", 'hash H2(Bytes) -> Zr domain "other"', "the hash `H2` has"),
        ("    s <- Zr\n", "    s = H2(id)\n", "the sample `encrypt/s` is gone"),
        ("scheme bb1\n", "scheme bb1\nminimize size(Key)\n", "would now be in G1"),
        ("Master", "Authority", "the record `Master` is gone"),
    ],
)
def test_a_change_that_would_strand_keys_is_an_error(spec, old, new, cause):
    build(spec)
    edit(spec, old, new)
    with pytest.raises(SpecError, match=cause):
        build(spec)


def test_additions_are_welcome(spec):
    first = build(spec).compilation
    edit(
        spec,
        "test round_trip",
        "message Tag { t: G }\nalgorithm mark(sk: Key) -> Tag { return Tag { t: sk.d1 } }\ntest round_trip",
    )
    second = build(spec).compilation
    assert first.promise.fingerprints.items() < second.promise.fingerprints.items()
    assert second.assignment["Tag.t"] is G2


def test_each_curve_has_its_own_entry(spec):
    build(spec)
    lock = build(spec, curve="bn254", pins=("Key.d0=G1",)).lock
    groups = {
        curve: promise.assignment["Key.d0"] for curve, promise in read_lock(lock.path, "bb1").curves.items()
    }
    assert groups == {"bls12_381": G2, "bn254": G1}


def test_a_shipped_example_or_a_read_only_folder_locks_in_the_output(spec, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    spec.parent.chmod(0o555)
    assert build(spec, out).lock.path == out / "bb1.lock"
    spec.parent.chmod(0o755)
    build("bb1", out, relock=True, pins=("Key.d0=G1",))
    assert build("bb1", out).compilation.assignment["Key.d0"] is G1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<< HEAD", "damaged"),
        ("[]", "damaged"),
        (json.dumps({"format": 1, "scheme": "bb1", "curves": {"bn254": {}}}), "damaged"),
        (json.dumps({"format": 2}), "format 2"),
        (json.dumps({"format": 1, "scheme": "other", "curves": {}}), "belongs to the scheme `other`"),
    ],
)
def test_an_unusable_lock_is_reported_and_kept(spec, text, cause):
    spec.with_name("bb1.lock").write_text(text)
    with pytest.raises(SpecError, match=cause):
        build(spec)
    assert spec.with_name("bb1.lock").read_text() == text


def test_relocking_for_a_changed_formula_keeps_the_groups(spec):
    first = build(spec, minimize="size(Key)").compilation
    edit(spec, "    s <- Zr\n", "    t <- Zr\n    s = t + 1\n")
    assert build(spec, relock=True).compilation.promise.fingerprints == first.promise.fingerprints
    assert build(spec, relock=True).compilation.assignment["Key.d0"] is G2


def test_samples_may_be_renamed_all_at_once_and_in_any_order(spec):
    first = build(spec).compilation.promise
    edit(spec, "    s <- Zr\n", "    coin <- Zr\n    s = coin\n")
    edit(spec, "alpha, beta, delta <- Zr\n", "y, z, x <- Zr\n    alpha = y\n    beta = z\n    delta = x\n")
    for _ in range(2):
        promise = build(spec).compilation.promise
        assert promise.fingerprints == first.fingerprints and promise.labels["encrypt"] == ["encrypt/coin"]


def test_an_objective_that_is_given_again_is_not_solved_again(spec):
    build(spec, minimize="size(Key)", pins=("Key.d0=G2",))
    assert build(spec, minimize="size(Key)").compilation.assignment["Key.d0"] is G2


def test_a_lock_in_the_output_holds_when_the_spec_is_copied_out(spec, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    first = build("bb1", out, relock=True, pins=("Key.d0=G1",)).compilation
    assert build(spec, out).compilation.promise == first.promise


ADDITIONS = {
    "an unused constant": "const spare = 3",
    "an unused hash": "hash Spare(G, Params) -> G",
    "what only a new algorithm uses": "const n = 8\nhash Tag(Bytes) -> Bytes[n]\n"
    "algorithm tag(m: Bytes) -> Bytes[n] { return Tag(m) }",
    "the first encoding of a G": "algorithm show(pp: Params) -> Bytes { return encode(pp.g) }",
    "another spec": "use bls",
}


@pytest.mark.parametrize("addition", ADDITIONS.values(), ids=ADDITIONS)
def test_new_declarations_change_no_header(spec, addition):
    headers, original = build(spec).compilation.promise.fingerprints, spec.read_text()
    edit(spec, "test round_trip", f"{addition}\ntest round_trip")
    for _ in range(2):
        assert headers.items() <= build(spec).compilation.promise.fingerprints.items()
    spec.write_text(original)
    assert build(spec, relock=True).compilation.promise.fingerprints == headers


def test_a_later_declaration_binds_only_later_records(spec):
    headers = build(spec).compilation.promise.fingerprints
    edit(spec, "test round_trip", "const n = 8\nmessage Memo { text: Bytes }\ntest round_trip")
    build(spec)
    edit(spec, "const n = 8", "const n = 9")
    with pytest.raises(SpecError, match=r"`n` was 8, and is now 9\n.*no longer open: `Memo`\n"):
        build(spec)
    assert headers.items() < build(spec, relock=True).compilation.promise.fingerprints.items()


def test_an_unused_hash_may_go(spec):
    edit(spec, "hash H2", "hash Spare(Bytes) -> Zr\nhash H2")
    headers = build(spec).compilation.promise.fingerprints
    edit(spec, "hash Spare(Bytes) -> Zr\n", "")
    assert [build(spec).compilation.promise.fingerprints for _ in range(2)] == [headers, headers]


def test_a_conflict_points_at_the_line_that_changed(tmp_path):
    (spec := tmp_path / "outer.pair").write_text("scheme outer\nuse bb1\nhash Own(Bytes) -> Zr\n")
    build(spec)
    edit(spec, "Own(Bytes)", "Own(Bytes, Int)")
    with pytest.raises(SpecError) as caught:
        build(spec)
    assert [str(label.span) for label in caught.value.diagnostics[0].labels] == [f"{spec}:3:1"]


def test_relocking_lists_what_it_gives_up_and_keeps_the_rest(spec):
    before = build(spec, pins=("Key.d0=G1",)).compilation.promise.fingerprints
    edit(spec, "c0: Bytes[32], c1, c2: G", "c1, c2: G, c0: Bytes[32]")
    built = build(spec, relock=True)
    after = built.compilation.promise.fingerprints
    assert [name for name in before if before[name] != after[name]] == ["Ciphertext"]
    assert built.given_up.notes == (
        "these records get new headers, so stored ones no longer open: `Ciphertext`",
    )
    assert build(spec).given_up is None


def test_the_curve_line_is_locked(spec):
    build(spec)
    build(spec, curve="bn254")
    edit(spec, "scheme bb1\n", "scheme bb1\ncurve bn254\n")
    build(spec, curve="bls12_381")
    for attempt in (lambda: build(spec), lambda: compile_spec(str(spec), Options())):
        with pytest.raises(SpecError, match=r"curve bn254\n.*now bn254, .* stored on bls12_381"):
            attempt()
    assert "bls12_381" in build(spec, relock=True).given_up.render()
    assert set(build(spec).lock.curves) == {"bls12_381", "bn254"}


def test_the_curve_line_may_change_if_nothing_was_built_by_it(spec):
    build(spec, curve="bn254")
    edit(spec, "scheme bb1\n", "scheme bb1\ncurve bn254\n")
    assert build(spec).spec_curve == "bn254"


def test_builds_that_overlap_keep_each_other_s_entries(spec):
    def begun(**options):
        return compile_for_build(str(spec), Options(**options), spec.parent)

    builds = [begun(curve=curve) for curve in ("bls12_381", "bn254", "bls12_377", "bn254")]
    rival = begun(pins=("Key.d0=G1",))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Build.write_lock, builds))
    with pytest.raises(UsageError, match="another build"):
        rival.write_lock()
    assert len(read_lock(rival.lock.path, "bb1").curves) == 3
    assert sorted(path.name for path in spec.parent.iterdir()) == ["bb1.lock", "ibe.pair"]


def test_it_is_synced_and_written_through_a_link(spec, monkeypatch):
    (target := spec.parent / "locks" / "shared").parent.mkdir()
    spec.with_name("bb1.lock").symlink_to(target)
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    build(spec)
    assert spec.with_name("bb1.lock").is_symlink()
    assert {target.stat().st_ino, target.parent.stat().st_ino} <= synced


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_another_system_saved_it_it_is_obeyed_and_left_alone(spec, encoding):
    path = build(spec, pins=("Key.d0=G1",)).lock.path
    path.write_bytes(saved := path.read_text().replace("\n", "\r\n").encode(encoding))
    assert build(spec).compilation.assignment["Key.d0"] is G1 and path.read_bytes() == saved
