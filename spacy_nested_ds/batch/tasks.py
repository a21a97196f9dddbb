"""Batching of documents, and the functions that an executor applies to a batch."""

from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language

from ..entity import Entity
from ..formats.document import Document
from ..formats.jsonl import format_record
from ..pipeline.assembly import get_output_key
from ..spans import entities

_CHARACTERS_PER_BATCH = 50_000
_MAX_DOCUMENTS_PER_BATCH = 256

Batch = list[Document]
type BatchFunction[Result] = Callable[[Language, Batch], Result]


def create_batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """Group `documents` into batches of about `_CHARACTERS_PER_BATCH` characters.

    Floating-point results depend on batch composition, so batches must not depend on the worker count.
    """
    batch, character_count = [], 0
    for document in documents:
        batch.append(document)
        character_count += len(document.text)
        if character_count >= _CHARACTERS_PER_BATCH or len(batch) == _MAX_DOCUMENTS_PER_BATCH:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch


def predict_entities(nlp: Language, batch: Batch) -> list[tuple[Document, list[Entity]]]:
    """Return each document of `batch` with the entities that `nlp` finds in it."""
    key = get_output_key(nlp)
    # The memory zone frees the strings that this batch adds to the vocabulary.
    with nlp.memory_zone():
        docs = nlp.pipe(document.text for document in batch)
        return [(document, entities(doc, key)) for document, doc in zip(batch, docs, strict=True)]


def predict_records(nlp: Language, batch: Batch) -> list[bytes]:
    """Return the JSON line of each document of `batch`, with the entities that `nlp` finds in it."""
    return [
        format_record(document.id, document.text, predicted)
        for document, predicted in predict_entities(nlp, batch)
    ]
