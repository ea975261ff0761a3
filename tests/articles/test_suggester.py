import numpy as np
import pytest

from support.articles import EDGES, wiki_pack, wiki_tables
from support.packs import make_pack
from topicwalk.articles import Suggester
from topicwalk.articles.categories.candidates import find_candidates
from topicwalk.articles.categories.index import MAX_NEIGHBOURS, Index
from topicwalk.articles.categories.ranker import Ranker
from topicwalk.articles.categories.similarity import Queries, compare, find_peers
from topicwalk.csr import Csr
from topicwalk.errors import InputError, OptionsError, PackError


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    return wiki_pack(tmp_path_factory.mktemp("wiki"))


@pytest.fixture(scope="module")
def suggester(pack):
    return Suggester(pack)


def names(row):
    return [category.name for category in row.categories]


def test_an_uncategorized_article_joins_its_neighbours(suggester):
    assert suggester.titles(categorized=False).to_list() == ["Stray"]
    best = suggester.suggest("Stray").categories[0]
    assert (best.name, best.present) == ("Birds", False)
    assert best.score > 0.5
    assert len(best.neighbours) == 3
    assert all(title.startswith("Bird") for title in best.neighbours)


def test_titles_are_found_as_people_type_them(suggester):
    rows = list(suggester.pipe(["Waif", "stray", "Nobody", "Bird_3", "Hermit", {}]))
    assert [row.status for row in rows] == ["ok", "ok", "error", "ok", "no_evidence", "error"]
    assert rows[0].categories == rows[1].categories
    assert "no article 'Nobody'" in rows[2].error
    assert rows[3].categories[0].present


def test_a_row_does_not_depend_on_its_batch(suggester):
    titles = suggester.titles(categorized=True).to_list()
    for row in list(suggester.pipe(titles))[::9]:
        assert row.categories == suggester.suggest(row.title).categories


def test_a_draft_is_placed_by_its_links(suggester):
    text = "[[opera 1]], [[Opera_2|two]], [[Opera 3#Plot]], [[Red link]] [[Category:Comets]]"
    row = suggester.suggest("New work", wikitext=text, check=True)
    assert names(row)[0] == "Operas"
    assert [doubt.name for doubt in row.doubtful] == ["Comets"]
    assert suggester.suggest(wikitext="No links at all.").status == "no_evidence"


def test_check_finds_the_wrong_membership_only(suggester):
    rows = suggester.pipe(suggester.titles(categorized=True), check=True)
    assert [(row.title, doubt.name) for row in rows for doubt in row.doubtful] == [
        ("Misfit", "Operas")
    ]


def test_check_changes_no_score(suggester):
    assert suggester.suggest("Misfit", check=True).categories == (
        suggester.suggest("Misfit").categories
    )


def test_a_category_that_links_never_tell_is_not_doubted(tmp_path):
    lucky = [(f"{stem} 3", "Lucky things") for stem in ("Bird", "River", "Opera", "Comet")]
    suggester = Suggester(wiki_pack(tmp_path, articles=wiki_tables()["articles"] + lucky))
    assert suggester.suggest("Comet 3", check=True).doubtful == []


@pytest.mark.parametrize(("cycle", "parent_stays"), [([], False), ([("Nature", "Birds")], True)])
def test_the_most_specific_category_is_preferred(tmp_path, cycle, parent_stays):
    overfiled = [(f"Bird {n}", "Nature") for n in range(15)]
    pack = wiki_pack(
        tmp_path, articles=wiki_tables()["articles"] + overfiled, categories=EDGES + cycle
    )
    found = names(Suggester(pack).suggest("Stray", top=0))
    assert "Birds" in found
    assert ("Nature" in found) == parent_stays


def test_maintenance_categories_are_never_suggested(tmp_path):
    chore = "Articles needing cleanup"
    tagged = [(title, chore) for title in ["Stray", *(f"Bird {n}" for n in range(15))]]
    suggester = Suggester(wiki_pack(tmp_path, articles=wiki_tables()["articles"] + tagged))
    assert chore not in names(suggester.suggest("Stray", top=0))
    assert suggester.titles(categorized=False).to_list() == ["Stray"]


def test_a_blanket_category_is_maintenance_whatever_its_name(tmp_path):
    tables, blanket = wiki_tables(size=60), "Nadabeigti rakstīni"
    titles = [title for title, _ in tables["articles"]]
    tables["articles"] += [(title, blanket) for title in ["Stray", *titles[::2]]]
    tables["articles"] += [(title, "Lucky things") for title in titles if title.startswith("Bird")]
    suggester = Suggester(wiki_pack(tmp_path, **tables))
    assert suggester.titles(categorized=False).to_list() == ["Stray"]
    found = names(suggester.suggest("Stray", top=0))
    assert blanket not in found
    assert set(found[:2]) == {"Birds", "Lucky things"}  # As large, but links follow them.
    draft = suggester.suggest(wikitext=f"[[Bird 1]] [[Category:{blanket}]]", top=0, check=True)
    assert blanket not in names(draft)
    assert draft.doubtful == []


@pytest.mark.parametrize("title", ["Bird 0", "River 5", "Misfit", "Stray"])
def test_own_categories_cannot_leak_into_features(pack, title):
    article, memberships = pack.find_article(title), pack.memberships
    others = memberships.where(memberships.sources() != article)

    def candidates(own):
        sources = np.append(others.sources(), [article] * len(own)).astype(int)
        rows = Csr.from_pairs(sources, np.append(others.targets, own).astype(int), others.size)
        index = Index.build(pack, rows)
        (queries,) = Queries.batches(np.array([article]), pack.articles, index)
        return find_candidates(pack, index, queries)

    blind = candidates([])
    assert len(blind.keys) > 0
    for own in (memberships.row(article), range(len(pack.categories))):
        assert np.array_equal(candidates(own).keys, blind.keys)
        assert np.array_equal(candidates(own).features, blind.features)


def test_cosines_equal_dense_ones(pack):
    index = Index.build(pack, pack.memberships)
    (queries,) = Queries.batches(np.array([3, 20]), pack.articles, index)
    peers = find_peers(index, queries)
    cosines = compare(index, pack.articles, queries, peers)
    out = np.maximum(pack.links.to_scipy(len(pack.articles)).toarray(), np.eye(len(pack.articles)))
    for respect, table in enumerate((np.maximum(out, out.T), out, out.T)):
        vectors = table * index.rarity[:, respect]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        for query, article in enumerate(queries.articles):
            places = [*np.flatnonzero(peers[query] >= 0), -1]
            group = vectors[np.append(peers[query], article)[places]]
            found = cosines[respect, query][np.ix_(places, places)]
            assert np.allclose(found, np.tril(group @ group.T, -1), atol=1e-5)


def test_a_hub_costs_no_more_than_any_article(tmp_path):
    tables = wiki_tables()
    spokes = [f"Spoke {n}" for n in range(4 * MAX_NEIGHBOURS)]
    links = tables["links"] + [pair for s in spokes for pair in ((s, "Bird 0"), ("Bird 0", s))]
    ranker = Ranker.cached(wiki_pack(tmp_path, links=links))
    assert ranker.index.neighbours.lengths().max() == MAX_NEIGHBOURS
    assert ranker.index.namesakes.lengths().max() <= MAX_NEIGHBOURS
    assert names(Suggester(ranker).suggest("Stray"))[0] == "Birds"


def test_what_was_learned_is_cached(pack, suggester, monkeypatch):
    monkeypatch.setattr(Ranker, "learn", None)
    assert Suggester(pack.name).suggest("Stray") == suggester.suggest("Stray")


def test_the_smallest_wiki_works(tmp_path):
    tables = {"categories": [("Cats", "Root")], "articles": [("Lion", "Cats")]}
    pack = make_pack(tmp_path, root="Root", links=[("Tiger", "Lion")], **tables)
    assert names(Suggester(pack).suggest("Tiger")) == ["Cats"]
    with pytest.raises(PackError, match="no links"):
        Suggester(make_pack(tmp_path, root="Root", **tables))


def test_bad_calls_are_refused(suggester):
    with pytest.raises(OptionsError, match="top must be"):
        suggester.suggest("Stray", top=-1)
    with pytest.raises(InputError, match="a list"):
        list(suggester.pipe("Stray"))
