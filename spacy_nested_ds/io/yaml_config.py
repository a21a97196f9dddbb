"""YAML configuration files, validated by pydantic models."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import srsly
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from ..errors import InputError
from .streams import read_lines

# YAML parses an unquoted label such as 1 as a number.
Label = Annotated[str, BeforeValidator(str)]


class YamlConfig(BaseModel):
    """A mapping in a configuration file. The fields of a subclass are its keys."""

    # Deferring the schemas keeps them out of the start-up time of commands that read no such file.
    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        """Read and validate `path`. Raise an InputError that names each invalid key."""
        text = "\n".join(line for _, line in read_lines(path))
        try:
            return cls.model_validate(srsly.yaml_loads(text) or {})
        except ValidationError as error:
            raise InputError("\n".join(_format_error(path, details) for details in error.errors())) from None
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        """Reject unknown keys. Unlike `extra="forbid"`, the message lists the valid ones."""
        valid_keys = ", ".join(cls.model_fields)
        if not isinstance(data, dict):
            raise ValueError(f"expected a mapping with the keys {valid_keys}; got {data!r:.60}")
        if unknown_keys := [key for key in data if key not in cls.model_fields]:
            raise ValueError(f"unknown key {unknown_keys[0]!r}; expected one of {valid_keys}")
        return data


def _format_error(path: Path, details: Mapping[str, Any]) -> str:
    key = ".".join(map(str, details["loc"]))
    if details["type"] == "value_error":
        cause = details["ctx"]["error"]
    elif details["type"] == "missing":
        cause = "this key is required"
    else:
        cause = f"{details['msg'][0].lower()}{details['msg'][1:]}; got {details['input']!r:.60}"
    return f"{path}, key {key}: {cause}." if key else f"{path}: {cause}."
