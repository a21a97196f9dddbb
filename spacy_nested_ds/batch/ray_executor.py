"""Ordered execution of a batch function on Ray Data. It requires the `ray` extra."""

import logging
import os
import pickle
from collections.abc import Iterable, Iterator
from itertools import batched, islice
from typing import Any
from unittest.mock import patch
from uuid import uuid4

from spacy.language import Language

from ..errors import InputError
from .tasks import Batch, BatchFunction

# The address for which Ray starts a new cluster on this machine.
LOCAL_ADDRESS = "local"
# The input is submitted one window of tasks at a time, so memory does not grow with its size.
_BATCHES_PER_TASK = 8
_TASKS_PER_CPU = 16

# In a worker process: the pipeline of the current job, by job id.
_worker_pipelines: dict[str, Language] = {}


def run_on_ray[Result](
    nlp: Language,
    function: BatchFunction[Result],
    batches: Iterable[Batch],
    address: str,
    cpu_count: int | None,
) -> Iterator[Result]:
    """Yield `function(nlp, batch)` for each of `batches`, computed on the cluster at `address`.

    `cpu_count` applies only to a local cluster. Ray retries the task of a worker that dies.
    """
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    init_options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if address == LOCAL_ADDRESS:
        # Despite its name, this variable makes Ray bind to loopback on every operating system.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        init_options |= {"num_cpus": cpu_count, "include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    try:
        import ray
        import ray.data
    except ImportError as error:
        raise InputError(f'--ray requires an extra ({error}): pip install "spacy_nested_ds[ray]"') from None
    try:
        # Ray's dashboard process queries cloud metadata services, even with usage reporting disabled.
        with patch("ray._private.services.start_api_server", return_value=(None, None)):
            ray.init(address, **init_options)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        job = {"job_id": uuid4().hex, "pipeline_ref": ray.put(pickle.dumps(nlp)), "function": function}
        tasks = batched(batches, _BATCHES_PER_TASK, strict=False)
        while window := [
            {"data": pickle.dumps(task)}
            for task in islice(tasks, _TASKS_PER_CPU * max(1, int(ray.cluster_resources().get("CPU", 1))))
        ]:
            dataset = ray.data.from_items(window, override_num_blocks=len(window))
            for row in dataset.map(_run_task, fn_kwargs=job).iter_rows():
                yield from pickle.loads(row["data"])
    except (ConnectionError, ray.exceptions.RayError) as error:
        raise InputError(f"The job on the Ray cluster {address!r} failed: {error}") from None
    finally:
        ray.shutdown()


def _run_task[Result](
    row: dict[str, bytes], job_id: str, pipeline_ref: Any, function: BatchFunction[Result]
) -> dict[str, bytes]:
    """Apply `function` to the batches in `row`. Ray reuses workers, so each loads the pipeline once."""
    import ray

    if job_id not in _worker_pipelines:
        _worker_pipelines.clear()
        _worker_pipelines[job_id] = pickle.loads(ray.get(pipeline_ref))
    results = [function(_worker_pipelines[job_id], batch) for batch in pickle.loads(row["data"])]
    return {"data": pickle.dumps(results)}
