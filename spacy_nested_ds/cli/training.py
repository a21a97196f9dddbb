"""The steps of `spacy project run all` that spaCy has no command for."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .. import embedded
from ..distant_supervision.field_file import FieldFile
from ..errors import InputError
from ..formats.readers import read_gold
from ..io.output import check_output_path
from ..pipeline.assembly import compile_term_table, create_base_pipeline
from ..training.corpus_writer import (
    DEV_FILE_NAME,
    FIELD_FILE_NAME,
    PREDICTED_TERMS_FILE_NAME,
    TRAIN_FILE_NAME,
    write_corpus,
)
from ..training.packaging import package_pipeline
from .console import log_message, track_progress
from .inputs import InputDocuments
from .options import (
    ExcludeOption,
    InputFormatOption,
    InputsArgument,
    OutputDirectoryOption,
    RequiredLexiconOption,
    create_optional_file_option,
)


def label_corpus(
    input_paths: InputsArgument,
    table_path: RequiredLexiconOption,
    output_directory: OutputDirectoryOption,
    input_format: InputFormatOption = None,
    field_path: Annotated[
        Path | None,
        create_optional_file_option("--field", "A field file, whose settings replace the learned ones."),
    ] = None,
    exclusions_path: ExcludeOption = None,
    gold_path: Annotated[
        Path | None, create_optional_file_option("--gold", "Gold documents to add to the training data.")
    ] = None,
    tagger_path: Annotated[
        Path,
        Option(
            "--tagger",
            metavar="DIRECTORY",
            show_default=False,
            help="The pipeline to take the tagger from. Default: the embedded one.",
        ),
    ] = embedded.PIPELINE_PATH,
) -> None:
    """Label raw text with a term table, for `spacy train`."""
    documents = InputDocuments(input_paths, input_format)
    learned_field_path, predicted_terms_path = (
        output_directory / FIELD_FILE_NAME,
        output_directory / PREDICTED_TERMS_FILE_NAME,
    )
    check_output_path(learned_field_path, [field_path])
    check_output_path(predicted_terms_path, [table_path, exclusions_path])
    for file_name in (TRAIN_FILE_NAME, DEV_FILE_NAME):
        check_output_path(output_directory / file_name, [*documents.files, gold_path])
    overrides = FieldFile.from_file(field_path) if field_path else FieldFile()
    gold = list(read_gold(gold_path)) if gold_path else []
    nlp = create_base_pipeline(compile_term_table(table_path, exclusions_path), tagger_path)
    summary = write_corpus(nlp, documents, gold, overrides, output_directory, track_progress)
    log_message(
        f"Labelled {summary.train_count} passages for training and {summary.dev_count} for development."
    )
    for label, count in summary.label_counts.items():
        log_message(
            f"{count:9}  {label}"
            + ("" if count else "  (no occurrence, so the classifier will not learn it)")
        )
    log_message(f"{summary.unknown_count:9}  phrases of unknown status, masked from the loss")
    log_message(
        f"Wrote the settings to {learned_field_path}, and the predicted terms to {predicted_terms_path}."
    )
    documents.finish()


def package_model(
    model_directory: Annotated[Path, Argument(metavar="MODEL", help="The directory of a trained pipeline.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The pipeline is installed as en_NAME.")],
    version: Annotated[
        str, Option("--version", metavar="VERSION", help="The version of the pipeline's wheel.")
    ],
    output_directory: OutputDirectoryOption,
    umls: Annotated[
        Literal["refuse", "include"], Option(help="Whether to package a lexicon with UMLS concept ids.")
    ] = "refuse",
) -> None:
    """Build the wheels of a trained pipeline and of this package."""
    for wheel in package_pipeline(model_directory, name, version, output_directory, umls == "include"):
        log_message(f"Wrote {wheel}")


def check_gpu(
    gpu_id: Annotated[int, Argument(metavar="N", help="A GPU's index, or -1 for the CPU.")],
) -> None:
    """Check that the packages for a GPU are installed."""
    if gpu_id >= 0 and not find_spec("cupy"):
        raise InputError(
            'A GPU requires CuPy, even with a CUDA build of torch: pip install "spacy_nested_ds[cuda]"'
        )
