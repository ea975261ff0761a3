import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from sklearn.metrics import precision_recall_fscore_support

from topicwalk import Classifier
from topicwalk.errors import InputError, TopicError
from topicwalk.evaluation import scoring
from topicwalk.evaluation.labelled import evaluate
from topicwalk.options import Options
from topicwalk_services.cli import evaluate_view
from topicwalk_services.cli.common import console

ROWS = [
    ("The Supreme Court sat.", "Law"),
    ("Miles Davis played.", "Music"),
    ("The Supreme Court heard Miles Davis. The Supreme Court ruled.", "Music"),
    ("[red]Miles Davis\x1b[2J sued.", "Law"),
    ("Nothing here.", "Law"),
]


@pytest.mark.parametrize("method", ["weighted", "paths"])
def test_agrees_with_classify_and_scikit_learn(run, pack, articles, method, monkeypatch):
    monkeypatch.setattr(scoring, "_MOST_CELLS", 200)
    chance, names = random.Random(1), sorted(articles)
    texts = [
        ", and ".join(chance.choices([*articles.values()], k=chance.randrange(5)))
        for _ in range(300)
    ]
    labels = chance.choices(names[:-1], k=len(texts))
    given = "--topics", "wiki", "--method", method, "--top", 2, "--mistakes", 999
    found = run(*given, rows=zip(texts, labels, strict=True))

    results = list(Classifier(pack=pack, topics="wiki", method=method, top=2).pipe(texts))
    ranked = [[topic.name for topic in result.topics] for result in results]
    answers = [each[0] if each else "(no answer)" for each in ranked]
    pairs = list(zip(labels, answers, strict=True))
    assert found["accuracy"] == sum(label == answer for label, answer in pairs) / 300
    assert found["coverage"] == sum(map(bool, ranked)) / 300 < 1
    assert found["top_accuracy"] == sum(map(list.__contains__, ranked, labels)) / 300
    cells = {(a, b): count for a, row in found["confusion"].items() for b, count in row.items()}
    assert cells == Counter(pairs)
    expected = precision_recall_fscore_support(labels, answers, labels=names, zero_division=0)
    for name, values in zip(("precision", "recall", "f1", "support"), expected, strict=True):
        assert [topic[name] for topic in found["topics"]] == pytest.approx(values)
    assert found["macro"]["f1"] == pytest.approx(expected[2][:-1].mean())
    wrong = {str(n) for n, (a, b) in enumerate(pairs, 1) if b not in (a, "(no answer)")}
    assert {mistake["id"] for mistake in found["mistakes"]} == wrong
    worst = run(*given[:-1], 5, rows=zip(texts, labels, strict=True))["mistakes"]
    assert worst == found["mistakes"][:5]


def test_labels_are_the_topics_and_the_surest_mistake_is_first(run):
    found = run("--explain", rows=ROWS)
    assert (found["accuracy"], found["coverage"]) == (0.4, 0.8)
    assert found["confusion"] == {
        "Law": {"Law": 1, "Music": 1, "(no answer)": 1},
        "Music": {"Law": 1, "Music": 1},
    }
    assert [mistake["id"] for mistake in found["mistakes"]] == ["4", "3"]
    assert found["mistakes"][0]["topics"][0]["evidence"][0]["text"] == "Miles Davis"


def test_lower_levels_are_no_answers(run):
    found = run("--method", "paths", "--levels", 2, rows=ROWS[:2])
    assert found["confusion"] == {"Law": {"Law": 1}, "Music": {"Music": 1}}


def test_spellings_of_a_label(run):
    labels = [" food_and_drink", "Food and drink", "FOOD\u00a0AND  DRINK ", ["Food and drink"]]
    rows = [("Pad Thai", label) for label in labels]
    assert run(rows=rows)["confusion"] == {"Food and drink": {"Food and drink": 4}}
    assert list(run("--topic", "food and Drink", rows=rows)["confusion"]) == ["food and Drink"]


def test_rows_without_a_label_are_left_out_and_said_so(run):
    Path("in.csv").write_text(
        "Body;Class\nSupreme Court;Law\nMiles Davis;\nMiles Davis;#N/A\n;Law\na;b;c\n"
    )
    found = run("in.csv", "--label-field", "class", "--text-field", "body")
    assert (found["documents"], found["accuracy"]) == (2, 0.5)
    assert "2 without a label" in run.messages and "line 6" in run.messages


def test_excels_unicode_text_is_a_table(run):
    Path("in.txt").write_text("text\tlabel\r\nMiles Davis\tMusic\r\n", encoding="utf-16")
    assert run("in.txt")["confusion"] == {"Music": {"Music": 1}}


def test_a_failed_document_is_wrong(run):
    found = run(rows=[("x", None), ("Supreme Court", "Law"), (7, "Law")])
    assert (found["accuracy"], found["failed"]) == (0.5, 1)
    assert "line 3" in found["first_failure"]


def test_codes_need_a_topics_file(run):
    rows = [("Supreme Court", 0), ("Miles Davis", 1.0)]
    with pytest.raises(TopicError, match="codes"):
        run(rows=rows)
    Path("codes.yaml").write_text("0: {categories: Law}\n1: {categories: Music}\n")
    assert run("--topics", "codes.yaml", rows=rows)["accuracy"] == 1


@pytest.mark.parametrize(
    ("rows", "given", "message"),
    [
        ([("a", "Sport")], ["--topic", "Sports"], r"'Sport' \(1 row; is it 'Sports'\?\)"),
        ([("a", "LAW")], ["--topic", "Law", "--topic", "law"], "could be 'Law', 'law'"),
        ([("a", "%%")], [], "(?s)'%%'.*the file's labels"),
        ([("a", {"name": "Law"})], [], "a name or a list of names"),
        ([("a",)], [], "no column 'label' for --label-field; the columns are 'text'"),
        ([("a", " ")], [], "no document with a label"),
        ([], [], "no document with a label|empty"),
        ([(1, "Law")], [], "no document could be classified: line 1"),
    ],
)
def test_refusals(run, rows, given, message):
    with pytest.raises((InputError, TopicError), match=message):
        run(*given, rows=rows)


def test_reads_a_pipe(pack):
    command = [Path(sys.executable).with_name("topicwalk"), "evaluate", "-", "--pack", pack]
    done = subprocess.run(command, input=b"text,label\nMiles Davis,Music\n", capture_output=True)
    assert b'"accuracy":1.0' in done.stdout, done.stderr


@pytest.mark.parametrize(("width", "title"), [(80, "labels down"), (40, "Commonest")])
def test_terminal(run, pack, width, title, monkeypatch):
    run(rows=ROWS)
    monkeypatch.setattr(console(), "_width", width)
    with console().capture() as shown:
        evaluate_view.show_evaluation(evaluate("in.jsonl", Options(pack, explain=True)))
    for expected in ("Accuracy 40.0%", title, "Law taken for Music", "[red]Miles Davis [2J"):
        assert expected in shown.get()
