"""What was learned from a user's texts and examples, as it is stored.

It knows words and pairs of words only by their 64-bit keys, so it holds no text of any document.
"""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from topicwalk.errors import OptionsError
from topicwalk.model_files import TOPIC_MODELS
from topicwalk.pack import Pack
from topicwalk.pack.vectors import DIMENSIONS
from topicwalk.topics.vocabulary import find_words


class LearnedModel(msgspec.Struct, eq=False):
    """A topic's logit is `trust` times its total, its bias, and what words and vectors add.

    A mention of `keys[n]` adds `weights[n]` times `scales[n]`, over the text's count of such
    mentions plus `size_prior`, to the power `size_power`. `prefixes` are the first words of pairs.
    """

    # The topics: as in the options, those whose name is only a label, and what they came to.
    topics: Any
    topic: list[str]
    unnamed: list[str]
    names: list[str]
    pack: str
    space: str  # Identifies the word vectors, or is empty where there were none.

    keys: np.ndarray
    prefixes: np.ndarray
    weights: np.ndarray
    scales: np.ndarray
    size_prior: float
    size_power: float
    directions: np.ndarray
    biases: np.ndarray
    trust: float
    sharpness: float  # Scores are the softmax of the logits times this.
    # For a topic with examples, the log odds of relevance: per logit, per relevance, and the base.
    relevance: tuple[float, float, float]
    examples: list[int]
    texts: int

    def __post_init__(self) -> None:
        """Kernels check no bounds, and a model may come from anywhere."""
        size, width = len(self.keys), len(self.names)
        expected = (
            (self.keys, np.uint64, (size,)),
            (self.prefixes, np.uint64, (len(self.prefixes),)),
            (self.weights, np.int8, (size, width)),
            (self.scales, np.float32, (size,)),
            (self.directions, np.float32, (width, DIMENSIONS if self.space else 0)),
            (self.biases, np.float32, (width,)),
        )
        if any((array.dtype, array.shape) != (kind, shape) for array, kind, shape in expected):
            raise ValueError("its tables do not fit together")
        numbers = self.size_prior, self.size_power, self.trust, self.sharpness, *self.relevance
        tables = np.array(numbers), self.scales, self.directions, self.biases
        sound = all((np.abs(table) < 1e6).all() for table in tables)
        if not (sound and self.size_prior > 0 and 0 <= self.size_power <= 1):
            raise ValueError("its figures are out of range")
        if len(self.examples) != width:
            raise ValueError("its counts do not fit its topics")

    @staticmethod
    def load(model: str | Path) -> LearnedModel:
        return TOPIC_MODELS.read(TOPIC_MODELS.existing(model), LearnedModel)

    @staticmethod
    def from_bytes(content: bytes, name: str = "the model") -> LearnedModel:
        return TOPIC_MODELS.decode(content, LearnedModel, name)

    def save(self, model: str | Path) -> Path:
        TOPIC_MODELS.write(path := TOPIC_MODELS.locate(model), self)
        return path

    def to_bytes(self) -> bytes:
        return TOPIC_MODELS.encode(self)

    def content_id(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:32]

    def summary(self) -> dict[str, Any]:
        return {
            "pack": self.pack,
            "topics": self.names,
            "examples": sum(self.examples),
            "texts": self.texts,
            "words": len(self.keys),
        }

    def check_fits(self, pack: Pack, names: list[str]) -> None:
        if names != self.names or self.space not in ("", space_of(pack)):
            raise OptionsError(
                f"the model was learned with the pack {self.pack!r}, and {pack.name!r} gives it "
                "other topics or word vectors: use that pack, or learn the model again"
            )

    def __repr__(self) -> str:
        return f"LearnedModel({len(self.names)} topics, {len(self.keys):,} words)"


def space_of(pack: Pack) -> str:
    """The same for all packs that have the same word vectors, on any machine."""
    if not pack.vectors.dimensions:
        return ""
    probes = pack.vectors.values[find_words(pack, ["music", "court", "water"])]
    return hashlib.sha256(probes.tobytes()).hexdigest()[:16]
