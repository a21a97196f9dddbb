"""Word frequencies in raw text, as evidence of whether a name is safe to match."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_nested_ds.lexicon.normalization import normalize_term
from spacy_nested_ds.text.grammar import MAX_SHORT_SYMBOL_LENGTH, is_name_suffix, is_symbol

_WORD_PATTERN = re.compile(r"\w+(?:[-./]\w+)*")
_MOLECULAR_WEIGHT_PATTERN = re.compile(r"[\d.]+[- ]?k(?:Da?)?", re.IGNORECASE)
_PROTEIN_ENDING_PATTERN = re.compile(r"[a-z]{5}(?:in|ase)$")
# A shorter name is accepted only if it is an alphabetic symbol.
_MIN_NAME_LENGTH = 3
# A name is a common word if more than this share of its occurrences are in lower case.
_MAX_LOWERCASE_SHARE = 2 / 3
# Requirements for a collocation: its count, its share of the name's occurrences, and the name's length.
_MIN_COLLOCATION_COUNT = 5
_MIN_COLLOCATION_SHARE = 1 / 3
_MIN_COLLOCATION_NAME_LENGTH = 4


class CorpusFrequencies:
    """The counts of the normalized words and bigrams in `texts`. A text's last word is not counted."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        self._lowercase_counts: Counter[str] = Counter()
        self._bigram_counts: Counter[tuple[str, str]] = Counter()
        surface_bigrams = Counter(
            bigram for text in texts for bigram in pairwise(_WORD_PATTERN.findall(text))
        )
        for (word, next_word), count in surface_bigrams.items():
            key = normalize_term(word)
            self._counts[key] += count
            self._lowercase_counts[key] += count if word.islower() else 0
            self._bigram_counts[key, normalize_term(next_word)] += count

    def get_count(self, name: str) -> int:
        return self._counts[normalize_term(name)]

    def is_ambiguous(self, name: str) -> bool:
        """Return whether `name` is indistinguishable from a common word, a number or a unit."""
        key = normalize_term(name)
        if (
            len(key) < 2
            or not any(map(str.isalpha, key))
            or is_name_suffix(name.lower())
            or is_name_suffix(name)
        ):
            return True
        if not name.isalpha():
            return len(key) < _MIN_NAME_LENGTH or _MOLECULAR_WEIGHT_PATTERN.fullmatch(name) is not None
        # The matcher is case-sensitive for short symbols.
        if (is_symbol(name) and len(name) <= MAX_SHORT_SYMBOL_LENGTH) or _PROTEIN_ENDING_PATTERN.search(name):
            return False
        lowercase_share = self._lowercase_counts[key] / max(1, self._counts[key])
        return (
            len(name) < _MIN_NAME_LENGTH
            or name.lower() in STOP_WORDS
            or lowercase_share > _MAX_LOWERCASE_SHARE
        )

    def is_collocation(self, name: str, next_word: str) -> bool:
        """Return whether `next_word` often follows `name`, as "cells" follows "Jurkat"."""
        key = normalize_term(name)
        count = self._bigram_counts[key, normalize_term(next_word)]
        return (
            count >= _MIN_COLLOCATION_COUNT
            and count / self._counts[key] > _MIN_COLLOCATION_SHARE
            and len(key) >= _MIN_COLLOCATION_NAME_LENGTH
        )
