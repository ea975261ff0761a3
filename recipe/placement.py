"""From the teachers' opinions to the categories of each word and article."""

import numpy as np
from scipy import sparse, special

from recipe.entries import Entries, Entry
from recipe.judges import CHUNK, Expectation, Likeness, largest, softmax
from recipe.relations import Relations, scaled, shares
from recipe.taxonomy import Category
from recipe.vocabulary import zipf
from recipe.wordnet import WordNet

# The shares of the opinions on a word's categories. Fitted by `python -m recipe.fit words`.
EXPECTED = 0.33
ALIKE = 0.15
LISTED = 0.17
IN_LEADS = 0.15
IN_DEFINITIONS = 0.14
NAMED = 0.07
ALIKE_TEMPERATURE = 0.08
EXPECTED_TEMPERATURE = 0.8
FEW_USES = 2.0  # A word with this many uses gets half of their share.
FORM_OF_TERM = 0.8
USUAL_EXPECTATION = 4.0

# The log odds that a word is telling. Fitted by `python -m recipe.fit words`.
BASE_ODDS = -1.0
PER_LIKENESS = 1.6
PER_EXPECTATION = 0.18
PER_SHARPNESS = 1.2
PER_LISTING = 0.33
PER_ZIPF = -0.41
AS_PHRASE = 0.77
AS_NAME = -0.55
AS_VERB = -0.77
AS_ADVERB = -0.85

# How many categories are kept from each Zipf frequency on. The table's size sets these.
KEPT_CATEGORIES = {0.0: 5, 2.5: 10, 3.2: 24, 3.8: 80}
KEPT_FOR_PHRASES = 6
SILENT_BELOW = 0.08
WEIGHT_STEPS_PER_HALVING = 2  # Few distinct figures compress well.

MOST_ARTICLE_CATEGORIES = 3
# Fitted by `python -m recipe.fit words`.
ARTICLE_MARGIN = 0.06
TITLE_IS_TERM = 0.08
TITLE_IS_NAME = 0.3


class WordPlacer:
    def __init__(
        self,
        entries: Entries,
        relations: Relations,
        likeness: Likeness,
        expectations: list[Expectation],
        wordnet: WordNet,
    ) -> None:
        self._entries, self._relations, self._wordnet = entries, relations, wordnet
        self._likeness, self._expectations = likeness, expectations
        inherited = FORM_OF_TERM * shares(relations.form_of) @ relations.listed_in
        self._listed = (relations.listed_in + inherited).minimum(1)

    def weights(self) -> sparse.csr_array:
        """Entries by categories. A row adds up to how telling the entry is."""
        starts = range(0, len(self._entries), CHUNK)
        ends = [*starts[1:], len(self._entries)]
        return sparse.vstack(list(map(self._chunk, map(slice, starts, ends))), format="csr")

    def _chunk(self, rows: slice) -> sparse.csr_array:
        entries, relations, likeness = self._entries[rows], self._relations, self._likeness
        cosines = likeness.entries[rows] @ likeness.categories.T
        alike = softmax(cosines, ALIKE_TEMPERATURE)
        known, figures = self._expected(rows)
        expected, highest = alike.copy(), np.full(len(entries), USUAL_EXPECTATION)
        expected[known] = softmax(figures, EXPECTED_TEMPERATURE)
        highest[known] = figures.max(axis=1)
        in_articles = IN_LEADS * shares(relations.used_in_lead[rows], FEW_USES)
        in_articles += NAMED * shares(relations.name_of[rows])
        in_definitions = IN_DEFINITIONS * shares(relations.used_in_definition[rows], FEW_USES)
        attested = (
            LISTED * shares(self._listed[rows])
            + in_articles @ likeness.article_categories
            + in_definitions @ likeness.definition_categories
        )
        chances = EXPECTED * expected + ALIKE * alike + attested.toarray()
        chances /= chances.sum(axis=1, keepdims=True)

        strengths = special.expit(
            np.array([self._leaning(entry) for entry in entries])
            + PER_LIKENESS * cosines.max(axis=1)
            + PER_EXPECTATION * highest
            + PER_SHARPNESS * np.linalg.norm(chances, axis=1)
            + PER_LISTING * np.log1p(self._listed[rows].sum(axis=1))
        )
        strengths[(strengths < SILENT_BELOW) | [e.is_function_word for e in entries]] = 0
        kept = largest(chances, np.array([_room(entry) for entry in entries]))
        return _rounded(scaled(shares(kept), strengths))

    def _expected(self, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        """The entries that a language model knows, and the models' mean figures for them."""
        sums = np.zeros((rows.stop - rows.start, len(self._likeness.categories)), np.float32)
        counts = np.zeros(len(sums))
        for expectation in self._expectations:
            known, figures = expectation.of(rows)
            sums[known] += figures
            counts[known] += 1
        known = np.flatnonzero(counts)
        return known, sums[known] / counts[known, None]

    def _leaning(self, entry: Entry) -> float:
        """Log odds of being telling, from the kind of word alone."""
        lemmas = [entry.text, *(self._entries[number].text for number in entry.lemmas)]
        parts = self._wordnet.parts_of_speech(lemmas)
        return (
            BASE_ODDS
            + PER_ZIPF * float(np.clip(zipf(entry.text), 1.5, 7))
            + AS_PHRASE * entry.is_phrase
            + AS_NAME * (not entry.spelling.islower())
            + AS_VERB * parts["v"]
            + AS_ADVERB * parts["r"]
        )


def article_categories(
    entries: Entries, categories: list[Category], relations: Relations, likeness: Likeness
) -> sparse.csr_array:
    """Articles by categories: the likeliest category, and up to two that come close."""
    scores = likeness.articles @ likeness.categories.T
    scores += TITLE_IS_TERM * (relations.name_of.T @ relations.listed_in).minimum(1).toarray()
    for number, category in enumerate(categories):
        scores[entries[entries.numbers[category.name.lower()]].articles, number] += TITLE_IS_NAME
    close = scores >= scores.max(axis=1, keepdims=True) - ARTICLE_MARGIN
    return largest(scores + 1, np.minimum(close.sum(axis=1), MOST_ARTICLE_CATEGORIES))


def _room(entry: Entry) -> int:
    if entry.is_phrase:
        return KEPT_FOR_PHRASES
    return max(count for least, count in KEPT_CATEGORIES.items() if zipf(entry.text) >= least)


def _rounded(weights: sparse.csr_array) -> sparse.csr_array:
    weights.eliminate_zeros()
    steps = np.round(np.log2(weights.data) * WEIGHT_STEPS_PER_HALVING)
    weights.data = 2 ** (steps / WEIGHT_STEPS_PER_HALVING)
    return weights
