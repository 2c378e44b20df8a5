"""The arrays and numbers in what a call returned."""

import ctypes
import sys
from typing import Any, NamedTuple

from .libraries import Array, Layout, UnfitArray, library_of
from .trees import leaves

_NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool,
    "i64": ctypes.c_int64,
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
}


class Output(NamedTuple):
    name: str
    array: Array
    argument: int | None = None  # Its number, if it stands for an argument that is written.


def _number(kind: str, parts: tuple[Any, ...], shape: tuple[int, ...] = ()) -> Array:
    held = (_NUMBERS[kind] * len(parts))(*parts)
    return Array(Layout(kind, shape, (1,) * len(shape)), "cpu", ctypes.addressof(held), held)


def _array(value: Any, float_type: str) -> Array:
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic):
        value = numpy.asarray(value)
    if library := library_of(value):
        if not library.is_plain(value):
            raise UnfitArray(f"a {type(value).__name__}, a subclass that may put off its work")
        return library.describe(value)
    if type(value) is bool:
        return _number("bool", (value,))
    if type(value) is int and -(2**63) <= value < 2**63:
        return _number("i64", (value,))
    if type(value) is float:
        return _number(float_type, (value,))
    if type(value) is complex:
        return _number(float_type, (value.real, value.imag), (2,))
    raise UnfitArray(f"a {type(value).__name__}, which is no array and no number of 64 bits")


def outputs_in(returned: object, float_type: str, place: str) -> list[Output]:
    """Raises UnfitArray. A Python float counts as `float_type`, and None counts as nothing."""
    outputs = [
        Output(name, _array(leaf, float_type))
        for name, leaf in leaves(returned, "result")
        if leaf is not None
    ]
    for output in outputs:
        if output.array.place not in (place, "cpu"):
            raise UnfitArray(f"an array on {output.array.place}, and the inputs are on {place}")
    return outputs
