"""Candidates for the start of the first conjunct (left boundary) and the end of the last (right boundary).

The text outside them is shared: "human | T and B | lymphocytes". Each candidate has a cost that follows from
the spelling around it, and a negative cost is a bonus. A suspended hyphen is one that marks an ellipsis, as
in "alpha- and beta-globin" or "IL-2 and -4".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..text.characters import GREEK_LETTER_NAMES, GREEK_NAME_REGEX, HYPHENS
from ..text.grammar import is_function_word, is_name_suffix
from ..text.offsets import Offsets
from .similarity import classify_word_shape

# A parenthetical belongs to the word before it: "B (Raji)".
_WORD_PATTERN = re.compile(r"\S+(?:\s+\([^()]*\)(?!\S))?")
_HYPHEN_PATTERN = re.compile(rf"(?<=\S)[{HYPHENS}]\s*(?=\w)")
_GREEK_REGEX = f"(?:{GREEK_NAME_REGEX}|[α-ω])"
# A name suffix attached to its stem, and the same type of suffix alone: "STAT1 and 3", "Stat5a and b".
_ATTACHED_SUFFIX_PATTERNS = [
    (re.compile(attached_regex), re.compile(standalone_regex))
    for attached_regex, standalone_regex in [
        (r"(?<=[^\W\d])\d+[A-Za-z]?$", r"\d"),
        (rf"(?<=[A-Z\d]){_GREEK_REGEX}$", rf"{_GREEK_REGEX}$"),
        (r"(?<=\d)[a-z]$", r"[a-z]$"),
    ]
]
_PREFIX_PATTERN = re.compile(
    "anti|auto|bi|cis|di|down|endo|exo|extra|hetero|homo|hyper|hypo|infra|inter|intra|macro|micro|mono|multi"
    "|non|over|para|peri|poly|post|pre|pro|sub|super|supra|tetra|trans|tri|under|uni|up",
    re.IGNORECASE,
)
_MAX_CONJUNCT_WORDS = 6
# The limits, in characters, on the two parts of a word that contains a boundary.
_MIN_PREFIX_LENGTH = 2
_MAX_PREFIX_LENGTH = 11
_MIN_COMBINING_FORM_LENGTH = 4
_MIN_SHARED_STEM_LENGTH = 3

# Costs of left boundaries.
_SUSPENDED_SUFFIX_PAIR_COST = -0.5  # "receptor | 1 and -2"
_UNPAIRED_SUFFIX_COST = 2.0  # "TNF | receptors 1 and 2"
_IGNORED_LEFT_HYPHEN_COST = 1.0  # "human | IL-2 and -4"
_AFTER_FUNCTION_WORD_COST = -0.8  # "cancer of the | ureter or bladder"
_SUSPENDED_LEFT_HYPHEN_COST = -1.0  # "IL|-2 and -4"
_HYPHENATED_SUFFIX_COST = 0.2  # "IL-|2 and 4"
_ATTACHED_SUFFIX_COST = 0.0  # "STAT|1 and 3"
# The cost of a boundary on either side that separates a suffix from its name: "interleukin | 2".
_DETACHED_SUFFIX_COST = 1.0
# Costs of right boundaries.
_IGNORED_RIGHT_HYPHEN_COST = 1.5  # "alpha- and beta-globin | genes"
_SUSPENDED_HYPHEN_BEFORE_WORD_COST = -0.8  # "alpha- and beta|-globin"
_SUSPENDED_HYPHEN_BEFORE_SYMBOL_COST = -0.5  # "alpha- and beta|-IFN"
_UNSUSPENDED_HYPHEN_COST = 0.5  # "alpha and beta|-globin"
_KNOWN_PREFIX_COST = -0.6  # "pre- and post|synaptic"
_COMBINING_FORM_COST = -0.5  # "nephro- and hepato|toxicity"
_ARBITRARY_PREFIX_COST = 1.9
# Breaks ties in favour of longer known prefixes and shorter combining forms.
_PREFIX_CHARACTER_COST = 0.01


class ConjunctBoundary(NamedTuple):
    """The adjacent ends of a conjunct and of the shared text. Only whitespace or a hyphen separates them."""

    conjunct_offset: int
    shared_offset: int
    cost: float


def generate_left_boundaries(
    text: str, first_segment: Offsets, last_segment: Offsets
) -> Iterator[ConjunctBoundary]:
    """Yield the candidate boundaries in `first_segment`."""
    word_offsets = _find_words(text, first_segment)
    words = [text[start:end] for start, end in word_offsets]
    last_text = text[last_segment[0] : last_segment[1]]
    is_suspended = last_text[0] in HYPHENS
    next_word = last_text.lstrip(HYPHENS).split()[0] if last_text.strip(HYPHENS + " ") else ""
    # A name suffix is coordinated with a single word: "TNF receptors | 1 and 2".
    is_suffix_pair = (
        is_name_suffix(next_word)
        and is_name_suffix(words[-1])
        and (is_suspended or classify_word_shape(next_word) == classify_word_shape(words[-1]))
    )
    for index in range(max(0, len(words) - _MAX_CONJUNCT_WORDS), len(words)):
        cost = 0.0
        if is_suffix_pair and index + 1 == len(words):
            if is_suspended:
                cost += _SUSPENDED_SUFFIX_PAIR_COST
        elif is_suffix_pair:
            if is_suspended or next_word == last_text:
                cost += _UNPAIRED_SUFFIX_COST
        elif index:
            if is_suspended:
                cost += _IGNORED_LEFT_HYPHEN_COST
            if is_name_suffix(words[index]) and not is_name_suffix(next_word):
                cost += _DETACHED_SUFFIX_COST
        if index and is_function_word(words[index - 1]) and not is_function_word(words[index]):
            cost += _AFTER_FUNCTION_WORD_COST
        shared_end = word_offsets[index - 1][1] if index else first_segment[0]
        yield ConjunctBoundary(word_offsets[index][0], shared_end, cost)
    start, end = word_offsets[-1]
    for hyphen in _find_hyphens(text, start, end):
        if is_suspended:
            yield ConjunctBoundary(hyphen.start(), hyphen.start(), _SUSPENDED_LEFT_HYPHEN_COST)
        elif is_name_suffix(text[hyphen.end() : end].rstrip(HYPHENS)):
            yield ConjunctBoundary(hyphen.end(), hyphen.end(), _HYPHENATED_SUFFIX_COST)
    for attached_pattern, standalone_pattern in _ATTACHED_SUFFIX_PATTERNS:
        if (suffix := attached_pattern.search(text, start, end)) and standalone_pattern.match(next_word):
            yield ConjunctBoundary(suffix.start(), suffix.start(), _ATTACHED_SUFFIX_COST)


def generate_right_boundaries(
    text: str, first_segment: Offsets, last_segment: Offsets
) -> Iterator[ConjunctBoundary]:
    """Yield the candidate boundaries in `last_segment`."""
    word_offsets = _find_words(text, last_segment)
    is_suspended = text[first_segment[1] - 1] in HYPHENS
    for index, (start, end) in enumerate(word_offsets[:_MAX_CONJUNCT_WORDS]):
        next_start, next_end = word_offsets[index + 1] if index + 1 < len(word_offsets) else (end, end)
        next_word = text[next_start:next_end]
        # The "2" of "interleukin 2" ends a name, but a capital letter may start one: "mouse T cells".
        may_start_name = (
            next_word.isupper()
            and index + 2 < len(word_offsets)
            and not (next_word.startswith("I") or text[start:end].endswith(GREEK_LETTER_NAMES))
        )
        cost = _DETACHED_SUFFIX_COST if is_name_suffix(next_word) and not may_start_name else 0.0
        if is_suspended and text[end - 1] not in HYPHENS:
            cost += _IGNORED_RIGHT_HYPHEN_COST
        yield ConjunctBoundary(end, next_start, cost)
        yield from _generate_hyphen_boundaries(text, start, end, is_suspended)
    if is_suspended:
        first_text = text[first_segment[0] : first_segment[1] - 1]
        yield from _generate_prefix_boundaries(text, first_text, *word_offsets[0])


def _generate_hyphen_boundaries(
    text: str, start: int, end: int, is_suspended: bool
) -> Iterator[ConjunctBoundary]:
    """Yield the right boundaries at the hyphens of the word from `start` to `end`."""
    for hyphen in _find_hyphens(text, start, end):
        next_part = re.split(rf"[{HYPHENS}]", text[hyphen.end() : end])[0]
        if is_name_suffix(next_part) or not next_part[:1].isalpha():
            continue
        if is_suspended:
            cost = (
                _SUSPENDED_HYPHEN_BEFORE_WORD_COST
                if next_part.islower()
                else _SUSPENDED_HYPHEN_BEFORE_SYMBOL_COST
            )
            yield ConjunctBoundary(hyphen.start(), hyphen.end(), cost)
        # The "c" of "c-fos" is not a conjunct.
        elif not (hyphen.start() == start + 1 and text[start].islower()):
            yield ConjunctBoundary(hyphen.start(), hyphen.start(), _UNSUSPENDED_HYPHEN_COST)


def _generate_prefix_boundaries(
    text: str, first_text: str, start: int, end: int
) -> Iterator[ConjunctBoundary]:
    """Yield the right boundaries inside the word from `start` to `end`: "pre- and post|synaptic".

    `first_text` is the first segment without its hyphen. An arbitrary prefix costs so much that it is
    selected only if the resulting member is a term.
    """
    word = re.split(r"[\W\d]", text[start:end])[0]
    first_ending = first_text[-_MIN_PREFIX_LENGTH:]
    if not (first_ending.isalpha() and first_ending.islower() and word[1:].islower()):
        return
    for length in range(_MIN_PREFIX_LENGTH, min(len(word) - _MIN_SHARED_STEM_LENGTH, _MAX_PREFIX_LENGTH) + 1):
        if _PREFIX_PATTERN.fullmatch(word, 0, length):
            cost = _KNOWN_PREFIX_COST - _PREFIX_CHARACTER_COST * length
        elif first_text.endswith("o") and word[length - 1] == "o" and length >= _MIN_COMBINING_FORM_LENGTH:
            cost = _COMBINING_FORM_COST + _PREFIX_CHARACTER_COST * length
        else:
            cost = _ARBITRARY_PREFIX_COST
        yield ConjunctBoundary(start + length, start + length, cost)


def _find_words(text: str, segment: Offsets) -> list[Offsets]:
    return [word.span() for word in _WORD_PATTERN.finditer(text, *segment)]


def _find_hyphens(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Yield the hyphens of the word from `start` to `end` that are not in parentheses."""
    for hyphen in _HYPHEN_PATTERN.finditer(text, start, end):
        if text.count("(", start, hyphen.start()) == text.count(")", start, hyphen.start()):
            yield hyphen
