"""The pipeline and the lexicon that ship inside the package."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

DATA_DIRECTORY = Path(__file__).parent / "data"
PIPELINE_PATH = DATA_DIRECTORY / "pipeline"
# The open lexicon is stored once, in the embedded pipeline's matcher.
LEXICON_PATH = PIPELINE_PATH / "umls_dict_matcher" / "lexicon.marisa"


def load(**options: Any) -> Language:
    """Load the embedded pipeline, passing `options` to `spacy.load`."""
    return spacy.load(PIPELINE_PATH, **options)
