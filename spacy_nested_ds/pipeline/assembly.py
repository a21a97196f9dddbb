"""Assembly and inspection of the pipelines that the commands run."""

from pathlib import Path

import spacy
from spacy.language import Language

from .. import embedded
from ..errors import InputError
from ..lexicon.lexicon import Lexicon
from ..lexicon.term_table import read_exclusions, read_terms
from ..spans import MATCHES_KEY
from .classifier import SpanClassifier
from .end_matcher import EndMatcher
from .matcher import DictionaryMatcher
from .splitter import CoordinationSplitter

# Small batches keep the networks' arrays in the CPU cache.
_BATCH_SIZE = 8


def create_blank_pipeline() -> Language:
    tokenizer = {"@tokenizers": "spacy_nested_ds.Tokenizer.v1"}
    return spacy.blank("en", config={"nlp": {"tokenizer": tokenizer, "batch_size": _BATCH_SIZE}})


def compile_term_table(table_path: Path, exclusions_path: Path | None) -> Lexicon:
    return Lexicon.compile(read_terms(table_path), excluded=read_exclusions(exclusions_path))


def create_base_pipeline(lexicon: Lexicon, tagger_path: Path) -> Language:
    """Create every component of a trained pipeline but the classifier, with the tagger from `tagger_path`."""
    nlp = create_blank_pipeline()
    nlp.add_pipe("bio_sentencizer")
    nlp.add_pipe("tagger", source=spacy.load(tagger_path, exclude=["umls_dict_matcher", "span_classifier"]))
    nlp.add_pipe("pos_chunker")
    _add_matcher(nlp, lexicon)
    nlp.add_pipe("coord_splitter")
    return nlp


def load_pipeline(
    model: str | None, table_path: Path | None = None, exclusions_path: Path | None = None
) -> Language:
    """Load `model`, a matcher for `table_path`, or both. With neither, load the embedded pipeline."""
    if exclusions_path and not table_path:
        raise InputError("--exclude removes terms from a lexicon, so it requires --lexicon.")
    if model is None and table_path is None:
        return embedded.load()
    nlp = create_blank_pipeline() if model is None else _load_model(model)
    if table_path is None:
        return nlp
    splitters = [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, CoordinationSplitter)]
    if splitters:
        before, key = splitters[0][0], splitters[0][1].input_key
    else:
        before = None
        key = next((pipe.key for _, pipe in nlp.pipeline if isinstance(pipe, SpanClassifier)), MATCHES_KEY)
    name = "added_dict_matcher" if model else None
    _add_matcher(
        nlp, compile_term_table(table_path, exclusions_path), name, before, spans_key=key, overwrite=False
    )
    if not splitters:
        nlp.add_pipe("coord_splitter", config={"input_key": key})
    return nlp


def get_output_key(nlp: Language) -> str | None:
    """Return the key of the span group that holds the final entities of `nlp`."""
    for component_class in (CoordinationSplitter, SpanClassifier, EndMatcher, DictionaryMatcher):
        if keys := [pipe.key for _, pipe in nlp.pipeline if isinstance(pipe, component_class)]:
            return keys[-1]
    return None


def _add_matcher(
    nlp: Language, lexicon: Lexicon, name: str | None = None, before: str | None = None, **config: object
) -> None:
    """Add a matcher with a compiled `lexicon`, so that no path is saved with the pipeline."""
    nlp.add_pipe("umls_dict_matcher", name, before=before, config=config).lexicon = lexicon  # type: ignore[attr-defined]


def _load_model(model: str) -> Language:
    if model == "embedded" and not Path(model).exists():
        return embedded.load()
    try:
        return spacy.load(model)
    except OSError:
        raise InputError(
            f"Cannot load the model {model!r}. Specify an installed pipeline's name, a trained pipeline's "
            "directory, such as training/model-last, or 'embedded'."
        ) from None
