import gzip
import json
import random

import pytest

from support.oracle import visible_graph
from support.packs import make_pack, write_tables
from topicwalk import Classifier
from topicwalk.errors import PackError
from topicwalk.pack import open_pack
from topicwalk.pack.build import build_pack
from topicwalk.pack.home import list_packs, remove_pack

EDGES = [("Music", "Top"), ("Law", "Top"), ("Jazz", "Music")]
ARTICLES = [("Bebop", "Jazz"), ('The "Tort"', "Law")]


def top(pack, text):
    return [topic.name for topic in Classifier("wiki", pack=pack.name).classify(text).topics][:1]


@pytest.mark.parametrize("seed", range(10))
def test_hidden_categories_are_spliced_out(tmp_path, seed):
    rng = random.Random(seed)
    names = [f"C{number}" for number in range(25)]
    edges = [(name, parent) for name in names for parent in rng.sample(names, 2)]
    hidden = rng.sample(names[1:], 12)
    pack = make_pack(tmp_path, categories=edges, hidden=hidden, root="C0")
    pairs = zip(pack.parents.sources(), pack.parents.targets, strict=True)
    found = {(pack.categories[child], pack.categories[parent]) for child, parent in pairs}
    assert found == set(visible_graph(edges, hidden).edges)


def test_redirects_resolve_and_disambiguation_pages_are_no_articles(tmp_path):
    pack = make_pack(
        tmp_path,
        categories=EDGES,
        articles=[*ARTICLES, ("Suit", "Law"), ("Swing", "Disambiguation pages")],
        redirects=[("Bop", "Rebop"), ("Rebop", "Bebop"), ("Ping", "Pong"), ("Pong", "Ping")],
        anchors=[("fast jazz", "Bop", 3), ("lawsuit", "Suit", 5)],
        pages=[("Suit", 4, "1"), ("Bebop", 9, "0")],
        links=[("Loner", "Bop"), ("Loner", "Suit")],
    )
    assert sorted(pack.articles) == ["Bebop", "Loner", 'The "Tort"']
    assert pack.page_ids[pack.find_article("bop")] == 9
    assert pack.links.row(pack.find_article("Loner")).tolist() == [pack.find_article("Bebop")]
    assert top(pack, "Bop") == top(pack, "fast jazz") == ["Music"]
    assert top(pack, "Suit, lawsuit, Swing, Ping") == []


@pytest.mark.parametrize(
    ("language", "music", "law", "text"),
    [
        ("en", "The band played loud songs", "The judge fined the thief", "a song"),
        ("ja", "楽団が演奏する", "裁判官の判決", "今日の演奏"),
    ],
)
def test_words_are_derived_from_texts(tmp_path, language, music, law, text):
    texts = [("Bebop", f"{music} song"), ('The "Tort"', law)]
    pack = make_pack(tmp_path, categories=EDGES, articles=ARTICLES, texts=texts, language=language)
    assert top(pack, text) == ["Music"]
    assert language != "en" or top(pack, "the") == []


def test_an_english_pack_inherits_the_vocabulary_but_its_own_words_win(tmp_path):
    words = [("violin", "Law", 1)]
    pack = make_pack(tmp_path, categories=EDGES, articles=ARTICLES, words=words, inherit=True)
    assert (pack.manifest.categories, pack.manifest.edges, pack.manifest.articles) == (4, 3, 2)
    assert top(pack, "she tuned her guitar") == ["Music"]
    assert top(pack, "violin") == ["Law"]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfchild\tparent\r\nMusic\tTop\r\nLaw\tTop\r\nJazz\tMusic",
        b"\n Parent \tCHILD\tnote\nTop\t Music\tx\n\n\t\t\nTop\tLaw\t\n \nMusic\tJazz\t\n",
    ],
)
def test_tables_as_people_save_them_give_the_same_pack(tmp_path, content):
    clean = make_pack(tmp_path, categories=EDGES, articles=ARTICLES)
    folder = write_tables(tmp_path / "other", articles=ARTICLES)
    (folder / "Categories.TSV.gz").write_bytes(gzip.compress(content))
    assert build_pack(folder, "saved", inherit=False).manifest == clean.manifest


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("categories.tsv", b"child,parent\nA,B\n", "separated by tabs"),
        ("categories.tsv", b"child\tparent\n", "no rows"),
        ("categories.tsv", b"child\tparent\rA\tB\r", "CR alone"),
        ("categories.tsv", b"child\tparent\nA\tB\nC\tD\n", r"--root.*'B' \(2\)"),
        ("categories.tsv", b"child\tparent\nA\tB\tC\n", "tab between cells"),
        ("categories.tsv", b"child\tparent\ncaf\xe9\tB\n", "UTF-8"),
        ("categories.tsv", b"child\tparent\n\tB\n", "has no child"),
        ("anchors.tsv", b"phrase\tarticle\tlinks\na\tB\tmany\n", "'links' needs numbers"),
        ("anchors.tsv", b"phrase\tarticle\tlinks\na\tB\t-1\n", "0 or more"),
        ("links.tsv.gz", gzip.compress(b"source\ttarget\n" + b"A\tB\n" * 99)[:-12], "cut off"),
    ],
)
def test_a_bad_table_is_refused_and_the_old_pack_stays(tmp_path, name, content, message):
    old = make_pack(tmp_path, categories=EDGES, articles=ARTICLES)
    folder = write_tables(tmp_path / "bad", categories=EDGES)
    (folder / name).write_bytes(content)
    with pytest.raises(PackError, match=message):
        build_pack(folder, old.name, inherit=False)
    assert open_pack(old.name).manifest == old.manifest


def test_rebuilding_leaves_one_data_file_and_open_packs_working(tmp_path):
    old = make_pack(tmp_path, categories=EDGES, articles=ARTICLES)
    new = make_pack(tmp_path, name=old.name, categories=EDGES, articles=ARTICLES[:1])
    assert {path.name for path in new.path.iterdir()} == {"manifest.json", new.manifest.data_file}
    assert (len(list(old.articles)), len(list(new.articles))) == (2, 1)
    remove_pack(old.name)
    assert old.name not in list_packs()


def test_a_damaged_or_newer_pack_is_refused(tmp_path):
    pack = make_pack(tmp_path, categories=EDGES)
    (pack.path / pack.manifest.data_file).unlink()
    with pytest.raises(PackError, match="missing or cut short"):
        open_pack(pack.name)
    (pack.path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(PackError, match="upgrade topicwalk"):
        open_pack(pack.name)
    remove_pack(pack.name)


@pytest.mark.parametrize("name", ["..", "../x", "/etc", "", "a/b"])
def test_a_name_is_never_a_path(name):
    with pytest.raises(PackError, match="cannot name a pack"):
        open_pack(name)


@pytest.mark.parametrize(("below", "root"), [(1, "Top"), (9, "Articles")])
def test_a_category_called_articles_is_the_root_only_if_it_holds_most(tmp_path, below, root):
    edges = [*EDGES, ("Articles", "Top"), *((f"Kind {n}", "Articles") for n in range(below))]
    assert make_pack(tmp_path, categories=edges).manifest.root == root


def test_the_name_of_a_kind_of_work_is_no_work(tmp_path):
    articles = [("Rock bands", "Rock bands"), ("Take That", "Rock bands")]
    edges = [("Rock bands", "Top")]
    pack = make_pack(tmp_path, categories=edges, articles=articles, inherit=True)
    result = Classifier(pack=pack.name, explain=True).classify("take that, rock bands")
    assert [entity.article for entity in result.entities] == ["Rock bands"]


@pytest.mark.parametrize("inherit", [False, True])
def test_the_few_terms_of_a_taxonomy_are_strong_evidence(tmp_path, inherit):
    articles = [("Zorblax", "Jazz"), ("Borogove", "Jazz"), ("Mimsy", "Jazz"), ("Quimble", "Law")]
    pack = make_pack(tmp_path, categories=EDGES, articles=articles, inherit=inherit)
    classifier = Classifier(["Music", "Law", "Science"][: 2 + inherit], pack=pack.name)
    first, *others = classifier.classify("The report about Zorblax was published.").topics
    assert (first.name, first.relevance > 0.5) == ("Music", True)
    assert all(other.score < 0.1 for other in others)
    assert classifier.classify("Zorblax, Mimsy and Quimble").topics[0].score > 0.75


def test_a_title_is_the_same_with_composed_and_decomposed_accents(tmp_path):
    pack = make_pack(tmp_path, categories=[("Cafés", "Top")], articles=[("Bop", "Cafe\u0301s")])
    assert list(pack.categories) == ["Cafés", "Top"]
    assert top(pack, "Bop") == ["Cafés"]
