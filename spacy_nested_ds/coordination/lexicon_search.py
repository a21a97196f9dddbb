"""Search for coordinations whose members are terms of a lexicon.

Plain matching finds no "human T lymphocytes" in "human T and B lymphocytes". The words on both sides of each
separator are therefore joined at every candidate boundary, and a match across the join marks a mention.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from ..entity import Entity, Fragments, join_fragments
from ..lexicon.lexicon import Lexicon
from ..text.characters import HYPHENS
from ..text.grammar import is_function_word, is_name_suffix
from ..text.offsets import Offsets
from .conjunct_boundaries import generate_left_boundaries, generate_right_boundaries
from .separators import Separator, find_separators, remove_enclosed_separators, split_at_separators
from .splitting import split_coordination

_WORD_PATTERN = re.compile(r"\S+")
_PHRASE_BREAK_PATTERN = re.compile(r"[;:()\[\]]|[.?!](?!\w)|\n[^\S\n]*\n")
# After "IL-2 and", the 5 of "5 ng" or "5%" is a quantity, not a member.
_UNIT_PATTERN = re.compile(
    rf"[\s{HYPHENS}]*(?:%|[.,]\d|(?:[mnpµμuk]?(?:g|l|L|M|mol)|I?U|h|hr|min|kDa|bp|kb|micro\w+|fold|times"
    r"|other|hour|day|week|month|year|patient)s?\b)"
)
_SUFFIX_PATTERN = re.compile(rf"[{HYPHENS}]\w+|\d+[A-Za-z]?\b")
_ELLIPSIS_PATTERN = re.compile(rf"[{HYPHENS}],? (?:and|or) | (?:and|or) [{HYPHENS}]\w|/(?<=[A-Za-z]\d/)\d\b")
_MAX_CONTEXT_WORDS = 6
_MAX_CONTEXT_LENGTH = 150
_MAX_CONJUNCT_WORDS = 3


def find_members(text: str, lexicon: Lexicon, match_offsets: Iterable[Offsets], source: str) -> list[Entity]:
    """Return the members in `text` that are terms. Separators inside `match_offsets` are ignored."""
    members = []
    all_separators = remove_enclosed_separators(find_separators(text, 0, len(text)), match_offsets)
    for separators, (min_start, max_end) in _group_into_lists(text, all_separators):
        if not (last_segment := _find_right_context(text, separators[-1].end, max_end)):
            continue
        # The list may start after any of its commas: "In controls, renal and hepatic fibrosis".
        for segment in split_at_separators(separators, min_start, max_end)[:-1]:
            first_segment = _find_left_context(text, *segment)
            if first_segment and (mentions := _find_mentions(text, first_segment, last_segment, lexicon)):
                for mention in mentions:
                    members += _split_into_terms(text, mention, lexicon, source)
                break
    return members


def find_elided_members(
    text: str, lexicon: Lexicon, mention_offsets: Sequence[Offsets], source: str
) -> list[Entity]:
    """Return the members that are terms, in lists with an ellipsis marker outside `mention_offsets`.

    A classifier may divide its probability between such a list and the list's first name, and output neither.
    """
    ellipses = [
        Separator(match.start() + 1, match.end() - 1, True) for match in _ELLIPSIS_PATTERN.finditer(text)
    ]
    ellipsis_offsets = [ellipsis.start for ellipsis in remove_enclosed_separators(ellipses, mention_offsets)]
    windows: list[Offsets] = []
    for offset in ellipsis_offsets:
        start = max(0, offset - _MAX_CONTEXT_LENGTH)
        overlaps_previous = windows and start <= windows[-1][1]
        windows.append((windows.pop()[0] if overlaps_previous else start, offset + _MAX_CONTEXT_LENGTH))
    members = []
    for window_start, window_end in windows:
        window = text[window_start:window_end]
        for member in find_members(
            window, lexicon, [match[:2] for match in lexicon.find_matches(window)], source
        ):
            start, end = (window_start + offset for offset in member.coordination or (0, 0))
            if bisect_right(ellipsis_offsets, start) < bisect_left(ellipsis_offsets, end):
                fragments = tuple(
                    (window_start + left, window_start + right) for left, right in member.fragments
                )
                members.append(member._replace(fragments=fragments, coordination=(start, end)))
    return members


def _group_into_lists(text: str, separators: list[Separator]) -> Iterator[tuple[list[Separator], Offsets]]:
    """Yield each run of `separators` that forms one list, with the range between the adjacent ones."""
    # Separator i is between segments i and i + 1.
    segments = split_at_separators(separators, 0, len(text))
    starts_with_suffix = [bool(_SUFFIX_PATTERN.match(text, *segment)) for segment in segments]
    start_index = 0
    for index, separator in enumerate(separators):
        segment = segments[index + 1]
        is_inner_conjunct = index + 1 < len(separators) and _find_right_context(text, *segment) == segment
        word_count = len(text[slice(*segment)].split()) if is_inner_conjunct else 0
        # In "CD4, IL-2, -4 and -5", the suffixes belong to the nearest name.
        if starts_with_suffix[index + 1] and not _SUFFIX_PATTERN.fullmatch(text, *segments[index]):
            suffix_list_start = index
        else:
            suffix_list_start = start_index
        if (
            word_count == 1
            and starts_with_suffix[index + 1]
            and starts_with_suffix[index + 2]
            and (separators[index + 1].can_end_list or not separator.can_end_list)
        ):
            start_index = suffix_list_start
        elif separator.can_end_list:
            yield separators[suffix_list_start : index + 1], (segments[suffix_list_start][0], segment[1])
            start_index = index + 1
        elif not 0 < word_count <= _MAX_CONJUNCT_WORDS:
            start_index = index + 1


def _find_left_context(text: str, min_start: int, end: int) -> Offsets | None:
    """Return the content words before `end`, back to punctuation, a function word or `min_start`."""
    start = max(min_start, end - _MAX_CONTEXT_LENGTH)
    start = max((match.end() for match in _PHRASE_BREAK_PATTERN.finditer(text, start, end)), default=start)
    words = _collect_content_words(reversed(list(_WORD_PATTERN.finditer(text, start, end))))
    return (words[-1].start(), end) if words else None


def _find_right_context(text: str, start: int, max_end: int) -> Offsets | None:
    """Return the content words from `start`, up to punctuation, a function word or `max_end`."""
    end = min(max_end, start + _MAX_CONTEXT_LENGTH)
    if phrase_break := _PHRASE_BREAK_PATTERN.search(text, start, end):
        end = phrase_break.start()
    words = _collect_content_words(_WORD_PATTERN.finditer(text, start, end))
    return (start, words[-1].end()) if words else None


def _collect_content_words(words: Iterable[re.Match[str]]) -> list[re.Match[str]]:
    """Return the `words` before the first function word, other than a non-initial "of"."""
    content_words: list[re.Match[str]] = []
    for word in words:
        if len(content_words) == _MAX_CONTEXT_WORDS or (
            is_function_word(word[0]) and not (content_words and word[0] == "of")
        ):
            break
        content_words.append(word)
    return content_words


def _find_mentions(
    text: str, first_segment: Offsets, last_segment: Offsets, lexicon: Lexicon
) -> list[Offsets]:
    """Return the ranges that are a term after the deletion of one conjunct and the separators."""
    (start, first_end), (last_start, end) = first_segment, last_segment
    gaps = [
        (first_end, right.shared_offset)
        for right in generate_right_boundaries(text, first_segment, last_segment)
        if right.shared_offset < end
        and len(text[last_start : right.conjunct_offset].split()) <= _MAX_CONJUNCT_WORDS
    ]
    gaps += [
        (left.shared_offset, last_start)
        for left in generate_left_boundaries(text, first_segment, last_segment)
        if left.shared_offset > start
    ]
    mentions = set()
    for gap_start, gap_end in gaps:
        joined = join_fragments(text, ((start, gap_start), (gap_end, end)))
        join_offset = len(joined) - (end - gap_end)
        for match in lexicon.find_matches(joined, starting_before=gap_start - start):
            if match.end > join_offset:
                mentions.add((start + match.start, gap_end + match.end - join_offset))
    return sorted(mentions)


def _split_into_terms(text: str, mention: Offsets, lexicon: Lexicon, source: str) -> list[Entity]:
    """Return the members of `mention` that are terms, provided that a discontinuous one is among them."""
    members = split_coordination(text, mention, [lexicon]) or []
    member_terms = [lexicon.lookup(join_fragments(text, fragments)) for fragments in members]
    if not any(terms and len(fragments) > 1 for fragments, terms in zip(members, member_terms, strict=True)):
        return []
    if len(members[0]) == 1 and not (member_terms[0] and _requires_shared_prefix(text, members[-1], lexicon)):
        return []
    return [
        Entity(
            join_fragments(text, fragments),
            term.label,
            fragments,
            mention,
            concept=term.concept,
            source=source,
        )
        for fragments, terms in zip(members, member_terms, strict=True)
        for term in terms
    ]


def _requires_shared_prefix(text: str, last_member: Fragments, lexicon: Lexicon) -> bool:
    """Return False if the last conjunct is a quantity or a complete term: "renal failure and cancer"."""
    start, end = last_member[-1]
    conjunct = text[start:end]
    if conjunct.isdigit() and _UNIT_PATTERN.match(text, end):
        return False
    return conjunct[0] in HYPHENS or is_name_suffix(conjunct) or not lexicon.lookup(conjunct)
