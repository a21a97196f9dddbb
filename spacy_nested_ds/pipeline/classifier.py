"""The `span_classifier` component."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.training.batchers import minibatch_by_words
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ..array_utils import split_rows
from ..entity import Entity
from ..errors import InputError
from ..model.candidates import Candidates
from ..model.decoding import Overlap, decode_spans
from ..model.match_precision import compute_score_floors, update_match_counts
from ..model.objectives import Objective
from ..model.postprocessing import build_entities
from ..model.span_arrays import align_spans, apply_match_dropout
from ..model.span_scorer import SpanBatch
from ..model.suggesters import Suggester
from ..model.token_batch import compute_doc_offsets
from ..scoring import score_examples
from ..spans import MATCHES_KEY, MENTIONS_KEY, UNKNOWN_KEY, write_entities

_DEFAULT_MODEL = {
    "@architectures": "spacy_nested_ds.SpanScorer.v1",
    "hidden_width": 96,
    "tok2vec": {
        "@architectures": "spacy_nested_ds.WordEncoder.v1",
        "rows": 30000,
        "embed_width": 48,
        "word_dropout": 0.1,
        "encode": {
            "@architectures": "spacy_nested_ds.DilatedEncoder.v1",
            "width": 96,
            "dilations": [1, 2, 4, 1],
        },
    },
}
_FORMAT_VERSION = 1
_INITIALIZATION_SAMPLE_SIZE = 10
# The network is fastest on batches that fit the CPU cache.
_TOKENS_PER_BATCH = 2000


@Language.factory(
    "span_classifier",
    assigns=["doc.spans"],
    default_config={
        "model": _DEFAULT_MODEL,
        "suggester": {"@misc": "spacy_nested_ds.phrase_suggester.v1", "max_length": 16},
        "objective": {"@misc": "spacy_nested_ds.sigmoid.v1"},
        "spans_key": MENTIONS_KEY,
        "matches_key": MATCHES_KEY,
        "unknown_key": UNKNOWN_KEY,
        "threshold": 0.5,
        "overlap": "any",
        "abbreviations": True,
        "match_dropout": 0.15,
    },
    default_score_weights={"nested_f": 1.0, "nested_p": 0.0, "nested_r": 0.0},
)
class SpanClassifier(TrainablePipe):
    """Scores candidate spans for each label, and writes those that reach `threshold` to `spans_key`.

    The lexicon matches in `matches_key` are features and additional candidates. Training drops some of them,
    so the classifier also finds unlisted names and works without a matcher.

    The settings are not saved in `cfg`, so they can be overridden on load. It holds `labels`, the `format`
    version, whether training included `gold` data, and the `MatchCounts` under `agreement`.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        suggester: Suggester,
        objective: Objective,
        spans_key: str,
        matches_key: str | None,
        unknown_key: str,
        threshold: float,
        overlap: Overlap,
        abbreviations: bool,
        match_dropout: float,
    ) -> None:
        super().__init__(nlp.vocab, model, name, labels=[], format=_FORMAT_VERSION, gold=False, agreement={})
        self.suggester = suggester
        self.objective = objective
        self.key = spans_key
        self.matches_key = matches_key
        self.unknown_key = unknown_key
        self.threshold = threshold
        self.overlap = overlap
        self.abbreviations = abbreviations
        self.match_dropout = match_dropout

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def __call__(self, doc: Doc) -> Doc:
        # The base method returns None if the error handler suppresses an exception.
        super().__call__(doc)
        return doc

    def predict(self, docs: Iterable[Doc]) -> list[list[Entity]]:
        """Return the entities of each of `docs`, without modifying them."""
        if self.cfg["format"] != _FORMAT_VERSION:
            raise InputError(f"{self.name} was trained by a later release. Upgrade spacy_nested_ds.")
        if not self.labels:
            raise InputError(
                f"{self.name} has no weights. Train it, or source the embedded one: "
                "nlp.add_pipe('span_classifier', source=spacy_nested_ds.load())"
            )
        docs = list(docs)
        # A listener must receive exactly the batch that its upstream encoder received.
        has_listener = any("listener" in layer.name for layer in self.model.walk())
        predictions: dict[int, list[Entity]] = {}
        for batch in [docs] if has_listener else minibatch_by_words(docs, _TOKENS_PER_BATCH):
            predictions.update(zip(map(id, batch), self._predict_entities(batch), strict=True))
        return [predictions[id(doc)] for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Entity]]) -> None:
        for doc, entities in zip(docs, predictions, strict=True):
            write_entities(doc, self.key, entities)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Read the labels from `get_examples`, check that they can be learned, and initialize the model."""
        validate_get_examples(get_examples, "SpanClassifier.initialize")
        self.cfg["labels"] = self._collect_labels(get_examples())
        # As in training, the suggester may need the annotations of upstream components.
        annotating_names = nlp.config["training"]["annotating_components"] if nlp else ()
        upstream_pipes = [nlp.get_pipe(name) for name in annotating_names if nlp and name != self.name]

        def get_annotated_examples() -> Iterator[Example]:
            for example in get_examples():
                for pipe in upstream_pipes:
                    pipe(example.predicted)
                yield example

        if not any(map(self._has_positive_candidate, get_annotated_examples())):
            raise InputError(
                f"No positive span of the training data is among {self.name}'s candidates. "
                "Raise the suggester's max_length, or choose another suggester."
            )
        docs = [
            example.predicted for example in islice(get_annotated_examples(), _INITIALIZATION_SAMPLE_SIZE)
        ]
        self.model.set_dim("nO", len(self.labels), force=True)
        self.model.initialize(X=self._build_batch(docs, align_spans(docs, docs, None, None))[0])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of `examples`, and add the loss to `losses`."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "SpanClassifier.update")
        docs, references = (
            [example.predicted for example in examples],
            [example.reference for example in examples],
        )
        # Only pseudo labels have a group of unknown spans. Gold conventions take precedence in prediction.
        is_gold = [self.unknown_key not in reference.spans for reference in references]
        self.cfg["gold"] = self.cfg["gold"] or any(is_gold)
        matches = apply_match_dropout(examples, self.matches_key, self.labels, self.match_dropout)
        batch, candidates = self._build_batch(docs, matches, is_gold)
        if not len(candidates):
            return losses
        targets = candidates.build_targets(align_spans(docs, references, self.key, self.labels))
        loss_mask = candidates.build_loss_mask(align_spans(docs, references, self.unknown_key, None), targets)
        update_match_counts(
            self.cfg["agreement"], self.labels, matches, candidates.get_match_targets(targets)
        )
        set_dropout_rate(self.model, drop)
        logits, backprop = self.model.begin_update(batch)
        gradient = self.objective.compute_gradient(to_numpy(logits), targets, loss_mask)
        backprop(self.model.ops.asarray2f(gradient))
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += float((gradient**2).sum())
        return losses

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        return score_examples(examples, self.key, self.unknown_key)

    def _collect_labels(self, examples: Iterable[Example]) -> list[str]:
        labels: set[str] = set()
        keys: set[str] = set()
        for example in examples:
            keys.update(example.reference.spans)
            if self.key in example.reference.spans:
                group = example.reference.spans[self.key]
                labels.update(group.attrs.get("labels", ()), (span.label_ for span in group))
        if self.key not in keys:
            raise InputError(
                f"The training data has no span group {self.key!r}; it has {sorted(keys)}. Set {self.name}'s "
                "spans_key, and disable the corpus reader's max_length and gold_preproc, which drop groups."
            )
        if not labels:
            raise InputError(
                f"The training data has no positive span in {self.key!r}. "
                "Check that the lexicon's terms occur in the texts."
            )
        return sorted(labels)

    def _has_positive_candidate(self, example: Example) -> bool:
        docs, references = [example.predicted], [example.reference]
        _, candidates = self._build_batch(docs, align_spans(docs, references, self.matches_key, self.labels))
        return bool(candidates.build_targets(align_spans(docs, references, self.key, self.labels)).any())

    def _build_batch(
        self, docs: list[Doc], matches: numpy.ndarray, is_gold: list[bool] | None = None
    ) -> tuple[SpanBatch, Candidates]:
        """Build the model's input from `docs` and the span array `matches`. `is_gold` is per Doc."""
        ops = self.model.ops
        suggested = self.suggester(docs, ops=ops)
        doc_offsets = numpy.repeat(compute_doc_offsets(docs)[:-1], to_numpy(suggested.lengths))
        spans = to_numpy(suggested.dataXd).reshape(-1, 2) + doc_offsets[:, None]
        candidates = Candidates(spans, matches, len(self.labels))
        is_gold_by_token = numpy.repeat(is_gold or [self.cfg["gold"]] * len(docs), list(map(len, docs)))
        features = candidates.build_match_features(is_gold_by_token)
        return SpanBatch(docs, ops.asarray2i(candidates.spans), ops.asarray2f(features)), candidates

    def _predict_entities(self, docs: list[Doc]) -> list[list[Entity]]:
        labels = self.labels
        batch, candidates = self._build_batch(docs, align_spans(docs, docs, self.matches_key, labels))
        if not len(candidates):
            return [[] for _ in docs]
        scores = self.objective.compute_scores(to_numpy(self.model.predict(batch)))
        candidates.apply_score_floor(scores, compute_score_floors(self.cfg["agreement"], labels))
        doc_offsets = compute_doc_offsets(docs)
        doc_rows = numpy.searchsorted(candidates.spans[:, 0], doc_offsets)
        predictions = []
        for doc, doc_offset, doc_spans, doc_scores in zip(
            docs,
            doc_offsets,
            split_rows(candidates.spans, doc_rows),
            split_rows(scores, doc_rows),
            strict=False,
        ):
            spans = decode_spans(doc_spans - doc_offset, doc_scores, labels, self.threshold, self.overlap)
            predictions.append(build_entities(doc, spans, self.matches_key, self.name, self.abbreviations))
        return predictions
