"""A small wiki with cycles, hidden categories and awkward titles, and texts about it."""

import random

from support import oracle
from topicwalk import Classifier
from topicwalk.batch import Documents
from topicwalk.options import Options
from topicwalk.pipeline import Pipeline

TOPICS = ["Arts & crafts", 'The "sciences"', "Société/État"]
ODD_CATEGORIES = ["100% cotton", "AC/DC albums", "Cafés in Łódź", "What? <Why>", "a_b \\ c", "1990"]
ODD_ARTICLES = [
    '"Heroes" (song)',
    "100% Pure Love",
    "Fifty %25 off",
    "AC/DC",
    "Dots/../up",
    "Café Müller",
    "O'Brien & Sons, Inc.",
    "C++ (a+b=c)",
    "Who? #1 [live]",
    "Back\\u003E slash",
    "Ends> } } DROP ALL #",
    "snake_case",
    "Smile 😀 東京",
    "Private \ue000 \ufffd use",
]

_random = random.Random(6)
CATEGORIES = [*TOPICS, *ODD_CATEGORIES, *(f"Category {number}" for number in range(40))]
HIDDEN = ["Category 3", "Category 11"]
EDGES = [(topic, "Root") for topic in TOPICS]
EDGES += [
    (child, parent)
    for place, child in enumerate(CATEGORIES[3:], 3)
    for parent in _random.sample(CATEGORIES[:place], _random.randint(1, 3))
]
EDGES += [("Category 1", "Category 30"), ("Category 30", "Category 1"), ("Adrift", "Nowhere")]

ARTICLES = [*ODD_ARTICLES, *(f"Article {number}" for number in range(250))]
MEMBERS = [(title, name) for title in ARTICLES for name in _random.sample(CATEGORIES, 3)]
MEMBERS += [("In a topic", TOPICS[1]), ("Castaway", "Adrift")]
ARTICLES += ["In a topic", "Castaway"]

# One made-up word for each article, so that any annotator must find the same.
_SYLLABLES = [consonant + vowel for consonant in "bdgk" for vowel in "aeiou"]
PHRASES = {
    f"Zu{_SYLLABLES[place // 20]}{_SYLLABLES[place % 20]}x": title
    for place, title in enumerate(ARTICLES)
}
PHRASE_OF = {title: phrase for phrase, title in PHRASES.items()}

TABLES = {
    "categories": EDGES,
    "hidden": HIDDEN,
    "articles": MEMBERS,
    "anchors": [(phrase, title, 50) for phrase, title in PHRASES.items()],
    "phrases": [(phrase, 50) for phrase in PHRASES],
    "redirects": [("Old name", "Café Müller")],
    "words": [("weaving", "Arts & crafts", 1), ("voters", "Société/État", 1)],
}

MENTIONED = (
    [[title] for title in ARTICLES] + [_random.sample(ARTICLES, 5) for _ in range(30)] + [[]]
)
TEXTS = ["😀 it was " + " and then ".join(map(PHRASE_OF.get, titles)) for titles in MENTIONED]


def classifier(pack, **options):
    return Classifier(TOPICS, pack=pack.name, **{"method": "paths", "top": 0} | options)


def counts(result):
    return {topic.name: topic.paths for topic in result.topics}


def expected_counts(edges=EDGES):
    """For each of TEXTS, by brute force."""
    rooted = oracle.with_root(oracle.visible_graph(edges, HIDDEN), TOPICS)
    return [
        oracle.path_counts(rooted, [name for title, name in MEMBERS if title in titles])
        for titles in MENTIONED
    ]


def run_with_unknown(pack, texts, **options):
    """The path counts of each text, and what the stages did not know."""
    pipeline = Pipeline(Options(pack.name, TOPICS, method="paths", top=0, **options))
    results, unknown = pipeline.classify(Documents.from_texts(texts))
    return list(map(counts, results)), unknown
