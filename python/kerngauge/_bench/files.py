"""A Python file that `kerngauge kernel` is given."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from .choices import param_of
from .inputs import signature_of

MOST_VALUES = 1_000_000  # On one axis. A sweep has no more configurations than that.


def load(path: Path, name: str) -> ModuleType:
    """Runs the file as a module. It may import the files beside it."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path.absolute())
    sys.path.insert(0, str(path.resolve().parent))
    exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    return module


def files_behind(paths: Iterable[Path]) -> list[Path]:
    """These, and what has been imported from their folders and the packages in them."""
    files = [path.resolve() for path in paths]
    imported = set()
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str):
            continue
        for root in (path.parent / name.partition(".")[0] for path in files):
            if file == f"{root}.py" or file.startswith(f"{root}/"):
                imported.add(Path(file))
    return files + sorted(imported)


def fingerprint_of(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in files_behind(paths):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _named_by(function: object, positional: int = 0) -> set[str]:
    """Its parameters that take a keyword, once it has been given so many arguments by position."""
    parameters = signature_of(function) if callable(function) else []
    taken = [each for each in parameters[:positional] if each.kind <= each.POSITIONAL_OR_KEYWORD]
    parameters = parameters[len(taken) :]
    return {
        each.name
        for each in parameters
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }


def _axes_in(axes: object) -> dict[str, dict[int | str, object]]:
    """The values of each axis, by what a row calls them."""
    if not isinstance(axes, Mapping):
        raise TypeError("`axes` must be a dict of lists")
    found: dict[str, dict[int | str, object]] = {}
    for name, values in axes.items():
        if not isinstance(name, str) or not name.isidentifier() or name in ("cache", "seed"):
            raise ValueError(f"an axis cannot be named {name!r}")
        if not isinstance(values, list | tuple | range) or not 0 < len(values) <= MOST_VALUES:
            raise ValueError(f"the axis {name} must be a list of 1 to {MOST_VALUES} values")
        found[name] = {}
        for value in values:
            earlier = found[name].setdefault(param_of(value), value)
            if earlier is not value and earlier != value:
                raise ValueError(f"two values of the axis {name} are both named {param_of(value)}")
    return found


class Program:
    """The definitions of a file: `kernel`, `inputs`, and whichever others it has."""

    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self.definitions = definitions
        for name in ("kernel", "inputs"):
            if name not in definitions:
                raise ValueError(
                    f"the file defines no `{name}`; a KernelBench solution needs --reference"
                )
        for name in ("kernel", "reference"):
            if name in definitions and not callable(definitions[name]):
                raise TypeError(f"`{name}` must be a function")
        self.axes = _axes_in(definitions.get("axes", {}))
        of_job = set().union(
            *(_named_by(definitions.get(n)) for n in ("inputs", "reference", "work"))
        )
        self.problem_axes = [axis for axis in self.axes if axis in of_job]
        self.warnings = [
            f"no function has a parameter named {axis}, so that axis changes nothing"
            for axis in self.axes
            if axis not in of_job | _named_by(definitions["kernel"])
        ]

    def keywords(self, params: Mapping[str, int | str], device: str) -> dict[str, object]:
        """The value of each axis for a row, and the device."""
        return {"device": device} | {axis: self._value(axis, params[axis]) for axis in self.axes}

    def bound(self, name: str, positional: int, keywords: Mapping[str, object]) -> Any:
        """A definition, with those keywords that it names. None if the file lacks it."""
        function: Callable[..., object] | None = self.definitions.get(name)
        named = {key: keywords[key] for key in _named_by(function, positional) & set(keywords)}
        return partial(function, **named) if function is not None and named else function

    def _value(self, axis: str, param: int | str) -> object:
        """One that came from --set is read as Python would, unless the axis holds only text."""
        values = self.axes[axis]
        if param in values:
            return values[param]
        if all(isinstance(value, str) for value in values.values()):
            return str(param)
        if str(param).lower() in ("true", "false", "none"):
            param = str(param).capitalize()
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(str(param))
        return param
