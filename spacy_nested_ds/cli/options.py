"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..formats.readers import InputFormat


def _parse_optional_path(value: str) -> Path | None:
    return Path(value) if value else None


def create_optional_file_option(name: str, description: str) -> Any:
    """Create an option for which an empty string means no file, as for an unset variable of project.yml."""
    return Option(name, metavar="FILE", parser=_parse_optional_path, help=description)


# typer would reject the whole command for one unreadable path. The reader reports and skips it.
InputsArgument = Annotated[
    list[Path], Argument(metavar="INPUT", readable=False, help="Files, directories, or - for standard input.")
]
InputFormatOption = Annotated[
    InputFormat | None,
    Option("--input-format", help="The format of the input. Default: by extension or content."),
]
OutputFileOption = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="FILE", readable=False, help="The output file. Default: standard output."
    ),
]
OutputDirectoryOption = Annotated[
    Path, Option("--output", "-o", metavar="DIRECTORY", readable=False, help="The output directory.")
]
ModelOption = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME_OR_PATH",
        help="An installed pipeline, a pipeline's directory, or 'embedded', the default.",
    ),
]
LexiconOption = Annotated[
    Path | None,
    Option("--lexicon", metavar="FILE", help="A term table, to run alone or in addition to --model."),
]
RequiredLexiconOption = Annotated[Path, Option("--lexicon", metavar="FILE", help="A term table.")]
ExcludeOption = Annotated[
    Path | None,
    create_optional_file_option("--exclude", "Terms to remove from the lexicon, one on each line."),
]
WorkersOption = Annotated[int, Option("--workers", metavar="N", min=1, help="The number of processes.")]
