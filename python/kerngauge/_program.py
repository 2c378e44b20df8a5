"""Running the kerngauge program, which lies in this package."""

from __future__ import annotations

import os
import sys

# Importing these would take longer than all the rest of the package.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from ._core import DeviceInfo

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "kerngauge")
_WRONG_CALL = 2


def nvrtc_folders() -> str:
    """Where NVIDIA's wheels for CUDA 13 and 12 have put NVRTC and CUPTI, parted by colons."""
    folders = (
        os.path.join(root, "nvidia", package, "lib")
        for root in sys.path
        if os.path.isabs(root)
        for package in ("cu13", "cuda_nvrtc", "cuda_cupti")
    )
    return ":".join(filter(os.path.isdir, folders))


def environment() -> dict[str, str]:
    """Ours, with what the program needs to find NVRTC and this interpreter."""
    folders = (os.environ.get("KERNGAUGE_NVRTC_PATH"), nvrtc_folders())
    return {
        "KERNGAUGE_PYTHON": sys.executable,
        **os.environ,
        "KERNGAUGE_NVRTC_PATH": ":".join(filter(None, folders)),
    }


def _joined(values: object) -> str:
    from collections.abc import Iterable

    if isinstance(values, Iterable) and not isinstance(values, str):
        return ",".join(map(str, values))
    return str(values)


def _duration(time: float | str | None) -> str | None:
    return time if time is None or isinstance(time, str) else f"{time:.9f}s"


def run(
    *patterns: str,
    device: str | DeviceInfo | Iterable[str | DeviceInfo] | None = None,
    set: Mapping[str, float | str | Iterable[float | str]] | None = None,
    full: bool = False,
    energy: bool = False,
    min_time: float | str | None = None,
    timeout: float | str | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """Measure and check benchmarks as `kerngauge run` does, and return its results document.

    A pattern is a suite, a benchmark or a glob; with none, the quick set runs. `set` gives an
    axis one value or several. Times are seconds, or text such as "200ms".

    Rows that are wrong or failed are in the document, with their `status` and no figure. A wrong
    call raises ValueError. Ctrl-C stops the program, and then raises KeyboardInterrupt.
    """
    import json
    import subprocess

    for pattern in patterns:
        if not isinstance(pattern, str):
            raise TypeError(f"each pattern is an argument of its own, and a str; not {pattern!r}")
    options = {
        "device": None if device is None else _joined(device),
        "min-time": _duration(min_time),
        "timeout": _duration(timeout),
        "seed": seed,
    }
    command = [PROGRAM, "run", "--json=-"]
    command += [f"--{flag}" for flag, is_on in (("full", full), ("energy", energy)) if is_on]
    for name, value in options.items():
        command += [] if value is None else [f"--{name}", str(value)]
    for axis, values in (set or {}).items():
        if not (text := _joined(values)):
            raise ValueError(f"the axis {axis!r} is given no value")
        command += ["--set", f"{axis}={text}"]

    # On an interrupt this kills the program, and its worker dies with it.
    done = subprocess.run(
        [*command, "--", *patterns],
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode == _WRONG_CALL:
        raise ValueError(done.stderr.strip().removeprefix("kerngauge: "))
    if not done.stdout:
        raise RuntimeError(f"kerngauge left with status {done.returncode}: {done.stderr.strip()}")
    document: dict[str, Any] = json.loads(done.stdout)
    return document
