"""A user's own curve."""

import re
import tomllib
from pathlib import Path

import pytest
from pairc import curves
from pairc.curves import search, writing
from support.running import assert_same_bytes, compiled

DATA = Path(curves.__file__).parent / "data"
BN = 'family = "bn"\nu = "-0x4080000000000001"\nb = 2\nxi = [1, 1]\n'
# The numbers of PBC's d159.param, which Charm calls MNT159.
MNT159 = """family = "mnt6"
u = "-791108591334256624791346"
a = "581595782028432961150765424293919699975513269268"
b = "517921465817243828776542439081147840953753552322"
beta = -2
xi = [0, 1, 0]
"""
NOGAMI = curves.load("bn254_nogami")


@pytest.fixture
def load(tmp_path):
    def saved(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return curves.load(str(tmp_path / name))

    return saved


@pytest.fixture(scope="module")
def cocks_pinch():
    return writing.to_text(next(search.cocks_pinch(4, 352, 160)))


def changed(text, **values):
    """None removes a key."""
    for key, value in values.items():
        text = ("" if value is None else f"{key} = {value}\n") + re.sub(f"(?m)^{key} = .*\n", "", text)
    return text


def test_four_lines_are_enough(load):
    curve = load(BN)
    assert curve.name == "mine_3e9074120b19be49" and not curve.shipped and curves.load(curve.source) == curve
    assert (curve.g1, curve.g2, curve.digest) == (NOGAMI.g1, NOGAMI.g2, NOGAMI.digest)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(load, encoding):
    assert load(BN.replace("\n", "\r\n"), encoding=encoding).name == load(BN).name


def test_a_file_pasted_from_a_standard(load):
    text = 'Family\xa0= "BN"\nU = "−0x40800000 00000001"\rb = 2\nXI = [1,\u20091]\n'
    text += 'description = "254\xa0bits"'
    assert (load(text).name, load(text).description) == (load(BN).name, "254 bits")


@pytest.mark.parametrize(
    ("name", "spellings"),
    [("bls12_381", ["BLS12-381", "bls12381", "BLS12–381"]), ("bn254", ["BN254", "bn128", "alt_bn128"])],
)
def test_the_usual_spellings_of_a_shipped_curve(name, spellings):
    assert all(curves.load(spelling) is curves.load(name) for spelling in spellings)
    assert compiled(f"scheme a\ncurve {spellings[1]}\n").curve.name == name


@pytest.mark.parametrize(
    ("name", "nearest"),
    [("SS512", "ss2_1536"), ("MNT224", "mnt6_160"), ("bn256", "bn254"), ("BLS381", "bls12_381")],
)
def test_another_curve_is_never_taken_for_a_shipped_one(name, nearest):
    with pytest.raises(curves.BadCurve, match=f"no curve `{name}`; the nearest shipped one is `{nearest}`"):
        curves.load(name)


def test_an_mnt_curve_may_have_a_cofactor(load):
    curve = load(MNT159)
    assert (curve.r, curve.g1.cofactor) == (208617601094290618684641029477488665211553761021, 3)
    assert load(changed(MNT159, r=f'"{curve.r}"')).name == curve.name
    assert sum(c * curve.p**j for j, c in enumerate(curve.hard_part)) * curve.r == curve.cyclotomic


@pytest.mark.exhaustive
@pytest.mark.parametrize("spec", ["bb1", "bls"])
def test_the_c_matches_the_interpreter_where_fp3_needs_a_trinomial(load, spec):
    curve = load(MNT159)
    assert curve.p % 3 == 2 and curve.g2.field.alpha
    assert_same_bytes(spec, [2], ["portable", None], curve.source)


def test_the_name_follows_the_bytes_and_nothing_else(load):
    x, y = NOGAMI.g1.generator
    same = [BN + f'[g1]\nx = {x[0]}\ny = "{y[0]}"', changed(BN, description='"é"', beta=-1, b='"0x2"')]
    others = [BN + f'[g1]\nx = {x[0]}\ny = "{-y[0]}"', changed(BN, b=128), changed(BN, xi=[1, -1])]
    assert {load(text).name for text in same} == {load(changed(BN, name='"mine"'), "other.toml").name}
    assert len({load(text).name for text in [BN, *others]}) == 4


@pytest.mark.parametrize(("file", "name"), [("My curve-2.TOML", "my_curve_2"), ("254.toml", "curve_254")])
def test_a_files_name_becomes_an_identifier(load, file, name):
    assert load(BN, file).name.rsplit("_", 1)[0] == name


def test_a_shipped_name_means_the_shipped_curve(load):
    text = changed((DATA / "bls12_381.toml").read_text(), description='"reworded"')
    assert load(text, "bls12_381.toml") is curves.load("bls12_381")
    with pytest.raises(curves.BadCurve, match="`bn254` is the name of a shipped curve"):
        load(BN, "BN254.toml")


def test_a_claim_of_security_can_only_lower_the_estimate(load):
    def claimed(bits):
        return load(changed(BN, security=f'{{ bits = {bits}, source = "a paper" }}'))

    assert load(BN).security_bits == claimed(128).security_bits == 103
    assert "own estimate" in claimed(128).security_source and "claims 128" in claimed(128).security_source
    assert (claimed(100).security_bits, claimed(100).security_source) == (100, "a paper")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "`family` is missing, and must be one of: bn, "),
        ("u = ", "not TOML"),
        ("u = " + "[" * 5000, "not TOML"),
        ("#" * 70_000, "at most 65,536 bytes"),
        (changed(BN, family='["bn"]'), "`family` is ['bn'], but must be"),
        (changed(BN, u=None), "`u` is missing"),
        (changed(BN, xi=None), "`xi` is missing"),
        (changed(BN, seed=1), "unknown key 'seed'"),
        (changed(BN, a=1), "unknown key 'a'"),
        (changed(BN, u='"2^62"'), "`u` must be an integer"),
        (changed(BN, b=2.0), "`b` must be an integer"),
        (changed(BN, b="true"), "`b` must be an integer"),
        (changed(BN, xi=1), "`xi` must be a list of 2"),
        (changed(BN, xi="[1, [1]]"), "`xi` must be an integer"),
        (changed(BN, g1=1), "`g1` must be a table"),
        (changed(BN, name='"a-b"'), "cannot name a curve"),
        (changed(BN, name="[1]"), "`name` must be one line"),
        (changed(BN, description='"a */ b"'), "`description` cannot hold `*/`"),
        (changed(BN, description='"a\u200bb"'), "`description` holds the invisible character U+200B"),
        (changed(BN, family="“bn”"), "(at line 1, column 10); each line is like"),
        (changed(BN, B=3), "two keys differ only in letter case"),
        (changed(MNT159, r=7), "r has 3 bits"),
        (changed(MNT159, r=(1 << 160) - 47), "r does not divide"),
        (f'family = "supersingular"\np = 11\nr = "{3**2000}"\na = 1', "groups of composite order"),
        ('family = "supersingular"\np = 11\nr = 3\na = 0\nb = 1', "y^2 = x^3 + b needs another"),
        (changed(BN, security=128), "`security` must be a table"),
        (changed(BN, security='{ bits = "many", source = "" }'), "`security.bits` must be"),
        (BN + "[g1]\nx = 1", "`g1.y` is missing"),
        (changed(BN, u=1), "p has 7 bits, but pairc supports 158 to 2048"),
        (changed(BN, u=0), "p has 1 bits"),
        (changed(BN, u=f'"{1 << 3000}"'), "`u` has 3001 bits"),
        (changed(BN, u=1 << 62), "p is not prime at the seed 0x4000000000000000"),
        (changed(BN, family='"bls12"', u=1 << 61), "does not give a curve of this family"),
        (changed(BN, beta=4), "i^2 - beta is not irreducible"),
        (changed(BN, xi=[0, 1]), "w^6 - xi is not irreducible"),
        (changed(BN, xi=[0, 0]), "w^6 - xi is not irreducible"),
        (changed(BN, xi=[1000, 1]), "coefficients of xi must lie from -64 to 64"),
        (changed(BN, b=0), "singular"),
        (changed(BN, b=3), "does not have p + 1 - trace points"),
        (BN + "[g1]\nx = 1\ny = 1", "the generator of G1 is not on the curve"),
        (BN + "[g2]\nx = [1, 0]\ny = [1, 0]", "not on the twist, which is of type D"),
        (
            BN + "[g2]\nx = {}\ny = {}".format(*map(list, next(NOGAMI.g2.points()))),
            "G2 does not have order r",
        ),
    ],
    ids=lambda value: re.sub(r"\W+", " ", value)[-30:],
)
def test_refusals(load, text, complaint):
    with pytest.raises(curves.BadCurve, match=f"mine.toml: .*{re.escape(complaint)}"):
        load(text)


def test_refusals_of_a_curve_with_no_seed(load, cocks_pinch):
    p, r, trace, b = (int(tomllib.loads(cocks_pinch)[key], 0) for key in ("p", "r", "trace", "b"))
    assert load(cocks_pinch).left == "G1"
    for values, complaint in [
        ({"k": 5}, "k = 5; it supports 2, 4, 6, 8"),
        ({"p": 0}, "p is not prime"),
        ({"p": p + 1}, "p is not prime"),
        ({"r": r + 1}, "r is not prime"),
        ({"r": -r}, "r is not prime"),
        ({"trace": trace + 1}, "r does not divide"),
        ({"trace": trace + (r << 100)}, "no curve has this trace"),
        ({"trace": trace - r}, "does not have p + 1 - trace points"),
        ({"b": b + 1}, "does not have p + 1 - trace points"),
    ]:
        with pytest.raises(curves.BadCurve, match=re.escape(complaint)):
            load(changed(cocks_pinch, **values))
    with pytest.raises(curves.BadCurve, match="the embedding degree is 4, not 2"):
        load(changed(cocks_pinch.split("[g1]")[0], k=2, beta=None, xi=-1))
    with pytest.raises(curves.BadCurve, match="supersingular only if p = 3 mod 4"):
        load(f'family = "supersingular"\np = "{p}"\nr = "{r}"\na = 1')


@pytest.mark.exhaustive
def test_bw6_761_fits_as_a_curve_with_no_seed(load):
    """Its twist can be one over Fp with no point of order r there, where the rule would search for ever."""
    inner = curves.load("bls12_377")
    u, r = inner.u, inner.p
    trace = u**5 - 3 * u**4 + 3 * u**3 - u + 3 + 13 * r
    p = (trace**2 + 3 * ((u**5 - 3 * u**4 + 3 * u**3 - u + 3) // 3 + 9 * r) ** 2) // 4
    text = f'family = "cocks_pinch"\nk = 6\np = "{p}"\nr = "{r}"\ntrace = "{trace}"\n'
    text = changed(text, a=0, b=-1, xi=[0, 1, 0])
    assert load(changed(text, beta=-4)).security_bits == 123  # gnark-crypto quotes 126.
    with pytest.raises(curves.BadCurve, match="give a generator in"):
        load(changed(text, beta=-16))


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "folder.toml").mkdir()
    (tmp_path / "latin.toml").write_bytes(b"# \xe9")
    for name, complaint in [
        ("absent", "No such file"),
        ("folder", "Is a directory"),
        ("latin", "line 1, column 3: the byte 0xE9 is not valid UTF-8"),
    ]:
        with pytest.raises(curves.BadCurve, match=complaint):
            curves.load(tmp_path / f"{name}.toml")
