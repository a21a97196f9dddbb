"""Prediction of labels for nouns that the lexicon lacks, by positive-unlabelled learning.

A linear model on spelling and contexts separates each label's terms from all other nouns. Those include the
unlisted names, so its scores are too low by a constant factor, which is estimated from the scores of held-out
terms (Elkan and Noto 2008). Cross-validation scores each noun with a model that has not seen it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log2
from typing import NamedTuple

import numpy
from spacy.lang.lex_attrs import word_shape

from ..lexicon.normalization import normalize_term
from ..passage import Passage
from ..text.characters import normalize_unicode
from ..text.grammar import is_name_suffix, is_symbol
from ..text.words import Word

_FOLD_COUNT = 4
# A label is predicted only if this many of its terms occur in the corpus.
_MIN_POSITIVE_COUNT = 20
_MAX_CONTEXT_COUNT = 40
# The quantile of the held-out terms' scores that is scaled to 1.
_CALIBRATION_QUANTILE = 0.8
# A noun with a lower score is a negative example.
_MIN_CANDIDATE_SCORE = 0.15
# A symbol requires a higher score than a word, because its spelling is less informative.
_MIN_CONFIDENT_WORD_SCORE = 0.4
_MIN_CONFIDENT_SYMBOL_SCORE = 0.7
# A noun is rare if it occurs in at most this many passages, or this share of them.
_MAX_RARE_PASSAGE_COUNT = 6
_MAX_RARE_PASSAGE_SHARE = 0.004


class TermPrediction(NamedTuple):
    text: str
    label: str
    score: float

    @property
    def is_confident(self) -> bool:
        return self.score >= (
            _MIN_CONFIDENT_SYMBOL_SCORE if is_symbol(self.text) else _MIN_CONFIDENT_WORD_SCORE
        )


class _NounStatistics:
    def __init__(self, text: str) -> None:
        self.text = text
        self.count = self.passage_count = self.noun_count = self.context_count = 0
        self.labels: Counter[str] = Counter()
        self.contexts: Counter[str] = Counter()


def normalize_noun(word: str) -> str:
    """Return the key of `word`. That of a name suffix such as "beta" is empty, unlike that of "betas"."""
    if is_name_suffix(word):
        return ""
    return normalize_term(word).upper() if is_symbol(word) else normalize_term(word)


def predict_term_labels(passages: Sequence[Passage]) -> dict[str, TermPrediction]:
    """Return the rare, unlisted nouns of `passages` that may be names, keyed by `normalize_noun`."""
    nouns = {key: noun for key, noun in _collect_nouns(passages).items() if noun.noun_count >= noun.count / 2}
    known_labels = [
        noun.labels.most_common(1)[0][0] if noun.labels.total() > noun.count / 2 else ""
        for noun in nouns.values()
    ]
    label_counts = Counter(known_labels)
    labels = [label for label, count in label_counts.items() if label and count >= _MIN_POSITIVE_COUNT]
    if not labels or label_counts[""] < _MIN_POSITIVE_COUNT:
        return {}
    scores = _compute_scores(nouns.values(), [numpy.array(known_labels) == label for label in labels])
    max_passage_count = max(_MAX_RARE_PASSAGE_COUNT, _MAX_RARE_PASSAGE_SHARE * len(passages))
    rows = zip(nouns.items(), known_labels, scores.argmax(axis=0), scores.max(axis=0).tolist(), strict=True)
    return {
        key: TermPrediction(noun.text, labels[label_index], score)
        for (key, noun), known_label, label_index, score in rows
        if not known_label and noun.passage_count <= max_passage_count and score >= _MIN_CANDIDATE_SCORE
    }


def _compute_scores(nouns: Iterable[_NounStatistics], label_targets: list[numpy.ndarray]) -> numpy.ndarray:
    """Return calibrated scores, with a row for each of `label_targets` and a column for each of `nouns`."""
    # scikit-learn is slow to import, and only labelling needs it.
    from sklearn.feature_extraction import FeatureHasher
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    hasher = FeatureHasher(1 << 18, input_type="pair", alternate_sign=False)
    features = hasher.transform(map(_extract_features, nouns))
    features = features[:, features.getnnz(axis=0) > 1]
    model = LogisticRegression(solver="newton-cg", tol=1e-5)
    rows = []
    for targets in label_targets:
        scores = cross_val_predict(model, features, targets, cv=_FOLD_COUNT, method="predict_proba")[:, 1]
        rows.append(scores / numpy.quantile(scores[targets], _CALIBRATION_QUANTILE))
    return numpy.array(rows)


def _collect_nouns(passages: Iterable[Passage]) -> dict[str, _NounStatistics]:
    nouns: dict[str, _NounStatistics] = {}
    for _, words, matches in passages:
        # A neighbour that is a match is represented by its label.
        labels_by_end = {match.end: f"<{match.label}>" for match in reversed(matches)}
        labels_by_start = {match.start: f"<{match.label}>" for match in matches}
        labels_by_offsets = {(match.start, match.end): match.label for match in matches}
        left_context = ["", "", *(labels_by_end.get(word.end) or _normalize_context(word) for word in words)]
        right_context = [
            *(labels_by_start.get(word.start) or _normalize_context(word) for word in words),
            "",
            "",
        ]
        seen = set()
        for index, word in enumerate(words):
            if len(key := normalize_noun(word.text)) < 2 or not any(map(str.isalpha, key)):
                continue
            noun = nouns.get(key) or nouns.setdefault(key, _NounStatistics(word.text))
            noun.count += 1
            noun.passage_count += key not in seen
            seen.add(key)
            if not word.tag.startswith(("NN", "FW")):
                continue
            noun.noun_count += 1
            if label := labels_by_offsets.get((word.start, word.end)):
                noun.labels[label] += 1
            if noun.context_count < _MAX_CONTEXT_COUNT:
                noun.context_count += 1
                left, right = left_context[index + 1], right_context[index + 1]
                noun.contexts.update(
                    (
                        f"L{left}",
                        f"R{right}",
                        f"L{left_context[index]} {left}",
                        f"R{right} {right_context[index + 2]}",
                        f"l{words[index - 1].tag}",
                        f"t{word.tag}",
                        f"r{words[(index + 1) % len(words)].tag}",
                    )
                )
    return nouns


def _normalize_context(word: Word) -> str:
    return "0" if word.tag == "CD" else word.text.lower()


def _extract_features(noun: _NounStatistics) -> Iterator[tuple[str, float]]:
    word = normalize_unicode(noun.text)
    symbol = is_symbol(word)
    padded = f"^{word.lower().removesuffix('s')}$"
    ngrams = {padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1)}
    yield from ((ngram, 2 / len(ngrams) ** 0.5) for ngram in ngrams)
    yield from ((f"E{symbol}{padded[-size:]}", 0.5) for size in (3, 4, 5))
    yield f"S{word_shape(word if symbol else word.lower())}", 0.5
    yield f"N{symbol} {min(len(word) // 3, 5)}", 0.5
    # A name tends to recur within a passage, whereas a common noun is spread over many.
    burstiness, spread = round(2 * log2(noun.count / noun.passage_count)), int(log2(noun.passage_count)) // 2
    yield f"B{symbol} {min(burstiness, 5)} {min(spread, 3)}", 0.7
    for context, count in noun.contexts.items():
        yield context, 0.5 * (count / noun.context_count) ** 0.5
