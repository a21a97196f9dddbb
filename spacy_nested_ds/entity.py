"""The `Entity` value and operations on lists of entities, independent of any Doc."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from .text.characters import HYPHENS
from .text.offsets import Offsets

Fragments = tuple[Offsets, ...]


class Entity(NamedTuple):
    """One entity. Offsets count characters of the document's text, end exclusive.

    A member of a coordination has the offsets of the whole mention in `coordination`, and is discontinuous
    if it has several `fragments`. `source` is the name of the component that produced the entity.
    """

    text: str
    label: str
    fragments: Fragments
    coordination: Offsets | None = None
    score: float = 1.0
    concept: str | None = None
    source: str | None = None

    @property
    def start(self) -> int:
        return self.fragments[0][0]

    @property
    def end(self) -> int:
        return self.fragments[-1][1]


# Takes all fields as one tuple, and is twice as fast as calling `Entity`.
create_entity = partial(tuple.__new__, Entity)


def join_fragments(text: str, fragments: Fragments) -> str:
    """Concatenate the `fragments` of `text`, with a space except at a hyphen or inside a word."""
    joined = text[fragments[0][0] : fragments[0][1]]
    for (_, previous_end), (start, end) in pairwise(fragments) if len(fragments) > 1 else ():
        at_hyphen = text[previous_end - 1] in HYPHENS or text[start] in HYPHENS
        in_word = text[previous_end - 1 : previous_end + 1].isalnum() or text[start - 1 : start + 1].isalnum()
        joined += ("" if at_hyphen or in_word else " ") + text[start:end]
    return joined


def sort_entities(entities: Iterable[Entity]) -> list[Entity]:
    """Sort `entities` by offset, with outer entities before inner ones and members in conjunct order."""

    def get_sort_key(entity: Entity) -> tuple[object, ...]:
        _, label, fragments, coordination, _, concept, _ = entity
        (start, first_fragment_end), end = fragments[0], fragments[-1][1]
        mention_start, mention_end = coordination or (start, end)
        return mention_start, -mention_end, end, start, -first_fragment_end, fragments, label, concept or ""

    return sorted(entities, key=get_sort_key)


def merge_coordination_members(text: str, entities: Iterable[Entity]) -> list[Entity]:
    """Replace the members of each coordination with its whole mention, labelled as its first member."""
    mentions: dict[Offsets, Entity] = {}
    uncoordinated = []
    for entity in entities:
        if not (offsets := entity.coordination):
            uncoordinated.append(entity)
        elif offsets not in mentions:
            mentions[offsets] = entity._replace(
                text=text[slice(*offsets)], fragments=(offsets,), coordination=None, concept=None
            )
    return deduplicate_entities([*uncoordinated, *mentions.values()])


def filter_outermost(mentions: Sequence[Entity]) -> list[Entity]:
    """Return the `mentions` that are not nested in a longer one."""
    inner_offsets = find_inner_offsets((mention.start, mention.end) for mention in mentions)
    return [mention for mention in mentions if (mention.start, mention.end) not in inner_offsets]


def find_inner_offsets(ranges: Iterable[Offsets]) -> set[Offsets]:
    """Return the `ranges` that are nested in a longer one."""
    inner_offsets, max_end = set(), -1
    for start, end in sorted(set(ranges), key=lambda offsets: (offsets[0], -offsets[1])):
        if end <= max_end:
            inner_offsets.add((start, end))
        max_end = max(max_end, end)
    return inner_offsets


def deduplicate_entities(entities: Iterable[Entity]) -> list[Entity]:
    """Keep the first of the `entities` with equal label and fragments.

    If that one has a concept, later ones with a different concept are kept too.
    """
    seen_concepts: dict[tuple[str, Fragments], set[str | None]] = {}
    unique = []
    for entity in entities:
        seen = seen_concepts.setdefault((entity.label, entity.fragments), set())
        if not seen or (entity.concept and entity.concept not in seen and None not in seen):
            seen.add(entity.concept)
            unique.append(entity)
    return unique
