"""Term tables: delimited text with the columns term, label and optionally concept id."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..io.output import open_output
from ..io.streams import read_lines

MAX_TERM_LENGTH = 1000

_HEADER_PATTERNS = {
    "term": re.compile(r"terms?|names?|synonyms?|text"),
    "label": re.compile(r"labels?|(entity )?type|category|class"),
    "concept": re.compile(r"concept|(concept ?)?(id|identifier)|cui|kb id"),
}
_CONCEPT_ID_PATTERN = re.compile(r"[A-Za-z]+[:_]\w*\d|[A-Z]*\d{5,}")
_CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0e-\x1f]")
# The number of initial rows that are searched for the header and that determine the delimiter.
_SAMPLE_ROW_COUNT = 50
# Without a header, the first column is read as labels if the second has this many times its distinct values.
_LABEL_FIRST_RATIO = 10
# The column order is ambiguous if the second column has this many distinct values, and this many times more
# than another column.
_MIN_AMBIGUOUS_VALUE_COUNT = 5
_AMBIGUOUS_ORDER_RATIO = 2


class Term(NamedTuple):
    text: str
    label: str
    concept: str | None = None


class _Row(NamedTuple):
    line_number: int
    cells: list[str]


def read_terms(path: Path) -> list[Term]:
    """Read the distinct terms of a table delimited by tabs, commas or semicolons, in file order.

    A header row is optional. With one, the columns may be in any order, and extra columns and any title
    above the header are ignored.
    """
    if not path.exists():
        raise InputError(f"The lexicon {path} does not exist. Specify the path of a term table.")
    lines = [(line_number, line) for line_number, line in read_lines(path) if line.strip(' \t,;"')]
    delimiter = _infer_delimiter([line for _, line in lines[:_SAMPLE_ROW_COUNT]])
    rows = [
        _Row(line_number, _split_cells(line, delimiter, f"{path}, line {line_number}"))
        for line_number, line in lines
    ]
    for index, row in enumerate(rows[:_SAMPLE_ROW_COUNT]):
        if column_indices := _parse_header(row.cells):
            rows, column_count = rows[index + 1 :], len(row.cells)
            break
    else:
        column_indices, column_count = _infer_column_order(path, rows), len(_HEADER_PATTERNS)
    terms = list(dict.fromkeys(_parse_term(path, row, column_indices, column_count) for row in rows))
    if not terms:
        raise InputError(f"The lexicon {path} is empty. Add rows with a term, a tab and a label.")
    return terms


def read_exclusions(path: Path | None) -> list[str]:
    """Read one term from each line. Text after a tab is ignored, so rows copied from a table are valid."""
    lines = (line.split("\t")[0].strip() for _, line in read_lines(path)) if path else ()
    return [line for line in lines if is_valid_term(line) and not line.startswith("#")]


def write_terms(terms: Iterable[Term], path: Path | None) -> None:
    """Write `terms` as a table that `read_terms` reads back unchanged."""
    with open_output(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter="\t", lineterminator="\n")
        writer.writerow(_HEADER_PATTERNS)
        writer.writerows(terms)


def is_valid_term(text: str) -> bool:
    """Return whether `read_terms` accepts `text` as a term."""
    return 0 < len(text) <= MAX_TERM_LENGTH and not _CONTROL_CHARACTER_PATTERN.search(text)


def _infer_delimiter(lines: list[str]) -> str:
    """Return the delimiter that occurs in most `lines`. Ties go to the one that is rarest inside terms."""
    return max("\t;,", key=lambda delimiter: sum(delimiter in line.strip() for line in lines))


def _split_cells(line: str, delimiter: str, location: str) -> list[str]:
    cells = line.split(delimiter)
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            # Most tab-separated files use no quoting, so an unmatched quotation mark is part of the term.
            if delimiter != "\t":
                raise InputError(f"{location}: {error}. Close the quotation mark on the same line.") from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _parse_header(cells: list[str]) -> list[int] | None:
    """Return the indices of the term, label and concept columns, if `cells` names at least the first two."""
    if len(cells) < 2:
        return None
    names = [re.sub(r"[\s_#-]+", " ", cell.lower()).strip() for cell in cells]
    column_indices = [
        next((index for index, name in enumerate(names) if pattern.fullmatch(name)), len(cells))
        for pattern in _HEADER_PATTERNS.values()
    ]
    return column_indices if max(column_indices[:2]) < len(cells) else None


def _infer_column_order(path: Path, rows: list[_Row]) -> list[int]:
    """Return the indices of the term, label and concept columns of a table without a header."""
    first, second = _count_values(rows, 0), _count_values(rows, 1)
    # AutoNER's dictionaries have the label first.
    if len(second) >= _LABEL_FIRST_RATIO * len(first) and not any(map(_CONCEPT_ID_PATTERN.fullmatch, first)):
        return [1, 0, 2]
    _check_column_order(path, rows, len(first), len(second))
    return [0, 1, 2]


def _count_values(rows: list[_Row], column_index: int) -> Counter[str]:
    return Counter(cells[column_index] for _, cells in rows if len(cells) > column_index)


def _check_column_order(path: Path, rows: list[_Row], term_count: int, label_count: int) -> None:
    """Raise InputError if `rows` are evidently not in the order term, label, concept.

    `term_count` and `label_count` are the numbers of distinct values in the first two columns.
    """

    def is_label_like(value_count: int) -> bool:
        return (
            label_count >= _MIN_AMBIGUOUS_VALUE_COUNT and _AMBIGUOUS_ORDER_RATIO * value_count < label_count
        )

    hint = "Add a header row that names the columns term, label and concept."
    if all(
        any(pattern.fullmatch(cell.lower()) for pattern in _HEADER_PATTERNS.values())
        for cell in rows[0].cells
    ):
        raise InputError(f"{path}, line {rows[0].line_number}: the header lacks the column term or label.")
    is_concept_id = _CONCEPT_ID_PATTERN.fullmatch
    if all(len(cells) == 3 and is_concept_id(cells[0]) and not is_concept_id(cells[2]) for _, cells in rows):
        raise InputError(f"{path}: the first column looks like concept ids, not like terms. {hint}")
    if is_label_like(term_count):
        raise InputError(f"{path}: the first column looks like labels and the second like terms. {hint}")
    two_column_labels = {cells[1] for _, cells in rows if len(cells) == 2}
    for line_number, cells in rows:
        if len(cells) > 2 and cells[2] in two_column_labels:
            raise InputError(
                f"{path}, line {line_number}: the label {cells[2]!r} is in the third column. "
                "Quote terms that contain the delimiter."
            )
    concepts = _count_values(rows, 2)
    if concepts.total() == len(rows) and is_label_like(len(concepts)):
        raise InputError(f"{path}: the third column looks like labels, not like concept ids. {hint}")


def _parse_term(path: Path, row: _Row, column_indices: list[int], column_count: int) -> Term:
    text, label, concept = (row.cells[index] if index < len(row.cells) else "" for index in column_indices)
    if len(row.cells) > column_count:
        error_message = (
            f"the row has {len(row.cells)} columns; expected {column_count}. Quote terms that contain the "
            "delimiter, or add a header row that names every column"
        )
    elif not text or not label:
        error_message = f"the row has no {'label' if text else 'term'}. Each row requires a term and a label"
    elif len(text) > MAX_TERM_LENGTH:
        error_message = f"the term is longer than {MAX_TERM_LENGTH} characters. Check the row's delimiters"
    elif _CONTROL_CHARACTER_PATTERN.search(text + label + concept):
        error_message = "the row contains a control character. Save the file as UTF-8 text"
    else:
        return Term(text, label, concept or None)
    raise InputError(f"{path}, line {row.line_number}: {error_message}.")
