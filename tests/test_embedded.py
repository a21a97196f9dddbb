import json
from importlib.util import find_spec

import pytest

from spacy_nested_ds import entities, load
from spacy_nested_ds.embedded import PIPELINE_PATH

TEXT = "Human T and B lymphocytes express the IL-2 receptor gene."


def get_labelled_texts(doc):
    return {(entity.text, entity.label) for entity in entities(doc)}


def test_embedded_pipeline_finds_nested_and_coordinated_entities(embedded_nlp):
    assert get_labelled_texts(embedded_nlp(TEXT)) >= {
        ("Human T lymphocytes", "cell_type"),
        ("Human B lymphocytes", "cell_type"),
        ("IL-2 receptor gene", "DNA"),
        ("IL-2", "protein"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Activated T cells release IL-2, -4 and -5, and NF-kappa B binds it.", "IL-2 IL-4 IL-5"),
        ("We measured alpha- and beta-globin.", "alpha-globin beta-globin"),
        ("STAT1/3 was activated.", "STAT1 STAT3"),
    ],
)
def test_embedded_pipeline_finds_elided_list_of_terms(embedded_nlp, text, expected):
    assert [entity.text for entity in entities(embedded_nlp(text)) if entity.coordination] == expected.split()


@pytest.mark.parametrize("text", ["", " \n ", "And so it was.", "the", "Hello", "."])
def test_embedded_pipeline_finds_nothing_in_text_without_entities(embedded_nlp, text):
    assert entities(embedded_nlp(text)) == []


def test_embedded_pipeline_annotates_end_of_long_sentence(embedded_nlp):
    doc = embedded_nlp("we looked at it again and " * 2000 + "found the IL-2 receptor gene")
    assert ("IL-2 receptor gene", "DNA") in get_labelled_texts(doc)


def test_embedded_pipeline_ignores_typography_and_line_wrapping(embedded_nlp):
    text = "TNF-alpha activates the IL-2 receptor gene in T cells."
    variant = text.replace("alpha", "α").replace("-", "\u2011").replace(" ", "\n   ")
    expected, actual = entities(embedded_nlp(text)), entities(embedded_nlp(variant))
    assert {"TNF-alpha", "IL-2 receptor gene", "T cells"} <= {entity.text for entity in expected}
    assert [(entity.label, entity.score) for entity in actual] == [
        (entity.label, entity.score) for entity in expected
    ]


@pytest.mark.slow
@pytest.mark.skipif(bool(find_spec("spacy_transformers")), reason="spaCy itself then imports torch")
def test_embedded_pipeline_loads_without_torch(run_python):
    code = "import sys; sys.modules['torch'] = None\n"
    code += "from spacy_nested_ds import entities, load; print(entities(load()('IL-2'))[0].label)"
    assert run_python("-c", code).stdout == "protein\n"


def test_embedded_pipeline_stores_no_training_text_or_paths(embedded_nlp):
    strings = json.loads((PIPELINE_PATH / "vocab" / "strings.json").read_text())
    assert (
        {"protein", "NN"}
        <= set(strings)
        <= {label for labels in embedded_nlp.pipe_labels.values() for label in labels}
    )
    assert embedded_nlp.config["paths"] == dict.fromkeys(
        ["train", "dev", "base", "encoder", "vectors", "init_tok2vec"]
    )


@pytest.mark.slow
def test_genia_scores_agree_with_independent_scorer(run_cli, run_python, shared_directory, tmp_path):
    gold_path, predicted_path = shared_directory / "data/genia/dev.jsonl.gz", tmp_path / "predicted.jsonl"
    run_cli("annotate", gold_path, "-o", predicted_path)
    expected = json.loads(run_python(shared_directory / "score.py", gold_path, predicted_path).stdout)
    actual = json.loads(run_cli("evaluate", gold_path).stdout)
    for name, scores in expected.items():
        assert {measure: actual[name][measure] for measure in scores} == scores
    assert expected["nested"]["f"] >= 72
    assert expected["nested"]["inner_r"] >= 60
    assert expected["coordinated"]["f"] >= 48


def test_embedded_pipeline_can_resume_training():
    assert load().resume_training().L2_is_weight_decay
