"""Runs clang-tidy on each unit of a build, unless the very same unit has been found clean before.

usage: tidy.py BUILD_FOLDER CACHE_FOLDER, in the checkout's root. The build's compiler is clang.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

TIDY = "clang-tidy-19"


@dataclass
class Unit:
    """An entry of compile_commands.json."""

    directory: str
    file: str
    command: str

    def whole_text(self) -> bytes:
        """Its source with every header pasted in. Comments, macros and layout are all kept."""
        command = re.sub(r"-Xclang -include-pch -Xclang (\"[^\"]*\"|\S+)", "", self.command)
        words = [*shlex.split(command), "-E", "-frewrite-includes", "-w", "-o", "-"]
        return subprocess.check_output(words, cwd=self.directory)


def tool_and_settings() -> bytes:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.clang-tidy"]
    names = subprocess.check_output(listing, text=True).splitlines()
    files = [*filter(os.path.exists, names), __file__, shutil.which(TIDY) or TIDY]
    return subprocess.check_output([TIDY, "--version"]) + subprocess.check_output(
        ["sha256sum", *files]
    )


def key_of(settings: bytes, unit: Unit) -> str:
    """A hash of all that decides the unit's verdict, less the place of the checkout."""
    everything = b"\0".join([settings, unit.command.encode(), unit.whole_text()])
    root = re.escape(bytes(Path.cwd())) + rb"(?![\w.-])"
    return hashlib.sha256(re.sub(root, b"<root>", everything)).hexdigest()


def main(build: Path, cache: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    everything = [Unit(each["directory"], each["file"], each["command"]) for each in entries]
    headers = [each for each in everything if "-emit-pch" in each.command]
    units = [
        each for each in everything if each not in headers and "nanobind-static" not in each.file
    ]
    key = partial(key_of, tool_and_settings())
    cache.mkdir(parents=True, exist_ok=True)

    def precompile(header: Unit) -> None:
        subprocess.run(header.command, shell=True, cwd=header.directory, check=True)

    def is_clean(unit: Unit) -> bool:
        command = [TIDY, "-p", str(build), "--quiet", unit.file]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout + done.stderr, flush=True)
        elif key(unit) == keys[unit.file]:  # Otherwise a file was edited meanwhile.
            (cache / keys[unit.file]).touch()
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        keys = dict(zip((each.file for each in units), pool.map(key, units), strict=True))
        new = [each for each in units if not (cache / keys[each.file]).exists()]
        list(pool.map(precompile, headers if new else []))
        faulty = list(pool.map(is_clean, new)).count(False)
    print(f"clang-tidy: {len(units)} units, {len(new)} new or changed, {faulty} with faults")
    return 1 if faulty or not units else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
