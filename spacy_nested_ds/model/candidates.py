"""The candidate spans of a batch, with their match features and training targets.

The arguments `matches`, `positives` and `unknown` are span arrays, as `span_arrays` defines them.
"""

import numpy

from .span_scorer import MATCH_FEATURES_PER_LABEL


class Candidates:
    """The union of the `suggested` spans and the lexicon `matches`. `spans` has them sorted and unique."""

    def __init__(self, suggested: numpy.ndarray, matches: numpy.ndarray, label_count: int) -> None:
        keys = numpy.sort(numpy.concatenate([_pack_spans(suggested), _pack_spans(matches)]), kind="stable")
        self._keys = keys[numpy.diff(keys, prepend=-1) > 0]
        self._matches, self._label_count = matches, label_count
        self.spans = numpy.stack([self._keys >> 32, self._keys & 0xFFFFFFFF], axis=1).astype("int32")
        # The row and the column of each match in an array of scores or targets.
        self._match_cells = self._find_rows(matches)[0], matches[:, 2]

    def __len__(self) -> int:
        return len(self._keys)

    def build_match_features(self, is_gold: numpy.ndarray) -> numpy.ndarray:
        """Return `SpanBatch.features`. `is_gold` selects the conventions for the spans at each token."""
        token_count = len(is_gold)
        features = numpy.zeros((len(self), MATCH_FEATURES_PER_LABEL * self._label_count + 1), dtype="float32")
        is_match, ends_with_match, starts_with_match = numpy.split(
            features[:, :-1], MATCH_FEATURES_PER_LABEL, axis=1
        )
        starts, ends = self.spans.T
        match_starts, match_ends, match_labels = self._matches.T
        max_start_by_end = numpy.full((token_count + 1, self._label_count), -1, dtype="int32")
        min_end_by_start = numpy.full_like(max_start_by_end, token_count + 1)
        numpy.maximum.at(max_start_by_end, (match_ends, match_labels), match_starts)
        numpy.minimum.at(min_end_by_start, (match_starts, match_labels), match_ends)
        is_match[self._match_cells] = 1
        ends_with_match[:] = max_start_by_end.take(ends, axis=0) >= starts[:, None]
        starts_with_match[:] = min_end_by_start.take(starts, axis=0) <= ends[:, None]
        features[:, -1] = is_gold[starts]
        return features

    def build_targets(self, positives: numpy.ndarray) -> numpy.ndarray:
        """Return a row for each candidate and a column for each label, with 1 for the `positives`."""
        targets = numpy.zeros((len(self), self._label_count), dtype="float32")
        rows, is_candidate = self._find_rows(positives)
        targets[rows, positives[is_candidate, 2]] = 1
        return targets

    def build_loss_mask(self, unknown: numpy.ndarray, targets: numpy.ndarray) -> numpy.ndarray:
        """Return 0 for each candidate that is `unknown` and has no positive in `targets`, else 1."""
        mask = numpy.ones(len(self), dtype="float32")
        mask[self._find_rows(unknown)[0]] = 0
        return numpy.maximum(mask, targets.max(axis=1))

    def get_match_targets(self, targets: numpy.ndarray) -> numpy.ndarray:
        return targets[self._match_cells]

    def apply_score_floor(self, scores: numpy.ndarray, label_floors: numpy.ndarray) -> None:
        """Raise the score of each match, in place, to at least its label's value in `label_floors`."""
        cells = self._match_cells
        scores[cells] = numpy.maximum(scores[cells], label_floors[cells[1]])

    def _find_rows(self, spans: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
        """Return the rows of the `spans` that are candidates, and the mask that selects those spans."""
        keys = _pack_spans(spans)
        rows = numpy.searchsorted(self._keys, keys)
        is_candidate = numpy.append(self._keys, -1)[rows] == keys
        return rows[is_candidate], is_candidate


def _pack_spans(spans: numpy.ndarray) -> numpy.ndarray:
    """Pack each span's start and end into one integer, preserving their sort order."""
    return spans[:, 0].astype("int64") << 32 | spans[:, 1]
