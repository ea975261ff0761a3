import importlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.articles import typed_rows
from support.packs import make_pack
from topicwalk.articles import Page, TypeModel, spelling
from topicwalk.articles.answers import Type, Typed
from topicwalk.articles.types import learned
from topicwalk.articles.types.doubts import doubtful_labels
from topicwalk.articles.types.scores import Scores
from topicwalk.articles.types.vectors import page_features, vectorize
from topicwalk.errors import InputError, OptionsError

NEW = [["Stubs", "Cities in Atlantis"], ["2050 births"], ["Live albums", "2050 albums"]]


@pytest.fixture(scope="module", params=["learned", "hukb"])
def model(request):
    return TypeModel.train(typed_rows(), request.param)


def answers(rows):
    return [[type_.name for type_ in row.types] for row in rows]


def test_unseen_categories_are_typed_and_explained(model):
    rows = model.predict(NEW)
    assert answers(rows) == [["city"], ["person"], ["album"]]
    assert rows[0].types[0].categories[0] == "Cities in Atlantis"
    assert model.predict(NEW, explain=False)[0].types[0].categories is None


def test_every_page_keeps_its_place(model):
    rows = model.predict([[], {"categories": 1.5}, "A title", {"id": 7, "categories": NEW[1]}])
    assert [row.status for row in rows] == ["no_evidence", "error", "error", "ok"]
    assert [row.id for row in rows] == ["1", "2", "3", "7"]


def test_unknown_words_are_no_evidence(model):
    assert model.predict([["Xqzzy vvks"]])[0].status == "no_evidence"


def test_a_draft_is_typed_by_its_declared_categories(model):
    assert answers(model.predict([{"wikitext": "Hi. [[Category:1950 births]]"}])) == [["person"]]


def test_saving_and_loading(model, tmp_path):
    for place in ("saved-by-name", tmp_path / "by-path.model"):
        model.save(place)
        assert TypeModel.load(place).predict(NEW, top=3) == model.predict(NEW, top=3)


def test_damaged_and_foreign_files_are_refused(model, tmp_path):
    data = model.save(tmp_path / "good").read_bytes()
    for content, message in [
        (data[:-9], "cut off or damaged"),
        (data[:-9] + b"123456789", "cut off or damaged"),
        (data.replace(b"model 1", b"model 99", 1), "another version"),
        (b"\x80\x04pickle", "not a model"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(InputError, match=message):
            TypeModel.load(tmp_path / "bad")
    with pytest.raises(OptionsError, match="exists and is not a model"):
        model.save(tmp_path / "bad")
    assert (tmp_path / "bad").read_bytes() == b"\x80\x04pickle"


@pytest.mark.parametrize("method", ["learned", "hukb"])
def test_a_planted_wrong_label_is_listed(method):
    rows = typed_rows(40)
    rows[0]["types"] = ["album"]
    doubts = doubtful_labels(rows, method)
    assert [(d.id, d.labels, d.predicted.name) for d in doubts] == [("city0", ["album"], "city")]


def test_titles_come_from_the_pack_and_hidden_categories_are_left_out(tmp_path):
    rows = typed_rows()
    articles = [(row["id"], category) for row in rows for category in row["categories"]]
    edges = [(category, "Root") for _, category in articles]
    pack = make_pack(tmp_path, categories=edges, articles=articles, hidden=["Chores"])
    titled = [{"title": row["id"], "types": row["types"]} for row in rows]
    chores = [{"categories": ["Chores", "1999 albums"], "types": ["album"]}] * 9
    model = TypeModel.train(titled + chores, "hukb", pack=pack)
    assert not [rule for rule in model.hukb.rules if "chores" in rule.pattern.lower()]
    found = model.predict(["person3", "Nobody", ["Chores"]])
    assert [row.status for row in found] == ["ok", "error", "no_evidence"]
    assert answers(found)[0] == ["person"]


def test_several_types_for_one_page():
    both = [{"categories": ["Cities in Peru", "Ports"], "types": ["city", "port"]}] * 15
    model = TypeModel.train(typed_rows() + both)
    found = answers(model.predict([["Cities in Chile", "Ports"], ["Cities in Chile"]]))
    assert [sorted(types) for types in found] == [["city", "port"], ["city"]]


def test_a_script_without_spaces():
    kinds = {"1.5.1.1": "の都市", "1.5.3.4": "の河川"}
    places = ["青森県", "愛知県", "奈良県", "ペルー"]
    rows = [{"categories": [p + end], "types": [t]} for t, end in kinds.items() for p in places]
    assert answers(TypeModel.train(rows).predict([["チリの河川"]])) == [["1.5.3.4"]]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_very_few_pages_still_train(count):
    rows = typed_rows()[:count]
    assert answers(TypeModel.train(rows).predict(rows)) == [row["types"] for row in rows]


def test_training_refuses_what_it_cannot_use():
    for rows, message in [
        ([], "no page has a type"),
        ([{"title": "Oslo", "types": ["city"]}], "no page has categories"),
        ([*typed_rows(), {"categories": ["A"], "types": [1.10]}], "needs text in quotes"),
    ]:
        with pytest.raises(InputError, match=message):
            TypeModel.train(rows)


def test_what_training_passes_over_or_doubts_is_told(caplog):
    odd = [{"categories": ["Towns"], "types": ["City"]}, {"categories": ["Towns"]}]
    assert TypeModel.train(typed_rows(2) + odd, "hukb").pages == 7
    assert "'City' and 'city' count as two types" in caplog.text
    assert "Left out 1 of 8 pages: no type" in caplog.text


def test_scoring_names_the_types_that_were_never_learned(caplog):
    model = TypeModel.train(typed_rows(2), "hukb")
    model.evaluate(typed_rows(2))
    assert not caplog.text
    assert model.evaluate([{"categories": ["Cities in Peru"], "types": ["City"]}]).micro_f1 == 0
    assert "never learned 1 of the labels' types, such as 'City'" in caplog.text


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_table_is_read_by_its_rows(library):
    rows = [{**row, "title": None if at else "Lima"} for at, row in enumerate(typed_rows(3))]
    module = importlib.import_module(library)
    table = module.Table.from_pylist(rows) if library == "pyarrow" else module.DataFrame(rows)
    model = TypeModel.train(table, "hukb")
    assert model.pages == len(rows)
    assert model.predict(table) == model.predict(rows)
    assert model.predict([{**rows[1], "title": float("nan")}]) == model.predict(rows[1:2])


def test_thinning_spares_the_rare_types(monkeypatch):
    monkeypatch.setattr(learned, "MAX_EXAMPLES", 10)
    pages = [Page(types=["common"])] * 100 + [Page(types=["rare"])] * 3
    assert [page.types[0] for page in learned.thinned(pages)] == ["common"] * 7 + ["rare"] * 3


def test_margins_equal_a_dense_product(monkeypatch):
    monkeypatch.setattr(learned, "_SMALLEST_WEIGHT", 0.05)  # Leaves full rows and sparse ones.
    rows = [row | {"types": [row["id"]]} for row in typed_rows(8)]
    model = TypeModel.train(rows).learned
    spelled = page_features([row["categories"] for row in rows], model.vocabulary, grow=False)
    vectors = vectorize(spelled, model.rarity)
    dense = vectors.to_scipy(len(model.keys)).toarray()
    assert np.allclose(np.linalg.norm(dense, axis=1), 1)
    assert len(set(model.weights.lengths())) > 1
    expected = dense @ model.weights.to_scipy(len(model.types)).toarray()
    assert np.allclose(model.margins(vectors), expected, atol=1e-5)


def test_micro_f1_counts_each_label():
    pages = [Page(types=["a", "b"]), Page(types=["a"]), Page(types=["c"])]
    given = [["a"], ["a", "b", "c"], []]
    rows = [Typed("", "ok", [Type(name, 1) for name in names]) for names in given]
    scores = Scores.of(pages, rows)
    assert (scores.precision, scores.recall, scores.micro_f1) == (0.5, 0.5, 0.5)
    assert scores.macro_f1 == pytest.approx(1 / 3)


@given(st.lists(st.text() | st.text("a1 é-都", max_size=600), max_size=4))
def test_each_name_is_spelled_by_itself(names):
    together = spelling.hash_features(names)
    for at, name in enumerate(names):
        assert np.array_equal(together.row(at), spelling.hash_features([name]).targets)


def test_stored_models_depend_on_these_keys():
    """If this fails, raise the formats in model_files.py and categories/ranker.py."""
    assert (
        int(spelling.hash_features(["1990s Cities in Perú 都市"]).targets.sum())
        == 2297133457210527834
    )
