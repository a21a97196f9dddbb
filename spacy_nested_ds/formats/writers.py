"""Selection of the output format, and writing of documents in it."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum, auto
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..io.output import open_output
from ..io.streams import get_extension
from .bioc import serialize_bioc
from .brat import write_brat
from .docbin import serialize_docbin
from .document import Document
from .html.page import serialize_html
from .jsonl import serialize_jsonl
from .pubtator import serialize_pubtator
from .spreadsheet import serialize_table


class OutputFormat(StrEnum):
    JSONL = auto()
    DOCBIN = auto()
    BIOC = auto()
    PUBTATOR = auto()
    TSV = auto()
    CSV = auto()
    HTML = auto()
    BRAT = auto()


# brat is absent because its output is a directory.
_SERIALIZERS: dict[OutputFormat, Callable[[Iterable[Document]], Iterator[bytes]]] = {
    OutputFormat.JSONL: serialize_jsonl,
    OutputFormat.DOCBIN: serialize_docbin,
    OutputFormat.BIOC: serialize_bioc,
    OutputFormat.PUBTATOR: serialize_pubtator,
    OutputFormat.TSV: partial(serialize_table, delimiter="\t"),
    OutputFormat.CSV: partial(serialize_table, delimiter=","),
    OutputFormat.HTML: serialize_html,
}
_FORMATS_BY_EXTENSION = {
    **{f".{name}": name for name in OutputFormat if name != OutputFormat.DOCBIN},
    **dict.fromkeys((".ndjson", ".json"), OutputFormat.JSONL),
    ".spacy": OutputFormat.DOCBIN,
    ".xml": OutputFormat.BIOC,
    ".htm": OutputFormat.HTML,
    ".ann": OutputFormat.BRAT,
}


def resolve_output_format(path: Path | None, requested_format: OutputFormat | None) -> OutputFormat:
    """Return `requested_format` or the format for the extension of `path`, and validate `path` for it."""
    extension = get_extension(path) if path else ""
    if path and path.name.lower().removesuffix(".gz").endswith(".pubtator.txt"):
        extension = ".pubtator"
    output_format = requested_format or _FORMATS_BY_EXTENSION.get(extension or ".jsonl")
    if output_format is None:
        raise InputError(
            f"{path} has an unknown extension; expected one of {', '.join(_FORMATS_BY_EXTENSION)}. "
            "Rename it, or pass --output-format."
        )
    if output_format == OutputFormat.BRAT and (
        path is None or path.is_file() or (path.is_dir() and any(path.iterdir()))
    ):
        raise InputError("brat output is a directory of files. Pass a new or empty directory to --output.")
    return output_format


def write_documents(documents: Iterable[Document], path: Path | None, output_format: OutputFormat) -> None:
    if path and output_format == OutputFormat.BRAT:
        write_brat(documents, path)
    else:
        with open_output(path) as output:
            output.writelines(_SERIALIZERS[output_format](documents))
