"""The teachers' opinions on which categories an entry, an article or a definition belongs to."""

import random
from functools import partial

import numpy as np
from scipy import sparse

from recipe.entries import Entries
from recipe.relations import Relations, scaled, shares
from recipe.sources import Article
from recipe.taxonomy import Category
from recipe.teacher import Embedder, Predictor
from recipe.vocabulary import zipf
from topicwalk.pack.vectors import unit

LARGE_MODEL, SMALL_MODEL = "all-mpnet-base-v2", "all-MiniLM-L6-v2"
LANGUAGE_MODELS = {
    "openai-community/gpt2": "I have a question about the new one, and how to use a",
    "HuggingFaceTB/SmolLM2-135M-Instruct": (
        "They said that the two of them can be the first to get a"
    ),
}
# Fitted by `python -m recipe.fit words`.
SMALL_MODEL_WEIGHT = 0.6
RELATIVE_WEIGHT = 0.5  # Of a form's lemma, and of the article that a name stands for.
DESCRIPTION_WEIGHT = 0.6  # Of a category read as one text, beside the mean of its terms.
TEXT_TEMPERATURE = 0.05

CATEGORIES_OF_A_TEXT = 16
COMMON_WORDS = 8000
CHUNK = 8000


class Likeness:
    """What the embedding models find alike. A category lies at the centre of its terms."""

    def __init__(
        self,
        entries: Entries,
        categories: list[Category],
        articles: list[Article],
        relations: Relations,
        embedders: tuple[Embedder, Embedder],
    ) -> None:
        small = embedders[1]
        both = partial(in_both, embedders)
        # The plural of a phrase is not worth a reading of its own.
        texts = [entries[e.lemmas[0]].text if e.lemmas and e.is_phrase else e.text for e in entries]
        descriptions = [f"{c.name}: {', '.join(c.terms)}" for c in categories]
        self.articles = both([article.summary for article in articles])
        alone = both(texts)
        relatives = shares(relations.form_of) @ alone + shares(relations.name_of) @ self.articles
        self.entries = unit(alone + RELATIVE_WEIGHT * relatives)

        terms = _term_weights(entries, relations.listed_in)
        self.categories = unit(unit(terms @ self.entries) + DESCRIPTION_WEIGHT * both(descriptions))
        self.article_categories = _placed(self.articles, self.categories)
        # There are too many definitions for the large model.
        centres = unit(terms @ _centred(small.embed(texts))) + _centred(small.embed(descriptions))
        definitions = _centred(small.embed(relations.definitions))
        self.definition_categories = _placed(definitions, unit(centres))


class Expectation:
    """How much more a language model expects a word under a category than under the others.

    It is known for the words that are one token, and counted in standard deviations.
    """

    def __init__(self, entries: Entries, categories: list[Category], predictor: Predictor) -> None:
        subjects = [(c.name, random.Random(0).sample(c.terms, len(c.terms))) for c in categories]
        states = predictor.expectations(subjects)
        states -= states.mean(axis=0)
        self._known, words = predictor.words([entry.text for entry in entries])
        self._words = words - words[:COMMON_WORDS].mean(axis=0)
        self._states = states / (self._words[:COMMON_WORDS] @ states.T).std(axis=0)[:, None]

    def of(self, rows: slice) -> tuple[np.ndarray, np.ndarray]:
        """The known ones among these entries, counted from the first, and their figures."""
        inside = (self._known >= rows.start) & (self._known < rows.stop)
        return self._known[inside] - rows.start, self._words[inside] @ self._states.T


def in_both(embedders: tuple[Embedder, Embedder], texts: list[str]) -> np.ndarray:
    """The large and the small model's vectors, side by side."""
    large, small = (_centred(embedder.embed(texts)) for embedder in embedders)
    return unit(np.hstack([large, SMALL_MODEL_WEIGHT * small]))


def softmax(scores: np.ndarray, temperature: float) -> np.ndarray:
    powers = np.exp((scores - scores.max(axis=1, keepdims=True)) / np.float32(temperature))
    return powers / powers.sum(axis=1, keepdims=True)


def largest(values: np.ndarray, counts: np.ndarray) -> sparse.csr_array:
    """Only the largest values of each row, as many as its count says."""
    most = int(counts.max())
    ranked = -np.sort(np.partition(-values, most, axis=1)[:, :most], axis=1)
    least = np.take_along_axis(ranked, counts[:, None] - 1, axis=1)
    return sparse.csr_array(np.where(values >= least, values, 0))


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all texts of one kind have in common."""
    return unit(vectors - vectors.mean(axis=0))


def _term_weights(entries: Entries, listed_in: sparse.csr_array) -> sparse.csr_array:
    """Categories by entries. Common terms, and those of many categories, define a category less."""
    rarity = np.clip((7 - np.array([zipf(entry.text) for entry in entries])) / 4, 0.03, 1)
    weights = rarity / np.sqrt(np.maximum(listed_in.sum(axis=1), 1))
    return shares(scaled(listed_in, weights).T.tocsr())


def _placed(texts: np.ndarray, categories: np.ndarray) -> sparse.csr_array:
    parts = []
    for start in range(0, len(texts), CHUNK):
        chances = softmax(texts[start : start + CHUNK] @ categories.T, TEXT_TEMPERATURE)
        parts.append(largest(chances, np.full(len(chances), CATEGORIES_OF_A_TEXT)))
    return sparse.vstack(parts, format="csr")
