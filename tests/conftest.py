import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import spacy
from hypothesis import HealthCheck, settings

import spacy_nested_ds
from spacy_nested_ds.cli import main
from spacy_nested_ds.lexicon.lexicon import Lexicon
from spacy_nested_ds.lexicon.term_table import Term
from spacy_nested_ds.text.words import Word

ROOT_DIRECTORY = Path(__file__).parent.parent

settings.register_profile(
    "default", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("default")


def to_term_row(term):
    """Treat a bare string as a term with the label `protein`."""
    return (term, "protein") if isinstance(term, str) else term


@pytest.fixture(scope="session")
def root_directory():
    return ROOT_DIRECTORY


@pytest.fixture(scope="session")
def shared_directory():
    """The corpora that may not be redistributed, and so are not in the repository."""
    directory = Path(os.environ.get("SPACY_NESTED_DS_SHARED", ROOT_DIRECTORY.parent / "shared"))
    if not (directory / "data").is_dir():
        pytest.skip("the corpora are absent")
    return directory


@pytest.fixture(scope="session")
def embedded_nlp():
    return spacy_nested_ds.load()


@pytest.fixture(scope="session")
def compile_lexicon():
    return lambda *terms: Lexicon.compile(Term(*to_term_row(term)) for term in terms)


@pytest.fixture(scope="session")
def parse_tagged_sentence():
    """Return the text and the words of a sentence such as "the/DT gene", in which the default tag is NN."""

    def parse(sentence):
        text, words = "", []
        for item in sentence.split():
            word, _, tag = item.partition("/")
            words.append(Word(len(text), len(text) + len(word), word, tag or "NN"))
            text += word + " "
        return text, words

    return parse


@pytest.fixture
def write_term_table(tmp_path):
    def write(*terms):
        path = tmp_path / "terms.tsv"
        path.write_text("".join("\t".join(to_term_row(term)) + "\n" for term in terms), encoding="utf-8")
        return path

    return write


@pytest.fixture
def create_lexicon_pipeline(write_term_table):
    """Create a matcher and a splitter, with spaCy's English tokenizer."""

    def create(*terms):
        nlp = spacy.blank("en")
        nlp.add_pipe("umls_dict_matcher", config={"lexicon": str(write_term_table(*terms))})
        nlp.add_pipe("coord_splitter", config={"input_key": "ds_matches"})
        return nlp

    return create


@pytest.fixture
def write_jsonl(tmp_path):
    """Write records. A bare string is a text, with its index as the id."""

    def write(*records, name="texts.jsonl"):
        path = tmp_path / name
        rows = (
            {"id": str(index), "text": record} if isinstance(record, str) else record
            for index, record in enumerate(records)
        )
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture
def run_cli(capfd):
    """Run `spacy-nested-ds` in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def run_python():
    """Run Python in a subprocess, which must succeed unless `check` is False."""

    def run(*arguments, check=True, **options):
        process = subprocess.run(
            [sys.executable, *map(str, arguments)], capture_output=True, text=True, check=False, **options
        )
        assert not check or process.returncode == 0, process.stdout[-3000:] + process.stderr[-3000:]
        return process

    return run


@pytest.fixture
def start_server():
    """Start an HTTP server on loopback, and return its URL. `respond` maps a form to a status and a body."""
    servers = []

    def start(respond):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                status, body = respond(dict(parse_qsl(form)))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST

            def log_message(self, *arguments):
                pass

        servers.append(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def tiny_transformer_path(tmp_path_factory):
    """The directory of a small BERT with random weights, whose wordpieces are single characters."""
    pytest.importorskip("spacy_transformers")
    import transformers

    directory = str(tmp_path_factory.mktemp("bert"))
    characters = [chr(code_point) for code_point in range(33, 127)]
    wordpieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *characters,
        *(f"##{character}" for character in characters),
    ]
    transformers.BertTokenizer(
        {wordpiece: index for index, wordpiece in enumerate(wordpieces)}
    ).save_pretrained(directory)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    config = transformers.BertConfig(vocab_size=len(wordpieces), max_position_embeddings=64, **sizes)
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(directory)
    return directory
