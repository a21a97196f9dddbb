"""Closed word classes of English, and word classes that follow from spelling."""

import re

from .characters import GREEK_NAME_REGEX, normalize_unicode

# The head word of a name precedes these prepositions: "inhibitor of kappa B".
PREPOSITION_PATTERN = re.compile(r"\s(?:of|for|from|in)\s")
CONJUNCTIONS = frozenset({"and", "or", "nor", "versus", "vs"})

# A trained classifier's candidates depend on this set, so a change requires a new classifier format.
FUNCTION_WORDS = CONJUNCTIONS | frozenset(
    """
    a about above across after against all along also although among an another any are as at be because
    been before being below between both but by can could despite did do does during each either for from
    had has have hence here how however if in including into is it its may might must neither no not of on
    only onto our over per several should since so some such than that the their them then there thereby
    therefore these they this those though through throughout thus to toward towards under unless unlike
    until upon using very via was we were what when where whereas whether which while who whom whose why
    will with within without would yet
    """.split()
)

# An upper-case word of up to this length is a case-sensitive symbol ("IMPACT"). A longer one is an ordinary
# word in capitals ("ASPIRIN").
MAX_SHORT_SYMBOL_LENGTH = 6

_NAME_SUFFIX_PATTERN = re.compile(rf"\d+[A-Za-z]?|[A-Z]|[IVX]+[a-z]?|\d*{GREEK_NAME_REGEX}\d*")


def is_function_word(word: str) -> bool:
    """Return True for "was" and "Was", but not for "WAS" or "A", which may be names."""
    return word in FUNCTION_WORDS or (word[1:].islower() and word.lower() in FUNCTION_WORDS)


def is_symbol(word: str) -> bool:
    """Return whether `word` has a non-initial capital or mixes letters and digits: "NFAT", "mRNA", "p50"."""
    rest = word[1:]
    return rest != rest.lower() or (any(map(str.isdigit, word)) and any(map(str.isalpha, word)))


def is_name_suffix(word: str) -> bool:
    """Return whether `word` can distinguish the names of one family: "2", "2A", "B", "II", "alpha"."""
    return _NAME_SUFFIX_PATTERN.fullmatch(normalize_unicode(word)) is not None
