"""Times the Python package: its import, its ints, against galois, and on CuPy's arrays.

Each result is checked before its time is shown. A part whose peer is not installed is left out.
"""

import importlib.util
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from operator import mul

import kerngauge as kg


def seconds(call: Callable[[], object], times: int = 9) -> float:
    """The median, after one call to warm up."""
    samples = []
    for _ in range(times + 1):
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:])


def require(is_right: bool) -> None:
    if not is_right:
        sys.exit("a result is wrong")


def import_time() -> None:
    script = (
        "import time; t = time.perf_counter(); import kerngauge; print(time.perf_counter() - t)"
    )
    samples = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(21)]
    print(f"import kerngauge: {statistics.median(samples) * 1e3:.1f} ms")


def conversions() -> None:
    for n, count in [
        (128, 1 << 16),
        (128, 1 << 20),
        (1 << 16, 1 << 11),
        (1 << 24, 8),
        (1 << 27, 1),
    ]:
        ring = kg.GF2n(n, ring=True, device="cpu")
        values = [random.getrandbits(n) for _ in range(count)]
        array = ring(values)
        require(array.tolist() == values)
        there, back = (seconds(f, 5) / (n * count) for f in (partial(ring, values), array.tolist))
        print(f"{count} ints of {n} bits: {there * 1e9:.2f} ns a bit in, {back * 1e9:.2f} out")


def against_galois(count: int = 10**6) -> None:
    import galois

    for n in (8, 32, 128):
        ours = kg.GF2n(n, device="cpu")
        theirs = galois.GF(2**n, irreducible_poly=ours.modulus)
        x, y = ([random.getrandbits(n) for _ in range(count)] for _ in range(2))
        fast, slow = partial(mul, ours(x), ours(y)), partial(mul, theirs(x), theirs(y))
        require(fast().tolist() == slow().tolist())
        own, peer = seconds(fast, 101), seconds(slow, 1 if n > 64 else 9)
        print(f"GF(2^{n}): {own * 1e3:.3f} ms, galois {peer * 1e3:.1f} ms, {peer / own:.0f} times")


def on_cupy(size: int = 1 << 30) -> None:
    import cupy

    key, iv = random.randbytes(16), random.randbytes(16)
    aes, field, plain = (
        kg.AES(key, "cuda:0"),
        kg.GF2n(128, device="cuda:0"),
        kg.GF2n(128, device="cpu"),
    )
    x, y, out = (cupy.frombuffer(random.randbytes(1 << 24), "u8") for _ in range(3))
    x, y, out = (cupy.tile(part, size >> 24).reshape(-1, 2) for part in (x, y, out))
    a, b, c = field(x), field(y), field(out)
    require(aes.ctr(x, iv).get().tobytes() == kg.AES(key, "cpu").ctr(x.get().tobytes(), iv))
    require((a * b).tobytes() == (plain(x.get()) * plain(y.get())).tobytes())
    calls: list[tuple[str, str, Callable[[], object]]] = [
        ("aes-128-ctr", "aes.ctr(x, iv)", lambda: aes.ctr(x, iv)),
        ("aes-128-ctr", "aes.ctr(x, iv, out=out)", lambda: aes.ctr(x, iv, out=out)),
        ("gf2n/mul", "a * b", lambda: a * b),
        ("gf2n/mul", "F.multiply(a, b, c)", lambda: field.multiply(a, b, c)),
        ("gf2n/mul", "from_dlpack(F(x) * F(y))", lambda: cupy.from_dlpack(field(x) * field(y))),
    ]

    def finished(call: Callable[[], object], times: int) -> None:
        for _ in range(times):
            call()
        cupy.cuda.Device().synchronize()

    for benchmark, text, call in calls:
        axes = {"bytes": size} if benchmark.startswith("aes") else {"count": size // 16}
        row = kg.run(benchmark, device="cuda:0", set=axes)["results"][0]["time"]["median"]
        ten, one = (seconds(partial(finished, call, k), 100 // k) / k for k in (10, 1))
        print(f"{text}: {row / ten:.1%} of {row * 1e6:.0f} us in tens, {row / one:.1%} one by one")


if __name__ == "__main__":
    print(*map(repr, kg.devices()))
    import_time()
    conversions()
    if importlib.util.find_spec("cupy"):
        on_cupy()
    if importlib.util.find_spec("galois"):
        against_galois()
