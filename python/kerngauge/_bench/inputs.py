"""The user's inputs, taken apart into the arrays that the judge holds and everything else."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from .libraries import Array, Form, Layout, UnfitArray, library_of
from .trees import leaves, mapped

MOST_ARRAYS = 4096

Inputs = Sequence[Any] | Callable[[int], Any]
Positions = int | Iterable[int]


@dataclass
class Argument:
    """One array. If it is given in several places, they all get the same one."""

    name: str
    layout: Layout
    form: Form
    is_written: bool = False
    is_fixed: bool = False


@dataclass(frozen=True)
class _Slot:
    """Stands among the inputs for the array of this number."""

    index: int


def signature_of(function: Callable[..., object] | None) -> list[inspect.Parameter]:
    """Its parameters, or those of a module's `forward`. A built-in function may tell none."""
    target: Any = getattr(function, "forward", function)
    try:
        return list(inspect.signature(target).parameters.values())
    except (TypeError, ValueError):
        return []


def _positions(given: Positions, count: int, keyword: str) -> set[int]:
    listed = list(given) if isinstance(given, Iterable) else [given]
    for position in listed:
        if not isinstance(position, Integral) or isinstance(position, bool):
            raise TypeError(f"{keyword}= takes positions of arguments, and not {position!r}")
        if not -count <= position < count:
            raise ValueError(f"{keyword}= has position {position}, and there are {count} inputs")
    return {int(position) % count for position in listed}


class InputSets:
    """Each set has a number. That of set 0 is `seed`, and later sets get later seeds."""

    def __init__(
        self,
        inputs: Inputs,
        function: Callable[..., object],
        seed: int,
        out: Positions = (),
        fixed: Positions = (),
    ) -> None:
        self._source, self._seed = inputs, seed
        self.needs_varying = not callable(inputs)
        self._names = [
            each.name for each in signature_of(function) if each.kind <= each.POSITIONAL_OR_KEYWORD
        ]
        template, arrays = self._taken_apart(self._values(0))
        self._templates = {0: template}
        self.count = len(template)
        self._first: list[Array] | None = [array for _, array in arrays]
        self.place = self._only_place(arrays)
        self.arguments = [Argument(name, a.layout, a.form) for name, a in arrays if a.form]

        self._fixed = _positions(fixed, len(template), "fixed")
        for index in self._indices_at(self._fixed):
            self.arguments[index].is_fixed = True
        written = _positions(out, len(template), "out")
        for position in written:
            if not self._indices_at([position]):
                raise ValueError(f"out= has position {position}, and that input is no array")
        self.written = self._indices_at(written)
        for index in self.written:
            self.arguments[index].is_written = True

    def arrays(self, number: int) -> list[Array]:
        """One for each argument."""
        if self._first is not None:
            first = self._first
            if not self.needs_varying:
                self._first = None  # The judge copies them, so their memory can go.
            if self.needs_varying or number == 0:
                return first
        template, arrays = self._taken_apart(self._values(number))
        layouts = [(array.layout, array.place) for _, array in arrays]
        if layouts != [(argument.layout, self.place) for argument in self.arguments]:
            raise ValueError(
                "the inputs must have the same types, shapes, strides and device for every seed; "
                f"seed {self._seed} gave {self}, and seed {self._seed + number} gave "
                + ",".join(str(layout) for layout, _ in layouts)
            )
        self._templates[number] = [
            self._templates[0][i] if i in self._fixed else value for i, value in enumerate(template)
        ]
        return [array for _, array in arrays]

    def put_together(self, number: int, arrays: Sequence[object]) -> tuple[object, ...]:
        """The positional arguments of a call."""
        template = self._templates[0 if self.needs_varying else number]
        return tuple(mapped(template, lambda x: arrays[x.index] if isinstance(x, _Slot) else x))

    def __str__(self) -> str:
        return ",".join(str(argument.layout) for argument in self.arguments)

    def _values(self, number: int) -> list[object]:
        values = self._source(self._seed + number) if callable(self._source) else self._source
        if library_of(values):
            return [values]
        if not isinstance(values, tuple | list):
            raise TypeError(
                "the inputs must be a tuple of arguments, or a function of a seed that returns "
                f"one, and not a {type(values).__name__}"
            )
        return list(values)

    def _taken_apart(self, values: list[object]) -> tuple[list[object], list[tuple[str, Array]]]:
        slots: dict[int, _Slot] = {}
        arrays: list[tuple[str, Array]] = []
        for position, value in enumerate(values):
            root = self._names[position] if position < len(self._names) else f"inputs[{position}]"
            for name, leaf in leaves(value, root):
                library = library_of(leaf)
                if library is None or id(leaf) in slots:
                    continue
                if len(arrays) == MOST_ARRAYS:
                    raise ValueError(f"the inputs have more than {MOST_ARRAYS} arrays")
                slots[id(leaf)] = _Slot(len(arrays))
                try:
                    arrays.append((name, library.describe(leaf)))
                except UnfitArray as error:
                    raise TypeError(f"the input {name} is {error}") from None
        return mapped(values, lambda leaf: slots.get(id(leaf), leaf)), arrays

    def _indices_at(self, positions: Iterable[int]) -> list[int]:
        found = (leaf for i in sorted(positions) for _, leaf in leaves(self._templates[0][i], ""))
        return list(dict.fromkeys(leaf.index for leaf in found if isinstance(leaf, _Slot)))

    @staticmethod
    def _only_place(arrays: list[tuple[str, Array]]) -> str:
        places = {array.place: name for name, array in arrays}
        if not places:
            raise ValueError("the inputs have no array of NumPy, torch, CuPy or JAX")
        if len(places) > 1:
            listed = " and ".join(f"{name} is on {place}" for place, name in places.items())
            raise ValueError(f"the arrays are on several devices: {listed}")
        return next(iter(places))
