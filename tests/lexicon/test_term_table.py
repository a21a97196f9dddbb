import csv
import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_nested_ds import InputError
from spacy_nested_ds.lexicon.term_table import Term, read_terms, write_terms

TERMS = [Term("IL-2", "protein", "P1"), Term("NA", "protein"), Term("T cell", "cell_type", "C1")]
CELLS = (
    st.text(st.sampled_from(" \"',;=-+@#") | st.characters(categories=["L", "N", "P", "S"]), max_size=12)
    .map(str.strip)
    .filter(lambda cell: cell.strip(' ,;"'))
)
TERM_LISTS = st.lists(st.builds(Term, CELLS, CELLS, st.none() | CELLS), min_size=1, unique=True)


@pytest.mark.parametrize(
    "content",
    [
        "IL-2\tprotein\tP1\nNA\tprotein\nT cell\tcell_type\tC1\n",
        "IL-2,protein,P1\rNA,protein,\rT cell,cell_type,C1",
        '\ufeffTerm;Label;"Concept ID"\r\nIL-2;protein;P1\r\nNA;protein;\r\n;;\r\nT cell;cell_type;C1\r\n',
        "Mine, 27\n\nLABEL\tnote\tid\tterm\nprotein\tx\tP1\tIL-2\nprotein\t\t\tNA\ncell_type\t\tC1\tT cell",
        " IL-2 \t protein\tP1\t\nIL-2\tprotein\tP1\nNA\tprotein\n\nT cell\tcell_type\tC1\n",
    ],
    ids=["plain", "commas", "spreadsheet", "title and other order", "padded and repeated"],
)
def test_read_terms_accepts_common_layouts(tmp_path, content):
    (tmp_path / "terms.csv").write_bytes(content.encode())
    assert read_terms(tmp_path / "terms.csv") == TERMS


def test_read_terms_decompresses_gzip(tmp_path):
    (tmp_path / "terms.tsv.gz").write_bytes(gzip.compress(b"NA\tprotein\n"))
    assert read_terms(tmp_path / "terms.tsv.gz") == [TERMS[1]]


def test_read_terms_keeps_rows_after_unmatched_quote(write_term_table):
    assert [term.text for term in read_terms(write_term_table('"RING finger', "IL-2"))] == [
        '"RING finger',
        "IL-2",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"term\tlabel\n", "is empty"),
        (b"term,concept\nIL-2,P1\n", "line 1: the header lacks"),
        (b"HGNC:6001,protein,IL-2\n", "first column looks like concept ids"),
        (b"IL-2\tprotein\nIL-4\n", "line 2: the row has no label"),
        (b"IL-2\tprotein\n\tprotein\n", "line 2: the row has no term"),
        (b"IL-2\tprotein\tP1\tmore\n", "line 1: the row has 4 columns"),
        (b"IL-2,protein\n1,25-D3,protein\n", "line 2: the label 'protein' is in the third column"),
        (b"IL-2\tprotein\nSj\xf6gren\tdisease\n", "line 2: byte 3 is not UTF-8"),
        ("IL-2\tprotein".encode("utf-16-le"), "Save the file as UTF-8"),
        (b"x" * 1001 + b"\tprotein", "longer than 1000"),
        (b"".join(b"protein\tIL-%d\n" % number for number in range(9)), "first column looks like labels"),
        (
            b"".join(b"IL-%d\tP%d\tprotein\n" % (number, number) for number in range(9)),
            "third column looks like",
        ),
    ],
)
def test_read_terms_reports_location_and_cause(tmp_path, content, message):
    (tmp_path / "invalid.tsv").write_bytes(content)
    with pytest.raises(InputError, match=f"invalid.tsv.*{message}"):
        read_terms(tmp_path / "invalid.tsv")


def test_read_terms_reports_missing_file(tmp_path):
    with pytest.raises(InputError, match="missing.tsv does not exist"):
        read_terms(tmp_path / "missing.tsv")


@given(TERM_LISTS)
def test_term_table_round_trip(expected):
    with TemporaryDirectory() as directory:
        write_terms(expected, path := Path(directory, "terms.tsv"))
        assert read_terms(path) == expected


@given(
    expected=TERM_LISTS,
    column_order=st.permutations(range(3)),
    delimiter=st.sampled_from("\t,;"),
    line_terminator=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_read_terms_accepts_any_csv_dialect_with_header(
    expected, column_order, delimiter, line_terminator, quoting, encoding
):
    with TemporaryDirectory() as directory:
        with (path := Path(directory, "terms.csv")).open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, delimiter=delimiter, lineterminator=line_terminator, quoting=quoting)
            writer.writerows(
                [row[index] for index in column_order] for row in [("Term", "Label", "Concept"), *expected]
            )
        assert read_terms(path) == expected
