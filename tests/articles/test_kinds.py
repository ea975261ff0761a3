import json

import pytest

from support.articles import typed_rows, wiki_pack
from topicwalk import batch
from topicwalk.articles import TypeModel
from topicwalk.articles.kinds import CategoriesOptions, make_options, open_predictor, read_batches
from topicwalk.errors import OptionsError


def test_options_come_from_a_query_string():
    options = make_options("categories", {"pack": "x", "top": "5", "check": "true"})
    assert options == CategoriesOptions("x", 5, True)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "model"),
        ({"model": "../secret"}, "not a path"),
        ({"model": "my.model"}, "not a path"),
        ({"model": "m", "top": "many"}, "top"),
        ({"model": "m", "top": -1}, "top must be"),
        ({"model": "m", "topic": "Law"}, "no option 'topic'"),
        ({"model": "absent"}, "no model named 'absent'"),
    ],
)
def test_bad_options_are_named(values, message):
    with pytest.raises(OptionsError, match=message):
        open_predictor(make_options("types", values))


def test_chunks_resume_and_give_the_rows_of_the_library(tmp_path):
    model, rows = TypeModel.train(typed_rows(), "hukb"), [*typed_rows(3), {"types": [0.5]}]
    model.save("kinds")
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = make_options("types", {"model": "kinds"})

    def chunks(start=None):
        bounds = {"max_bytes": 10_000, "max_documents": 4, "start": start}
        found = read_batches(tmp_path / "in.jsonl", **bounds)
        return [(batch.dumps(documents), checkpoint) for documents, checkpoint in found]

    whole, predictor = chunks(), open_predictor(options)
    assert len(whole) == 3
    assert chunks(whole[0][1]) == whole[1:]
    found = [row for data, _ in whole for row in predictor.run(batch.loads(data, batch.Documents))]
    assert found[:-1] == model.predict(rows[:-1])
    assert found[-1].error.startswith("line 10:")


def test_titles_and_drafts_in_one_file(tmp_path):
    predictor = open_predictor(CategoriesOptions(wiki_pack(tmp_path).name, top=1))
    records = [{"title": "Stray"}, {"id": "d", "wikitext": "[[Comet 1]] [[Comet 2]]"}]
    (tmp_path / "in.json").write_text(json.dumps(records))
    [(documents, _)] = read_batches(tmp_path / "in.json", max_bytes=10_000, max_documents=4)
    rows = predictor.run(documents)
    assert [(row.id, row.ranked[0].name) for row in rows] == [("1", "Birds"), ("d", "Comets")]
