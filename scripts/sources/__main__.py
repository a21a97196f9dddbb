"""The commands that fetch public data: python -m scripts.sources"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from spacy_nested_ds.cli.application import create_app, run_app
from spacy_nested_ds.cli.console import log_message

from ..arguments import PmidsArgument
from .abstracts import collect_abstracts, read_pmids, write_abstracts
from .downloads import fetch_asset

app = create_app("Fetch the public data that project.yml uses.")


@app.command("fetch")
def fetch_file(
    source: Annotated[str, Argument(help="A URL or a local path.")],
    sha256: Annotated[str, Argument(help="The expected SHA-256 checksum.")],
    output_path: Annotated[Path, Argument(help="The file to write.")],
) -> None:
    """Download or copy a file, and verify its checksum."""
    fetch_asset(source, sha256, output_path)


@app.command("abstracts")
def fetch_abstracts(
    pmids_path: PmidsArgument,
    source: Annotated[str, Argument(help="The URL of EFetch, or a local file of documents.")],
    output_path: Annotated[Path, Argument(help="The JSON Lines file to write.")],
) -> None:
    """Collect the listed abstracts."""
    pmids = read_pmids(pmids_path)
    texts = collect_abstracts(pmids, source)
    write_abstracts(texts, output_path)
    log_message(f"Found {len(texts)} of {len(pmids)} abstracts.")


if __name__ == "__main__":
    sys.exit(run_app(app, "python -m scripts.sources"))
