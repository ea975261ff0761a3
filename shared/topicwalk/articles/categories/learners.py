"""The paper's three learners, its grid search and its feature selection."""

import heapq
from collections.abc import Callable, Sequence

import numpy as np

from topicwalk.articles import logistic
from topicwalk.articles.categories.samples import Learner, Sample
from topicwalk.extras import require

GRID_LOG_C = (-3, 0, 3, 6, 9)
GRID_LOG_GAMMA = (-11, -8, -5, -2, 1)
_PATIENCE = 15


def logistic_regression(known: np.ndarray, labels: np.ndarray, held: np.ndarray) -> np.ndarray:
    return logistic.chances(held, logistic.fit(known, labels)) >= 0.5


def naive_bayes(known: np.ndarray, labels: np.ndarray, held: np.ndarray) -> np.ndarray:
    if not known.std(0).any():
        return np.zeros(len(held), bool)
    return require("sklearn.naive_bayes", "articles").GaussianNB().fit(known, labels).predict(held)


def svm(cost: float = 1.0, gamma: float | str = "scale") -> Learner:
    """With a Gaussian kernel, on standardized features."""

    def learner(known: np.ndarray, labels: np.ndarray, held: np.ndarray) -> np.ndarray:
        mean, spread = known.mean(0), known.std(0) + 1e-12
        machine = require("sklearn.svm", "articles").SVC(C=cost, gamma=gamma)
        return machine.fit((known - mean) / spread, labels).predict((held - mean) / spread)

    return learner


LEARNERS = {"logistic regression": logistic_regression, "naive Bayes": naive_bayes, "SVM": svm()}


def search_grid(sample: Sample, names: Sequence[str]) -> list[list[float]]:
    """The SVM's F1, with a row for each C and a column for each gamma."""
    return [
        [sample.validate(svm(2.0**cost, 2.0**gamma), names).f1 for gamma in GRID_LOG_GAMMA]
        for cost in GRID_LOG_C
    ]


def select_features(sample: Sample, names: Sequence[str]) -> list[str]:
    def merit(subset: list[str]) -> float:
        return sample.validate(logistic_regression, subset).f1

    return best_first(names, merit)


def best_first(names: Sequence[str], merit: Callable[[list[str]], float]) -> list[str]:
    """Add or drop one name at a time from the best untried subset, until that stops paying."""
    queue: list[tuple[float, int, list[str]]] = [(0.0, 0, [])]
    seen: set[tuple[str, ...]] = {()}
    best, stale = (np.inf, 0, list[str]()), 0
    while queue and stale < _PATIENCE:
        current, before = heapq.heappop(queue)[2], best[0]
        for toggled in names:
            subset = [name for name in names if (name in current) != (name == toggled)]
            if tuple(subset) not in seen:
                seen.add(tuple(subset))
                entry = (-merit(subset), len(subset), subset)
                heapq.heappush(queue, entry)
                best = min(best, entry)
        stale = 0 if best[0] < before else stale + 1
    return best[2]
