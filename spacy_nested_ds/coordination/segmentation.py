"""Segmentation of a mention at the separators that coordinate its conjuncts."""

import re
from collections.abc import Sequence

from ..lexicon.lexicon import Lexicon
from ..text.characters import HYPHENS
from ..text.grammar import is_name_suffix
from ..text.offsets import Offsets
from .separators import find_separators, remove_enclosed_separators, split_at_separators

BRACKETED_PATTERN = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CORRELATIVE_PATTERN = re.compile(r"(?:both|either|neither)\s+", re.IGNORECASE)
# Two roles of one entity ("transducer and activator of transcription"), a range, or a slash in a short code.
_NON_COORDINATING_PATTERN = re.compile(
    r"[a-z]{4}[eo]rs?\s+and\s+[a-z]{3,}[eo]rs?\s+of\b"
    r"|\bbetween\s.*|(?<![\w-])-\d+ and -\d+ (?:bp|base)"
    r"|(?<![^\W\d]\w)(?<!\w[-\s])\b[^\W\d]?\d+/\d+"
)
# Before a singular head word, these modify one entity: "calcium- and calmodulin-dependent phosphatase".
_JOINT_MODIFIERS_PATTERN = re.compile(
    rf"[{HYPHENS}],? and \S+[ {HYPHENS}]+(?:rich|specific|dependent) [a-zA-Z]"
)
_MIN_PLURAL_LENGTH = 4


def find_segments(text: str, mention: Offsets, lexicons: Sequence[Lexicon]) -> list[Offsets] | None:
    """Return the segments of `mention`, or None if it is not a coordination.

    Separators inside brackets or inside a match of `lexicons` are ignored.
    """
    start, end = mention
    separators = find_separators(text, start, end)
    if not separators:
        return None
    protected_ranges = [match.span() for match in BRACKETED_PATTERN.finditer(text, start, end)]
    protected_ranges += [
        (start + match.start, start + match.end)
        for lexicon in lexicons
        for match in lexicon.find_matches(text[start:end])
    ]
    protected_ranges += [match.span() for match in _NON_COORDINATING_PATTERN.finditer(text, start, end)]
    separators = remove_enclosed_separators(separators, protected_ranges)
    if _JOINT_MODIFIERS_PATTERN.search(text, start, end) and not is_plural(text[start:end]):
        return None
    # A slash has higher precedence than other separators: "ERK1/2 and p38 kinases" has two members.
    separators = [separator for separator in separators if text[separator.start] != "/"] or separators
    # After a complete list, a pair of single words is one conjunct: "lung, skin and head and neck cancers".
    if len(separators) > 2 and not separators[-3].can_end_list and separators[-2].can_end_list:
        penultimate_segment = text[separators[-2].end : separators[-1].start]
        if penultimate_segment.isalpha() and penultimate_segment.islower():
            separators = separators[:-1]
    # Name suffixes form a list without a conjunction: "caspases 3, 8, 9".
    is_suffix_list = len(separators) > 1 and all(
        is_name_suffix(item.strip()) for item in text[start:end].split(",")[1:]
    )
    if not is_suffix_list and not any(separator.can_end_list for separator in separators):
        return None
    if correlative := _CORRELATIVE_PATTERN.match(text, start, end):
        start = correlative.end()
    segments = split_at_separators(separators, start, end)
    if not all(any(map(str.isalnum, text[slice(*segment)])) for segment in segments):
        return None
    return [_strip_whitespace(text, *segment) for segment in segments]


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "is", "us")) and len(word) >= _MIN_PLURAL_LENGTH


def _strip_whitespace(text: str, start: int, end: int) -> Offsets:
    return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
