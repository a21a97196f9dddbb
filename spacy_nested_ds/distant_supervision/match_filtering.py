"""The names that the labeller accepts: a passage's matches, corrected and extended by other evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..abbreviations.detection import find_short_forms
from ..lexicon.normalization import normalize_term
from ..passage import Passage
from ..text.characters import GREEK_NAME_REGEX, HYPHENS
from ..text.grammar import is_name_suffix, is_symbol
from ..text.offsets import Offsets
from ..text.words import Word
from .corpus_evidence import CorpusEvidence
from .domain_config import DomainConfig

# The labels of each span. An empty tuple marks a span that is known not to be an entity.
SpanLabels = dict[Offsets, tuple[str, ...]]

_NEXT_PART_PATTERN = re.compile(rf"(?:([{HYPHENS}])|\s+)([^\W_]+)")
_GREEK_SUFFIX_PATTERN = re.compile(rf"[ {HYPHENS}]{GREEK_NAME_REGEX}\d?\b")
_PARENTHESIZED_STEM_PATTERN = re.compile(rf" \((\w+)\)[ {HYPHENS}]?([^\W_]+)")
# A name is spurious if it starts within this many last characters of another: "B p50" in "kappa B p50".
_MAX_SPURIOUS_OVERLAP = 2


def filter_matches(passage: Passage, config: DomainConfig, evidence: CorpusEvidence) -> SpanLabels:
    """Return the labels of the names in `passage`. Each source of evidence overrides the earlier ones."""
    text, words, matches = passage
    names: SpanLabels = {}
    for word in words:
        if (labels := _infer_word_labels(word, config, evidence)) is not None:
            names[word.start, word.end] = labels
    match_labels = defaultdict(list)
    for match in matches:
        match_labels[match.start, match.end].append(match.label)
    names.update(
        (offsets, tuple(dict.fromkeys(labels)))
        for offsets, labels in match_labels.items()
        if normalize_term(text[slice(*offsets)]) not in config.class_words
    )
    # A short form's first definition overrides the corpus, and also the lexicon if its long form has a label.
    short_form_labels = {
        short_form: label
        for short_form, label in reversed(list(evidence.label_definitions(text)))
        if not config.get_head_label(short_form)
    }
    for offsets, short_form in find_short_forms(text, short_form_labels):
        if label := short_form_labels[short_form]:
            names[offsets] = names[offsets] if label in names.get(offsets, ()) else (label,)
        elif offsets not in match_labels:
            names[offsets] = ()
    # One sense per discourse: a symbol's first apposition determines its label throughout the passage.
    symbol_labels = dict(reversed(list(_find_appositions(words, config))))
    names.update(
        ((word.start, word.end), (symbol_labels[word.text],)) for word in words if word.text in symbol_labels
    )
    for (start, end), label in evidence.find_parenthesized_terms(text):
        names = {
            offsets: labels
            for offsets, labels in names.items()
            if not start <= offsets[0] < offsets[1] <= end
        }
        names[start, end] = (label,)
    return _remove_partial_matches(text, _add_greek_suffixes(text, _merge_parenthesized_names(text, names)))


def _infer_word_labels(word: Word, config: DomainConfig, evidence: CorpusEvidence) -> tuple[str, ...] | None:
    """Return the labels that the corpus gives to `word`, or None if there is no evidence."""
    if word.text[-1] in HYPHENS:
        return None
    if is_symbol(word.text) and not config.get_head_label(word.text):
        if label := evidence.get_variant_label(word.text):
            return (label,)
        if (labels := evidence.get_majority_labels(word.text)) is not None:
            return labels
    label = evidence.get_predicted_label(word.text) if word.tag.startswith("NN") else None
    return (label,) if label else None


def _add_greek_suffixes(text: str, names: SpanLabels) -> SpanLabels:
    """Add each symbol together with the Greek letter that follows it, listed or not: "STAT1 alpha"."""
    extended = {
        (start, suffix.end()): labels
        for (start, end), labels in names.items()
        if labels
        and is_symbol(text[start:end].split()[-1])
        and (suffix := _GREEK_SUFFIX_PATTERN.match(text, end))
    }
    return extended | names


def _merge_parenthesized_names(text: str, names: SpanLabels) -> SpanLabels:
    """Replace "interleukin" and "IL" in "interleukin (IL)-6" with the whole expression."""
    merged, replaced = {}, set()
    for (start, end), labels in names.items():
        if labels and (match := _PARENTHESIZED_STEM_PATTERN.match(text, end)) and is_name_suffix(match[2]):
            merged[start, match.end()] = labels
            replaced |= {(start, end), match.span(1)}
    return {offsets: labels for offsets, labels in names.items() if offsets not in replaced} | merged


def _find_appositions(words: Sequence[Word], config: DomainConfig) -> Iterator[tuple[str, str]]:
    """Yield each symbol that a head word introduces, as in "the homeobox gene HB24", with its label."""
    for head_word, word, next_word in zip(words, words[1:], words[2:], strict=False):
        if (
            is_symbol(word.text)
            and word.tag.startswith("NN")
            and head_word.tag.startswith("NN")
            and head_word.text.islower()
            and (label := config.get_head_label(head_word.text))
            and not config.get_head_label(word.text)
            and not next_word.tag.startswith(("NN", "JJ", "CD"))
        ):
            yield word.text, label


def _remove_partial_matches(text: str, names: SpanLabels) -> SpanLabels:
    """Remove the parts of a single name: "NF" in "NF-kappa B", "Rel" in "c-Rel", "B p50" in "kappa B p50"."""
    max_end_by_start: dict[int, int] = {}
    min_start_by_end: dict[int, int] = {}
    for start, end in sorted(names):
        max_end_by_start[start] = end
        min_start_by_end.setdefault(end, start)
    kept = {}
    for (start, end), labels in names.items():
        if match := _NEXT_PART_PATTERN.match(text, end):
            hyphen, next_part = match.groups()
            has_longer_name = max_end_by_start[start] > end
            # The "T" of "Jurkat T cells" starts the next name.
            starts_next_name = (
                not has_longer_name
                and next_part.isupper()
                and max_end_by_start.get(match.start(2), 0) > match.end()
            )
            if (
                is_name_suffix(next_part)
                and not starts_next_name
                and (hyphen or has_longer_name or not next_part.isdigit())
            ):
                continue
            if hyphen and has_longer_name and not next_part.islower():
                continue
        if min_start_by_end[end] < start and text[start - 1] in HYPHENS:
            continue
        overlap_ends = range(start + 1, min(end, start + _MAX_SPURIOUS_OVERLAP + 1))
        if not any(min_start_by_end.get(offset, start) < start for offset in overlap_ends):
            kept[start, end] = labels
    return kept
