"""CSV and TSV output, with a row for each entity."""

import csv
import json
from collections.abc import Iterable, Iterator
from io import StringIO

from .document import Document, format_id

_COLUMNS = ["id", "text", "label", "start", "end", "fragments", "coordination", "score", "concept", "source"]


def serialize_table(documents: Iterable[Document], delimiter: str) -> Iterator[bytes]:
    yield _format_rows([_COLUMNS], delimiter)
    for document in documents:
        rows = (
            [
                *map(_escape_formula, (format_id(document.id), entity.text, entity.label)),
                entity.start,
                entity.end,
                json.dumps(entity.fragments),
                entity.coordination and json.dumps(entity.coordination),
                entity.score,
                *map(_escape_formula, (entity.concept or "", entity.source or "")),
            ]
            for entity in document.entities
        )
        yield _format_rows(rows, delimiter)


def _escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") or cell[:1] in ("\t", "\r") else cell


def _format_rows(rows: Iterable[Iterable[object]], delimiter: str) -> bytes:
    buffer = StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode(errors="replace")
