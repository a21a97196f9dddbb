"""A self-contained HTML page without scripts. Its legend and tooltips are implemented in CSS."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from spacy.tokens import Doc

from ...spans import entities
from ...text.cache import get_text
from ..document import Document, format_id
from .layout import Bar, Cell, compute_layout

_STYLESHEET_PATH = Path(__file__).with_name("page.css")
_WHITESPACE_PATTERN = re.compile(r"\s+")
_MAX_TOOLTIP_TEXT_LENGTH = 200
# Steps of the golden angle keep the hues of any number of labels apart.
_FIRST_HUE = 215
_HUE_STEP = 137


class Page(str):
    """HTML that Jupyter displays inline."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Doc | Iterable[Doc], key: str | None = None) -> Page:
    """Render the nested and discontinuous entities that `entities(doc, key)` returns for each of `docs`."""
    documents = (
        Document(None, get_text(doc), entities(doc, key))
        for doc in ([docs] if isinstance(docs, Doc) else docs)
    )
    return Page(b"".join(serialize_html(documents)).decode())


def serialize_html(documents: Iterable[Document]) -> Iterator[bytes]:
    return (markup.encode(errors="replace") for markup in _render_page(documents))


def _render_page(documents: Iterable[Document]) -> Iterator[str]:
    yield '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>Entities</title>\n'
    yield f'<style>\n{_STYLESHEET_PATH.read_text("utf-8")}</style>\n<div class="nds">\n'
    # Class names and styles refer to a label by its index, so a label cannot inject CSS.
    label_indices: dict[str, int] = {}
    for document in documents:
        for entity in document.entities:
            label_indices.setdefault(entity.label, len(label_indices))
        heading = "" if document.id is None else f"<h2>{escape(format_id(document.id))}</h2>"
        cells = compute_layout(document.text, document.entities)
        paragraph = "".join(_render_cell(cell, label_indices) for cell in cells)
        yield f"<article>{heading}<p>{paragraph}</p></article>\n"
    # The labels are known only after the last document. The stylesheet moves the legend to the top.
    yield "<nav>"
    for label, index in sorted(label_indices.items()):
        yield f'<label class="l{index}"><input type="checkbox" checked autocomplete="off">'
        yield f"{escape(label)}</label>"
    yield "</nav><style>"
    for index in label_indices.values():
        yield f".nds .l{index}{{--hue:{(_FIRST_HUE + _HUE_STEP * index) % 360}}}"
        yield f".nds:has(.l{index}>:not(:checked)[type]) .bar.l{index}{{visibility:hidden}}"
    yield "</style></div></html>\n"


def _render_cell(cell: Cell, label_indices: dict[str, int]) -> str:
    if not cell.bars:
        return escape(cell.text)
    lanes = (cell.bars.get(lane) for lane in range(max(cell.bars) + 1))
    bars = "".join(_render_bar(bar, label_indices) if bar else '<span class="lane"></span>' for bar in lanes)
    return f'<span class="cell"><span>{escape(_WHITESPACE_PATTERN.sub(" ", cell.text))}</span>{bars}</span>'


def _render_bar(bar: Bar, label_indices: dict[str, int]) -> str:
    entity = bar.entity
    entity_text = " ".join(entity.text.split())[:_MAX_TOOLTIP_TEXT_LENGTH]
    tooltip = f"{entity_text}\n{entity.label}, score {entity.score:.2f}"
    tooltip += f", {entity.concept}" if entity.concept else ""
    classes = f"lane bar l{label_indices[entity.label]}{' gap' * bar.is_gap}{' last' * bar.is_last}"
    label_attribute = f' data-label="{escape(entity.label)}"' if bar.is_first else ""
    return f'<span class="{classes}"{label_attribute} data-tip="{escape(tooltip)}"></span>'
