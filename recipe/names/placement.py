"""Categories for the articles of which only the title is known, and perhaps the editors' section.

Four opinions are weighed. The weights of three are fitted here, on the core articles, whose
categories come from their leads. The table of words was made from those, so its weight is set.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from recipe.judges import CHUNK, in_both, softmax
from recipe.names.catalogue import name_of
from recipe.relations import shares
from recipe.sources import Article
from recipe.taxonomy import Category
from recipe.teacher import Embedder

MOST_CATEGORIES = 3
CLOSE = 0.3  # A further category must have this share of the first one's chance.
SURE = 0.12  # With less for the likeliest category, an article goes under a broader one,
BROAD = 0.5  # which must hold this share of the chances.
WORDS_WEIGHT = 0.5
OBSCURE_PERSON = 0.6  # The trust in a model's reading of a name, if it is not a core article's.
_TEMPERATURE = 0.05
_SECTION_TEMPERATURE = 2.0
_FITTED_ON = 3_000
_LONGEST_NAME = 4
_KINDS, _ANYTHING = {"People": "People", "Geography": "Places"}, "Culture"


class Core(NamedTuple):
    """What the recipe has made of the articles that have leads, and of words.

    `memberships` and `words` are by categories, and `centres` are the categories' embeddings.
    """

    articles: list[Article]
    memberships: sparse.csr_array
    centres: np.ndarray
    word_numbers: dict[str, int]
    words: sparse.csr_array


class Placed(NamedTuple):
    """For each title. `branches` has the chance of each top section, such as People."""

    categories: list[list[str]]
    branches: dict[str, np.ndarray]


class Placer:
    def __init__(
        self,
        titles: list[str],
        sections: dict[str, str],
        core: Core,
        categories: list[Category],
        embedders: tuple[Embedder, Embedder],
    ) -> None:
        self._titles, self._core, self._categories = titles, core, categories
        self._vectors = in_both(embedders, titles)
        self._names, known = np.unique([sections.get(t, "") for t in titles], return_inverse=True)
        self._names, self._known = self._names[1:], known - 1  # The first is no section.
        self._members = shares(_one_hot(self._known, len(self._names)).T.tocsr())
        self._guesser = self._section_guesser()
        headings = in_both(embedders, [name.rpartition(" > ")[2] for name in self._names])
        by_heading = softmax(headings @ core.centres.T, _TEMPERATURE)
        self._in_section = 0.15 * by_heading
        for rows in _chunks(np.flatnonzero(self._known >= 0)):
            alike = softmax(self._vectors[rows] @ core.centres.T, _TEMPERATURE)
            self._in_section += 0.85 * self._members[:, rows] @ alike
        self._branches = self._branch_chances()
        self._by_words, self._by_leads = self._title_words(), self._leads()

    def place(self) -> Placed:
        numbers = {title: number for number, title in enumerate(self._titles)}
        pairs = [(numbers.get(a.title), at) for at, a in enumerate(self._core.articles)]
        rows, cores = np.array([pair for pair in pairs if pair[0] is not None]).T
        truth = self._core.memberships[cores]
        sample = np.flatnonzero(self._known[rows] >= 0)
        sample = sample[:: len(sample) // _FITTED_ON + 1]
        chosen: list[list[int]] = [[] for _ in self._titles]
        above = self._ancestors()
        for listed in (True, False):
            weights = _fitted(self._opinions(rows[sample], listed), shares(truth[sample]).toarray())
            for part in _chunks(np.flatnonzero((self._known >= 0) == listed)):
                opinions, person = (
                    self._opinions(part, listed),
                    self._branches["People"][part, None],
                )
                opinions[0] *= 1 - (1 - OBSCURE_PERSON) * person
                by_words = WORDS_WEIGHT * np.log(self._by_words[part].toarray() + 0.01)
                chances = softmax(np.tensordot(weights, opinions, 1) + by_words, 1)
                for row, own in zip(part, _chosen(chances, above), strict=True):
                    chosen[row] = own or [self._fallback(row)]
        for row, own in zip(rows, np.split(truth.indices, truth.indptr[1:-1]), strict=True):
            more = chosen[row] if self._branches["People"][row] > 0.5 else []  # Not only a trade.
            chosen[row] = sorted(list(dict.fromkeys([*own.tolist(), *more]))[:MOST_CATEGORIES])
        return Placed([[self._categories[c].name for c in own] for own in chosen], self._branches)

    def _fallback(self, row: int) -> int:
        """For an article whose subject cannot be told."""
        name = next((c for top, c in _KINDS.items() if self._branches[top][row] > 0.5), _ANYTHING)
        return [category.name for category in self._categories].index(name)

    def _section_guesser(self) -> tuple[np.ndarray, np.ndarray]:
        """Linear discriminant analysis of the vital articles' titles."""
        listed, means = self._known >= 0, self._members @ self._vectors
        spread = np.cov((self._vectors[listed] - means[self._known[listed]]).T)
        axes = np.linalg.solve(spread + 1e-4 * np.eye(len(spread)), means.T).astype(np.float32)
        sizes = np.log(np.bincount(self._known[listed]), dtype=np.float32)
        return axes, _SECTION_TEMPERATURE * sizes - (means * axes.T).sum(axis=1) / 2

    def _sections(self, rows: np.ndarray, listed: bool) -> np.ndarray:
        if listed:
            return _one_hot(self._known[rows], len(self._names)).toarray()
        axes, biases = self._guesser
        return softmax(self._vectors[rows] @ axes + biases, _SECTION_TEMPERATURE)

    def _branch_chances(self) -> dict[str, np.ndarray]:
        tops = np.array([name.partition(" > ")[0] for name in self._names])
        chances = np.vstack(
            [self._sections(rows, False) for rows in _chunks(np.arange(len(self._known)))]
        )
        listed = np.flatnonzero(self._known >= 0)
        chances[listed] = self._sections(listed, True)
        return {top: chances[:, tops == top].sum(axis=1) for top in set(tops.tolist())}

    def _opinions(self, rows: np.ndarray, listed: bool) -> np.ndarray:
        """Opinions by articles by categories."""
        return np.array(
            [
                self._vectors[rows] @ self._core.centres.T / _TEMPERATURE,
                np.log(self._sections(rows, listed) @ self._in_section + 1e-5),
                np.log(self._by_leads[rows].toarray() + 0.01),
            ],
            np.float32,
        )

    def _title_words(self) -> sparse.csr_array:
        """The categories of a title's words. A qualifier says more than the name before it."""
        numbers, cells = self._core.word_numbers, []
        for row, title in enumerate(self._titles):
            name = name_of(title).partition(", ")[0]
            qualifier = title[len(name) :].strip(" (),")
            is_person = self._branches["People"][row] > 0.5 and name.lower() not in numbers
            of_name = 0.01 if is_person else 0.03 if qualifier else 1
            for text, weight in ((name, of_name), (qualifier, 2)):
                runs = (
                    [text.lower()] if text.lower() in numbers else re.findall(r"\w+", text.lower())
                )
                cells += [(weight / len(runs), row, numbers[r]) for r in runs if r in numbers]
        weights, rows, words = zip(*cells, strict=True)
        shape = len(self._titles), self._core.words.shape[0]
        return sparse.csr_array((weights, (rows, words)), shape, np.float32) @ self._core.words

    def _leads(self) -> sparse.csr_array:
        """The categories of the other articles whose leads have the title."""
        rows, cells = defaultdict(list), set()
        for row, title in enumerate(self._titles):
            rows[" ".join(re.findall(r"\w+", title))].append(row)
        for at, article in enumerate(self._core.articles):
            words = re.findall(r"\w+", article.lead)
            for start in range(1, len(words)):
                for end in range(start + 1, start + _LONGEST_NAME + 1):
                    phrase = " ".join(words[start:end])
                    found = rows.get(phrase[0].upper() + phrase[1:], ())
                    cells.update((row, at) for row in found if self._titles[row] != article.title)
        shape = len(self._titles), len(self._core.articles)
        uses = sparse.csr_array((np.ones(len(cells), np.float32), np.array(sorted(cells)).T), shape)
        return shares(uses, 1) @ shares(self._core.memberships)

    def _ancestors(self) -> sparse.csr_array:
        """Categories by those above them, themselves included."""
        numbers = {category.name: at for at, category in enumerate(self._categories)}
        above = np.eye(len(numbers), dtype=np.float32)
        for at, category in enumerate(self._categories):
            above[at, [numbers[name] for name in category.parents if name in numbers]] = 1
        for _ in range(4):
            above = np.minimum(above @ above, 1)
        return sparse.csr_array(above)


def _chunks(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(CHUNK, len(rows), CHUNK))


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_array:
    rows = np.flatnonzero(columns >= 0)
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns[rows])), (len(columns), width))


def _fitted(opinions: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The weights under which the true categories are likeliest."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(np.tensordot(weights.astype(np.float32), opinions, 1), axis=1)
        slopes = np.tensordot(opinions, np.exp(logs) - truth, 2)
        return -float((logs * truth).sum()) / len(truth), slopes.astype(float) / len(truth)

    found = optimize.minimize(loss, np.full(len(opinions), 0.3), jac=True, tol=1e-3)
    print(f"weights of the opinions: {found.x.round(2)}, loss {found.fun:.2f}")
    return found.x.astype(np.float32)


def _chosen(chances: np.ndarray, above: sparse.csr_array) -> list[list[int]]:
    order = np.argpartition(-chances, range(MOST_CATEGORIES), axis=1)[:, :MOST_CATEGORIES]
    best = np.take_along_axis(chances, order, 1)
    held = chances @ above
    broad = np.where(held >= BROAD, 2 - above.sum(axis=0) / above.shape[0], 0)  # The smallest wins.
    return [
        sorted(own[each >= CLOSE * each[0]].tolist()) if each[0] >= SURE else [int(wider)] * holds
        for own, each, wider, holds in zip(
            order, best, broad.argmax(axis=1), broad.any(axis=1).tolist(), strict=True
        )
    ]
