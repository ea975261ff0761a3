import csv
import json
import os

import pytest
from typer.testing import CliRunner

from support.articles import typed_rows, wiki_pack
from topicwalk.errors import InputError, OptionsError
from topicwalk_services.cli import categories, types


def run(module, *arguments, code=0):
    result = CliRunner().invoke(module.app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout


def rows(module, *arguments, code=0):
    return [json.loads(line) for line in run(module, *arguments, code=code).splitlines()]


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return f"--pack={wiki_pack(tmp_path_factory.mktemp('wiki')).name}"


def test_suggest(pack, tmp_path):
    (row,) = rows(categories, "suggest", "--uncategorized", "--top=1", pack)
    assert (row["title"], [found["name"] for found in row["categories"]]) == ("Stray", ["Birds"])
    (row,) = rows(categories, "suggest", "--check", pack)
    assert (row["title"], row["doubtful"][0]["name"]) == ("Misfit", "Operas")
    (tmp_path / "draft").write_text("[[River 1]] meets [[River 2]].", "utf-16")
    (row,) = rows(categories, "suggest", "New", "--draft", tmp_path / "draft", pack)
    assert (row["title"], row["categories"][0]["name"]) == ("New", "Rivers")
    assert rows(categories, "suggest", "Nobody", pack, code=1)[0]["status"] == "error"


def test_suggest_from_a_file_to_a_table(pack, tmp_path):
    (tmp_path / "titles.txt").write_text("Stray\nNobody\n")
    run(categories, "suggest", "--from", tmp_path / "titles.txt", "-o", tmp_path / "out.csv", pack)
    first, second = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (first["title"], first["category_1"], second["status"]) == ("Stray", "Birds", "error")


def test_evaluate_prints_tables_and_draws(pack, tmp_path):
    arguments = ["evaluate", pack, "--category=Birds", "--sample=10"]
    text = run(categories, *arguments, "--plots", tmp_path / "plots")
    for expected in ("heuristic, level 2", "HITS", "naive Bayes", "Learning curves", "first is"):
        assert expected in text
    assert len([path for path in (tmp_path / "plots").iterdir() if "<svg" in path.read_text()]) == 5
    (report,) = rows(categories, *arguments, "--json", "--study=0", "--no-masking")
    assert report["features"]["levels 1-2"]["f1"] > 0.8


@pytest.mark.parametrize("method", ["learned", "hukb"])
def test_train_predict_evaluate(method, tmp_path):
    file, model = write(tmp_path / "train.jsonl", typed_rows()), tmp_path / "model"
    run(types, "train", file, "-o", model, "--method", method)
    assert rows(types, "predict", model, file)[1]["types"][0]["name"] == "person"
    assert rows(types, "evaluate", model, file, "--json")[0]["micro_f1"] == 1
    assert "Micro F1 1.000" in run(types, "evaluate", model, file)


def test_rules_and_check(tmp_path):
    records = typed_rows()
    records[0]["types"] = ["album"]
    file = write(tmp_path / "train.jsonl", records)
    run(types, "train", file, "-o", "by-name", "--method=hukb")
    assert "<num> births" in [
        r["pattern"] for r in rows(types, "rules", "by-name", "--type=person")
    ]
    assert [row["id"] for row in rows(types, "check", file, "--method=hukb")] == ["city0"]


def test_a_shinra_round(tmp_path):
    ids = {"city": "1.5.1.1", "person": "1.1", "album": "1.7.19.4"}
    labels, dump = [], []
    for page, row in enumerate([*typed_rows(), {"categories": [], "types": ["city"]}], 1):
        labels.append({"pageid": page, "ENEs": [{"ENE_id": ids[row["types"][0]]}]})
        dump.append({"index": {"_type": "page", "_id": str(page)}})
        dump.append({"namespace": 0, "title": f"P{page}", "category": row["categories"]})
    pages, model = write(tmp_path / "dump.json", dump), tmp_path / "model"
    run(types, "train", write(tmp_path / "labels.json", labels), "--pages", pages, "-o", model)
    run(types, "predict", model, pages, "--shinra", "-o", tmp_path / "run.json")
    lines = list(map(json.loads, (tmp_path / "run.json").read_text().splitlines()))
    assert (lines[1]["pageid"], lines[1]["ENEs"][0]["ENE_id"]) == (2, "1.1")
    assert lines[-1] == {"pageid": 61, "ENEs": [{"ENE_id": "0", "score": 0}]}
    with pytest.raises(InputError, match="page ids that are numbers"):
        run(types, "predict", model, write(tmp_path / "named.jsonl", typed_rows()), "--shinra")


def test_no_input_is_overwritten(tmp_path):
    file, model = write(tmp_path / "train.jsonl", typed_rows()), tmp_path / "model"
    run(types, "train", file, "-o", model, "--method=hukb")
    before = file.read_bytes(), model.read_bytes()
    for arguments in (
        ["train", file, "-o", file],
        ["predict", model, file, "-o", file],
        ["predict", model, file, "-o", model],
    ):
        with pytest.raises(OptionsError):
            run(types, *arguments)
    assert (file.read_bytes(), model.read_bytes()) == before


def test_an_output_that_cannot_be_written_is_refused_at_once(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for command in (categories, "suggest", "Stray", "--pack=none"), (types, "predict", "none", "-"):
        for name, message in ("folder.csv", "is a folder"), ("missing/a.csv", "no folder"):
            with pytest.raises(OptionsError, match=message):
                run(*command, "-o", tmp_path / name)
    with pytest.raises(OptionsError, match="is a file"):
        run(categories, "evaluate", "--plots", write(tmp_path / "plots", []))


def test_a_named_pipe_is_written_to_and_not_replaced(pack, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    run(categories, "suggest", "Stray", pack, "-o", pipe)
    assert pipe.is_fifo()
    assert b"1,ok,Birds" in os.read(reader, 4096)
    os.close(reader)


def test_a_failed_run_leaves_no_working_files(tmp_path):
    file, model = write(tmp_path / "train.jsonl", typed_rows()), tmp_path / "model"
    run(types, "train", file, "-o", model, "--method=hukb")
    write(file, [{"id": id_, "categories": ["Towns"]} for id_ in [*range(1, 600), "no number"]])
    with pytest.raises(InputError):
        run(types, "predict", model, file, "--shinra", "-o", tmp_path / "run.json")
    assert set(tmp_path.iterdir()) == {file, model}
