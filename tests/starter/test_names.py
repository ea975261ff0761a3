"""Linking names with the starter."""

import csv
import json
import subprocess

import pytest

from benchmarks.cluster import TOPICWALK
from topicwalk import Classifier
from topicwalk.output import FORMATS, read_results
from topicwalk.pack import open_pack


@pytest.fixture(scope="module")
def classifier():
    return Classifier(entities=True)


def links(classifier, text):
    return {entity.text: entity.article for entity in classifier.classify(text).entities}


def test_it_knows_many_articles_and_each_has_a_category():
    pack = open_pack()
    assert len(pack.articles) >= 150_000
    assert pack.memberships.lengths().min() > 0


@pytest.mark.parametrize(
    ("text", "phrase", "article"),
    [
        ("Tesla recalled 2 million electric cars", "Tesla", "Tesla, Inc."),
        ("Apple unveiled a new iPhone", "Apple", "Apple Inc."),
        ("Slice an apple into the salad", "apple", "Apple"),
        ("Craters on Mercury face the Sun", "Mercury", "Mercury (planet)"),
        (
            "The Cardinals won on a late field goal by their kicker",
            "Cardinals",
            "Arizona Cardinals",
        ),
        ("The Cardinals need a new shortstop and a bullpen", "Cardinals", "St. Louis Cardinals"),
        ("Zelensky met Biden", "Zelensky", "Volodymyr Zelenskyy"),
        ("Shares of Boeing Co. fell", "Boeing Co.", "Boeing"),
        ("She moved to Portland, Oregon last year", "Portland", "Portland, Oregon"),
        ("She moved to Portland, Oregon last year", "Oregon", "Oregon"),
        ("Ships leave the port of Rotterdam", "Rotterdam", "Rotterdam"),
    ],
)
def test_context_decides(classifier, text, phrase, article):
    assert links(classifier, text).get(phrase) == article


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Ask Smith about the broken dishwasher", "Smith"),
        ("My neighbour Zbigniewa Merkel bakes bread, and Merkel sells it", "Merkel"),
        ("See you on Wednesday", "Wednesday"),
    ],
)
def test_a_name_that_fits_no_article_is_left_unlinked(classifier, text, phrase):
    assert phrase not in links(classifier, text)


def test_the_chosen_article_replaces_its_ambiguous_word():
    classifier = Classifier(["Snakes", "Computing"], explain=True, top=0)

    def carried(text):
        return {
            t.name
            for t in classifier.classify(text).topics
            for e in t.evidence
            if e.text.lower() == "python"
        }

    assert carried("We debug the Python code with a compiler") == {"Computing"}
    assert "Snakes" in carried("A python swallowed the rat in the jungle")


def test_entities_change_no_topic_and_need_no_explanation(classifier):
    text = "Beyoncé sang in São Paulo."
    row, plain = classifier.classify(text), Classifier().classify(text)
    assert (row.topics, plain.entities) == (plain.topics, None)
    assert row.entities == Classifier(explain=True).classify(text).entities
    assert row.entities[0].url == "https://en.wikipedia.org/wiki/Beyonc%C3%A9"
    assert all(0 < entity.score <= 1 and entity.wikidata is None for entity in row.entities)


def test_every_format_has_them(tmp_path):
    def run(*more):
        command = [*TOPICWALK, "classify", "--text", "NATO met in Oslo.", "--entities", *more]
        return subprocess.run(command, check=True, capture_output=True).stdout

    row = json.loads(run())
    assert [entity["article"] for entity in row["entities"]] == ["NATO", "Oslo"]
    for format in set(FORMATS) - {"jsonl", "json", "tsv"}:
        run("-o", path := tmp_path / f"rows.{format}")
        assert next(read_results(path)) == [row]
    with (tmp_path / "rows.csv").open() as file:
        assert next(csv.reader(file))[-3:] == ["entities", "error", "language"]
