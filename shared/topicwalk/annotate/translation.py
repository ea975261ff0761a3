"""The mentions of texts in one other language: what stands as it is, and what is translated."""

import numpy as np

from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import NO_WEIGHTS, Csr
from topicwalk.jit import kernel
from topicwalk.languages.glossary import Glossary
from topicwalk.languages.lookup import Reading
from topicwalk.pack import Pack
from topicwalk.strings import frozen
from topicwalk.text.lexicon import LISTED, find_all
from topicwalk.topics.keywords import Keywords


@kernel
def _combined(
    literal: Csr, literal_spans: np.ndarray, rows: np.ndarray, is_english: np.ndarray,
    entries: Csr, spans: np.ndarray, table: Csr,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """The literal mentions of some rows, and then what `table` gives for each of their entries.

    An English node that starts and ends with an entry is a false friend, and is dropped. An
    article has no table, and stays if it has several words, as Los Angeles does.
    """
    room = 0
    for row in rows:
        room += literal.offsets[row + 1] - literal.offsets[row]
    for entry in entries.targets if len(table.targets) else entries.targets[:0]:
        room += table.offsets[entry + 1] - table.offsets[entry]
    offsets, nodes = np.zeros(len(rows) + 1, np.int64), np.empty(room, np.int32)
    weights, places = np.empty(room, np.float32), np.empty((room, 2), np.int32)
    end = 0
    for text in range(len(rows)):
        first, last = entries.offsets[text], entries.offsets[text + 1]
        near = first
        for at in range(literal.offsets[rows[text]], literal.offsets[rows[text] + 1]):
            start, stop, node = literal_spans[at, 0], literal_spans[at, 1], literal.targets[at]
            while near + 1 < last and spans[near, 0] < start:
                near += 1
            far = near
            while len(table.targets) and far + 1 < last and spans[far, 1] < stop:
                far += 1
            translated = near < last and spans[near, 0] == start and spans[far, 1] == stop
            if not (translated and is_english[min(node, len(is_english) - 1)]):
                nodes[end], places[end, 0], places[end, 1] = node, start, stop
                weights[end] = literal.weights[at] if len(literal.weights) else 1
                end += 1
        for at in range(first, last) if len(table.targets) else range(0):
            entry = entries.targets[at]
            for item in range(table.offsets[entry], table.offsets[entry + 1]):
                nodes[end], weights[end] = table.targets[item], entries.weights[at]
                weights[end] *= table.weights[item] if len(table.weights) else 1
                places[end, 0], places[end, 1] = spans[at, 0], spans[at, 1]
                end += 1
        offsets[text + 1] = end
    return offsets, nodes[:end], weights[:end], places[:end]


def _frozen(table: Csr) -> Csr:
    return Csr(*map(frozen, table))


class Translator:
    def __init__(self, glossary: Glossary, pack: Pack, keywords: Keywords, words: bool) -> None:
        self.glossary = glossary
        found = find_all(keywords.lexicon, glossary.best_keys.copy())
        listed = found >= 0
        listed[listed] = keywords.lexicon.flags[found[listed]] & LISTED != 0
        each = Csr(np.arange(len(found) + 1), found)
        nothing, all_or_none = Csr.empty(0), np.array([pack.is_english])
        # For each kind: which nodes are English, and what an entry gives.
        self._kinds = (
            (all_or_none, nothing),
            (
                all_or_none if pack.is_english else pack.are_english(np.arange(pack.words.size)),
                glossary.words if words else nothing,
            ),
            (keywords.in_english, each.where(listed)),
        )

    def translate(self, literal: Mentions, rows: np.ndarray, reading: Reading) -> list[Occurrences]:
        """The articles, words and keywords of those rows."""
        made = []
        for found, (is_english, table) in zip(literal.kinds(), self._kinds, strict=True):
            *nodes, spans = _combined(
                *found, rows, is_english, reading.entries, reading.spans, _frozen(table)
            )
            made.append(Occurrences(Csr(*nodes), spans))
        articles, words, keywords = made
        unweighted = keywords.nodes._replace(weights=NO_WEIGHTS)
        return [articles, words, keywords._replace(nodes=unweighted)]
