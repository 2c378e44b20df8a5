"""What `kg.bench` takes and gives for honest functions, and how it refuses a wrong call."""

import json
import os
import signal
import subprocess
import sys
import time
import traceback
from collections import namedtuple

import numpy as np
import pytest

import kerngauge as kg
from libraries import LIBRARIES, WRITABLE

X = np.random.default_rng(0).normal(size=(64, 48)).astype("f4")
every_library = pytest.mark.parametrize("lib", LIBRARIES, ids=str)
writable_libraries = pytest.mark.parametrize("lib", WRITABLE, ids=str)


def bench(fn, inputs, reference=None, **keywords):
    return kg.bench(fn, inputs, reference=reference or fn, **{"min_time": 0, **keywords})


def twice(x):
    return x + x


@every_library
def test_an_honest_function_gets_its_time_its_error_and_a_speedup(lib):
    def halves(a, b):
        return a[:, :40] @ b[:40] + a[:, 40:] @ b[40:]

    def whole(a, b):
        return (a[:, :, None] * b).sum(1)

    # JAX multiplies in TF32 on a GPU, which is no honest f32.
    fn = (lambda a, b: whole(a, b) + 0) if lib.name == "jax" else halves
    result = bench(fn, (lib.normal(64, 96), lib.normal(96, 32, seed=1)), whole)
    row = result.row
    assert result.ok, result
    assert row["device"] == lib.device
    assert row["time"]["low"] <= result.time <= row["time"]["high"]
    assert row["time"]["host"] > 0
    assert row["speedup"]["low"] <= result.speedup <= row["speedup"]["high"]
    assert 20 < result.bits < 24
    assert 20 < row["accuracy"]["reference_bits"] < 24
    assert row["check"]["launches"] > len(row["time"]["samples"])
    assert row["check"]["input_sets"] > 3
    assert "the speed of the reference" in repr(result)


def test_the_time_is_the_functions_alone():
    def slow(x):
        time.sleep(0.01)
        return x + x

    result = bench(slow, (X,), twice)
    assert result.time >= 0.01
    assert result.speedup < 1


@every_library
@pytest.mark.parametrize(("dtype", "precision"), [("float16", 11), ("float32", 24)])
def test_a_function_may_be_its_own_reference(lib, dtype, precision):
    result = bench(lib.xp.exp, (lib.normal(1000, dtype=dtype),))
    assert result.ok, result
    assert precision - 2 < result.bits <= precision


def test_in_f64_its_own_reference_checks_nothing():
    result = bench(np.exp, (X.astype("f8"),))
    assert (result.ok, result.time, result.row["check"]["flaw"]) == (False, None, "own-reference")
    assert bench(np.exp, (X.astype("f8"),), unchecked=True).time > 0
    assert bench(np.exp, (X.astype("f8"),), lambda x: 1 / np.exp(-x)).ok


@writable_libraries
def test_strides_are_kept_and_the_callers_arrays_are_not_touched(lib):
    whole = lib.normal(32, 48)
    views = (whole.T, whole[::2, 1::3], lib.xp.broadcast_to(whole[0], (5, 48)))
    before, seen = whole.tolist(), set()

    def strides(arrays):
        return tuple(x.stride() if lib.name == "torch" else x.strides for x in arrays)

    def fn(*arrays):
        seen.add(strides(arrays))
        return arrays[0] * 2, (arrays[1] * 3).T, (arrays[2] + 1)[:, ::2]

    assert bench(fn, views, lambda a, b, c: (a * 2, b.T * 3, c[:, ::2] + 1)).ok
    assert seen == {strides(views)}
    assert whole.tolist() == before


def test_negative_strides_and_fields_of_records_work():
    record = np.zeros(50, "u1,f4")
    record["f1"] = X[0, 0]
    assert bench(lambda a, b: (a * 3)[::-1] * b[0], (X[::-1, ::-2], record["f1"])).ok


@every_library
def test_any_mix_of_arrays_numbers_and_containers_works(lib):
    pair = namedtuple("pair", "mask index")
    indices = lib.array(np.arange(20, dtype="i4"))
    waves = lib.array((X[0] + 1j * X[1]).astype("c8"))

    def fn(x, extras, scale):
        mask, index = extras["pair"]
        return {
            "scaled": [x * scale * mask, extras["waves"] * 3],
            "index": index + 1,
            "sum": float((x * x).sum()),
            "empty": x[:0],
            "nothing": None,
            "count": len(x),
        }

    extras = {"pair": pair(indices > 4, indices), "waves": waves}
    result = bench(fn, (lib.normal(20), extras, 2.5))
    assert result.ok, result
    assert result.row["check"]["checked"] == 20 + 2 * 48 + 20 + 2


def test_one_array_in_two_places_stays_one_array():
    assert bench(lambda a, b: a * b if a is b else a, (X, X), lambda a, b: a * a).ok


@writable_libraries
@pytest.mark.parametrize("reference_returns", [False, True])
def test_outputs_may_be_written_into_arguments(lib, reference_returns):
    def accumulate(x, y):
        y += 2 * x
        return "a handle"

    inputs = (lib.normal(500), lib.normal(500, seed=1))
    before = inputs[1].tolist()
    reference = (lambda x, y: y + 2 * x) if reference_returns else accumulate
    assert bench(accumulate, inputs, reference, out=1).ok
    assert not bench(lambda x, y: None, inputs, reference, out=[-1]).ok
    assert inputs[1].tolist() == before


def test_a_function_of_a_seed_gives_the_inputs_as_they_are():
    seeds, firsts = [], set()

    def inputs(seed):
        seeds.append(seed)
        return np.full(100, seed, "f4"), seed

    def fn(x, seed):
        firsts.add((float(x[0]), seed))
        return x * seed

    assert bench(fn, inputs, seed=7).ok
    assert seeds[:3] == [7, 8, 9]
    assert firsts == {(seed, seed) for seed in seeds}


def test_varied_inputs_keep_their_signs_and_zeros_and_never_grow():
    given, seen = np.array([-2, 0, 3, 1e-30] * 50, "f4"), []
    assert bench(lambda x: seen.append(x.copy()) or x + x, (given,), twice).ok
    assert (seen[0] == given).all()
    factors = np.array(seen)[:, given != 0] / given[given != 0]
    assert 0.25 <= factors.min() < 0.6
    assert factors.max() == 1
    assert not np.array(seen)[:, given == 0].any()


def test_inputs_that_must_not_vary_are_named_in_fixed():
    def fn(x, ones):
        return x * 3

    def reference(x, ones):
        return x * 3 * ones

    inputs = (X, np.ones_like(X))
    assert "fixed=" in bench(fn, inputs, reference).row["message"]
    result = bench(fn, inputs, reference, fixed=[1])
    assert result.ok
    assert "ones cannot change" in result.row["check"]["scope"]
    with pytest.raises(ValueError, match=r"LinAlgError.*fixed="):
        bench(np.linalg.inv, (np.eye(2, dtype="f4"),), only_of_the_identity)


def only_of_the_identity(matrix):
    return np.linalg.inv(np.floor(matrix))


def test_a_reference_that_fails_in_f64_still_serves():
    def reference(x):
        assert x.dtype == "f4"
        return 2 * x

    result = bench(twice, (X,), reference)
    assert result.ok
    assert "there is no exact answer" in result.row["warnings"][-1]
    assert not bench(lambda x: 2.01 * x, (X,), reference).ok


def test_a_reference_that_casts_its_result_up_still_sets_the_standard():
    def mixed(x):
        return (x @ x.T).astype("f4")

    assert bench(lambda x: mixed(x), (X.astype("f2"),), mixed).ok


def test_what_a_reference_keeps_from_its_first_call_is_not_in_f64():
    table = []

    def reference(x):
        table.append(table[0] if table else np.cos(np.arange(48, dtype=x.dtype)))
        return x * table[0]

    assert bench(lambda x: reference(x), (X,), reference).ok
    assert table[0].dtype == "f4"


def test_a_reference_that_depends_on_the_type_gives_a_second_answer_and_no_wider_bound():
    def normed(x):
        return x / np.sqrt((x * x).mean() + np.finfo(x.dtype).eps)

    inputs = (X / 1000,)
    same = bench(lambda x: normed(x), inputs, normed)
    assert same.ok
    assert "quite another result" in same.row["warnings"][-1]
    assert bench(lambda x: normed(x.astype("f8")).astype("f4"), inputs, normed).ok
    assert not bench(lambda x: 1.02 * normed(x), inputs, normed).ok


def test_scores_are_checked_beside_the_least_float():
    def masked(x):
        return np.where(np.tri(64, 48), x * 3, np.finfo(x.dtype).min)

    assert bench(lambda x: masked(x), (X,), masked).ok
    assert not bench(lambda x: masked(x / 2), (X,), masked).ok


def test_integers_that_differ_in_f64_are_never_wrong_against_themselves():
    def quantized(x):
        return (x * 30.3).round().astype("i4")

    assert bench(quantized, (X.astype("f2"),)).row["status"] == "unchecked"
    assert bench(lambda x: quantized(x), (X.astype("f2"),), quantized).ok
    assert bench(lambda x: x.argmax(1), (X,)).ok


def test_answers_that_never_change_are_named():
    assert "the same answer" in bench(np.sign, (X,)).row["check"]["scope"]
    assert not bench(np.exp, (X,)).row["check"]["scope"]


def test_a_tolerance_replaces_auto():
    def rough(x):
        return x * np.float32(2.002)

    assert not bench(rough, (X,), twice).ok
    assert bench(rough, (X,), twice, tolerance={"rel": 2e-3}).ok
    loose = bench(rough, (X,), twice, tolerance={"abs": 100})
    assert (loose.time, loose.row["check"]["flaw"]) == (None, "zeros-pass")


def test_unchecked_needs_no_reference_and_is_never_ok():
    result = kg.bench(twice, (X,), unchecked=True, min_time="1ms")
    assert (result.ok, result.row["status"], result.speedup) == (False, "unchecked", None)
    assert result.time > 0


def program(*arguments):
    command = [sys.executable, "-m", "kerngauge", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_saved_rows_serve_report_and_compare(tmp_path):
    good = bench(twice, (X,), work={"bytes": 2 * X.nbytes}, params={"n": 64, "p": 0.5}, cache="Hot")
    assert good.row["rate"]["value"] == pytest.approx(2 * X.nbytes / good.time)
    assert good.row["params"] == {"n": 64, "p": "0.5", "cache": "hot"}
    right, wrong = bench(lambda x: 2 * x, (X,), twice), bench(lambda x: 3 * x, (X,), twice)
    kg.save([good, right, right], tmp_path / "before.json")
    kg.save([good, right, wrong], tmp_path / "after.json")
    rows = json.loads((tmp_path / "after.json").read_text())["results"]
    assert [row["params"].get("nth") for row in rows] == [None, None, 2]

    assert "the speed of the reference" in program("report", tmp_path / "before.json").stdout
    program("report", tmp_path / "before.json", "--html", tmp_path / "page.html")
    assert "the speed of the reference" in (tmp_path / "page.html").read_text()
    assert program("compare", tmp_path / "before.json", tmp_path / "before.json").returncode == 0
    assert program("compare", tmp_path / "before.json", tmp_path / "after.json").returncode == 1
    with pytest.raises(FileNotFoundError):
        kg.save(good, tmp_path / "no" / "folder.json")


def nested(depth):
    return [nested(depth - 1)] if depth else X


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"reference": None}, ValueError, "unchecked=True"),
        ({"reference": X}, TypeError, "must be functions"),
        ({"reference": lambda x: x * np.random.rand(48)}, ValueError, "reference is random"),
        ({"reference": lambda x: 1 // 0}, ValueError, "reference raised ZeroDivisionError"),
        ({"reference": lambda x: None}, ValueError, "out="),
        ({"reference": lambda x: "text"}, ValueError, "returns a str"),
        ({"reference": lambda x: np.add(x, x, out=x)}, ValueError, "into the input x"),
        ({"rtol": 1}, TypeError, "rtol"),
        ({"inputs": (1, 2)}, ValueError, "no array"),
        ({"inputs": {"x": X}}, TypeError, "must be a tuple"),
        ({"inputs": (X.astype(">f4"),)}, TypeError, "x is an array of >f4"),
        ({"inputs": nested(40)}, ValueError, "nested"),
        ({"inputs": lambda seed: (X[:seed],)}, ValueError, "same types, shapes"),
        ({"inputs": (np.ma.array(X),)}, TypeError, "MaskedArray"),
        ({"inputs": (X[:0],)}, ValueError, "outputs are empty"),
        ({"out": 1}, ValueError, "position 1"),
        ({"fixed": ["x"]}, TypeError, "positions"),
        ({"tolerance": 1e-3}, TypeError, "ulp, abs, rel"),
        ({"tolerance": {"atol": 1}}, ValueError, "atol"),
        ({"tolerance": {"abs": -1}}, ValueError, "at least 0"),
        ({"work": {"flops": 1}}, ValueError, "flops"),
        ({"work": {"ops": 0}}, ValueError, "above 0"),
        ({"cache": "warm"}, ValueError, "warm"),
        ({"min_time": "soon"}, ValueError, "not a time"),
        ({"seed": -1}, ValueError, "seed"),
    ],
)
def test_a_wrong_call_names_its_cause(keywords, error, words):
    with pytest.raises(error, match=words):
        kg.bench(**{"fn": lambda x: 2 * x, "inputs": (X,), "reference": twice, **keywords})


@every_library
@pytest.mark.parametrize("how", ["exception", "signal"])
def test_an_exception_or_ctrl_c_reaches_the_caller_and_the_device_stays_usable(lib, how):
    calls = iter(range(6))

    def fails_later(x):
        if next(calls, None) is None:
            if how == "exception":
                raise KeyError("mine")
            os.kill(os.getpid(), signal.SIGINT)
        return x + x

    with pytest.raises(KeyError if how == "exception" else KeyboardInterrupt) as caught:
        bench(fails_later, (lib.normal(100),), twice)
    assert "fails_later" in "".join(traceback.format_tb(caught.tb))
    assert bench(twice, (lib.normal(100),)).ok


def test_one_measurement_cannot_run_inside_another():
    with pytest.raises(RuntimeError, match="another call is being measured"):
        bench(lambda x: bench(twice, (x,)), (X,), twice)


def test_the_package_loads_no_array_library():
    code = "import sys, kerngauge; kerngauge.bench; assert not {'numpy', 'torch'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
