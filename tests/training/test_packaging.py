import pytest


@pytest.mark.slow
def test_package_requires_option_for_umls_lexicon(run_cli, create_lexicon_pipeline, tmp_path):
    create_lexicon_pipeline(("HeLa", "cell_line", "C9000008")).to_disk(tmp_path / "model")
    arguments = [
        "package",
        tmp_path / "model",
        "--name",
        "mine",
        "--version",
        "1.0.0",
        "-o",
        tmp_path / "out",
    ]
    assert "--umls include" in run_cli(*arguments).stderr
    assert not (tmp_path / "out").exists()
    assert run_cli(*arguments, "--umls", "include").returncode == 0
    assert len(list((tmp_path / "out").glob("*.whl"))) == 2
