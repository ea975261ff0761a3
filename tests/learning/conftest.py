import random

import pytest

# Each topic has words that the starter knows, and product names that it does not.
WORDS = {
    "Law": (["court", "judge", "lawsuit", "attorney", "verdict"], ["lexiqor", "docketron"]),
    "Music": (["guitar", "album", "concert", "melody", "singer"], ["zorbophone", "tunifex"]),
    "Sports": (["goal", "coach", "tournament", "striker", "league"], ["kickatron", "sprintix"]),
}
FILLERS = "new old big today week thing people long first good small next place open".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def own_models(tmp_path_factory, monkeypatch, topicwalk_home):
    """Gateways of other tests would offer the models of the shared home."""
    (topicwalk_home / "packs").mkdir(parents=True, exist_ok=True)
    home = tmp_path_factory.mktemp("home")
    (home / "packs").symlink_to(topicwalk_home / "packs")
    monkeypatch.setenv("TOPICWALK_HOME", str(home))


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
