import hashlib
import time

import pytest

from scripts.sources.abstracts import collect_abstracts, read_pmids
from scripts.sources.downloads import fetch_asset
from scripts.sources.genia import SPLITS, read_genia
from scripts.sources.treebank import read_treebank
from spacy_nested_ds import InputError
from spacy_nested_ds.formats.readers import read_gold

ARTICLE_TEMPLATE = """<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article>
<ArticleTitle>On <i>c-fos</i>.</ArticleTitle>
<Abstract><AbstractText>Ca<sup>2+</sup> rose.</AbstractText><AbstractText>It fell.</AbstractText></Abstract>
</Article></MedlineCitation></PubmedArticle>"""


@pytest.fixture(autouse=True)
def delays(monkeypatch):
    """The durations that were passed to `time.sleep`, which returns immediately."""
    durations = []
    monkeypatch.setattr(time, "sleep", durations.append)
    monkeypatch.delenv("NCBI_API_KEY", raising=False)
    return durations


@pytest.mark.parametrize("transient_status", [400, 429, 503])
def test_efetch_retries_within_rate_limit(start_server, delays, transient_status):
    forms = []

    def serve_efetch(form):
        forms.append(form)
        if len(forms) == 2:
            return transient_status, b""
        records = "".join(map(ARTICLE_TEMPLATE.format, reversed(form["id"].split(","))))
        return 200, f"<PubmedArticleSet>{records}</PubmedArticleSet>".encode()

    pmids = list(map(str, range(450)))
    texts = collect_abstracts(pmids, start_server(serve_efetch))
    assert list(texts.items()) == [(pmid, "On c-fos.\nCa2+ rose. It fell.") for pmid in pmids]
    assert [form["id"].count(",") + 1 for form in forms] == [200, 200, 200, 50]
    assert all(form["tool"] and form["db"] == "pubmed" and "api_key" not in form for form in forms)
    assert len(delays) == len(forms)
    assert min(delays) > 1 / 3


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ((404, b""), "404 Client Error"),
        ((503, b""), "503 Server Error"),
        ((200, b"<PubmedArticleSet>"), "may be truncated"),
        ((200, b"<PubmedArticleSet/>"), "only 0 of the 1"),
    ],
)
def test_efetch_reports_persistent_failure(start_server, response, message):
    with pytest.raises(InputError, match=message):
        collect_abstracts(["1"], start_server(lambda form: response))


def test_collect_abstracts_reads_local_file(write_jsonl):
    assert list(collect_abstracts(["2", "0"], str(write_jsonl("a", "b", "c"))).values()) == ["c", "a"]


def test_fetch_asset_copies_url_or_path(start_server, tmp_path):
    sha256 = hashlib.sha256(b"data").hexdigest()
    fetch_asset(start_server(lambda form: (200, b"data")), sha256, tmp_path / "a.tar.gz")
    fetch_asset(str(tmp_path / "a.tar.gz"), sha256, tmp_path / "b.tar.gz")
    assert (tmp_path / "b.tar.gz").read_bytes() == b"data"


def test_fetch_asset_discards_file_with_wrong_checksum(start_server, tmp_path):
    with pytest.raises(InputError, match="checksum"):
        fetch_asset(start_server(lambda form: (200, b"other")), "00", tmp_path / "a.tar.gz")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_treebank_reader_tags_every_word(shared_directory, root_directory):
    pmids = read_pmids(root_directory / "assets/embedded/treebank_dev.pmids")[:3]
    abstracts = read_treebank(shared_directory / "data/genia/genia_treebank_original.tar.gz", pmids)
    assert [abstract.pmid for abstract in abstracts] == sorted(pmids)
    for abstract in abstracts:
        assert (abstract.word_ends[-1], abstract.tags[-1]) == (len(abstract.text.rstrip()), ".")


@pytest.mark.slow
def test_genia_reader_agrees_with_reference(shared_directory):
    documents = read_genia(shared_directory / "data/genia/GENIAcorpus3.02.tgz")
    for split, indices in SPLITS.items():
        actual, expected = (
            [(document.id, document.text, set(document.entities)) for document in source]
            for source in (documents[indices], read_gold(shared_directory / f"data/genia/{split}.jsonl.gz"))
        )
        assert actual == expected
