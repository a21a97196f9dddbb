"""PubMed XML, as in NLM's baseline and update files and in E-utilities responses."""

from collections.abc import Iterator

from .document import Document, InputStream, parse_records
from .xml import parse_xml_record, split_records

ROOT_TAG = "PubmedArticleSet"
# For each record tag: the element that contains the PMID, and the path from it to the title and abstract.
_RECORD_PATHS = {"PubmedArticle": ("MedlineCitation", "Article/"), "PubmedBookArticle": ("BookDocument", "")}


def read_pubmed(stream: InputStream) -> Iterator[Document]:
    """Yield documents whose text is the title, a line break and the abstract, without inline markup."""
    return parse_records(stream, split_records(stream, ROOT_TAG, tuple(_RECORD_PATHS)), _parse_document)


def _parse_document(data: bytes, line_number: int) -> Document:
    record = parse_xml_record(data)
    citation_path, article_path = _RECORD_PATHS[record.tag]

    def find_text(path: str) -> str:
        return " ".join("".join(element.itertext()) for element in record.iterfind(f"{citation_path}/{path}"))

    if not (pmid := find_text("PMID").strip()):
        raise ValueError("the record has no PMID.")
    title = (
        find_text(f"{article_path}ArticleTitle")
        or find_text("Book/BookTitle")
        or find_text(f"{article_path}VernacularTitle")
    )
    abstract = find_text(f"{article_path}Abstract/AbstractText")
    return Document(pmid, f"{title}\n{abstract}".strip())
