"""The glossaries as the recipe ships them."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from topicwalk.pack.npz import load_columns, save_columns
from topicwalk.starter import about

FOLDER = Path(about.__file__).with_name("languages")
ENGLISH_FILE = "english.npz"
SHARE_STEPS = 15
ZIPF_STEPS = 8
# In place of a translation: the word's own spelling, read as English. If that has the whole share,
# the word is a name or a loan, and stands as it is.
ITSELF = 0xFFFF


class GlossaryTable(NamedTuple):
    """A row for each word of one language, with its likeliest English words, the best first.

    `translations` are places in `english_words()`. `shares` and `zipfs` are in steps. `folds` are
    each a character and what it is read as, such as a traditional character and the simplified one.
    """

    words: list[str]
    zipfs: np.ndarray
    translations: np.ndarray
    shares: np.ndarray
    folds: list[str]

    def save(self, path: Path) -> None:
        save_columns(path, self._asdict(), tight=True)

    @staticmethod
    def load(path: Path) -> GlossaryTable:
        return GlossaryTable(**load_columns(path, texts=("words", "folds")))


def glossary_file(language: str) -> Path:
    return FOLDER / f"{language}.npz"


@functools.cache
def english_words() -> list[str]:
    """The words into which all glossaries translate."""
    return load_columns(FOLDER / ENGLISH_FILE, texts=("words",))["words"]
