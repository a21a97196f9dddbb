"""Induction of a field file's settings, by comparing how the lexicon and the corpus use each word.

The thresholds were tuned on the development splits of GENIA and BC5CDR together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..lexicon.term_table import Term
from ..passage import Passage
from ..text.grammar import is_function_word, is_name_suffix, is_symbol
from .field_file import FieldFile
from .word_statistics import CorpusStatistics, LexiconStatistics

# The normalized head words of each label.
_HeadWords = dict[str, list[str]]

# Head words are used only if the phrases of a name and a head word number this share of all matches.
_MIN_NAME_PHRASE_RATIO = 0.07
# Requirements for any head word.
_MIN_HEAD_COUNT = 3
_MIN_HEAD_PLURAL_SHARE = 0.03
_MIN_SYMBOL_HEAD_PASSAGE_SHARE = 0.02
# A head word is frequent if it ends this share of the multiword chunks.
_MIN_FREQUENT_HEAD_RATE = 0.0005
# A label supports a word if this many of its terms have it, at this multiple of its rate in the corpus.
_MIN_SUPPORTING_TERM_COUNT = 2
_MIN_HEAD_SUPPORT_RATIO = 0.5
_MIN_MODIFIER_SUPPORT_RATIO = 0.3
# Support is divided by this power of the label's size. At 1, a small label would win with two or three terms.
_LABEL_SIZE_EXPONENT = 0.75
# Shares of the chunks that a word ends: those that no match covers, follow a name, or match with one label.
_MIN_UNMATCHED_SHARE = 0.6
_MIN_AFTER_NAME_SHARE = 0.3
_MIN_MATCHED_LABEL_SHARE = 0.25
# A count noun ends a chunk, and is plural, in these shares of its occurrences.
_MIN_COUNT_NOUN_HEAD_SHARE = 0.4
_MIN_COUNT_NOUN_PLURAL_SHARE = 0.1
_MIN_CLASS_WORD_PASSAGE_SHARE = 0.15
_MIN_CLASS_WORD_TERM_COUNT = 3
_MIN_NEVER_MODIFIER_PASSAGE_SHARE = 0.5
# Requirements for a generic modifier.
_MIN_GENERIC_PASSAGE_COUNT = 3
_MIN_GENERIC_PASSAGE_SHARE = 0.004
_MAX_GENERIC_COUNT_PER_PASSAGE = 1.35
# Its rate in the lexicon relative to the corpus, and its rate before head words relative to chance.
_MAX_GENERIC_LEXICON_RATIO = 0.1
_MAX_GENERIC_HEAD_LIFT = 2.5


def induce_field_file(terms: Iterable[Term], passages: Iterable[Passage]) -> FieldFile:
    """Learn every setting but `units` from the lexicon's `terms` and the raw `passages`."""
    lexicon, corpus = LexiconStatistics(terms), CorpusStatistics(passages)
    head_words = _induce_head_words(lexicon, corpus)
    class_words = list(_induce_class_words(lexicon, corpus, head_words))
    never_modifiers = [
        key
        for key in class_words
        if corpus.words[key].passage_count > _MIN_NEVER_MODIFIER_PASSAGE_SHARE * corpus.passage_count
        or is_symbol(corpus.words[key].surface)
    ]
    relabel: dict[str, dict[str, list[str]]] = {
        label: {other_label: [] for other_label in sorted(other_labels)}
        for label, keys in head_words.items()
        if (other_labels := _find_labels_with_heads(keys, lexicon) - {label})
    }
    return FieldFile(
        head_words={label: corpus.get_surface_forms(keys) for label, keys in sorted(head_words.items())},
        generic_modifiers=corpus.get_surface_forms(_induce_generic_modifiers(lexicon, corpus, head_words)),
        modified_names=sorted(head_words),
        class_words=corpus.get_surface_forms(class_words),
        never_modifiers=corpus.get_surface_forms(never_modifiers),
        relabel=relabel,
        # If two labels share their head words, an inner name only selects between them: "Jurkat cells".
        never_inner=sorted(set(relabel).union(*relabel.values())),
    )


def _induce_head_words(lexicon: LexiconStatistics, corpus: CorpusStatistics) -> _HeadWords:
    """Return the head words, if the domain forms phrases from a name and a class noun, as in "IL-2 gene".

    If it rarely does, as with drugs and diseases, the boundaries of the lexicon's terms are more accurate.
    """
    head_words = defaultdict(list)
    for key in corpus.words:
        if label := _induce_head_label(key, lexicon, corpus):
            head_words[label].append(key)
    phrase_count = sum(corpus.words[key].after_name_count for keys in head_words.values() for key in keys)
    return head_words if phrase_count > _MIN_NAME_PHRASE_RATIO * corpus.match_count else {}


def _induce_head_label(key: str, lexicon: LexiconStatistics, corpus: CorpusStatistics) -> str | None:
    """Return the label whose terms use the count noun `key` about as often as the corpus's chunks do."""
    word = corpus.words[key]
    if (
        word.head_count < _MIN_HEAD_COUNT
        or word.plural_count < _MIN_HEAD_PLURAL_SHARE * word.count
        or is_function_word(key)
    ):
        return None
    if is_symbol(word.surface) and word.passage_count < _MIN_SYMBOL_HEAD_PASSAGE_SHARE * corpus.passage_count:
        return None
    head_rate = word.head_count / corpus.chunk_count
    is_frequent = head_rate > _MIN_FREQUENT_HEAD_RATE

    def compute_support(term_counts: dict[str, Counter[str]], min_rate: float) -> dict[str, float]:
        return {
            label: term_counts[label][key] / size**_LABEL_SIZE_EXPONENT
            for label, size in lexicon.label_sizes.items()
            if term_counts[label][key] >= max(_MIN_SUPPORTING_TERM_COUNT, min_rate * size)
        }

    if (
        is_frequent
        and word.label_counts.total() > word.head_count / 2
        and word.unmatched_count > _MIN_UNMATCHED_SHARE * word.head_count
    ):
        # The lexicon has "mRNA", and the corpus nearly always specifies which one.
        return word.label_counts.most_common(1)[0][0]
    support = compute_support(lexicon.head_counts, _MIN_HEAD_SUPPORT_RATIO * head_rate)
    is_count_noun = (
        word.head_count > _MIN_COUNT_NOUN_HEAD_SHARE * word.count
        and word.plural_count > _MIN_COUNT_NOUN_PLURAL_SHARE * word.count
    )
    if (
        not support
        and is_frequent
        and is_count_noun
        and word.after_name_count > _MIN_AFTER_NAME_SHARE * word.head_count
    ):
        # The corpus has "IL-2 promoter" where the lexicon has only "promoter region".
        support = compute_support(lexicon.modifier_counts, _MIN_MODIFIER_SUPPORT_RATIO * head_rate)
    match_counts = {
        label: count
        for label, count in word.label_counts.items()
        if count > _MIN_MATCHED_LABEL_SHARE * word.head_count
    }
    return max(support, key=lambda label: (match_counts.get(label, 0), support[label]), default=None)


def _induce_class_words(
    lexicon: LexiconStatistics, corpus: CorpusStatistics, head_words: _HeadWords
) -> Iterator[str]:
    """Yield the head words that are so frequent that, alone, they denote a whole class: "gene", "DNA"."""
    min_passage_count = _MIN_CLASS_WORD_PASSAGE_SHARE * corpus.passage_count
    for key, word in corpus.words.items():
        if word.passage_count > min_passage_count and not is_name_suffix(word.surface.upper()):
            majority_labels = (
                label for label, count in word.label_counts.items() if count > word.head_count / 2
            )
            if any(key in keys for keys in head_words.values()) or any(
                label in head_words and lexicon.head_counts[label][key] >= _MIN_CLASS_WORD_TERM_COUNT
                for label in majority_labels
            ):
                yield key


def _find_labels_with_heads(keys: list[str], lexicon: LexiconStatistics) -> set[str]:
    """Return the labels of which most terms end with one of `keys`, as cell lines end with "cell"."""
    return {
        label
        for label, size in lexicon.label_sizes.items()
        if sum(lexicon.head_counts[label][key] for key in keys) > size / 2
    }


def _induce_generic_modifiers(
    lexicon: LexiconStatistics, corpus: CorpusStatistics, head_words: _HeadWords
) -> Iterator[str]:
    """Yield the frequent adjectives that are rare in terms, rarely recur in a passage and modify any noun."""
    term_modifiers = set()
    before_head_counts: Counter[str] = Counter()
    for label, keys in head_words.items():
        corpus_counts = Counter(word for key in keys for word in corpus.words[key].modifier_counts.elements())
        lexicon_counts = lexicon.modifier_counts[label]
        scale = _MAX_GENERIC_LEXICON_RATIO * lexicon_counts.total() / corpus_counts.total()
        term_modifiers |= {
            key for key, count in corpus_counts.items() if lexicon_counts[key] >= max(1, scale * count)
        }
        before_head_counts += corpus_counts
    modifier_count = sum(word.modifier_counts.total() for word in corpus.words.values())
    chance_rate = before_head_counts.total() / max(1, modifier_count)
    min_passage_count = max(_MIN_GENERIC_PASSAGE_COUNT, _MIN_GENERIC_PASSAGE_SHARE * corpus.passage_count)
    for key, word in corpus.words.items():
        if (
            word.passage_count >= min_passage_count
            and word.noun_count < word.count / 2
            and word.count < _MAX_GENERIC_COUNT_PER_PASSAGE * word.passage_count
            and key not in term_modifiers
            and before_head_counts[key] <= _MAX_GENERIC_HEAD_LIFT * chance_rate * word.count
            and any(map(str.isalpha, key))
        ):
            yield key
