"""The rating study of the thesis's chapter 6: which topics raters are shown, and its key."""

import hashlib
import heapq
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from topicwalk.batch import Documents
from topicwalk.errors import InputError, LimitError, OptionsError
from topicwalk.evaluation.labels import LABEL, label_key
from topicwalk.evaluation.scoring import Skipped, scored_parts, topic_names
from topicwalk.pipeline import Pipeline
from topicwalk.strings import Strings

VERSION = 1
TOP, SHOWN = 3, 5
RANDOM = 0
STEPS = ("not at all", "very little", "somewhat", "to a great extent")
MAX_TEXTS = 200_000  # Their rows just fit on one sheet of Excel.
_CONSONANTS = "bcdfghjklmnpqrst"


class Entry(msgspec.Struct):
    """One text's topics, in the order of the sheet. A rank is 1 to `TOP`, or `RANDOM`."""

    id: str
    label: str
    topics: list[str]
    ranks: list[int]


class _Versioned(msgspec.Struct):
    version: int


class Key(_Versioned):
    """What the raters must not see. `study` starts every item, and ties a sheet to its key."""

    study: str
    seed: int
    pack: str
    method: str
    texts: list[Entry]

    def items(self) -> Iterator[tuple[str, int, int]]:
        """Each row's name, which no spreadsheet takes for a number or a date, and its place."""
        for text, entry in enumerate(self.texts):
            for place in range(len(entry.topics)):
                yield f"{self.study}-{text + 1}-{place + 1}", text, place


def read_key(path: Path) -> Key:
    content = path.read_bytes()
    try:
        if msgspec.json.decode(content, type=_Versioned).version > VERSION:
            raise InputError(f"{path} was written by a newer topicwalk: upgrade")
        key = msgspec.json.decode(content, type=Key)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is not the .key.json file of a rating sheet: {error}") from error
    if key.study != _study(key.texts):
        raise InputError(f"{path} has been changed since it was written: use the original")
    return key


def design_study(
    batches: Iterable[Documents], pipeline: Pipeline, sample: int, seed: int, skipped: Skipped
) -> tuple[Key, Strings]:
    """The key and the texts, for `sample` random texts of each label. 0 takes all.

    Where fewer than three topics have any evidence, random ones fill their places.
    """
    names = topic_names(pipeline)
    if len(names) < 2:
        raise OptionsError("a rating study needs two topics or more; five fill a sheet")
    chance = random.Random(seed)
    documents = _sample(batches, sample, chance, skipped)
    entries = []
    for scored in scored_parts(pipeline, documents):
        part, table = scored.documents, scored.scores
        for row, problem in scored.errors.items():
            raise InputError(f"document {part.ids[row]!r}: {problem}")
        for name, label, scores in zip(part.ids, part.kept[LABEL], table, strict=True):
            ranks = _shown(scores, chance)
            entries.append(Entry(name, label, [names[at] for at in ranks], list(ranks.values())))
    options = pipeline.options
    key = Key(VERSION, _study(entries), seed, options.pack, options.method, entries)
    return key, documents.texts


def _study(entries: list[Entry]) -> str:
    digest = hashlib.sha256(msgspec.json.encode(entries)).digest()
    return "".join(_CONSONANTS[byte % len(_CONSONANTS)] for byte in digest[:6])


def _shown(scores: np.ndarray, chance: random.Random) -> dict[int, int]:
    """Topics in random order, each with its rank."""
    best = [at for at in np.argsort(-scores, kind="stable")[:TOP].tolist() if scores[at] > 0]
    count = min(SHOWN, len(scores))
    others = [at for at in chance.sample(range(len(scores)), count) if at not in best]
    shown = chance.sample((best + others)[:count], count)
    return {at: best.index(at) + 1 if at in best else RANDOM for at in shown}


def _sample(
    batches: Iterable[Documents], size: int, chance: random.Random, skipped: Skipped
) -> Documents:
    """Each text draws a lot, and each label keeps those with the highest."""
    if size < 0:
        raise OptionsError(f"sample must be 0 or more, not {size}")
    kept: defaultdict[str, list[tuple[float, str, str, str]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for documents in batches:
        blank = documents.texts.lengths() == 0
        for row, label in enumerate(documents.kept[LABEL]):
            if blank[row]:
                problem = f"document {documents.ids[row]!r} is empty"
                skipped.add_unreadable(documents.errors.get(row, problem))
                continue
            label = spellings.setdefault(label_key(label), label)
            heap, lot = kept[label], chance.random()
            full = 0 < size <= len(heap)
            if not full or lot > heap[0][0]:
                add = heapq.heapreplace if full else heapq.heappush
                add(heap, (lot, documents.ids[row], documents.texts[row], label))
        if sum(map(len, kept.values())) > MAX_TEXTS:
            raise LimitError(f"a sheet holds {MAX_TEXTS:,} texts: give a smaller --sample")
    drawn = [text for heap in kept.values() for text in heap]
    if not drawn:
        raise skipped.nothing_left("text to rate")
    _, ids, texts, labels = zip(*chance.sample(drawn, len(drawn)), strict=True)
    return Documents(Strings.from_list(ids), Strings.from_list(texts), kept={LABEL: list(labels)})
