"""Word vectors whose weighted sum imitates the large model's vector of a sentence.

Each word is read alone by that model and by WordLlama. One linear map of those two readings is
fitted to the model's vectors of WordNet's example sentences.
"""

import re
from pathlib import Path

import numpy as np
from scipy import sparse

from recipe.teacher import Embedder
from recipe.vocabulary import zipf
from topicwalk.pack.vectors import DIMENSIONS, VectorTable, unit

# Fitted by `python -m recipe.fit vectors`.
LLAMA_WEIGHT = 0.45  # Of WordLlama's reading, which is also kept beside the map's.
WHITENING = 0.1  # The power of its variance by which each axis is divided.
HALF_WEIGHT_FREQUENCY = 0.0003  # A word this frequent counts half, before the root is taken.
IDIOM_PARTS = 0.7  # How much of the sum of its words an idiom keeps.

RIDGE = 1.0
SENTENCE_WORDS = range(3, 17)
COMMON = 3.0  # The Zipf frequency from which a word shapes the axes, and is kept more exactly.
STEPS_PER_DEVIATION = {True: 2.5, False: 1.4}  # For common words and others. They set the size.
LIGHTEST = 0.15  # A word of less weight, such as "the", gets no vector.
IDIOM_BELOW = 0.78  # A phrase less like the sum of its words gets a vector of its own.
_TOKEN = re.compile(r"[^\W_]+?n't\b|[^\W_]+")


class VectorMaker:
    def __init__(self, words: list[str], sentences: list[str], embedder: Embedder) -> None:
        self._words, self._texts = words, [word.lower() for word in words]
        self._single = np.array([len(_TOKEN.findall(text)) == 1 for text in self._texts])
        self._zipf = np.array(list(map(zipf, self._texts)), np.float32)
        self._common = self._single & (self._zipf > COMMON)
        llama = _llama_sums(self._texts)
        self._llama_lengths = np.linalg.norm(llama, axis=1)
        self._llama = unit(llama - llama[self._common].mean(axis=0))
        alone = embedder.embed(self._texts)
        readings = np.hstack([unit(alone - alone[self._common].mean(axis=0)), self._llama])

        sentences = [text for text in sentences if len(text.split()) in SENTENCE_WORDS]
        sums = self._counts(sentences) @ sparse.diags_array(self._weights()) @ readings
        sums /= np.linalg.norm(sums, axis=1, keepdims=True) + 0.2
        wanted = embedder.embed(sentences)
        ridge = RIDGE * np.eye(sums.shape[1], dtype=np.float32)
        mapping = np.linalg.solve(sums.T @ sums + ridge, sums.T @ (wanted - wanted.mean(axis=0)))
        self._mapped = unit(readings @ mapping)

    def table(self) -> VectorTable:
        both = np.hstack([self._mapped, np.float32(LLAMA_WEIGHT) * self._llama])
        variances, axes = np.linalg.eigh(both[self._common].T @ both[self._common])
        vectors = unit(both @ (axes / variances.clip(1e-6) ** WHITENING)[:, : -DIMENSIONS - 1 : -1])
        weights = self._weights()
        usual = unit((self._single * weights * 10**self._zipf) @ vectors)  # In every text.
        vectors = unit(vectors - np.outer(vectors @ usual, usual))

        weights[weights < LIGHTEST] = 0
        sums = self._counts(self._texts) @ (vectors * weights[:, None])
        weights = np.where(self._single, weights, np.linalg.norm(sums, axis=1))
        idioms = (unit(sums) * vectors).sum(axis=1) < IDIOM_BELOW
        vectors = unit(vectors + np.float32(IDIOM_PARTS) * unit(sums))
        kept = np.flatnonzero((weights > 0) & (self._single | idioms))
        steps = np.where(self._common, STEPS_PER_DEVIATION[True], STEPS_PER_DEVIATION[False])
        values = np.round(vectors * (steps * DIMENSIONS**0.5)[:, None]).astype(np.int8)
        words = [self._words[number] for number in kept]
        return VectorTable(words, values[kept], weights[kept], (self._single * self._zipf)[kept])

    def _weights(self) -> np.ndarray:
        """From how rare a word is, and from the length that WordLlama has learned for it."""
        rarity = HALF_WEIGHT_FREQUENCY / (HALF_WEIGHT_FREQUENCY + 10 ** (self._zipf - 9))
        weights = np.sqrt(rarity * self._llama_lengths)
        return weights / np.median(weights[self._common])

    def _counts(self, texts: list[str]) -> sparse.csr_array:
        """Texts by the single words."""
        numbers = {self._texts[number]: number for number in np.flatnonzero(self._single)}
        rows = [
            [numbers[w] for w in _TOKEN.findall(text.lower()) if w in numbers] for text in texts
        ]
        return _counted(rows, len(self._texts))


def _llama_sums(texts: list[str]) -> np.ndarray:
    """The sum of each text's tokens. WordLlama tells letter case apart, so both are averaged."""
    import wordllama

    model = wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )
    model.tokenizer.no_padding()
    counts = []
    for spellings in (texts, [text.title() for text in texts]):
        encoded = model.tokenizer.encode_batch(spellings, add_special_tokens=False)
        counts.append(_counted([each.ids for each in encoded], len(model.embedding)))
    return (counts[0] + counts[1]) @ model.embedding.astype(np.float32) / 2


def _counted(rows: list[list[int]], width: int) -> sparse.csr_array:
    offsets, columns = np.cumsum([0, *map(len, rows)]), [column for row in rows for column in row]
    return sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, offsets), (len(rows), width)
    )
