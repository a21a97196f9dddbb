"""Reading of a command's input documents, with invalid records reported and skipped."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from typer import Exit

from ..errors import InputError
from ..formats.document import Document
from ..formats.readers import InputFormat, find_input_files, read_documents
from .console import log_message


class InputDocuments:
    """An iterable over the documents in `paths`. Call `finish` after the output is written."""

    def __init__(self, paths: Iterable[Path], input_format: InputFormat | None) -> None:
        self.files = find_input_files(paths, input_format, log_message)
        self._input_format = input_format
        self._document_count = self._error_count = 0

    def __iter__(self) -> Iterator[Document]:
        for document in read_documents(self.files, self._input_format, self._report_error):
            self._document_count += 1
            yield document
        if self._error_count and not self._document_count:
            raise InputError("No document could be read, so nothing was written.")

    def finish(self) -> None:
        """Exit with status 1 if any record was skipped."""
        if self._error_count:
            log_message(
                f"Read {self._document_count} documents, and skipped the {self._error_count} named above."
            )
            raise Exit(1)

    def _report_error(self, error: InputError) -> None:
        self._error_count += 1
        log_message(f"error: {error}")
