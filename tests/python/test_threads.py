import hashlib
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import kerngauge as kg
from oracle import elements, noise


def test_threads_share_objects(device):
    aes, field = kg.AES(noise(16), device), kg.GF2n(233, device=device)
    common = field(elements(233, 200))

    def job(seed):
        data = noise(20_000 + seed, seed)
        assert kg.hash_many("md5", [data], device) == [hashlib.md5(data).digest()]
        return aes.ctr(data, bytes(16)), (field(elements(233, 200, seed)) * common + 1).tolist()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(job, range(32))) == list(map(job, range(32)))


def lets_others_run(call):
    """With no switching by the clock, another thread runs only if a call gives the GIL up."""
    gate, seen = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: seen.append(gate.acquire()))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        return any(call() is None or seen for _ in range(2000))
    finally:
        sys.setswitchinterval(usual)
        other.join()


DES, FIELD, DATA = kg.DES(noise(24), "cpu"), kg.GF2n(571, device="cpu"), noise(1 << 20)
MANY, ONE = FIELD(elements(571, 10_000)), FIELD(3)
CALLS = {
    "cipher": (lambda: DES.encrypt_ecb(DATA), True),
    "product": (lambda: MANY * MANY, True),
    "power": (lambda: ONE ** (2**500 - 1), True),
    "brief": (lambda: ONE * ONE, False),
}


@pytest.mark.parametrize("name", CALLS)
def test_only_a_long_call_releases_the_gil(name):
    call, is_long = CALLS[name]
    assert lets_others_run(call) == is_long


def test_a_daemon_thread_may_be_in_a_call_at_exit():
    script = """if True:
        import itertools, threading, kerngauge
        a = kerngauge.GF2n(8, device="cpu").zeros(1 << 16)
        begun = threading.Event()
        def work():
            for _ in itertools.count():
                a * a
                begun.set()
        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        begun.wait()"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_such_a_call_does_not_meet_the_static_objects_that_exit_destroys():
    """A handler that sleeps after the library's destructors gives the thread time to use them."""
    script = """if True:
        import ctypes, itertools, threading
        libc = ctypes.CDLL(None)
        libc.__cxa_atexit(libc.usleep, ctypes.c_void_p(300_000), None)
        import kerngauge
        begun = threading.Event()
        def work(first):
            for degree in itertools.count(first, 8):
                kerngauge.GF2n(degree, device="cpu")
                if degree > 1500:
                    begun.set()
        for first in range(1000, 1008):
            threading.Thread(target=work, args=[first], daemon=True).start()
        begun.wait()"""
    for _ in range(4):  # A thread meets such an object in about half of the runs.
        assert subprocess.run([sys.executable, "-c", script]).returncode == 0
