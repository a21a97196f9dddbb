"""Selection of the output spans from the candidates' scores."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy

Overlap = Literal["any", "nested", "none"]

# Excludes the zero scores that the softmax objective gives to all but the best label.
_MIN_SCORE = 1e-6


class ScoredSpan(NamedTuple):
    start_index: int
    end_index: int
    label: str
    score: float


def decode_spans(
    spans: numpy.ndarray, scores: numpy.ndarray, labels: Sequence[str], threshold: float, overlap: Overlap
) -> Iterator[ScoredSpan]:
    """Greedily select, best first, the `spans` and `labels` that reach `threshold` and satisfy `overlap`.

    `scores` has a row for each span and a column for each label.
    """
    rows, columns = numpy.nonzero(scores >= max(threshold, _MIN_SCORE))
    order = numpy.argsort(-scores[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    selected_by_token: dict[int, list[tuple[int, int]]] = {}
    for (start, end), column, score in zip(
        spans[rows].tolist(), columns.tolist(), scores[rows, columns].tolist(), strict=True
    ):
        if overlap == "none" and any(index in selected_by_token for index in range(start, end)):
            continue
        if overlap == "nested" and any(
            other_start < start < other_end < end or start < other_start < end < other_end
            for index in (start, end - 1)
            for other_start, other_end in selected_by_token.get(index, ())
        ):
            continue
        for index in range(start, end):
            selected_by_token.setdefault(index, []).append((start, end))
        yield ScoredSpan(start, end, labels[column], score)
