import pytest

from topicwalk import Classifier
from topicwalk.pack import open_pack
from topicwalk.topics.resolve import resolve_name
from topicwalk.topics.sets import DEFAULT, THESIS

TEXTS = {
    "Law": "Can my neighbour sue me, and would I be liable?",
    "Music": "Which chords sound good under a melody in a minor key?",
    "Sports": "A late goal sent the champions into the semi-finals.",
    "Health": "The doctor changed my pills because of the side effects.",
    "Astronomy": "The telescope found two planets around a nearby star.",
    "Food and drink": "Simmer the onions in butter, then season the soup.",
    "Computing": "My script crashes when it reads a file from the server.",
    "Business": "Shares fell after the retailer cut its profit forecast.",
}


@pytest.fixture(scope="module")
def classifier():
    return Classifier(top=0)


@pytest.mark.parametrize(("name", "topics"), [("default", DEFAULT), ("thesis", THESIS)])
def test_it_has_every_built_in_topic(name, topics):
    assert Classifier(name).topic_names == list(topics)


def test_it_says_what_it_is():
    manifest = open_pack("starter").manifest
    assert manifest.articles > 10_000
    assert "not a Wikipedia export" in manifest.notes[0]
    assert "model-labelled" in manifest.notes[1]


@pytest.mark.parametrize("topic", TEXTS)
def test_a_relevance_of_one_half_separates_the_topics(classifier, topic):
    topics = classifier.classify(TEXTS[topic]).topics
    assert topics[0].name == topic
    assert [t.name for t in topics if t.name in TEXTS and t.relevance >= 0.5] == [topic]


def test_length_alone_makes_no_topic_relevant(classifier):
    topics = classifier.classify(" ".join([TEXTS["Astronomy"]] * 1000)).topics
    assert [t.name for t in topics if t.name in TEXTS and t.relevance >= 0.5] == ["Astronomy"]


@pytest.mark.parametrize(
    "text",
    [
        "the of and",
        "Hello, thanks very much!",
        "lorem ipsum",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
        "asdf qwer zxcv hjkl",
    ],
)
def test_meaningless_text_has_no_evidence(classifier, text):
    assert classifier.classify(text).status == "no_evidence"


def test_small_talk_is_relevant_to_nothing(classifier):
    text = "It was a nice thing to do, and I think we should try again next week."
    assert classifier.relevance([text]).max() < 0.5


@pytest.mark.parametrize(
    ("name", "category"),
    [
        ("Soccer", "Association football"),
        ("Kubernetes", "DevOps"),
        ("Bitcoin mining", "Cryptocurrencies"),
        ("Finance news", "Finance"),
        ("Questions about chess", "Chess"),
        ("real_estate", "Real estate"),
        ("science_and_technology", "Science"),
        ("BoardGames", "Board games"),
    ],
)
def test_names_lead_to_the_category_that_is_meant(name, category):
    pack = open_pack("starter")
    seeds = resolve_name(pack, pack.graph, name).seeds
    assert pack.graph.name(max(seeds, key=seeds.get)) == category


def test_two_aliases_of_one_category_are_told_apart():
    scores = Classifier(["Moths", "Butterflies"]).transform(["two moths", "two butterflies"])
    assert scores.argmax(axis=1).tolist() == [0, 1]
