"""Runs the manual's examples: every Python block, and every shell line that calls `spacy-nested-ds`."""

import inspect
import re
import shlex
import shutil
from importlib.metadata import distribution
from pathlib import Path

import pytest

ROOT_DIRECTORY = Path(__file__).parent.parent
PAGES = [ROOT_DIRECTORY / "README.md", *sorted((ROOT_DIRECTORY / "docs").glob("*.md"))]
# A code block, and its expected output if a "text" block follows it.
EXAMPLE_PATTERN = re.compile(
    r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE
)
COMMAND_PATTERN = re.compile(r"^(?:spacy-nested-ds|scripts/run) (.*)", re.MULTILINE)
REGISTERED_FUNCTIONS = [
    point for point in distribution("spacy_nested_ds").entry_points if point.name.endswith(".v1")
]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE_PATTERN.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_print_documented_output(page, tmp_path, monkeypatch, capfd, run_cli):
    shutil.copytree(ROOT_DIRECTORY / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code, expected in EXAMPLE_PATTERN.findall(page.read_text()):
        if language == "python":
            exec(code, namespace)
            output = capfd.readouterr().out
        else:
            results = [run_cli(*shlex.split(line, comments=True)) for line in COMMAND_PATTERN.findall(code)]
            assert not any(result.returncode for result in results), results
            output = "".join(result.stdout for result in results)
        assert not expected or output == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


@pytest.mark.parametrize("entry_point", REGISTERED_FUNCTIONS, ids=lambda entry_point: entry_point.name)
def test_registered_function_parameters_are_documented(entry_point):
    reference = (ROOT_DIRECTORY / "docs/components.md").read_text().partition("## Registered functions")[2]
    name = entry_point.name.removeprefix("spacy_nested_ds.")
    # A function's table rows end where the next function's start.
    rows = re.search(rf"^\| `{re.escape(name)}` \|.*\n(?:\| \|.*\n)*", reference, re.MULTILINE)[0]
    assert [
        name for name in inspect.signature(entry_point.load()).parameters if f"`{name}`" not in rows
    ] == []
