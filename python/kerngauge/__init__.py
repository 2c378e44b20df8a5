"""Bulk AES, DES, hashes and GF(2^n) on CUDA, OpenCL and the CPU, and checked benchmarks.

Every entry point takes `device=`: "cuda:0", "opencl:0" or "cpu", by default the best GPU.
No driver is loaded until a call needs it.
"""

import os

from . import _core
from ._core import AES, DES, DeviceInfo, GF2n, GF2nArray, devices, hash_many, synchronize
from ._program import nvrtc_folders, run

__all__ = [
    "AES",
    "DES",
    "DeviceInfo",
    "GF2n",
    "GF2nArray",
    "devices",
    "hash_many",
    "run",
    "synchronize",
]
__version__: str = _core.__version__

_core._also_search_for_nvrtc(os.fsencode(nvrtc_folders()))
del os, nvrtc_folders
