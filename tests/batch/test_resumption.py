import os
import resource
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

pytestmark = pytest.mark.slow


class Job(NamedTuple):
    """An `annotate` command with many batches."""

    input_path: Path
    table_path: Path
    output_path: Path

    @property
    def arguments(self):
        return ["annotate", self.input_path, "--lexicon", self.table_path, "-o", self.output_path]


@pytest.fixture
def job(write_term_table, write_jsonl, tmp_path):
    document_count = 3000 if find_spec("ray") else 1500
    texts = (f"Sample {index} has IL-2 and -4." + " Nothing-more." * 70 for index in range(document_count))
    return Job(write_jsonl(*texts), write_term_table("IL-2", "IL-4"), tmp_path / "out.jsonl")


@pytest.fixture
def run_uninterrupted(run_cli):
    """Return the bytes that a job writes in one run, to another path."""

    def run(job):
        output_path = job.output_path.with_name(f"expected_{job.output_path.name}")
        assert run_cli(*job._replace(output_path=output_path).arguments).returncode == 0
        return output_path.read_bytes()

    return run


def start_process(arguments, **options):
    command = [sys.executable, "-m", "spacy_nested_ds", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def wait_for_checkpoint(process, directory):
    while not any(path.stat().st_size > 200_000 for path in directory.glob("*.partial")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def list_descendants(pid):
    children = [
        int(child)
        for path in Path(f"/proc/{pid}/task").glob("*/children")
        for child in path.read_text().split()
    ]
    return children + [descendant for child in children for descendant in list_descendants(child)]


def run_until_disk_full(job):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    with start_process(job.arguments, preexec_fn=limit_file_size) as process:
        assert "error: " in (stderr := process.stderr.read())
    assert "Traceback" not in stderr
    assert not job.output_path.exists()


def test_annotate_resumes_after_kill(run_cli, run_uninterrupted, job, tmp_path):
    with start_process([*job.arguments, "--workers", 2]) as process:
        wait_for_checkpoint(process, tmp_path)
        assert "Another process is writing" in run_cli(*job.arguments).stderr
        process.kill()
        # The workers inherit this pipe, so it closes only after they have exited.
        process.stderr.read()
    assert not job.output_path.exists()
    assert "Resuming after" in run_cli(*job.arguments).stderr
    assert job.output_path.read_bytes() == run_uninterrupted(job)
    assert not list(tmp_path.glob("*.partial"))


def test_annotate_exits_with_130_on_interrupt(job, tmp_path):
    with start_process(
        job.arguments, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        wait_for_checkpoint(process, tmp_path)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert (process.returncode, job.output_path.exists()) == (130, False)


def test_annotate_resumes_other_format_after_full_disk(run_cli, run_uninterrupted, job, tmp_path):
    job = job._replace(output_path=tmp_path / "out.csv.gz")
    run_until_disk_full(job)
    assert "Resuming after" in run_cli(*job.arguments).stderr
    assert job.output_path.read_bytes() == run_uninterrupted(job)


@pytest.mark.parametrize(
    ("attribute", "old", "new"),
    [("input_path", "Sample 300 ", "Sample IL-4 "), ("table_path", "protein", "gene")],
)
def test_annotate_discards_stale_checkpoint(run_cli, run_uninterrupted, job, tmp_path, attribute, old, new):
    run_until_disk_full(job)
    changed_path = getattr(job, attribute)
    changed_path.write_text(changed_path.read_text().replace(old, new))
    run_cli(*job.arguments)
    assert job.output_path.read_bytes() == run_uninterrupted(job)
    assert not list(tmp_path.glob("*.partial"))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_process_executor_reports_dead_worker(job, tmp_path):
    with start_process([*job.arguments, "--workers", 2]) as process:
        wait_for_checkpoint(process, tmp_path)
        os.kill(list_descendants(process.pid)[-1], signal.SIGKILL)
        assert "A worker process died" in process.stderr.read()
    assert (process.returncode, job.output_path.exists()) == (1, False)


@pytest.mark.extras
@pytest.mark.skipif(not find_spec("ray") or sys.platform != "linux", reason="requires the `ray` extra")
def test_ray_executor_retries_task_of_dead_worker(run_uninterrupted, job, tmp_path):
    with start_process([*job.arguments, "--ray", "--workers", 2]) as process:
        wait_for_checkpoint(process, tmp_path)
        commands = {pid: Path(f"/proc/{pid}/cmdline").read_text() for pid in list_descendants(process.pid)}
        os.kill(
            next(pid for pid, command in commands.items() if command.startswith("ray::Map")), signal.SIGKILL
        )
        stderr = process.stderr.read()
    assert process.returncode == 0, stderr
    assert job.output_path.read_bytes() == run_uninterrupted(job)
    assert not any("dashboard.py" in command for command in commands.values())
    (raylet_command,) = (command for command in commands.values() if "raylet/raylet" in command)
    assert "--node-ip-address=127.0.0.1" in raylet_command


@pytest.mark.skipif(bool(find_spec("ray")), reason="the extra is installed")
def test_ray_executor_names_missing_extra(run_cli, write_jsonl, write_term_table):
    result = run_cli("annotate", write_jsonl("a"), "--lexicon", write_term_table("a"), "--ray")
    assert "spacy_nested_ds[ray]" in result.stderr
