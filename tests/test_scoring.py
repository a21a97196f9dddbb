from spacy_nested_ds import Entity
from spacy_nested_ds.scoring import EntityScorer


def create_entity(*fragments, label="protein", coordination=None):
    return Entity("", label, fragments, coordination)


def compute_scores(text, gold, predicted):
    scorer = EntityScorer()
    scorer.add(text, gold, predicted)
    return scorer.compute_scores()


def test_scorer_distinguishes_members_with_equal_bounds():
    gold = [
        create_entity((0, 7), (14, 19), coordination=(0, 19)),
        create_entity((0, 5), (12, 19), coordination=(0, 19)),
    ]
    scores = compute_scores("human T and B cells", gold, gold[:1])["coordinated"]
    assert (scores["p"], scores["r"]) == (100, 50)


def test_scorer_ignores_which_fragment_has_hyphen():
    gold = [create_entity((0, 6), (16, 22), coordination=(0, 22))]
    predicted = [create_entity((0, 5), (15, 22), coordination=(0, 22))]
    assert compute_scores("alpha- and beta-globin", gold, predicted)["all"]["f"] == 100


def test_scorer_reports_inner_recall_and_label_scores():
    gold = [create_entity((0, 9), label="DNA"), create_entity((0, 4))]
    predicted = [create_entity((0, 9), label="RNA"), create_entity((0, 4))]
    nested = compute_scores("IL-2 gene", gold, predicted)["nested"]
    assert (nested["f"], nested["inner_r"], nested["inner_predicted"]) == (50, 100, 1)
    assert nested["f_by_label"] == {"DNA": 0, "protein": 100}
