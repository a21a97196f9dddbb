import json

import pytest

from spacy_nested_ds.formats.readers import read_gold

TEXTS = ["Patients took aspirin for a cold.", "These results lead to aspirin trials."] * 10


@pytest.fixture
def input_arguments(write_jsonl, write_term_table):
    table_path = write_term_table(("aspirin", "drug"), ("lead", "drug"), ("cold", "disease"))
    return [write_jsonl(*TEXTS), "--lexicon", table_path]


def test_label_splits_long_document_without_loss(run_cli, write_term_table, write_jsonl, tmp_path):
    text = "Patients took aspirin every day. " * 1000
    table_path = write_term_table(("aspirin", "drug"))
    assert run_cli("label", write_jsonl(text), "--lexicon", table_path, "-o", tmp_path).returncode == 0
    documents = [
        document for split in ("train", "dev") for document in read_gold(tmp_path / f"{split}.jsonl")
    ]
    assert sum(len(document.text) for document in documents) == len(text)
    assert sum(entity.text == "aspirin" for document in documents for entity in document.entities) == 1000


def test_label_rejects_corpus_without_matches(run_cli, write_term_table, write_jsonl, tmp_path):
    input_path = write_jsonl("It rained.", "It stopped.")
    result = run_cli("label", input_path, "--lexicon", write_term_table("IL-2"), "-o", tmp_path)
    assert result.returncode == 1
    assert "no positive span" in result.stderr
    assert not (tmp_path / "train.jsonl").exists()


def test_label_treats_empty_option_as_unset(run_cli, input_arguments, tmp_path):
    result = run_cli("label", *input_arguments, "--field", "", "--exclude", "", "--gold", "", "-o", tmp_path)
    assert result.returncode == 0
    assert "Labelled 18 passages for training and 2 for development." in result.stderr


def test_exclusion_list_applies_to_matching_and_labelling(run_cli, input_arguments, tmp_path):
    (tmp_path / "exclude.txt").write_text("# common words\nLead\tdrug\n")
    arguments = [*input_arguments, "--exclude", tmp_path / "exclude.txt"]
    records = map(json.loads, run_cli("annotate", *arguments).stdout.splitlines())
    assert {entity["text"] for record in records for entity in record["entities"]} == {"aspirin", "cold"}
    run_cli("label", *arguments, "-o", tmp_path / "corpus")
    documents = list(read_gold(tmp_path / "corpus/train.jsonl"))
    assert {entity.text for document in documents for entity in document.entities} == {"aspirin", "cold"}
    assert {match.text for document in documents for match in document.groups["ds_matches"]} == {
        "aspirin",
        "cold",
    }


def test_label_appends_gold_documents(run_cli, input_arguments, write_jsonl, tmp_path):
    gold_path = write_jsonl({"text": "Ibuprofen helps.", "entities": [[0, 9, "drug"]]}, name="gold.jsonl")
    run_cli("label", *input_arguments, "--gold", gold_path, "-o", tmp_path / "corpus")
    document = list(read_gold(tmp_path / "corpus/train.jsonl"))[-1]
    assert ([entity.text for entity in document.entities], list(document.groups)) == (
        ["Ibuprofen"],
        ["ds_matches"],
    )


def test_label_applies_and_never_overwrites_field_file(run_cli, input_arguments, tmp_path):
    (tmp_path / "field.yml").write_text("head_words: {study: trial}")
    arguments = ["label", *input_arguments, "--field", tmp_path / "field.yml", "-o"]
    assert "also an input" in run_cli(*arguments, tmp_path).stderr
    run_cli(*arguments, tmp_path / "corpus")
    assert '"aspirin trials", "label": "study"' in (tmp_path / "corpus/train.jsonl").read_text()
