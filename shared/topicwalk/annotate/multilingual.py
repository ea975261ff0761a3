"""Telling each text's language, and reading those that are not English through a glossary."""

import functools
from typing import NamedTuple

import numpy as np

from topicwalk.annotate.spans import replaced
from topicwalk.annotate.translation import Translator
from topicwalk.batch import Mentions, Occurrences
from topicwalk.csr import Csr
from topicwalk.language_codes import CODES, IN_ENGLISH, READ, UNTOLD
from topicwalk.languages import lookup, telling
from topicwalk.languages.glossary import open_glossary
from topicwalk.languages.profiles import Guess
from topicwalk.pack import Pack
from topicwalk.strings import Strings
from topicwalk.topics.keywords import Keywords

# A text is in some other language if so many words are unknown, and so few letters are known.
_FEWEST_UNKNOWN, _LEAST_KNOWN = 3, 0.6
_UNMISTAKABLE = ("el", "ja", "ko", "ta", "zh")  # By their scripts.
_LEAST_AGREEMENT = 0.4  # The cosine between two readings' words.
_FEWEST_WORDS = 5  # With fewer, the likelier of two close languages is not given as the language.


class Outcome(NamedTuple):
    """`translated` marks the texts that were read through a glossary.

    `refused` are those whose language is not known, or could not be told.
    """

    mentions: Mentions
    translated: np.ndarray
    refused: np.ndarray


class MultilingualReader:
    def __init__(self, pack: Pack, keywords: Keywords, words: bool) -> None:
        self._pack, self._own = pack, telling.own_language(pack)
        self._translator = functools.cache(
            lambda language: Translator(
                open_glossary(str(CODES[language]), pack), pack, keywords, words
            )
        )

    def read_as(self, language: int, texts: Strings, literal: Mentions) -> Outcome:
        languages = np.full(len(texts), language, np.uint8)
        return self._translated(texts, literal, languages)[0]

    def read(self, texts: Strings, literal: Mentions, rows: np.ndarray, guess: Guess) -> Outcome:
        """`rows` are the texts that are not plainly English, and `guess` is about them."""
        languages = np.full(len(texts), IN_ENGLISH, np.uint8)
        languages[rows] = np.where(guess.evidence > 0, guess.first, self._own)
        outcome, strange = self._translated(texts, literal, languages)
        refused = strange | (languages > len(READ))
        in_doubt = (guess.margin < telling.CLEAR_MARGIN) & (guess.evidence > 0)
        in_doubt &= (guess.first != self._own) & outcome.translated[rows]
        if in_doubt.any():
            rivals = np.zeros_like(languages)
            rivals[rows[in_doubt]] = guess.second[in_doubt]
            other = self._translated(texts, literal, rivals)[0].mentions
            words = (each.words.nodes.take(rows[in_doubt]) for each in (outcome.mentions, other))
            is_short = guess.words[in_doubt] < _FEWEST_WORDS
            doubted = rows[in_doubt][is_short]
            strange[rows[in_doubt]] |= is_short & (_agreement(*words) < _LEAST_AGREEMENT)
            refused |= strange
            languages[doubted] = UNTOLD
        languages[strange] = languages[rows[guess.evidence == 0]] = UNTOLD
        for row in rows[guess.evidence < guess.words].tolist():
            if texts.data[texts.offsets[row] : texts.offsets[row + 1]].max() >= 0xD4 and (
                language := telling.by_script(texts[row])
            ):
                languages[row], refused[row] = language, True
        return outcome._replace(refused=refused)

    def _translated(
        self, texts: Strings, literal: Mentions, languages: np.ndarray
    ) -> tuple[Outcome, np.ndarray]:
        """Also which texts have too many words that their language lacks."""
        translated, strange, refused = np.zeros((3, len(texts)), bool)
        parts: list[tuple[np.ndarray, list[Occurrences]]] = []
        for language in np.flatnonzero(np.bincount(languages)).tolist():
            if IN_ENGLISH < language <= len(READ):
                rows, translator = np.flatnonzero(languages == language), self._translator(language)
                reading = lookup.read(texts, rows, translator.glossary, self._pack)
                strange[rows] = (reading.unknown >= _FEWEST_UNKNOWN) & (
                    reading.known < _LEAST_KNOWN
                )
                strange[rows] &= CODES[language] not in _UNMISTAKABLE
                if self._pack.translates:
                    parts.append((rows, translator.translate(literal, rows, reading)))
                    translated[rows] = True
        articles, words, keywords = [
            replaced(found, [(rows, made[kind]) for rows, made in parts])
            for kind, found in enumerate(literal.kinds())
        ]
        return Outcome(Mentions(articles, words, keywords, languages), translated, refused), strange


def _agreement(first: Csr, second: Csr) -> np.ndarray:
    """For each row, the cosine between its words in two tables. It is 1 if the second has none."""
    keys = [each.sources().astype(np.int64) << 32 | each.targets for each in (first, second)]
    pairs, places = np.unique(np.concatenate(keys), return_inverse=True)
    one, other = (
        np.bincount(own, each.weights if len(each.weights) else None, len(pairs))
        for own, each in zip(np.split(places, [len(keys[0])]), (first, second), strict=True)
    )
    both, ones, others = (
        np.bincount(pairs >> 32, products, first.size)
        for products in (one * other, one * one, other * other)
    )
    return np.where(others > 0, both / np.sqrt(ones * others + 1e-9), 1)
