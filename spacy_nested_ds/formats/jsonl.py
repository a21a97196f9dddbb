"""JSON Lines: one document on each line, with or without its entities."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..entity import Entity
from ..io.streams import decode_line, split_lines
from .document import Document, InputStream, deserialize_entity, parse_records


def read_jsonl(stream: InputStream) -> Iterator[Document]:
    return parse_records(stream, split_lines(stream.blocks), partial(_parse_line, gold=stream.gold))


def serialize_jsonl(documents: Iterable[Document]) -> Iterator[bytes]:
    return (format_record(document.id, document.text, document.entities) for document in documents)


def format_record_prefix(document_id: object, text: str) -> bytes:
    """Return the start of a document's line, which does not depend on its entities."""
    # ASCII output is valid in any console, and no reader can mistake a U+2028 in `text` for a line end.
    return json.dumps({"id": document_id, "text": text}).encode()[:-1] + b", "


def format_record(
    document_id: object, text: str, entities: Iterable[Entity], **extra_fields: object
) -> bytes:
    fields = {"entities": [entity._asdict() for entity in entities], **extra_fields}
    return format_record_prefix(document_id, text) + json.dumps(fields).encode()[1:] + b"\n"


def deserialize_document(fields: dict[str, Any]) -> Document:
    """Build a document with entities from the `fields` of a line. docs/formats.md describes them."""
    text = fields["text"]
    try:
        entities = [_parse_entity(text, entity) for entity in fields["entities"]]
        for mention in fields.get("coordinations") or ():
            coordination = {"coordination": (mention["start"], mention["end"])}
            entities += [
                deserialize_entity(text, member | coordination) for member in mention["members"] or ()
            ]
        groups = {
            key: [_parse_entity(text, row) for row in rows] for key, rows in fields.get("groups", {}).items()
        }
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(
            f'{cause}. Gold data requires "entities", each of them [start, end, label] or an object with '
            '"label" and "fragments".'
        ) from None
    return Document(fields["id"], text, entities, groups)


def _parse_line(line: bytes, line_number: int, gold: bool) -> Document | None:
    """Return the document on `line`, or None if the line is blank."""
    if not (content := decode_line(line)).strip():
        return None
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise ValueError(f"not valid JSON ({cause}). Each line must contain one complete object.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise ValueError('each line must be an object with a string under "text".')
    try:
        fields["text"].encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"character {error.start + 1} of the text is an unpaired surrogate.") from None
    fields.setdefault("id", str(line_number))
    return deserialize_document(fields) if gold else Document(fields["id"], fields["text"])


def _parse_entity(text: str, value: Any) -> Entity:
    if isinstance(value, dict):
        return deserialize_entity(text, value)
    start, end, label = value
    return deserialize_entity(text, {"label": label, "fragments": [(start, end)]})
