"""The result tables of the two papers, in Markdown."""

from functools import cache
from pathlib import Path
from typing import Any

import srsly

from spacy_nested_ds.evaluation import GivenSpans, evaluate_pipeline
from spacy_nested_ds.formats.readers import read_gold
from spacy_nested_ds.pipeline.assembly import load_pipeline


def render_tables(specification_path: Path, models_directory: Path, gold_path: Path) -> str:
    """Score the systems that `specification_path` lists. A cell has the result, then the published figure."""

    @cache
    def evaluate_system(
        model: str, given: GivenSpans | None, disabled_component: str | None
    ) -> dict[str, Any]:
        nlp = load_pipeline(str(models_directory / model))
        if disabled_component:
            nlp.disable_pipe(disabled_component)
        return evaluate_pipeline(nlp, read_gold(gold_path), given)

    lines = []
    for table in srsly.read_yaml(specification_path):
        columns = table["columns"]
        lines += [
            f"### {table['title']}",
            "",
            _format_row(["system", *columns]),
            "|---" * (len(columns) + 1) + "|",
        ]
        for row in table["rows"]:
            scores = evaluate_system(row["model"], row.get("given"), row.get("without"))
            measures = scores[row["score"]] | {"head_word_f": scores["head_word"]["f"]}
            cells = [str(round(measures[name], 1)) for name in columns.values()]
            for index, published in enumerate(row["published"]):
                cells[index] += f" ({round(published, 1)})"
            lines.append(_format_row([row["system"], *cells]))
        lines.append("")
    return "\n".join(lines)


def _format_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
