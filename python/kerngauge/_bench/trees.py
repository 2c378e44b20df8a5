"""Arrays inside tuples, lists and dicts, as arguments and results may have them."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

MOST_NESTING = 32


def _require_shallow(depth: int) -> None:
    if depth > MOST_NESTING:
        raise ValueError(f"tuples, lists and dicts are nested more than {MOST_NESTING} deep")


def leaves(tree: object, name: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each with a name such as `result[0]`. A dict's come in the order of their keys.

    It reads a container by its base class, so that no subclass can do work here that is not timed.
    """
    _require_shallow(depth)
    if isinstance(tree, dict):
        items = sorted(((repr(key), item) for key, item in dict.items(tree)), key=lambda x: x[0])
    elif isinstance(tree, tuple | list):
        plain = tuple.__iter__(tree) if isinstance(tree, tuple) else list.__iter__(tree)
        items = [(str(index), item) for index, item in enumerate(plain)]
    else:
        yield name, tree
        return
    for key, item in items:
        yield from leaves(item, f"{name}[{key}]", depth + 1)


def mapped(tree: Any, change: Callable[[Any], object], depth: int = 0) -> Any:
    """New containers of the same kinds, with each leaf changed."""
    _require_shallow(depth)
    if isinstance(tree, dict):
        fresh = copy(tree)
        fresh.update((key, mapped(item, change, depth + 1)) for key, item in tree.items())
        return fresh
    if not isinstance(tree, tuple | list):
        return change(tree)
    items = [mapped(item, change, depth + 1) for item in tree]
    kind: Any = type(tree)
    return kind(*items) if hasattr(tree, "_fields") else kind(items)
