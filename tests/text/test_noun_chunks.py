import pytest

from spacy_nested_ds.text.noun_chunks import find_noun_chunks


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "the/DT activated/VBN T cells/NNS express/VBP interleukin 2/CD",
            ["activated T cells", "interleukin 2"],
        ),
        ("cells/NNS expressing/VBG CD4", ["cells", "CD4"]),
        ("it/PRP is/VBZ large/JJ", []),
    ],
)
def test_noun_chunks_follow_tags(parse_tagged_sentence, sentence, expected):
    _, words = parse_tagged_sentence(sentence)
    assert [
        " ".join(word.text for word in words[start:end]) for start, end in find_noun_chunks(words)
    ] == expected
