"""Rejection of surface forms that have a term's normalized key but are a different word or symbol."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..text.characters import GREEK_NAME_REGEX, HYPHENS, normalize_unicode
from ..text.grammar import MAX_SHORT_SYMBOL_LENGTH, is_function_word, is_name_suffix, is_symbol
from .normalization import SUBTOKEN_PATTERN, normalize_subtoken
from .term_table import Term

# Up to two syllables that are possible in English: "cat" and "aids", but not "tnf", "dna" or "egfr".
_PRONOUNCEABLE_PATTERN = re.compile(
    r"(?:[bcfgps]l|[bcdfgpt]r|[cpstw]h|s[ckmnptw]|[^aeiou])?[aeiouy]+"
    r"(?:[^aeioujqv]|ll|ss|ck|[lnrs][dkt]|[cst]h|mp|ng|rm|[^aeiou][aeiouy])?s?"
)
_GREEK_NAME_PATTERN = re.compile(GREEK_NAME_REGEX, re.IGNORECASE)
_MAX_CAPITAL_SUFFIX_LENGTH = 3
_MIN_COMMON_WORD_LENGTH = 3
# A common word of up to this length may be a different name when it is written as a symbol: "cat", "CAT".
_MAX_CASE_SENSITIVE_WORD_LENGTH = 4
# Two symbols of at least this length match in any case: "NF-kB", "NFKB".
_MIN_CASE_INSENSITIVE_SYMBOL_LENGTH = 4


class _Segmentation(NamedTuple):
    subtokens: list[str]
    # Maps each subtoken boundary, as an offset in the key, to (left subtoken, separator, right subtoken).
    boundaries: dict[int, tuple[str, str, str]]

    @property
    def characters(self) -> str:
        return "".join(self.subtokens)


def filter_matching_terms(surface: str, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Return the `terms` that match `surface`, one for each label and concept. All must have its key.

    Among terms that differ only by case ("Beta1-Tubulin", "beta1-tubulin"), an exact match takes precedence.
    """
    if len(terms) == 1 and terms[0].text == surface:
        return tuple(terms)
    surface_segments = _split_subtokens(surface)
    candidates = [
        (term, segments.characters)
        for term in terms
        if _has_compatible_separators(segments := _split_subtokens(term.text), surface_segments)
        and _has_compatible_case(segments, surface_segments)
    ]
    surface_characters = surface_segments.characters
    if any(characters == surface_characters for _, characters in candidates):
        candidates = [
            (term, characters)
            for term, characters in candidates
            if characters == surface_characters or characters.lower() != surface_characters.lower()
        ]
    unique_terms = {(term.label, term.concept): term for term, _ in candidates}
    linked_labels = {label for label, concept in unique_terms if concept}
    return tuple(term for term in unique_terms.values() if term.concept or term.label not in linked_labels)


def _split_subtokens(text: str) -> _Segmentation:
    subtokens: list[str] = []
    boundaries = {}
    key_offset = previous_end = 0
    for match in SUBTOKEN_PATTERN.finditer(text):
        subtoken = normalize_unicode(match[0])
        if subtokens:
            boundaries[key_offset] = (subtokens[-1], text[previous_end : match.start()], subtoken)
        subtokens.append(subtoken)
        key_offset, previous_end = key_offset + len(normalize_subtoken(match[0])), match.end()
    return _Segmentation(subtokens, boundaries)


def _has_compatible_separators(term: _Segmentation, surface: _Segmentation) -> bool:
    """Allow added and omitted separators, except as in "act in" for "actin" or "IL-1 2" for "IL-12"."""
    for key_offset in term.boundaries.keys() ^ surface.boundaries.keys():
        left, separator, right = term.boundaries.get(key_offset) or surface.boundaries[key_offset]
        if left[-1:].isdigit() and right[:1].isdigit():
            return False
        if key_offset in term.boundaries:
            # "cycling" does not match "Cyclin G".
            is_capital_suffix = right[:1].isupper() and len(right) <= _MAX_CAPITAL_SUFFIX_LENGTH
            if is_capital_suffix and _is_common_word(surface.characters):
                return False
            continue
        if separator.strip()[:1] in tuple(HYPHENS) or not (left + right).isalnum():
            continue
        if is_function_word(left) or is_function_word(right):
            return False
        if right.isdigit() and _is_common_word(left) and is_symbol(term.subtokens[0].rstrip("0123456789")):
            return False
        if _is_common_word(right) and not (
            is_name_suffix(right) or _GREEK_NAME_PATTERN.fullmatch(left) or is_symbol(left)
        ):
            return False
    return True


def _has_compatible_case(term: _Segmentation, surface: _Segmentation) -> bool:
    """Ignore case, unless it distinguishes a symbol from a word: "WAS" and "was", "CAT" and "cat"."""
    term_text, surface_text = term.characters, surface.characters
    if term_text == surface_text:
        return True
    for index in (0, -1):
        if is_function_word(surface.subtokens[index]) and term.subtokens[index].isupper():
            return False
    if len(surface.subtokens) == 1 and is_function_word(surface_text):
        return False
    length = len(term_text)
    if (
        not term_text.isalpha()
        or length > MAX_SHORT_SYMBOL_LENGTH
        or _GREEK_NAME_PATTERN.search(term_text, 2)
    ):
        return True
    if all(map(_is_common_word, term.subtokens)) and length >= _MIN_COMMON_WORD_LENGTH:
        if length > _MAX_CASE_SENSITIVE_WORD_LENGTH or not is_symbol(surface_text):
            return True
        # "tnf" and "Tnf" can only mean "TNF", but "Csa" is not "CsA".
        is_pronounceable = _PRONOUNCEABLE_PATTERN.fullmatch(term_text.lower())
        return not is_pronounceable and (term_text.islower() or surface_text.isupper())
    if len(term.subtokens) > 1 and len(surface.subtokens) > 1:
        return True
    if term_text.removesuffix("s") == surface_text.removesuffix("s"):
        # "DCs" is the plural of "DC", but "As" is not the plural of "A".
        return min(length, len(surface_text)) > 1
    return (
        length == len(surface_text) >= _MIN_CASE_INSENSITIVE_SYMBOL_LENGTH
        and is_symbol(term_text)
        and is_symbol(surface_text)
    )


def _is_common_word(word: str) -> bool:
    return word.isalpha() and (word.islower() or word[1:].islower())
