"""Every config builds a pipeline that finds entities. Those with a transformer require the extra."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_nested_ds import entities
from spacy_nested_ds.embedded import PIPELINE_PATH
from spacy_nested_ds.pipeline.assembly import compile_term_table, create_base_pipeline

pytestmark = pytest.mark.slow

ROOT_DIRECTORY = Path(__file__).parents[2]
TABLE_PATH = ROOT_DIRECTORY / "assets/demo/terms.tsv"
CONFIG_TEXTS = {path: path.read_text() for path in sorted((ROOT_DIRECTORY / "configs").rglob("*.cfg"))}
RULE_CONFIGS = [
    pytest.param(path, id=path.stem) for path, text in CONFIG_TEXTS.items() if "[training]" not in text
]
CLASSIFIER_CONFIGS = [
    pytest.param(path, id=path.stem, marks=[pytest.mark.extras] if "TransformerEncoder" in text else [])
    for path, text in CONFIG_TEXTS.items()
    if "span_classifier" in text
]
TEXT = "Monocytes release zorbin."
# One example in each step, so that a few steps overfit it.
OVERFITTING_OVERRIDES = {
    "training.max_steps": 150,
    "training.batcher.size": 4,
    "training.optimizer.learn_rate.initial_rate": 0.02,
    "training.optimizer.learn_rate.warmup_steps": 10,
}


def test_every_config_is_covered():
    assert len(RULE_CONFIGS) + len(CLASSIFIER_CONFIGS) + 1 == len(CONFIG_TEXTS) == 9


@pytest.mark.parametrize("config_path", RULE_CONFIGS)
def test_rule_config_finds_term(config_path, tmp_path, run_python):
    run_python("-m", "spacy", "assemble", config_path, tmp_path, "--paths.lexicon", TABLE_PATH)
    assert [entity.text for entity in entities(spacy.load(tmp_path)("We saw IL-2."))] == ["IL-2"]


@pytest.mark.parametrize("config_path", CLASSIFIER_CONFIGS)
def test_classifier_config_overfits_unlisted_entity(config_path, tmp_path, request):
    corpus_path = tmp_path / "train.jsonl"
    corpus_path.write_text(json.dumps({"text": TEXT, "entities": [[0, 9, "cell_type"], [18, 24, "protein"]]}))
    create_base_pipeline(compile_term_table(TABLE_PATH, None), PIPELINE_PATH).to_disk(tmp_path / "base")
    paths = {
        "paths.train": str(corpus_path),
        "paths.dev": str(corpus_path),
        "paths.base": str(tmp_path / "base"),
    }
    if "TransformerEncoder" in CONFIG_TEXTS[config_path]:
        paths["paths.encoder"] = request.getfixturevalue("tiny_transformer_path")
    train(config_path, tmp_path, overrides=paths | OVERFITTING_OVERRIDES)
    predicted = {
        (entity.text, entity.label) for entity in entities(spacy.load(tmp_path / "model-last")(TEXT))
    }
    assert predicted == {("Monocytes", "cell_type"), ("zorbin", "protein")}


def test_tagger_config_overfits_tags(embedded_nlp, tmp_path):
    doc, corpus_path = embedded_nlp(TEXT), tmp_path / "tags.spacy"
    DocBin(docs=[doc]).to_disk(corpus_path)
    paths = {"paths.train": str(corpus_path), "paths.dev": str(corpus_path)}
    train(ROOT_DIRECTORY / "configs/tagger.cfg", tmp_path, overrides=paths | OVERFITTING_OVERRIDES)
    predicted = spacy.load(tmp_path / "model-last")(TEXT)
    assert [token.tag_ for token in predicted] == [token.tag_ for token in doc]
    assert len({token.tag_ for token in predicted}) > 2
