import json

import pytest


def test_evaluate_reads_both_entity_forms(run_cli, write_term_table, write_jsonl):
    gold_path = write_jsonl(
        {"text": "IL-2 and p53", "entities": [[0, 4, "protein"], [9, 12, "protein"]]},
        {"text": "IL-2", "entities": [{"label": "protein", "fragments": [[0, 4]]}]},
    )
    scores = json.loads(run_cli("evaluate", gold_path, "--lexicon", write_term_table("IL-2")).stdout)
    assert (scores["against"], scores["nested"]["p"], scores["nested"]["r"]) == ("gold data", 100, 66.67)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "IL-2"}, "line 1: 'entities' is missing"),
        ({"text": "IL-2", "entities": [[0, 9, "protein"]]}, "line 1: the offsets 0 and 9 are invalid"),
        ({"text": "IL-2", "entities": []}, "contains no entity"),
    ],
)
def test_evaluate_rejects_invalid_gold_data(run_cli, write_term_table, write_jsonl, record, message):
    result = run_cli("evaluate", write_jsonl(record), "--lexicon", write_term_table("IL-2"))
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_evaluate_reports_inner_outer_and_head_word_scores(run_cli, write_jsonl, write_term_table):
    gold_path = write_jsonl({"text": "purified IL-2 gene", "entities": [[0, 18, "DNA"], [9, 13, "protein"]]})
    table_path = write_term_table("IL-2", ("IL-2 gene", "DNA"))
    scores = json.loads(run_cli("evaluate", gold_path, "--lexicon", table_path).stdout)
    nested = scores["nested"]
    assert (nested["f"], nested["inner_r"], nested["outer_r"], nested["inner_predicted"]) == (50, 100, 0, 1)
    assert (nested["by_label"]["protein"]["p"], scores["head_word"]["f"]) == (100, 100)


def test_evaluate_replaces_predicted_spans_with_given_mentions(run_cli, write_jsonl):
    members = [{"label": "x", "fragments": fragments} for fragments in ([[0, 3], [13, 19]], [[8, 19]])]
    mention = {"start": 0, "end": 19, "members": members}
    gold_path = write_jsonl({"text": "red and blue apples", "entities": [], "coordinations": [mention]})
    assert json.loads(run_cli("evaluate", gold_path, "--given", "mentions").stdout)["coordinated"]["f"] == 100
