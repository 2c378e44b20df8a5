"""What `kg.bench` gives, and saving it."""

import json
import os
from collections.abc import Iterable
from typing import Any

from .. import _core


class Result:
    """One row of results. It is true if it is `ok`, and prints as a few readable lines."""

    def __init__(self, document: str) -> None:
        self.json = document
        """A document of results that has just this row."""
        self.row: dict[str, Any] = json.loads(document)["results"][0]
        """The row, with the fields of the results' schema."""

    @property
    def ok(self) -> bool:
        """Whether every call was right, by a check that could have failed."""
        return bool(self.row["status"] == "ok")

    @property
    def time(self) -> float | None:
        """The median time of a call in seconds, or None if it may not be shown."""
        return self._figure("time", "median")

    @property
    def speedup(self) -> float | None:
        """The reference's time over `time`. `row["speedup"]` has its interval."""
        theirs: float | None = self.row.get("reference_time")
        return theirs / self.time if theirs and self.time else None

    @property
    def bits(self) -> float | None:
        """The correct bits of the worst floating-point output, if there is one."""
        return self._figure("accuracy", "bits")

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return _core._summary(self.json)

    def _figure(self, part: str, field: str) -> float | None:
        figure: float | None = (self.row.get(part) or {}).get(field)
        return figure


def save(results: Result | Iterable[Result], file: str | os.PathLike[str]) -> None:
    """Write results of `bench` as one file, for `kerngauge report` and `kerngauge compare`."""
    listed = [results] if isinstance(results, Result) else list(results)
    for result in listed:
        if not isinstance(result, Result):
            raise TypeError(f"save takes results of bench, and not a {type(result).__name__}")
    _core._save([result.json for result in listed], os.fsencode(file))
