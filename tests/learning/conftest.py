import random

import pytest

# Each topic has words that the starter knows, and product names that it does not.
WORDS = {
    "Law": (["court", "judge", "lawsuit", "attorney", "verdict"], ["lexiqor", "docketron"]),
    "Music": (["guitar", "album", "concert", "melody", "singer"], ["zorbophone", "tunifex"]),
    "Sports": (["goal", "coach", "tournament", "striker", "league"], ["kickatron", "sprintix"]),
}
FILLERS = "new old big today week thing people long first good small next place open".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def corpus():
    """Pairs of a text and its topic. One text in four has nothing but a product name."""
    rng, rows = random.Random(0), []
    for number in range(600):
        topic = list(WORDS)[number % 3]
        known, jargon = WORDS[topic]
        words = [
            *rng.sample(known, 2 * (number % 4 > 0)),
            rng.choice(jargon),
            *rng.sample(FILLERS, 4),
        ]
        rows.append((" ".join(rng.sample(words, len(words))), topic))
    return rows
