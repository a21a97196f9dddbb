"""The conjunct alignment of Sawada et al., as a `method` of `coord_splitter`."""

from functools import cache, partial

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ..coordination.splitting import MentionSplitter, SplittingMethod
from ..entity import Entity, Fragments
from ..text.cache import get_text
from ..text.offsets import TokenOffsets
from ..text.words import Word, get_tagged_words
from .conjunct_alignment import ALIGNED_CONJUNCTIONS, find_conjuncts
from .word_vectors import VectorFunction


@registry.misc("spacy_nested_ds.alignment_splitting.v1")
def build_alignment_splitting(vectors: VectorFunction, skip: float) -> SplittingMethod:
    """Split a mention in two at its last "and" or "or", by aligning `vectors` with gap score `skip`."""
    return partial(_build_splitter, vectors, skip)


def get_alignment_words(doc: Doc) -> list[Word]:
    """Return each token that belongs to a word. The parts of a compound are tagged as nouns."""
    text, token_offsets = get_text(doc), TokenOffsets(doc)
    tokens = []
    for word in get_tagged_words(doc, token_offsets):
        for index in range(*token_offsets.to_token_range(word.start, word.end)):
            start, end = token_offsets.to_character_range(index, index + 1)
            tokens.append(
                Word(start, end, text[start:end], word.tag if word.text == text[start:end] else "NN")
            )
    return tokens


def compute_word_vectors(
    vectors: VectorFunction, nlp: Language, doc: Doc, words: list[Word]
) -> numpy.ndarray:
    """Return a vector for each of `words`, which come from `get_alignment_words(doc)`."""
    return vectors(nlp, doc)[numpy.searchsorted(TokenOffsets(doc).starts, [word.start for word in words])]


def _build_splitter(vectors: VectorFunction, skip: float, nlp: Language, doc: Doc) -> MentionSplitter:
    words = get_alignment_words(doc)
    word_starts, tags = numpy.array([word.start for word in words]), [word.tag for word in words]
    get_word_vectors = cache(partial(compute_word_vectors, vectors, nlp, doc, words))

    def split_mention(mention: Entity) -> list[Fragments] | None:
        start_index, end_index = numpy.searchsorted(word_starts, (mention.start, mention.end)).tolist()
        conjunction_indices = [
            index for index in range(start_index, end_index) if words[index].text in ALIGNED_CONJUNCTIONS
        ]
        if not conjunction_indices:
            return None
        conjuncts = find_conjuncts(
            tags, get_word_vectors(), conjunction_indices[-1], (start_index, end_index), skip
        )
        if not conjuncts:
            return None
        (left_start, left_end), (right_start, right_end) = conjuncts
        members = (
            [(start_index, left_end), (right_end, end_index)],
            [(start_index, left_start), (right_start, end_index)],
        )
        return [
            tuple((words[start].start, words[end - 1].end) for start, end in ranges if start < end)
            for ranges in members
        ]

    return split_mention
