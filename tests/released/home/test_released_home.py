"""A pack, a model of types and a topics file as 0.1.0 wrote or read them, and its rows for them.

To keep the archive small, the pack's hashes of the characters beyond U+00FF are zeroed.
"""

import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from topicwalk import Classifier
from topicwalk.pack import open_pack
from topicwalk.results import from_lines

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    with tarfile.open(HERE / "home.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("TOPICWALK_HOME", str(tmp_path))


def gist(result):
    topics = [(topic.name, {item.text for item in topic.evidence}) for topic in result.topics]
    return result.status, [(e.start, e.end, e.text, e.article) for e in result.entities], topics


def test_the_pack_and_the_topics_file():
    assert open_pack("old").manifest.format == 1
    classifier = Classifier(HERE / "topics.yaml", pack="old", explain=True)
    results = classifier.pipe((HERE / "texts.txt").read_text().splitlines())
    assert list(map(gist, results)) == list(
        map(gist, from_lines((HERE / "rows.jsonl").read_bytes()))
    )


def test_the_model_of_types():
    pages = HERE.parents[2] / "examples" / "types.jsonl"
    command = [sys.executable, "-m", "topicwalk_services.cli", "types", "predict", "old", pages]
    assert subprocess.check_output(command) == (HERE / "types.jsonl").read_bytes()
