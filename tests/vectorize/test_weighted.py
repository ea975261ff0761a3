import random
from itertools import pairwise

import numpy as np
import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.vectorize import tables

EDGES = [
    *[(name, "Top") for name in ("Science", "Music", "Law", "History")],
    *[("Physics", "Science"), ("Biology", "Science"), ("Optics", "Physics")],
    *[("Acoustics", "Physics"), ("Acoustics", "Music"), ("Jazz", "Music"), ("Music", "Jazz")],
    *[("History stubs", "History"), ("Legal history", "Law"), ("Legal history", "History")],
    *[(f"Era {number}", "History") for number in range(30)],
]
ARTICLES = [
    *[("Lens", "Optics"), ("Enzyme", "Biology"), ("Bebop", "Jazz"), ("Tort", "Law")],
    *[("Tort", "History stubs"), ("Obscurity", "History stubs"), ("Magna Carta", "Legal history")],
    *[("Echo", "Acoustics"), ("Bass (fish)", "Biology"), ("Bass guitar", "Music")],
    *[(f"Event{number}", f"Era {number % 30}") for number in range(300)],
]
WORDS = [("photon", "Optics", 1), ("cell", "Biology", 0.6), ("sue", "Law", 1), ("tune", "Music", 1)]
ANCHORS = [("Bass", "Bass (fish)", 50), ("Bass", "Bass guitar", 50)]
VOCABULARY = [title for title, _ in ARTICLES[:12]] + [word for word, *_ in WORDS] + ["Bass", "of"]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weighted")
    return make_pack(folder, categories=EDGES, articles=ARTICLES, words=WORDS, anchors=ANCHORS).name


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(1)
    return [", ".join(rng.choices(VOCABULARY, k=rng.randint(0, 12))) for _ in range(60)]


def names(pack, topics, text, **options):
    return [t.name for t in Classifier(topics, pack=pack, top=0, **options).classify(text).topics]


def test_words_alone_give_an_answer(pack):
    assert names(pack, "wiki", "they will sue") == ["Law"]


@pytest.mark.parametrize("text", ["", " \n", "123 !!!", "qwzx vbnm", "Obscurity"])
def test_no_evidence(pack, text):
    result = Classifier("wiki", pack=pack).classify(text)
    assert (result.status, result.topics) == ("no_evidence", [])


def test_maintenance_categories_decide_nothing(pack):
    assert names(pack, "wiki", "Tort") == ["Law"]


def test_a_large_topic_does_not_swallow_a_small_one(pack):
    assert names(pack, "wiki", "Magna Carta") == ["Law", "History"]


def test_an_ambiguous_mention_weighs_less(pack):
    assert names(pack, "wiki", "Bass, Tort")[0] == "Law"


def test_the_narrower_of_two_overlapping_topics_comes_first(pack):
    assert names(pack, ["Science", "Physics"], "Lens and photon") == ["Physics", "Science"]
    assert names(pack, ["Science", "Physics"], "Enzyme and cell") == ["Science"]


def test_relevance_does_not_depend_on_the_other_topics(pack, texts):
    others = [{"name": "Mine", "keywords": ["of", "magna"], "exclude": {"keywords": ["sue"]}}]
    alone = Classifier(["Law"], pack=pack).relevance(texts)
    together = Classifier(["History", "Law", *others], pack=pack).relevance(texts)
    assert alone.max() > 0
    assert np.array_equal(alone[:, 0], together[:, 1])


def test_min_relevance_drops_topics_and_changes_no_other(pack, texts):
    every = list(Classifier("wiki", pack=pack, top=0).pipe(texts))
    bar = float(np.median([topic.relevance for result in every for topic in result.topics]))
    filtered = Classifier("wiki", pack=pack, top=0, min_relevance=bar).pipe(texts)
    for whole, part in zip(every, filtered, strict=True):
        assert part.topics == [topic for topic in whole.topics if topic.relevance >= bar]


def test_a_result_does_not_depend_on_its_batch(pack, texts):
    classifier = Classifier("wiki", pack=pack, explain=True, categories=3)
    for text, result in zip(texts, classifier.pipe(texts), strict=True):
        result.id = "1"
        assert classifier.classify(text) == result


def test_shares_add_up_and_paths_are_real(pack, texts):
    results = Classifier("wiki", pack=pack, top=0, explain=True).pipe(texts)
    for text, result in zip(texts, results, strict=True):
        total = sum(topic.score for topic in result.topics)
        assert total == pytest.approx(int(result.status == "ok"), abs=1e-5)
        for topic in result.topics:
            shares = [item.share for item in topic.evidence]
            assert sum(shares) == pytest.approx(topic.score, abs=2e-6)
            assert shares == sorted(shares, reverse=True)
            for item in topic.evidence:
                assert item.text in text
                assert item.path[-1] == topic.name
                assert set(pairwise(item.path)) <= set(EDGES)


def test_specific_categories(pack):
    result = Classifier("wiki", pack=pack, categories=2).classify("Lens, photon, Tort, Obscurity")
    assert [category.name for category in result.categories] == ["Optics", "Law"]


@pytest.mark.parametrize("method", ["weighted", "paths"])
def test_cached_tables_give_the_same_results(pack, texts, method, monkeypatch, topicwalk_home):
    def run():
        return list(Classifier("wiki", pack=pack, method=method, explain=True).pipe(texts))

    expected = run()
    monkeypatch.setattr(tables, "_WORTH_CACHING", 0)
    assert run() == run() == expected
    assert list((topicwalk_home / "cache").glob("*.data"))
