"""Learning from the very texts that are about to be classified."""

from collections.abc import Iterable

from topicwalk.batch import Documents
from topicwalk.learning.learner import Learner
from topicwalk.pipeline import Pipeline


def adapted(pipeline: Pipeline, batches: Iterable[Documents], seed: int = 0) -> Pipeline:
    """The same pipeline if there is no text to learn from."""
    learner = Learner(pipeline.options, pipeline.pack, seed)
    learner.add_documents(batches)
    if learner.is_empty():
        return pipeline
    return Pipeline(pipeline.options, pipeline.pack, learner.learn().model)
