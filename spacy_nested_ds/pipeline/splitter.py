"""The `coord_splitter` component."""

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ..coordination.lexicon_search import find_elided_members, find_members
from ..coordination.separators import extend_over_elided_suffixes
from ..coordination.splitting import MentionSplitter, SplittingMethod, split_coordination, split_entity
from ..entity import Entity, Fragments, deduplicate_entities, merge_coordination_members
from ..spans import DOC_ENTS_KEY, ENTITIES_KEY, MENTIONS_KEY, entities, set_ents, write_entities
from ..text.cache import get_text
from .base import RuleBasedPipe
from .classifier import SpanClassifier
from .matcher import DictionaryMatcher, get_matchers


@registry.misc("spacy_nested_ds.cue_splitting.v1")
def build_cue_splitting() -> SplittingMethod:
    """Split by suspended hyphens, word shapes and the pipeline's lexicons. No tags are required."""
    return _build_cue_splitter


def _build_cue_splitter(nlp: Language, doc: Doc) -> MentionSplitter:
    text, lexicons = get_text(doc), {matcher.name: matcher.lexicon for matcher in get_matchers(nlp)}

    def split_mention(mention: Entity) -> list[Fragments] | None:
        offsets = mention.start, mention.end
        # A lexicon match may yield only members that are terms, and `find_members` finds those.
        if mention.source not in lexicons:
            offsets = extend_over_elided_suffixes(text, *offsets)
        return split_coordination(text, offsets, list(lexicons.values()), mention.label)

    return split_mention


@Language.factory(
    "coord_splitter",
    assigns=["doc.spans"],
    default_config={
        "input_key": MENTIONS_KEY,
        "spans_key": ENTITIES_KEY,
        "set_ents": False,
        "method": {"@misc": "spacy_nested_ds.cue_splitting.v1"},
    },
)
class CoordinationSplitter(RuleBasedPipe):
    """Copies the span group `input_key` to `spans_key`, replacing each coordinated mention with its members.

    It uses the lexicons of the pipeline's matchers. If a matcher wrote the input group, it also finds the
    coordinations of that matcher's terms. If the matcher provided features to the classifier that wrote the
    group, it finds only those with an ellipsis marker, such as "IL-2, -4 and -5".
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        input_key: str,
        spans_key: str,
        set_ents: bool,
        method: SplittingMethod,
    ) -> None:
        self.set_ents = set_ents
        self.method = method
        self.nlp = nlp
        self.name = name
        self.input_key = input_key
        self.key = spans_key

    def annotate(self, doc: Doc) -> None:
        text = get_text(doc)
        use_doc_ents = (
            self.input_key == MENTIONS_KEY and MENTIONS_KEY not in doc.spans and doc.has_annotation("ENT_IOB")
        )
        mentions = entities(doc, DOC_ENTS_KEY if use_doc_ents else self.input_key)
        matchers, split_mention = get_matchers(self.nlp), self.method(self.nlp, doc)
        lexicons = [matcher.lexicon for matcher in matchers]
        results = self._find_term_members(text, mentions, matchers)
        for mention in mentions:
            results += split_entity(text, mention, split_mention, lexicons, self.name)
        # Among duplicates, prefer a member to an uncoordinated entity, and a longer mention to a shorter one.
        results.sort(
            key=lambda entity: entity.coordination[0] - entity.coordination[1] if entity.coordination else 0
        )
        results = deduplicate_entities(results)
        write_entities(doc, self.key, results)
        if self.set_ents:
            set_ents(doc, merge_coordination_members(text, results))

    def _find_term_members(
        self, text: str, mentions: list[Entity], matchers: list[DictionaryMatcher]
    ) -> list[Entity]:
        """Return the members that are terms of `matchers`, in coordinations that `mentions` may not cover."""
        classifiers = (pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, SpanClassifier))
        feature_keys = [
            classifier.matches_key for classifier in classifiers if classifier.key == self.input_key
        ]
        members = []
        for matcher in matchers:
            if matcher.key == self.input_key:
                match_offsets = [
                    (mention.start, mention.end)
                    for mention in mentions
                    if mention.source == matcher.name and not mention.coordination
                ]
                members += find_members(text, matcher.lexicon, match_offsets, matcher.name)
            elif matcher.key in feature_keys:
                mention_offsets = [(mention.start, mention.end) for mention in mentions]
                members += find_elided_members(text, matcher.lexicon, mention_offsets, matcher.name)
        return members
