"""The compiled lexicon."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate, chain
from math import inf
from typing import Any, NamedTuple

import marisa_trie

from ..caching import memoize
from ..errors import InputError
from .bloom_filter import PREFIX_LENGTH, BloomFilter
from .exact_matching import add_plurals, filter_exact_terms
from .match_validation import filter_matching_terms
from .normalization import SUBTOKEN_PATTERN, normalize_subtoken, normalize_term
from .term_table import Term

# The trie stores each term as KEY \x01 TERM \x01 LABEL \x01 CONCEPT, and metadata as \x02 NAME \x02 VALUE.
_FIELD_SEPARATOR = "\x01"
_METADATA_PREFIX = "\x02"
# A file consists of a line with the version, a line with the Bloom filter's size, the filter and the trie.
_MAGIC = b"spacy_nested_ds lexicon "
_FORMAT_VERSION = b"1"
_SUBTOKEN_SPLIT_PATTERN = re.compile(f"({SUBTOKEN_PATTERN.pattern})")


class Match(NamedTuple):
    """An occurrence in a text, with one term for each label and concept that it may have."""

    start: int
    end: int
    terms: tuple[Term, ...]


# Takes all fields as one tuple, and is twice as fast as calling `Match`.
_create_match = partial(tuple.__new__, Match)


class Lexicon:
    """A searchable set of terms. Iterating over it yields them."""

    def __init__(self, trie: marisa_trie.Trie, bloom_filter: BloomFilter) -> None:
        self._bloom_filter = bloom_filter
        self._trie = trie
        self._max_key_length = int(self._read_metadata("longest")[0])
        self._filter_terms = filter_exact_terms if self._read_metadata("literal") else filter_matching_terms
        self._has_exclusions = "" in self._read_metadata("label")
        self._lookup_cached = memoize(self._lookup_uncached)

    @classmethod
    def compile(cls, terms: Iterable[Term], literal: bool = False, excluded: Iterable[str] = ()) -> Lexicon:
        """Compile `terms`. With `literal`, matching follows the rules of `exact_matching`.

        A surface form of an `excluded` term never matches. These are stored as terms with an empty label.
        """
        entries: list[str] = []
        labels, keys = set(), set()
        terms = chain(terms, (Term(text, "") for text in excluded))
        for text, label, concept in add_plurals(terms) if literal else terms:
            if key := normalize_term(text):
                entries.append(_FIELD_SEPARATOR.join((key, text, label, concept or "")))
                keys.add(key)
                labels.add(label)
        entries += (_format_metadata("label", label) for label in labels)
        entries.append(_format_metadata("longest", max(map(len, keys), default=0)))
        if literal:
            entries.append(_format_metadata("literal"))
        return cls(marisa_trie.Trie(entries), BloomFilter.compile(keys))

    @classmethod
    def from_bytes(cls, data: bytes, location: str = "The data") -> Lexicon:
        """Deserialize the output of `to_bytes`. Error messages refer to `data` as `location`."""
        header, size_line, body = [*data.split(b"\n", 2), b"", b""][:3]
        if not header.startswith(_MAGIC):
            raise InputError(f"{location} is not a compiled lexicon.")
        if header != _MAGIC + _FORMAT_VERSION:
            raise InputError(f"{location} was compiled by a later release. Upgrade spacy_nested_ds.")
        try:
            filter_size = int(size_line)
            return cls(marisa_trie.Trie().frombytes(body[filter_size:]), BloomFilter(body[:filter_size]))
        except RuntimeError, ValueError:
            raise InputError(f"{location} is corrupt. Restore it, or compile the lexicon again.") from None

    def to_bytes(self) -> bytes:
        filter_data = self._bloom_filter.data
        return _MAGIC + _FORMAT_VERSION + b"\n%d\n" % len(filter_data) + filter_data + self._trie.tobytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Lexicon.from_bytes, (self.to_bytes(),)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(filter(None, self._read_metadata("label"))))

    def __iter__(self) -> Iterator[Term]:
        for entry in self._trie.iterkeys():
            if _FIELD_SEPARATOR in entry:
                _, text, label, concept = entry.split(_FIELD_SEPARATOR)
                if label:
                    yield Term(text, label, concept or None)

    def lookup(self, surface: str) -> tuple[Term, ...]:
        """Return the terms that match the whole of `surface`, one for each label and concept."""
        return (
            self._lookup_cached(surface) if 0 < len(normalize_term(surface)) <= self._max_key_length else ()
        )

    def find_matches(self, text: str, starting_before: float = inf) -> Iterator[Match]:
        """Yield all matches in `text`, nested and crossing, that start before offset `starting_before`."""
        # Gaps and subtokens alternate, so subtoken i runs from text_offsets[2i] to text_offsets[2i + 1].
        parts = _SUBTOKEN_SPLIT_PATTERN.split(text)
        text_offsets = list(accumulate(map(len, parts)))
        keys = list(map(normalize_subtoken, parts[1::2]))
        normalized = _replace_reserved_characters("".join(keys))
        key_offsets = list(accumulate(map(len, keys), initial=0))
        for start_index, end_index in self._find_candidate_ranges(normalized, key_offsets):
            if (start := text_offsets[2 * start_index]) >= starting_before:
                break
            end = text_offsets[2 * end_index - 1]
            surface = text[start:end]
            if (terms := self._lookup_cached(surface)) and not _contains_blank_line(surface):
                yield _create_match((start, end, terms))

    def is_excluded(self, surface: str) -> bool:
        return self._has_exclusions and bool(
            self._find_terms(surface, normalize_term(surface), excluded=True)
        )

    def _find_candidate_ranges(self, normalized: str, offsets: list[int]) -> Iterator[tuple[int, int]]:
        """Yield the subtoken ranges that may be keys. Those beyond `PREFIX_LENGTH` are found in the trie."""
        for start_index, end_index in self._bloom_filter.find_candidate_ranges(normalized, offsets):
            yield start_index, end_index
            if offsets[end_index] - offsets[start_index] >= PREFIX_LENGTH:
                for index in range(end_index + 1, len(offsets)):
                    if not any(self._trie.iterkeys(normalized[offsets[start_index] : offsets[index]])):
                        break
                    if offsets[index] > offsets[index - 1]:
                        yield start_index, index

    def _lookup_uncached(self, surface: str) -> tuple[Term, ...]:
        key = normalize_term(surface)
        if _replace_reserved_characters(key) != key or self.is_excluded(surface):
            return ()
        return self._find_terms(surface, key, excluded=False)

    def _find_terms(self, surface: str, key: str, excluded: bool) -> tuple[Term, ...]:
        """Return the terms under `key` that match `surface`: the excluded ones, or else the labelled ones."""
        rows = sorted(
            [entry.split(_FIELD_SEPARATOR)[1:] for entry in self._trie.keys(key + _FIELD_SEPARATOR)]
        )
        terms = [
            Term(text, label, concept or None) for text, label, concept in rows if excluded != bool(label)
        ]
        return self._filter_terms(surface, terms) if terms else ()

    def _read_metadata(self, name: str) -> list[str]:
        prefix = _format_metadata(name)
        return [entry.removeprefix(prefix) for entry in self._trie.iterkeys(prefix)]


def _format_metadata(name: str, value: object = "") -> str:
    return f"{_METADATA_PREFIX}{name}{_METADATA_PREFIX}{value}"


def _replace_reserved_characters(key: str) -> str:
    """Replace the characters that would let a trie query match stored fields or metadata."""
    return key.replace(_FIELD_SEPARATOR, " ").replace(_METADATA_PREFIX, " ").replace("\0", " ")


def _contains_blank_line(surface: str) -> bool:
    return "\n" in surface and any(not line.strip() for line in surface.split("\n"))
