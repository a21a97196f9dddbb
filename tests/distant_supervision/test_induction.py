"""Learning from a lexicon and raw text alone, in invented domains."""

import random

import pytest

from spacy_nested_ds.distant_supervision.config_induction import induce_field_file
from spacy_nested_ds.distant_supervision.lexicon_expansion import predict_term_labels
from spacy_nested_ds.matching import match_entities
from spacy_nested_ds.passage import Passage

STARS = [f"K{number}" for number in range(10)]
HEAD_WORDS = ("cluster", "clusters/NNS")


@pytest.fixture
def create_passages(parse_tagged_sentence):
    def create(lexicon, sentences):
        tagged = map(parse_tagged_sentence, sentences)
        return [Passage(text, words, match_entities(lexicon, text, "test")) for text, words in tagged]

    return create


def test_induction_finds_head_words_and_generic_modifiers(compile_lexicon, create_passages):
    lexicon = compile_lexicon(
        *((star, "star") for star in STARS), *((f"{word} cluster", "group") for word in "abc")
    )
    template = "the/DT {0} {1} has/VBZ notable/JJ mass in/IN notable/JJ skies/NNS and/CC {0} brightness"
    sentences = [template.format(star, head_word) for star in STARS for head_word in HEAD_WORDS]
    settings = induce_field_file(
        lexicon, create_passages(lexicon, sentences + ["a/DT notable/JJ night"] * 200)
    )
    assert settings.head_words == {"group": ["cluster"]}
    assert settings.generic_modifiers == ["notable"]


def test_induction_finds_no_head_words_for_standalone_names(compile_lexicon, create_passages):
    lexicon = compile_lexicon(("aspirin", "drug"), *((f"{word} agent", "drug") for word in "abc"))
    passages = create_passages(lexicon, ["aspirin is/VBZ among/IN old/JJ agents/NNS"] * 20)
    assert induce_field_file(lexicon, passages).head_words == {}


def test_induction_marks_labels_with_shared_heads_as_never_inner(compile_lexicon, create_passages):
    groups = [(f"{word} cluster", "group") for word in ("open", "old", "near", "far", "dim", "big")]
    catalogued = [(f"M{number} cluster", "catalogued") for number in range(3)]
    lexicon = compile_lexicon(*((star, "star") for star in STARS), *groups, *catalogued)
    passages = create_passages(
        lexicon, [f"the/DT {star} {head_word}" for star in STARS for head_word in HEAD_WORDS]
    )
    assert induce_field_file(lexicon, passages).never_inner == ["catalogued", "group"]


def test_lexicon_expansion_predicts_from_spelling_and_context(compile_lexicon, create_passages):
    generator = random.Random(0)
    stems = ["".join(generator.choices("bdgklmnprt", k=3)) + vowel for vowel in "aeiou" * 30]
    drugs, other_nouns = [f"{stem}mycin" for stem in stems[:50]], [f"{stem}ment" for stem in stems[50:]]
    lexicon = compile_lexicon(*((drug, "drug") for drug in drugs[:40]))
    sentences = [f"treated/VBN with/IN {drug} daily/RB" for drug in drugs]
    sentences += [f"the/DT {noun} was/VBD large/JJ" for noun in other_nouns]
    predictions = predict_term_labels(create_passages(lexicon, sentences)).values()
    confident = {prediction.text: prediction.label for prediction in predictions if prediction.is_confident}
    assert confident == dict.fromkeys(drugs[40:], "drug")
