"""The `umls_dict_matcher` component."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import embedded
from ..entity import deduplicate_entities
from ..lexicon.lexicon import Lexicon
from ..lexicon.term_table import Term, read_exclusions, read_terms
from ..matching import match_entities
from ..spans import MATCHES_KEY, entities, write_entities
from ..text.cache import get_text
from .base import RuleBasedPipe


def _read_lexicon(path: Path) -> Lexicon:
    return Lexicon.from_bytes(path.read_bytes(), str(path))


@cache
def _load_open_lexicon() -> Lexicon:
    return _read_lexicon(embedded.LEXICON_PATH)


@Language.factory(
    "umls_dict_matcher",
    assigns=["doc.spans"],
    default_config={
        "lexicon": None,
        "exclude": None,
        "spans_key": MATCHES_KEY,
        "literal": False,
        "abbreviations": True,
        "overwrite": True,
    },
)
class DictionaryMatcher(RuleBasedPipe):
    """Writes every match of the term table `lexicon` to `spans_key`, with the concept id in `kb_id_`.

    The table is compiled lazily, because spaCy also constructs the component just before it loads a saved
    one, which must not read the table again.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        lexicon: str | None,
        exclude: str | None,
        spans_key: str,
        literal: bool,
        abbreviations: bool,
        overwrite: bool,
    ) -> None:
        self.name = name
        self.key = spans_key
        self.abbreviations = abbreviations
        self.overwrite = overwrite
        self._literal = literal
        self._configured_paths = {"table": lexicon, "exclude": exclude}
        self._table_path, self._exclusions_path = (
            Path(path).expanduser().absolute() if path else None for path in (lexicon, exclude)
        )
        self._lexicon: Lexicon | None = None

    @property
    def lexicon(self) -> Lexicon:
        if self._lexicon is None:
            if self._table_path:
                self._lexicon = self._compile_lexicon(read_terms(self._table_path))
            elif self._exclusions_path or self._literal:
                self._lexicon = self._compile_lexicon(_load_open_lexicon())
            else:
                self._lexicon = _load_open_lexicon()
        return self._lexicon

    @lexicon.setter
    def lexicon(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    @property
    def labels(self) -> tuple[str, ...]:
        # spaCy reads this while it loads a pipeline, before `from_disk`, so it must not compile the table.
        return self._lexicon.labels if self._lexicon else ()

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Compile the table now."""
        self._lexicon = self.lexicon

    def annotate(self, doc: Doc) -> None:
        matches = match_entities(self.lexicon, get_text(doc), self.name, self.abbreviations)
        if not self.overwrite and self.key in doc.spans:
            matches = deduplicate_entities([*matches, *entities(doc, self.key)])
        write_entities(doc, self.key, matches)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.lexicon.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> DictionaryMatcher:
        self.lexicon = Lexicon.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        data = self.lexicon.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, embedded.LEXICON_PATH.name).write_bytes(data)
        srsly.write_json(Path(path, "cfg"), self._configured_paths)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> DictionaryMatcher:
        """Load the saved lexicon, unless the settings `lexicon` or `exclude` were overridden."""
        saved_paths = srsly.read_json(Path(path, "cfg"))
        if self._configured_paths["table"] in (None, saved_paths["table"]):
            self.lexicon = _read_lexicon(Path(path, embedded.LEXICON_PATH.name))
            if self._configured_paths["exclude"] not in (None, saved_paths["exclude"]):
                self.lexicon = self._compile_lexicon(self.lexicon)
        return self

    def _compile_lexicon(self, terms: Iterable[Term]) -> Lexicon:
        return Lexicon.compile(terms, self._literal, read_exclusions(self._exclusions_path))


def get_matchers(nlp: Language, include_disabled: bool = False) -> list[DictionaryMatcher]:
    components = nlp.components if include_disabled else nlp.pipeline
    return [pipe for _, pipe in components if isinstance(pipe, DictionaryMatcher)]
