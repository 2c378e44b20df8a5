"""A forked child works on `cpu`, and is told why it cannot use its parent's driver."""

import subprocess
import sys

import pytest

START = """
import os, signal, sys, threading, warnings
import kerngauge as kg
warnings.simplefilter("ignore", DeprecationWarning)
DATA = bytes(range(256)) * 8192

def in_child(work, leave=os._exit):
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        leave(0 if work() else 1)
    assert os.waitpid(child, 0)[1] == 0
"""


def run(script, *arguments):
    subprocess.run([sys.executable, "-c", START + script, *arguments], check=True)


def test_a_child_that_is_forked_right_after_parallel_work_computes_the_same():
    run("""
aes = kg.AES(bytes(16), "cpu")
for turn in range(400):
    secret = aes.ctr(DATA, bytes(16))
    in_child(lambda: aes.ctr(DATA, bytes(16)) == secret, os._exit if turn else sys.exit)
""")


def test_so_does_one_that_is_forked_while_another_thread_makes_fields():
    run("""
def inverse_works(degree):
    x = kg.GF2n(degree, device="cpu")([3] * 300)
    return (x * x.inverse()).tolist() == [1] * 300 and x.sqrt() is not None

shared = {}
def make_fields():
    for degree in range(1000, 9000):
        shared["x"] = kg.GF2n(degree, device="cpu")([3] * 10)
        shared["x"].sqrt()

threading.Thread(target=make_fields, daemon=True).start()
for _ in range(60):
    in_child(lambda: inverse_works(163) and all(x.sqrt() is not None for x in shared.values()))
""")


@pytest.mark.parametrize("was_used", ["", "used"])
def test_a_driver_that_was_started_raises_in_the_child(device, was_used):
    run(
        """
kg.devices()
device, was_used = sys.argv[1:]
kept = [kg.AES(bytes(16), device)] if was_used else []
for aes in kept:
    aes.ctr(DATA, bytes(16))

def is_refused(make):
    try:
        make().ctr(DATA, bytes(16))
    except RuntimeError as error:
        return "spawn" in str(error)
    return False

def work():
    makers = [lambda: kg.AES(bytes(16), device), *(kept.pop for _ in kept)]
    return all(is_refused(make) == (device != "cpu") for make in makers) and kg.devices()

in_child(work, sys.exit)
assert kg.AES(bytes(16), device).ctr(DATA, bytes(16))
""",
        device,
        was_used,
    )
