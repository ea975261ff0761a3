"""What the constants of glossaries are fitted for. Only every second row of a set is ever read."""

import re
import shutil
from pathlib import Path

import numpy as np

from benchmarks.languages import read_languages
from recipe.languages.translation import GlossaryMaker
from topicwalk import Classifier
from topicwalk.languages import tables
from topicwalk.pack import vectors
from topicwalk.pack.starter import TABLES

_UNSPACED = ("ja", "ko", "zh")


class Glossaries:
    """The score of the right topic, sharpened. A trial's tables have only the texts' words."""

    def __init__(self, data: Path, cache: Path, work: Path) -> None:
        self._maker = GlossaryMaker(vectors.VectorTable.load(TABLES / vectors.FILE), cache)
        sets = read_languages(data)
        self._sets, self._neighbours = {code: own.half(0) for code, own in sets.items()}, {}
        for code, own in self._sets.items():
            text = " ".join(own.texts).casefold()
            used = set(re.split(r"[\s!-@।،«»„“”’]+", text))
            if code in _UNSPACED:
                used = {text[at : at + size] for at in range(len(text)) for size in range(1, 7)}
            words, *columns = near = self._maker.neighbours(code)
            rows = [row for row, word in enumerate(words) if word in used]
            self._neighbours[code] = near._make(
                [[words[row] for row in rows], *(column[rows] for column in columns)]
            )
        shutil.copy(tables.FOLDER / tables.ENGLISH_FILE, work)
        tables.FOLDER = work

    def __call__(self) -> float:
        figures = []
        for code, own in self._sets.items():
            self._maker.table(code, self._neighbours[code]).save(tables.glossary_file(code))
            scores = Classifier(own.labels, language=code).transform(own.texts) ** 3
            figures.append(np.mean(own.own(scores) / scores.sum(axis=1).clip(1e-9)))
        return float(np.mean(figures))
