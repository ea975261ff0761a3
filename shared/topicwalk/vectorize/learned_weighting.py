"""How what was learned joins what the pack knew."""

import numpy as np

from topicwalk.topics.learned import LearnedModel
from topicwalk.vectorize import weighting
from topicwalk.vectorize.weighting import LEARNED_VECTORS, LEARNED_WORDS

_FAINTEST = -14.0  # A logit so far below the best gives a score that rounds to 0.


def learned_parts(totals: np.ndarray, model: LearnedModel) -> tuple[np.ndarray, np.ndarray]:
    """Documents by topics: what the learned words add to each logit, and the vectors."""
    words, vectors = totals[LEARNED_WORDS], totals[LEARNED_VECTORS]
    sizes = (words[:, -1:] + np.float32(model.size_prior)).astype(np.float64) ** model.size_power
    lengths = np.sqrt(vectors[:, -1:] + np.float32(weighting.VECTOR_PRIOR))
    return words[:, :-1] / sizes.astype(np.float32), vectors[:, :-1] / lengths


class Learned:
    def __init__(self, model: LearnedModel, others: np.ndarray) -> None:
        self._model, self._others = model, others
        self._taught = np.array(model.examples) > 0
        # Where the pack can say nothing, it takes a fair part of what one usual learned word gives.
        self._least = 32 * float(np.median(model.scales)) if len(model.scales) else 0.0

    def adjusted(
        self, totals: np.ndarray, strengths: np.ndarray, odds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """What scores are shares of, and the odds of relevance."""
        model = self._model
        words, vectors = learned_parts(totals, model)
        logits = np.float32(model.trust) * strengths + words + vectors + model.biases
        readable = ((strengths > 0) | (np.abs(totals[LEARNED_WORDS, :, :-1]) > self._least)).any(
            axis=1
        )
        readable |= totals[weighting.GRAPH, :, -1] > 0
        counts = ((strengths > 0) | (words > 0) | (vectors > 0)) & readable[:, None]
        counts[:, self._others] = False
        if self._taught.any():
            per_logit, per_relevance, base = map(np.float32, model.relevance)
            exponents = per_logit * logits + per_relevance * odds / (1 + odds) + base
            odds = np.where(self._taught, np.exp(exponents.clip(-30, 30)), odds)
        logits = np.where(counts, logits, np.float32(-1e30))
        gaps = (logits - logits.max(axis=1, keepdims=True)).clip(-1e6) * np.float32(model.sharpness)
        counts &= gaps > _FAINTEST
        return np.exp(gaps.clip(_FAINTEST)) * counts, odds * counts

    def add_parts(
        self, parts: np.ndarray, totals: np.ndarray, places: tuple[np.ndarray, np.ndarray]
    ) -> None:
        """To what the other channels add to the logits of some documents and topics."""
        parts *= self._model.trust
        learned = learned_parts(totals, self._model)
        parts[[LEARNED_WORDS, LEARNED_VECTORS]] = [each[places].clip(0) for each in learned]
