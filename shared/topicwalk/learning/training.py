"""From the features of texts and examples to one linear function, and its calibration."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from topicwalk.learning import self_training
from topicwalk.learning.features import Features, Linear
from topicwalk.learning.svm import Machine

# Fitted by `python -m recipe.fit learning`.
EXAMPLES_WEIGHT = 36.0  # Of the SVM, in logits, until cross-validation says otherwise.
FEW_EXAMPLES = 6.0  # With so many for each topic, it has half of that.
UNFITTING_WEIGHT = 0.5
HEAD_START = 0.3  # Of what the names and the corpus say already, in the SVM.

_FOLDS, _FOLDS_OF_MANY, _MANY = 5, 3, 10_000
_FEW = 10  # Examples, against which a default counts as much as they do.
_SHARPNESS = 0.6
_RELEVANCE = (0.2, 1.0, -4.0)
_RELEVANCE_DOUBT = np.array([0.1, 2.0, 2.0])
_CALIBRATION_CELLS = 300_000
_SURE = 0.7
_WRONG_LABEL = 0.05


class Trained(NamedTuple):
    """`logits` are those of every text, each as if it had not been learned from."""

    linear: Linear
    trust: float
    logits: np.ndarray
    skew: float
    sharpness: float
    relevance: tuple[float, float, float]


def train(features: Features, labels: np.ndarray, others: np.ndarray, seed: int) -> Trained:
    """The first texts are the examples. `others` are the topics that take what fits nothing."""
    known = len(labels)
    trust = self_training.TRUST * _credibility(features.strengths[:known], labels)
    prior = np.float32(trust) * features.strengths
    prior[:, others] = -1e4
    # Texts that fit no topic teach less, and nothing where the user expects such texts.
    fitting = np.minimum(2 * features.relevances[known:].max(axis=1, keepdims=True, initial=0), 1)
    weights = fitting if len(others) else np.maximum(fitting, min(UNFITTING_WEIGHT, 1))
    linear, logits, skew = self_training.self_train(features, prior, labels, weights)
    if not known:
        return Trained(linear, trust, logits, skew, _SHARPNESS, _RELEVANCE)

    chances, taught = softmax(logits, axis=1), np.count_nonzero(labels, axis=0) > 0
    rows, targets = _with_stand_ins(labels, chances, taught)
    weight = EXAMPLES_WEIGHT * np.sqrt(targets.any(axis=0).sum() / (len(taught) - len(others)))
    machine, examples, head_start = (
        Machine(features, seed),
        features.take(rows),
        HEAD_START * chances[rows],
    )
    whole = machine.fit(examples, targets, head_start)
    folds = _FOLDS if known <= _MANY else _FOLDS_OF_MANY
    fold_of = np.argsort(np.argsort(targets.argmax(axis=1), kind="stable")) % folds
    margins = whole.of(features)
    for fold in range(min(folds, len(rows))):
        held, kept = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        part = machine.fit(examples.take(kept), targets[kept], head_start[kept])
        margins[rows[held]] = part.of(examples.take(held))
    some = slice(min(known, _CALIBRATION_CELLS // len(taught) + 1))
    # A few examples add little where the names had them right, and are a correction where not.
    foreseen = (chances[:known] * labels).sum(axis=1).mean()
    weight *= known / (known + FEW_EXAMPLES * taught.sum() * 2 * foreseen)
    sharpness, weight = _calibrated(logits[some], margins[some], labels[some], weight)
    logits += np.float32(weight) * margins
    relevance = _relevance(
        logits[some][:, taught], features.relevances[some][:, taught], labels[some][:, taught]
    )
    return Trained(linear.plus(whole, weight), trust, logits, skew, sharpness, relevance)


def _credibility(strengths: np.ndarray, labels: np.ndarray) -> float:
    """How far the examples bear out the topics' names, from 0 to 1. "Queue 7" says nothing."""
    right = labels[np.arange(len(labels)), strengths.argmax(axis=1)] * strengths.any(axis=1)
    chance = 1 / labels.shape[1]
    lead = (right - chance).sum() / (0.25 * (1 - chance) + 1e-9)
    return float(np.clip((lead + _FEW) / (len(labels) + _FEW), 0.1, 1))


def _with_stand_ins(
    labels: np.ndarray, chances: np.ndarray, taught: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The examples' rows and labels, and for each topic without any, its surest texts."""
    known = len(labels)
    rows, targets = [np.arange(known)], [labels]
    for topic in np.flatnonzero(~taught):
        sure = np.flatnonzero(chances[known:, topic] > _SURE) + known
        rows.append(sure[np.argsort(-chances[sure, topic], kind="stable")][: known // taught.sum()])
        targets.append(np.tile(np.arange(len(taught)) == topic, (len(rows[-1]), 1)))
    return np.concatenate(rows), np.vstack(targets, dtype=np.float32)


def _calibrated(
    logits: np.ndarray, margins: np.ndarray, labels: np.ndarray, weight: float
) -> tuple[float, float]:
    """The sharpness, and the SVM's weight, at which held-out scores are the best chances."""

    def loss(steps: np.ndarray) -> float:
        sharpness, factor = (np.exp(steps) * [_SHARPNESS, weight]).astype(np.float32)
        chances = softmax(sharpness * (logits + factor * margins), axis=1)
        fit = np.log((chances * labels).sum(axis=1, dtype=np.float64) + _WRONG_LABEL).sum()
        return float(steps @ steps * _FEW / 4 - fit)

    start = np.array([[0, 0], [0.5, 0], [0, 0.5]])
    options = {"initial_simplex": start, "xatol": 0.02, "fatol": 0.1}
    steps = minimize(loss, start[0], method="Nelder-Mead", options=options).x
    sharpness, weight = (np.exp(steps) * [_SHARPNESS, weight]).round(3).tolist()
    return sharpness, weight


def _relevance(
    logits: np.ndarray, relevances: np.ndarray, labels: np.ndarray
) -> tuple[float, float, float]:
    """Logistic regression that stays near the default while examples are few."""
    columns = np.stack([logits.ravel(), relevances.ravel(), np.ones(labels.size)])
    truths, default = labels.ravel(), np.array(_RELEVANCE)

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        odds = (default + steps * _RELEVANCE_DOUBT) @ columns
        value = (np.logaddexp(0, odds) - truths * odds).sum() + 2 * steps @ steps
        return value, _RELEVANCE_DOUBT * (columns @ (expit(odds) - truths)) + 4 * steps

    found = default + minimize(loss, np.zeros(3), jac=True, method="L-BFGS-B").x * _RELEVANCE_DOUBT
    per_logit, per_relevance, base = found.round(4).tolist()
    return max(per_logit, _RELEVANCE[0] / 4), per_relevance, base
