"""What the constants of linking are fitted for. Only every second story or sentence is read."""

from pathlib import Path

import numpy as np

from benchmarks.labelled import SUBJECTS, Labelled, accuracy
from benchmarks.linking import judged, read_news, read_sentences, sentence_marks
from topicwalk import Classifier

_CALIBRATION = 0.3


class Linking:
    """Right sentences, F1 on news less the scores' squared error, and accuracy of `paths`."""

    def __init__(self, data: Path) -> None:
        self._news = [stories[::2] for stories in read_news(data).values()]
        self._sentences = read_sentences()[::2]
        self._sets = [Labelled.read(data, name).half(0) for name in SUBJECTS]

    def __call__(self) -> float:
        classifier = Classifier(["Law"], entities=True)
        figures = [sentence_marks(classifier, self._sentences).mean()] * 2
        for stories in self._news:
            scores, right, _ = judged(classifier, stories)
            f1 = 2 * right.sum() / (len(right) + sum(len(story.gold) for story in stories))
            figures.append(f1 - _CALIBRATION * np.mean((scores - right) ** 2))
        by_paths = (
            Classifier(each.labels, method="paths").transform(each.texts) for each in self._sets
        )
        figures.append(np.mean(list(map(accuracy, self._sets, by_paths))))
        return float(np.mean(figures))
