"""How a callable is measured, and the checks on what the user gave for that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real

Tolerance = str | Mapping[str, float]


@dataclass(frozen=True)
class Choices:
    """python/bindings/bench.cpp reads these. Times are in seconds."""

    min_time: float
    seed: int
    work: list[float | None]
    bounds: list[float] | None
    energy: bool = False
    unchecked: bool = False
    timeout: float = 30
    profile: bool = False
    host_clock: bool = False
    give_up: float | None = None
    progress: Callable[[float], None] = lambda share: None


def _numbers_in(table: object, what: str, keys: tuple[str, ...]) -> list[float | None]:
    if not isinstance(table, Mapping):
        raise TypeError(f"{what} must be a dict with any of {', '.join(keys)}, and not {table!r}")
    for key, value in table.items():
        if key not in keys:
            raise ValueError(f"{what} has no key {key!r}; its keys are {', '.join(keys)}")
        if not isinstance(value, Real):
            raise TypeError(f"{what}[{key!r}] must be a number, and not {value!r}")
    return [float(table[key]) if key in table else None for key in keys]


def work_in(work: Mapping[str, float] | None) -> list[float | None]:
    return _numbers_in({} if work is None else work, "work", ("bytes", "ops", "items"))


def bounds_in(tolerance: Tolerance) -> list[float] | None:
    """None stands for "auto"."""
    if isinstance(tolerance, str) and tolerance.lower() == "auto":
        return None
    bounds = _numbers_in(tolerance, 'a tolerance other than "auto"', ("ulp", "abs", "rel"))
    return [bound or 0.0 for bound in bounds]


def param_of(value: object) -> int | str:
    """A row's param is a whole number from 0 up, or else text."""
    if isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < 2**64:
        return int(value)
    return str(getattr(value, "__name__", value))
