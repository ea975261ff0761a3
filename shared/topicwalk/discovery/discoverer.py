"""The one way to find a corpus's topics, for the command line, Python and jobs."""

from collections.abc import Iterable
from html import unescape
from textwrap import shorten

import numpy as np

from topicwalk.batch import Documents
from topicwalk.discovery.clustering import cluster
from topicwalk.discovery.describing import describe_groups
from topicwalk.discovery.features import Features, read_features
from topicwalk.discovery.findings import Discovered, Discovery
from topicwalk.discovery.naming import name_groups
from topicwalk.errors import InputError
from topicwalk.learning.sample import Row, Sample
from topicwalk.options import Options
from topicwalk.pack import Pack, open_pack
from topicwalk.pipeline import Pipeline
from topicwalk.results import DECIMALS
from topicwalk.strings import Strings
from topicwalk.text.markup import without_markup

MOST_TEXTS = (10_000, 8 << 20)  # The sample: so many texts, and so many characters.
FEWEST_TEXTS = 10
_EXAMPLE_CHARACTERS = 200


class Discoverer:
    """Give it any number of texts, and then call `discover`."""

    def __init__(
        self, options: Options, pack: Pack | None = None, count: int | None = None, seed: int = 0
    ) -> None:
        options.check_for_discovery(count)
        self._language = options.language
        self._pack, self._count, self._seed = pack or open_pack(options.pack), count, seed
        self._sample = Sample(seed, *MOST_TEXTS, numbers=False)

    def add_documents(self, batches: Iterable[Documents]) -> None:
        for documents in batches:
            for name, text in zip(documents.ids, documents.texts, strict=True):
                self._sample.add(name, text)

    def discover(self) -> Discovery:
        rows = list(self._sample.rows().values())
        self._check_enough(len(rows))
        texts, random = [row.text for row in rows], np.random.default_rng(abs(self._seed))
        features = read_features(texts, self._pack, self._language, random)
        known = features.points.any(axis=1)
        self._check_enough(int(known.sum()))
        groups = np.full(len(rows), -1)
        groups[known] = cluster(features.points[known], self._count, random)
        sampled = sum(row.copies for row in rows)
        found = Discovery(self._topics(groups, features, texts), self._sample.seen, sampled)
        return self._measured(found, rows)

    def _check_enough(self, size: int) -> None:
        if size < (least := max(FEWEST_TEXTS, 2 * (self._count or 0))):
            raise InputError(
                f"finding {self._count or 'the'} topics takes at least {least:,} different texts "
                f"with words that say something, and there are {size:,}"
            )

    def _topics(self, groups: np.ndarray, features: Features, texts: list[str]) -> list[Discovered]:
        names = name_groups(groups, features, self._pack)
        return [
            Discovered(name, 0, 0.0, words, keywords, _excerpts([texts[at] for at in examples]))
            for name, (words, keywords, examples) in zip(
                names, describe_groups(groups, features), strict=True
            )
        ]

    def _measured(self, found: Discovery, rows: list[Row]) -> Discovery:
        """Sizes are what classifying with the topics gives."""
        options = Options(self._pack.name, found.content(), language=self._language)
        documents = Documents.from_texts(row.text for row in rows)
        (scores,), _ = Pipeline(options, self._pack).measure(documents, "score")
        copies = np.array([row.copies for row in rows])
        sizes = np.bincount(scores.argmax(axis=1), copies * scores.any(axis=1), len(found.topics))
        for topic, share in zip(found.topics, (sizes / found.sampled).tolist(), strict=True):
            topic.documents, topic.share = round(share * found.texts), round(share, DECIMALS)
        found.topics.sort(key=lambda topic: -topic.share)
        return found


def _excerpts(texts: list[str]) -> list[str]:
    """The start of each, on one line and without markup."""
    found = []
    for text in without_markup(Strings.from_list(texts)):
        line = " ".join("".join(c if c.isprintable() else " " for c in unescape(text)).split())
        cut = shorten(line, _EXAMPLE_CHARACTERS, placeholder=" …")
        found.append(cut if len(cut) > 2 else line[:_EXAMPLE_CHARACTERS])
    return list(filter(None, found))
