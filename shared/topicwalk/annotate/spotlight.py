"""The annotator that asks DBpedia Spotlight for articles. Ordinary words come from the pack."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from topicwalk.annotate.pack import PackAnnotator
from topicwalk.annotate.spotlight_client import PROBE, Link, Refused, SpotlightClient
from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import Csr, offsets_of
from topicwalk.options import Options
from topicwalk.outside.calls import concurrently
from topicwalk.outside.names import numbered
from topicwalk.outside.settings import SpotlightSettings
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.topics.keywords import Keywords

PART_LENGTH = 8_000
MARGIN = 300  # Longer than any title, so that a cut never goes through a mention.

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WORD = re.compile(r"\w")


class _Part(NamedTuple):
    """What one request gets of a text. `start` is where the part's own mentions may begin."""

    document: int
    text: str
    start: int


class SpotlightAnnotator:
    def __init__(self, pack: Pack, keywords: Keywords, options: Options) -> None:
        self._pack = pack
        self._settings = SpotlightSettings.from_environment()
        self._client = SpotlightClient(self._settings)
        self._words = PackAnnotator(pack, keywords, options, articles=False)

    def annotate(self, texts: Strings) -> Mentions:
        parts = list(_parts(texts))
        found: list[list[Link]] = [[] for _ in range(len(texts))]
        errors = {}
        answers = concurrently(self._ask, parts, self._settings.connections)
        for part, answer in zip(parts, answers, strict=True):
            if isinstance(answer, str):
                errors[part.document] = answer
            else:
                found[part.document] += answer
        rows = [[] if row in errors else without_overlaps(links) for row, links in enumerate(found)]
        articles, names = self._articles(rows)
        return replace(self._words.annotate(texts), articles=articles, names=names, errors=errors)

    def _ask(self, part: _Part) -> list[Link] | str:
        """The part's links, or why it has none."""
        first = max(part.start - MARGIN, 0)
        text = _NOT_IN_XML.sub(" ", part.text[first : part.start + PART_LENGTH + MARGIN])
        text = text.replace("’", "'")  # As Spotlight does, which would then quote another text.
        try:
            links = self._client.links(text) if _WORD.search(text) else []
        except Refused as refusal:
            return str(refusal)
        return [
            link._replace(start=link.start + first, end=link.end + first)
            for link in links
            if 0 <= link.start + first - part.start < PART_LENGTH
        ]

    def _articles(self, rows: list[list[Link]]) -> tuple[Occurrences, list[str]]:
        links = list(chain.from_iterable(rows))
        nodes, names = numbered([link.title for link in links], self._pack.find_articles)
        weights = np.array([link.score for link in links], np.float32)
        spans = np.array([link[:2] for link in links], np.int32).reshape(-1, 2)
        offsets = offsets_of(np.array(list(map(len, rows)), np.int64))
        return Occurrences(Csr(offsets, nodes, weights), spans), names


def _parts(texts: Strings) -> Iterator[_Part]:
    for document, text in enumerate(texts):
        for start in range(0, len(text), PART_LENGTH):
            yield _Part(document, text, start)


def without_overlaps(links: list[Link]) -> list[Link]:
    """In the order of the text. The longer mention wins, and then the surer one."""
    taken = bytearray(max((link.end for link in links), default=0))
    kept = []
    for link in sorted(links, key=lambda link: (link.start - link.end, -link.score, link)):
        if not any(taken[link.start : link.end]):
            taken[link.start : link.end] = b"\1" * (link.end - link.start)
            kept.append(link)
    return sorted(kept)


def check(settings: SpotlightSettings, pack: Pack) -> str:
    """What `topicwalk doctor` says of a working server."""
    titles = [link.title for link in SpotlightClient(settings).links(PROBE)]
    return f"links {PROBE!r} to {', '.join(titles) or 'nothing'}"
