"""Logistic regression on a few dense features.

Feature selection fits it thousands of times, where scikit-learn's checks would cost twenty times
the fit itself, and `categories suggest` should work without that extra.
"""

import numpy as np

_MAX_STEPS = 50
_TOLERANCE = 1e-4
_BIAS_PENALTY = 1e-3  # Keeps the fit finite when all labels are the same.


def chances(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The last weight is the bias."""
    return 0.5 + 0.5 * np.tanh(0.5 * (features @ weights[:-1] + weights[-1]))


def fit(features: np.ndarray, labels: np.ndarray, penalty: float = 1.0) -> np.ndarray:
    """Newton's method, with an L2 penalty on the weights of the standardized features."""
    count, width = features.shape
    if count == 0:
        return np.zeros(width + 1)
    mean, spread = features.mean(0, np.float64), features.std(0, np.float64)
    spread[spread < 1e-12] = np.inf
    design = np.column_stack([(features - mean) / spread, np.ones(count)])
    penalties = np.append(np.full(width, penalty), _BIAS_PENALTY)

    def loss(weights: np.ndarray) -> float:
        odds = design @ weights
        return np.logaddexp(0, odds).sum() - odds @ labels + penalties @ weights**2 / 2

    weights = np.zeros(width + 1)
    current = loss(weights)
    for _ in range(_MAX_STEPS):
        predicted = chances(design[:, :-1], weights)
        curvature = (design.T * (predicted * (1 - predicted))) @ design + np.diag(penalties)
        step = np.linalg.solve(curvature, design.T @ (predicted - labels) + penalties * weights)
        while (reached := loss(weights - step)) > current + _TOLERANCE:
            step /= 2
        weights -= step
        if current - reached < _TOLERANCE:
            break
        current = reached
    slopes = weights[:-1] / spread
    return np.append(slopes, weights[-1] - slopes @ mean)
