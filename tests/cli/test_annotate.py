import errno
import gzip
import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from spacy_nested_ds.cli import annotate

# The later cases need term normalization and abbreviation rules that the matcher does not have.
SUPPORTED_CASE_COUNT = 19


def parse_records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_annotate_writes_documented_json_fields(run_cli, write_term_table, write_jsonl):
    text = "Human T and B cells"
    table_path = write_term_table(("human T cell", "cell_type", "CL:1"))
    result = run_cli("annotate", write_jsonl({"id": 7, "text": text, "year": 1999}), "--lexicon", table_path)
    member = {
        "text": "Human T cells",
        "label": "cell_type",
        "fragments": [[0, 7], [14, 19]],
        "coordination": [0, 19],
        "score": 1.0,
        "concept": "CL:1",
        "source": "umls_dict_matcher",
    }
    assert (parse_records(result.stdout), result.stderr) == (
        [{"id": 7, "text": text, "entities": [member]}],
        "",
    )


@pytest.mark.parametrize(
    "indices",
    [
        pytest.param(slice(SUPPORTED_CASE_COUNT), id="supported"),
        pytest.param(
            slice(SUPPORTED_CASE_COUNT, None),
            id="unsupported",
            marks=pytest.mark.xfail(raises=AssertionError, strict=True),
        ),
    ],
)
def test_annotate_passes_shared_cases(run_cli, write_term_table, write_jsonl, shared_directory, indices):
    for case in parse_records((shared_directory / "cases.jsonl").read_text())[indices]:
        result = run_cli(
            "annotate", write_jsonl(case["text"]), "--lexicon", write_term_table(*case["lexicon"])
        )
        (record,) = parse_records(result.stdout)
        rows = [(entity["text"], entity["label"], entity["concept"]) for entity in record["entities"]]
        # A case specifies an entity by its first one, two or three fields.
        predicted = Counter(row[:length] for row in rows for length in (1, 2, 3))
        expected = Counter(map(tuple, case["expect"]))
        rejected = {(item,) if isinstance(item, str) else tuple(item) for item in case["reject"]}
        assert {row: predicted[row] for row in expected} == expected, case["name"]
        assert not rejected & predicted.keys(), case["name"]
        assert expected or not predicted, case["name"]


def test_annotate_keeps_line_endings_of_text_file(run_cli, write_term_table, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbfA title\r\nIL-2\r\n")
    (record,) = parse_records(
        run_cli("annotate", tmp_path / "a.txt", "--lexicon", write_term_table("IL-2")).stdout
    )
    assert (record["text"], record["entities"][0]["fragments"]) == ("A title\r\nIL-2\r\n", [[9, 13]])


@pytest.mark.parametrize("stdin", ["IL-2 rose.", '{"text": "IL-2 rose."}'])
@pytest.mark.slow
def test_annotate_reads_standard_input(run_python, write_term_table, stdin):
    arguments = ["annotate", "-", "--lexicon", write_term_table("IL-2"), "-o", "-"]
    result = run_python("-m", "spacy_nested_ds", *arguments, input=stdin)
    assert [record["text"] for record in parse_records(result.stdout)] == ["IL-2 rose."]


def test_annotate_reads_and_writes_gzip(run_cli, write_term_table, tmp_path):
    input_path, output_path = tmp_path / "in.jsonl.gz", tmp_path / "out.jsonl.gz"
    input_path.write_bytes(gzip.compress(b'{"text": "IL-2"}'))
    run_cli("annotate", input_path, "--lexicon", write_term_table("IL-2"), "-o", output_path)
    assert parse_records(gzip.decompress(output_path.read_bytes()))[0]["entities"][0]["text"] == "IL-2"


@pytest.mark.slow
def test_annotate_output_is_independent_of_worker_count(run_cli, root_directory, write_jsonl):
    input_path = write_jsonl(
        *parse_records((root_directory / "assets/demo/abstracts.jsonl").read_text()) * 10
    )
    serial, parallel = (run_cli("annotate", input_path, "--workers", count).stdout for count in (1, 2))
    assert serial == parallel
    assert len(parse_records(serial)) == 300


def test_annotate_adds_lexicon_matches_to_model_entities(run_cli, write_term_table, write_jsonl):
    table_path = write_term_table(("aspirin", "drug"))
    result = run_cli(
        "annotate", write_jsonl("Aspirin lowered IL-2."), "--model", "embedded", "--lexicon", table_path
    )
    predicted = {(entity["text"], entity["label"]) for entity in parse_records(result.stdout)[0]["entities"]}
    assert predicted >= {("Aspirin", "drug"), ("IL-2", "protein")}


@pytest.mark.parametrize(
    ("options", "expected_address"),
    [
        (["--ray"], "local"),
        (["--ray-address", "head:6379"], "head:6379"),
        (["--ray", "--ray-address", "auto"], "auto"),
    ],
)
def test_ray_options_do_not_consume_input_path(
    run_cli, write_term_table, write_jsonl, monkeypatch, options, expected_address
):
    addresses = []

    def run_without_ray(nlp, function, batches, address, cpu_count):
        addresses.append(address)
        return (function(nlp, batch) for batch in batches)

    monkeypatch.setattr(annotate, "run_on_ray", run_without_ray)
    result = run_cli("annotate", *options, write_jsonl("IL-2"), "--lexicon", write_term_table("IL-2"))
    assert (addresses, [record["text"] for record in parse_records(result.stdout)]) == (
        [expected_address],
        ["IL-2"],
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"{oops", "not valid JSON"),
        (b'{"id": 1}', 'a string under "text"'),
        (b'{"text": "\xff"}', "not UTF-8"),
        (b'{"text": "\\ud800"}', "surrogate"),
        (b'{"text": "' + b"a" * 1_000_001 + b'"}', "limit of 1,000,000"),
        (b"[" * 100_000, "not valid JSON"),
    ],
    ids=range(6),
)
def test_annotate_reports_and_skips_invalid_record(run_cli, write_term_table, tmp_path, line, message):
    (tmp_path / "in.jsonl").write_bytes(b'{"text": "a"}\n' + line + b'\n\n{"text": "b"}\n')
    result = run_cli("annotate", tmp_path / "in.jsonl", "--lexicon", write_term_table("IL-2"))
    assert (result.returncode, [record["text"] for record in parse_records(result.stdout)]) == (1, ["a", "b"])
    assert "in.jsonl, line 2" in result.stderr
    assert message in result.stderr


def test_annotate_leaves_files_unchanged_on_invalid_arguments(run_cli, write_jsonl, tmp_path):
    input_path, output_path = write_jsonl("IL-2"), write_jsonl("an earlier result", name="out.jsonl")
    expected = input_path.read_text(), output_path.read_text()
    for arguments, message in [
        ((input_path, "-o", input_path), "also an input"),
        ((tmp_path / "missing.txt", "-o", output_path), "missing.txt does not exist"),
        ((input_path, "--lexicon", "missing.tsv", "-o", output_path), "missing.tsv does not exist"),
        ((input_path, "--model", "missing", "-o", output_path), "Cannot load the model 'missing'"),
    ]:
        result = run_cli("annotate", *arguments)
        assert result.returncode == 1
        assert message in result.stderr
    assert (input_path.read_text(), output_path.read_text()) == expected


@pytest.mark.slow
def test_annotate_exits_silently_on_broken_pipe(write_term_table, write_jsonl):
    arguments = ["annotate", write_jsonl(*["IL-2"] * 5000), "--lexicon", write_term_table("IL-2")]
    command = [sys.executable, "-m", "spacy_nested_ds", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_annotate_skips_unreadable_input(run_cli, write_term_table, write_jsonl, monkeypatch):
    table_path, input_path = write_term_table("IL-2"), write_jsonl("IL-2")
    unreadable_path = write_jsonl("IL-4", name="unreadable.jsonl")
    original_open = open

    def open_if_readable(path, *arguments, **options):
        if path == unreadable_path:
            raise PermissionError(errno.EACCES, "Permission denied")
        return original_open(path, *arguments, **options)

    # File modes do not restrict root, so the permission is simulated.
    monkeypatch.setattr(os, "access", lambda path, mode: str(path) != str(unreadable_path))
    monkeypatch.setattr("builtins.open", open_if_readable)
    result = run_cli("annotate", unreadable_path, input_path, "--lexicon", table_path)
    assert (result.returncode, [record["text"] for record in parse_records(result.stdout)]) == (1, ["IL-2"])
    assert "unreadable.jsonl: Permission denied" in result.stderr
