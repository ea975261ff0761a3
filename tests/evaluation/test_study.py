import csv
import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from topicwalk.errors import InputError, OptionsError
from topicwalk.evaluation.ratings import score_sheets
from topicwalk.evaluation.study import read_key
from topicwalk_services.cli import evaluate_view
from topicwalk_services.cli.common import console

THREE = "Supreme Court, Supreme Court, Supreme Court, Miles Davis, Miles Davis, Pad Thai"
ROWS = [(THREE, "a"), ("=HYPERLINK(1);\nMona Lisa, é", "b"), ("Nothing here.", "B")]
# The first topics are Law, =Art and none. Law and =Art are rated 4 and 3, and Music 4.
OPINION = {(THREE, "Law"): 4, (THREE, "Music"): 4, (THREE, "Food and drink"): 2}


def read(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def rated(rows, spell=str):
    def opinion(text, topic):
        return 3 if "Mona" in text and "Art" in topic else OPINION.get((text, topic), 1)

    return [rows[0]] + [[*row[:3], spell(opinion(*row[1:3]))] for row in rows[1:]]


@pytest.fixture
def sheet(run):
    run("--write-sheet", "s.csv", "--topics", "wiki", "--label-field", "label", rows=ROWS)
    return read("s.csv")


def test_the_sheet_is_blind_shuffled_and_seeded(run):
    def write(name, seed):
        given = "--write-sheet", f"{name}.csv", "--seed", seed, "--topics", "wiki"
        assert run(*given, rows=[(THREE,)] * 500)["rows"] == 1000
        return read(f"{name}.csv")

    rows = write("a", 0)
    assert rows == write("b", 0) != write("c", 1)
    assert rows[0] == ["item", "text", "topic", "rating", "question"]
    assert Counter(row[2] for row in rows[1:])["Law"] == 200
    entries = read_key(Path("a.key.json")).texts
    assert [row[2].lstrip("'") for row in rows[1:]] == [t for each in entries for t in each.topics]
    for entry in entries:
        ranks = dict(zip(entry.topics, entry.ranks, strict=True))
        assert [ranks.pop(name) for name in ("Law", "Music", "Food and drink")] == [1, 2, 3]
        assert list(ranks.values()) == [0, 0]
    assert min(Counter(entry.ranks.index(1) for entry in entries)[at] for at in range(5)) > 20
    ids = [int(entry.id) for entry in entries]
    assert len(set(ids)) == 200 and ids != sorted(ids) and 220 < sum(ids) / 200 < 280


def test_no_cell_is_a_formula(run, sheet):
    assert {"'=Art", "'" + ROWS[1][0]} <= {cell for row in sheet for cell in row}
    run("--write-sheet", "w.xlsx", "--topics", "wiki", rows=[*ROWS, ("long " * 9000,)])
    cells = [cell for row in openpyxl.load_workbook("w.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert ROWS[1][0] in {cell.value for cell in cells}
    assert max(len(cell.value) for cell in cells) <= 32_767


def test_scores(run, sheet):
    save("done.csv", rated(sheet))
    found = run("done.csv", "--key", "s.key.json")
    assert found["L1"] == {"precision": 1 / 2, "recall": 1 / 2, "f1": 1 / 2, "accuracy": 1 / 3}
    assert found["L2"] == {"precision": 1, "recall": 2 / 3, "f1": 4 / 5, "accuracy": 2 / 3}
    assert list(found["ratings"]["first"].values()) == [0, 0, 1, 1]
    assert list(found["ratings"]["random"].values()) == [11, 0, 0, 0]
    assert [(each["label"], each["judgments"]) for each in found["labels"]] == [("a", 1), ("b", 2)]
    assert found["mean"]["L1"]["f1"] == pytest.approx(1 / 3)
    with console().capture() as shown:
        evaluate_view.show_study(score_sheets("done.csv", read_key(Path("s.key.json"))))
    assert "0.667 1.000 0.667 0.800" in " ".join(shown.get().split())


def test_sheets_as_excel_saves_them(run, sheet):
    words = {1: "Not at all", 2: "２", 3: "3 somewhat", 4: "TO A GREAT EXTENT "}
    save("clean.csv", rated(sheet))
    save("german.csv", rated(sheet, "{},00".format), "cp1252", delimiter=";")
    save("unicode.txt", rated(sheet, words.get), "utf-16", delimiter="\t")
    header, *rows = rated(sheet, float)
    book = openpyxl.Workbook()
    for row in (["My ratings"], [], [name.title() for name in header], *rows[::-1]):
        book.active.append(row)
    book.save("sorted.xlsx")
    clean = run("clean.csv", "--key", "s.key.json")
    for name in ("german.csv", "unicode.txt", "sorted.xlsx"):
        assert run(name, "--key", "s.key.json") == clean, name


def test_raters_are_pooled_and_unfinished_texts_left_out(run, sheet):
    save("one.csv", rated(sheet))
    save("two.csv", rated(sheet)[:8] + sheet[8:])
    found = run("one.csv", "two.csv", "--key", "s.key.json")
    assert (found["sheets"], found["judgments"], found["unfinished"]) == (2, 4, 1)
    assert "Left out: 1" in run.messages


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [rows[0], [*rows[1][:3], "0"]], "line 2: the rating '0' is none of"),
        (lambda rows: [rows[0], [*rows[1][:3], "2,5"]], "the rating '2,5'"),
        (lambda rows: [rows[0], ["bbbbbb-1-1", *rows[1][1:]]], "no item of this key"),
        (lambda rows: rows + rows[1:2], "rated twice"),
        (lambda rows: [row[:3] for row in rows], "no column 'rating'"),
        (lambda rows: rows[:3], "no text has all its ratings"),
    ],
)
def test_bad_sheets(run, sheet, change, message):
    save("bad.csv", change(rated(sheet)))
    with pytest.raises(InputError, match=message):
        run("bad.csv", "--key", "s.key.json")


def test_bad_keys(run, sheet):
    key = json.loads(Path("s.key.json").read_text())
    for content, message in (
        (key | {"version": 2}, "newer topicwalk"),
        (key | {"texts": key["texts"][1:]}, "has been changed"),
        ([], "not the .key.json"),
    ):
        Path("bad.json").write_text(json.dumps(content))
        with pytest.raises(InputError, match=message):
            run("s.csv", "--key", "bad.json")


def test_nothing_is_written_over(run, sheet):
    save("s.csv", rated(sheet))
    with pytest.raises(OptionsError, match="--replace"):
        run("--write-sheet", "s.csv", rows=ROWS)
    with pytest.raises(OptionsError, match="overwrite the input"):
        run("s.csv", "--write-sheet", "s.csv", "--replace")
    assert read("s.csv") == rated(sheet)
