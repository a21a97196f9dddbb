import pickle

import numpy
import pytest
import spacy
from spacy.training import Example

from spacy_nested_ds import InputError, entities
from spacy_nested_ds.model.transformer.encoder import build_transformer_encoder
from spacy_nested_ds.pipeline.assembly import create_blank_pipeline

pytestmark = [pytest.mark.extras, pytest.mark.slow]

TEXT = "the IL-2 gene in T cells"


@pytest.fixture(scope="module")
def trained_nlp(tiny_transformer_path):
    spacy.util.fix_random_seed(0)
    nlp = create_blank_pipeline()
    encoder = {"@architectures": "spacy_nested_ds.TransformerEncoder.v1", "name": tiny_transformer_path}
    nlp.add_pipe("span_classifier", config={"model": {"tok2vec": encoder}})
    reference = nlp.make_doc(TEXT)
    reference.spans["sc"] = [reference.char_span(4, 13, "DNA"), reference.char_span(4, 8, "protein")]
    examples = [Example(nlp.make_doc(TEXT), reference), Example(nlp.make_doc(""), nlp.make_doc(""))]
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    return nlp


def test_transformer_encoder_returns_vector_for_every_word(tiny_transformer_path):
    texts = ["long " * 500 + "end", "a " + "x" * 90 + " \u200b 漢 \ufffd b", "One.\n\nTwo  words.", "", " "]
    docs = list(create_blank_pipeline().pipe(texts))
    encoder = build_transformer_encoder(tiny_transformer_path).initialize()
    for doc, vectors in zip(docs, encoder.predict(docs), strict=True):
        assert numpy.any(vectors, axis=1).tolist() == [not token.is_space for token in doc]


@pytest.mark.parametrize("name", ["missing", None])
def test_transformer_pipeline_loads_without_pretrained_model(trained_nlp, tmp_path, name):
    assert [entity.text for entity in entities(trained_nlp(TEXT))] == ["IL-2 gene", "IL-2"]
    trained_nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path, config={"components.span_classifier.model.tok2vec.name": name})
    for copy in (loaded, pickle.loads(pickle.dumps(trained_nlp))):
        assert entities(copy(TEXT)) == entities(trained_nlp(TEXT))


@pytest.mark.parametrize("start_method", ["fork", "forkserver"])
def test_transformer_runs_in_workers_after_torch_started_threads(
    trained_nlp, tmp_path, run_python, start_method
):
    trained_nlp.to_disk(tmp_path)
    code = (
        f"import multiprocessing; multiprocessing.set_start_method({start_method!r})\n"
        "import spacy, sys, torch; torch.set_num_threads(2); torch.ones(900, 900).exp().sum()\n"
        f"nlp = spacy.load(sys.argv[1]); texts = [{TEXT!r} * 50] * 4; list(nlp.pipe(texts))\n"
        "print(len(list(nlp.pipe(texts, n_process=2, batch_size=2))))"
    )
    assert run_python("-c", code, tmp_path, timeout=120).stdout == "4\n"


def test_transformer_encoder_reports_unloadable_model(tmp_path):
    pytest.importorskip("spacy_transformers")
    with pytest.raises(InputError, match="Cannot load the transformer"):
        build_transformer_encoder(str(tmp_path)).initialize()
    with pytest.raises(InputError, match="name is null"):
        build_transformer_encoder(None).initialize()


def test_transformer_encoder_names_missing_extra(run_python):
    code = (
        "import sys; sys.modules['torch'] = None\n"
        "from spacy_nested_ds.model.transformer.encoder import build_transformer_encoder as build; build('x')"
    )
    assert "spacy_nested_ds[transformers]" in run_python("-c", code, check=False).stderr


def test_quantized_model_approximates_floats_in_any_batch():
    torch = pytest.importorskip("torch")
    from spacy_nested_ds.model.transformer.quantization import has_int8_kernels, quantize_model

    if not has_int8_kernels(torch.device("cpu")):
        pytest.skip("the processor has no AVX2")
    torch.manual_seed(0)
    model, rows = torch.nn.Sequential(torch.nn.Linear(64, 48)), torch.randn(3, 15, 64)
    rows[1] *= 100
    rows[2, 0] = 0
    result = quantize_model(model)(rows)
    assert ((result - model(rows)).norm(dim=-1) < 0.03 * result.norm(dim=-1)).all()
    assert torch.allclose(quantize_model(model)(rows[:1]), result[:1], atol=1e-6)


@pytest.mark.parametrize(("depth", "layer_count"), [(1.0, 2), (0.5, 1), (0.1, 1)])
def test_transformer_encoder_saves_layers_selected_by_depth(tiny_transformer_path, depth, layer_count):
    data = build_transformer_encoder(tiny_transformer_path, depth=depth).initialize().to_bytes()
    shim = build_transformer_encoder("missing").from_bytes(data).shims[0]
    assert len(shim._model.encoder.layer) == layer_count


def test_transformer_encoder_rejects_invalid_depth():
    with pytest.raises(InputError, match=r"depth must be in \(0, 1\], got 6"):
        build_transformer_encoder("any", depth=6)
