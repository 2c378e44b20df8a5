"""The pytest plugin: the fixture `kerngauge`, and the option `--kerngauge-json`.

It lies outside the package, so that a run which uses neither does not load the package.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from kerngauge import Result

_PROPERTY = "kerngauge"


class Bench:
    """Takes the arguments of `kerngauge.bench`, and fails the test unless the row has a time."""

    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._request = request

    def __call__(self, *arguments: Any, **keywords: Any) -> Result:
        from kerngauge import bench

        __tracebackhide__ = True
        test = self._request.node
        result = bench(*arguments, **{"name": test.nodeid, **keywords})
        if self._request.config.getoption("kerngauge_json"):
            # Reports carry these, also from the workers of pytest-xdist.
            test.user_properties.append((_PROPERTY, result.json))
        if result.time is None:
            pytest.fail(str(result))
        return result

    bench = __call__  # The fixture hides the package's name, so that spelling works too.


@pytest.fixture
def kerngauge(request: pytest.FixtureRequest) -> Bench:
    """Time a function and check it, as `kerngauge.bench` does. A wrong one fails the test."""
    return Bench(request)


class _Gatherer:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._documents: dict[str, list[str]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._documents[report.nodeid] = [
            str(value) for name, value in report.user_properties if name == _PROPERTY
        ]

    def pytest_sessionfinish(self) -> None:
        from kerngauge import Result, save

        by_test = sorted(self._documents.items())
        save([Result(each) for _, documents in by_test for each in documents], self._file)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("kerngauge").addoption(
        "--kerngauge-json",
        metavar="FILE",
        help="write the rows of the kerngauge fixture there, for `kerngauge compare`",
    )


def pytest_configure(config: pytest.Config) -> None:
    name = config.getoption("kerngauge_json")
    if not name or config.getoption("collectonly") or hasattr(config, "workerinput"):
        return
    file = config.invocation_params.dir / name
    if file.is_dir() or not file.parent.is_dir():
        raise pytest.UsageError(f"--kerngauge-json: {name} is no file in a folder that exists")
    config.pluginmanager.register(_Gatherer(file))
