"""Each way to install gives a command that runs the main job, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from manual import ROOT, blocks_in, pages_with

BUILD = os.environ.get("KERNGAUGE_BUILD")
pytestmark = pytest.mark.skipif(not BUILD, reason="it needs the build folder; use ./dev test")
slow = pytest.mark.skipif(
    "KERNGAUGE_TEST_FULL" not in os.environ, reason="it builds all again; use ./dev test --full"
)
CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("KERNGAUGE", "PYTHON", "LD_"))
}


def run(*command, cwd, **variables):
    return subprocess.check_output(command, cwd=cwd, env=CLEAN | variables, text=True)


def expect_main_job(prefix):
    job = ["run", "aes-128-ctr", "gf2n/mul", "--set=bytes=4096", "--set=count=64", "--min-time=1ms"]
    results = json.loads(run(prefix / "bin/kerngauge", *job, "--json=-", cwd=prefix))
    assert [row["status"] for row in results["results"]] == ["ok", "ok"]


def libraries_of(program):
    lines = map(str.split, run("ldd", program, cwd="/").splitlines())
    return {words[0]: Path(words[2]).resolve() for words in lines if words[1] == "=>"}


def expect_bundled(program, folder):
    outside = {name for name, path in libraries_of(program).items() if folder not in path.parents}
    assert {name.split(".")[0] for name in outside} == {"libc", "libm", "libgcc_s", "libstdc++"}


def test_after_cmake_install_a_project_builds_the_manuals_cpp(tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first", cwd=tmp_path)
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    expect_main_job(prefix)
    assert not [path for path in prefix.rglob("*.cmake") if str(ROOT) in path.read_text()]

    blocks = [block for page in pages_with("cpp") for block in blocks_in(page)]
    (project,) = (code for language, _, code in blocks if language == "cmake")
    body = "".join(f"{{\n{code}}}\n" for language, _, code in blocks if language == "cpp")
    (tmp_path / "CMakeLists.txt").write_text(project)
    (tmp_path / "main.cpp").write_text(f"#include <kerngauge/kerngauge.hpp>\nint main() {{{body}}}")
    run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    run(tmp_path / "build/yours", cwd=tmp_path)
    libraries = libraries_of(tmp_path / "build/yours")
    assert libraries["libkerngauge.so.0.1"].is_relative_to(prefix)
    assert not [name for name in libraries if "ntl" in name]


def package(kind, pattern, folder):
    run("cpack", "--config", f"{BUILD}/CPackConfig.cmake", "-G", kind, cwd=folder)
    (made,) = folder.glob(pattern)
    return made


def test_the_tarball_has_its_libraries(tmp_path):
    run("tar", "-xf", package("TGZ", "*.tar.gz", tmp_path), "--strip-components=1", cwd=tmp_path)
    expect_main_job(tmp_path)
    expect_bundled(tmp_path / "bin/kerngauge", tmp_path)
    expect_bundled(tmp_path / "lib/libkerngauge.so", tmp_path)
    if shutil.which("dpkg"):
        notices = " ".join(os.listdir(tmp_path / "share/doc/kerngauge/licences")).lower()
        bundled = {path.name.split(".")[0].lower() for path in tmp_path.glob("lib/kerngauge/*")}
        assert {name for name in bundled if name not in notices} == {"libcrypto"}  # In libssl's.


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="it needs dpkg-dev")
def test_the_deb_names_its_libraries(tmp_path):
    deb = package("DEB", "*.deb", tmp_path)
    run("dpkg-deb", "--extract", deb, ".", cwd=tmp_path)
    expect_main_job(tmp_path / "usr")
    assert "libntl" in run("dpkg-deb", "--field", deb, "Depends", cwd=tmp_path)
    assert not list(tmp_path.glob("usr/**/libntl.so*"))


@slow
@pytest.mark.parametrize("way", ["git", "wheel"])
def test_pip_installs_what_is_committed(way, tmp_path):
    clone, prefix = tmp_path / "clone", tmp_path / "venv"
    run("git", "clone", "--quiet", ROOT, clone, cwd=tmp_path)
    run(sys.executable, "-m", "venv", prefix, cwd=tmp_path)
    source = f"git+file://localhost{clone}"
    if way == "wheel":
        run("./dev", "wheel", cwd=clone)
        (source,) = (wheel.as_uri() for wheel in clone.glob("build/dist/*.whl"))
    run(prefix / "bin/pip", "install", f"kerngauge[cuda] @ {source}", cwd=tmp_path)
    shutil.rmtree(clone)

    expect_main_job(prefix)
    script = "import kerngauge as kg; print(int(kg.GF2n(8)(0x80) * 2))"
    assert run(prefix / "bin/python", "-c", script, cwd=prefix) == "27\n"
    compile_sums = [prefix / "bin/kerngauge", "compile", "--arch=sm_90", "gf2n/add"]
    assert "gf_xor" in run(*compile_sums, cwd=prefix, KERNGAUGE_CACHE=str(tmp_path))
    if way == "wheel":
        expect_bundled(*prefix.glob("lib/*/site-packages/kerngauge/bin/kerngauge"), prefix)
