"""Lexicon diagnostics: a report of its matches in a corpus, and suggestions for missing terms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from ..entity import Entity
from ..passage import Passage
from .lexicon import Lexicon
from .normalization import normalize_term
from .term_table import Term, is_valid_term

_CONTEXT_LENGTH = 35
# A lower-case term is reported as a common word if it occurs in this share of the passages, and this many.
_MIN_COMMON_PASSAGE_SHARE = 1 / 3
_MIN_COMMON_PASSAGE_COUNT = 10
# Scores are summed as integers, so that ties do not depend on floating-point rounding.
_SCORE_SCALE = 1000
_FORMULA_PREFIXES = "=+-@"


class _TermStatistics:
    """The occurrences of one normalized term. The first `match`, in `text`, serves as its example."""

    def __init__(self, match: Entity, text: str) -> None:
        left_context = text[max(0, match.start - _CONTEXT_LENGTH) : match.start]
        right_context = text[match.end : match.end + _CONTEXT_LENGTH]
        self.text = " ".join(match.text.split())
        self.context = " ".join(f"{left_context}[{match.text}]{right_context}".split())
        self.labels: set[str] = set()
        self.match_count = self.passage_count = self.non_noun_count = 0


def generate_report(lexicon: Lexicon, passages: Iterable[Passage], max_term_count: int) -> Iterator[str]:
    """Yield the lines of the report on `passages`, with up to `max_term_count` terms in each section."""
    statistics: dict[str, _TermStatistics] = {}
    label_match_counts: Counter[str] = Counter()
    label_passage_counts: Counter[str] = Counter()
    passage_count = 0
    for passage in passages:
        passage_count += 1
        label_match_counts.update(match.label for match in passage.matches)
        label_passage_counts.update({match.label for match in passage.matches})
        _update_statistics(statistics, passage)

    terms = {(normalize_term(term.text), term.label) for term in lexicon}
    term_counts = Counter(label for _, label in terms)
    matched_term_counts = Counter(label for key, label in terms if key in statistics)
    yield f"Coverage of {passage_count} passages"
    yield f"{'terms':>9}{'found':>9}{'matches':>9}{'passages':>10}  label"
    for label in lexicon.labels:
        counts = f"{term_counts[label]:9}{matched_term_counts[label]:9}{label_match_counts[label]:9}"
        yield f"{counts}{label_passage_counts[label] / max(1, passage_count):10.0%}  {label}"
    ranked = sorted(statistics.values(), key=lambda term: -term.match_count)
    sections = {
        "Most frequent matches": ranked,
        "Ambiguous terms, found under more than one label": [term for term in ranked if len(term.labels) > 1],
        "Probably ordinary words: seldom nouns, or in a third of all passages": [
            term for term in ranked if _is_common_word(term, passage_count)
        ],
    }
    for heading, section_terms in sections.items():
        yield from ("", heading)
        for term in section_terms[:max_term_count]:
            yield f"{term.match_count:9}  {term.text}  ({', '.join(sorted(term.labels))})  {term.context}"
        if not section_terms:
            yield "     none"


def _update_statistics(statistics: dict[str, _TermStatistics], passage: Passage) -> None:
    tags = {(word.start, word.end): word.tag for word in passage.words}
    keys_by_offsets = {}
    for match in passage.matches:
        key = keys_by_offsets[match.fragments[0]] = normalize_term(match.text)
        if key not in statistics:
            statistics[key] = _TermStatistics(match, passage.text)
        statistics[key].labels.add(match.label)
    for offsets, key in keys_by_offsets.items():
        statistics[key].match_count += 1
        statistics[key].non_noun_count += not tags.get(offsets, "NN").startswith(("NN", "FW"))
    for key in set(keys_by_offsets.values()):
        statistics[key].passage_count += 1


def _is_common_word(term: _TermStatistics, passage_count: int) -> bool:
    is_frequent = (
        term.passage_count >= _MIN_COMMON_PASSAGE_COUNT
        and term.passage_count / passage_count >= _MIN_COMMON_PASSAGE_SHARE
    )
    return (
        (is_frequent and term.text[1:].islower() and term.text.isalpha())
        or term.non_noun_count > term.match_count / 2
        or (term.text.lower() in STOP_WORDS and not term.text.isupper())
    )


def suggest_terms(
    predictions: Iterable[Sequence[Entity]], lexicons: Sequence[Lexicon], min_document_count: int
) -> list[Term]:
    """Return the predicted entities that `lexicons` neither contain nor exclude, by descending total score.

    `predictions` has the entities of each document. A term must occur in `min_document_count` of them.
    """
    label_scores: dict[str, Counter[str]] = defaultdict(Counter)
    surface_counts: dict[str, Counter[str]] = defaultdict(Counter)
    for entities in predictions:
        by_score = sorted(entities, key=lambda entity: entity.score)
        for key, entity in {normalize_term(entity.text): entity for entity in by_score}.items():
            surface = " ".join(entity.text.split())
            if (
                is_valid_term(surface)
                # A spreadsheet would evaluate the cell as a formula.
                and surface[0] not in _FORMULA_PREFIXES
                and not any(lexicon.lookup(surface) or lexicon.is_excluded(surface) for lexicon in lexicons)
            ):
                label_scores[key][entity.label] += round(_SCORE_SCALE * entity.score)
                surface_counts[key][surface] += 1
    keys = [key for key in label_scores if surface_counts[key].total() >= min_document_count]
    return [
        Term(surface_counts[key].most_common(1)[0][0], label_scores[key].most_common(1)[0][0])
        for key in sorted(keys, key=lambda key: -label_scores[key].total())
    ]
