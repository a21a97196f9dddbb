"""Recipes, which select a lexicon from UMLS. docs/lexicon.md describes the keys."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from ...embedded import DATA_DIRECTORY
from ...io.yaml_config import Label, YamlConfig

# The dictionary of Shibahara et al.
DEFAULT_RECIPE_PATH = DATA_DIRECTORY / "umls_paper1.yml"


def _build_code_validator(regex: str, description: str) -> BeforeValidator:
    """Validate a code in any letter case, and encode it, because RRF rows are compared undecoded."""

    def validate_code(value: object) -> bytes:
        if not re.fullmatch(regex, code := str(value).upper()):
            raise ValueError(f"expected {description}; got {value!r:.60}")
        return code.encode()

    return BeforeValidator(validate_code)


def _to_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _to_branch_mapping(value: object) -> object:
    return value if isinstance(value, dict) else {"root": value}


type _OneOrMany[Item] = Annotated[list[Item], BeforeValidator(_to_list)]
_ConceptId = Annotated[bytes, _build_code_validator(r"C\w+", "a concept id such as C0033684")]
_SemanticType = Annotated[bytes, _build_code_validator(r"T\d{3}", "a semantic type such as T116")]
_Language = Annotated[bytes, _build_code_validator("[A-Z]{3}", "a language such as ENG")]
_Vocabulary = Annotated[bytes, _build_code_validator(r"\S+", "a source vocabulary such as OMIM")]


class Branch(YamlConfig):
    root: _ConceptId
    without: _OneOrMany[_ConceptId] = []


class LabelRule(YamlConfig):
    """Without `roots`, a label takes every concept of its `types`. Without `types`, any type is accepted."""

    roots: _OneOrMany[Annotated[Branch, BeforeValidator(_to_branch_mapping)]] = []
    without: _OneOrMany[_ConceptId] = []
    without_labels: _OneOrMany[Label] = []
    types: _OneOrMany[_SemanticType] = []

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not self.roots and not self.types:
            raise ValueError("a label requires roots or types")
        return self


class Recipe(YamlConfig):
    labels: Annotated[dict[Label, LabelRule], Field(min_length=1)]
    languages: _OneOrMany[_Language] = [b"ENG"]
    suppressed: StrictBool = False
    hierarchy_without: _OneOrMany[_Vocabulary] = []

    @model_validator(mode="after")
    def _check_label_references(self) -> Self:
        for label, rule in self.labels.items():
            if undefined := set(rule.without_labels) - self.labels.keys():
                raise ValueError(f"labels.{label}.without_labels has the undefined label {min(undefined)!r}")
        return self
