import random
from itertools import pairwise

import pytest

from support.oracle import path_counts, visible_graph, with_root
from support.packs import make_pack
from topicwalk import Classifier
from topicwalk.errors import TopicError


def counts(result):
    return {topic.name: topic.paths for topic in result.topics}


@pytest.mark.parametrize("seed", range(25))
def test_equals_networkx_on_random_graphs_with_cycles(tmp_path, seed):
    rng = random.Random(seed)
    names = [f"Cat{number}" for number in range(rng.randint(8, 50))]
    edges = [(name, rng.choice(names)) for name in names]
    edges += [tuple(rng.choices(names, k=2)) for _ in range(rng.randint(0, 2 * len(names)))]
    rng.shuffle(names)
    topics, hidden = names[: rng.randint(1, 4)], names[4 : 4 + rng.randint(0, len(names) // 3)]
    members = {f"Page{number}": rng.sample(names, rng.randint(1, 4)) for number in range(20)}
    rows = [(article, name) for article, own in members.items() for name in own]
    pack = make_pack(tmp_path, categories=edges, articles=rows, hidden=hidden, root=topics[0])
    graph = visible_graph(edges, hidden)
    documents = [rng.choices(list(members), k=rng.randint(0, 5)) for _ in range(15)]

    for levels in (1, 2, 4):
        classifier = Classifier(
            topics, pack=pack.name, method="paths", levels=levels, top=0, explain=True
        )
        results = classifier.pipe(", and ".join(document) for document in documents)
        for document, result in zip(documents, results, strict=True):
            categories = [name for article in document for name in members[article]]
            expected = path_counts(with_root(graph, topics), categories, levels)
            assert counts(result) == expected
            assert result.status == ("ok" if expected else "no_evidence")
            for topic in result.topics:
                share = topic.paths / sum(expected.values())
                assert topic.score == pytest.approx(share, abs=1e-6)
                assert sum(item.share for item in topic.evidence) == pytest.approx(share, abs=1e-6)
                for item in topic.evidence:
                    assert item.path[0] in members[item.text]
                    assert item.path[-1] == topic.name
                    assert all(graph.has_edge(*edge) for edge in pairwise(item.path))


def test_counts_past_32_bits_are_exact(tmp_path):
    edges = [(f"L{n + 1}{a}", f"L{n}{b}") for n in range(45) for a in "ab" for b in "ab"]
    edges += [("L0a", "Top"), ("L0b", "Top")]
    pack = make_pack(tmp_path, categories=edges, articles=[("Bottom", "L45a")])
    result = Classifier(["Top"], pack=pack.name, method="paths").classify("Bottom")
    assert counts(result) == {"Top": 2**45}


def test_words_do_not_count_and_maintenance_categories_do(tmp_path):
    pack = make_pack(
        tmp_path,
        categories=[("Music", "Top"), ("Law", "Top"), ("Law stubs", "Law")],
        articles=[("Tort", "Law stubs")],
        words=[("guitar", "Music", 1)],
    )
    result = Classifier("wiki", pack=pack.name, method="paths").classify("Tort guitar")
    assert counts(result) == {"Law": 1}


def test_keywords_are_refused_rather_than_ignored(tmp_path):
    pack = make_pack(tmp_path, categories=[("Law", "Top")], articles=[("Tort", "Law")])
    with pytest.raises(TopicError, match="takes only categories"):
        Classifier({"Law": {"keywords": ["sue"]}}, pack=pack.name, method="paths")
