"""Conversion of span groups to span arrays.

A span array has a row (start, end, label index) for each span. Its indices refer to the concatenated tokens
of a batch of Docs.
"""

from collections.abc import Sequence

import numpy
from spacy.attrs import ORTH
from spacy.tokens import Doc
from spacy.training import Example

from ..text.offsets import TokenOffsets

# All matches of an example are dropped this many times less often than a single match.
_EXAMPLE_DROPOUT_DIVISOR = 3


def align_spans(
    docs: Sequence[Doc], annotated_docs: Sequence[Doc], key: str | None, labels: Sequence[str] | None
) -> numpy.ndarray:
    """Return the span group `key` of `annotated_docs` as a span array over the tokens of `docs`.

    Spans with a label outside `labels` are omitted. If `labels` is None, every span gets label index 0.
    """
    label_indices = {label: index for index, label in enumerate(labels or ())}
    rows, doc_offset = [], 0
    for doc, annotated_doc in zip(docs, annotated_docs, strict=True):
        token_offsets = None if _has_same_tokens(doc, annotated_doc) else TokenOffsets(doc)
        for span in annotated_doc.spans.get(key, ()):
            start, end = (
                token_offsets.to_token_range(span.start_char, span.end_char)
                if token_offsets
                else (span.start, span.end)
            )
            label_index = 0 if labels is None else label_indices.get(span.label_)
            if label_index is not None and start < end:
                rows.append((doc_offset + start, doc_offset + end, label_index))
        doc_offset += len(doc)
    return numpy.array(rows, dtype="int64").reshape(-1, 3)


def apply_match_dropout(
    examples: Sequence[Example], matches_key: str | None, labels: Sequence[str], match_dropout: float
) -> numpy.ndarray:
    """Return the matches of `examples` as a span array, dropping each with probability `match_dropout`.

    If the matches are read from an example's reference, all are dropped with probability `match_dropout / 3`.
    """
    is_dropped = numpy.random.random(len(examples)) < match_dropout / _EXAMPLE_DROPOUT_DIVISOR
    annotated_docs = [
        example.predicted if matches_key in example.predicted.spans or drop_all else example.reference
        for example, drop_all in zip(examples, is_dropped, strict=True)
    ]
    matches = align_spans([example.predicted for example in examples], annotated_docs, matches_key, labels)
    return matches[numpy.random.random(len(matches)) >= match_dropout]


def _has_same_tokens(doc: Doc, other: Doc) -> bool:
    return doc is other or doc.to_array(ORTH).tobytes() == other.to_array(ORTH).tobytes()
