"""`pairc build --single-file`, and a project's CMakeLists.txt."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from pairc.kernels import backends_here
from support.commands import pairc
from support.needs import require
from support.projects import run
from support.targets import TARGETS, path_with_zig, wine_settings

HERE = Path(__file__).parent
SOURCES = ("two.c", "async.c", "bls.c")
STRICT = ("-Wall", "-Wextra", "-Werror")


@pytest.fixture(scope="module")
def folder(stranger, tmp_path_factory):
    """Two schemes' files, beside a program."""
    folder = tmp_path_factory.mktemp("single")
    for spec in (stranger.spec, "bls"):
        pairc("build", spec, "--single-file", "-o", folder)
    names = {path.name for path in folder.glob("[!.]*")}
    assert names == {"async.c", "async.h", "bls.c", "bls.h", "bls.lock"}
    shutil.copy(HERE / "two.c", folder)
    return folder


@pytest.mark.exhaustive
def test_two_schemes_link_into_one_program(folder):
    run("cc", "-DPAIRC_SMALL", *STRICT, *SOURCES, "-o", "small", cwd=folder)
    assert run(folder / "small") == "portable portable\n"


@pytest.mark.needs("go", "binutils")
@pytest.mark.parametrize("flags", ["-DPAIRC_NO_ASM", pytest.param("", marks=pytest.mark.exhaustive)])
def test_go_takes_the_files(stranger, tmp_path, flags):
    pairc("build", stranger.spec, "--single-file", "-o", tmp_path)
    shutil.copy(HERE / "main.go", tmp_path)
    (tmp_path / "go.mod").write_text("module user\n\ngo 1.21\n")
    run(
        "go",
        "build",
        "-buildvcs=false",
        cwd=tmp_path,
        CGO_CFLAGS=f"-O1 {flags}",
        CGO_ENABLED=1,
        GOTOOLCHAIN="local",
    )
    backends = ["portable"] if flags else backends_here()
    printed = [run(tmp_path / "user", *stranger.arguments, PAIRC_BACKEND=each) for each in backends]
    assert set(stranger.opened(" ".join(printed))) == {"from pairc and back"}
    # No other scheme's file has a strong symbol of the same name.
    strong = re.findall(r"(?m) [BDRT] (pairc_\w+)$", run("nm", tmp_path / "user"))
    assert strong and [name for name in strong if not name.startswith("pairc_async__")] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("command", ["gcc -O2", "gcc", "clang -O2", "clang -std=c11", "gcc -O2 -flto"])
def test_it_needs_no_flag_and_no_library(folder, tmp_path, command):
    require(command.split()[0])
    run(*command.split(), *STRICT, *SOURCES, "-o", tmp_path / "two", cwd=folder)
    for backend in backends_here() if "-O2" in command else ["portable"]:
        assert run(tmp_path / "two", PAIRC_BACKEND=backend).split() == [backend] * 2


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["aarch64", "musl", "windows"])
def test_other_targets(folder, tmp_path, name):
    target = TARGETS[name]
    require(*target.needs)
    compiler = shlex.split(f"{target.settings['CC']} {target.settings.get('LDFLAGS', '')}")
    run(*compiler, "-O1", *STRICT, *SOURCES, "-o", tmp_path / f"two{target.suffix}", cwd=folder)
    printed = run(*target.command(tmp_path / "two"), **wine_settings())
    assert printed.split()[1] == (target.backend or backends_here()[-1])


@pytest.mark.exhaustive
@pytest.mark.parametrize("mac", ["aarch64-macos", "x86_64-macos"])
def test_it_links_for_a_mac(folder, tmp_path, mac):
    run(
        "zig", "cc", "-target", mac, "-O1", *SOURCES, "-o", tmp_path / "two", cwd=folder, PATH=path_with_zig()
    )
    assert (tmp_path / "two").read_bytes().startswith(b"\xcf\xfa\xed\xfe")


def test_a_file_of_the_users_is_never_replaced(tiny, tmp_path):
    (tmp_path / "tiny.c").write_text("mine")
    errors = pairc("build", tiny, "--single-file", "-o", tmp_path, status=2).stderr
    assert "tiny.c was not written by pairc" in errors
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"tiny.c": "mine"}


CMAKE = """cmake_minimum_required(VERSION 3.14)
project(user C)
add_subdirectory(async)
include(FetchContent)
FetchContent_Declare(bls SOURCE_DIR "${CMAKE_SOURCE_DIR}/bls")
FetchContent_MakeAvailable(bls)
add_executable(two two.c)
target_link_libraries(two PRIVATE async::async bls::bls)
"""


@pytest.mark.needs("cmake")
@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "settings", [["-Dasync_CRYPTO=builtin"], ["-DBUILD_SHARED_LIBS=ON", "-DCMAKE_BUILD_TYPE=Debug"]]
)
def test_cmake_takes_projects_as_subdirectories(stranger, tmp_path, settings):
    pairc("build", stranger.spec, "-o", tmp_path / "async")
    pairc("build", "bls", "-o", tmp_path / "bls")
    shutil.copy(HERE / "two.c", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(CMAKE)
    run("cmake", "-B", "build", *settings, cwd=tmp_path)
    run("cmake", "--build", "build", "-j2", cwd=tmp_path)
    assert run(tmp_path / "build/two").split()[1] == backends_here()[-1]


@pytest.mark.needs("cmake")
def test_cmake_spares_the_makefile_and_pairc_spares_the_users_list(tiny, tmp_path):
    pairc("build", tiny, "-o", tmp_path)
    makefile = (tmp_path / "Makefile").read_text()
    run("cmake", "-B", "build", cwd=tmp_path)
    assert "would replace its Makefile" in run("cmake", ".", cwd=tmp_path, status=1)
    assert (tmp_path / "Makefile").read_text() == makefile
    (tmp_path / "CMakeLists.txt").write_text("mine")
    assert "kept your" in pairc("build", tiny, "-o", tmp_path).stderr
    assert (tmp_path / "CMakeLists.txt").read_text() == "mine"


@pytest.mark.needs("cmake", "musl")
@pytest.mark.parametrize(
    ("setting", "takes_libcrypto"),
    [
        ("-DCMAKE_C_COMPILER=musl-gcc", False),
        pytest.param("-DCMAKE_C_FLAGS=-DPAIRC_SMALL", False, marks=pytest.mark.exhaustive),
        pytest.param("-DCMAKE_C_COMPILER=cc", True, marks=pytest.mark.needs("openssl")),
    ],
)
def test_cmake_takes_libcrypto_only_where_it_suits(stranger, tmp_path, setting, takes_libcrypto):
    pairc("build", stranger.spec, "-o", tmp_path)
    run("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", setting, cwd=tmp_path)
    assert ("-DPAIRC_OPENSSL" in (tmp_path / "build/compile_commands.json").read_text()) == takes_libcrypto
