import pytest

from spacy_nested_ds.abbreviations.propagation import propagate_abbreviation_labels
from spacy_nested_ds.entity import Entity


@pytest.mark.parametrize(
    ("long_form", "labels", "expected"),
    [
        (
            "octamer coactivator from B cells",
            {"octamer coactivator": "protein", "B cells": "cell"},
            "protein",
        ),
        ("octamer coactivator from B cells", {"octamer coactivator from B cells": "DNA"}, "DNA"),
        ("octamer coactivator from B cells", {"B cells": "cell"}, None),
        ("oral carcinoma B cells", {"B cells": "cell"}, "cell"),
    ],
)
def test_short_form_takes_label_of_long_form_head(long_form, labels, expected):
    text = f"{long_form} (OCB)"
    predicted = [
        Entity(name, label, ((text.index(name), text.index(name) + len(name)),))
        for name, label in labels.items()
    ]
    propagated = propagate_abbreviation_labels(text, predicted, ())
    assert {entity.text: entity.label for entity in propagated}.get("OCB") == expected
