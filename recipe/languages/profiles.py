"""Makes the tables by which a text's language is told."""

import math
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from recipe.languages.spelling import in_cyrillic, simplified
from recipe.languages.words import zipfs
from topicwalk.language_codes import CODES, MARKED, READ, TRANSLATED
from topicwalk.languages import profiles
from topicwalk.languages.tables import ZIPF_STEPS
from topicwalk.pack.arrays import write_arrays
from topicwalk.strings import Strings
from topicwalk.text.alphabet import current_alphabet
from topicwalk.text.lexicon import tokenize

SLOTS, ENGLISH_SLOTS = 1 << 21, 1 << 16
WORDS, ENGLISH_WORDS = 30_000, 90_000  # Of each language. English must also know its rare words.
PLAIN_WORDS = 25_000
PLAINLY = 0.5  # By this many powers of ten, a plainly English word is commoner than elsewhere.
_MARKS = Path(__file__).with_name("marks.txt")


def _keys(words: list[str]) -> np.ndarray:
    return tokenize(Strings.from_list(words), current_alphabet()).keys


def _tokens(language: str) -> dict[int, float]:
    """The Zipf frequency of each token's key. In Chinese, Japanese and Korean it is a character."""
    words = dict(islice(zipfs(language).items(), ENGLISH_WORDS if language == "en" else WORDS))
    if language == "sh":
        words |= {in_cyrillic(word): zipf for word, zipf in islice(words.items(), WORDS // 2)}
    tokenized = tokenize(Strings.from_list(words), current_alphabet())
    counts: Counter[int] = Counter()
    each = np.repeat(10 ** np.array(list(words.values())), tokenized.lengths)
    for key, count in zip(tokenized.token_keys.tolist(), each.tolist(), strict=True):
        counts[key] += count
    if language == "zh":
        old, new = (_keys(list(side)).tolist() for side in zip(*simplified().items(), strict=True))
        counts |= Counter({a: counts[b] / 2 for a, b in zip(old, new, strict=True)})
    return {key: math.log10(count) for key, count in counts.most_common()}


def marks() -> dict[str, list[str]]:
    lines = (line for line in _MARKS.read_text("utf-8").splitlines() if line[:1] != "#")
    listed: dict[str, list[str]] = {}
    for code, *words in map(str.split, lines):
        listed.setdefault(code, []).extend(words)
    return listed


def write_profiles(path: Path) -> None:
    slots, elsewhere = np.zeros(SLOTS, "<u4"), {}
    tokens = {language: _tokens(language) for language in READ}
    for language in TRANSLATED:
        for key, zipf in tokens[language].items():
            elsewhere[key] = max(elsewhere.get(key, 0), zipf)
    for language, own in tokens.items():
        gains = np.round((np.array(list(own.values())) - profiles.FLOOR) * ZIPF_STEPS)
        gains = gains.clip(1, (1 << profiles.GAIN_BITS) - 1).astype(np.int64)
        profiles.fill_slots(slots, np.array(list(own), np.uint64), CODES.index(language), gains)
    for language in MARKED:
        keys = set(_keys(marks()[language]).tolist())
        ones = np.full(len(keys), ZIPF_STEPS)
        profiles.fill_slots(slots, np.array(sorted(keys), np.uint64), CODES.index(language), ones)
    plain = [
        key
        for key, zipf in islice(tokens["en"].items(), PLAIN_WORDS)
        if zipf >= elsewhere.get(key, 0) + PLAINLY
    ]
    english = profiles.english_tags(np.array(plain, np.uint64), ENGLISH_SLOTS)
    write_arrays(path, {"english": english, "slots": slots})
