"""The precision of each label's lexicon matches on the training data, used as a floor for their scores.

A network that was trained on little text scores a term low in any new context. The floor keeps the matches of
a label whose matches were nearly always entities.
"""

from collections.abc import Sequence

import numpy

# For each label: the number of matches that were entities, and the number of all matches.
MatchCounts = dict[str, list[int]]

_MIN_MATCH_PRECISION = 0.9


def update_match_counts(
    counts: MatchCounts, labels: Sequence[str], matches: numpy.ndarray, match_targets: numpy.ndarray
) -> None:
    """Add the span array `matches` to `counts`. `match_targets` is 1 for each match that is an entity."""
    for label_index, label in enumerate(labels):
        positive_count, match_count = counts.get(label, (0, 0))
        label_targets = match_targets[matches[:, 2] == label_index]
        counts[label] = [positive_count + int(label_targets.sum()), match_count + len(label_targets)]


def compute_score_floors(counts: MatchCounts, labels: Sequence[str]) -> numpy.ndarray:
    """Return the smoothed precision of each of `labels`, or 0 if it is below `_MIN_MATCH_PRECISION`."""
    positive_counts, match_counts = numpy.array([counts.get(label, (0, 0)) for label in labels]).T
    precisions = positive_counts / (match_counts + 1)
    return numpy.where(precisions >= _MIN_MATCH_PRECISION, precisions, 0)
