"""`kg.bench`, and the worker behind `kerngauge kernel FILE.py`. docs/bench.md is their guide."""

from .api import bench
from .result import Result, save

__all__ = ["Result", "bench", "save"]
