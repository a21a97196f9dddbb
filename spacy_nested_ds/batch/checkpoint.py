"""The checkpoint from which an interrupted `annotate` command resumes.

It is a JSON Lines file of the results so far. Its name contains a digest of the pipeline, and each line
starts with its document's id and text, so a line is reused only if a new run would write the same line.
"""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from spacy.language import Language

from ..about import __version__
from ..errors import InputError
from ..formats.document import Document
from ..formats.jsonl import format_record_prefix
from .tasks import Batch

_DIGEST_LENGTH = 16


@contextmanager
def open_checkpoint(output_path: Path, nlp: Language) -> Iterator[BinaryIO]:
    """Open and lock the checkpoint for `output_path` and `nlp`, and delete those of other pipelines."""
    digest = hashlib.sha256(__version__.encode() + nlp.to_bytes(exclude=["strings"])).hexdigest()
    path = output_path.with_name(f"{output_path.name}.{digest[:_DIGEST_LENGTH]}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    name_pattern = re.compile(rf"{re.escape(output_path.name)}\.[0-9a-f]{{{_DIGEST_LENGTH}}}\.partial")
    for other_path in path.parent.iterdir():
        if other_path != path and name_pattern.fullmatch(other_path.name):
            with other_path.open("r+b") as file:
                _lock_file(file, output_path)
            other_path.unlink()
    path.touch()
    with path.open("r+b") as file:
        _lock_file(file, output_path)
        try:
            yield file
        finally:
            if path.exists() and not file.tell() and not path.stat().st_size:
                path.unlink()


def skip_completed_batches(checkpoint: BinaryIO, batches: Iterable[Batch]) -> tuple[int, Iterator[Batch]]:
    """Truncate `checkpoint` after its last complete batch. Return its document count and the rest."""
    batches, document_count, valid_size = iter(batches), 0, 0
    for batch in batches:
        if not all(_is_complete_record(checkpoint.readline(), document) for document in batch):
            batches = chain([batch], batches)
            break
        document_count, valid_size = document_count + len(batch), checkpoint.tell()
    checkpoint.truncate(checkpoint.seek(valid_size))
    return document_count, batches


def _is_complete_record(line: bytes, document: Document) -> bool:
    # After a power failure, a file may have zeros in place of the blocks that were not written.
    return (
        line.startswith(format_record_prefix(document.id, document.text))
        and line.endswith(b"]}\n")
        and b"\0" not in line
    )


def _lock_file(file: BinaryIO, output_path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError, PermissionError:
            raise InputError(
                f"Another process is writing {output_path}. Wait for it, or specify another output."
            ) from None
