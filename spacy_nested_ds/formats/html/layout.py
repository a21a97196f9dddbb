"""Layout of a text as inline cells that can wrap, with a lane under them for each entity."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...entity import Entity

_WHITESPACE_PATTERN = re.compile(r"\s+")
_MAX_LABEL_LENGTH = 40
# The width of a character of a label, relative to one of the text.
_LABEL_FONT_SCALE = 0.75


class Bar(NamedTuple):
    """The part of an entity's underline below one cell. In a gap, it connects two fragments."""

    entity: Entity
    is_gap: bool
    is_first: bool
    is_last: bool


class Cell(NamedTuple):
    text: str
    # Keyed by lane. Lane 0 is nearest to the text.
    bars: dict[int, Bar]


def compute_layout(text: str, entities: Sequence[Entity]) -> Iterator[Cell]:
    """Split `text` into cells at each fragment boundary, and after whitespace inside `entities`."""
    boundaries = {0, len(text)}
    for entity in entities:
        boundaries.update(offset for fragment in entity.fragments for offset in fragment)
        boundaries.update(
            match.end() for match in _WHITESPACE_PATTERN.finditer(text, entity.start, entity.end)
        )
    offsets = sorted(boundaries)
    bars: dict[int, dict[int, Bar]] = defaultdict(dict)
    for entity, lane in _assign_lanes(entities):
        for index in range(bisect_left(offsets, entity.start), bisect_left(offsets, entity.end)):
            is_gap = not any(start <= offsets[index] < end for start, end in entity.fragments)
            bars[index][lane] = Bar(
                entity, is_gap, offsets[index] == entity.start, offsets[index + 1] == entity.end
            )
    return (
        Cell(text[start:end], bars.get(index, {})) for index, (start, end) in enumerate(pairwise(offsets))
    )


def _assign_lanes(entities: Sequence[Entity]) -> Iterator[tuple[Entity, int]]:
    """Give each entity, shortest first, the lowest lane that is free under both its text and its label."""
    used_lanes_by_offset: dict[int, set[int]] = defaultdict(set)
    for entity in sorted(entities, key=lambda entity: entity.end - entity.start):
        label_width = int(min(len(entity.label), _MAX_LABEL_LENGTH) * _LABEL_FONT_SCALE) + 1
        offsets = range(entity.start, max(entity.end, entity.start + label_width))
        used_lanes = set().union(*(used_lanes_by_offset[offset] for offset in offsets))
        lane = next(lane for lane in range(len(used_lanes) + 1) if lane not in used_lanes)
        for offset in offsets:
            used_lanes_by_offset[offset].add(lane)
        yield entity, lane
