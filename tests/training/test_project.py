"""`spacy project run all`, from the input files to a pipeline that loads by name."""

import json
import os
import shutil
import zipfile

import pytest

pytestmark = pytest.mark.slow

PREDICTION_SCRIPT = """
import json, sys, spacy, spacy_nested_ds
doc = spacy.load("en_nested_entities")(sys.argv[1])
print(json.dumps([spacy_nested_ds.__file__, {e.text: e.label for e in spacy_nested_ds.entities(doc)}]))
"""


@pytest.fixture
def project_directory(root_directory, tmp_path):
    directory = tmp_path / "my project"
    for name in ("assets", "configs"):
        shutil.copytree(root_directory / name, directory / name)
    shutil.copy(root_directory / "project.yml", directory)
    return directory


def predict_with_wheels(run_python, project_directory, text):
    """Install the project's wheels, delete the project, and return the label of each entity in `text`."""
    site_directory = project_directory.parent / "site"
    wheels = sorted((project_directory / "packages").glob("*.whl"))
    assert [wheel.name.split("-")[0] for wheel in wheels] == ["en_nested_entities", "spacy_nested_ds"]
    run_python("-m", "pip", "install", "--no-index", "--no-deps", "--target", site_directory, *wheels)
    shutil.rmtree(project_directory)
    environment = os.environ | {"PYTHONPATH": str(site_directory)}
    process = run_python("-c", PREDICTION_SCRIPT, text, cwd=site_directory, env=environment)
    module_path, labels = json.loads(process.stdout)
    assert module_path.startswith(str(site_directory))
    return labels


def test_project_runs_with_default_variables(run_python, project_directory):
    process = run_python("-m", "spacy", "project", "run", "all", cwd=project_directory)
    scores = json.loads((project_directory / "metrics/scores.json").read_text())
    assert "against pseudo labels" in process.stderr
    assert scores["against"] == "pseudo labels"
    assert scores["nested"]["f"] > 60
    assert (
        predict_with_wheels(run_python, project_directory, "We measured IL-2 in serum.")["IL-2"] == "protein"
    )


def test_project_learns_labels_of_other_domain(run_python, project_directory):
    crops, pests = ["wheat", "barley", "rice", "sweet potato"], ["aphid", "locust", "corn borer"]
    rows = [f"{crop},Crop\n" for crop in crops] + [f"{pest},insect pest\n" for pest in pests]
    (project_directory / "my terms.csv").write_text("".join(rows))
    texts = [
        f"The {pest} damaged {crop} in {year}."
        for year in range(1990, 1995)
        for crop in crops
        for pest in pests
    ]
    (project_directory / "my texts.jsonl").write_text(
        "".join(json.dumps({"text": text}) + "\n" for text in texts)
    )
    variables = ["--vars.lexicon", "my terms.csv", "--vars.texts", "my texts.jsonl", "--vars.steps", "100"]
    run_python("-m", "spacy", "project", "run", "all", ".", *variables, cwd=project_directory)
    with zipfile.ZipFile(next(project_directory.glob("packages/en_*.whl"))) as wheel:
        contents = b"".join(map(wheel.read, wheel.namelist()))
    assert (b"insect pest" in contents, b"damaged" in contents) == (True, False)
    labels = predict_with_wheels(run_python, project_directory, "The locust damaged barley in 2001.")
    assert labels == {"locust": "insect pest", "barley": "Crop"}
