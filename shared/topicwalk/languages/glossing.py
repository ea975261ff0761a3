"""Putting short texts into English, word by word."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from topicwalk.languages import lookup
from topicwalk.languages.glossary import open_glossary
from topicwalk.languages.tables import english_words
from topicwalk.pack import Pack
from topicwalk.strings import Strings


def glosses(texts: list[str], language: str, pack: Pack) -> Iterator[str]:
    """Each text with the best translation in place of each word that has one."""
    glossary = open_glossary(language, pack)
    reading = lookup.read(Strings.from_list(texts), np.arange(len(texts)), glossary, pack)
    english, bests = english_words(), glossary.best[reading.entries.targets].tolist()
    items = zip(reading.spans.tolist(), bests, strict=True)
    for text, count in zip(texts, reading.entries.lengths().tolist(), strict=True):
        pieces, done = [], 0
        for (start, end), best in islice(items, count):
            if best >= 0:
                pieces += [text[done:start] if start > done else " ", english[best]]
                done = end
        rest = text[done:]
        yield "".join([*pieces, " " * rest[:1].isalnum(), rest]).strip()
