"""Evidence about names that the labeller gets from a first pass over the corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..abbreviations.detection import find_definitions
from ..lexicon.lexicon import Lexicon
from ..lexicon.normalization import normalize_term
from ..text.characters import GREEK_NAME_REGEX
from ..text.grammar import is_symbol
from ..text.offsets import Offsets
from .domain_config import DomainConfig, infer_name_label
from .lexicon_expansion import TermPrediction, normalize_noun

# A species prefix (human, mouse, rat) or a name suffix.
_VARIANT_AFFIX_PATTERN = re.compile(rf"^[hmr](?=[A-Z]{{2}})|-?{GREEK_NAME_REGEX}\d?$|(?<=[a-z][A-Z])\d$")
_MAX_SUFFIX_LENGTH = 14
# Shorter symbols are too ambiguous for evidence from other documents.
_MIN_SYMBOL_LENGTH = 3
_MIN_MAJORITY_SHARE = 2 / 3


class CorpusEvidence:
    """The abbreviation definitions in `texts`, and the `predictions` for nouns that `lexicon` lacks."""

    def __init__(
        self,
        texts: Iterable[str],
        lexicon: Lexicon,
        config: DomainConfig,
        predictions: Mapping[str, TermPrediction],
    ) -> None:
        self._lexicon, self._config = lexicon, config
        self.predictions = {
            key: prediction
            for key, prediction in predictions.items()
            if not config.get_head_label(prediction.text) and not lexicon.is_excluded(prediction.text)
        }
        self._definition_counts: dict[str, Counter[str | None]] = defaultdict(Counter)
        for text in texts:
            for short_form, label in set(self.label_definitions(text)):
                self._definition_counts[normalize_term(short_form)][label] += 1

    def label_definitions(self, text: str) -> Iterator[tuple[str, str | None]]:
        """Yield each short form that `text` defines, with the label of its long form or None."""
        for definition in find_definitions(text):
            short_form, long_form = (text[start:end] for start, end in definition)
            label = infer_name_label(long_form, self._lexicon, self._config) or self.get_predicted_label(
                long_form.split()[-1]
            )
            yield short_form, None if self._lexicon.is_excluded(long_form) else label

    def find_parenthesized_terms(self, text: str) -> Iterator[tuple[Offsets, str]]:
        """Yield the offsets and label of each term that defines its stem: "nuclear factor (NF)-kappa B"."""
        for (start, end), (long_form_start, _) in find_definitions(text):
            joined = text[start:end] + text[end + 1 : end + 1 + _MAX_SUFFIX_LENGTH]
            matches = [
                match
                for match in self._lexicon.find_matches(joined, starting_before=1)
                if match.end > end - start
            ]
            if matches and text[end] == ")":
                yield (long_form_start, start + matches[-1].end + 1), matches[-1].terms[0].label

    def get_variant_label(self, symbol: str) -> str | None:
        """Return the label of the term that `symbol` extends by an affix: "STAT1alpha", "hGATA-3"."""
        stem = _VARIANT_AFFIX_PATTERN.sub("", symbol)
        is_variant = stem != symbol and len(stem) >= _MIN_SYMBOL_LENGTH and is_symbol(stem)
        terms = self._lexicon.lookup(stem) if is_variant else ()
        return terms[0].label if terms else None

    def get_majority_labels(self, short_form: str) -> tuple[str, ...] | None:
        """Return the labels (zero or one) of most definitions of `short_form`. None without a majority."""
        counts = self._definition_counts.get(normalize_term(short_form))
        if not counts or len(short_form) < _MIN_SYMBOL_LENGTH:
            return None
        ((label, count),) = counts.most_common(1)
        if count / counts.total() <= _MIN_MAJORITY_SHARE:
            return None
        return (label,) if label else ()

    def get_predicted_label(self, word: str) -> str | None:
        prediction = self.predictions.get(normalize_noun(word))
        return prediction.label if prediction and prediction.is_confident else None

    def is_uncertain(self, word: str) -> bool:
        """Return whether `word` scored too high to be a negative example."""
        return normalize_noun(word) in self.predictions
