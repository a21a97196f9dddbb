"""The behaviour that all components share, and their requirements on upstream components."""

import pickle

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc
from spacy.util import ignore_error

import spacy_nested_ds
from spacy_nested_ds import InputError, entities

TEXT = "Human T and B lymphocytes express the IL-2 receptor gene."
KEYS = ("ds_chunks", "ds_matches", "sc", "ds_entities")


def read_groups(doc):
    return {key: entities(doc, key) for key in KEYS}


@pytest.mark.slow
def test_factories_are_registered_without_import(run_python):
    names = ["umls_dict_matcher", "pos_chunker", "span_classifier", "coord_splitter"]
    code = f"import spacy; nlp = spacy.blank('en'); list(map(nlp.add_pipe, {names})); print(nlp.pipe_names)"
    assert run_python("-c", code).stdout.strip() == str(names)


def test_pipeline_is_idempotent(embedded_nlp):
    assert read_groups(embedded_nlp(embedded_nlp(TEXT))) == read_groups(embedded_nlp(TEXT))


@pytest.mark.slow
def test_pipeline_output_is_independent_of_process_count(embedded_nlp):
    texts = [TEXT, "", "Mouse T, B and NK cells secrete IL-2, -4 and -5."] * 3
    serial, parallel = (list(map(read_groups, embedded_nlp.pipe(texts, n_process=count))) for count in (1, 2))
    assert serial == parallel


def test_pipeline_serialization_round_trip(embedded_nlp, tmp_path):
    embedded_nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(embedded_nlp.config).from_bytes(embedded_nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(embedded_nlp))):
        assert read_groups(copy(TEXT)) == read_groups(embedded_nlp(TEXT))


def test_saved_matcher_does_not_read_term_table(create_lexicon_pipeline, tmp_path):
    create_lexicon_pipeline(("IL-2", "cytokine", "P1")).to_disk(tmp_path / "saved")
    (tmp_path / "terms.tsv").unlink()
    loaded = spacy.load(tmp_path / "saved")
    sourced = spacy.blank("en")
    sourced.add_pipe("umls_dict_matcher", source=loaded)
    for nlp in (loaded, sourced):
        (entity,) = entities(nlp(TEXT))
        assert (entity.text, entity.label, entity.concept) == ("IL-2", "cytokine", "P1")


def test_settings_can_be_overridden_on_load(write_term_table):
    overrides = {
        "components.span_classifier.threshold": 1.1,
        "components.umls_dict_matcher.lexicon": str(write_term_table("express")),
    }
    doc = spacy_nested_ds.load(config=overrides)(TEXT)
    assert (entities(doc, "sc"), [match.text for match in entities(doc, "ds_matches")]) == ([], ["express"])


def test_matcher_defaults_to_open_lexicon():
    nlp = spacy.blank("en")
    nlp.add_pipe("umls_dict_matcher")
    assert ("IL-2", "protein") in {(match.text, match.label) for match in entities(nlp(TEXT), "ds_matches")}


def test_classifier_works_without_other_components(embedded_nlp):
    nlp = spacy.blank("en")
    nlp.add_pipe("span_classifier", source=embedded_nlp)
    assert ("IL-2 receptor gene", "DNA") in {(entity.text, entity.label) for entity in entities(nlp(TEXT))}


def test_chunker_accepts_tags_from_any_tagger():
    nlp = spacy.blank("en")
    nlp.add_pipe("pos_chunker")
    words = ["the", "CD28", "-", "mediated", "signal", "stops"]
    tags = ["DT", "NN", "HYPH", "VBN", "NN", "VBZ"]
    doc = nlp(Doc(nlp.vocab, words, [True, False, False, True, True, False], tags=tags))
    assert [span.text for span in doc.spans["ds_chunks"]] == ["CD28-mediated signal"]


@pytest.mark.parametrize(
    ("name", "config", "message"),
    [
        ("pos_chunker", {}, "Add a tagger"),
        ("coord_splitter", {"input_key": "typo"}, "no span group 'typo'"),
        ("umls_dict_matcher", {"lexicon": "missing.tsv"}, "missing.tsv does not exist"),
        ("span_classifier", {}, "has no weights"),
    ],
)
def test_component_passes_missing_requirement_to_error_handler(name, config, message):
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config=config)
    for run in (lambda: nlp(TEXT), lambda: list(nlp.pipe([TEXT]))):
        with pytest.raises(InputError, match=message):
            run()
    failed_names = []
    nlp.set_error_handler(lambda name, *_: failed_names.append(name))
    assert (list(nlp.pipe([TEXT])), failed_names) == ([], [name])
    nlp.set_error_handler(ignore_error)
    assert nlp(TEXT).text == TEXT


@pytest.mark.parametrize("key", KEYS)
def test_displacy_renders_every_group(embedded_nlp, key):
    doc = embedded_nlp(TEXT)
    assert doc.spans[key][0].label_ in displacy.render(doc, style="span", options={"spans_key": key})
