"""The document that readers yield and writers take, and the validation that readers share."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..entity import Entity, Fragments, join_fragments
from ..errors import InputError
from ..text.offsets import Offsets

MAX_TEXT_LENGTH = 1_000_000

ErrorHandler = Callable[[InputError], None]


class Document(NamedTuple):
    id: object
    text: str
    entities: Sequence[Entity] = ()
    # Additional span groups for training, such as lexicon matches.
    groups: Mapping[str, list[Entity]] = {}


class InputStream(NamedTuple):
    """An open input. Entities are read only if `gold` is set. Invalid records are passed to `on_error`."""

    path: Path
    name: str
    blocks: Iterator[bytes]
    gold: bool
    on_error: ErrorHandler


def raise_error(error: InputError) -> None:
    raise error


def parse_records(
    stream: InputStream, records: Iterable[tuple[int, Any]], parse: Callable[[Any, int], Document | None]
) -> Iterator[Document]:
    """Call `parse(record, line_number)` on each of `records`. It rejects a record by raising ValueError."""
    for line_number, record in records:
        try:
            if document := parse(record, line_number):
                check_text_length(len(document.text))
                yield document
        except InputError as error:
            stream.on_error(error)
        except ValueError as error:
            stream.on_error(InputError(f"{stream.name}, line {line_number}: {error}"))


def check_text_length(length: int) -> None:
    if length > MAX_TEXT_LENGTH:
        raise ValueError(
            f"the text exceeds the limit of {MAX_TEXT_LENGTH:,} characters. "
            "Split it into documents, one on each line of a JSON Lines file."
        )


def deserialize_entity(text: str, fields: Mapping[str, Any]) -> Entity:
    """Build an entity in `text` from the `fields` of the JSON output. A discontinuous one is a member."""
    fragments = tuple(sorted(_validate_offsets(text, fragment) for fragment in fields["fragments"]))
    if not fragments or not isinstance(fields["label"], str):
        raise ValueError("an entity has no fragments or no label.")
    coordination = fields.get("coordination") or (len(fragments) > 1 and (fragments[0][0], fragments[-1][1]))
    return Entity(
        join_fragments(text, fragments),
        fields["label"],
        fragments,
        _validate_offsets(text, coordination) if coordination else None,
        float(1 if fields.get("score") is None else fields["score"]),
        fields.get("concept") or None,
        fields.get("source") or None,
    )


def merge_adjacent_fragments(text: str, fragments: Iterable[Offsets]) -> Fragments:
    """Merge those of the sorted `fragments` that only whitespace separates in `text`."""
    merged: list[Offsets] = []
    for start, end in fragments:
        is_adjacent = merged and not text[merged[-1][1] : start].strip()
        merged.append((merged.pop()[0] if is_adjacent else start, end))
    return tuple(merged)


def check_quoted_text(text: str, fragments: Iterable[Offsets], quoted_text: str) -> None:
    """Raise ValueError unless `fragments` of `text` have the same letters and digits as `quoted_text`."""
    actual_text = " ".join(text[start:end] for start, end in fragments)
    if list(filter(str.isalnum, actual_text)) != list(filter(str.isalnum, quoted_text)):
        raise ValueError(
            f"the offsets of {quoted_text[:60]!r} point at {actual_text[:60]!r}. They must count characters."
        )


def format_id(document_id: object) -> str:
    return document_id if isinstance(document_id, str) else json.dumps(document_id)


def _validate_offsets(text: str, offsets: Any) -> Offsets:
    start, end = offsets
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)):
        raise ValueError(
            f"the offsets {start!r} and {end!r} are invalid for a text of {len(text)} characters."
        )
    return start, end
