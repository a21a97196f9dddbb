"""Abstracts by PMID, from NCBI's EFetch or from a local file.

NCBI asks that clients identify themselves. The environment variables NCBI_API_KEY and NCBI_EMAIL are sent if
they are set.
"""

import os
import time
from collections.abc import Iterator, Mapping
from itertools import batched
from pathlib import Path

import requests
import srsly
from tqdm import tqdm

from spacy_nested_ds.cli.console import log_message
from spacy_nested_ds.errors import InputError
from spacy_nested_ds.formats.document import Document, InputStream, raise_error
from spacy_nested_ds.formats.pubmed import read_pubmed
from spacy_nested_ds.formats.readers import find_input_files, read_documents
from spacy_nested_ds.io.streams import read_lines

from .downloads import MIN_REQUEST_INTERVAL_SECONDS, TIMEOUT_SECONDS, create_session, is_url

_PMIDS_PER_REQUEST = 200
# NCBI allows ten requests a second with an API key.
_MIN_AUTHENTICATED_INTERVAL_SECONDS = 0.11
# PubMed occasionally withdraws a record, but a larger loss would change the trained pipeline.
_MIN_AVAILABLE_SHARE = 0.95


def read_pmids(path: Path) -> list[str]:
    """Return the distinct PMIDs in `path`, which has one on each line."""
    pmids = []
    for line_number, line in read_lines(path):
        if pmid := line.strip():
            if not pmid.isdecimal():
                raise InputError(f"{path}, line {line_number}: {pmid[:40]!r} is not a PMID.")
            pmids.append(pmid)
    return list(dict.fromkeys(pmids))


def collect_abstracts(pmids: list[str], source: str) -> dict[str, str]:
    """Return the text of each of `pmids` that `source`, the URL of EFetch or a local path, has."""
    if is_url(source):
        documents = _fetch_documents(pmids, source)
    else:
        documents = read_documents(find_input_files([Path(source)], None, log_message))
    requested = set(pmids)
    texts = {
        str(document.id): document.text
        for document in documents
        if str(document.id) in requested and document.text
    }
    if len(texts) < _MIN_AVAILABLE_SHARE * len(pmids):
        raise InputError(f"{source} has only {len(texts)} of the {len(pmids)} listed abstracts.")
    return {pmid: texts[pmid] for pmid in pmids if pmid in texts}


def write_abstracts(texts: Mapping[str, str], path: Path) -> None:
    """Write `texts`, keyed by PMID, as JSON Lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(path, ({"id": pmid, "text": text} for pmid, text in texts.items()))


def _fetch_documents(pmids: list[str], url: str) -> Iterator[Document]:
    api_key = os.environ.get("NCBI_API_KEY") or None
    # requests omits the fields that are None.
    form = {
        "db": "pubmed",
        "retmode": "xml",
        "tool": "spacy_nested_ds",
        "api_key": api_key,
        "email": os.environ.get("NCBI_EMAIL") or None,
    }
    batches = list(batched(pmids, _PMIDS_PER_REQUEST, strict=False))
    with create_session() as session:
        for batch in tqdm(batches, desc="fetching", unit=" requests", disable=None):
            time.sleep(_MIN_AUTHENTICATED_INTERVAL_SECONDS if api_key else MIN_REQUEST_INTERVAL_SECONDS)
            try:
                response = session.post(url, data=form | {"id": ",".join(batch)}, timeout=TIMEOUT_SECONDS)
                response.raise_for_status()
            except requests.RequestException as error:
                raise InputError(
                    f"Cannot fetch abstracts from {url}: {error}. A local JSON Lines file also works."
                ) from None
            yield from read_pubmed(InputStream(Path(), url, iter([response.content]), False, raise_error))
