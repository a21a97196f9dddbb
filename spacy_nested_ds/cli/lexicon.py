"""The `lexicon` commands."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from .. import embedded
from ..batch.process_executor import run_in_processes
from ..batch.tasks import create_batches, predict_entities
from ..errors import InputError
from ..io.output import check_output_path, open_output
from ..lexicon.diagnostics import generate_report, suggest_terms
from ..lexicon.lexicon import Lexicon
from ..lexicon.sources.obo import SynonymScope, extract_obo_terms
from ..lexicon.sources.umls import extract_umls_terms
from ..lexicon.sources.umls_recipe import DEFAULT_RECIPE_PATH, Recipe
from ..lexicon.term_table import Term, read_exclusions, write_terms
from ..pipeline.assembly import compile_term_table, create_base_pipeline, load_pipeline
from ..pipeline.matcher import get_matchers
from ..training.passages import tag_passages
from .application import create_app
from .console import log_message, track_progress
from .inputs import InputDocuments
from .options import (
    ExcludeOption,
    InputFormatOption,
    InputsArgument,
    ModelOption,
    OutputFileOption,
    RequiredLexiconOption,
    WorkersOption,
)

app = create_app("Build a term table, or check one against your text.")


@app.command("umls")
def convert_umls(
    meta_directory: Annotated[
        Path, Argument(metavar="META_DIR", help="The directory with MRCONSO, MRREL and MRSTY.")
    ],
    output_path: OutputFileOption = None,
    recipe_path: Annotated[
        Path,
        Option(
            "--recipe",
            metavar="FILE",
            show_default=False,
            help="A YAML recipe. Default: that of Shibahara et al.",
        ),
    ] = DEFAULT_RECIPE_PATH,
) -> None:
    """Build a term table from a UMLS release."""
    check_output_path(output_path, [recipe_path, *meta_directory.glob("*.RRF*")])
    recipe = Recipe.from_file(recipe_path)
    _write_extracted_terms(*extract_umls_terms(meta_directory, recipe), recipe.labels, output_path)


@app.command("obo")
def convert_obo(
    ontology_path: Annotated[Path, Argument(metavar="FILE", help="An ontology in OBO format.")],
    branches: Annotated[
        list[str],
        Option(
            "--branch",
            metavar="LABEL=ID",
            help="A concept that takes the label, with its descendants. Repeatable.",
        ),
    ],
    output_path: OutputFileOption = None,
    excluded_roots: Annotated[
        list[str] | None,
        Option("--without", metavar="ID", help="A concept to omit, with its descendants. Repeatable."),
    ] = None,
    extra_scopes: Annotated[
        list[SynonymScope] | None,
        Option("--synonyms", help="A synonym scope to include besides exact. Repeatable."),
    ] = None,
) -> None:
    """Build a term table from branches of an OBO ontology."""
    roots = defaultdict(list)
    for branch in branches:
        label, _, root = branch.partition("=")
        if not label or not root:
            raise BadParameter(
                f"expected LABEL=ID, such as cell_type=CL:0000000; got {branch!r}.", param_hint="--branch"
            )
        roots[label].append(root)
    check_output_path(output_path, [ontology_path])
    scopes = [SynonymScope.EXACT, *(extra_scopes or ())]
    _write_extracted_terms(
        *extract_obo_terms(ontology_path, roots, excluded_roots or (), scopes), roots, output_path
    )


@app.command("report")
def report_matches(
    input_paths: InputsArgument,
    table_path: RequiredLexiconOption,
    input_format: InputFormatOption = None,
    output_path: OutputFileOption = None,
    exclusions_path: ExcludeOption = None,
    max_term_count: Annotated[
        int, Option("--top", metavar="N", min=1, help="The number of terms in each list.")
    ] = 25,
) -> None:
    """Show a term table's matches and suspicious terms."""
    documents = InputDocuments(input_paths, input_format)
    check_output_path(output_path, [*documents.files, table_path, exclusions_path])
    lexicon = compile_term_table(table_path, exclusions_path)
    nlp = create_base_pipeline(lexicon, embedded.PIPELINE_PATH)
    lines = generate_report(lexicon, tag_passages(nlp, track_progress(documents, "matching")), max_term_count)
    with open_output(output_path) as output:
        output.writelines(f"{line}\n".encode() for line in lines)
    documents.finish()


@app.command("suggest")
def suggest_missing_terms(
    input_paths: InputsArgument,
    input_format: InputFormatOption = None,
    output_path: OutputFileOption = None,
    model: ModelOption = None,
    table_path: Annotated[
        Path | None,
        Option(
            "--lexicon", metavar="FILE", help="The term table to compare with. Default: the model's lexicon."
        ),
    ] = None,
    exclusions_path: ExcludeOption = None,
    worker_count: WorkersOption = 1,
    min_document_count: Annotated[
        int,
        Option(
            "--min-documents", metavar="N", min=1, help="The number of documents that must contain a term."
        ),
    ] = 2,
) -> None:
    """List a model's frequent entities that its lexicon lacks."""
    documents = InputDocuments(input_paths, input_format)
    check_output_path(output_path, [*documents.files, table_path, exclusions_path])
    nlp = load_pipeline(model)
    if table_path:
        lexicons = [compile_term_table(table_path, exclusions_path)]
    else:
        lexicons = [matcher.lexicon for matcher in get_matchers(nlp)]
        if exclusions_path:
            lexicons.append(Lexicon.compile([], excluded=read_exclusions(exclusions_path)))
    results = chain.from_iterable(
        run_in_processes(nlp, predict_entities, create_batches(documents), worker_count)
    )
    predictions = (entities for _, entities in track_progress(results, "annotating"))
    terms = suggest_terms(predictions, lexicons, min_document_count)
    write_terms(terms, output_path)
    log_message(f"Suggested {len(terms)} terms, in order of total score.")
    documents.finish()


def _write_extracted_terms(
    terms: list[Term], dropped_counts: Counter[str], labels: Iterable[str], output_path: Path | None
) -> None:
    """Log the number of `terms` for each of `labels` and the `dropped_counts`, and write the table."""
    term_counts = Counter(label for _, label in {(term.text, term.label) for term in terms})
    log_message("Terms:")
    for label in labels:
        log_message(f"{term_counts[label]:9}  {label}")
    if dropped_counts:
        log_message("Dropped:")
    for reason, count in dropped_counts.items():
        log_message(f"{count:9}  {reason}")
    if not terms:
        raise InputError("No term was selected, so nothing was written. Check the roots against the source.")
    write_terms(terms, output_path)
