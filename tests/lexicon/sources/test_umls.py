"""UMLS is licensed, so every row here is invented."""

import gzip
import re

import pytest

from spacy_nested_ds import InputError
from spacy_nested_ds.lexicon.sources.umls_recipe import Recipe
from spacy_nested_ds.lexicon.term_table import read_terms

PROTEIN, DNA, CHROMOSOME, HISTONE, RNA, CELL_LINE = (
    "C0033684",
    "C0012854",
    "C0008633",
    "C0019652",
    "C0035668",
    "C0007600",
)
# Concept, parent, semantic type and names.
CONCEPTS = [
    ("C9000001", PROTEIN, "T116", ["Beta1-Tubulin", "IL2", '"odd protein']),
    ("C9000002", "C9000001", "T087", ["αβ chain"]),
    ("C9000003", PROTEIN, "T047", ["a disease"]),
    ("C9000004", DNA, "T028", ["beta1-tubulin", "IL2"]),
    ("C9000005", HISTONE, "T026", ["histone body"]),
    ("C9000006", CHROMOSOME, "T026", ["chromosome 9"]),
    ("C9000007", RNA, "T114", ["some RNA"]),
    ("C9000008", CELL_LINE, "T025", ["HeLa"]),
    ("C9000009", None, "T025", ["T cell"]),
    ("C9000010", None, "T116", ["only in OMIM"]),
    ("C9000011", RNA, "T116", ["ribonucleoprotein"]),
]
EXPECTED = {
    ("Beta1-Tubulin", "protein", "C9000001"),
    ('"odd protein', "protein", "C9000001"),
    ("αβ chain", "protein", "C9000002"),
    ("beta1-tubulin", "DNA", "C9000004"),
    ("chromosome 9", "DNA", "C9000006"),
    ("some RNA", "RNA", "C9000007"),
    ("HeLa", "cell_line", "C9000008"),
    ("T cell", "cell_type", "C9000009"),
}


def format_name_row(concept, text, language="ENG", suppress="N"):
    return f"{concept}|{language}|P|L|PF|S|Y|A||||MSH|PT|X|{text}|0|{suppress}||\n"


def format_relation_row(child, parent, vocabulary="MSH"):
    return f"{child}|A|CUI|PAR|{parent}|A|CUI||R||{vocabulary}|{vocabulary}|||N||\n"


@pytest.fixture
def meta_directory(tmp_path):
    directory = tmp_path / "META"
    directory.mkdir()
    tables = {
        "MRCONSO": [
            *(format_name_row(concept, text) for concept, _, _, names in CONCEPTS for text in names),
            format_name_row("C9000009", "Zelle", "GER"),
            format_name_row("C9000009", "T-cell NOS", suppress="O"),
        ],
        "MRSTY": [f"{concept}|{semantic_type}|A1|Type|AT||\n" for concept, _, semantic_type, _ in CONCEPTS],
        "MRREL": [
            *(format_relation_row(concept, parent) for concept, parent, _, _ in CONCEPTS if parent),
            format_relation_row(HISTONE, CHROMOSOME),
            format_relation_row("C9000010", PROTEIN, "OMIM"),
            format_relation_row("C9000001", "C9000002"),
            format_relation_row("C9000011", PROTEIN),
        ],
    }
    for name, rows in tables.items():
        (directory / f"{name}.RRF").write_text("".join(rows), encoding="utf-8")
    return directory


@pytest.fixture
def convert_umls(run_cli, meta_directory, tmp_path):
    """Return the terms that `lexicon umls` writes, or None, and its standard error."""

    def convert(*options):
        result = run_cli("lexicon", "umls", meta_directory, "-o", tmp_path / "terms.tsv", *options)
        return set(read_terms(tmp_path / "terms.tsv")) if result.returncode == 0 else None, result.stderr

    return convert


def test_default_recipe_selects_published_branches(convert_umls):
    terms, stderr = convert_umls()
    assert terms == EXPECTED
    for line in ("3  protein\n", "1  terms under two labels", "1  suppressed names", "1  names in another"):
        assert line in stderr


def test_rrf_part_may_end_inside_character(convert_umls, meta_directory):
    data = (meta_directory / "MRCONSO.RRF").read_bytes()
    (meta_directory / "MRCONSO.RRF").unlink()
    offset = data.index("α".encode()) + 1
    for suffix, part in {"ac": data[offset:], "aa": data[:20], "ab": data[20:offset]}.items():
        (meta_directory / f"MRCONSO.RRF.{suffix}.gz").write_bytes(gzip.compress(part))
    assert convert_umls()[0] == EXPECTED
    (meta_directory / "MRCONSO.RRF.ab.gz").unlink()
    assert "MRCONSO.RRF.ab.gz is missing" in convert_umls()[1]


def test_rrf_reader_accepts_crlf_and_byte_order_mark(convert_umls, meta_directory):
    for path in meta_directory.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert convert_umls()[0] == EXPECTED


def test_rrf_error_names_file_and_line(convert_umls, meta_directory):
    with (meta_directory / "MRSTY.RRF").open("a") as file:
        file.write("C1|T1|")
    assert "MRSTY.RRF, line 12: the row has 2 fields; expected 6" in convert_umls()[1]
    (meta_directory / "MRREL.RRF").unlink()
    assert "MRREL.RRF is missing" in convert_umls()[1]


def test_custom_recipe_accepts_scalars_and_lower_case(convert_umls, tmp_path):
    (tmp_path / "recipe.yml").write_text(
        "languages: [ger, ENG]\nlabels: {Cell: {types: T025, without: c0007600}}"
    )
    terms, _ = convert_umls("--recipe", tmp_path / "recipe.yml")
    assert {term.text for term in terms} == {"T cell", "Zelle"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "key labels: this key is required"),
        ("labels: {}", "key labels: "),
        ("labels: {Cell: {types: [cell]}}", "key labels.Cell.types.0: expected a semantic type such as T116"),
        ("labels: {Cell: {type: T025}}", "key labels.Cell: unknown key 'type'; expected one of roots, "),
        ("labels: {Cell: {without: C1}}", "key labels.Cell: a label requires roots or types"),
        ("labels: {Cell: {roots: {without: C1}}}", "key labels.Cell.roots.0.root: this key is required"),
        (
            "labels: {Cell: {roots: C1, without_labels: X}}",
            "labels.Cell.without_labels has the undefined label 'X'",
        ),
        ("labels: {Cell: {roots: C1}}\nsuppressed: maybe", "key suppressed: "),
    ],
)
def test_recipe_error_names_key(tmp_path, content, message):
    (tmp_path / "recipe.yml").write_text(content)
    with pytest.raises(InputError, match=f"recipe.yml.*{re.escape(message)}"):
        Recipe.from_file(tmp_path / "recipe.yml")
