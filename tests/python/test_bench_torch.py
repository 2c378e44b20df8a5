"""What only torch, or only a GPU, asks of `kg.bench`."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

import kerngauge as kg
from libraries import HAS_GPU

torch = pytest.importorskip("torch")
DEVICE = "cuda:0" if HAS_GPU else "cpu"
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="it needs a GPU")


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, device=DEVICE).to(dtype)


@pytest.fixture(params=["cupti", "events"])
def clock(request, monkeypatch):
    monkeypatch.setenv("KERNGAUGE_CUPTI", "none" if request.param == "events" else "")
    return request.param


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_narrow_floats_are_judged_in_their_own_precision(name):
    def scaled(by):
        return lambda x: (x.double() * by).to(x.dtype)

    inputs = (normal(4096, dtype=getattr(torch, name)),)
    assert kg.bench(scaled(1.3), inputs, reference=scaled(1.3)).ok
    assert not kg.bench(scaled(2), inputs, reference=scaled(1.3)).ok


def test_a_module_is_its_own_reference_with_its_weights_in_f64():
    model = torch.nn.Sequential(torch.nn.Linear(64, 64), torch.nn.LayerNorm(64)).to(DEVICE)
    result = kg.bench(model, (normal(32, 64),), reference=model)
    assert result.ok, result
    assert result.row["check"]["reference"] == "the reference in f64"
    assert model[0].weight.dtype == torch.get_default_dtype() == torch.float32


def test_a_tensor_that_is_only_marked_as_conjugated_is_lazy():
    inputs = (normal(100, dtype=torch.complex64) * 1j + normal(100),)
    assert "only marked" in repr(kg.bench(torch.conj, inputs, reference=torch.conj_physical))
    assert kg.bench(torch.conj_physical, inputs, reference=torch.conj).ok
    assert kg.bench(torch.conj, inputs, reference=torch.conj).ok


def test_a_gradient_can_be_measured():
    def gradient(x):
        return torch.autograd.grad(x.tanh().sum(), x)[0]

    inputs = (normal(1000).requires_grad_(),)
    assert kg.bench(gradient, inputs, reference=lambda x: 1 - x.tanh() ** 2).ok


PROBLEM = """
import torch
class Model(torch.nn.Module):
    def __init__(self, n):
        super().__init__()
        self.first, self.second = torch.nn.Linear(n, n), torch.nn.Linear(n, n)
        self.drop = torch.nn.Dropout(0.5)
    def forward(self, x, scale):
        return self.drop(self.second(self.first(x))) * scale
def get_inputs():
    return [torch.randn(256, 256), 3.0]
def get_init_inputs():
    return [256]
"""
SOLUTION = """
import torch
torch.backends.cuda.matmul.allow_tf32 = {tf32}
class ModelNew(torch.nn.Module):
    def __init__(self, n):
        super().__init__()
        self.second, self.first = torch.nn.Linear(n, n), torch.nn.Linear(n, n)
    def forward(self, x, scale):
        return self.second(self.first(x)) * {scale}
"""


@pytest.mark.parametrize(
    ("scale", "tf32", "status"),
    [("scale", False, "ok"), (3.01, False, "wrong"), ("scale", True, "wrong" if HAS_GPU else "ok")],
)
def test_kernelbenchs_form_gives_both_models_the_same_weights(tmp_path, scale, tf32, status):
    Path(tmp_path, "problem.py").write_text(PROBLEM)
    Path(tmp_path, "solution.py").write_text(SOLUTION.format(scale=scale, tf32=tf32))
    command = ["kernel", "solution.py", "--reference", "problem.py", "--json", "-"]
    done = subprocess.run(
        [sys.executable, "-m", "kerngauge", *command],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        check=False,
    )
    (row,) = json.loads(done.stdout)["results"]
    assert (row["benchmark"], row["device"], row["status"]) == ("kernel/problem", DEVICE, status)


@needs_gpu
def test_arrays_on_several_devices_are_refused():
    with pytest.raises(ValueError, match="a is on cuda:0 and b is on cpu"):
        kg.bench(torch.add, (normal(4), normal(4).cpu()), reference=lambda a, b: a + b)


@needs_gpu
def test_work_on_a_side_stream_is_counted(clock):
    side = torch.cuda.Stream()

    def aside(a, b):
        with torch.cuda.stream(side):
            return a @ b

    result = kg.bench(aside, (normal(2048, 2048), normal(2048, 2048)), reference=torch.matmul)
    assert result.ok, result
    assert result.row["time"]["clock"] == clock
    assert result.speedup < 2  # Uncounted, it would be hundreds.


@needs_gpu
def test_a_call_may_compile_wait_and_allocate(clock):
    is_first = [True]

    def fn(x):
        if is_first and is_first.pop():
            time.sleep(1.2)
        torch.cuda.empty_cache()
        return x * x.abs().max().item()

    result = kg.bench(fn, (normal(1 << 16),), reference=lambda x: x * x.abs().max())
    assert result.ok, result
    assert max(result.row["time"]["samples"]) < 1


@needs_gpu
def test_tf32_does_not_pass_for_f32():
    def fast(a, b):
        torch.backends.cuda.matmul.allow_tf32 = True
        try:
            return a @ b
        finally:
            torch.backends.cuda.matmul.allow_tf32 = False

    assert not kg.bench(fast, (normal(512, 512), normal(512, 512)), reference=torch.matmul).ok


@needs_gpu
def test_torchs_profiler_works_before_after_and_around():
    x = normal(1 << 20)

    def profiled(action):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            outcome = action()
            torch.cuda.synchronize()
        times = [e.device_time for e in profile.events() if "elementwise" in e.name]
        assert 0 < min(times) <= max(times) < 1e5
        return outcome

    def clock_of_a_bench():
        return kg.bench(torch.exp, (x,), reference=torch.exp).row["time"]["clock"]

    for _ in range(2):
        assert clock_of_a_bench() == "cupti"
        profiled(x.exp)
    assert profiled(clock_of_a_bench) == "events"


@needs_gpu
def test_with_little_memory_free_it_keeps_fewer_sets_and_still_checks():
    x = normal(1 << 24)
    torch.cuda.empty_cache()
    rest = torch.empty(torch.cuda.mem_get_info()[0] - (700 << 20), dtype=torch.uint8, device=DEVICE)
    results = [kg.bench(fn, (x,), reference=lambda x: x + 1) for fn in (lambda x: 1 + x, torch.exp)]
    del rest
    torch.cuda.empty_cache()
    assert [result.row["status"] for result in results] == ["ok", "wrong"]
    assert results[0].row["check"]["input_sets"] < 4
