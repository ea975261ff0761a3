"""Linking F1 on MSNBC, with a pack of real anchors."""

import json
from pathlib import Path

from benchmarks.common import parser, print_table
from topicwalk import Classifier
from topicwalk.pack.build import build_pack


def linking(data: Path) -> None:
    """Span and title must be exact. Spans without a gold article, and lower case, are left out."""
    pack = build_pack(data / "wiki" / "en-sample", "benchmark-en-sample")
    lines = (data / "linking" / "msnbc.jsonl").read_text(encoding="utf-8").splitlines()
    stories = list(map(json.loads, lines))
    classifier = Classifier(pack=pack.name, explain=True)
    half = len(stories) // 2
    parts = {"all": stories, "first half": stories[:half], "second half": stories[half:]}
    rows = [[name, *_score(classifier, part)] for name, part in parts.items()]
    print_table(["Stories", "Precision", "Recall", "F1"], rows)


def _score(classifier: Classifier, stories: list[dict]) -> list[str]:
    results = classifier.pipe(story["text"] for story in stories)
    right = predicted = wanted = 0
    for story, result in zip(stories, results, strict=True):
        gold = {(link["start"], link["end"]): link["article"] for link in story["entities"]}
        wanted += sum(article is not None for article in gold.values())
        for entity in result.entities or []:
            article = gold.get((entity.start, entity.end), "")
            if article is not None and not entity.text.islower():
                predicted += 1
                right += article == entity.article
    figures = (right / predicted, right / wanted, 2 * right / (predicted + wanted))
    return [f"{figure:.3f}" for figure in figures]


if __name__ == "__main__":
    linking(parser(__doc__).parse_args().data)
