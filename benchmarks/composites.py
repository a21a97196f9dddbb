"""The share of BC5CDR's composite mentions that the splitter resolves correctly, given the mention.

python benchmarks/composites.py CDR_DevelopmentSet.PubTator.txt CDR_TestSet.PubTator.txt
"""

import re
import sys
from pathlib import Path

import spacy_nested_ds
from spacy_nested_ds.io.streams import read_lines


def normalize_name(name: str) -> str:
    return re.sub(r"[\s-]", "", name.lower())


if __name__ == "__main__":
    nlp = spacy_nested_ds.load()
    rows = (line.split("\t") for path in sys.argv[1:] for _, line in read_lines(Path(path)))
    results: dict[str, list[bool]] = {"all": [], "with a conjunction": []}
    for mention, label, _, parts in (row[3:7] for row in rows if len(row) > 6 and "|" in row[6]):
        doc = nlp.make_doc(mention)
        doc.spans["sc"] = [doc.char_span(0, len(mention), label)]
        members = spacy_nested_ds.entities(nlp.get_pipe("coord_splitter")(doc))
        is_correct = {normalize_name(member.text) for member in members} == set(
            map(normalize_name, parts.split("|"))
        )
        results["all"].append(is_correct)
        if re.search(r"\b(and|or)\b", mention):
            results["with a conjunction"].append(is_correct)
    for name, outcomes in results.items():
        print(f"{name}: {sum(outcomes)} of {len(outcomes)}, {sum(outcomes) / len(outcomes):.1%}")
