from importlib.util import find_spec

import pytest
from typer.main import get_command

from spacy_nested_ds import __version__
from spacy_nested_ds.cli import app


def collect_commands(command, names=()):
    if not hasattr(command, "commands"):
        return {names: command}
    return {
        path: leaf
        for name, child in command.commands.items()
        for path, leaf in collect_commands(child, (*names, name)).items()
    }


COMMANDS = collect_commands(get_command(app))


def test_help_lists_only_user_commands():
    assert {names[0] for names in COMMANDS} == {
        "annotate",
        "evaluate",
        "lexicon",
        "label",
        "package",
        "check-gpu",
    }


@pytest.mark.parametrize("names", COMMANDS, ids=" ".join)
def test_command_has_help_for_every_parameter(run_cli, names):
    assert [parameter.name for parameter in COMMANDS[names].params if not parameter.help] == []
    result = run_cli(*names, "-h")
    assert (result.returncode, result.stdout.startswith(f"Usage: spacy-nested-ds {' '.join(names)}")) == (
        0,
        True,
    )


@pytest.mark.parametrize("names", COMMANDS, ids=" ".join)
def test_command_options_are_documented(root_directory, names):
    manual = "".join(page.read_text() for page in (root_directory / "docs").glob("*.md"))
    options = [
        name for parameter in COMMANDS[names].params for name in parameter.opts if name.startswith("--")
    ]
    assert [text for text in (" ".join(names), *options) if text not in manual] == []


def test_version_option_prints_version(run_cli):
    result = run_cli("--version")
    assert (result.returncode, result.stdout) == (0, f"{__version__}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["annotate"], "INPUT"),
        (["annotate", "a.txt", "--workers", 0], "--workers"),
        (["annotate", "a.txt", "--output-format", "pdf"], "--output-format"),
        (["lexicon", "obo", "a.obo", "--branch", "cell"], "expected LABEL=ID"),
    ],
)
def test_usage_error_names_parameter(run_cli, arguments, message):
    result = run_cli(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr.splitlines()[-1]


def test_check_gpu_accepts_cpu(run_cli):
    assert run_cli("check-gpu", -1).returncode == 0


@pytest.mark.skipif(bool(find_spec("cupy")), reason="CuPy is installed")
def test_check_gpu_names_missing_extra(run_cli):
    assert "spacy_nested_ds[cuda]" in run_cli("check-gpu", 0).stderr
