import pytest

from spacy_nested_ds.lexicon.term_table import read_terms

ONTOLOGY = r"""format-version: 1.2
ontology: toy

[Term]
id: T:1
name: cell

[Term]
id: T:2
name: T cell
synonym: "T \"killer\" lymphocyte" EXACT [PMID:1]
synonym: "immune thing" BROAD []
is_a: T:1 ! cell

[Term]
id: T:3
name: old cell
is_a: T:1
is_obsolete: true

[Term]
id: T:4
name: nucleus
relationship: part_of T:1

[Term]
id: T:5
name: helper T cell
is_a: T:2
"""


@pytest.fixture
def convert_obo(run_cli, tmp_path):
    """Return the terms that `lexicon obo` writes, or its error message."""

    def convert(*options, text=ONTOLOGY):
        (tmp_path / "toy.obo").write_text(text)
        result = run_cli("lexicon", "obo", tmp_path / "toy.obo", "-o", tmp_path / "out.tsv", *options)
        return (
            result.stderr if result.returncode else [tuple(term) for term in read_terms(tmp_path / "out.tsv")]
        )

    return convert


def test_obo_branch_has_exact_synonyms_and_no_obsolete_terms(convert_obo):
    assert convert_obo("--branch", "cell=T:1", "--branch", "part=T:4", "--without", "T:5") == [
        ("cell", "cell", "T:1"),
        ("T cell", "cell", "T:2"),
        ('T "killer" lymphocyte', "cell", "T:2"),
        ("nucleus", "part", "T:4"),
    ]


def test_obo_synonyms_option_adds_scope(convert_obo):
    assert ("immune thing", "x", "T:2") in convert_obo("--branch", "x=T:2", "--synonyms", "broad")


def test_obo_error_names_cause(convert_obo):
    assert "has no term with the id 'T:9'" in convert_obo("--branch", "x=T:9")
    assert "toy.obo is not an OBO file" in convert_obo("--branch", "x=T:1", text="[Term]\nname: no id\n")
