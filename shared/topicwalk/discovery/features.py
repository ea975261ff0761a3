"""A sample of texts as discovery sees it: their terms, their categories, and a point for each."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicwalk.batch import Categorized, Documents
from topicwalk.csr import Csr
from topicwalk.discovery.terms import Terms, english_terms, own_terms
from topicwalk.language_codes import CODES, IN_ENGLISH, UNTOLD
from topicwalk.options import Options
from topicwalk.pack import Pack
from topicwalk.pack.vectors import unit
from topicwalk.pipeline import Pipeline
from topicwalk.vectorize.specific import weighted_categories
from topicwalk.vectorize.weighed import Weighed

# Beside the word vectors. Fitted by `python -m recipe.fit discovery`.
CATEGORIES_WEIGHT = 0.6
TERMS_WEIGHT = 0.5

_DIMENSIONS = 96
_ONE_LANGUAGE = 0.8  # With a smaller share in the main one, texts would group by their language.
_WHOLE_TITLE = 0.85
_FEWEST_OF_A_LANGUAGE = 20


class Features(NamedTuple):
    """Each table has a row for each text. A text with nothing to go by has the point 0.

    `readable` marks those in the language of the `terms`. `articles` has the pack's ids.
    """

    points: np.ndarray
    vectors: np.ndarray
    terms: Terms
    categories: sparse.csr_array
    articles: Csr
    readable: np.ndarray


def read_features(
    texts: list[str], pack: Pack, language: str | None, random: np.random.Generator
) -> Features:
    pipeline = Pipeline(Options(pack.name, language=language), pack)
    batch = pipeline.categorize(Documents.from_texts(texts))
    weighed, languages = Weighed(batch, pack.vectors), batch.mentions.languages
    told = np.bincount(languages[languages != UNTOLD], minlength=len(CODES))
    main = int(told.argmax())
    is_mixed = (
        pack.translates and pack.vectors.dimensions > 0 and told[main] < _ONE_LANGUAGE * told.sum()
    )
    if is_mixed:
        main, terms = IN_ENGLISH, english_terms(weighed.mentions("words"), pack)
    else:
        terms = own_terms(texts, pack, CODES[main])
    vectors = np.zeros((len(texts), 0), np.float32)
    if pack.vectors.dimensions:
        vectors = unit(weighed.text_vectors.directions.astype(np.float32))
    categories = _categories(batch, pack)
    rarities = np.log(len(texts) / terms.texts.sum(axis=0).clip(1)).astype(np.float32)
    views = [
        (1.0, vectors),
        (CATEGORIES_WEIGHT, _reduced(categories.sqrt(), random)),
        (TERMS_WEIGHT, _reduced(terms.texts * rarities, random)),
    ]
    groups = np.where(is_mixed & (told[languages] >= _FEWEST_OF_A_LANGUAGE), languages, UNTOLD)
    points = np.hstack([np.float32(weight) * _centred(view, groups) for weight, view in views])
    readable = (languages == main) | ((languages == UNTOLD) & (not is_mixed))
    return Features(unit(points), vectors, terms, categories, _written_out(batch, pack), readable)


def _written_out(batch: Categorized, pack: Pack) -> Csr:
    """The articles whose titles the texts spell out. "Watson" alone may be linked wrongly."""
    (nodes, spans), ids = batch.mentions.articles, batch.ids("articles")
    is_whole = spans[:, 1] - spans[:, 0] >= _WHOLE_TITLE * pack.articles.lengths()[ids]
    return Csr(nodes.offsets, ids).where(is_whole)


def _categories(batch: Categorized, pack: Pack) -> sparse.csr_array:
    items, categories = weighted_categories(batch, pack, pack.graph)
    return items.to_scipy(categories.size) @ categories.to_scipy(pack.graph.size)


def _reduced(table: sparse.sparray, random: np.random.Generator) -> np.ndarray:
    """The rows' directions on their principal axes, by a randomized SVD."""
    rows = sparse.csr_array(table, dtype=np.float32)
    used, columns = np.unique(rows.indices, return_inverse=True)
    rows = sparse.csr_array((rows.data, columns, rows.indptr), (rows.shape[0], len(used)))
    rows.data /= np.sqrt(rows.power(2).sum(axis=1)).clip(1e-9).repeat(np.diff(rows.indptr))
    basis = random.standard_normal((rows.shape[0], _DIMENSIONS + 16), np.float32)
    for _ in range(3):
        basis = rows @ (rows.T @ basis)
        squares, axes = np.linalg.eigh(basis.T.astype(np.float64) @ basis)
        real = squares > 1e-9 * squares[-1]
        basis = basis @ (axes[:, real] / np.sqrt(squares[real])).astype(np.float32)
        if not real.any():
            return basis
    across = rows.T @ basis
    squares, axes = np.linalg.eigh(across.T @ across)
    return unit(rows @ (across @ (axes / np.sqrt(squares.clip(1e-9)))[:, -_DIMENSIONS:]))


def _centred(view: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Without what the texts of each group have in common."""
    view, known = view.copy(), view.any(axis=1)
    for group in np.unique(groups[known]):
        rows = known & (groups == group)
        view[rows] -= view[rows].mean(axis=0)
    return unit(view)
