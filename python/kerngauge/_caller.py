"""Python's side of the `call` suite. The program's is src/suites/call/python_caller.cpp."""

import socket
import sys
from itertools import repeat

from ._core import GF2n, synchronize

_DESCRIPTOR = 3


def serve(device: str, degree: int, calls: int, makes_new: bool) -> None:
    field = GF2n(degree, ring=True, device=device)
    with socket.socket(fileno=_DESCRIPTOR) as line, line.makefile("rb") as requests:
        a, b = (field.from_bytes(requests.read(field.element_bytes)) for _ in range(2))
        total = a.copy()
        while request := requests.read(1):
            if request == b"s":
                total[:] = a
            elif request == b"c" and makes_new:
                for _ in repeat(None, calls):
                    total = a + b
            elif request == b"c":
                for _ in repeat(None, calls):
                    field.add(a, b, total)
            synchronize(device)
            line.sendall(total.tobytes() if request == b"r" else request)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4] == "new")
