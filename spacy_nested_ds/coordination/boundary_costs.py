"""Lexical costs of conjunct boundaries: how plausible the shared words are beside the non-adjacent conjunct.

A negative cost is a bonus.
"""

import re
from collections.abc import Sequence

from ..lexicon.lexicon import Lexicon
from ..text.characters import HYPHENS
from ..text.grammar import CONJUNCTIONS, is_function_word, is_name_suffix
from .similarity import classify_word_shape

_WORD_PART_PATTERN = re.compile(r"[^\W_]+")
_ADJECTIVE_PATTERN = re.compile(r"[a-z]{3}(?:al|ic|ous|ar|oid|ive|ary|rine|ant)$")
_MIN_COMMON_WORD_LENGTH = 4
# These nouns form a compound with the head word that follows them: "cell lines", "gene families".
_COMPOUND_HEAD_MODIFIERS = frozenset(
    "cell gene family precursor progenitor response expression reporter adhesion".split()
)
# Each of these is a whole conjunct only when it is coordinated with another of them.
_CONTRASTIVE_ADJECTIVES = frozenset(
    """
    left right central internal external upper lower anterior posterior early late proximal distal
    superior inferior medial lateral
    """.split()
)
_QUANTIFIERS = frozenset("other several multiple one two three four five six".split())
_SPECIES_MODIFIERS = frozenset("human murine mouse rat bovine chicken".split())

_REPEATED_WORD_COST = 1.5  # "pre-B | B cells"
# Costs of left boundaries.
_PARALLEL_START_COST = -0.5  # "MHC | class I and class II", "SV40 | early and late promoters"
_SHARED_NAME_STEM_COST = -0.5  # "caspases | 3 and 8"
_BROKEN_NAME_COST = 0.6  # "tumor necrosis factor | alpha and IL-6", "T | lymphoid and monocytic cells"
_UNPAIRED_SPECIES_COST = 1.5  # "EBV-negative Burkitt | lymphoma and human kidney cells"
_SHARED_SPECIES_COST = -0.2  # "murine | stem and mast cells"
_SHARED_SPECIES_BEFORE_LETTER_COST = -1.2  # "murine | T and mast cells", in addition
_SHARED_MODIFIER_BEFORE_LETTER_COST = -0.7  # "activated | T and natural killer cells"
# Costs of right boundaries.
_BROKEN_PHRASE_COST = 2.0  # "head | and neck cancers", "interleukin | (IL)-8 promoters"
_UNPAIRED_QUANTIFIER_COST = 1.5  # "TF and other | inflammatory genes"
_UNPAIRED_CONTRAST_COST = 0.8  # "sagittal and left | transverse sinus"
_UNSHARED_LETTER_COST = 1.6  # "thymic and peripheral T | lymphocytes"
_BROKEN_COMPOUND_HEAD_COST = 1.6  # "human T and monocytic cell | lines"
_UNSHARED_NOUN_COST = 0.8  # "endocrine and exocrine precursor | cells"


def compute_left_cost(shared: str, conjunct: str, last_segment: str, lexicons: Sequence[Lexicon]) -> float:
    """Return the cost of reading "`shared` `conjunct` and `last_segment`" with `shared` before both."""
    shared_word, first_word = shared.split()[-1], conjunct.split()[0]
    other_first_word = last_segment.split()[0].lstrip(HYPHENS)
    if is_name_suffix(other_first_word) and is_name_suffix(conjunct.split()[-1].strip(HYPHENS)):
        return _SHARED_NAME_STEM_COST if shared_word.islower() else 0.0
    if first_word == other_first_word or {first_word, other_first_word} <= _CONTRASTIVE_ADJECTIVES:
        return _PARALLEL_START_COST
    cost = 0.0
    # A parenthetical usually repeats the shared words, as their abbreviation.
    if _has_repeated_word(shared, last_segment) or first_word[0] == "(" != other_first_word[0]:
        cost += _REPEATED_WORD_COST
    if _has_spanning_term(shared, conjunct, lexicons) and not _has_spanning_term(
        shared, last_segment, lexicons
    ):
        cost += _BROKEN_NAME_COST
    starts_with_letter = classify_word_shape(first_word) == "letter"
    if other_first_word in _SPECIES_MODIFIERS and first_word not in _SPECIES_MODIFIERS:
        cost += _UNPAIRED_SPECIES_COST
    elif shared_word.lower() in _SPECIES_MODIFIERS:
        if starts_with_letter:
            cost += _SHARED_SPECIES_BEFORE_LETTER_COST
        cost += _SHARED_SPECIES_COST
    elif shared_word.endswith("ly") or (
        classify_word_shape(shared_word) != "word" and not is_function_word(shared_word)
    ):
        cost += _BROKEN_NAME_COST
    elif starts_with_letter:
        cost += _SHARED_MODIFIER_BEFORE_LETTER_COST
    return cost


def compute_right_cost(first_segment: str, conjunct: str, shared: str) -> float:
    """Return the cost of reading "`first_segment` and `conjunct` `shared`" with `shared` after both."""
    words = conjunct.split()
    cost = _REPEATED_WORD_COST if _has_repeated_word(first_segment, shared) else 0.0
    if words[-1] in CONJUNCTIONS or shared.split()[0] in CONJUNCTIONS or shared[0] == "(":
        cost += _BROKEN_PHRASE_COST
    if conjunct in _QUANTIFIERS and _QUANTIFIERS.isdisjoint(first_segment.split()):
        cost += _UNPAIRED_QUANTIFIER_COST
    if (
        conjunct in _CONTRASTIVE_ADJECTIVES
        and _CONTRASTIVE_ADJECTIVES.isdisjoint(_WORD_PART_PATTERN.findall(first_segment.lower()))
        and " " in shared
    ):
        cost += _UNPAIRED_CONTRAST_COST
    if len(words) == 1:
        return cost
    first_ending = first_segment[-_MIN_COMMON_WORD_LENGTH:]
    if (
        classify_word_shape(words[-1].split("-")[0]) == "letter"
        and classify_word_shape(words[-2]) != "greek"
        and first_ending.isalpha()
        and first_ending.islower()
    ):
        cost += _UNSHARED_LETTER_COST
    if words[-1] in _COMPOUND_HEAD_MODIFIERS and not first_segment.endswith(words[-1]) and shared.islower():
        cost += _BROKEN_COMPOUND_HEAD_COST
    is_adjective = _ADJECTIVE_PATTERN.search
    if is_adjective(first_segment) and is_adjective(words[0]) and not is_adjective(words[-1]):
        cost += _UNSHARED_NOUN_COST
    return cost


def _has_repeated_word(left: str, right: str) -> bool:
    """Return whether the last word part of `left` is one of the first two of `right`."""
    last_parts = _WORD_PART_PATTERN.findall(left.lower())[-1:]
    return any(part in last_parts for part in _WORD_PART_PATTERN.findall(right.lower())[:2])


def _has_spanning_term(left: str, right: str, lexicons: Sequence[Lexicon]) -> bool:
    """Return whether a match in "`left` `right`" starts in `left` and ends in `right`."""
    matches = (match for lexicon in lexicons for match in lexicon.find_matches(f"{left} {right}", len(left)))
    return any(match.end > len(left) + 1 for match in matches)
