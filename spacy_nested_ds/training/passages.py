"""Splitting of documents into passages, with their tags and lexicon matches."""

from collections.abc import Iterable, Iterator
from itertools import batched

from spacy.language import Language

from ..formats.document import Document
from ..passage import Passage
from ..spans import MATCHES_KEY, entities
from ..text.cache import get_text
from ..text.offsets import TokenOffsets
from ..text.sentences import find_sentence_starts
from ..text.words import get_tagged_words

# A passage ends at the first sentence boundary after this many characters.
_PASSAGE_LENGTH = 4000
_PASSAGES_PER_MEMORY_ZONE = 100


def tag_passages(nlp: Language, documents: Iterable[Document]) -> Iterator[Passage]:
    """Split `documents` into passages, and annotate them with `nlp` from `create_base_pipeline`."""
    texts = (text for document in documents for text in _split_text(document.text))
    for batch in batched(texts, _PASSAGES_PER_MEMORY_ZONE, strict=False):
        with nlp.memory_zone():
            for doc in nlp.pipe(batch, disable=["bio_sentencizer", "pos_chunker", "coord_splitter"]):
                yield Passage(
                    get_text(doc), get_tagged_words(doc, TokenOffsets(doc)), entities(doc, MATCHES_KEY)
                )


def _split_text(text: str) -> Iterator[str]:
    start = 0
    for boundary in find_sentence_starts(text):
        if boundary - start > _PASSAGE_LENGTH:
            yield text[start:boundary]
            start = boundary
    if text.strip():
        yield text[start:]
