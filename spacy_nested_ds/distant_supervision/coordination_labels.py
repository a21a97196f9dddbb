"""Extension of a labelled phrase over its conjuncts: "human T and B lymphocytes", "phosphatases 1 and 2A"."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ..coordination.similarity import classify_word_shape
from ..passage import Passage
from ..text.characters import GREEK_NAME_REGEX, HYPHENS
from ..text.offsets import TokenRange
from ..text.words import Word
from .match_filtering import SpanLabels
from .phrase_typing import Phrase, PhraseTyper

_CONJUNCTION_REGEX = r"(?:and/or|and|or|nor|versus|but not|as well as)"
_CONJUNCTION_PATTERN = re.compile(rf"(?:, )?{_CONJUNCTION_REGEX}")
_MAX_CONJUNCTION_WORDS = 4
_ARTICLES = ("the", "a", "an")
_MODIFIER_TAGS = frozenset({"JJ", "VBN", "VBG"})
_SUFFIX_REGEX = rf"(?:\d\d?[A-Za-z]?|[A-Z]|[IVX]+[a-z]?|{GREEK_NAME_REGEX}|[α-ω])"
_LIST_ITEM_REGEX = rf"(?:[{HYPHENS}][^\W_]+|{_SUFFIX_REGEX})"
_FINAL_SUFFIX_PATTERN = re.compile(
    rf"(?:\d|[\s{HYPHENS}]{_SUFFIX_REGEX}|{GREEK_NAME_REGEX}|[{HYPHENS}][A-Z]\w?)$"
)
_ELIDED_LIST_PATTERN = re.compile(
    rf"(?:,\s*{_LIST_ITEM_REGEX}){{0,10}},?\s+{_CONJUNCTION_REGEX}\s+({_LIST_ITEM_REGEX})"
    rf"(?![\w/%{HYPHENS}]|\.\d)"
)


def extend_over_conjuncts(
    phrase: Phrase, typer: PhraseTyper, chunks_by_word: Mapping[int, TokenRange]
) -> Phrase | None:
    """Return the coordinated mention that ends with `phrase`, if conjuncts of that phrase precede it."""
    words = typer.words
    has_article = phrase.start_index > 0 and words[phrase.start_index - 1].text in _ARTICLES
    conjunction_start = _find_conjunction_start(words, phrase.start_index - has_article)
    if conjunction_start is None or chunks_by_word[phrase.end_index - 1][1] > phrase.end_index:
        return None
    conjunct_index = _skip_parenthetical(words, conjunction_start - 1)
    if not _is_conjunct_end(conjunct_index, phrase, typer):
        return None
    conjunct_tag, has_parenthetical = words[conjunct_index].tag, conjunct_index < conjunction_start - 1
    if has_article if conjunct_tag == "JJ" else has_parenthetical:
        return None
    start_index = _find_conjunct_start(conjunct_index, typer, chunks_by_word)
    while start_index > 1 and words[start_index - 1].text == ",":
        index = _skip_parenthetical(words, start_index - 2)
        word = words[index]
        is_common_noun = word.tag == "NN" and word.text.isalpha() and word.text.islower()
        if not _is_conjunct_end(index, phrase, typer) or (is_common_noun and conjunct_tag != "NN"):
            break
        start_index = _find_conjunct_start(index, typer, chunks_by_word)
    return phrase._replace(start_index=start_index)


def label_elided_lists(passage: Passage, spans: SpanLabels) -> SpanLabels:
    """Return each of `spans` that starts an elided list, extended over that list: "IL-2, -4 and -5"."""
    next_words = {word.end: next_word for word, next_word in pairwise(passage.words)}
    return {
        (start, list_end): labels
        for (start, end), labels in spans.items()
        if (list_end := _find_elided_list_end(passage.text, start, end, next_words))
    }


def _find_elided_list_end(text: str, start: int, end: int, next_words: Mapping[int, Word]) -> int | None:
    """Return the end of the list that continues the name from `start` to `end`, unless it modifies a noun."""
    elided_list = _ELIDED_LIST_PATTERN.match(text, end)
    if elided_list and (suffix := _FINAL_SUFFIX_PATTERN.search(text, start, end)):
        last_item, next_word = elided_list[1], next_words.get(elided_list.end())
        is_parallel = last_item[0] in HYPHENS or classify_word_shape(last_item) == classify_word_shape(
            suffix[0].strip()
        )
        if is_parallel and not (next_word and next_word.tag.startswith(("NN", "JJ"))):
            return elided_list.end()
    return None


def _find_conjunction_start(words: Sequence[Word], end_index: int) -> int | None:
    """Return the start of the longest conjunction that ends at `end_index` and has a word before it."""
    for start_index in range(max(1, end_index - _MAX_CONJUNCTION_WORDS), end_index):
        if _CONJUNCTION_PATTERN.fullmatch(" ".join(word.text for word in words[start_index:end_index])):
            return start_index
    return None


def _skip_parenthetical(words: Sequence[Word], index: int) -> int:
    """Return `index`, or the index before a one-word parenthetical that ends there: "memory (CD45RO+)"."""
    return index - 3 if index > 2 and words[index].text == ")" and words[index - 2].text == "(" else index


def _is_conjunct_end(index: int, phrase: Phrase, typer: PhraseTyper) -> bool:
    """Return whether the word at `index` can end a conjunct that shares the head of `phrase`."""
    words = typer.words
    word, is_plural = words[index], words[phrase.end_index - 1].tag == "NNS"
    if not any(map(str.isalnum, word.text)) or typer.is_generic_modifier(index):
        return False
    if word.text[-1] in HYPHENS:
        return True
    if (
        word.tag == "NNS"
        or phrase.end_index - phrase.start_index == 1
        or typer.config.get_head_label(word.text)
    ):
        return False
    if not phrase.has_head_word:
        return word.tag == "JJ" and is_plural
    if words[phrase.start_index].tag in _MODIFIER_TAGS:
        return word.tag == "JJ" or (is_plural and word.tag in _MODIFIER_TAGS)
    if word.tag == "JJ":
        return is_plural
    if classify_word_shape(word.text) in ("letter", "greek", "number"):
        return True
    if labels := typer.get_name_labels(index):
        # A name is complete if it has the phrase's label ("Fos and Jun proteins"), or one that `relabel`
        # relates to it ("PBMC and Jurkat cells").
        return labels != phrase.labels and not typer.config.has_relabel_rule(labels[0], phrase.labels[0])
    return word.tag.startswith("NN") and is_plural and classify_word_shape(word.text) != "word"


def _find_conjunct_start(
    last_index: int, typer: PhraseTyper, chunks_by_word: Mapping[int, TokenRange]
) -> int:
    """Return the index of the first non-generic modifier of the conjunct that ends at `last_index`."""
    index, chunk = last_index, chunks_by_word.get(last_index)
    while index > 0 and not typer.is_generic_modifier(index - 1):
        if not (index > chunk[0] if chunk else typer.words[index - 1].tag in ("JJ", "NN")):
            break
        index -= 1
    return index
