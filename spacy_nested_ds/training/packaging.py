"""Wheels of a trained pipeline and of this package, built without a package index."""

import re
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.cli.package import package
from spacy.language import Language

from ..about import __version__
from ..embedded import DATA_DIRECTORY
from ..errors import InputError
from ..lexicon.sources.umls import contains_umls_concepts
from ..pipeline.matcher import get_matchers

_PACKAGE_NAME = "spacy_nested_ds"
_MAX_BUILD_LOG_LENGTH = 2000


def load_for_distribution(model_directory: Path) -> Language:
    """Load the pipeline in `model_directory` without its vocabulary's strings and its training paths."""
    nlp = spacy.load(model_directory, exclude=["strings"])
    for labels in nlp.pipe_labels.values():
        for label in labels:
            nlp.vocab.strings.add(label)
    # `nlp.resume_training` reads the optimizer's settings without interpolating their variables.
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    return nlp


def package_pipeline(
    model_directory: Path, name: str, version: str, output_directory: Path, include_umls: bool
) -> list[Path]:
    """Write both wheels to `output_directory`, and return their paths. The pipeline's name is en_`name`."""
    if not (model_directory / "meta.json").is_file():
        raise InputError(f"{model_directory} contains no trained pipeline. Run the train step first.")
    if not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise InputError(f"--name {name!r} is invalid. Use lower-case letters, digits and underscores.")
    nlp = load_for_distribution(model_directory)
    matchers = get_matchers(nlp, include_disabled=True)
    if not include_umls and any(contains_umls_concepts(matcher.lexicon) for matcher in matchers):
        raise InputError(
            f"The lexicon in {model_directory} has UMLS concept ids, and the UMLS licence restricts "
            "redistribution. If your licence covers every recipient of the wheel, pass --umls include, or "
            "--vars.umls include to the project. The trained pipeline is usable without packaging."
        )
    output_directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as temporary_directory:
        build_directory = Path(temporary_directory)
        _build_pipeline_wheel(nlp, name.removeprefix("en_"), version, build_directory)
        _build_library_wheel(build_directory)
        return [Path(shutil.copy(wheel, output_directory)) for wheel in sorted(build_directory.glob("*.whl"))]


def _build_pipeline_wheel(nlp: Language, name: str, version: str, build_directory: Path) -> None:
    model_directory, source_directory = build_directory / "model", build_directory / "source"
    extra = "[transformers]" if "spacy_nested_ds.Transformer" in nlp.config.to_str() else ""
    # Later releases load this release's pipelines, so the requirement has no upper bound.
    nlp.meta["requirements"] = [f"{_PACKAGE_NAME}{extra}>={__version__}"]
    nlp.to_disk(model_directory)
    # The pipeline's tagger was trained on data whose licence requires attribution.
    shutil.copy(DATA_DIRECTORY / "CREDITS.md", model_directory / "LICENSES_SOURCES")
    source_directory.mkdir()
    package(model_directory, source_directory, name=name, version=version, create_sdist=False)
    script = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    _run_python(["-c", script, str(build_directory)], next(source_directory.iterdir()))


def _build_library_wheel(build_directory: Path) -> None:
    """Repack the installed package, so that the wheel contains exactly the code that trained the pipeline."""
    installed = distribution(_PACKAGE_NAME)
    wheel_directory = build_directory / "library"
    shutil.copytree(
        DATA_DIRECTORY.parent, wheel_directory / _PACKAGE_NAME, ignore=shutil.ignore_patterns("__pycache__")
    )
    metadata_files = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {_PACKAGE_NAME}\nRoot-Is-Purelib: true\n"
        "Tag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "top_level.txt": f"{_PACKAGE_NAME}\n",
    }
    for name in installed.metadata.get_all("License-File") or ():
        text = installed.read_text(f"licenses/{name}") or Path(str(installed.locate_file(name))).read_text(
            "utf-8"
        )
        metadata_files[f"licenses/{name}"] = text
    for name, content in metadata_files.items():
        path = wheel_directory / f"{_PACKAGE_NAME}-{__version__}.dist-info" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content or "", encoding="utf-8")
    _run_python(
        ["-m", "wheel", "pack", str(wheel_directory), "--dest-dir", str(build_directory)], build_directory
    )


def _run_python(arguments: list[str], working_directory: Path) -> None:
    process = subprocess.run(
        [sys.executable, *arguments], cwd=working_directory, capture_output=True, text=True, check=False
    )
    if process.returncode:
        raise InputError(f"Building a wheel failed:\n{process.stderr[-_MAX_BUILD_LOG_LENGTH:]}")
