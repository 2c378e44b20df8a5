"""A function, its reference and its inputs, as python/bindings/session.cpp calls on them."""

import sys
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from itertools import cycle
from math import prod
from typing import Any

from .exact import call_with_wide_weights, has_narrow_weights, wide_defaults
from .inputs import InputSets
from .libraries import FLOATS, Array, Jax, Library, UnfitArray
from .outputs import Output, outputs_in

Function = Callable[..., object]


class Callee(IntEnum):
    """As `measure::Callee`."""

    FUNCTION = 0
    REFERENCE = 1
    EXACT = 2


def described(error: BaseException) -> str:
    """Its class and the start of its text. A compiler's log may run to megabytes."""
    text = str(error).strip()
    return f"{type(error).__name__}: {text[:2000]}" if text else type(error).__name__


class Session:
    def __init__(self, function: Function, reference: Function | None, sets: InputSets) -> None:
        self._function, self._reference, self._sets = function, reference, sets
        self.arguments, self.place = sets.arguments, sets.place
        types = {argument.layout.type for argument in self.arguments}
        libraries = [argument.form.library for argument in self.arguments]

        self.needs_varying = sets.needs_varying
        self.has_reference = reference is not None
        self.is_own_reference = function == reference
        self.has_exact = self.has_reference and (
            not types.isdisjoint(set(FLOATS.values()) - {"f64"}) or has_narrow_weights(reference)
        )
        self.stream = None if self.place == "cpu" else libraries[0].stream(self.place)
        torch = sys.modules.get("torch")
        self.may_trace = not (torch and torch.autograd._profiler_enabled())
        self.has_function_raised = False

        self._float_type = "f64" if "f64" in types else "f32"
        self._uses_jax = any(isinstance(library, Jax) for library in libraries)
        self._junk = cycle((0x7A, 0xFA))  # Huge as a float of any size, and no NaN.
        self._allocated: list[tuple[Library, int]] = []  # The bytes of each output.
        self._may_defer: set[str] = set()
        # Of the call that is ready.
        self._callee, self._set = Callee.FUNCTION, 0
        self._arrays: list[object] = []

    def inputs(self, number: int) -> list[Array]:
        return self._sets.arrays(number)

    def ready(
        self, callee: int, number: int, memory: list[Any]
    ) -> tuple[Function, tuple[Any, ...]]:
        """What to call, and with what. Only that call is timed."""
        self._callee, self._set = Callee(callee), number
        if callee == Callee.EXACT:
            return self._call_exact, (memory,)
        if callee == Callee.FUNCTION:
            self._soil_allocators()
        function: Any = self._function if callee == Callee.FUNCTION else self._reference
        arguments = self._arguments_over(memory)
        if not self._uses_jax:
            return function, arguments
        wait = sys.modules["jax"].block_until_ready  # JAX may work on after it has returned.
        return lambda *given: wait(function(*given)), arguments

    def forget(self) -> None:
        self._arrays = []

    def release_cached_memory(self) -> None:
        for library in {argument.form.library for argument in self.arguments}:
            library.release_cached_memory()

    def outputs(self, returned: object) -> list[Output] | str:
        """Those of the call, or words that say why it has none, as in "returns a str"."""
        if self._sets.written:
            return self._written(returned)
        try:
            outputs = self._found_in(returned)
        except UnfitArray as error:
            return f"returns {error}"
        if not outputs:
            return "returns no array; if it writes its arguments, give their positions in out="
        deferred = {output.name for output in outputs if output.array.is_deferred}
        if self._callee == Callee.REFERENCE:
            self._may_defer = deferred
        elif self._callee == Callee.FUNCTION and not deferred <= self._may_defer:
            return "returns a tensor that is only marked as conjugated or negated"
        made = [(form.library, form) for output in outputs if (form := output.array.form)]
        self._uses_jax |= any(isinstance(library, Jax) for library, _ in made)
        if self._callee != Callee.EXACT:
            self._allocated = [(lib, prod(form.shape) * form.dtype.itemsize) for lib, form in made]
        return outputs

    def blame(self, error: Exception) -> str:
        """Takes what the call raised. It raises in turn if the reference was at fault."""
        text = f"the reference raised {described(error)}"
        if self._callee == Callee.EXACT:
            return text
        is_varied = self.needs_varying and self._set != 0
        if self._callee == Callee.FUNCTION or (self.is_own_reference and not is_varied):
            self.has_function_raised = True
            return text
        if is_varied:
            text += (
                "; it did so only on varied inputs, so if an input must keep its values, give its "
                "position in fixed="
            )
        raise ValueError(text) from error

    def _arguments_over(self, memory: list[Any]) -> tuple[object, ...]:
        """The arrays are new objects, so that nothing can stick to them from call to call."""
        self._arrays = [
            argument.form.library.over(span, argument.form, self._callee == Callee.EXACT)
            for argument, span in zip(self.arguments, memory, strict=True)
        ]
        return self._sets.put_together(self._set, self._arrays)

    def _call_exact(self, memory: list[Any]) -> object:
        assert self._reference is not None
        with wide_defaults():
            return call_with_wide_weights(self._reference, self._arguments_over(memory))

    def _soil_allocators(self) -> None:
        """An allocator hands out the blocks that it last got back, and those held right answers."""
        byte = next(self._junk)
        blocks = []
        # Where memory is short, the first blocks are all that the allocator has.
        with suppress(MemoryError, RuntimeError):
            for library, size in 2 * self._allocated:
                blocks.append(library.junk(self.place, size, byte))

    def _found_in(self, returned: object) -> list[Output]:
        float_type = "f64" if self._callee == Callee.EXACT else self._float_type
        return outputs_in(returned, float_type, self.place)

    def _written(self, returned: object) -> list[Output]:
        """A reference may return the outputs in place of writing them."""
        indices = self._sets.written
        arrays = [self.arguments[i].form.library.describe(self._arrays[i]) for i in indices]
        if self._callee != Callee.FUNCTION and not self.is_own_reference:
            with suppress(UnfitArray):
                found = [output.array for output in self._found_in(returned)]
                if [each.layout.shape for each in found] == [each.layout.shape for each in arrays]:
                    arrays = found
        return [
            Output(self.arguments[i].name, array, i)
            for i, array in zip(indices, arrays, strict=True)
        ]
