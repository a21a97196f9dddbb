"""Messages and progress bars on standard error."""

import sys
from collections.abc import Iterable

from tqdm import tqdm

# The seconds between progress updates, if standard error is a terminal and if it is a log file.
_TERMINAL_INTERVAL = 0.5
_LOG_FILE_INTERVAL = 10
_MAX_INTERVAL = 60


def log_message(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def track_progress[Item](documents: Iterable[Item], description: str) -> Iterable[Item]:
    """Yield `documents`, and show their count once the iteration has taken two update intervals."""
    interval = _TERMINAL_INTERVAL if sys.stderr.isatty() else _LOG_FILE_INTERVAL
    return tqdm(
        documents,
        desc=description,
        unit=" documents",
        delay=2 * interval,
        mininterval=interval,
        maxinterval=_MAX_INTERVAL,
    )
