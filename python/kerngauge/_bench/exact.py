"""Running the reference in f64, which gives the exact answer."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


def _module_behind(reference: object) -> Any:
    torch = sys.modules.get("torch")
    if getattr(reference, "__name__", None) == "forward":
        reference = getattr(reference, "__self__", None)
    return reference if torch and isinstance(reference, torch.nn.Module) else None


def _narrow_weights(reference: object) -> dict[str, Any]:
    module = _module_behind(reference)
    if module is None:
        return {}
    float64 = sys.modules["torch"].float64
    return {
        name: tensor
        for name, tensor in (*module.named_parameters(), *module.named_buffers())
        if tensor.is_floating_point() and tensor.dtype != float64
    }


def has_narrow_weights(reference: object) -> bool:
    return bool(_narrow_weights(reference))


def call_with_wide_weights(reference: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    """A torch module runs on copies of its weights in f64, and keeps its own."""
    weights = {name: each.detach().double() for name, each in _narrow_weights(reference).items()}
    if not weights:
        return reference(*arguments)
    return sys.modules["torch"].func.functional_call(_module_behind(reference), weights, arguments)


@contextmanager
def wide_defaults() -> Iterator[None]:
    """Meanwhile, the floats that a reference makes for itself are f64 too."""
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_default_dtype, torch.get_default_dtype())
            torch.set_default_dtype(torch.float64)
        if jax := sys.modules.get("jax"):
            stack.callback(jax.config.update, "jax_enable_x64", jax.config.jax_enable_x64)
            jax.config.update("jax_enable_x64", True)
        yield
