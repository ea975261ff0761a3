"""Reads single words with LaBSE, as words of one language.

Alone, "pain" and "Kind" are English to the model. So each word takes the place of a gap in a run of
its language's commonest words. That run is read once, and the words only look at it, which halves
the work. The first layers know the translations of single words nearly as well as all twelve do.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from recipe.languages.words import zipfs
from recipe.teacher import Model, VectorCache

MODEL = "sentence-transformers/LaBSE"
LAYERS = 4
CONTEXT_WORDS = 8  # On each side of the gap.
_BATCH_TOKENS = 1024


class WordReader:
    def __init__(self, cache: Path) -> None:
        self._model, self._folder = Model(MODEL), cache / f"LaBSE-{LAYERS}"

    def vectors(self, words: Sequence[str], language: str) -> np.ndarray:
        return VectorCache(self._folder / language, partial(self._compute, language)).vectors(words)

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        return self._model.tokenizer(texts, add_special_tokens=False)["input_ids"]

    def _spelled(self, words: list[str], language: str) -> list[list[int]]:
        """The lists are in lower case, and the model knows "Paris" and "Straße" as one token."""
        words = [re.sub("σ$", "ς", word) for word in words]
        if language == "en":
            return self._tokens(words)
        forms = [words, [word.capitalize() for word in words]]
        if language == "de":  # Of equally short spellings, the lower ids are the commoner ones.
            forms += [[word.replace("ss", "ß") for word in each] for each in forms]
        key = (lambda row: (len(row), sum(row))) if language == "de" else len
        return [min(rows, key=key) for rows in zip(*map(self._tokens, forms), strict=True)]

    def _compute(self, language: str, words: list[str]) -> np.ndarray:
        import torch

        tokenizer, network = self._model.tokenizer, self._model.network
        common = list(islice(zipfs(language), 2 * CONTEXT_WORDS))
        sides = reversed(common[:CONTEXT_WORDS]), common[CONTEXT_WORDS:]
        before, after = self._tokens([" ".join(side) for side in sides])
        ids = [tokenizer.cls_token_id, *before, tokenizer.mask_token_id, *after]
        ids, gap = [*ids, tokenizer.sep_token_id], len(before) + 1
        rows, by_length = self._spelled(words, language), defaultdict(list)
        for number, row in enumerate(rows):
            by_length[len(row)].append(number)
        by_length.pop(0, None)
        vectors = np.zeros((len(words), network.config.hidden_size), np.float16)
        with torch.inference_mode():
            context = network(torch.tensor([ids]), output_hidden_states=True).hidden_states
            context = [torch.cat([each[0, :gap], each[0, gap + 1 :]]) for each in context[:LAYERS]]
            for length, numbers in by_length.items():
                places = torch.arange(gap, gap + length)[None]
                for start in range(0, len(numbers), size := _BATCH_TOKENS // length):
                    batch = numbers[start : start + size]
                    tokens = torch.tensor([rows[number] for number in batch])
                    states = network.embeddings(tokens, 0 * places, places)
                    for layer, around in zip(network.encoder.layer, context, strict=False):
                        states = _through(layer, states, around)
                    vectors[batch] = states.mean(1).numpy()
        return vectors


def _through(layer: Any, states: Any, context: Any) -> Any:
    """One layer for words by tokens, each of which attends to its own word and to the context."""
    import torch

    own = layer.attention.self

    def heads(tensor: Any) -> Any:
        return tensor.unflatten(-1, (own.num_attention_heads, -1)).transpose(-2, -3)

    queries = heads(own.query(states)) / own.attention_head_size**0.5
    to_context = torch.einsum("whtd,hcd->whtc", queries, heads(own.key(context)))
    to_word = queries @ heads(own.key(states)).transpose(-1, -2)
    shares = torch.cat([to_context, to_word], -1).softmax(-1)
    mixed = torch.einsum("whtc,hcd->whtd", shares[..., : len(context)], heads(own.value(context)))
    mixed += shares[..., len(context) :] @ heads(own.value(states))
    attended = layer.attention.output(mixed.transpose(1, 2).flatten(-2), states)
    return layer.feed_forward_chunk(attended)
