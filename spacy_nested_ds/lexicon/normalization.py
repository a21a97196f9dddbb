"""The normalized key under which a term is stored and a surface form is looked up.

Case, accents, hyphens, whitespace, Greek letters and plurals are normalized, so "NF-κB" and "NF kappa B"
have the same key. `match_validation` then rejects the false matches that this admits. Compiled lexicons store
these keys, so a change requires a new lexicon format.
"""

import re
from functools import lru_cache

from ..caching import memoize
from ..text.characters import ASCII_WORD_REGEX, HYPHENS, WORD_REGEX, normalize_unicode

# A subtoken is a word, a decimal number or a punctuation mark. A match consists of whole subtokens.
SUBTOKEN_PATTERN = re.compile(
    rf"{ASCII_WORD_REGEX}|{WORD_REGEX}(?:(?<=\d)\.\d+)*|[^\s\u200b\ufeff_{HYPHENS}]"
)

_IRREGULAR_PLURALS = {
    "appendices": "appendix",
    "calves": "calf",
    "cervices": "cervix",
    "children": "child",
    "corpora": "corpus",
    "cortices": "cortex",
    "feet": "foot",
    "foramina": "foramen",
    "geese": "goose",
    "genera": "genus",
    "helices": "helix",
    "indices": "index",
    "larvae": "larva",
    "leaves": "leaf",
    "lice": "louse",
    "loci": "locus",
    "foci": "focus",
    "lumina": "lumen",
    "matrices": "matrix",
    "men": "man",
    "mice": "mouse",
    "ova": "ovum",
    "teeth": "tooth",
    "varices": "varix",
    "women": "woman",
}
# The first rule that matches maps a singular and its plural to one stem, which need not be an English word.
_STEMMING_RULES = [
    (re.compile(regex), replacement)
    for regex, replacement in [
        (r"(?<=..)ies?$", "y"),
        (r"(?:(?<=ss)|(?<=x)|(?<=[cs]h))es?$", ""),
        (r"(?<=..[stx])is$", "e"),
        (r"(?<=...)us(?:es?)?$|(?<=....)i$", "use"),
        (r"(?<=..)um(?:s)?$|(?<=dri|gli|zoo|men|eri)ons?$|(?<=..)ae$|(?<=om)ata$", "a"),
        (r"(?<=..[^s])s$", ""),
    ]
]
_STEMMED_ENDINGS = ("s", "e", "i", "um", "on", "ata")
_SYMBOL_PLURAL_PATTERN = re.compile(r"(?<=[A-Z\d]{2})s$")
_MIN_PLURAL_LENGTH = 4


@memoize
def normalize_subtoken(subtoken: str) -> str:
    subtoken = normalize_unicode(subtoken)
    if _SYMBOL_PLURAL_PATTERN.search(subtoken):
        subtoken = subtoken[:-1]
    word = subtoken.lower()
    if not word.isalpha() or not (subtoken[1:].islower() or subtoken.isupper()):
        # "EcoRI" and "c2i" have no Latin endings, and must get the same key as "Eco RI".
        is_plural = len(word) >= _MIN_PLURAL_LENGTH and subtoken.endswith("s") and word[-2] != "s"
        return word[:-1] if is_plural else word
    word = _IRREGULAR_PLURALS.get(word, word)
    for pattern, replacement in _STEMMING_RULES if word.endswith(_STEMMED_ENDINGS) else ():
        if ending := pattern.search(word):
            return word[: ending.start()] + replacement
    return word


@lru_cache(maxsize=1 << 16)
def normalize_term(text: str) -> str:
    return "".join(map(normalize_subtoken, SUBTOKEN_PATTERN.findall(text)))
