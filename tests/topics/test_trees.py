"""Topics that form a tree: how they are given, and the rows that they lead to."""

import random

import networkx
import numpy as np
import pytest

from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import OptionsError, TopicError
from topicwalk.topics.definitions import parse_topics

TREE = {
    "Sports": ["Golf", "Tennis", "Soccer", "Boxing", "Cricket", "Baseball"],
    "Pets": {"Birds": {}, "Dogs": {}},
    "Science": ["Zoology", "Physics"],
    "Personal Investing": ["Options", "Mutual funds"],
    "Food": ["Baking", "Wine"],
}
TEXTS = [
    "He sank a birdie putt on the last green.",
    "The puppy chewed the cake that I baked, and spilled the Merlot.",
    "Quantum physicists play tennis and invest in index funds.",
    "The athletes trained with their coach for the competition.",
    "",
]


@pytest.fixture(scope="module")
def classifier():
    return Classifier(TREE, top=0)


def paths(content):
    tree = parse_topics(content, []).tree
    return sorted(" > ".join(path) for path in tree.paths)


def relevance(classifier, text, name):
    return classifier.relevance([text])[0, classifier.topic_names.index(name)]


@pytest.mark.parametrize(
    "content",
    [
        {"Sports": {"Golf": {}, "Other": None}},
        {"Sports": {"Golf", "Other"}},
        {"topics": [{"name": "Sports", "topics": ["Golf", {"name": "Other"}]}]},
        ["Sports > Golf", "Sports>Other", "Sports"],
        [
            {"name": "Golf", "parent": 1},
            {"name": "Sports", "id": 1},
            {"Other": {"parent": "Sports"}},
        ],
    ],
)
def test_shapes_of_a_tree(content):
    assert paths(content) == ["Sports", "Sports > Golf", "Sports > Other"]


def test_a_comparison_or_a_tag_is_no_path():
    assert parse_topics(["Age > 65", "<b> and <i> tags", "a -> b"], []).tree is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([{"name": "A", "parent": "B"}, {"name": "B", "parent": "A"}], "below itself"),
        ([{"name": "A", "parent": "Z"}], "parent 'Z' is no topic"),
        (["A > C", "B > C", {"name": "D", "parent": "C"}], "name of several"),
        ([{"name": "A", "id": 1}, {"name": "B", "id": 1}], "same id"),
        ([" > ".join(["A"] * 101)], "100 levels"),
        ({"A": {"topics": {"B": {"keyword": ["x"]}}}}, "takes lists of"),
        ([{"name": "A", "id": n} for n in range(50_001)], "at most 50,000"),
    ],
)
def test_bad_trees(content, message):
    with pytest.raises(TopicError, match=message):
        parse_topics(content, [])


def test_options_that_do_not_fit():
    with pytest.raises(TopicError, match="flat list"):
        Classifier(TREE, method="paths")
    with pytest.raises(OptionsError, match="depth"):
        Classifier(TREE, depth=-1)


def test_a_row_has_the_most_specific_topics(classifier):
    first = classifier.classify(TEXTS[0]).topics[0]
    assert (first.name, first.id, first.parents) == ("Golf", "Sports > Golf", ("Sports",))
    general = classifier.classify(TEXTS[3]).topics[0]
    assert (general.name, general.parents) == ("Sports", ())
    both = Classifier(TREE, min_relevance=0.5).classify("She plays golf and he plays tennis.")
    assert {topic.name for topic in both.topics} == {"Golf", "Tennis"}


def test_a_topic_is_read_in_its_place(classifier):
    assert relevance(classifier, "What options do I have for dinner?", "Options") < 0.3
    assert relevance(classifier, "Selling call options on my stocks", "Options") > 0.5
    wild = "Ornithologists tracked the migration of wild birds, a threatened species."
    assert classifier.classify(wild).topics[0].name == "Zoology"
    assert classifier.classify("My pet birds need a bigger cage.").topics[0].name == "Birds"


def test_depth_cuts_rows_and_columns_and_explains_by_the_branch(classifier):
    cut = Classifier(TREE, depth=1, explain=True)
    assert cut.topic_names == list(TREE)
    assert np.array_equal(cut.relevance(TEXTS), classifier.relevance(TEXTS)[:, : len(TREE)])
    first = cut.classify(TEXTS[0]).topics[0]
    assert (first.name, first.parents) == ("Sports", ())
    assert {each.path[-1] for each in first.evidence} == {"Sports"}
    assert sum(each.share for each in first.evidence) == pytest.approx(first.score, abs=1e-4)


def test_other_takes_what_its_siblings_do_not():
    classifier = Classifier({"Sports": ["Golf", "Chess", "Other"], "Music": {}, "Misc": {}})
    texts = [TEXTS[0], TEXTS[3], "The plumber mended the drain."]
    assert [row.topics[0].id for row in classifier.pipe(texts)] == [
        "Sports > Golf",
        "Sports > Other",
        "Misc",
    ]


def test_labels_and_descriptions_are_evidence():
    entries = [
        {"id": "1", "name": "Q7", "labels": ["flurbs", "WHO"]},
        {"id": "2", "name": "Q8", "description": "Everything about violins and orchestras."},
    ]
    rows = Classifier(entries, min_relevance=0.5).pipe(
        ["a flurb", "WHO said", "who said", "a violin concerto"]
    )
    assert [[topic.id for topic in row.topics] for row in rows] == [["1"], ["1"], [], ["2"]]


@pytest.mark.parametrize("seed", range(4))
def test_properties_with_several_parents(seed):
    draw, graph = random.Random(seed), networkx.DiGraph()
    names = [*TREE, *(name for below in TREE.values() for name in below)]
    draw.shuffle(names)
    parents = {
        name: draw.sample(names[:at], min(at, draw.randrange(3))) for at, name in enumerate(names)
    }
    graph.add_nodes_from(names)
    graph.add_edges_from((parent, name) for name in names for parent in parents[name])
    entries = [{"id": name, "name": name, "parents": parents[name]} for name in names]
    classifier = Classifier(entries, top=0)
    tables = classifier.transform(TEXTS), classifier.relevance(TEXTS)
    for text, row, *figures in zip(TEXTS, classifier.pipe(TEXTS), *tables, strict=True):
        score, relevance = (dict(zip(classifier.topic_names, f, strict=True)) for f in figures)
        assert classifier.classify(text).topics == row.topics
        assert all(relevance[parent] >= relevance[child] for parent, child in graph.edges)
        given = {topic.name for topic in row.topics}
        assert given == {name for name in names if score[name]}
        assert sum(topic.score for topic in row.topics) == pytest.approx(
            float(bool(text)), abs=1e-4
        )
        for topic in row.topics:
            assert not networkx.ancestors(graph, topic.name) & given
            path = [*topic.parents, topic.name]
            assert networkx.is_path(graph, path) and not parents[path[0]]


@pytest.mark.parametrize(
    ("topics", "text", "top", "size"),
    [
        (
            "iptc",
            "Apple shares fell 5% after weak earnings.",
            "economy, business and finance",
            1084,
        ),
        ("IAB", "My kitten will not use the litter box.", "Pets", 704),
    ],
)
def test_built_in_taxonomies(topics, text, top, size):
    classifier = Classifier(topics)
    assert len(set(classifier.topic_names)) == size
    assert classifier.classify(text).topics[0].parents[0] == top


@pytest.mark.parametrize(
    ("inherit", "articles"), [(True, []), (False, []), (False, [("Oslo", "Travel")])]
)
def test_every_topic_of_an_own_pack_can_be_reached(tmp_path, inherit, articles):
    tops = ["Food & Drink", "Technology & Computing", "Science", "Travel"]
    edges = [("Cooking", tops[0]), *((top, "All") for top in tops)]
    pack = make_pack(tmp_path, categories=edges, articles=articles, inherit=inherit).name
    texts = ["Bake the bread in a hot oven", "A faster smartphone"]
    rows = Classifier(pack=pack).pipe(texts if inherit else ["cooking", "technology & computing"])
    assert [row.topics[0].name for row in rows] == tops[:2]


def test_a_tree_learns_from_examples():
    examples = [(f"the zorblat {n} broke", "Pets > Dogs") for n in range(5)]
    examples += [(f"the quindle {n} broke", "Food > Wine") for n in range(5)]
    learned = Classifier(TREE).learn(examples=examples)
    assert learned.classify("my zorblat").topics[0].id == "Pets > Dogs"
