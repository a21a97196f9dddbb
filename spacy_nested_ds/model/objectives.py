"""Training objectives: the conversion of logits to scores, and the gradient of the loss."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy
from spacy.util import registry

# Prevents overflow in `exp`.
_MAX_LOGIT = 30


@runtime_checkable
class Objective(Protocol):
    """`logits` and `targets` have a row for each span and a column for each label. `weights` is per span."""

    def compute_scores(self, logits: numpy.ndarray) -> numpy.ndarray: ...

    def compute_gradient(
        self, logits: numpy.ndarray, targets: numpy.ndarray, weights: numpy.ndarray
    ) -> numpy.ndarray: ...


class Sigmoid:
    def compute_scores(self, logits: numpy.ndarray) -> numpy.ndarray:
        return 1 / (1 + numpy.exp(-logits.clip(-_MAX_LOGIT, _MAX_LOGIT)))

    def compute_gradient(
        self, logits: numpy.ndarray, targets: numpy.ndarray, weights: numpy.ndarray
    ) -> numpy.ndarray:
        return (self.compute_scores(logits) - targets) * weights[:, None]


class Softmax(NamedTuple):
    others_per_positive: float | None

    def compute_scores(self, logits: numpy.ndarray) -> numpy.ndarray:
        """Return the probability of the best label if it exceeds the negative class's, else 0."""
        is_best = logits == logits.max(axis=1, keepdims=True, initial=0)
        return _compute_softmax(logits) * is_best

    def compute_gradient(
        self, logits: numpy.ndarray, targets: numpy.ndarray, weights: numpy.ndarray
    ) -> numpy.ndarray:
        label_counts = targets.sum(axis=1)
        if self.others_per_positive is not None:
            negatives = numpy.random.permutation(numpy.flatnonzero((label_counts == 0) & (weights > 0)))
            weights = weights.copy()
            weights[negatives[round(self.others_per_positive * numpy.count_nonzero(label_counts)) :]] = 0
        return (_compute_softmax(logits) - targets / label_counts.clip(1)[:, None]) * weights[:, None]


@registry.misc("spacy_nested_ds.sigmoid.v1")
def build_sigmoid() -> Objective:
    """Build a multi-label objective: binary cross-entropy for each label."""
    return Sigmoid()


@registry.misc("spacy_nested_ds.softmax.v1")
def build_softmax(others_per_positive: float | None) -> Objective:
    """Build a single-label objective. Negatives are undersampled to `others_per_positive` unless None."""
    return Softmax(others_per_positive)


def _compute_softmax(logits: numpy.ndarray) -> numpy.ndarray:
    """Return the labels' probabilities. The negative class has the remainder, with its logit fixed at 0."""
    max_logits = logits.max(axis=1, keepdims=True, initial=0)
    exponentials = numpy.exp(logits - max_logits)
    return exponentials / (exponentials.sum(axis=1, keepdims=True) + numpy.exp(-max_logits))
