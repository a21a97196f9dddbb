"""The dictionary rules of Shibahara et al.: plurals are listed, and only case is normalized."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from .term_table import Term


def remove_ambiguous_terms(terms: Iterable[Term]) -> tuple[list[Term], list[str]]:
    """Return the `terms` that have one label, and the texts of the others. Comparison is case-sensitive."""
    terms = list(dict.fromkeys(terms))
    labels = defaultdict(set)
    for term in terms:
        labels[term.text].add(term.label)
    ambiguous_texts = [text for text in labels if len(labels[text]) > 1]
    return [term for term in terms if len(labels[term.text]) == 1], ambiguous_texts


def add_plurals(terms: Iterable[Term]) -> Iterator[Term]:
    """Yield each of `terms`, followed by its plural."""
    # Importing inflect takes over a second, and spaCy imports this module for every pipeline.
    import inflect

    pluralize = inflect.engine().plural_noun
    for term in terms:
        yield term
        # inflect parses a vertical bar as its own markup.
        if "|" not in term.text:
            yield term._replace(text=pluralize(term.text))


def filter_exact_terms(surface: str, terms: Sequence[Term]) -> tuple[Term, ...]:
    """Return the `terms` equal to `surface`. Case is significant only among terms that differ by case."""
    words = surface.lower().split()
    candidates = [term for term in terms if term.text.lower().split() == words]
    if len({tuple(term.text.split()) for term in candidates}) > 1:
        candidates = [term for term in candidates if term.text.split() == surface.split()]
    return tuple({(term.label, term.concept): term for term in candidates}.values())
