import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_nested_ds.formats.document import InputStream, raise_error
from spacy_nested_ds.formats.pubmed import read_pubmed
from spacy_nested_ds.formats.readers import read_documents, read_gold
from spacy_nested_ds.formats.xml import split_records


def format_article(pmid, abstract="<AbstractText>Body.</AbstractText>"):
    return (
        f"<PubmedArticle>\n<MedlineCitation><PMID>{pmid}</PMID><Article>"
        "<ArticleTitle>Ca<sup>2+</sup> é</ArticleTitle>"
        f"<Abstract>{abstract}</Abstract></Article><OtherAbstract><AbstractText>Nein</AbstractText></OtherAbstract>"
        "</MedlineCitation></PubmedArticle>\n"
    )


def format_article_set(*records, encoding="UTF-8"):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "x.dtd">\n'
    return f"{prolog}<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>".encode(encoding)


@pytest.fixture
def annotate_file(run_cli, write_term_table, tmp_path):
    """Write a file, annotate it or its directory, and return the texts by id and the standard error."""

    def annotate(name, data, *options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
        result = run_cli(
            "annotate", tmp_path / Path(name).parts[0], "--lexicon", write_term_table("IL-2"), *options
        )
        assert result.returncode == ("error" in result.stderr)
        records = map(json.loads, result.stdout.splitlines())
        return {str(record["id"]): record["text"] for record in records}, result.stderr

    return annotate


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1"])
def test_pubmed_reader_keeps_all_sections_and_inline_text(annotate_file, encoding):
    sections = '<AbstractText Label="AIM">A <i>b</i> c.</AbstractText>'
    sections += "<AbstractText>D <mml:mi>e</mml:mi>.</AbstractText>"
    data = format_article_set(
        format_article(1, sections),
        "<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>B</BookTitle></Book></BookDocument>",
        "</PubmedBookArticle><DeleteCitation><PMID>3</PMID></DeleteCitation>",
        encoding=encoding,
    )
    assert annotate_file("a.XML.gz", gzip.compress(data)) == ({"1": "Ca2+ é\nA b c. D e.", "2": "B"}, "")


@given(block_size=st.integers(1, 2000))
@example(block_size=1)
def test_xml_records_are_independent_of_block_size(block_size):
    data = format_article_set(*map(format_article, range(5)))

    def open_stream():
        blocks = (data[start : start + block_size] for start in range(0, len(data), block_size))
        return InputStream(Path(), "a", blocks, False, raise_error)

    records = split_records(open_stream(), "PubmedArticleSet", ("PubmedArticle",))
    assert [line_number for line_number, _ in records] == [4, 6, 8, 10, 12]
    assert [document.id for document in read_pubmed(open_stream())] == list("01234")


def test_xml_reader_skips_malformed_records(annotate_file):
    records = format_article(1), format_article(2, "a < b"), format_article(3)[:-18], format_article(4)
    texts, stderr = annotate_file("a.xml", format_article_set(*records)[:-5])
    assert list(texts) == ["1", "4"]
    for message in (
        "a.xml, line 6: the record",
        "a.xml, line 8: the record",
        "ends before </PubmedArticleSet>",
    ):
        assert message in stderr


def test_xml_reader_rejects_oversized_record(annotate_file):
    texts, stderr = annotate_file(
        "a.xml", format_article_set(format_article(1, "x" * (33 << 20)), format_article(2))
    )
    assert (list(texts), "limit of 32 MB" in stderr) == (["2"], True)


def test_xml_reader_rejects_unknown_root(annotate_file):
    assert "neither PubMed XML nor BioC" in annotate_file("a.xml", b"<html></html>")[1]


def test_pubtator_is_detected_from_first_line(annotate_file):
    data = b"\xef\xbb\xbf\r\n1|t|One.\r\n1|a|Two.\r\n1\tCID\tD1\tD2\r\n2|t|Three\r\noops\r\n\r\n3|t|Four"
    texts, stderr = annotate_file("a.txt", data)
    assert texts == {"1": "One. Two.", "3": "Four"}
    assert "a.txt, line 6" in stderr
    assert list(annotate_file("a.txt", data, "--input-format", "text")[0].values()) == [data[3:].decode()]


def test_directory_is_read_in_name_order(annotate_file, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name in ("sub/c.txt", "a.txt", "a.ann", ".hidden.txt", "notes.pdf"):
        (tmp_path / "in" / name).write_text(name)
    texts, stderr = annotate_file("in/b.jsonl", b'{"text": "b"}')
    assert list(texts.values()) == ["a.txt", "b", "sub/c.txt"]
    assert "notes.pdf" in stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "IL-2 gene", "a.ann": "T1\tx 0 4\tIL-2\nT2\tx 1 5\tgene"}, "a.ann, line 2: the offsets"),
        ({"a.txt": "IL-2 gene"}, "the format text has no entities"),
        ({"a.txt": "1|t|IL-2\n1\t0\t9\tIL-2\tx"}, "a.txt, line 2: the offsets 0 and 9"),
        ({"a.spacy": "junk"}, "cannot be read as a DocBin"),
    ],
)
def test_gold_reader_reports_error_location(run_cli, write_term_table, tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert (
        message
        in run_cli("evaluate", tmp_path / next(iter(files)), "--lexicon", write_term_table("IL-2")).stderr
    )


@pytest.mark.parametrize("name", ["pubmed20n1016.xml", "biopython_pubmed4.xml", "biopython_pubmed6.xml"])
def test_pubmed_reader_agrees_with_element_tree(shared_directory, name):
    path = shared_directory / "data/formats" / name
    records = ElementTree.parse(path).getroot().findall("PubmedArticle/MedlineCitation")
    documents = list(read_documents([path]))
    assert documents
    for document, record in zip(documents, records, strict=True):
        sections = [record.find("Article/ArticleTitle"), *record.findall("Article/Abstract/AbstractText")]
        assert document.id == record.findtext("PMID")
        assert all("".join(section.itertext()).strip() in document.text for section in sections)


def test_pubtator_and_bioc_readers_agree_on_real_sample(shared_directory):
    # The two files have different versions of the annotations, on the same texts.
    pubtator_path, bioc_path = sorted((shared_directory / "data/formats").glob("CDR_*"))
    pubtator, bioc = list(read_gold(pubtator_path)), list(read_gold(bioc_path))
    assert {document.id: document.text for document in pubtator} == {
        document.id: document.text for document in bioc
    }
    row_count = sum(row.count("\t") > 3 for row in pubtator_path.read_text().splitlines())
    assert sum(len(document.entities) for document in pubtator) == row_count
    xml = bioc_path.read_text()
    assert sum(len(document.entities) for document in bioc) == xml.count("<annotation ") - xml.count(
        "IndividualMention"
    )
