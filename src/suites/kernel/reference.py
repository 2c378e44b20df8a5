"""Serves a spec's Python reference to kerngauge, which holds the other end of descriptor 3.

Each message is its size in eight bytes, and then its bytes. python_reference.cpp is the other side.
"""

import ast
import contextlib
import ctypes
import importlib.util
import inspect
import json
import signal
import socket
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

PR_SET_PDEATHSIG = 1
CHANNEL = socket.socket(fileno=3).makefile("rwb")


class Misfit(Exception):
    """The function does not suit the spec."""


def receive() -> bytearray:
    size = CHANNEL.read(8)
    if not size:
        sys.exit()
    return bytearray(CHANNEL.read(int.from_bytes(size, "little")))


def send(header: dict[str, Any], *arrays: bytes) -> None:
    sys.stdout.flush()
    for message in (json.dumps(header).encode(), *arrays):
        CHANNEL.write(len(message).to_bytes(8, "little"))
        CHANNEL.write(message)
    CHANNEL.flush()


def load(file: Path, name: str) -> Callable[..., Any]:
    if importlib.util.find_spec("numpy") is None:
        raise Misfit(f"{sys.executable} has no NumPy; install it, or set KERNGAUGE_PYTHON")
    sys.path.insert(0, str(file.parent))
    # Compiled files could hide an edit that is made within the same second.
    sys.dont_write_bytecode = True
    module = type(sys)("kerngauge_reference")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(file.read_bytes(), file, "exec"), module.__dict__)
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        raise Misfit(f"{file} has no function {name}")
    return function


def parameters_of(function: Callable[..., Any], inputs: list[str], axes: list[str]) -> list[str]:
    names = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind == parameter.VAR_KEYWORD:
            names += inputs
        elif parameter.name in inputs + axes:
            names.append(parameter.name)
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            raise Misfit(
                f"it takes '{parameter.name}', and the spec has no input or axis of that name; "
                f"it has {', '.join(dict.fromkeys(inputs + axes))}"
            )
    return names


def imported_by(file: Path, folder: Path) -> Iterator[Path]:
    """The files in `folder` that an import anywhere in `file` may lead to, even in a function."""
    for node in ast.walk(ast.parse(file.read_bytes(), file)):
        if isinstance(node, ast.Import):
            start, names = folder, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = file.joinpath(*[".."] * node.level).resolve() if node.level else folder
            names = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for parts in (name.strip(".").split(".") for name in names):
            for path in (start.joinpath(*parts[: k + 1]) for k in range(len(parts))):
                yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))


def own_files(file: Path) -> list[str]:
    """The modules that the file may import from its own folder."""
    found = [file]
    for each in found:
        with contextlib.suppress(SyntaxError):  # Importing it will tell.
            found += sorted(set(imported_by(each, file.parent)) - set(found))
    return [str(path) for path in found[1:]]


def gathered(tree: Any) -> Any:
    """Turns the fields of a struct into attributes, or into a tuple if they have no names."""
    if not isinstance(tree, dict):
        return tree
    fields = {name: gathered(field) for name, field in tree.items()}
    if list(fields) == ["real", "imag"]:
        return complex(fields["real"], fields["imag"])
    return tuple(fields.values()) if all(map(str.isdigit, fields)) else SimpleNamespace(**fields)


def inputs_of(request: dict[str, Any]) -> dict[str, Any]:
    import numpy as np

    tree: dict[str, Any] = request["axes"]
    for given in request["inputs"]:
        *path, last = given["name"].split(".")
        branch = tree
        for name in path:
            branch = branch.setdefault(name, {})
        values = np.frombuffer(receive(), given["dtype"]).reshape(given["shape"])
        branch[last] = values if given["shape"] else values.item()
    return {name: gathered(branch) for name, branch in tree.items()}


def bytes_of(answer: Any, wanted: dict[str, Any]) -> bytes:
    import numpy as np

    name, shape, dtype = wanted["name"], tuple(wanted["shape"]), np.dtype(wanted["dtype"])
    values = np.asarray(answer)
    if values.dtype.kind not in "biufcV" or values.dtype.names:
        raise Misfit(f"its answer for {name} is a {type(answer).__name__}, and no array of numbers")
    is_flat = values.ndim < 2 or len(shape) < 2
    if values.size != np.prod(shape) or not (
        is_flat or values.squeeze().shape == tuple(side for side in shape if side != 1)
    ):
        raise Misfit(f"its answer for {name} has the shape {values.shape}, and {name} has {shape}")
    if values.dtype.kind == "c" and dtype.kind != "c":
        raise Misfit(f"its answer for {name} is complex, and {name} is not")
    with np.errstate(invalid="ignore"):
        converted = values.astype(dtype)
    if dtype.kind in "biu" and (changed := np.flatnonzero(converted != values)).size:
        value = values.flat[changed[0]]
        raise Misfit(
            f"its answer has {value} for {name}[{changed[0]}], which {dtype} does not hold"
        )
    return bytes(converted.tobytes())


def answers_in(result: Any, outputs: list[dict[str, Any]]) -> list[bytes]:
    names = [output["name"] for output in outputs]
    if isinstance(result, dict):
        if missing := [name for name in names if name not in result]:
            raise Misfit(f"its dict has no '{missing[0]}'")
        answers = [result[name] for name in names]
    elif len(names) == 1:
        answers = [result]
    elif isinstance(result, tuple) and len(result) == len(names):
        answers = list(result)
    else:
        raise Misfit(f"it must return a dict with {', '.join(names)}")
    return [bytes_of(answer, output) for answer, output in zip(answers, outputs, strict=True)]


def fault_text(error: BaseException, file: Path, function: Any) -> str:
    """Names the last line of the user's file that was running, or else the function's first."""
    lines = [
        at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)
    ]
    if isinstance(error, SyntaxError) and error.filename == str(file):
        lines.append(error.lineno)
    with contextlib.suppress(AttributeError):
        lines.insert(0, inspect.unwrap(function).__code__.co_firstlineno)
    cause = str(error) if isinstance(error, Misfit) else f"{type(error).__name__}: {error}"
    return f"{file}:{lines[-1]}: {cause}" if lines else cause


def main() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    greeting = json.loads(receive())
    file = Path(sys.argv[1])
    function = None
    try:
        function = load(file, greeting["function"])
        parameters = parameters_of(function, greeting["inputs"], greeting["axes"])
        send({"parameters": parameters, "files": own_files(file.absolute())})
    except BaseException as error:
        return send({"fault": fault_text(error, file, function)})
    while True:
        request = json.loads(receive())
        inputs = inputs_of(request)
        try:
            send({}, *answers_in(function(**inputs), request["outputs"]))
        except BaseException as error:
            send({"fault": fault_text(error, file, function)})


main()
