import copy
import itertools
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from topicwalk import Classifier
from topicwalk.errors import InputError, OptionsError

TOPICS = ["Law", "Music", "Sports"]
TEXTS = ["The court upheld the treaty.", "she plays the violin", "a late goal won the cup final"]


@pytest.fixture(scope="module")
def classifier():
    return Classifier(TOPICS, top=0)


def test_the_three_calls_agree(classifier):
    matrix = classifier.transform(TEXTS)
    assert matrix.argmax(axis=1).tolist() == [0, 1, 2]
    for text, row, result in zip(TEXTS, matrix, classifier.pipe(TEXTS), strict=True):
        assert classifier.classify(text).topics == result.topics
        scores = {topic.name: topic.score for topic in result.topics}
        assert row == pytest.approx([scores.get(name, 0) for name in TOPICS], abs=1e-6)


def test_pipe_streams_an_endless_input_in_order(classifier):
    results = itertools.islice(classifier.pipe(itertools.cycle(TEXTS)), 20_001)
    found = [(result.id, result.topics[0].name) for result in results]
    assert found == [(str(row + 1), TOPICS[row % 3]) for row in range(20_001)]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series,
        pl.Series,
        lambda texts: pd.DataFrame({"t": texts}),
        lambda texts: {"t": texts},
        np.array,
        iter,
    ],
)
def test_columns_with_missing_values(classifier, column):
    expected = classifier.transform([*TEXTS, ""])
    assert np.array_equal(classifier.transform(column([*TEXTS, None])), expected)
    assert not expected[-1].any()


@pytest.mark.parametrize(
    "texts",
    [
        "one text",
        [b"bytes"],
        [7],
        pd.DataFrame({"a": [], "b": []}),
        {"a": ["x"], "b": ["y"]},
        {"id": "text"},
    ],
)
def test_what_is_not_texts_is_refused(classifier, texts):
    with pytest.raises(InputError):
        classifier.transform(texts)


def test_in_a_scikit_learn_pipeline(classifier):
    model = make_pipeline(classifier, LogisticRegression()).set_params(classifier__top=0)
    assert cross_val_score(model, TEXTS * 4, [0, 1, 2] * 4, cv=2).tolist() == [1, 1]
    assert make_pipeline(classifier).fit(TEXTS).get_feature_names_out().tolist() == TOPICS


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frames_as_output(library):
    model = clone(make_pipeline(Classifier(TOPICS)).set_output(transform=library))
    frame = copy.deepcopy(model).fit_transform(pd.Series(TEXTS, index=[7, 8, 9]))
    assert list(frame.columns) == TOPICS
    assert frame.to_numpy().argmax(axis=1).tolist() == [0, 1, 2]
    assert library == "polars" or frame.index.tolist() == [7, 8, 9]


@pytest.mark.parametrize(
    "options",
    [{"method": "x"}, {"top": -1}, {"levels": 2}, {"method": "paths", "min_relevance": 0.5}],
)
def test_bad_options(options):
    with pytest.raises(OptionsError):
        Classifier(**options)


def test_topics_on_the_command_line():
    def run(*arguments):
        command = [sys.executable, "-m", "topicwalk_services.cli", "topics", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    shown = json.loads(run("show", "--topic", "law").stdout)
    assert (shown["name"], shown["categories"][0]["name"]) == ("law", "Law")
    assert json.loads(run("search", "jazz", "--limit", "1").stdout)["name"] == "Jazz"
    failed = run("show", "Chemestryy")
    assert failed.returncode == 1
    assert "Did you mean 'Chemistry'" in failed.stderr
