#!/usr/bin/env python3
"""Fails if the last `./dev test` skipped a test that skips.toml does not list, or lost a kind."""

import argparse
import os
import sys
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent


def outcomes(folder: Path) -> Iterator[tuple[str, bool]]:
    """The name of each test in ctest's and pytest's JUnit files, and whether it ran."""
    for file in sorted(folder.glob("*.xml")):
        for case in ElementTree.parse(file).iter("testcase"):
            name = case.attrib["name"]
            disabled = case.get("status") == "disabled"
            yield (
                name if file.stem == "ctest" else f"{file.stem}.{name}",
                case.find("skipped") is None and not disabled,
            )


def faults(ran: dict[str, bool], sanitized: bool) -> Iterator[str]:
    lists = tomllib.loads((HERE / "skips.toml").read_text())
    vectors = Path(os.environ.get("KERNGAUGE_VECTORS", HERE.parents[1] / "shared/vectors"))
    excused = lists["always"] + (lists["if_sanitized"] if sanitized else [])
    if not vectors.exists():
        excused += lists["if_no_vectors"]
    required = lists["required"] + [
        each for each in lists["on_some_devices"] if each not in excused
    ]
    if not sanitized:
        required += lists["required_unless_sanitized"]

    allowed = excused + lists["on_some_devices"]
    for name in ran:
        if not ran[name] and not any(fnmatchcase(name, each) for each in allowed):
            yield f"{name} was skipped, and .ci/skips.toml does not expect that"
    for pattern in required:
        if not any(ran[name] and fnmatchcase(name, pattern) for name in ran):
            yield f"no test that matches {pattern} ran, and .ci/skips.toml requires one"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--sanitized", action="store_true", help="it was built with --sanitize")
    arguments = parser.parse_args()
    ran = dict(outcomes(arguments.build / "junit"))
    found = list(faults(ran, arguments.sanitized))
    for fault in found:
        print(f"ci: {fault}", file=sys.stderr)
    if not found:
        print(f"ci: all {list(ran.values()).count(False)} skips are expected ones")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
