"""How NumPy, CuPy, torch and JAX describe an array, and make one over the judge's memory.

None of them is imported here: an array can be of a library only if the user has imported that.
"""

import sys
from abc import ABC, abstractmethod
from functools import cache
from math import prod
from typing import Any, NamedTuple

FLOATS = {
    "float8_e4m3fn": "e4m3",
    "float8_e5m2": "e5m2",
    "bfloat16": "bf16",
    "float16": "f16",
    "float32": "f32",
    "float64": "f64",
}
_PAIRS = {"complex32": "f16", "complex64": "f32", "complex128": "f64"}
_TYPES = {"bool": "bool", **FLOATS, **_PAIRS} | {
    f"{kind}{bits}": f"{kind[0]}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)
}

Sides = tuple[int, ...]


class UnfitArray(TypeError):
    """The text says what the array is, as in "a sparse tensor"."""


class Layout(NamedTuple):
    """An array as the judge sees it. Strides count elements, and a complex number is two."""

    type: str
    shape: Sides
    strides: Sides

    def __str__(self) -> str:
        return f"{self.type}[{'x'.join(map(str, self.shape))}]"


class Form(NamedTuple):
    """What it takes to make an array like the user's. Strides count the library's elements."""

    library: "Library"
    dtype: Any
    shape: Sides
    strides: Sides
    requires_grad: bool = False


class Array(NamedTuple):
    layout: Layout
    place: str  # A device's id.
    address: int  # Of the element whose indices are all 0.
    owner: object
    form: Form | None = None  # A Python number has none.
    is_deferred: bool = False  # It was only marked as conjugated or negated.


class Library(ABC):
    def __init__(self, module: Any) -> None:
        self.module = module

    @abstractmethod
    def describe(self, array: Any) -> Array:
        """Raises UnfitArray. The array's values need not be ready."""

    @abstractmethod
    def _over(self, memory: Any, form: Form) -> Any: ...

    def over(self, memory: Any, form: Form, is_wide: bool) -> Any:
        """A new array over DLPack's bytes. If it `is_wide`, they hold its floats in f64."""
        name = self.name_of(form.dtype)
        if is_wide and (name in FLOATS or name in _PAIRS):
            form = form._replace(dtype=self.dtype("float64" if name in FLOATS else "complex128"))
        return self._over(memory, form)

    def is_plain(self, array: Any) -> bool:
        """False for a subclass, which may put off its work until its values are asked for."""
        return True

    def junk(self, place: str, size: int, byte: int) -> object:
        """Memory from the library's allocator, filled with this byte."""
        return None

    def release_cached_memory(self) -> None:
        """Gives the driver back the GPU memory that the allocator keeps for later."""
        return None

    def stream(self, place: str) -> int | None:
        """The CUDA stream that the library now works on, if it tells."""
        return None

    def name_of(self, dtype: Any) -> str:
        return str(dtype)

    def dtype(self, name: str) -> Any:
        return self.module.dtype(name)

    def _array(self, form: Form, place: str, address: int, owner: object) -> Array:
        name = self.name_of(form.dtype)
        if name not in _TYPES:
            raise UnfitArray(f"an array of {name}, which is not among {', '.join(_TYPES)}")
        layout = Layout(_TYPES[name], form.shape, form.strides)
        if name in _PAIRS:
            layout = Layout(layout.type, (*form.shape, 2), (*(2 * s for s in form.strides), 1))
        return Array(layout, place, address, owner, form)


class _NumPy(Library):
    def describe(self, array: Any) -> Array:
        if not self.is_plain(array) and not isinstance(array, getattr(self.module, "memmap", ())):
            raise UnfitArray(f"a {type(array).__name__}, and no plain array")
        array = self.module.asarray(array)
        size = max(array.itemsize, 1)
        if any(stride % size for stride in array.strides) or self._address(array) % size:
            array = array.copy()  # It is a field of a record, say.
        form = Form(self, array.dtype, array.shape, tuple(s // size for s in array.strides))
        return self._array(form, self._place(array), self._address(array), array)

    def _over(self, memory: Any, form: Form) -> Any:
        if 0 in form.shape:
            return self.module.empty(form.shape, form.dtype)
        strides = tuple(stride * form.dtype.itemsize for stride in form.strides)
        origin = sum((1 - n) * s for n, s in zip(form.shape, strides, strict=True) if s < 0)
        return self._view(self.module.from_dlpack(memory), form, origin, strides)

    def is_plain(self, array: Any) -> bool:
        return type(array) is self.module.ndarray

    def junk(self, place: str, size: int, byte: int) -> object:
        return self.module.full(size, byte, "uint8")

    @cache  # noqa: B019 - A library lives as long as the process.
    def name_of(self, dtype: Any) -> str:
        return str(dtype)

    def _view(self, memory: Any, form: Form, origin: int, strides: Sides) -> Any:
        return self.module.ndarray(form.shape, form.dtype, memory, origin, strides)

    def _address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def _place(self, array: Any) -> str:
        return "cpu"


class _CuPy(_NumPy):
    def release_cached_memory(self) -> None:
        self.module.get_default_memory_pool().free_all_blocks()

    def stream(self, place: str) -> int | None:
        return int(self.module.cuda.get_current_stream(int(place.partition(":")[2])).ptr)

    def _view(self, memory: Any, form: Form, origin: int, strides: Sides) -> Any:
        return self.module.ndarray(form.shape, form.dtype, memory.data + origin, strides)

    def _address(self, array: Any) -> int:
        return int(array.data.ptr)

    def _place(self, array: Any) -> str:
        return f"cuda:{array.device.id}"


class _Torch(Library):
    def describe(self, array: Any) -> Array:
        if array.layout != self.module.strided or array.is_nested or array.is_quantized:
            raise UnfitArray("a sparse, nested or quantized tensor")
        if not self.is_plain(array):
            raise UnfitArray(f"a {type(array).__name__}, and no plain tensor")
        if array.device.type not in ("cpu", "cuda"):
            raise UnfitArray(f"a tensor on {array.device}, which is no CUDA device and not the CPU")
        tensor = self.module.Tensor
        plain = tensor.resolve_neg(tensor.resolve_conj(array))
        form = Form(self, plain.dtype, tuple(plain.shape), plain.stride(), plain.requires_grad)
        described = self._array(form, str(plain.device), tensor.data_ptr(plain), plain)
        return described._replace(is_deferred=plain is not array)

    def _over(self, memory: Any, form: Form) -> Any:
        whole = self.module.from_dlpack(memory.__dlpack__())
        tensor = whole.new_empty(0, dtype=form.dtype)
        tensor.set_(whole.untyped_storage(), 0, form.shape, form.strides)
        return tensor.requires_grad_(form.requires_grad)

    def is_plain(self, array: Any) -> bool:
        return type(array) in (self.module.Tensor, self.module.nn.Parameter)

    def junk(self, place: str, size: int, byte: int) -> object:
        return self.module.full((size,), byte, dtype=self.module.uint8, device=place)

    def release_cached_memory(self) -> None:
        self.module.cuda.empty_cache()

    def stream(self, place: str) -> int | None:
        return int(self.module.cuda.current_stream(place).cuda_stream)

    def name_of(self, dtype: Any) -> str:
        return str(dtype).removeprefix("torch.")

    def dtype(self, name: str) -> Any:
        return getattr(self.module, name)


class Jax(Library):
    """Its arrays have no strides and cannot be written, so each call gets a copy."""

    def describe(self, array: Any) -> Array:
        device, *others = array.devices()
        if others:
            raise UnfitArray("an array that is spread over several devices")
        strides = tuple(prod(array.shape[side + 1 :]) for side in range(array.ndim))
        place = "cpu" if device.platform == "cpu" else f"cuda:{device.local_hardware_id}"
        address = array.block_until_ready().unsafe_buffer_pointer()
        return self._array(Form(self, array.dtype, array.shape, strides), place, address, array)

    def _over(self, memory: Any, form: Form) -> Any:
        numpy = self.module.numpy
        if 0 in form.shape:
            return numpy.empty(form.shape, form.dtype)
        return numpy.from_dlpack(memory).view(form.dtype).reshape(form.shape).block_until_ready()

    def dtype(self, name: str) -> Any:
        return self.module.numpy.dtype(name)


_KNOWN: dict[str, tuple[str, type[Library]]] = {
    "numpy": ("ndarray", _NumPy),
    "cupy": ("ndarray", _CuPy),
    "torch": ("Tensor", _Torch),
    "jax": ("Array", Jax),
}


@cache
def _library(name: str) -> Library:
    return _KNOWN[name][1](sys.modules[name])


def _is_random_key(array: Any) -> bool:
    """One of JAX's, which has no plain bytes and is passed as it is."""
    jax = sys.modules.get("jax")
    return bool(
        jax
        and isinstance(array, jax.Array)
        and jax.dtypes.issubdtype(array.dtype, jax.dtypes.prng_key)
    )


def library_of(value: object) -> Library | None:
    for name, (array_class, _) in _KNOWN.items():
        if isinstance(value, getattr(sys.modules.get(name), array_class, ())):
            return None if _is_random_key(value) else _library(name)
    return None
