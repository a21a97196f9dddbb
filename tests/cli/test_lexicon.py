import spacy

from spacy_nested_ds.lexicon.term_table import Term, read_terms


def test_report_lists_coverage_and_suspicious_terms(run_cli, write_term_table, write_jsonl):
    texts = [
        "Patients took aspirin for a cold.",
        "These results lead to aspirin trials.",
        "Cold rooms lead to pain.",
    ]
    table_path = write_term_table(
        ("aspirin", "drug"), ("lead", "drug"), ("cold", "disease"), ("cold", "weather"), ("gout", "disease")
    )
    report = run_cli("lexicon", "report", write_jsonl(*texts * 10), "--lexicon", table_path).stdout
    coverage, frequent, ambiguous, common = report.split("\n\n")
    assert "2 1 20 67% disease" in " ".join(coverage.split())
    assert "20  aspirin  (drug)  Patients took [aspirin] for a cold." in frequent
    assert "cold  (disease, weather)" in ambiguous
    assert "(drug)" not in ambiguous
    assert "lead  (drug)" in common


def test_suggest_writes_frequent_unlisted_entities(run_cli, write_jsonl, tmp_path):
    input_path = write_jsonl(*["We cloned the IL-2 gene."] * 3, "We cloned the IL-4 gene.")
    run_cli("lexicon", "suggest", input_path, "-o", tmp_path / "new.tsv")
    assert read_terms(tmp_path / "new.tsv") == [Term("IL-2 gene", "DNA")]


def test_suggest_ignores_lexicon_of_disabled_matcher(run_cli, write_jsonl, root_directory, tmp_path):
    nlp = spacy.load(root_directory / "tests/compatibility/0.1.0/pipeline", disable=["umls_dict_matcher"])
    nlp.to_disk(tmp_path / "model")
    input_path = write_jsonl(*["Human T and B lymphocytes express the IL-2 receptor gene."] * 2)
    run_cli("lexicon", "suggest", input_path, "--model", tmp_path / "model", "-o", tmp_path / "new.tsv")
    assert Term("IL-2 receptor gene", "DNA") in read_terms(tmp_path / "new.tsv")
