"""`kerngauge kernel FILE.py`, and the plugin for pytest."""

import json
import os
import subprocess
import sys

import pytest

FILE = """
import os, time
import numpy as np
from sibling import FACTOR

axes = {"n": [100, 200], "how": ["add", "scale"], "dtype": [np.float32]}

def inputs(seed, n, dtype):
    return (np.random.default_rng(seed).normal(size=n).astype(dtype),)

def reference(x):
    return FACTOR * x

def work(n):
    return {"items": n}

def kernel(x, how):
    if how == "crash":
        os.abort()
    if how == "hang":
        time.sleep(1000)
    if how == "raise":
        raise ValueError("no such way")
    return x + x if how == "add" else x * (2 if how == "scale" else 3)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "double.py").write_text(FILE)
    (tmp_path / "sibling.py").write_text("FACTOR = 2\n")
    return tmp_path


def run(module, *arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", module, *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=False,
    )


def sweep(*arguments, file="double.py"):
    done = run("kerngauge", "kernel", file, "--min-time=1ms", "--json=-", *arguments)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_each_axis_goes_to_the_functions_that_name_it():
    status, document = sweep()
    assert status == 0
    assert [(row["params"]["n"], row["params"]["how"]) for row in document["results"]] == [
        (n, how) for n in (100, 200) for how in ("add", "scale")
    ]
    for row in document["results"]:
        assert (row["benchmark"], row["status"], row["device"]) == ("kernel/double", "ok", "cpu")
        assert row["params"]["dtype"] == "float32"
        assert row["rate"]["value"] * row["time"]["median"] == pytest.approx(row["params"]["n"])
    assert document["tuning"]["problem_axes"] == ["n", "dtype"]
    assert len(document["tuning"]["rankings"]) == 2


def test_an_axis_that_the_inputs_hold_is_not_passed_again(folder):
    addition = """
def inputs(seed, n): return np.random.default_rng(seed).random(n, "f4"), n
def reference(x, n): return x * n
def kernel(x, n, how): return n * x
"""
    (folder / "double.py").write_text(FILE + addition)
    assert sweep("--set=n=10")[0] == 0


def test_a_crash_a_hang_an_exception_and_a_mistake_are_rows_between_good_ones():
    status, document = sweep(
        "--set=n=50", "--set=how=add,crash,hang,raise,triple,scale", "--timeout=3s"
    )
    rows = {row["params"]["how"]: row for row in document["results"]}
    assert status == 1
    assert [row["status"] for row in rows.values()] == ["ok", *["error"] * 3, "wrong", "ok"]
    assert "signal 6" in rows["crash"]["message"]
    assert "within 3 s" in rows["hang"]["message"]
    assert rows["raise"]["message"] == "double.py:23: ValueError: no such way"
    assert rows["raise"]["stage"] == "call"


def test_a_budget_ends_a_sweep_and_resume_goes_on_unless_a_file_has_changed(folder):
    _, document = sweep("--budget=1")
    assert len(document["results"]) == 1
    (folder / "part.json").write_text(json.dumps(document))
    assert len(sweep("--resume=part.json")[1]["results"]) == 4
    (folder / "sibling.py").write_text("FACTOR = 2.0\n")
    refused = run("kerngauge", "kernel", "double.py", "--resume=part.json")
    assert (refused.returncode, "has changed" in refused.stderr) == (2, True)


def test_a_file_as_windows_saves_it_works_and_an_idle_axis_is_named(folder):
    text = FILE.replace('"dtype":', '"BLOCK": [1], "dtype":').replace("\n", "\r\n")
    (folder / "Saved.PY").write_bytes(text.encode("utf-8-sig"))
    status, document = sweep("--set=N=10", "--set=how=add", file="Saved.PY")
    assert status == 0
    assert "named BLOCK" in document["results"][0]["warnings"][0]


@pytest.mark.parametrize(
    ("addition", "options", "words"),
    [
        ("def (", [], "SyntaxError"),
        ("import absent", [], "double.py:25: ModuleNotFoundError"),
        ("raise SystemExit(0)", [], "SystemExit"),
        ("os.abort()", [], "signal 6"),
        ("del kernel", [], "no `kernel`"),
        ("del reference", [], "--unchecked"),
        ("axes = {'n': 5}", [], "the axis n must be a list"),
        ("def inputs(seed): 1 / 0", [], "double.py:25: ZeroDivisionError"),
        ("def reference(x): 1 / 0", [], "double.py:25: the reference raised ZeroDivisionError"),
        ("tolerance = 0.1", [], "ulp, abs, rel"),
        ("", ["--csv=sibling.py"], "is an input"),
        ("", ["--set=m=1"], "no axis 'm'"),
    ],
)
def test_a_fault_in_the_file_is_a_wrong_call_that_names_it(folder, addition, options, words):
    (folder / "double.py").write_text(FILE + addition)
    done = run("kerngauge", "kernel", "double.py", *options)
    assert done.returncode == 2
    assert words in done.stderr


def test_a_missing_file_or_interpreter_is_named():
    assert "No such file" in run("kerngauge", "kernel", "absent.py").stderr
    done = run("kerngauge", "kernel", "double.py", KERNGAUGE_PYTHON="no-python")
    assert "cannot start no-python" in done.stderr


TESTS = """
import sys
import numpy as np
X = np.linspace(1, 2, 100, dtype="f4")

def test_alone():
    assert "kerngauge" not in sys.modules

def test_right(kerngauge):
    assert kerngauge(lambda x: x * x, (X,), reference=np.square, min_time=0).bits > 20

def test_wrong(kerngauge):
    kerngauge.bench(lambda x: x + x, (X,), reference=np.square, min_time=0)
"""


def test_the_fixture_fails_a_wrong_function_and_its_rows_are_gathered(folder):
    (folder / "test_mine.py").write_text(TESTS)
    done = run(
        "pytest",
        "-p",
        "pytest_kerngauge",
        "--kerngauge-json=rows.json",
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
    )
    assert "1 failed, 2 passed" in done.stdout
    assert "outputs differ" in done.stdout
    rows = json.loads((folder / "rows.json").read_text())["results"]
    assert [(row["benchmark"], row["status"]) for row in rows] == [
        ("kernel/test_mine.py::test_right", "ok"),
        ("kernel/test_mine.py::test_wrong", "wrong"),
    ]
