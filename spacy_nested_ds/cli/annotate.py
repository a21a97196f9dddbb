"""The `annotate` command."""

import json
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

from ..batch.checkpoint import open_checkpoint, skip_completed_batches
from ..batch.process_executor import run_in_processes
from ..batch.ray_executor import LOCAL_ADDRESS, run_on_ray
from ..batch.tasks import Batch, create_batches, predict_records
from ..formats.jsonl import deserialize_document
from ..formats.writers import OutputFormat, resolve_output_format, write_documents
from ..io.output import check_output_path, flush_to_disk, open_output
from ..io.streams import STANDARD_STREAM, is_gzip_path
from ..pipeline.assembly import load_pipeline
from .console import log_message, track_progress
from .inputs import InputDocuments
from .options import (
    ExcludeOption,
    InputFormatOption,
    InputsArgument,
    LexiconOption,
    ModelOption,
    OutputFileOption,
)


def annotate_documents(
    input_paths: InputsArgument,
    input_format: InputFormatOption = None,
    output_path: OutputFileOption = None,
    output_format: Annotated[
        OutputFormat | None, Option(help="The format of the output. Default: by extension, or jsonl.")
    ] = None,
    model: ModelOption = None,
    table_path: LexiconOption = None,
    exclusions_path: ExcludeOption = None,
    worker_count: Annotated[
        int | None,
        Option(
            "--workers",
            metavar="N",
            min=1,
            help="The number of processes. Default: 1, or every CPU with --ray.",
        ),
    ] = None,
    use_ray: Annotated[bool, Option("--ray", help="Run on a new local Ray cluster.")] = False,
    ray_address: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the existing Ray cluster at this address.")
    ] = None,
) -> None:
    """Find the entities in documents.

    After an interruption, the same command resumes.
    """
    documents = InputDocuments(input_paths, input_format)
    output_path = None if output_path == STANDARD_STREAM else output_path
    output_format = resolve_output_format(output_path, output_format)
    check_output_path(
        output_path,
        [*documents.files, table_path, exclusions_path],
        allow_directory=output_format == OutputFormat.BRAT,
    )
    nlp = load_pipeline(model, table_path, exclusions_path)

    def generate_records(batches: Iterable[Batch]) -> Iterable[bytes]:
        if use_ray or ray_address:
            results = run_on_ray(nlp, predict_records, batches, ray_address or LOCAL_ADDRESS, worker_count)
        else:
            results = run_in_processes(nlp, predict_records, batches, worker_count or 1)
        return track_progress(chain.from_iterable(results), "annotating")

    # Standard output, a device or a pipe has no checkpoint.
    if output_path is None or (
        output_path.exists() and not output_path.is_file() and not output_path.is_dir()
    ):
        _write_records(generate_records(create_batches(documents)), output_path, output_format)
    else:
        output_path = output_path.resolve()
        with open_checkpoint(output_path, nlp) as checkpoint:
            completed_count, remaining_batches = skip_completed_batches(checkpoint, create_batches(documents))
            if completed_count:
                log_message(f"Resuming after the {completed_count} documents that an earlier run completed.")
            checkpoint.writelines(generate_records(remaining_batches))
            flush_to_disk(checkpoint)
            if output_format == OutputFormat.JSONL and not is_gzip_path(output_path):
                Path(checkpoint.name).replace(output_path)
            else:
                checkpoint.seek(0)
                _write_records(checkpoint, output_path, output_format)
                Path(checkpoint.name).unlink()
    documents.finish()


def _write_records(records: Iterable[bytes], output_path: Path | None, output_format: OutputFormat) -> None:
    """Write the JSON lines `records` in `output_format`."""
    if output_format == OutputFormat.JSONL:
        with open_output(output_path) as file:
            file.writelines(records)
    else:
        write_documents(
            (deserialize_document(json.loads(line)) for line in records), output_path, output_format
        )
