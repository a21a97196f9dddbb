"""Splitting of a mention into its members, at the best-scoring pair of conjunct boundaries."""

from collections.abc import Callable, Sequence
from itertools import product

from spacy.language import Language
from spacy.tokens import Doc

from ..entity import Entity, Fragments, join_fragments
from ..lexicon.lexicon import Lexicon
from ..lexicon.normalization import normalize_term
from ..lexicon.term_table import Term
from ..text.characters import HYPHENS
from ..text.grammar import is_symbol
from ..text.offsets import Offsets
from .boundary_costs import compute_left_cost, compute_right_cost
from .conjunct_boundaries import ConjunctBoundary, generate_left_boundaries, generate_right_boundaries
from .segmentation import BRACKETED_PATTERN, find_segments, is_plural
from .similarity import classify_word_shape, compute_conjunct_similarity

# Returns the fragments of each member of a mention, or None if the mention is not a coordination.
MentionSplitter = Callable[[Entity], list[Fragments] | None]
# The `method` setting of `coord_splitter`: builds the splitter for the mentions of one Doc.
SplittingMethod = Callable[[Language, Doc], MentionSplitter]

# Scaled by the share of the discontinuous members that are terms.
_MEMBER_IS_TERM_BONUS = 1.5
# For each word after the first, in a conjunct that is a term.
_CONJUNCT_IS_TERM_BONUS = 0.3
# These two apply if nothing is shared.
_COMPLETE_NAMES_BONUS = 1.0
_INCOMPLETE_NAME_PENALTY = 1.0
_UNSHARED_HEAD_PENALTY = 1.5
_IDENTICAL_MEMBERS_PENALTY = 1.0


def lookup_terms(lexicons: Sequence[Lexicon], surface: str) -> list[Term]:
    return [term for lexicon in lexicons for term in lexicon.lookup(surface)]


def split_entity(
    text: str,
    mention: Entity,
    split_mention: MentionSplitter,
    lexicons: Sequence[Lexicon],
    default_source: str,
) -> list[Entity]:
    """Return the members of `mention`, or `[mention]` if it is not a coordination.

    A member that is a term of `lexicons` takes that term's label and concept id.
    """
    members = None if mention.coordination else split_mention(mention)
    if not members:
        return [mention]
    offsets = (mention.start, max(mention.end, members[-1][-1][1]))
    coordination = offsets if any(len(fragments) > 1 for fragments in members) else None
    source = mention.source or default_source
    entities = []
    for fragments in members:
        surface = join_fragments(text, fragments)
        terms = lookup_terms(lexicons, surface) or [Term(surface, mention.label)]
        entities += [
            Entity(surface, term.label, fragments, coordination, mention.score, term.concept, source)
            for term in [term for term in terms if term.label == mention.label] or terms
        ]
    return entities


def split_coordination(
    text: str, mention: Offsets, lexicons: Sequence[Lexicon], label: str | None = None
) -> list[Fragments] | None:
    """Return the fragments of each member of `mention`, or None if it is not a coordination.

    If `label` is given, only terms with that label count as evidence for a member.
    """
    segments = find_segments(text, mention, lexicons)
    if not segments:
        return None
    first_segment, last_segment = segments[0], segments[-1]
    scorer = _BoundaryScorer(text, first_segment, last_segment, lexicons, label)
    left, right = scorer.select_boundaries()
    conjuncts = [
        (left.conjunct_offset, first_segment[1]),
        *segments[1:-1],
        (last_segment[0], right.conjunct_offset),
    ]
    shared_suffix = text[right.shared_offset : last_segment[1]]
    if (
        label
        and normalize_term(shared_suffix) == normalize_term(label)
        and all(map(scorer.is_complete_name, conjuncts))
    ):
        # The mention is too long: in "recombinant Oct-1 and Oct-2A proteins", each conjunct is a protein.
        return [(conjunct,) for conjunct in conjuncts]
    members = _build_members(text, segments, left, right)
    # A member without a letter, such as a part of a fraction, is not a name.
    has_letters = (any(map(str.isalpha, join_fragments(text, fragments))) for fragments in members)
    return members if all(has_letters) else None


class _BoundaryScorer:
    """Scores the pairs of a left boundary in `first_segment` and a right boundary in `last_segment`."""

    def __init__(
        self,
        text: str,
        first_segment: Offsets,
        last_segment: Offsets,
        lexicons: Sequence[Lexicon],
        label: str | None,
    ) -> None:
        self._text, self._lexicons, self._label = text, lexicons, label
        self._first_segment, self._last_segment = first_segment, last_segment
        self._left_boundaries = list(
            map(self._add_left_cost, generate_left_boundaries(text, first_segment, last_segment))
        )
        self._right_boundaries = list(
            map(self._add_right_cost, generate_right_boundaries(text, first_segment, last_segment))
        )
        # A term is likely to be a whole conjunct if it is coordinated with another term.
        self._first_ends_with_term = any(
            lookup_terms(lexicons, text[left.conjunct_offset : first_segment[1]])
            for left in self._left_boundaries
        )
        first_final_word, last_final_word = (
            text[slice(*segment)].split()[-1] for segment in (first_segment, last_segment)
        )
        self._first_ends_with_symbol = is_symbol(first_final_word)
        # "vascular endothelial and smooth muscle cells" has one plural head word, which both conjuncts need.
        self._has_shared_head = is_plural(last_final_word) and not is_plural(first_final_word)

    def select_boundaries(self) -> tuple[ConjunctBoundary, ConjunctBoundary]:
        return max(
            product(self._left_boundaries, self._right_boundaries), key=lambda pair: self._score_pair(*pair)
        )

    def is_complete_name(self, conjunct: Offsets) -> bool:
        """Return whether `conjunct` is a term with the mention's label, or a symbol that is not a term."""
        surface = self._text[slice(*conjunct)]
        return self._is_term((conjunct,)) or (
            is_symbol(surface) and surface[-1].isalnum() and not lookup_terms(self._lexicons, surface)
        )

    def _is_term(self, fragments: Fragments) -> bool:
        terms = lookup_terms(self._lexicons, join_fragments(self._text, fragments))
        return any(self._label in (None, term.label) for term in terms)

    def _add_left_cost(self, boundary: ConjunctBoundary) -> ConjunctBoundary:
        """Add the lexical cost to a left `boundary` that is between two words."""
        text, (start, end) = self._text, self._first_segment
        if not start < boundary.shared_offset < boundary.conjunct_offset:
            return boundary
        shared, conjunct = text[start : boundary.shared_offset], text[boundary.conjunct_offset : end]
        cost = compute_left_cost(shared, conjunct, text[slice(*self._last_segment)], self._lexicons)
        return boundary._replace(cost=boundary.cost + cost)

    def _add_right_cost(self, boundary: ConjunctBoundary) -> ConjunctBoundary:
        """Add the lexical cost to a right `boundary` that is between two words."""
        text, (start, end) = self._text, self._last_segment
        if not boundary.conjunct_offset < boundary.shared_offset < end:
            return boundary
        conjunct, shared = text[start : boundary.conjunct_offset], text[boundary.shared_offset : end]
        cost = compute_right_cost(text[slice(*self._first_segment)], conjunct, shared)
        return boundary._replace(cost=boundary.cost + cost)

    def _score_pair(self, left: ConjunctBoundary, right: ConjunctBoundary) -> float:
        text, first_segment, last_segment = self._text, self._first_segment, self._last_segment
        conjuncts = (
            text[left.conjunct_offset : first_segment[1]],
            text[last_segment[0] : right.conjunct_offset],
        )
        first_words, last_words = (
            BRACKETED_PATTERN.sub("", conjunct).split() or [conjunct] for conjunct in conjuncts
        )
        score = compute_conjunct_similarity(first_words, last_words) - left.cost - right.cost
        for conjunct, words in zip(conjuncts, (first_words, last_words), strict=True):
            if self._first_ends_with_term and len(words) > 1 and lookup_terms(self._lexicons, conjunct):
                score += _CONJUNCT_IS_TERM_BONUS * (len(words) - 1)
        if self._has_shared_head and right.shared_offset == last_segment[1]:
            score -= _UNSHARED_HEAD_PENALTY
        members = _build_members(text, [first_segment, last_segment], left, right)
        if join_fragments(text, members[0]) == join_fragments(text, members[1]):
            score -= _IDENTICAL_MEMBERS_PENALTY
        if discontinuous := [fragments for fragments in members if len(fragments) > 1]:
            return score + _MEMBER_IS_TERM_BONUS * sum(map(self._is_term, discontinuous)) / len(discontinuous)
        # "TNF and nerve growth factor" coordinates a symbol with a full name.
        if all(map(self._is_term, members)) or (
            self._first_ends_with_symbol
            and len(last_words) > 1
            and all(classify_word_shape(word) == "word" for word in last_words)
        ):
            return score + _COMPLETE_NAMES_BONUS
        # A common word that is not a term is unlikely to be a complete name.
        if classify_word_shape(first_words[-1]) == "word" and not self._is_term(members[0]):
            return score - _INCOMPLETE_NAME_PENALTY
        return score


def _build_members(
    text: str, segments: list[Offsets], left: ConjunctBoundary, right: ConjunctBoundary
) -> list[Fragments]:
    """Combine each of `segments` with the text that is shared before `left` and after `right`."""
    (start, first_end), *middle_segments, (last_start, end) = segments
    shared_prefix = [(start, left.shared_offset)] if start < left.shared_offset else []
    shared_suffix = [(right.shared_offset, end)] if right.shared_offset < end else []
    is_inside_word = shared_suffix and text[right.conjunct_offset - 1 : right.conjunct_offset + 1].isalpha()

    def trim_hyphen(start: int, end: int) -> Offsets:
        """Remove the hyphen of "pre-" before "synaptic", because "post" has none."""
        return (start, end - 1) if is_inside_word and text[end - 1] in HYPHENS else (start, end)

    return [
        (trim_hyphen(start, first_end), *shared_suffix),
        *((*shared_prefix, trim_hyphen(*segment), *shared_suffix) for segment in middle_segments),
        (*shared_prefix, (last_start, end)),
    ]
