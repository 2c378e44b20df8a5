"""The worker of `kerngauge kernel FILE.py`. src/run/channel.hpp has the requests that it serves."""

import argparse
import ctypes
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from .. import _core
from .choices import Choices, bounds_in, work_in
from .files import Program, files_behind, fingerprint_of, load
from .inputs import InputSets
from .kernelbench import KernelBench
from .session import Session, described

_DESCRIPTOR = 3
_PR_SET_PDEATHSIG = 1

Row = dict[str, Any]


def _seconds(text: str) -> float:
    return float(text.removesuffix("s"))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    for name, kind in {"file": Path, "reference": Path, "fingerprint": str, "parent": int}.items():
        parser.add_argument(f"--{name}", type=kind)
    parser.add_argument("--seed", type=int)
    for name in ("min-time", "timeout"):
        parser.add_argument(f"--{name}", type=_seconds)
    for name in ("profile", "energy", "unchecked"):
        parser.add_argument(f"--{name}", action="store_true")
    return parser.parse_args()


def _is_usable(device: str) -> bool:
    """After a fault in a kernel, CUDA needs a new process."""
    try:
        _core.synchronize(device)
    except (RuntimeError, ValueError):
        return False
    return True


class Worker:
    def __init__(self, options: argparse.Namespace, progress: Callable[[float], None]) -> None:
        self._options, self._progress = options, progress
        self._paths = [path for path in (options.file, options.reference) if path]
        self._give_up: float | None = None
        self._host_clock = False
        self._program: Callable[[str], Program] | None = None

    def answer(self, request: str) -> Row | None:
        word, _, rest = request.partition(" ")
        if word == "pace":
            min_time, give_up, host_clock = map(float, rest.split())
            self._options.min_time = min_time
            self._give_up, self._host_clock = give_up or None, bool(host_clock)
            return None
        if word not in ("describe", "locate"):
            return self._measured(json.loads(request))
        try:
            return self._description() if word == "describe" else self._location(json.loads(rest))
        except (Exception, SystemExit) as error:
            return {"fault": self._told(error)}

    def _loaded(self) -> Callable[[str], Program]:
        """Gives the program for a device."""
        if self._program is None:
            options = self._options
            if options.reference:
                bench = KernelBench(options.file, options.reference, options.seed)
                self._program = cache(lambda device: Program(bench.definitions(device)))
            else:
                program = Program(vars(load(options.file, "kerngauge_file")))
                if "reference" not in program.definitions and not options.unchecked:
                    raise ValueError(
                        "nothing checks `kernel`; define `reference`, or pass --unchecked"
                    )
                self._program = lambda device: program
            if options.fingerprint not in (None, fingerprint_of(self._paths)):
                sys.exit("the file, or one that it imports, was changed during the run")
        return self._program

    def _description(self) -> Row:
        program_on = self._loaded()
        description: Row = {
            "benchmark": f"kernel/{(self._options.reference or self._options.file).stem}",
            "fingerprint": fingerprint_of(self._paths),
            "files": list(map(str, files_behind(self._paths))),
        }
        if self._options.reference:
            return description | {"axes": {}, "problem_axes": []}
        program = program_on("cpu")
        axes = {axis: list(values) for axis, values in program.axes.items()}
        return description | {"axes": axes, "problem_axes": program.problem_axes}

    def _parts(self, row: Row) -> tuple[Program, Callable[[str, int], Any], InputSets]:
        program = self._loaded()(row["device"])
        bound = partial(program.bound, keywords=program.keywords(row["params"], row["device"]))
        given = program.definitions
        sets = InputSets(
            bound("inputs", 1),
            given.get("reference", given["kernel"]),
            self._options.seed,
            given.get("out", ()),
            given.get("fixed", ()),
        )
        return program, bound, sets

    def _location(self, row: Row) -> Row:
        return {"device": self._parts(row)[2].place}

    def _measured(self, row: Row) -> Row:
        session = None
        try:
            program, bound, sets = self._parts(row)
            if sets.place != row["device"]:
                raise ValueError(f"these inputs are on {sets.place}, and not on {row['device']}")
            self._progress(0)
            kernel, given = bound("kernel", sets.count), program.definitions
            is_own = given.get("reference") is given["kernel"]
            session = Session(kernel, kernel if is_own else bound("reference", sets.count), sets)
            choices = self._choices(bound("work", 0), given.get("tolerance", "auto"))
            document = _core._bench(session, json.dumps(row), choices)
        except Exception as error:
            failed = row | {"status": "error", "message": self._told(error)}
            if not _is_usable(row["device"]):
                return failed
            return failed | {"stage": "call" if session and session.has_function_raised else "spec"}
        measured: Row = json.loads(document)["results"][0]
        return measured | {"warnings": program.warnings + measured.get("warnings", [])}

    def _choices(self, work: Any, tolerance: Any) -> Choices:
        options = self._options
        return Choices(
            min_time=options.min_time,
            seed=options.seed,
            work=work_in(work() if callable(work) else work),
            bounds=bounds_in(tolerance),
            energy=options.energy,
            unchecked=options.unchecked,
            timeout=options.timeout,
            profile=options.profile,
            host_clock=self._host_clock,
            give_up=self._give_up,
            progress=self._progress,
        )

    def _told(self, error: BaseException) -> str:
        """It begins with the last line of the user's files that the error passed through."""
        paths = {str(path.absolute()): path for path in self._paths}
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        lines = [f"{paths[f.filename]}:{f.lineno}" for f in frames if f.filename in paths]
        is_ours = type(error) in (ValueError, TypeError) and (not lines or error.__cause__)
        return (
            f"{lines[-1] if lines else self._paths[-1]}: {error if is_ours else described(error)}"
        )


def main() -> None:
    options = _options()
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != options.parent:
        return  # It died before the line above.
    sys.argv = [str(options.file)]
    os.set_inheritable(_DESCRIPTOR, False)  # A compiler must not keep the channel open.
    with socket.socket(fileno=_DESCRIPTOR) as line, line.makefile(encoding="utf-8") as requests:

        def send(value: object) -> None:
            line.sendall(json.dumps(value).encode() + b"\n")

        worker = Worker(options, send)
        for request in requests:
            if (answer := worker.answer(request.rstrip("\n"))) is not None:
                send(answer)
