import math
import random

import pytest

from support import weighted_oracle as oracle
from support.packs import make_pack
from topicwalk.batch import Documents
from topicwalk.options import Options
from topicwalk.pack.steps.compiler import LEAST_MASS
from topicwalk.pipeline import Pipeline
from topicwalk.topics.wording import KEYWORD
from topicwalk.vectorize import weighting as w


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
            (articles, title, weight * w.ARTICLE_WEIGHT) for title, weight in oracle.damped(linked)
        ]
        for word, weight in oracle.damped((word, 1) for word in text if word in words):
            mentions.append((words, word, weight * sum(words[word].values())))
        length = sum(weight for *_, weight in mentions) + w.LENGTH_PRIOR
        densities = []
        for each in members:
            given = 0
            for kind, node, weight in mentions:
                share = oracle.share_of(each, oracle.masses(kind.values(), LEAST_MASS))
                given += weight * oracle.graph_credit(kind[node], each, share)
            densities.append(given / length)
        totals = [oracle.total(density) for density in densities]
        assert scores[row] == pytest.approx(oracle.scores(totals), abs=1e-5)
        assert relevances[row] == pytest.approx([oracle.relevance(d) for d in densities], abs=1e-5)


def weighed(mentions, row):
    nodes = mentions.nodes
    weights = nodes.row_weights(row).tolist() or [1] * len(nodes.row(row))
    return list(oracle.damped(zip(nodes.row(row).tolist(), weights, strict=True)))


@pytest.mark.parametrize("seed", range(3))
def test_every_source_together_on_the_starter(seed):
    rng = random.Random(seed)
    names = [
        "Law",
        "Music & dance",
        "kabaddi",
        "Soccer",
        "lost parcel",
        "late parcel",
        "Zorbix fees",
    ]
    mine = {"name": "Mine", "keywords": ["red tape"], "articles": ["Paris"]}
    pipeline = Pipeline(Options(topics=[*rng.sample(names, 5), mine]))
    pack, topics = pipeline.pack, pipeline.topics
    words = "court, guitar, goal, kabaddi, lost, parcels, late, zorbix, red tape, Paris, the, why"
    texts = [
        " ".join(rng.choices(words.split(", "), k=rng.randint(1, 14))) + " song" for _ in range(12)
    ]
    documents = Documents.from_texts(texts)
    found = pipeline.annotate(documents)
    scores, relevances = pipeline.measure(documents, "score", "relevance").tables

    parents = {c: pack.parents.row(c).tolist() for c in range(pack.parents.size)}
    members = [oracle.walk(parents, topic.include.seeds) for topic in topics]
    masses = [dict(enumerate(mass.tolist())) for mass in (pack.word_mass, pack.article_mass)]
    directions = [topic.direction.tolist() for topic in topics]
    trusts = list(oracle.trusts(directions, [topic.include.coverage for topic in topics]))
    for row in range(len(texts)):
        nodes, vectors = [], []
        for word, count in weighed(found.words, row):
            vector = pack.vectors.of([word])[0].tolist()
            vectors.append([count * x for x in vector])
            categories = dict(zip(pack.words.row(word), pack.words.row_weights(word), strict=True))
            if weight := sum(categories.values()):
                second = w.USUAL_WEIGHT * math.hypot(*vector) ** w.LENGTH_POWER
                nodes.append(
                    (0, categories, count * weight * (second / weight) ** w.SECOND_OPINION)
                )
        for article, count in weighed(found.articles, row):
            categories = dict.fromkeys(pack.memberships.row(article), 1)
            nodes.append((1, categories, count * w.STARTER_ARTICLE_WEIGHT))
        length = sum(weight for *_, weight in nodes) + w.LENGTH_PRIOR
        totals, expected = [], []
        for topic, each, direction, trust in zip(topics, members, directions, trusts, strict=True):
            parts, coverage = topic.include.parts, topic.include.coverage
            held = [oracle.share_of(each, mass) - w.SMALLEST_MASS for mass in masses]
            shares = [share / parts + w.SMALLEST_MASS for share in held]
            graph = sum(x * oracle.graph_credit(c, each, shares[kind]) for kind, c, x in nodes)
            own = sum(
                KEYWORD * x for a, x in weighed(found.articles, row) if a in topic.include.articles
            )
            keywords = weighed(found.keywords, row)
            own += sum(count * topic.exact.get(keyword, 0) for keyword, count in keywords)
            named = sum(count * topic.known.get(keyword, 0) for keyword, count in keywords)
            cosine = oracle.cosine(vectors, direction)
            figures = graph / length, own / length, named / length, cosine, coverage
            totals.append(oracle.total(*figures, trust))
            expected.append(
                totals[-1] and oracle.relevance(*figures, topic.wording.spread, shares[0])
            )
        assert scores[row] == pytest.approx(oracle.scores(totals), abs=2e-3)
        assert relevances[row] == pytest.approx(expected, abs=1e-3)
