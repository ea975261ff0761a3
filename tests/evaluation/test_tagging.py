"""Several labels for a row, and labels in a tree."""

import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

from topicwalk.evaluation.tagging import TagCounts

TREE = [
    {"id": "c", "name": "Culture", "topics": [{"id": "m", "name": "Music"}, "History"]},
    {"id": "s", "name": "Sports"},
]


def test_f1_and_the_best_threshold_are_scikit_learns():
    draw = np.random.default_rng(0)
    truth = draw.random((300, 6)) < 0.3
    relevances = (0.3 * truth + 0.7 * draw.random(truth.shape)).astype(np.float32)
    counts = TagCounts(6, 0)
    counts.add(truth[:100], relevances[:100])
    counts.add(truth[100:], relevances[100:])
    for average in ("micro", "macro"):
        wanted = f1_score(truth, relevances >= 0.5, average=average)
        assert getattr(counts.asked(), average).f1 == pytest.approx(wanted)
    best = max(f1_score(truth, relevances >= n / 100, average="micro") for n in range(1, 100))
    assert counts.best().micro.f1 == pytest.approx(best)


@pytest.mark.parametrize("both", [["Law", "Music"], "Law; Music", "Law|Music", "['Law', 'Music']"])
def test_a_row_may_have_several_labels(run, both):
    result = run(rows=[("Miles Davis at the Supreme Court", both), ("Miles Davis", "Law")])
    assert (result["documents"], result["accuracy"]) == (2, 0.5)
    assert result["tags"]["micro"] == pytest.approx(
        dict.fromkeys(["precision", "recall", "f1"], 2 / 3)
    )


def test_levels_of_a_tree(run, tmp_path):
    (tmp_path / "tree.json").write_text(json.dumps(TREE))
    rows = [("Miles Davis", label) for label in ("m", "culture > music", "Culture", "History", "s")]
    result = run("--topics", "tree.json", rows=rows)
    assert result["accuracy"] == 3 / 5
    levels = [(each["documents"], each["accuracy"]) for each in result["levels"]]
    assert levels == [(5, 4 / 5), (3, 2 / 3)]
    assert run("--topics", "tree.json", "--depth", 1, rows=rows)["accuracy"] == 4 / 5
