"""A corpus with jargon to learn, and what the library makes of it in this process."""

import json
import random

from topicwalk.documents import ReadOptions, read_documents
from topicwalk.learning.learner import Learner
from topicwalk.options import Options
from topicwalk.pipeline import Pipeline
from topicwalk.results import to_lines

WORDS = {
    "Law": "court judge verdict lawyer appeal statute zorblat",
    "Music": "guitar opera melody singer concert violin quillon",
    "Sports": "football goal tennis coach stadium referee vexmar",
}
TOPICS = list(WORDS)


def write_tickets(path, count, labelled=0):
    rng = random.Random(count)
    with path.open("w") as file:
        for row in range(count):
            topic = TOPICS[row % len(TOPICS)]
            text = " ".join(rng.choices(WORDS[topic].split(), k=5))
            label = topic if row < labelled else ""
            print(json.dumps({"id": f"t{row}", "text": text, "team": label}), file=file)
    return path


def lesson_of(inputs, seed=0, label_field=None, **options):
    learner = Learner(Options(**options), seed=seed)
    reading = ReadOptions(keep=label_field or ())
    learner.add_documents(read_documents(inputs, reading), label_field)
    return learner.learn()


def rows_with(model, inputs):
    pipeline = Pipeline(Options(), model=model)
    return b"".join(to_lines(pipeline.run(batch)) for batch in read_documents(inputs))
