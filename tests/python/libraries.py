"""The array libraries that are installed, each on the devices that it can use."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

import numpy as np

import kerngauge as kg

HAS_GPU = any(info.id == "cuda:0" for info in kg.devices())


@dataclass(frozen=True)
class Library:
    name: str
    device: str

    def __str__(self):
        return f"{self.name}-{self.device}"

    @property
    def xp(self):
        return import_module("jax.numpy" if self.name == "jax" else self.name)

    def array(self, values):
        if self.name == "torch":
            return self.xp.from_numpy(values.copy()).to(self.device)
        if self.name == "jax":
            jax = import_module("jax")
            return jax.device_put(values, jax.devices(self.device.partition(":")[0])[0])
        return self.xp.array(values)

    def normal(self, *shape, seed=0, dtype="float32"):
        return self.cast(
            self.array(np.random.default_rng(seed).normal(size=shape).astype("f4")), dtype
        )

    def cast(self, array, dtype):
        dtype = getattr(self.xp, dtype) if isinstance(dtype, str) else dtype
        return array.to(dtype) if self.name == "torch" else array.astype(dtype)


def _usable(name, device):
    if not find_spec(name) or (device != "cpu" and not HAS_GPU):
        return False
    return device == "cpu" or name != "jax" or import_module("jax").default_backend() == "gpu"


_ALL = [("numpy", "cpu"), ("cupy", "cuda:0")]
_ALL += [(name, device) for name in ("torch", "jax") for device in ("cpu", "cuda:0")]
LIBRARIES = [Library(*pair) for pair in _ALL if _usable(*pair)]
WRITABLE = [library for library in LIBRARIES if library.name != "jax"]
