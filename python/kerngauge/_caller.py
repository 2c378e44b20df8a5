"""Python's side of the `call` suite. The program's is src/suites/call/python_caller.cpp."""

import socket
from itertools import repeat

from ._core import GF2n, synchronize

_DESCRIPTOR = 3


def serve(device: str, degree: str, count: str, result: str) -> None:
    field, calls = GF2n(int(degree), ring=True, device=device), int(count)
    with socket.socket(fileno=_DESCRIPTOR) as line, line.makefile("rb") as requests:
        a, b = (field.from_bytes(requests.read(field.element_bytes)) for _ in range(2))
        total = a.copy()
        while request := requests.read(1):
            if request == b"s":
                total[:] = a
            elif request == b"c" and result == "new":
                for _ in repeat(None, calls):
                    total = a + b
            elif request == b"c":
                for _ in repeat(None, calls):
                    field.add(a, b, total)
            synchronize(device)
            line.sendall(total.tobytes() if request == b"r" else request)
