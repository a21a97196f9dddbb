"""The similarity of two conjuncts, which tend to have similar first words, last words and lengths."""

import re
from functools import lru_cache
from typing import Literal

from ..text.characters import GREEK_LETTER_NAMES, normalize_unicode
from ..text.grammar import is_name_suffix, is_symbol

WordShape = Literal["number", "letter", "greek", "symbol", "word"]

# The similarity of two words. Two characters at the end of a word or the start of a symbol are compared.
_AFFIX_LENGTH = 2
_IDENTICAL_SIMILARITY = 1.2
_SAME_ENDING_WORDS_SIMILARITY = 0.8
_WORDS_SIMILARITY = 0.5
_SAME_PREFIX_SYMBOLS_SIMILARITY = 1.0
_SYMBOLS_SIMILARITY = 0.7
_SAME_SHAPE_SUFFIXES_SIMILARITY = 1.0
_SYMBOL_AND_WORD_SIMILARITY = 0.1
_SUFFIX_AND_WORD_SIMILARITY = -0.3
_OTHER_SHAPES_SIMILARITY = 0.2
# The penalties for each word of the conjuncts' difference in length, and of their total length.
_LENGTH_DIFFERENCE_PENALTY = 0.2
_LENGTH_PENALTY = 0.05


@lru_cache(maxsize=1 << 14)
def classify_word_shape(word: str) -> WordShape:
    """Classify `word`. A compound is classified by its last part."""
    *stem, last_part = re.split(r"[-/]", normalize_unicode(word).strip("-+,"))
    if not is_name_suffix(last_part):
        return "symbol" if is_symbol(last_part) or (stem and len(stem[-1]) == 1) else "word"
    if stem:
        return "symbol"
    return (
        "number"
        if last_part[0].isdigit()
        else "greek"
        if last_part.startswith(GREEK_LETTER_NAMES)
        else "letter"
    )


def compute_conjunct_similarity(first_words: list[str], second_words: list[str]) -> float:
    start_similarity = _compute_word_similarity(first_words[0], second_words[0])
    end_similarity = _compute_word_similarity(first_words[-1], second_words[-1])
    return (
        (start_similarity + end_similarity) / 2
        - _LENGTH_DIFFERENCE_PENALTY * abs(len(first_words) - len(second_words))
        - _LENGTH_PENALTY * (len(first_words) + len(second_words))
    )


def _compute_word_similarity(first: str, second: str) -> float:
    shapes = {classify_word_shape(first), classify_word_shape(second)}
    first, second = first.lower(), second.lower()
    if first == second:
        return _IDENTICAL_SIMILARITY
    if shapes == {"word"}:
        has_same_ending = first[-_AFFIX_LENGTH:] == second[-_AFFIX_LENGTH:]
        return _SAME_ENDING_WORDS_SIMILARITY if has_same_ending else _WORDS_SIMILARITY
    if shapes == {"symbol"}:
        has_same_prefix = first[:_AFFIX_LENGTH] == second[:_AFFIX_LENGTH]
        return _SAME_PREFIX_SYMBOLS_SIMILARITY if has_same_prefix else _SYMBOLS_SIMILARITY
    if len(shapes) == 1:
        return _SAME_SHAPE_SUFFIXES_SIMILARITY
    if shapes == {"symbol", "word"}:
        return _SYMBOL_AND_WORD_SIMILARITY
    return _SUFFIX_AND_WORD_SIMILARITY if "word" in shapes else _OTHER_SHAPES_SIMILARITY
