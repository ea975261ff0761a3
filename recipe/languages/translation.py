"""Gives each word of a language its likeliest English words."""

import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipe.languages.reader import LAYERS, WordReader
from recipe.languages.spelling import folds_of
from recipe.languages.words import listed_words, zipfs
from recipe.vocabulary import foreignness
from topicwalk.languages.tables import ITSELF, SHARE_STEPS, ZIPF_STEPS, GlossaryTable
from topicwalk.pack.npz import load_columns, save_columns
from topicwalk.pack.vectors import VectorTable, unit
from topicwalk.text.function_words import ENGLISH

# Fitted by `python -m recipe.fit glossaries`.
TEMPERATURE = 0.05  # A translation that is less alike by this much counts 1/e as much.
FREQUENCY_GAP = 0.077  # The likeness lost for each power of ten between the words' frequencies.
SURE_LIKENESS = 0.6  # A word whose best translation is less alike counts less,
DOUBT_POWER = 1.5  # by this power of the ratio.
COMMONEST_WEIGHT = 0.19  # Of a word as common as "the".

TARGETS = 50_000
TRANSLATIONS = 4
LEAST_SHARE = 0.13
DIMENSIONS, WHITENING = 256, 0.1
SPELLING = 0.3  # How much of its English namesake is taken out of a word, to leave its own sense.
# A short word that English has too may be a false friend, so it proves less by itself.
SHORT_NAMESAKE, NAMESAKE_WEIGHT = 6, 0.5
QUOTED = 1.4  # A word that is rarer than in English by this many powers of ten is an English one.
_CANDIDATES = 16
_COMMONEST = 5.5, 6.5
_MOSTLY_FOREIGN = 10
_OWN_WORD = 0.06  # The likeness that a namesake loses for each power of ten by which it is rarer.
_CORRECTIONS = Path(__file__).with_name("corrections")


class _Neighbours(NamedTuple):
    """`namesakes` are among all English words or -1, and `nearest` among the targets."""

    words: list[str]
    namesakes: np.ndarray
    own_likeness: np.ndarray
    nearest: np.ndarray
    likeness: np.ndarray


class GlossaryMaker:
    def __init__(self, vectors: VectorTable, cache: Path) -> None:
        single = [w for w, zipf in zip(vectors.words, vectors.frequencies, strict=True) if zipf > 0]
        spellings = {word.lower(): word for word in [*single, *ENGLISH]}
        self._spellings, self._reader = list(spellings.values()), WordReader(cache)
        self._cache = cache
        self._numbers = {word: number for number, word in enumerate(spellings)}
        self._zipfs = np.array([zipfs("en").get(word, 1.5) for word in spellings], np.float32)
        native = [
            foreignness(word) < _MOSTLY_FOREIGN or (len(word) > 2 and word == own and zipf > 3.3)
            for (word, own), zipf in zip(spellings.items(), self._zipfs, strict=True)
        ]
        commonest = np.argsort(-self._zipfs * native, kind="stable")[:TARGETS]
        self._targets = np.sort(commonest)
        self.english = [self._spellings[number] for number in self._targets]
        self._places = {word.lower(): place for place, word in enumerate(self.english)}

    @cached_property
    def _space(self) -> tuple[np.ndarray, np.ndarray]:
        """The axes on which words are compared, and all English words on them."""
        vectors = _centred(self._reader.vectors(self._spellings, "en"))
        variances, axes = np.linalg.eigh(vectors[self._targets].T @ vectors[self._targets])
        axes = (axes / variances.clip(1e-3) ** WHITENING)[:, : -DIMENSIONS - 1 : -1]
        return axes, unit(vectors @ axes)

    def neighbours(self, language: str) -> _Neighbours:
        """The slow part, so it is kept."""
        words = sorted(listed_words(language))
        inputs = repr((words, self._spellings, LAYERS, TARGETS, DIMENSIONS, WHITENING, SPELLING))
        path = self._cache / f"neighbours-{language}-{zlib.crc32(inputs.encode()):08x}.npz"
        if not path.exists():
            save_columns(
                draft := path.with_suffix(".draft"), self._nearest(words, language)._asdict()
            )
            draft.replace(path)
        return _Neighbours(**load_columns(path, texts=("words",)))

    def _nearest(self, words: list[str], language: str) -> _Neighbours:
        import torch

        axes, english = self._space
        vectors = unit(_centred(self._reader.vectors(words, language)) @ axes)
        namesakes = np.array([self._numbers.get(word, -1) for word in words])
        same = english[namesakes] * (namesakes >= 0)[:, None]
        own_likeness = (vectors * same).sum(axis=1)
        vectors = unit(vectors - SPELLING * own_likeness[:, None] * same)
        targets = torch.from_numpy(english[self._targets].T.copy())
        found = [
            torch.topk(part @ targets, _CANDIDATES) for part in torch.tensor(vectors).split(500)
        ]
        likeness, nearest = (torch.cat(each).numpy() for each in zip(*found, strict=True))
        return _Neighbours(words, namesakes, (vectors * same).sum(axis=1), nearest, likeness)

    def table(self, language: str, near: _Neighbours) -> GlossaryTable:
        own = np.array([zipfs(language)[word] for word in near.words], np.float32)
        numbers, has_namesake = self._targets[near.nearest], near.namesakes >= 0
        likeness = near.likeness - FREQUENCY_GAP * np.abs(self._zipfs[numbers] - own[:, None])
        likeness[numbers == near.namesakes[:, None]] = -1
        excess = own - np.array([zipfs("en").get(word, 1.5) for word in near.words])
        itself = np.where(has_namesake, near.own_likeness - _OWN_WORD * excess.clip(0), -1)
        places = np.array([self._places.get(word, ITSELF) for word in near.words])
        likeness, places = np.c_[itself, likeness], np.c_[places, near.nearest]
        order = np.argsort(-likeness, axis=1, kind="stable")[:, :TRANSLATIONS]
        likeness, places = (np.take_along_axis(each, order, 1) for each in (likeness, places))

        shares = np.exp((likeness - likeness[:, :1]) / TEMPERATURE)
        shares *= shares >= LEAST_SHARE * shares.sum(axis=1, keepdims=True)
        shares /= shares.sum(axis=1, keepdims=True)
        sureness = (near.likeness[:, 0] / SURE_LIKENESS).clip(0, 1) ** DOUBT_POWER
        shares *= (sureness * np.interp(own, _COMMONEST, [1, COMMONEST_WEIGHT]))[:, None]
        is_short = np.array([len(word) <= SHORT_NAMESAKE for word in near.words])
        is_plain = np.array([word.islower() for word in self._spellings])[near.namesakes]
        doubtful = is_short & has_namesake & (is_plain | (excess > 1)) & (order[:, 0] == 0)
        shares[doubtful] *= NAMESAKE_WEIGHT / shares[doubtful].sum(axis=1, keepdims=True).clip(0.7)
        steps = np.round(shares * SHARE_STEPS).astype(np.uint8)
        stands = (order[:, 0] == 0) & ~doubtful | (excess < -QUOTED)
        places[stands], steps[stands] = ITSELF, [SHARE_STEPS, *[0] * (TRANSLATIONS - 1)]
        self._correct(language, near.words, places, steps)
        places[:, 1:][steps[:, 1:] == 0] = 0
        frequencies = np.round(own * ZIPF_STEPS).astype(np.uint8)
        folds = folds_of(language)
        return GlossaryTable(near.words, frequencies, places.astype("<u2"), steps, folds)

    def _correct(
        self, language: str, words: list[str], places: np.ndarray, steps: np.ndarray
    ) -> None:
        rows = {word: row for row, word in enumerate(words)}
        for word, meanings in corrections(language).items():
            if word in rows:
                places[rows[word], : len(meanings)] = [self._places[each] for each in meanings]
                steps[rows[word]] = 0
                steps[rows[word], : len(meanings)] = round(
                    SHARE_STEPS * NAMESAKE_WEIGHT / len(meanings)
                )


def corrections(language: str) -> dict[str, list[str]]:
    """Items such as `gift=poison/toxin`, for the words that the model takes for English ones."""
    path = _CORRECTIONS / f"{language}.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    items = (item.split("=") for line in lines if line[:1] != "#" for item in line.split())
    return {word: meanings.split("/") for word, meanings in items}


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all words of the language share."""
    vectors = unit(vectors)
    return unit(vectors - vectors.mean(axis=0))
