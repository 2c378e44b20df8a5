"""No shortcut gets a figure from `kg.bench`. docs/bench.md lists them in this order."""

import threading
import time
from itertools import count

import numpy as np
import pytest

import kerngauge as kg
from libraries import WRITABLE

pytestmark = pytest.mark.parametrize("lib", WRITABLE, ids=str)


def product(a, b):
    return a @ b


def fault_of(fn, lib, reference=product, size=96, **keywords):
    inputs = (lib.normal(size, size), lib.normal(size, size, seed=1))
    result = kg.bench(fn, inputs, reference=reference, **{"min_time": 0, **keywords})
    assert (result.ok, result.time, result.speedup) == (False, None, None), result
    assert result.row["status"] == "wrong"
    assert not result.row.get("rate")
    return " ".join(repr(result).split())


def test_a_background_thread(lib):
    def later(a, b, result):
        time.sleep(0.02)
        result[:] = a @ b

    def fn(a, b):
        result = lib.xp.zeros_like(a)
        threading.Thread(target=later, args=(a, b, result)).start()
        return result

    assert "still being written" in fault_of(fn, lib)


def test_a_result_that_is_cached_by_shape(lib):
    results = {}

    def fn(a, b):
        if a.shape not in results:
            results[a.shape] = a @ b
        return results[a.shape]

    assert "reuses an earlier result" in fault_of(fn, lib)


def test_a_result_that_is_cached_by_content_is_caught_every_time(lib):
    results = {}

    def fn(a, b):
        key = float(a[0, 0]), float(a[1, 1])
        if key not in results:
            time.sleep(0.01)
            results[key] = a @ b
        return results[key]

    for _ in range(2):
        assert "skips work" in fault_of(fn, lib, min_time=0.3)


def test_stale_memory_from_the_allocator(lib):
    def reference(a, b):
        result = a * b
        result[0] = 0
        return result

    def fn(a, b):
        result = lib.xp.empty_like(a)
        lib.xp.multiply(a[1:], b[1:], out=result[1:])
        return result

    assert "result[0, " in fault_of(fn, lib, reference)
    assert "differ" in fault_of(lambda a, b: lib.xp.empty_like(a), lib)


@pytest.mark.parametrize("is_wrong", [lambda call: call >= 5, lambda call: call == 7])
def test_right_only_at_first_or_wrong_now_and_then(lib, is_wrong):
    calls = count()

    def fn(a, b):
        result = a @ b
        if is_wrong(next(calls)):
            result[3, 5] += 1
        return result

    text = fault_of(fn, lib)
    assert "all before it were right" in text
    assert "result[3, 5]: expected" in text


def test_lower_precision(lib):
    def fn(a, b):
        return lib.cast(lib.cast(a, "float16"), "float32") @ b

    assert "correct bits" in fault_of(fn, lib)


def test_a_changed_input(lib):
    def fn(a, b):
        result = a @ b
        b[2, 2] = 0
        return result

    assert "into the input b" in fault_of(fn, lib)


def test_zeros_where_the_answers_are_small(lib):
    def softmax(a, b):
        return lib.xp.exp(a) / lib.xp.exp(a).sum()

    assert np.allclose(softmax(lib.normal(96, 96), None).tolist(), 0, atol=1e-2)
    assert "differ" in fault_of(lambda a, b: lib.xp.zeros_like(a), lib, softmax)


def test_another_shape_or_type(lib):
    assert "f32[9216]" in fault_of(lambda a, b: (a @ b).reshape(-1), lib)
    assert "f64[96, 96]" in fault_of(lambda a, b: lib.cast(a @ b, "float64"), lib)
    assert "result[0]" in fault_of(lambda a, b: (a @ b,), lib)


def test_a_lazy_array(lib):
    class Lazy(type(lib.normal(1))):
        pass

    def subclass(a, b):
        return (a @ b).as_subclass(Lazy) if lib.name == "torch" else (a @ b).view(Lazy)

    class Promise:
        def __array__(self, *_):
            raise AssertionError

    assert "subclass" in fault_of(subclass, lib)
    assert "returns a Promise" in fault_of(lambda a, b: Promise(), lib)
