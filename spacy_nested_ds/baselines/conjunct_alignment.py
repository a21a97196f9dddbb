"""The method of Sawada et al.: the conjuncts are the best-aligned word sequences around a conjunction."""

from collections.abc import Sequence

import numpy

from ..text.offsets import TokenRange

ALIGNED_CONJUNCTIONS = ("and", "or")
_BARRIER_TAGS = ("VB", "IN", "TO", ",", ":")
# The paper sets no limit, but the alignment takes cubic time in the length of the window.
_MAX_WINDOW_WORDS = 20
_MIN_NORM = 1e-9


def find_conjuncts(
    tags: Sequence[str], vectors: numpy.ndarray, conjunction_index: int, limits: TokenRange, skip: float
) -> tuple[TokenRange, TokenRange] | None:
    """Return the conjuncts around `conjunction_index`, within `limits`, or None if one side has no word.

    `tags` and `vectors` have an item for each word. `skip` is the score of an unaligned word.
    """
    has_comma = conjunction_index > limits[0] and tags[conjunction_index - 1] == ","
    left_end, right_start = conjunction_index - has_comma, conjunction_index + 1
    left_start, min_start = left_end, max(limits[0], left_end - _MAX_WINDOW_WORDS)
    while left_start > min_start and not tags[left_start - 1].startswith(_BARRIER_TAGS):
        left_start -= 1
    right_end, max_end = right_start, min(limits[1], right_start + _MAX_WINDOW_WORDS)
    while right_end < max_end and not tags[right_end].startswith(_BARRIER_TAGS):
        right_end += 1
    if left_start == left_end or right_start == right_end:
        return None
    left_vectors, right_vectors = (
        _normalize_rows(vectors[left_start:left_end]),
        _normalize_rows(vectors[right_start:right_end]),
    )
    similarities = (left_vectors @ right_vectors.T).tolist()
    _, skipped_count, right_length = max(
        (path_score / step_count, skipped_count, right_length)
        for skipped_count in range(len(similarities))
        for right_length, (path_score, step_count) in enumerate(
            _find_best_paths(similarities[skipped_count:], skip)
        )
        if right_length
    )
    return (left_start + skipped_count, left_end), (right_start, right_start + right_length)


def _normalize_rows(vectors: numpy.ndarray) -> numpy.ndarray:
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True).clip(_MIN_NORM)


def _find_best_paths(similarities: list[list[float]], skip: float) -> list[tuple[float, int]]:
    """Return the score and step count of the best path from the edit graph's origin to each last-row node."""
    paths = [(skip * index, index) for index in range(len(similarities[0]) + 1)]
    for row in similarities:
        previous_paths, paths = paths, [(paths[0][0] + skip, paths[0][1] + 1)]
        for index, similarity in enumerate(row):
            moves = (
                (previous_paths[index], similarity),
                (previous_paths[index + 1], skip),
                (paths[index], skip),
            )
            paths.append(max((score + gain, step_count + 1) for (score, step_count), gain in moves))
    return paths
