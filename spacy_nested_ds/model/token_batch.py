"""The concatenated tokens of a batch of Docs, as arrays."""

from collections.abc import Callable, Sequence

import numpy
from spacy.attrs import IS_SPACE, ORTH, SPACY
from spacy.tokens import Doc

_MAX_CACHE_SIZE = 1 << 17


class TokenBatch:
    def __init__(self, docs: Sequence[Doc]) -> None:
        self.docs = docs
        tables = [doc.to_array([ORTH, SPACY, IS_SPACE]).reshape(-1, 3) for doc in docs]
        table = numpy.concatenate([numpy.zeros((0, 3), dtype="uint64"), *tables])
        self.orths = table[:, 0]
        self.has_trailing_space, self.is_whitespace = table[:, 1] == 1, table[:, 2] == 1
        self.doc_offsets = compute_doc_offsets(docs)

    def get_doc_indices(self, token_indices: numpy.ndarray) -> numpy.ndarray:
        """Return the index of the Doc that contains each of `token_indices`."""
        return numpy.searchsorted(self.doc_offsets, token_indices, side="right") - 1


def compute_doc_offsets(docs: Sequence[Doc]) -> numpy.ndarray:
    """Return the index of the first token of each of `docs`, followed by the total token count."""
    return numpy.cumsum([0, *map(len, docs)])


class LexemeFeatureCache:
    """Caches the result of `compute_features` by each word's hash, which is equal in every vocabulary."""

    def __init__(self, compute_features: Callable[[str], Sequence[int]], dtype: str) -> None:
        self._compute_features = compute_features
        self._dtype = dtype
        self._cache: dict[int, bytes] = {}

    def get_features(self, tokens: TokenBatch) -> numpy.ndarray:
        """Return a writable array with a row for each of `tokens`, which must not be empty."""
        if len(self._cache) > _MAX_CACHE_SIZE:
            self._cache = {}
        cache, orths = self._cache, tokens.orths.tolist()
        rows = list(map(cache.get, orths))
        if None in rows:
            missing = [index for index, row in enumerate(rows) if row is None]
            for index, doc_index in zip(
                missing, tokens.get_doc_indices(numpy.array(missing)).tolist(), strict=True
            ):
                if (orth := orths[index]) not in cache:
                    word = tokens.docs[doc_index].vocab.strings[orth]
                    cache[orth] = numpy.array(self._compute_features(word), dtype=self._dtype).tobytes()
                rows[index] = cache[orth]
        return numpy.frombuffer(bytearray().join(rows), dtype=self._dtype).reshape(len(rows), -1)  # type: ignore[arg-type]
