"""Ordered execution of a batch function, in this process or in a process pool."""

import os
import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from threading import Thread

from spacy.language import Language

from ..errors import InputError
from .tasks import Batch, BatchFunction

# A forked worker shares the loaded pipeline. Any other must import spaCy and unpickle it, in about a second.
_START_METHOD = "fork" if sys.platform == "linux" else None
_MAX_PENDING_BATCHES_PER_WORKER = 2

# Set only in worker processes.
_worker_nlp: Language


def run_in_processes[Result](
    nlp: Language, function: BatchFunction[Result], batches: Iterable[Batch], worker_count: int
) -> Iterator[Result]:
    """Yield `function(nlp, batch)` for each of `batches`. If `worker_count` is 1, no process is started."""
    if worker_count == 1:
        yield from (function(nlp, batch) for batch in batches)
        return
    pool = ProcessPoolExecutor(
        worker_count, get_context(_START_METHOD), initializer=_initialize_worker, initargs=(nlp,)
    )
    pending: deque[Future] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_run_in_worker, function, batch))
            while pending and (
                len(pending) > _MAX_PENDING_BATCHES_PER_WORKER * worker_count or pending[0].done()
            ):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise InputError("A worker process died, possibly for lack of memory. Reduce --workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _initialize_worker(nlp: Language) -> None:
    global _worker_nlp
    _worker_nlp = nlp
    # The parent handles SIGINT. If it is killed, its workers must not block forever.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_terminate_with_parent, daemon=True).start()


def _terminate_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_in_worker[Result](function: BatchFunction[Result], batch: Batch) -> Result:
    return function(_worker_nlp, batch)
