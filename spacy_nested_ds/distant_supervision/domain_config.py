"""The labeller's knowledge of a domain beyond its lexicon, normalized for lookup."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from ..lexicon.lexicon import Lexicon
from ..lexicon.normalization import normalize_term
from ..text.characters import HYPHENS
from ..text.grammar import PREPOSITION_PATTERN, is_name_suffix
from .field_file import FieldFile

_PART_SEPARATOR_PATTERN = re.compile(rf"[\s/{HYPHENS}]+")
_COMPOUND_SUFFIX_PATTERN = re.compile(r"[A-Za-z][a-z]{2,}(?:ed|ing|ent|ive|ic|ible|like|free)")


class DomainConfig(NamedTuple):
    """The settings of a `FieldFile`, with normalized words. `head_words` maps each word to its label."""

    head_words: Mapping[str, str]
    generic_modifiers: frozenset[str]
    modified_names: frozenset[str]
    class_words: frozenset[str]
    never_modifiers: frozenset[str]
    never_inner: frozenset[str]
    units: frozenset[str]
    relabel: Mapping[str, Mapping[str, frozenset[str]]]

    @classmethod
    def from_field_file(cls, settings: FieldFile) -> DomainConfig:
        return cls(
            head_words={
                normalize_term(word): label for label, words in settings.head_words.items() for word in words
            },
            generic_modifiers=frozenset(map(normalize_modifier, settings.generic_modifiers)),
            modified_names=frozenset(settings.modified_names),
            class_words=frozenset(map(normalize_term, settings.class_words)),
            never_modifiers=frozenset(map(normalize_term, settings.never_modifiers)),
            never_inner=frozenset(settings.never_inner),
            units=frozenset(map(normalize_term, settings.units)),
            relabel={
                label: {
                    new_label: frozenset(map(normalize_modifier, cues)) for new_label, cues in rules.items()
                }
                for label, rules in settings.relabel.items()
            },
        )

    def get_head_label(self, word: str) -> str | None:
        """Return the label of `word` if it is a head word, or a compound that ends with one ("T-cells")."""
        return self.head_words.get(normalize_term(word)) or self.head_words.get(
            normalize_term(get_last_part(word))
        )

    def get_bigram_head_label(self, first: str, second: str) -> str | None:
        """Return the label of the two-word head "`first` `second`", such as "cDNA clone", if it is one."""
        return self.head_words.get(normalize_term(get_last_part(first)) + normalize_term(second))

    def has_relabel_rule(self, first_label: str, second_label: str) -> bool:
        """Return whether `relabel` converts either label to the other."""
        return second_label in self.relabel.get(first_label, ()) or first_label in self.relabel.get(
            second_label, ()
        )

    def is_never_modifier(self, name: str) -> bool:
        return normalize_term(get_last_part(name)) in self.never_modifiers


def get_last_part(name: str) -> str:
    """Return the text after the last space, slash or hyphen in `name`."""
    return _PART_SEPARATOR_PATTERN.split(name)[-1]


@lru_cache(maxsize=1 << 16)
def normalize_modifier(word: str) -> str:
    """Normalize `word` like a term, but reduce a compound such as "cocaine-induced" to "-induced"."""
    last_part = get_last_part(word)
    if last_part != word and _COMPOUND_SUFFIX_PATTERN.fullmatch(last_part):
        return f"-{last_part.lower()}"
    return normalize_term(word)


def infer_name_label(name: str, lexicon: Lexicon, config: DomainConfig) -> str | None:
    """Return the label of `name` out of context, from the term or head word before its preposition or end."""
    if terms := lexicon.lookup(name):
        return terms[0].label
    for phrase in dict.fromkeys((PREPOSITION_PATTERN.split(name)[0], name)):
        if final_matches := [match for match in lexicon.find_matches(phrase) if match.end == len(phrase)]:
            return min(final_matches).terms[0].label
        parts = reversed(_PART_SEPARATOR_PATTERN.split(phrase))
        if label := config.get_head_label(next((part for part in parts if not is_name_suffix(part)), "")):
            return label
    return None
