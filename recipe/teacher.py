"""The models whose judgement is distilled into the tables."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from topicwalk.pack.vectors import unit

MAX_TOKENS = 48
BATCH_TOKENS = 1536
SHARD_TEXTS = 8000

PROMPT_TOKENS = 56
SKIPPED_PLACES = 3


class VectorCache:
    """Keeps on disk every vector that `compute` has given, so a small change is remade quickly."""

    def __init__(self, folder: Path, compute: Callable[[list[str]], np.ndarray]) -> None:
        self._folder, self._compute = folder, compute
        folder.mkdir(parents=True, exist_ok=True)
        self._known: dict[str, np.ndarray] = {}
        for shard in sorted(folder.glob("*.npz")):
            with np.load(shard) as saved:
                texts = saved["texts"].tobytes().decode().split("\n")
                self._known.update(zip(texts, saved["vectors"], strict=True))

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        missing = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(missing), SHARD_TEXTS):
            print(f"{self._folder.name}: {start:,} of {len(missing):,}", file=sys.stderr)
            self._add(missing[start : start + SHARD_TEXTS])
        return np.array([self._known[text] for text in texts], dtype=np.float32)

    def _add(self, texts: list[str]) -> None:
        vectors = self._compute(texts)
        self._known.update(zip(texts, vectors, strict=True))
        partial = self._folder / "partial"
        with partial.open("wb") as file:
            np.savez(
                file, texts=np.frombuffer("\n".join(texts).encode(), np.uint8), vectors=vectors
            )
        partial.rename(self._folder / f"{len(self._known):07}.npz")


class Model:
    def __init__(self, repository: str) -> None:
        self._repository = repository

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(self._repository)

    @cached_property
    def network(self) -> Any:
        import torch
        from transformers import AutoModel

        return AutoModel.from_pretrained(self._repository, dtype=torch.float32).eval()

    def mean_states(self, rows: list[list[int]], first_place: int = 0) -> np.ndarray:
        """For each row of tokens, the last layer's mean from `first_place` on."""
        import torch

        by_length = defaultdict(list)  # Batches of one length need no padding.
        for number, row in enumerate(rows):
            by_length[len(row)].append(number)
        means = np.empty((len(rows), self.network.config.hidden_size), np.float32)
        with torch.inference_mode():
            for length, numbers in by_length.items():
                size = BATCH_TOKENS // length
                for start in range(0, len(numbers), size):
                    batch = numbers[start : start + size]
                    states = self.network(torch.tensor([rows[n] for n in batch])).last_hidden_state
                    means[batch] = states[:, first_place:].float().mean(1).numpy()
        return means


class Embedder:
    """A sentence-transformers model. These ignore letter case, so the cache does too."""

    def __init__(self, name: str, cache: Path) -> None:
        self._model = Model(f"sentence-transformers/{name}")
        self._cache = VectorCache(cache / name, self._compute)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text."""
        return self._cache.vectors([" ".join(text.lower().split()) for text in texts])

    def _compute(self, texts: list[str]) -> np.ndarray:
        rows = self._model.tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        return unit(self._model.mean_states(rows)).astype(np.float16)


class Predictor:
    """A language model: it knows which words are used on a subject, in any of their senses.

    It reads a category's name and terms, and then `ending`, a sentence about nothing. What it
    expects at each place in that sentence shows the subject.
    """

    def __init__(self, repository: str, ending: str, cache: Path) -> None:
        self._model, self._ending = Model(repository), ending
        self._cache = VectorCache(cache / Path(repository).name, self._compute)

    def expectations(self, subjects: Sequence[tuple[str, Sequence[str]]]) -> np.ndarray:
        """For each name and its terms, a vector. Its product with a word's is a logit."""
        return self._cache.vectors([f"{name}\t{', '.join(terms)}" for name, terms in subjects])

    def words(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the words that are one token of the model, and their vectors."""
        tokens = self._model.tokenizer.get_vocab()
        found = {}
        for number, word in enumerate(words):
            for spelling in (word.upper(), word.capitalize(), word):
                if "Ġ" + spelling in tokens:  # The tokenizer's sign for a leading space.
                    found[number] = tokens["Ġ" + spelling]
        vectors = self._model.network.get_input_embeddings().weight.detach().float().numpy()
        return np.array(list(found)), vectors[list(found.values())]

    def _compute(self, texts: list[str]) -> np.ndarray:
        tokenizer = self._model.tokenizer
        ending = tokenizer(f".\n\n{self._ending}")["input_ids"]
        prompts = tokenizer([text.replace("\t", "\n\nTags: ") for text in texts])["input_ids"]
        rows = [[tokenizer.bos_token_id, *row[:PROMPT_TOKENS], *ending] for row in prompts]
        return self._model.mean_states(rows, SKIPPED_PLACES - len(ending))
