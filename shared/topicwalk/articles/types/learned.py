"""The method `learned`: a linear SVM for each type, over the spelling of a page's categories."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from topicwalk.articles import logistic, spelling
from topicwalk.articles.answers import Type
from topicwalk.articles.pages import Page
from topicwalk.articles.types.splits import folds
from topicwalk.articles.types.vectors import add_margins, find_reasons, page_features, vectorize
from topicwalk.csr import Csr
from topicwalk.extras import require
from topicwalk.text.index import Numbering

MAX_EXAMPLES = 300_000
# Common nouns say what a thing is, where proper names say only what it has to do with.
_EMPHASIS = {
    spelling.LOWER_WORD: 1.5,
    spelling.HEAD: 1.5,
    spelling.DECADE: 2.0,
    spelling.SHAPE: 0.5,
    spelling.ENDING: 0.5,
}
_SMALLEST_WEIGHT = 0.005
_CALIBRATION_PAGES = 1_500
_UNCALIBRATED = np.array([1.0, 2.0, 0.0])
_CELLS = 1 << 18  # Pages times types in one step, which keeps the margins in the cache.


@dataclass(frozen=True, eq=False)
class Learned:
    """`weights` has a row for each of `keys`. `calibration` turns margins into chances."""

    types: list[str]
    multi_label: bool
    keys: np.ndarray
    rarity: np.ndarray
    weights: Csr
    calibration: np.ndarray

    @staticmethod
    def train(pages: Sequence[Page]) -> Learned:
        pages = thinned(pages)
        return replace(_fit(pages), calibration=_calibrate(pages))

    @cached_property
    def vocabulary(self) -> Numbering:
        vocabulary = Numbering()
        vocabulary.add(self.keys)
        return vocabulary

    def margins(self, vectors: Csr) -> np.ndarray:
        margins = np.zeros((vectors.size, len(self.types)), np.float32)
        add_margins(vectors, self.weights, margins)
        return margins

    def rank(self, pages: Sequence[Sequence[str]], top: int, explain: bool) -> list[list[Type]]:
        """The `top` types of each page. With 0, those that it more likely has than not, or one."""
        step = max(1, _CELLS // len(self.types))
        parts = (pages[start : start + step] for start in range(0, len(pages), step))
        return [types for part in parts for types in self._rank(part, top, explain)]

    def _rank(self, pages: Sequence[Sequence[str]], top: int, explain: bool) -> list[list[Type]]:
        hashed = page_features(pages, self.vocabulary, grow=False)
        vectors = vectorize(hashed, self.rarity)
        margins = self.margins(vectors)
        order = _best(margins, top or (len(self.types) if self.multi_label else 1))
        scores = logistic.chances(_standing(margins, order), self.calibration)
        wanted = np.full(order.shape, True) if top else scores >= 0.5
        wanted[:, 0] = True
        wanted[vectors.lengths() == 0] = False
        answers = np.column_stack([np.nonzero(wanted)[0], order[wanted]])

        owners = answers[:, 0].tolist()
        names = [self.types[type_] for type_ in answers[:, 1].tolist()]
        types = list(map(Type, names, scores[wanted].round(4).tolist()))
        if explain:
            reasons = np.full((len(answers), 3), -1, np.int32)
            find_reasons(hashed, self.rarity, self.weights, answers, reasons)
            for type_, page, positions in zip(types, owners, reasons.tolist(), strict=True):
                type_.categories = [pages[page][at] for at in positions if at >= 0]
        ranked: list[list[Type]] = [[] for _ in pages]
        for page, type_ in zip(owners, types, strict=True):
            ranked[page].append(type_)
        return ranked


def _best(margins: np.ndarray, count: int) -> np.ndarray:
    if count == 1:
        return margins.argmax(1)[:, None]
    return np.argsort(-margins, 1, kind="stable")[:, :count]


def _standing(margins: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For the types in `order`, best first: the margin, and its lead over the best other type."""
    own = np.take_along_axis(margins, order, 1)
    others = margins.copy()
    np.put_along_axis(others, order[:, :1], -2, 1)
    lead = own - own[:, :1]
    lead[:, 0] = own[:, 0] - others.max(1)
    return np.stack([own, lead], -1)


def _labels(pages: Sequence[Page], types: list[str]) -> Csr:
    """The pages of each type."""
    numbers = {name: number for number, name in enumerate(types)}
    pairs = [(numbers.get(name, -1), at) for at, page in enumerate(pages) for name in page.types]
    known = np.array([pair for pair in pairs if pair[0] >= 0], np.int32).reshape(-1, 2)
    return Csr.from_pairs(known[:, 0], known[:, 1], len(types))


def _fit(pages: Sequence[Page]) -> Learned:
    vocabulary = Numbering()
    hashed = page_features([page.categories or () for page in pages], vocabulary, grow=True)
    width = len(vocabulary)
    seen = np.bincount(vectorize(hashed, np.ones(width, np.float32)).targets, minlength=width)
    # A feature that was seen once is rare, but is as likely to be an accident.
    rarity = (np.log((1 + len(pages)) / (1 + seen)) + 1) ** 0.75 * seen / (seen + 1)
    rarity = rarity.astype(np.float32)
    for kind, emphasis in _EMPHASIS.items():
        rarity[spelling.kinds_of(vocabulary.index.keys) == kind] *= emphasis
    types = sorted({name for page in pages for name in page.types})
    weights = _separate(vectorize(hashed, rarity), width, _labels(pages, types))
    multi_label = any(len(page.types) > 1 for page in pages)
    return Learned(types, multi_label, vocabulary.index.keys, rarity, weights, _UNCALIBRATED)


def _separate(vectors: Csr, width: int, labels: Csr) -> Csr:
    """One type at a time, so that memory holds only the weights that are kept."""
    svm = require("sklearn.svm", "articles")
    table = vectors.to_scipy(width).astype(np.float64)
    features, types, values = [], [], []
    for type_ in range(labels.size):
        members = np.zeros(vectors.size, np.int8)
        members[labels.row(type_)] = 1
        if members.all():
            weights = table.mean(0)
        else:
            boost = np.sqrt(labels.lengths().mean() / members.sum())
            machine = svm.LinearSVC(
                dual=True, tol=0.05, fit_intercept=False, class_weight={1: boost}, random_state=0
            )
            with warnings.catch_warnings(action="ignore"):  # Stopping early does no harm.
                weights = machine.fit(table, members).coef_[0]
        kept = np.flatnonzero(np.abs(weights) >= _SMALLEST_WEIGHT).astype(np.int32)
        features.append(kept)
        types.append(np.full(len(kept), type_, np.int32))
        values.append(weights[kept].astype(np.float32))
    pairs = np.concatenate(features), np.concatenate(types)
    return _filled(Csr.from_pairs(*pairs, width, np.concatenate(values)), labels.size)


def _filled(weights: Csr, types: int) -> Csr:
    """Fill the rows that are a quarter full with zeros: a full row is quicker to add."""
    crowded = np.flatnonzero(weights.lengths() * 4 >= types).astype(np.int32)
    return Csr.from_pairs(
        np.append(weights.sources(), np.repeat(crowded, types)),
        np.append(weights.targets, np.tile(np.arange(types, dtype=np.int32), len(crowded))),
        weights.size,
        np.append(weights.weights, np.zeros(len(crowded) * types, np.float32)),
    )


def _calibrate(pages: Sequence[Page]) -> np.ndarray:
    """Fit the chances on pages that the margins were not fitted on."""
    standings, truths, count = [], [], 0
    for known, held in folds(pages):
        model = _fit(known)
        hashed = page_features([page.categories or () for page in held], model.vocabulary, False)
        margins = model.margins(vectorize(hashed, model.rarity))
        order = _best(margins, 5)
        truth = _labels(held, model.types).to_scipy(len(held)).T.toarray()
        standings.append(_standing(margins, order).reshape(-1, 2))
        truths.append(np.take_along_axis(truth, order, 1).ravel())
        count += len(held)
        if count >= _CALIBRATION_PAGES:
            break
    if not standings:
        return _UNCALIBRATED
    weights = logistic.fit(np.concatenate(standings), np.concatenate(truths))
    weights[:2] = np.maximum(weights[:2], 0)  # A higher margin never gets a lower score.
    return weights


def thinned(pages: Sequence[Page]) -> Sequence[Page]:
    """At most `MAX_EXAMPLES` pages, dropping at random from the commonest types first."""
    if len(pages) <= MAX_EXAMPLES:
        return pages
    seen: Counter[str] = Counter()
    turns = np.empty(len(pages), np.int64)
    for at in np.random.default_rng(0).permutation(len(pages)).tolist():
        seen.update(pages[at].types)
        turns[at] = min(seen[name] for name in pages[at].types)
    return [pages[at] for at in np.sort(np.argsort(turns, kind="stable")[:MAX_EXAMPLES])]
