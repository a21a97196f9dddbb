"""The `spacy-nested-ds` command."""

from collections.abc import Sequence
from typing import Annotated

from typer import Exit, Option

from ..about import __version__
from . import annotate, evaluate, lexicon, training
from .application import create_app, run_app

app = create_app("Find nested and coordinated entities, learned from a dictionary and raw text.")
app.command("annotate")(annotate.annotate_documents)
app.command("evaluate")(evaluate.evaluate_model)
app.add_typer(lexicon.app, name="lexicon")
app.command("label")(training.label_corpus)
app.command("package")(training.package_model)
# The argument -1 must not be parsed as an option.
app.command("check-gpu", context_settings={"ignore_unknown_options": True})(training.check_gpu)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(__version__)
        raise Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with `arguments`, by default `sys.argv`, and return the exit status."""
    return run_app(app, "spacy-nested-ds", arguments)
