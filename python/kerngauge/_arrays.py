"""What DLPack leaves to each array library: making arrays, and naming its current stream.

None of them is imported here: an array can be of a library only if the user has imported that.
"""

import re
import sys
import warnings
from functools import cache
from typing import Any

from ._core import GF2nArray

Shape = tuple[int, ...] | None

# DLPack's kinds of device: plain and pinned host memory, and CUDA's plain and managed memory.
_PLACES = {1: "cpu", 3: "cpu", 2: "cuda:{}", 13: "cuda:{}"}


class _Library:
    """Any library that speaks DLPack."""

    def __init__(self, module: Any = None) -> None:
        self.module = module

    def place(self, array: Any) -> str:
        kind, ordinal = array.__dlpack_device__()
        return _PLACES.get(kind, f"a device of DLPack's kind {kind}").format(ordinal)

    def packed(self, array: Any) -> Any:
        return array

    def export(self, array: Any, stream: int | None) -> Any:
        return array.__dlpack__(stream=stream)

    def stream(self, ordinal: int) -> int | None:
        return None

    def empty(self, like: Any, shape: Shape) -> Any:
        return None


class _NumPy(_Library):
    def packed(self, array: Any) -> Any:
        return self.module.asarray(array, order="C")

    def export(self, array: Any, stream: int | None) -> Any:
        return array  # nanobind then asks for it in the way that allows read-only arrays.

    def empty(self, like: Any, shape: Shape) -> Any:
        return self.module.empty(*((shape, "uint8") if shape else (like.shape, like.dtype)))


class _CuPy(_NumPy):
    def packed(self, array: Any) -> Any:
        if array.flags.c_contiguous:
            return array
        with array.device:
            return super().packed(array)

    def export(self, array: Any, stream: int | None) -> Any:
        return array.__dlpack__(stream=-1)

    def stream(self, ordinal: int) -> int | None:
        return int(self.module.cuda.get_current_stream(ordinal).ptr)

    def empty(self, like: Any, shape: Shape) -> Any:
        with like.device:
            return super().empty(like, shape)


class _Torch(_Library):
    def place(self, array: Any) -> str:
        return str(array.device)

    def packed(self, array: Any) -> Any:
        return array.resolve_conj().resolve_neg().contiguous()

    def export(self, array: Any, stream: int | None) -> Any:
        return self.module.to_dlpack(array)

    def stream(self, ordinal: int) -> int | None:
        cuda = self.module.cuda
        return int(cuda.current_stream(ordinal).cuda_stream) if cuda.is_initialized() else None

    def empty(self, like: Any, shape: Shape) -> Any:
        return (
            like.new_empty(shape, dtype=self.module.uint8) if shape else like.new_empty(like.shape)
        )


_KNOWN = {"numpy": ("ndarray", _NumPy), "cupy": ("ndarray", _CuPy), "torch": ("Tensor", _Torch)}


@cache
def _library_of(kind: type) -> _Library:
    for name, (array_class, library) in _KNOWN.items():
        module = sys.modules.get(name)
        if issubclass(kind, getattr(module, array_class, ())):
            return library(module)
    return _Library()


def _library(array: Any) -> _Library:
    return _library_of(array.__class__)


def gpu_of(array: Any) -> str | None:
    place = _library(array).place(array) if hasattr(array, "__dlpack__") else "cpu"
    return None if place == "cpu" else place


def borrow(
    array: Any, what: str, may_copy: bool, device: str, our_stream: int
) -> tuple[Any, bool, int | None]:
    """Something that exports the array, whether it is on a GPU, and its library's stream there.

    Where that is not known, the array is made ready for `our_stream`.
    """
    library = _library(array)
    place = library.place(array)
    if place not in ("cpu", device):
        raise ValueError(f"{what} is on {place}, but the call runs on {device}")
    if may_copy:
        array = library.packed(array)
    if place == "cpu":
        return library.export(array, None), False, None
    return library.export(array, our_stream), True, library.stream(int(place.partition(":")[2]))


def current_streams(ordinal: int) -> set[int]:
    """Those of the libraries in use, any of which may hold an array that we have lent."""
    streams = (
        library(module).stream(ordinal)
        for name, (array_class, library) in _KNOWN.items()
        if hasattr(module := sys.modules.get(name), array_class)
    )
    return {stream for stream in streams if stream is not None}


def empty_like(array: Any, shape: Shape, on_gpu: bool) -> Any:
    result = _library(array).empty(array, shape)
    if result is None and on_gpu:
        raise TypeError(
            f"results are made for CuPy and torch, not {type(array).__name__}; give out= if the "
            "call has one, or pass cupy.from_dlpack(array)"
        )
    return result


def gathered(strided: Any) -> memoryview | bytes:
    """A copy in C order. NumPy makes it several times as fast as a memoryview does."""
    view = memoryview(_library(strided).packed(strided))
    return view if view.c_contiguous else view.tobytes()


def _warn_inside_numpy() -> None:
    """For a list of arrays NumPy skips __array_function__, so only its frames give it away."""
    frame, level = sys._getframe(1).f_back, 3
    while frame and re.match(r"numpy\.(?!testing)", frame.f_globals.get("__name__", "")):
        frame, level = frame.f_back, level + 1
    if level > 3:
        warnings.warn(
            "NumPy is taking a field's elements as plain integers, and knows no fields. Use the "
            "field's own calls, such as F([a, b]).sum(axis=0), or numpy.asarray(a) for the ints",
            stacklevel=level,
        )


def to_numpy(array: GF2nArray, dtype: Any, copy: bool | None) -> Any:
    import numpy

    if copy is False:
        raise ValueError("this makes a copy; numpy.from_dlpack shares an array on cpu")
    _warn_inside_numpy()
    size = array.field.element_bytes
    if size > 8:
        values = numpy.array(array.tolist(), dtype=object).reshape(array.shape)
    else:
        values = numpy.empty(array.shape, f"u{size}")
        array._download(values)
    return values if dtype is None else values.astype(dtype)


def to_mask(flags: bytes, shape: tuple[int, ...]) -> Any:
    import numpy

    return numpy.frombuffer(bytearray(flags), bool).reshape(shape)[()]


def _concatenated(arrays: Any, axis: int | None = 0, out: Any = None, **others: Any) -> Any:
    if axis is None or out is not None or others:
        raise TypeError("for a field's arrays, numpy.concatenate takes only an int as its axis")
    field = next(a.field for a in arrays if isinstance(a, GF2nArray))
    return field.concatenate(arrays, axis)


def numpy_function(function: Any, types: object, arguments: Any, options: Any) -> Any:
    """Most would do the arithmetic of integers, and give a wrong answer."""
    if function.__name__ == "concatenate":
        return _concatenated(*arguments, **options)
    if function.__name__ not in ("array_equal", "ndim", "shape", "size"):
        raise TypeError(f"numpy.{function.__name__} knows no fields; numpy.asarray gives the ints")
    plain = (to_numpy(a, None, None) if isinstance(a, GF2nArray) else a for a in arguments)
    return function(*plain, **options)
