"""Vectorized operations on index ranges."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy


def enumerate_spans(starts: numpy.ndarray, max_ends: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return the starts and ends of all spans `(starts[i], end)` with `starts[i] < end <= max_ends[i]`."""
    counts = numpy.maximum(max_ends - starts, 0)
    span_starts = numpy.repeat(starts, counts)
    lengths = numpy.arange(1, len(span_starts) + 1) - numpy.repeat(counts.cumsum() - counts, counts)
    return span_starts, span_starts + lengths


def split_rows(rows: Any, boundaries: Iterable[int]) -> list[Any]:
    """Return views of the array `rows` between consecutive `boundaries`."""
    return [rows[start:end] for start, end in pairwise(boundaries)]
