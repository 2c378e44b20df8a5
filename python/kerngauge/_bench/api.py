"""`kg.bench`."""

import json
import operator
from collections.abc import Mapping

from .. import _core
from .choices import Choices, Tolerance, bounds_in, param_of, work_in
from .inputs import Inputs, InputSets, Positions
from .result import Result
from .session import Function, Session


def _name_of(function: object) -> str:
    function = getattr(function, "func", function)  # A partial's.
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def bench(
    fn: Function,
    inputs: Inputs,
    *,
    reference: Function | None = None,
    out: Positions = (),
    fixed: Positions = (),
    tolerance: Tolerance = "auto",
    work: Mapping[str, float] | None = None,
    name: str | None = None,
    params: Mapping[str, object] | None = None,
    energy: bool = False,
    cache: str = "cold",
    min_time: float | str = 0.05,
    seed: int = 1,
    unchecked: bool = False,
) -> Result:
    """Time `fn(*inputs)`, and check every call of it against `reference(*inputs)`.

    `inputs` is a tuple, whose floating-point arrays are copied and varied, or a function of a seed
    that returns one. The arrays are of NumPy, torch, CuPy or JAX, and all on one device. Both
    functions return an array, a number, or a tuple, list or dict of them. Or they write the
    arguments at the positions in `out`. The arguments at the positions in `fixed` never vary.

    `tolerance` is "auto", or a dict with any of "ulp", "abs" and "rel". `work` is a dict with any
    of "bytes", "ops" and "items", and gives a rate. `name` and `params` identify the row in a file.
    `cache` is "cold" or "hot". `min_time` is in seconds, or text such as "200ms".

    A wrong function gives a result that is not `ok`, and has no time. What `fn` raises is passed
    on. A reference that raises or is random gives ValueError.
    """
    if not callable(fn) or not (reference is None or callable(reference)):
        raise TypeError("fn and reference must be functions, and not what they return")
    if reference is None and not unchecked:
        raise ValueError("nothing checks the result; give reference=, or pass unchecked=True")
    if str(cache).lower() not in ("cold", "hot"):
        raise ValueError(f"cache must be 'cold' or 'hot', and not {cache!r}")
    if not 0 <= operator.index(seed) < 2**53:
        raise ValueError(f"seed must be from 0 up to 2^53, and not {seed}")
    if params and "cache" in params:
        raise ValueError("the param 'cache' is set by cache=")
    choices = Choices(
        min_time=_core._seconds(min_time) if isinstance(min_time, str) else float(min_time),
        seed=int(seed),
        work=work_in(work),
        bounds=bounds_in(tolerance),
        energy=bool(energy),
        unchecked=bool(unchecked),
    )
    sets = InputSets(inputs, fn if reference is None else reference, choices.seed, out, fixed)
    chosen = {"inputs": str(sets)} if params is None else params
    row = {
        "benchmark": f"kernel/{_name_of(fn) if name is None else name}",
        "device": sets.place,
        "params": {key: param_of(value) for key, value in chosen.items()}
        | {"cache": cache.lower()},
        "defaults": ["cache"] if cache.lower() == "cold" else [],
    }
    return Result(_core._bench(Session(fn, reference, sets), json.dumps(row), choices))
