"""Downloads with a checksum. Unlike in weasel, a mismatch is an error."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3 import Retry

from spacy_nested_ds.errors import InputError
from spacy_nested_ds.io.output import open_atomic

TIMEOUT_SECONDS = 120
# NCBI allows three requests a second without an API key.
MIN_REQUEST_INTERVAL_SECONDS = 0.35

_BLOCK_SIZE = 1 << 20
_MAX_RETRY_COUNT = 4
# EFetch reports transient failures of its back end as status 400.
_TRANSIENT_STATUSES = (400, 429, 500, 502, 503, 504)


class _RateLimitedRetry(Retry):
    def get_backoff_time(self) -> float:
        # urllib3 would send the first retry immediately.
        return max(MIN_REQUEST_INTERVAL_SECONDS, super().get_backoff_time())


def is_url(source: str) -> bool:
    return source.startswith(("https://", "http://"))


def create_session() -> requests.Session:
    """Create a session that retries connection errors and `_TRANSIENT_STATUSES` with exponential backoff."""
    retry = _RateLimitedRetry(
        _MAX_RETRY_COUNT,
        allowed_methods=None,
        status_forcelist=_TRANSIENT_STATUSES,
        backoff_factor=2,
        raise_on_status=False,
    )
    session = requests.Session()
    for prefix in ("https://", "http://"):
        session.mount(prefix, HTTPAdapter(max_retries=retry))
    return session


def fetch_asset(source: str, sha256: str, output_path: Path) -> None:
    """Copy the URL or path `source` to `output_path`, unless that file already has the checksum `sha256`."""
    if output_path.is_file() and hashlib.sha256(output_path.read_bytes()).hexdigest() == sha256:
        return
    digest = hashlib.sha256()
    try:
        with (
            open_atomic(output_path) as file,
            tqdm(desc=output_path.name, unit="B", unit_scale=True, disable=None) as progress_bar,
        ):
            for block in _download_blocks(source) if is_url(source) else [Path(source).read_bytes()]:
                digest.update(block)
                progress_bar.update(file.write(block))
            if digest.hexdigest() != sha256:
                raise InputError(
                    f"{source} has the SHA-256 checksum {digest.hexdigest()}; expected {sha256}."
                )
    except OSError as error:
        raise InputError(f"Cannot fetch {source}: {error}. A local path to the file also works.") from None


def _download_blocks(url: str) -> Iterator[bytes]:
    with create_session() as session, session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        yield from response.iter_content(_BLOCK_SIZE)
