import csv
import json
import subprocess
import sys

import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.documents import ReadOptions, read_documents
from topicwalk.results import to_lines

TOPICS = ["--topic", "Law", "--topic", "Music", "--topic", "Sports"]


@pytest.fixture
def run(tmp_path, corpus):
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("post", "desk"), *corpus])

    def run(*arguments, stdin=None, code=0):
        command = [sys.executable, "-m", "topicwalk_services.cli", *arguments]
        done = subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True)
        assert done.returncode == code, done.stderr
        return done.stderr.decode() if code else done.stdout

    return run


def test_every_way_gives_the_same_rows(run, corpus, tmp_path):
    posts = ["posts.csv", "--text-field", "post"]
    assert json.loads(run("learn", *posts, *TOPICS, "-o", "desks"))["texts_seen"] == 600
    texts = [text for text, _ in corpus]
    expected = to_lines(list(Classifier(TOPICS[1::2]).learn(texts).pipe(texts)))
    assert run("classify", *posts, "--model", "desks") == expected
    piped = ["-", "--input-format", "csv", *posts[1:], *TOPICS, "--adapt"]
    assert run("classify", *piped, stdin=(tmp_path / "posts.csv").read_bytes()) == expected
    assert (
        json.loads(run("evaluate", *posts, "--label-field", "desk", "--adapt"))["accuracy"] > 0.97
    )

    run("models", "copy", "desks", "away.topics")
    run("models", "remove", "desks")
    assert b'"desks"' not in run("models", "list")
    run("models", "copy", "away.topics", "back")
    assert b'"name":"back"' in run("models", "list")
    assert run("classify", *posts, "--model", "back", "--workers", "2") == expected


@pytest.mark.parametrize("name", ["ask.csv", "ask.xlsx"])
def test_the_sheet_is_read_back(run, corpus, tmp_path, name):
    common = ["learn", "posts.csv", "--text-field", "post", *TOPICS, "-o", "./m.topics"]
    run(*common, "--write-sheet", name, "--sheet-rows", "9")
    (asked,) = read_documents(tmp_path / name, ReadOptions(("text",), "id"))
    assert [corpus[int(row) - 1][0] for row in asked.ids] == list(asked.texts)
    assert len(asked) == 9
    if name.endswith(".csv"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        (tmp_path / name).write_text(text.replace(',"",', ',"law",', 4), encoding="utf-8")
    report = json.loads(run(*common, "--examples", name))
    assert report["examples"] == 4 * name.endswith(".csv")
    assert "may hold labels" in run(*common, "--write-sheet", name, code=1)


def test_a_slip_costs_no_file(run, tmp_path):
    before = (tmp_path / "posts.csv").read_bytes()
    assert "is not a model" in run("learn", "posts.csv", "-o", "posts.csv", code=1)
    assert "--label-field" in run(
        "learn", "--examples", "posts.csv", "--text-field", "post", "-o", "m", code=1
    )
    assert (tmp_path / "posts.csv").read_bytes() == before
    (tmp_path / "none.csv").write_text("text,label\n")
    assert "nothing to learn from" in run("learn", "--examples", "none.csv", "-o", "m", code=1)


def test_a_thesaurus_is_read_in_the_packs_language(run, tmp_path):
    pack = make_pack(tmp_path, language="de", categories=[("Essen", "Alles"), ("Recht", "Alles")])
    (tmp_path / "terms.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<urn:1> a s:Concept; s:prefLabel "Food"@en, "Essen"@de .\n'
        '<urn:2> a s:Concept; s:prefLabel "Law"@en, "Recht"@de .\n'
    )
    (tmp_path / "posts.txt").write_text("Gutes Essen\nRecht und Ordnung\n")
    run(
        "learn",
        "posts.txt",
        "--lines",
        "--pack",
        pack.name,
        "--topics",
        "terms.ttl",
        "-o",
        "deutsch",
    )
    assert Classifier(model="deutsch").topic_names == ["Essen", "Recht"]
