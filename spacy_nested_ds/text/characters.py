"""Character classes and Unicode normalization."""

import unicodedata

# The hyphen-minus comes last, so that the string can end a character class of a regular expression.
HYPHENS = "\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d-"
OPENING_BRACKETS = "([{"
CLOSING_BRACKETS = ")]}"

# Combining accents, soft hyphens and zero-width joiners continue a word.
_INVISIBLE_CHARACTERS = "\u00ad\u200c\u200d\u2060"
WORD_REGEX = rf"[^\W_]+(?:[\u0300-\u036f{_INVISIBLE_CHARACTERS}]+[^\W_]*)*"
# A fast path that matches most words. Try it before `WORD_REGEX`.
ASCII_WORD_REGEX = r"[A-Za-z]++(?=[ ,])"

GREEK_LETTER_NAMES = tuple(
    """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau
    upsilon phi chi psi omega
    """.split()
)
GREEK_NAME_REGEX = f"(?:{'|'.join(GREEK_LETTER_NAMES)})"

_NORMALIZATION_TABLE = str.maketrans(
    {
        **dict(zip("αβγδεζηθικλμνξοπρστυφχψω", GREEK_LETTER_NAMES, strict=True)),
        **dict(zip("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", GREEK_LETTER_NAMES, strict=True)),
        **dict.fromkeys(HYPHENS, "-"),
        **dict.fromkeys("\u2018\u2019\u2032", "'"),
        **dict.fromkeys(_INVISIBLE_CHARACTERS, ""),
        **dict.fromkeys(map(chr, range(0x300, 0x370)), ""),
        "ς": "sigma",
        "ß": "beta",  # "TGF-ß" is far more common in English papers than the German letter.
    }
)


def normalize_unicode(text: str) -> str:
    """Replace Greek letters with their names, and remove accents and typographic variants. Case is kept.

    Lexicon keys and model features depend on the result, so a change requires new versions of both formats.
    """
    return text if text.isascii() else unicodedata.normalize("NFKD", text).translate(_NORMALIZATION_TABLE)
