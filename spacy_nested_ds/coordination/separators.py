"""The separators between conjuncts."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..text.characters import GREEK_NAME_REGEX, HYPHENS
from ..text.offsets import Offsets

_SEPARATOR_PATTERN = re.compile(
    rf"""
    (?<!\s)(?:
        (?P<conjunction> \s*+,?\s*+ (?<=[\s,])
            (?i:and/or|and\s+not|and|or|nor|but\s+not(?:\s+in)?|as\s+well\s+as|versus|vs\.?)
            (?:\s+(?:(?:the|an?)\s+)?|(?=[{HYPHENS}]\d)) )
        | \s*,\s+
        | ,(?=[{HYPHENS}]\w)
        | (?P<slash> (?<=\d)/(?=[{HYPHENS}]?1?\d[A-Za-z]?\b) )
    )
    """,
    re.VERBOSE,
)
_SUFFIX_REGEX = rf"[{HYPHENS}](?:\d\d?[A-Za-z]?|{GREEK_NAME_REGEX}|[α-ω])"
_ELIDED_LIST_PATTERN = re.compile(
    rf"(?:,\s*{_SUFFIX_REGEX})*+,?\s+(?:and/or|and|or)\s+{_SUFFIX_REGEX}(?![\w%{HYPHENS}]|\.\d)"
)
_FINAL_SUFFIX_PATTERN = re.compile(rf"[^\W\d]{_SUFFIX_REGEX}$")


class Separator(NamedTuple):
    """A conjunction, a comma or the slash of "STAT1/3", including the whitespace around it.

    `can_end_list` is False for a comma, unless a suspended hyphen follows it.
    """

    start: int
    end: int
    can_end_list: bool


def find_separators(text: str, start: int, end: int) -> list[Separator]:
    return [
        Separator(*match.span(), bool(match.lastgroup) or text.startswith(tuple(HYPHENS), match.end()))
        for match in _SEPARATOR_PATTERN.finditer(text, start, end)
    ]


def remove_enclosed_separators(separators: list[Separator], ranges: Iterable[Offsets]) -> list[Separator]:
    """Remove the `separators` that are strictly inside one of `ranges`, such as brackets or matches."""
    remaining_ranges = sorted(ranges, reverse=True)
    kept, max_end = [], 0
    for separator in separators:
        while remaining_ranges and remaining_ranges[-1][0] < separator.start:
            max_end = max(max_end, remaining_ranges.pop()[1])
        if max_end <= separator.end:
            kept.append(separator)
    return kept


def split_at_separators(separators: Sequence[Separator], start: int, end: int) -> list[Offsets]:
    """Return the segments into which `separators` divide the range from `start` to `end`."""
    offsets = [start, *(offset for separator in separators for offset in separator[:2]), end]
    return list(zip(offsets[::2], offsets[1::2], strict=True))


def extend_over_elided_suffixes(text: str, start: int, end: int) -> Offsets:
    """Extend the mention from `start` to `end` over an elided list that continues it: "IL-2|, -4 and -5"."""
    elided_list = _ELIDED_LIST_PATTERN.match(text, end)
    return start, elided_list.end() if elided_list and _FINAL_SUFFIX_PATTERN.search(text, start, end) else end
