"""The typer settings and the exit statuses that all commands share."""

from collections.abc import Sequence

from typer import Typer

from ..errors import InputError
from .console import log_message

# The status that a shell reports for a process that SIGPIPE terminated.
_BROKEN_PIPE_STATUS = 141


def create_app(description: str) -> Typer:
    return Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def run_app(app: Typer, program_name: str, arguments: Sequence[str] | None = None) -> int:
    """Run `app` and return its exit status. Invalid input is reported without a traceback."""
    try:
        app(arguments, prog_name=program_name)
    except SystemExit as request:
        return (
            _BROKEN_PIPE_STATUS
            if isinstance(request.__context__, BrokenPipeError)
            else int(request.code or 0)
        )
    except (InputError, OSError) as error:
        log_message(f"error: {error}")
    except MemoryError:
        log_message("error: out of memory. Reduce --workers, or split long documents.")
    return 1
