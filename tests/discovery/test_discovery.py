import random
from collections import Counter

import numpy as np
import pytest
import yaml

from support.corpora import GERMAN, THEMES, themed
from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.discovery import discoverer
from topicwalk.discovery.clustering import cluster
from topicwalk.errors import InputError, OptionsError
from topicwalk.pack.vectors import unit


def same_groups(first, second):
    return len(set(zip(first, second, strict=True))) == len(set(first)) == len(set(second))


@pytest.fixture(scope="module")
def found():
    return Classifier().discover(themed(150)[0])


def test_it_finds_the_groups_and_the_file_finds_them_in_new_texts(found, tmp_path):
    texts, truth = themed(61)
    again = Classifier(found.save(tmp_path / "topics.yaml"))
    assert same_groups(again.predict(texts), truth)
    assert np.array_equal(again.transform(texts), found.transform(texts))


def test_each_topic_has_its_size_words_and_examples_from_one_theme(found):
    texts, truth = themed(150)
    theme_of = dict(zip(found.predict(texts), truth, strict=True))
    assert [topic.documents for topic in found.report.topics] == [50, 50, 50]
    for topic in found.report.topics:
        assert set(topic.words) == set(THEMES[theme_of[topic.name]].split())
        assert [truth[texts.index(text)] for text in topic.examples] == [theme_of[topic.name]] * 5
        assert Classifier([topic.name, "Law"]).predict(topic.examples[:1]) == [topic.name]


def test_renamed_merged_and_deleted_entries_still_classify(found, tmp_path):
    texts, _ = themed(60)
    before, content = found.predict(texts), yaml.safe_load(found.report.to_yaml())
    first, second, third = content["topics"]
    merged = {key: first[key] + second[key] for key in ("keywords", "examples")}
    edited = Classifier([{"name": "Pile A", **merged}, third | {"name": "Pile B"}])
    assert list(edited.predict(texts) == "Pile B") == list(before == third["name"])


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_count_is_met_with_different_names(count):
    names = Classifier().discover(themed(150)[0], count).topic_names
    assert len({name.casefold() for name in names}) == count


def test_order_and_repeats_change_only_the_sizes(found):
    texts, _ = themed(150)
    more = texts + texts[:1] * 30 + ["", None]
    random.Random(0).shuffle(more)
    topics = Classifier().discover(more).report.topics
    assert {topic.name for topic in topics} == set(found.topic_names)
    assert [topic.documents for topic in topics] == [80, 50, 50]


def test_past_the_sample_sizes_are_estimates(monkeypatch):
    monkeypatch.setattr(discoverer, "MOST_TEXTS", (300, 1 << 20))
    report = Classifier().discover(themed(3000)[0], 3).report
    assert report.texts == 3000 > 2 * report.sampled
    assert [topic.documents for topic in report.topics] == pytest.approx([1000] * 3, rel=0.25)


def test_another_language_keeps_its_own_words():
    texts, truth = themed(120, GERMAN)
    found = Classifier().discover(texts, 3)
    assert same_groups(found.predict(texts), truth)
    known = {word for words in GERMAN.values() for word in words.split()}
    for topic in found.report.topics:
        assert set(topic.words) <= known
        assert set(topic.name.split(" & ")) <= known


def test_mixed_languages_group_by_subject():
    english = themed(80, {"Brot": THEMES["bread"], "Sterne": THEMES["stars"]}, "The {}, {}, {}, {}")
    german = [pair for pair in zip(*themed(120, GERMAN), strict=True) if pair[1] != "Fußball"]
    texts, truth = zip(*[*zip(*english, strict=True), *german], strict=True)
    assert same_groups(Classifier().discover(texts, 2).predict(texts), truth)


def test_words_that_the_pack_lacks(tmp_path):
    jargon = {name: " ".join(f"{name}{end}" for end in "abcdefgh") for name in ("zorbl", "quilv")}
    texts, truth = themed(60, jargon, "{} {} {} {}")
    pack = make_pack(tmp_path, root="Root", categories=[("A", "Root")], articles=[("Vexmar", "A")])
    for classifier in Classifier(), Classifier(pack=pack.path):
        assert same_groups(classifier.discover(texts, 2).predict(texts), truth)


def test_awkward_texts_stay_text_in_the_file(tmp_path):
    frame = "- {}: *a &b <b>{}</b> \x00\x85\u2028 #{} 'x' \"y\" {} > z \ud83d " + "w" * 300
    found = Classifier().discover(themed(40, THEMES, frame)[0], 3)
    assert yaml.safe_load(found.save(tmp_path / "t.yaml").read_bytes()) == found.report.content()
    assert Classifier(tmp_path / "t.yaml").topic_names == found.topic_names


@pytest.mark.parametrize(
    ("texts", "count", "complaint"),
    [
        ([], None, "at least 10 different texts"),
        (["The same text"] * 500, None, "there are 1"),
        (["!?" * n for n in range(1, 40)], None, "there are 0"),
        (themed(30)[0], 20, "at least 40"),
    ],
)
def test_too_little_is_refused(texts, count, complaint):
    with pytest.raises(InputError, match=complaint):
        Classifier().discover(texts, count)


def test_options_that_cannot_hold_are_refused():
    with pytest.raises(OptionsError, match="from 1 to 500"):
        Classifier().discover([], 0)
    with pytest.raises(OptionsError, match="its own topics"):
        Classifier(["Law"]).discover([])


def test_an_edited_file_is_never_replaced(found, tmp_path):
    path = found.save(found.save(tmp_path / "topics.yaml"))
    path.write_text(edited := path.read_text().replace("name: ", "name: My ", 1))
    with pytest.raises(OptionsError, match="was edited"):
        found.save(path)
    assert path.read_text() == edited


@pytest.mark.parametrize("seed", range(6))
def test_clustering_finds_planted_groups_of_uneven_sizes(seed):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(count := rng.integers(3, 12)), rng.integers(25, 120, count))
    points = unit(rng.normal(size=(count, 64))[truth] + 0.8 * rng.normal(size=(len(truth), 64)))
    for asked in None, int(count):
        groups = cluster(points.astype(np.float32), asked, rng)
        assert sorted(Counter(groups).values()) == sorted(Counter(truth).values())
        assert same_groups(groups, truth)


@pytest.mark.parametrize("size", [30, 90, 1500])
def test_the_grain_is_the_corpus_own_at_any_size(size):
    texts, truth = themed(size)
    assert same_groups(Classifier().discover(texts).predict(texts), truth)
