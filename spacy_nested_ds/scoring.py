"""Precision, recall and F1 over nested and discontinuous entities."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from math import inf
from typing import Any, NamedTuple

from spacy.training import Example

from .entity import Entity, find_inner_offsets
from .spans import entities as get_entities
from .text.cache import get_text


class _LabelledSpan(NamedTuple):
    start: int
    end: int
    label: str


class _PRFCounts:
    def __init__(self) -> None:
        self.true_positive_count = self.gold_count = self.predicted_count = 0

    def add(self, gold: Set[Any], predicted: Set[Any]) -> None:
        self.true_positive_count += len(gold & predicted)
        self.gold_count += len(gold)
        self.predicted_count += len(predicted)

    def compute_scores(self) -> dict[str, Any]:
        return {
            "p": _to_percentage(self.true_positive_count, self.predicted_count),
            "r": _to_percentage(self.true_positive_count, self.gold_count),
            "f": _to_percentage(2 * self.true_positive_count, self.gold_count + self.predicted_count),
            "gold": self.gold_count,
            "predicted": self.predicted_count,
        }


class EntityScorer:
    """Accumulates micro-averaged scores, one document at a time.

    `nested` compares the entities outside coordinations by offsets and label, and `head_word` by end offset
    and label. `coordinated` compares members of coordinations, and `all` every entity, by label and covered
    characters. Whitespace and hyphens are ignored there, so "alpha-" + "globin" equals "alpha" + "-globin".
    """

    def __init__(self) -> None:
        self._metric_counts: dict[str, _PRFCounts] = defaultdict(_PRFCounts)
        self._label_counts: dict[str, _PRFCounts] = defaultdict(_PRFCounts)
        self._inner_predicted_count = 0

    def add(self, text: str, gold: list[Entity], predicted: list[Entity]) -> None:
        counts = self._metric_counts
        counts["all"].add(_collect_character_sets(text, gold), _collect_character_sets(text, predicted))
        members = ([entity for entity in entities if entity.coordination] for entities in (gold, predicted))
        counts["coordinated"].add(*(_collect_character_sets(text, entities) for entities in members))
        gold_spans, predicted_spans = _collect_uncoordinated(gold), _collect_uncoordinated(predicted)
        counts["nested"].add(gold_spans, predicted_spans)
        counts["inner"].add(_filter_inner(gold_spans), predicted_spans)
        counts["outer"].add(_filter_outer(gold_spans), predicted_spans)
        counts["head_word"].add(_collect_head_words(gold_spans), _collect_head_words(predicted_spans))
        self._inner_predicted_count += len(_filter_inner(predicted_spans))
        for label in {span.label for span in gold_spans | predicted_spans}:
            self._label_counts[label].add(
                *({span for span in spans if span.label == label} for spans in (gold_spans, predicted_spans))
            )

    def compute_scores(self) -> dict[str, Any]:
        """Return the scores of each metric, as percentages."""
        counts = self._metric_counts
        scores = {
            name: counts[name].compute_scores() for name in ("nested", "all", "coordinated", "head_word")
        }
        by_label = {label: self._label_counts[label].compute_scores() for label in sorted(self._label_counts)}
        scores["nested"] |= {
            "inner_predicted": self._inner_predicted_count,
            "inner_r": counts["inner"].compute_scores()["r"],
            "outer_r": counts["outer"].compute_scores()["r"],
            "by_label": by_label,
            "f_by_label": {label: row["f"] for label, row in by_label.items() if row["gold"]},
        }
        return scores


def score_examples(examples: Iterable[Example], spans_key: str, unknown_key: str) -> dict[str, float]:
    """Return the `nested` scores of the group `spans_key` for spaCy, ignoring the spans in `unknown_key`."""
    scorer = EntityScorer()
    for example in examples:
        reference = example.reference
        unknown = {(span.start_char, span.end_char) for span in reference.spans.get(unknown_key, ())}
        gold = get_entities(reference, spans_key) if spans_key in reference.spans else []
        predicted = get_entities(example.predicted, spans_key)
        scorer.add(
            get_text(reference),
            gold,
            [entity for entity in predicted if (entity.start, entity.end) not in unknown],
        )
    scores = scorer.compute_scores()["nested"]
    return {f"nested_{measure}": scores[measure] / 100 for measure in "prf"}


def _to_percentage(count: int, total: int) -> float:
    return round(100 * count / max(1, total), 2)


def _collect_uncoordinated(entities: Iterable[Entity]) -> set[_LabelledSpan]:
    return {
        _LabelledSpan(entity.start, entity.end, entity.label)
        for entity in entities
        if not entity.coordination
    }


def _collect_character_sets(text: str, entities: Iterable[Entity]) -> set[tuple[frozenset[int], str]]:
    """Return each entity's character offsets, excluding whitespace and hyphens, with its label."""

    def get_offsets(entity: Entity) -> frozenset[int]:
        offsets = (offset for start, end in entity.fragments for offset in range(start, end))
        return frozenset(offset for offset in offsets if text[offset] != "-" and not text[offset].isspace())

    return {(get_offsets(entity), entity.label) for entity in entities}


def _filter_inner(spans: set[_LabelledSpan]) -> set[_LabelledSpan]:
    """Return the `spans` that are nested in a longer one."""
    inner_offsets = find_inner_offsets(span[:2] for span in spans)
    return {span for span in spans if span[:2] in inner_offsets}


def _filter_outer(spans: set[_LabelledSpan]) -> set[_LabelledSpan]:
    """Return the `spans` that contain a shorter one."""
    outer_offsets, min_end = set(), inf
    for start, end in sorted({span[:2] for span in spans}, key=lambda offsets: (-offsets[0], offsets[1])):
        if min_end <= end:
            outer_offsets.add((start, end))
        min_end = min(min_end, end)
    return {span for span in spans if span[:2] in outer_offsets}


def _collect_head_words(spans: set[_LabelledSpan]) -> set[tuple[int, str, int]]:
    """Return each span's end and label. Repeats are numbered, so one gold span credits one prediction."""
    counts = Counter((span.end, span.label) for span in spans)
    return {(end, label, index) for (end, label), count in counts.items() for index in range(count)}
