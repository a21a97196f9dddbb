"""Detection of abbreviation definitions, by the algorithm of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.match_validation import filter_matching_terms
from ..lexicon.normalization import SUBTOKEN_PATTERN
from ..lexicon.term_table import Term
from ..text.characters import normalize_unicode
from ..text.grammar import is_function_word, is_symbol
from ..text.offsets import Offsets

_SHORT_FORM_PATTERN = re.compile(
    r"[(\[]\s*([^\W_][^\s()\[\],;]{1,11}(?:\s[^\s()\[\],;]{1,7}){0,2})\s*[)\],;]"
)
_CLAUSE_END_PATTERN = re.compile(r"[;:()\[\]]|[.?!]\s")
_SAME_CASE_RUN_PATTERN = re.compile(r"[A-Z]+|[a-z]+|.")
_MIN_SHORT_FORM_LENGTH = 2
_MAX_LONG_FORM_LENGTH = 200
# For a short form of n characters, a long form has at most min(n + 5, 2n) words.
_MAX_EXTRA_WORDS = 5
_MAX_WORDS_PER_CHARACTER = 2
# An occurrence may contain separators. For a key of n characters, it is searched for in 3n + 20.
_SEARCH_WINDOW_FACTOR = 3
_SEARCH_WINDOW_MARGIN = 20


class Definition(NamedTuple):
    short_form: Offsets
    long_form: Offsets


@lru_cache(maxsize=32)
def find_definitions(text: str) -> tuple[Definition, ...]:
    """Return each "long form (SHORT)" whose long form contains the short form's characters in order."""
    definitions = []
    for match in _SHORT_FORM_PATTERN.finditer(text):
        short_form = match[1]
        if not (is_symbol(short_form.split()[0]) or short_form[0].isupper() and " " not in short_form):
            continue
        window = text[max(0, match.start() - _MAX_LONG_FORM_LENGTH) : match.start()]
        clause = _CLAUSE_END_PATTERN.split(window)[-1]
        end = match.start() - (len(clause) - len(clause.rstrip()))
        if length := _find_long_form_length(short_form, clause.rstrip()):
            definitions.append(Definition(match.span(1), (end - length, end)))
    return tuple(definitions)


def find_short_forms(text: str, short_forms: Iterable[str]) -> Iterator[tuple[Offsets, str]]:
    """Yield each case-sensitive occurrence of `short_forms` in `text`, singular or plural, with its form."""
    for short_form in short_forms:
        expected_key = _normalize_short_form(short_form)
        window_length = _SEARCH_WINDOW_FACTOR * len(expected_key) + _SEARCH_WINDOW_MARGIN
        prefix = _SAME_CASE_RUN_PATTERN.findall(short_form.removesuffix("s"))[0]
        start = text.find(prefix)
        while start >= 0:
            if not text[start - 1 : start].isalnum():
                for subtoken in SUBTOKEN_PATTERN.finditer(text, start, start + window_length):
                    surface = text[start : subtoken.end()]
                    key = _normalize_short_form(surface)
                    if key == expected_key and _matches_short_form(surface, short_form):
                        yield (start, subtoken.end()), short_form
                    if key == expected_key or not expected_key.startswith(key):
                        break
            start = text.find(prefix, start + 1)


def _matches_short_form(surface: str, short_form: str) -> bool:
    return surface == short_form or (
        "\n\n" not in surface and bool(filter_matching_terms(surface, [Term(short_form, short_form)]))
    )


@lru_cache(maxsize=1 << 14)
def _normalize_short_form(short_form: str) -> str:
    """Remove separators and a plural ending. Case is kept."""
    return "".join(SUBTOKEN_PATTERN.findall(normalize_unicode(short_form))).removesuffix("s")


def _find_long_form_length(short_form: str, clause: str) -> int:
    """Return the length of the shortest suffix of `clause` that `short_form` abbreviates, or 0."""
    unmatched = list(filter(str.isalnum, _normalize_short_form(short_form).lower()))
    if len(unmatched) < _MIN_SHORT_FORM_LENGTH:
        return 0
    # One item for each character of the clause, so that indices remain offsets. "β" becomes the item "beta".
    items = (
        clause.lower() if clause.isascii() else [normalize_unicode(character).lower() for character in clause]
    )
    offset = len(clause)
    while unmatched and offset:
        offset -= 1
        item = items[offset]
        if item and unmatched[-len(item) :] == list(item):
            # The first character of the short form must match the start of a word.
            if len(unmatched) == len(item) and offset and clause[offset - 1].isalnum():
                continue
            del unmatched[-len(item) :]
    words, length = clause[offset:].split(), len(clause) - offset
    character_count = sum(map(str.isalnum, short_form))
    max_word_count = min(character_count + _MAX_EXTRA_WORDS, _MAX_WORDS_PER_CHARACTER * character_count)
    if unmatched or len(words) > max_word_count or short_form in words or is_function_word(words[0]):
        return 0
    return length if length > len(short_form) else 0
