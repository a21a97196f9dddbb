"""The field file: the YAML form of a `DomainConfig`. docs/training.md describes the keys."""

from pathlib import Path
from typing import Annotated, Any

import srsly
from pydantic import BeforeValidator, PlainSerializer, model_validator

from ..io.output import open_atomic
from ..io.yaml_config import Label, YamlConfig

_FORMAT_VERSION = 1
_HEADER = (
    "# The settings that the labeller used. To change them, edit a copy and pass it as the field file.\n"
)


def _parse_words(value: object) -> object:
    if isinstance(value, str):
        return value.split()
    # YAML parses "{gene, promoter}" as a mapping.
    return list(value) if isinstance(value, dict) else value or []


def _format_words(words: list[str]) -> str | list[str]:
    """Join `words` into one paragraph, unless that would lose their boundaries."""
    paragraph = " ".join(words)
    return paragraph if words and paragraph.split() == words else words


# A list, or a string of whitespace-separated items.
type _WordList[Item] = Annotated[list[Item], BeforeValidator(_parse_words), PlainSerializer(_format_words)]
type _ByLabel[Value] = Annotated[dict[Label, Value], BeforeValidator(lambda value: value or {})]


class FieldFile(YamlConfig):
    """The settings, with words as they are written. A file without `format` has format 1."""

    format: int = _FORMAT_VERSION
    head_words: _ByLabel[_WordList[str]] = {}
    generic_modifiers: _WordList[str] = []
    modified_names: _WordList[Label] = []
    class_words: _WordList[str] = []
    never_modifiers: _WordList[str] = []
    relabel: _ByLabel[_ByLabel[_WordList[str]]] = {}
    never_inner: _WordList[Label] = []
    units: _WordList[str] = []

    @model_validator(mode="before")
    @classmethod
    def _check_format(cls, data: Any) -> Any:
        """Check the version before the keys, which a later format may extend."""
        if isinstance(data, dict) and (version := data.get("format", _FORMAT_VERSION)) != _FORMAT_VERSION:
            raise ValueError(
                f"format is {version!r:.60}; expected {_FORMAT_VERSION}. "
                "If a later release wrote the file, upgrade spacy_nested_ds"
            )
        return data

    def merge(self, overrides: FieldFile) -> FieldFile:
        """Return a copy in which each key that `overrides` specifies is replaced, even by an empty value."""
        return self.model_copy(update={key: getattr(overrides, key) for key in overrides.model_fields_set})

    def to_file(self, path: Path) -> None:
        with open_atomic(path) as file:
            file.write((_HEADER + srsly.yaml_dumps(self.model_dump())).encode())
