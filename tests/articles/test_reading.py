import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicwalk.articles import read_pages
from topicwalk.articles.pages import to_page
from topicwalk.articles.reading import read_labelled
from topicwalk.errors import InputError
from topicwalk.titles import category_title

CLEAN = ["Alumni of Trinity College, Dublin", "Cafés"]


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(
    "value",
    [
        CLEAN,
        "|".join(CLEAN),
        "; ".join(CLEAN),
        json.dumps(CLEAN),
        repr(CLEAN),
        f"['{CLEAN[0]}'\n '{CLEAN[1]}']",
        ["Category:Alumni_of_Trinity_College,_Dublin", " Cafe\u0301s", "Cafés", "", None],
    ],
)
def test_categories_as_people_write_them(value):
    assert to_page({" Categories ": value}, 1).categories == CLEAN


@given(st.lists(st.text("ab _:|\t\u00a0é", max_size=6), max_size=4))
def test_the_quick_path_equals_the_careful_one(names):
    expected = list(dict.fromkeys(filter(None, map(category_title, names))))
    assert to_page({"categories": names}, 1).categories == expected


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("[]'\",a|{}", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("ENE"), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(["id", "title", "categories", "types", "ENEs"]), _VALUES))
def test_any_row_is_a_page_of_text_or_an_error(row):
    page = to_page(row, 1)
    texts = [page.id, page.title, *page.types, *(page.categories or ())]
    assert page.id
    assert all(isinstance(text, str) for text in texts)


def test_a_bad_row_keeps_its_place_and_names_its_line(tmp_path):
    path = tmp_path / "pages.jsonl"
    path.write_text('{"title": "A"}\n{broken\n{"id": "x", "categories": [{}]}\n{"title": "B"}\n')
    pages = list(read_pages(path))
    assert [page.id for page in pages] == ["1", "2", "x", "4"]
    assert [(page.error or "")[:7] for page in pages] == ["", "line 2:", "line 3:", ""]


def test_a_text_file_is_titles_or_a_draft(tmp_path):
    (tmp_path / "titles.txt").write_text("Paris, Texas\r\n\r\n1984\r\n")
    (tmp_path / "Red kite.wiki").write_text("A [[bird]].")
    assert [page.title for page in read_pages(tmp_path / "titles.txt")] == ["Paris, Texas", "1984"]
    (draft,) = read_pages(tmp_path / "Red kite.wiki")
    assert (draft.title, draft.wikitext) == ("Red kite", "A [[bird]].")


def test_a_table_without_a_useful_column_is_refused(tmp_path):
    (tmp_path / "pages.csv").write_text("id,tags\n1,Cities\n")
    with pytest.raises(InputError, match=r"needs a column 'categories'.*'tags'"):
        list(read_pages(tmp_path / "pages.csv"))


def test_shinra_labels_are_united_and_joined_to_cirrus_pages(tmp_path):
    labels = write(
        tmp_path / "labels.json",
        {"pageid": 7, "title": "Oslo", "ENEs": [{"ENE_id": "1.5.1.1", "ENE_name": "City"}]},
        {"pageid": 8, "title": "Blank", "ENEs": [{"ENE_id": "", "ENE_name": ""}]},
        {"pageid": "7", "title": "Oslo", "ENEs": [{"ENE_id": "1.10"}, {"ENE_id": "1.5.1.1"}]},
        {"page_id": "9", "ENEs": {"AUTO": [{"prob": 0.9, "ENE": "0"}]}},
    )
    dump = write(
        tmp_path / "cirrus.json",
        {"index": {"_type": "page", "_id": "7"}},
        {"namespace": 0, "title": "Oslo", "text": "See [[x]].", "category": ["Capitals"]},
    )
    assert [(page.id, page.types, page.categories) for page in read_labelled(labels, dump)] == [
        ("7", ["1.5.1.1", "1.10"], ["Capitals"]),
        ("8", [], None),
        ("9", ["0"], None),
    ]
    with pytest.raises(InputError, match="none of the labelled page ids"):
        read_labelled(write(tmp_path / "other.json", {"pageid": 1, "ENEs": []}), dump)
