"""The `evaluate` command."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..evaluation import GivenSpans, evaluate_pipeline
from ..formats.readers import read_gold
from ..io.output import check_output_path, open_output
from ..pipeline.assembly import load_pipeline
from .console import log_message, track_progress
from .options import (
    ExcludeOption,
    InputFormatOption,
    LexiconOption,
    ModelOption,
    OutputFileOption,
    WorkersOption,
)


def evaluate_model(
    gold_path: Annotated[
        Path, Argument(metavar="GOLD", help="A file or directory with entities, or - for standard input.")
    ],
    input_format: InputFormatOption = None,
    output_path: OutputFileOption = None,
    model: ModelOption = None,
    table_path: LexiconOption = None,
    exclusions_path: ExcludeOption = None,
    worker_count: WorkersOption = 1,
    outermost: Annotated[
        bool, Option("--outermost", help="Ignore inner entities, for flat gold data.")
    ] = False,
    given: Annotated[
        GivenSpans | None,
        Option(
            help="Replace the recogniser's spans with the gold uncoordinated entities, "
            "coordinated mentions, or both."
        ),
    ] = None,
) -> None:
    """Score a pipeline against gold data.

    The scores are written as JSON, and summarized on standard error.
    """
    check_output_path(output_path, [gold_path, table_path, exclusions_path])
    nlp = load_pipeline(model, table_path, exclusions_path)
    documents = track_progress(read_gold(gold_path, input_format), "evaluating")
    scores = evaluate_pipeline(nlp, documents, given, outermost, worker_count)
    _log_scores(scores)
    with open_output(output_path) as output:
        output.write(json.dumps(scores, indent=1).encode() + b"\n")


def _log_scores(scores: dict[str, Any]) -> None:
    rows = {name: row for name, row in scores.items() if name != "against"}
    rows |= {f"  {label}": row for label, row in scores["nested"]["by_label"].items()}
    width = max(map(len, rows))
    log_message(f"{'':{width}}{'P':>8}{'R':>8}{'F1':>8}{'gold':>8}")
    for name, row in rows.items():
        log_message(f"{name:{width}}{row['p']:8.2f}{row['r']:8.2f}{row['f']:8.2f}{row['gold']:8}")
    if scores["against"] == "pseudo labels":
        log_message(
            "These scores are against pseudo labels: they show agreement with the labeller, not accuracy."
        )
