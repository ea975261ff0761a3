import random

import pytest

from support import weighted_oracle as oracle
from support.packs import make_pack
from topicwalk.batch import Documents
from topicwalk.options import Options
from topicwalk.pack.steps.compiler import LEAST_MASS
from topicwalk.pipeline import Pipeline
from topicwalk.vectorize.weighting import ARTICLE_WEIGHT


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs_with_cycles(tmp_path, seed):
    rng = random.Random(seed)
    names = [f"C{number}" for number in range(25)]
    parents = {name: set(rng.sample(names, rng.randint(1, 3))) - {name} for name in names}
    articles = {f"Title{n}": rng.sample(names, rng.randint(1, 3)) for n in range(30)}
    articles = {title: dict.fromkeys(own, 1 / len(own)) for title, own in articles.items()}
    words = {
        f"word{n}": {
            name: rng.randint(1, 25) / 100 for name in rng.sample(names, rng.randint(1, 4))
        }
        for n in range(40)
    }
    pack = make_pack(
        tmp_path,
        root="C0",
        categories=[(name, parent) for name, own in parents.items() for parent in [*own, ""]],
        articles=[(title, name) for title, own in articles.items() for name in own],
        words=[(word, *pair) for word, own in words.items() for pair in own.items()],
    )
    topics = {f"T{n}": {"categories": rng.sample(names, rng.randint(1, 2))} for n in range(5)}
    members = [oracle.walk(parents, dict.fromkeys(t["categories"], 1)) for t in topics.values()]
    texts = [rng.choices([*articles, *words, "zz"], k=rng.randint(0, 40)) for _ in range(25)]
    documents = Documents.from_texts(map(", ".join, texts))
    pipeline = Pipeline(Options(topics=topics), pack)
    links = pipeline.annotate(documents).articles.nodes
    scores, relevances = pipeline.measure(documents, "score", "relevance").tables

    for row, text in enumerate(texts):
        linked = zip(pack.articles.take(links.row(row)), links.row_weights(row), strict=True)
        mentions = [
            (articles, title, weight * ARTICLE_WEIGHT) for title, weight in oracle.damped(linked)
        ]
        for word, weight in oracle.damped((word, 1) for word in text if word in words):
            mentions.append((words, word, weight * sum(words[word].values())))
        totals = [
            sum(
                weight
                * oracle.graph_credit(kind[node], each, oracle.masses(kind.values(), LEAST_MASS))
                for kind, node, weight in mentions
            )
            for each in members
        ]
        expected = oracle.measures(totals, sum(weight for *_, weight in mentions))
        assert scores[row] == pytest.approx(expected[0], abs=1e-5)
        assert relevances[row] == pytest.approx(expected[1], abs=1e-5)
